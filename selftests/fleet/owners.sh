#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Real ROCm processes on GPU 0, in cgroups that are named as Slurm and the kubelet name them.
# shellcheck source=selftests/fleet/lib.sh
. ./lib.sh

uid=0a1b2c3d-1111-2222-3333-444455556666
slurm=cgroup/system.slice/slurmstepd.scope/job_4711/step_0
pod=cgroup/kubepods.slice/kubepods-pod${uid//-/_}.slice/cri-containerd-1.scope

labels() {
	settle
	sed -n 's/^amdgpu_pmc_job_info{\(.*\)} 1$/\1/p' <<<"$page" | sed "s/^pci_address=\"$gpu0\",partition=\"0\",//" |
		LC_ALL=C sort
}

mkdir -p cgroup jobs pods
mount -t cgroup2 cgroup cgroup
mkdir -p "$slurm" "$pod"
workers=()
for i in 0 1; do
	aqlwork run=plain:1 sync touch=ready$i await=finish 2>/dev/null &
	workers+=($!)
done
serve -e GRBM_COUNT --pod-logs "$scratch/pods"
wait_for $patience test -e ready0 -a -e ready1
is "a process outside any job has no label" "$(labels)" ""

echo "${workers[0]}" >"$slurm/cgroup.procs"
echo "${workers[1]}" >"$slurm/cgroup.procs"
is "a job of two processes is one series, on its own GPU" "$(labels)" 'job_id="4711"'

echo "${workers[1]}" >"$pod/cgroup.procs"
is "both owners of a GPU are shown" "$(labels)" "job_id=\"$uid\",pod_uid=\"$uid\""$'\njob_id="4711"'

mkdir "pods/ml_train\"er_$uid"
echo user=ada >jobs/4711
is "a pod gets its name, and a job its file's labels" "$(labels)" 'job_id="4711",user="ada"
job_id="ml/train\"er",namespace="ml",pod="train\"er",pod_uid="'$uid'"'

printf 'gpus=0\nuser=ada\n' >jobs/4711
is "a job that its file also gives the GPU is still one series" "$(labels | grep -c 4711)" 1
rm jobs/4711
stop "$server"

as=(unshare --pid --fork --kill-child=TERM --mount-proc)
serve -e GRBM_COUNT
is "in a PID namespace it says that it cannot tell" \
	"$(labels)/$(value job_processes_omitted reason=hidden)" /2
kill -KILL "$server"

touch finish
wait "${workers[@]}"
find cgroup/system.slice cgroup/kubepods.slice -depth -type d -delete
umount cgroup
tap_done
