#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# What the other suites take for granted of a guest.
# shellcheck source=selftests/tap.sh
. "$TOP/selftests/tap.sh"

vm=$TOP/selftests/vm/vm guest=$scratch/guest
cd "$scratch" || exit

cleanup() {
	"$vm" stop "$guest"
}

in_guest() {
	run "$vm" exec "$guest" "$@"
}

# Where a namespace allows it, the host gets an empty directory for the guest's release.
mkdir -p "lib/modules/$(cat "$("$TOP/scripts/cache" kernel 6.12)/release")"
# shellcheck disable=SC2016
host=(unshare -rm sh -c 'mount -t overlay -o "lowerdir=$PWD/lib:/lib/" lib /lib/ && "$@"' sh)
"${host[@]}" true || host=()
check "a guest boots, and finds its own amdgpu" \
	"${host[@]}" "$vm" start "$guest" board=mi200 kernel=6.12 module=0

in_guest -- 'pwd; printf "no newline" >&2; exit 7'
is "output, errors and status come back" "$out|$err|$status" "$scratch|no newline|7"

head -c 300000 /dev/urandom >data
is "any bytes come back whole" "$("$vm" exec "$guest" -- cat data | cksum)" "$(cksum <data)"

echo changed >data
in_guest -- 'cat data; echo guest >data'
is "it sees the host's changes, but not the reverse" "$out $(cat data)" "changed changed"

in_guest timeout=2 -- 'while echo noise; do sleep 0.1; done'
is "a command is stopped at its time limit" "$status" 124
in_guest -- echo next
is "and the next hears nothing of it" "$out" next

in_guest -- 'echo "<4>WARNING: CPU: 0 PID: 1 at planted" >/dev/kmsg; sleep 1'
like "a kernel warning fails a command that succeeded" "$status $(xargs -d'\n' <<<"$err")" \
	'^123 .*planted'
in_guest allow=planted -- 'echo "<4>WARNING: CPU: 0 PID: 1 at planted" >/dev/kmsg; sleep 1'
is "unless it is expected" "$status" 0

# TCC_PERFCOUNTER0_LO, through amdgpu, with nothing latched or steered.
in_guest -- "dd if=/sys/kernel/debug/dri/0000:00:10.0/amdgpu_regs of=/dev/null status=none \
	bs=4 count=1 skip=$((0xd380))"
like "so does breaking the board's rules" "$status $(xargs -d'\n' <<<"$err")" '^123 .*rules broken'

in_guest -- 'echo 1 >/proc/sys/kernel/sysrq; echo c >/proc/sysrq-trigger'
like "a crash is reported with its message" "$status $(xargs -d'\n' <<<"$err")" '^125 .*Kernel panic'
tap_done
