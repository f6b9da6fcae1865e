#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Each of doctor's checks of the device, on a board with that fault.  GPU 0 is an MI200.
# shellcheck source=selftests/fleet/lib.sh
. ./lib.sh

# with 'SWITCH...' STAGES [ARGUMENT...]
with() {
	gpuwork defaults
	# shellcheck disable=SC2086
	[ -z "$1" ] || gpuwork set $1
	doctor --gpu 0 --only "${@:2}"
}

work=(-- "$here/workload")

with cpu_start=0 clocks
verdict "a GPU that ignores the CPU is no fault" 0 \
	"ok gpu0 self-test counters are reached through amdgpu's queue.*ok gpu0 ratios"
with stuck_clocks=1 clocks
verdict "one that no path starts is" 1 'FAIL gpu0 self-test failed .*grbm on XCC 0 does not count'
like "status says so too" "$(pmcctl status --gpu 0)" 'self-test +failed its self-test'
with 'cpu_latch=0 fault_block=SQ' clocks
verdict "a block that does not latch" 1 'FAIL gpu0 ratios SQ_CYCLES.0. is 0 where'
with 'wrong_ratios=1 fault_block=TCC' clocks
verdict "a wrong ratio" 1 'FAIL gpu0 ratios TCC_CYCLE'
with clock_mhz=100000 clocks
verdict "a clock beyond the module's bound" 1 'FAIL gpu0 clocks GRBM_COUNT ran at'
with 'minor_blocks=0 idle_timer=0' clocks
verdict "a missing TCA" 1 'FAIL gpu0 self-test .*tca on XCC 0 does not count'
verdict "a timer that stands" 1 'FAIL gpu0 timer'
with idle_clocks=0 clocks "${work[@]}"
verdict "clocks that are gated while idle" 0 'WARN gpu0 idle.*ok gpu0 ratios'
with all_ones=1 clocks
verdict "registers that read as all ones" 1 'FAIL gpu0 clocks the GPU gave impossible.*FAIL gpu0 reads'

with 'clock_mhz=3500 width=32' width
verdict "counters of 32 bits that wrap" 1 'FAIL gpu0 width'
with 'clock_mhz=3500 width=32 saturate=1' width
verdict "or saturate" 1 'FAIL gpu0 width a counter fell back or filled up'
with clock_mhz=100 width
verdict "a slow clock asks for --soak" 0 'skip gpu0 width at [0-9]+ MHz this needs --soak [0-9]+'

with 'lost_hits=1 windowed=2' work "${work[@]}"
verdict "hits and misses that do not add up" 1 'FAIL gpu0 hits TCC_REQ.0.'
verdict "an L2 that sees only queues that opt in" 1 'FAIL gpu0 gating TCC_REQ counts only'
with '' work -- sh -c "gpuwork && gpuwork add TCC 3 31 $(($(expect tcc req 31 1000) / 200))"
verdict "one channel that is out by 0.5%" 1 'FAIL gpu0 hits TCC_REQ.31. '
with 'windowed=0 force_en=1' work "${work[@]}"
verdict "a TA that sees every queue" 0 'info gpu0 gating TA_TOTAL_WAVEFRONTS counts every queue'
waves=$(expect sq waves sum 1000)
verdict "FORCE_EN that works" 0 "force_en works: $waves of $waves waves"
is "force_en is put back" "$(<$parameters/force_en)" N
echo 1 >$parameters/force_en
with '' work "${work[@]}"
verdict "FORCE_EN that is relied on, and does not work" 1 "FAIL gpu0 force_en does not work: 0 of $waves"
is "force_en is put back when it was on" "$(<$parameters/force_en)" Y
echo 0 >$parameters/force_en
with '' work -- gpuwork --no-perfcount
verdict "an opt-in that does nothing" 1 'FAIL gpu0 opt-in'
with '' work -- sh -c 'exit 7'
verdict "a command that fails" 7 'skip gpu0 work the command failed.*FAIL - command'

pmcctl doctor --gpu 0 --only work -- sh -c \
	"grep -q Y $parameters/force_en || exit 0; touch forced; exec sleep $patience" >/dev/null &
wait_for $patience test -e forced
stop $!
is "a signal puts force_en back" "$status $(<$parameters/force_en)" "143 N"

PATH=$here/stand-in:$PATH
with '' work,rocprofv3 "${work[@]}"
verdict "rocprofv3 agrees" 0 "ok - rocprofv3 SQ_WAVES: $waves by pmcctl, $waves by rocprofv3"
unlike "its pause is ended" "$(pmcctl status)" paused
ROCPROFV3_UNITS=970 with '' work,rocprofv3 "${work[@]}"
verdict "rocprofv3 disagrees by 3%, which the L2 may" 1 \
	'FAIL - rocprofv3 SQ_WAVES.*FAIL - rocprofv3 SQ_INSTS_VALU.*ok - rocprofv3 TCC_REQ'
ROCPROFV3_UNITS=2100 with '' work,rocprofv3 "${work[@]}"
verdict "but not by half" 1 'FAIL - rocprofv3 TCC_REQ'

with '' work -- aqlwork run=plain:7 sync
verdict "a real ROCm program is opted in by the hook" 0 'ok gpu0 gating SQ_WAVES .*: 7 with opt-in, 0 without'

with 'same_instances=1 fault_block=TA' setup
verdict "instances that are all the first" 1 'FAIL gpu0 self-test .*ta on XCC 0 gives one instance'

# The module keeps what it has found until it is loaded again.
with 'shared_index=1 index_noise=7' clocks,work "${work[@]}"
verdict "firmware that moves the index" '[01]' 'WARN gpu0 index'
modprobe -r amdgpu_pmc && modprobe amdgpu_pmc
with readback=0 clocks
verdict "selects that do not read back" 0 'ok gpu0 ratios.*WARN gpu0 readback'
gpuwork defaults
modprobe -r amdgpu_pmc && modprobe amdgpu_pmc

tap_done
