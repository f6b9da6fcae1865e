#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Stock perf and pmcctl, as a user types them, on a Tahiti that is GPU 0.
. "$TOP/selftests/tap.sh"

cleanup() {
	gpuwork defaults
}
gpuwork exact
gpuwork set idle_timer=0

is "each block has a PMU" \
	"$(cd /sys/bus/event_source/devices && echo amdgpu_*_0 | sed 's/amdgpu_\([a-z_]*\)_0/\1/g' |
		tr ' ' '\n' | grep -vx 'pmc\|df' | LC_ALL=C sort | xargs)" \
	"cb cp db gds grbm grbmse ia mc pa_sc pa_su rlc spi sq srbm sx ta tca tcc tcp td timer vgt"

# perf_counts EVENT BLOCK SELECTOR INSTANCE [GPUWORK OPTION...]
perf_counts() {
	event=$1 expected=$(gpuwork expect "$2" "$3" "$4" 1000)
	shift 4
	run perf stat -x';' -e "$event" gpuwork run 1000 "$@"
	is "perf: $event" "$(echo "$err" | cut -d';' -f1,5)" "$expected;100.00"
}

# The selectors are GPUPerfAPI's.
perf_counts amdgpu_tcc_0/miss,inst=11/ TCC 11 11
perf_counts amdgpu_cb_0/drawn_quad_fragment,inst=5/ CB 7 5
perf_counts amdgpu_pa_su_0/papc_pa_input_prim/ PA_SU 8 sum
perf_counts amdgpu_sq_0/waves,stage=1/ SQ 4 sum --stage 1
perf_counts amdgpu_td_0/event=17,inst=31/ TD 17 31
perf_counts amdgpu_timer_0/clock/ TIMER 0 sum

run pmcctl run --gpu 0 -e 'TCC3_TCC_PERF_SEL_HIT,TD0_017,SRBM:3,DB_OP_PIPE_BUSY[6],FetchSize' \
	-- gpuwork run 1024
value() {
	echo "$out" | awk -F, -v name="$1" '$6 == name { print $7 + 0 }' OFMT=%.0f
}
is "pmcctl: GPUPerfAPI's name" "$(value TCC3_TCC_PERF_SEL_HIT)" "$(gpuwork expect TCC 10 3 1024)"
is "pmcctl: GPUPerfAPI's number" "$(value TD0_017)" "$(gpuwork expect TD 17 0 1024)"
is "pmcctl: a block with its own switch" "$(value SRBM:3)" "$(gpuwork expect SRBM 3 sum 1024)"
is "pmcctl: a render backend" "$(value 'DB_OP_PIPE_BUSY[6]')" "$(gpuwork expect DB 145 6 1024)"
is "pmcctl: a metric" "$(value FetchSize)" "$(($(gpuwork expect TCC 24 sum 1024) * 32 / 1024))"
unlike "pmcctl: nothing is blind, since gfx6's queues have no enable bit" "$out" blind

gpuwork set needs_packet=1
run pmcctl run --gpu 0 -e DB_OP_PIPE_BUSY,TCC_HIT -- gpuwork run 1024
like "pmcctl says why DB stayed at zero" "$out" 'DB_OP_PIPE_BUSY,0,.*packet'
like "and counts the L2 all the same" "$out" "TCC_HIT,$(gpuwork expect TCC 10 sum 1024),,"

tap_done
