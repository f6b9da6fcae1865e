#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The shipped unit under a real systemd, in a namespace of the guest.
# shellcheck source=selftests/fleet/lib.sh
. ./lib.sh

boot() {
	mount -t tmpfs run /run
	mount -t cgroup2 cgroup /sys/fs/cgroup
	mkdir -p /run/pmcctl/{bin,jobs,units}
	cp "$O/cli/pmcctl" "$O/cli/pmcctl-serve" /run/pmcctl/bin
	echo gpus=0 >/run/pmcctl/jobs/7

	# With no other unit in sight, systemd starts nothing else.
	sed 's|/usr/bin/|/run/pmcctl/bin/|; s/^\[Unit\]/&\nDefaultDependencies=no/' \
		"$TOP/packaging/systemd/pmcctl-serve.service" >/run/pmcctl/units/pmcctl-serve.service
	container=test SYSTEMD_UNIT_PATH=/run/pmcctl/units SYSTEMD_GENERATOR_PATH=/none \
		exec /lib/systemd/systemd --system --unit=pmcctl-serve.service --log-target=console
}
export -f boot

gpuwork exact
unshare --pid --mount-proc --cgroup --kill-child bash -ec boot >serve.log 2>&1 &
init=$!
port=9488
if ! wait_for $patience scrape 2>/dev/null; then
	fail "the unit starts" "$(<serve.log)" "systemd's messages are on the guest's console"
	# systemd does not end at SIGTERM, so cleanup would wait for ever.
	kill -KILL $init
	tap_done
fi

gpuwork 8
settle
is "it counts, at the kernel's default perf_event_paranoid" "$(value tcc_miss_total)" \
	"$(expect tcc miss_sum sum 8)"
is "it can see that no queue is missed" "$(value sq_wave_cycles_total)" \
	"$(expect sq wave_cycles sum 8)"
is "it reads the job directory" "$(value job_info job_id=7)" 1
process=$(<"/proc/$(pidof pmcctl-serve)/status")
like "it has a user of its own" "$process" '^Uid:.6[0-9]{4}'
like "and a system call filter" "$process" '^Seccomp:.2'

kill -KILL $init
wait_for $patience sh -c '! pidof pmcctl-serve >/dev/null'
tap_done
