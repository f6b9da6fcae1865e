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
verdict "a CPU write that starts nothing" 1 'FAIL gpu0 clocks GRBM_COUNT.0. did not advance'
with 'cpu_latch=0 fault_block=SQ' clocks
verdict "a block that does not latch" 1 'FAIL gpu0 ratios SQ_CYCLES.0. is 0 where'
with 'wrong_ratios=1 fault_block=TCC' clocks
verdict "a wrong ratio" 1 'skip - latch no latch_delay_us cures.*FAIL gpu0 ratios TCC_CYCLE'
with clock_mhz=100000 clocks
verdict "a clock beyond the module's bound" 1 'FAIL gpu0 clocks GRBM_COUNT ran at'
with 'minor_blocks=0 idle_timer=0' clocks,work "${work[@]}"
verdict "a missing TCA" 1 'FAIL gpu0 tca TCA_CYCLE.1.'
verdict "a timer that stands" 1 'FAIL gpu0 timer'
verdict "dead SPI slots" 1 'FAIL gpu0 spi-slots SPI_CSN_WAVE is [1-9][0-9]* in slot 0, and 0 in slot 4'
with idle_clocks=0 clocks "${work[@]}"
verdict "clocks that are gated while idle" 0 'ok gpu0 ratios.*WARN gpu0 idle'
with all_ones=1 clocks
verdict "registers that read as all ones" 1 'FAIL gpu0 clocks the GPU gave impossible.*FAIL gpu0 reads'

# The first read has to come within the board's delay, which a busy host can prevent.
slow_latch_is_found() {
	with latch_delay_us=950 clocks
	[[ $out == *'FAIL - latch'* ]]
}
wait_for $patience slow_latch_is_found
verdict "a slow latch" 1 'FAIL - latch .*cure: .*latch_delay_us=10+ok gpu0 clocks.*ok gpu0 ratios'
is "latch_delay_us is put back" "$(<$parameters/latch_delay_us)" 0

with 'clock_mhz=3500 width=32' width
verdict "counters of 32 bits that wrap" 1 'FAIL gpu0 width'
with 'clock_mhz=3500 width=32 saturate=1' width
verdict "or saturate" 1 'FAIL gpu0 width a counter fell back or filled up'
with clock_mhz=100 width
verdict "a slow clock asks for --soak" 0 'skip gpu0 width at [0-9]+ MHz this needs --soak [0-9]+'

with 'lost_hits=1 same_instances=1 fault_block=TA windowed=2' work "${work[@]}"
verdict "hits and misses that do not add up" 1 'FAIL gpu0 hits TCC_REQ.0.'
verdict "instances that are all the first" 1 \
	'ok gpu0 instances SQ_[A-Z_a-z, 0-9]*FAIL gpu0 instances TA_TA_BUSY reads the same on every unit'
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

# 832 waves come out even on 8 engines, 104 CUs and 32 channels.
even=(-- aqlwork run=plain:832 sync)
with '' work "${even[@]}"
verdict "even work is no fault" 0 'ok gpu0 instances TCC_BUSY.*ok gpu0 instances SQ.*ok gpu0 instances TA'
with 'same_instances=1 fault_block=SQ' work "${even[@]}"
verdict "where it hides one, doctor says that it cannot tell" 0 \
	'skip gpu0 instances SQ counts the same on every shader engine[a-z, ]* cure: [a-z,; ]*ok gpu0 instances TA'
is "and gives that cure once" "$(grep -c cure: <<<"$out")" 1
with same_instances=1 work -- aqlwork run=plain:1:9 sync
verdict "uneven work shows it, against another block's total" 1 \
	'FAIL gpu0 instances TA_TA_BUSY .* TA_TOTAL_WAVEFRONTS adds up to 936 where SQ_INSTS_VMEM is 144'

# The module keeps what it has found until it is loaded again.
with 'shared_index=1 index_noise=7' clocks,work "${work[@]}"
verdict "firmware that moves the index" '[01]' 'WARN gpu0 index'
modprobe -r amdgpu_pmc && modprobe amdgpu_pmc
with readback=0 work "${even[@]}"
verdict "selects that do not read back" 0 'ok gpu0 instances TCC.*WARN gpu0 readback'
modprobe -r amdgpu_pmc && modprobe amdgpu_pmc
with same_instances=1 work "${even[@]}"
verdict "the module's probe shows one instance for all, even under even work" 1 \
	'FAIL gpu0 instances TCC_BUSY reads the same on every unit, and a select'
gpuwork defaults
modprobe -r amdgpu_pmc && modprobe amdgpu_pmc

tap_done
