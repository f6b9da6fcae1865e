#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# One exporter, through everything that can happen to an MI300X and its drivers.
# shellcheck source=selftests/fleet/lib.sh
. ./lib.sh

# goes_on TEST UNITS: new work is added, exactly, to what there was
goes_on() {
	counting tcc
	gpuwork "$2"
	units=$((units + $2))
	settle
	is "$1" "$(value tcc_miss_total)" "$(expect tcc miss_sum sum $units)"
}

partition() {
	echo "$1" 2>/dev/null >"/sys/bus/pci/devices/$gpu0/current_compute_partition"
}

units=0
gpuwork exact

# First, since KFD refuses a switch once amdgpu has been unbound.
serve -e TCC_MISS
wait_for $patience partition CPX
comes "a partition switch gives each partition its series" '1 1 1 1 1 1 1 1' xccs
counting tcc
gpuwork 4 --xcc-mask 0x20
settle
is "work shows in its partition alone" "$(value tcc_miss_total)" \
	"0 0 0 0 0 $(expect tcc miss_sum sum 4 --xcc-mask 0x20) 0 0"

export PMCCTL_JOBS=$scratch/jobs PMCCTL_PATH=$PATH SLURM_JOB_USER=ada
SLURM_JOB_ID=41 SLURM_JOB_GPUS=2,5 "$TOP/packaging/slurm/prolog"
settle
is "Slurm's prolog labels the job's partitions" "$(grep -o '^amdgpu_pmc_job_info.*' <<<"$page")" \
	"$(printf 'amdgpu_pmc_job_info{pci_address="%s",partition="%d",job_id="41",user="ada"} 1\n' \
		$gpu0 2 $gpu0 5)"
SLURM_JOB_ID=42 SLURM_JOB_GPUS=7 SLURM_JOB_COMMENT=rocprof "$TOP/packaging/slurm/prolog"
comes "it pauses the GPU of a job that will run rocprof" 1 gpu_state state=paused
SLURM_JOB_ID=41 "$TOP/packaging/slurm/epilog"
settle
is "another job's epilog removes its own label, and not that pause" \
	"$(value job_info) $(value gpu_state state=paused)" "1 1"
SLURM_JOB_ID=42 "$TOP/packaging/slurm/epilog"
comes "the job's own ends the pause" 1 gpu_state state=counting
check "a prolog that cannot write does not drain the node" \
	env PMCCTL_JOBS=/proc/none SLURM_JOB_ID=43 SLURM_JOB_GPUS=0 "$TOP/packaging/slurm/prolog"

wait_for $patience partition SPX
comes "switching back leaves one" 8 xccs
stop "$server"

modprobe -r amdgpu_pmc
echo gpus=$gpu0 >jobs/44
serve
is "firmware's figures and jobs need no module" \
	"$(value module_loaded) $(value power_watts) $(value job_info job_id=44)" "0 150 1"
stop "$server"
echo $gpu0 >$driver/unbind

serve -e TCC_MISS
is "it serves before the module is loaded" "$(value module_loaded)/$(value gpu_info)" 0/
modprobe amdgpu_pmc
comes "it finds the module, and a GPU without a driver" 1 gpu_state state=unbound
echo $gpu0 >$driver/bind
goes_on "it counts a GPU that comes late" 3

energy=$(value energy_joules_total)
cat /sys/kernel/debug/dri/$gpu0/amdgpu_gpu_recover >/dev/null
goes_on "counts go on after a reset" 5
like "whose time is exported" "$(value uncounted_seconds_total reason=reset)" '[1-9]'
like "by firmware's figures too" "$(value firmware_uncounted_seconds_total)" '[1-9]'
check "whose totals do not fall" awk "BEGIN { exit !($(value energy_joules_total) > $energy) }"

before=$(value tcc_miss_total)
echo $gpu0 >$driver/unbind
comes "an unbind shows" 1 gpu_state state=unbound
is "and leaves the counts standing" "$(value tcc_miss_total)" "$before"
check "the module can be unloaded meanwhile" wait_for $patience modprobe -r amdgpu_pmc
comes "which shows" 0 module_loaded
modprobe amdgpu_pmc
echo $gpu0 >$driver/bind
goes_on "counts go on after both are back" 7
like "and the time is exported" "$(value uncounted_seconds_total reason=unbound)" '[1-9]'

stop "$server"
is "it was one process throughout" "$status" 0

tap_done
