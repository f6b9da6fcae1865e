#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# An amdgpu that never gives a steering mutex back costs a gap, and hangs nothing.
# shellcheck source=selftests/tap.sh
. "$TOP/selftests/tap.sh"

cleanup() {
	[ ! -d /sys/module/poke ] || rmmod poke
}

offset() {
	awk -v name="LAYOUT_$1_OFFSET" '$2 == name { print $3 }' \
		"$O/kmod/$(uname -r)/amdgpu_layout.h"
}

# A mutex starts with its owner.  With only a flag there it cannot be borrowed, yet names no task.
address=$(cat /sys/bus/event_source/devices/amdgpu_tcc_0/address)
hold="insmod $POKE_KO device=$address size=8 value=1 offset=$(($(offset GRBM_MUTEX) - $(offset DDEV)))"
found=$(gpuwork controls)

run pmcctl run --gpu 0 -e TCC_MISS_sum -- sh -c "gpuwork && $hold"
like "a run ends, and says what it lacks" "$out" 'TCC_MISS_sum,.*amdgpu held its locks'
like "status answers" "$(pmcctl status --gpu 0)" 'slots +all free'
run perf stat -x';' -e amdgpu_tcc_0/miss_sum/ gpuwork
like "perf gets no count" "$err" '^<not counted>'
rmmod poke

run perf stat -x';' -e amdgpu_tcc_0/miss_sum/ gpuwork
like "once the mutex is free, the counters that were left running are ours" "$err" \
	'^[1-9][0-9]*;.*;100.00'
is "and are stopped, with their clock as it was" \
	"$(gpuwork controls | grep -E 'CP_PERFMON_CNTL|CLK_CNTL')" \
	"$(echo "$found" | grep -E 'CP_PERFMON_CNTL|CLK_CNTL')"
tap_done
