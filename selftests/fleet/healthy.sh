#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# doctor on a sound MI300X, and on each fault of the set-up.
# shellcheck source=selftests/fleet/lib.sh
. ./lib.sh

gpuwork set clock_mhz=3500
cp "$here/workload" secret-project
serve -i @monitor
run pmcctl doctor -o report -- sh -c 'echo secret-output; ./secret-project'
is "with -o nothing goes to standard output" "$out" ""
out=$(tr -s ' ' <report)
verdict "a sound GPU passes, beside the exporter" 0 '0 failed, 0 warned, [0-9] skipped$'
for check in 'self-test counters are reached from the CPU' clocks \
	'ratios TCC_CYCLE is 16.000 and SQ_CYCLES 4.000' timer \
	'width counters have at least 3[3-9] bits' "hits .* $(expect tcc req_sum sum 1000) in all" \
	opt-in readback; do
	like "ok: ${check%% *}" "$out" "^ok gpu0 $check"
done
verdict "it answers what has no wrong answer" 0 \
	'skip gpu0 gating the module opts every queue in.*steering reads ignore.*access [0-9.]+ us each.*skew XCCs latch'
unlike "the report has nothing personal" "$out" "secret|$scratch|$(hostname)|root"
stop "$server"

gpuwork set perf_clock=2
doctor --only clocks -- gpuwork
verdict "a perfmon clock that stays gated" 1 'FAIL gpu0 self-test'
gpuwork defaults

doctor --only work,rocprofv3
verdict "without a command it says what is missing" 0 \
	'skip gpu0 work the GPU is idle.*skip - rocprofv3 it needs a command'

pmcctl pause --holder secret-holder
doctor --only setup
verdict "a pause" 1 'FAIL gpu0 profilers counting is paused cure: .*pmcctl resume'
unlike "whose holder is not named" "$out" secret
pmcctl resume --holder secret-holder

as=(pmcctl run -o /dev/null -e GRBM_COUNT --)
doctor --only setup
verdict "a client that holds slots" 1 'FAIL gpu0 profilers another client'

as=("${nobody[@]}")
doctor --only setup
verdict "no permission" 1 'FAIL - permission .*cure: .*perf_event_paranoid=0'
as=()

gpuwork rival start TCC 12
cp /bin/sleep rdcd
./rdcd $patience &
wait_for $patience grep -q rdcd "/proc/$!/comm"
doctor --only setup
verdict "another profiler" 1 'FAIL gpu0 profilers another profiler.*cure: '
verdict "a daemon that may be one" 1 "WARN - profilers AMD's data center tool"
check "whose counts are left alone" gpuwork rival read
gpuwork rival stop
stop $!

modprobe -r amdgpu_pmc
doctor --only setup
verdict "no module" 1 'FAIL - module amdgpu_pmc is not loaded cure: modprobe'

# The same module, as if built for another amdgpu. The compiler may split the id up.
id=$(modinfo -F amdgpu_build_id "$PMC_KO")
perl -0777 -pe 'BEGIN { $id = pack "H8", shift } s/\Q$id/~$id/ge' "$id" "$PMC_KO" >other.ko
insmod other.ko
doctor --only setup
verdict "a module built for another amdgpu" 1 'FAIL gpu0 driver this module was built for another amdgpu.*cure: .*rebuild'
rmmod amdgpu_pmc
modprobe amdgpu_pmc

tap_done
