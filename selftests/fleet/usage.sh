#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Mistakes on the command lines of serve and doctor.  No GPU is needed.
# shellcheck source=selftests/fleet/lib.sh
. ./lib.sh

# refuses STATUS REGEX ARGUMENT...
refuses() {
	run timeout $patience pmcctl "${@:3}"
	like "${*:3}" "$status $err" "^$1 pmcctl: .*$2"
}

refuses 2 'it has no port' serve --listen 127.0.0.1
refuses 2 'port is not a number' serve --listen 127.0.0.1:65536
refuses 2 'needs brackets' serve --listen ::1:9488
refuses 2 'not a numeric' serve --listen 127.0.0.x:9488
refuses 2 '100 to 60000' serve -I 99
refuses 2 'serve runs no command' serve monitor
printf 'pmc: SQ_WAVES\nkernel: copy\n' >filtered
refuses 2 'picks kernels' serve -i filtered
refuses 2 'no stage "clock"' doctor --only clock
refuses 2 'soak takes' doctor --soak 0
refuses 1 'cannot write to none/report' doctor -o none/report
refuses 1 'cannot write the report' doctor --only setup -o /dev/full

serve -e GRBM_COUNT
refuses 1 'already in use' serve --listen "127.0.0.1:$port"
unlike "pmcctl itself loads no HTTP library" "$(ldd "$O/bin/pmcctl")" microhttpd

make -s -C "$TOP/cli" O="$O" install DESTDIR="$scratch/root" PREFIX=/usr >&2
run root/usr/bin/pmcctl serve --help
like "an installed pmcctl finds its exporter" "$out" '127.0.0.1:9488'
rm -r root/usr/libexec
run root/usr/bin/pmcctl serve
like "or says where it looked" "$status $err" '^1 .*libexec/amdgpu_pmc/pmcctl-serve'

tap_done
