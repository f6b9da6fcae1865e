#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Counts per kernel on an MI300X in CPX, where each XCC is a device.
# shellcheck source=selftests/rocm/lib.sh
. ./lib.sh

mode=$(echo /sys/bus/pci/drivers/amdgpu/*/current_compute_partition)
cleanup() {
	wait_for 120 sh -c "echo SPX >$mode"
}
wait_for 120 sh -c "echo CPX >$mode"

spec 'pmc: SQ_WAVES TCC_HIT_sum TCC_MISS_sum TCC_READ_sum' 'pmc: TCC_WRITE_sum TCC_REQ_sum TCC_ATOMIC_sum'
run env ROCR_VISIBLE_DEVICES=2,5 pmcctl run -i spec.txt --rotate -o rows.csv -- \
	aqlwork run=plain:3:3 gpu=1 run=plain:5:2
is "two partitions rotate through passes that do not fit together" "$status $err" "0 "
is "each has its own counts" \
	"$(named 'SQ_WAVES|TCC_WRITE' partition pass value marks | sort -s -k1,1 | xargs)" \
	"2 1 3 2 2 24 2 1 3 5 1 5 5 2 40"

spec 'pmc: SQ_WAVES GRBM_GUI_ACTIVE SQ_LEVEL_WAVES SQ_ACCUM_PREV_HIRES SQC_ICACHE_INFLIGHT_LEVEL_ACCUM'
run env ROCR_VISIBLE_DEVICES=5 pmcctl run -i spec.txt --format rocprof-compute -o workload -- \
	aqlwork run=say:6
like "rocprof-compute: estimates are reported" "$status $err" '^0 .*1 of 1 rows.*estimate'
is "rocprof-compute: a line for each value, with integrals named after their levels" \
	"$(columns Counter_Name <workload/pmc_perf.csv | xargs)" \
	"SQ_WAVES GRBM_GUI_ACTIVE SQ_LEVEL_WAVES SQ_LEVEL_WAVES_ACCUM SQC_ICACHE_INFLIGHT_LEVEL_ACCUM"
is "rocprof-compute: the dispatch" \
	"$(columns Dispatch_ID Kernel_Name Grid_Size Counter_Value <workload/pmc_perf.csv | head -1)" \
	'0 say "hi", twice 384 6'
is "rocprof-compute: sysinfo.csv describes the partition" \
	"$(columns gpu_model compute_partition cu_per_gpu se_per_gpu sqc_per_gpu total_l2_chan num_xcd \
		max_waves_per_cu <workload/sysinfo.csv)" "MI300X_A1 CPX 38 4 20 16 1 32"
is "rocprof-compute: the form is declared" "$(cat workload/profiling_config.yaml)" \
	"format_rocprof_output: rocpd"

tap_done
