#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# services.sh ROOT: in a guest, boot that system's systemd, deploy the exporter and the
# Slurm scripts as monitoring.rst says, and run jobs.
# shellcheck source=selftests/fleet/lib.sh
. "$TOP/selftests/fleet/lib.sh"

root=$1 port=9488
examples=/usr/share/doc/pmcctl/examples

# node COMMAND: in the booted system
node() {
	nsenter -t "$init" -a env -i -C / PATH=/usr/local/bin:/usr/sbin:/usr/bin sh -ec "$1"
}

cleanup() {
	[ "$tap_failed" = 0 ] || node 'journalctl --no-pager -n 80; tail -n 30 /var/log/slurm/*' >&2
	kill -KILL "$namespace"
}

configure_slurm() {
	# Slurm resolves with AI_ADDRCONFIG, for which 127.0.0.1 alone is no IPv4 at all.
	busybox ip address add 127.0.0.2/8 dev lo
	echo "$HOSTNAME" >"$root/etc/hostname"
	echo "127.0.0.1 localhost $HOSTNAME" >"$root/etc/hosts"
	echo "Name=gpu File=$(echo /dev/dri/renderD* | cut -d' ' -f1)" >"$root/etc/slurm/gres.conf"
	cat >"$root/etc/slurm/slurm.conf" <<-END
		ClusterName=test
		SlurmctldHost=$HOSTNAME(127.0.0.1)
		SlurmUser=slurm
		StateSaveLocation=/var/lib/slurm/slurmctld
		SlurmdSpoolDir=/var/lib/slurm/slurmd
		SlurmctldLogFile=/var/log/slurm/slurmctld.log
		SlurmdLogFile=/var/log/slurm/slurmd.log
		MessageTimeout=100
		ProctrackType=proctrack/pgid
		SelectType=select/cons_tres
		SelectTypeParameters=CR_CPU
		GresTypes=gpu
		Prolog=$examples/slurm/prolog
		Epilog=$examples/slurm/epilog
		NodeName=$HOSTNAME NodeAddr=127.0.0.1 CPUs=$(nproc) Gres=gpu:1
		PartitionName=all Nodes=ALL Default=YES
	END
}

# Without udev, which would load a driver for everything in the guest.
boot() {
	ln -sf /dev/null "$1/etc/systemd/system/systemd-udev-trigger.service"
	mount --rbind "$1" "$1"
	mount --rbind /sys "$1/sys"
	mount --rbind /dev "$1/dev"
	mount -t cgroup2 cgroup "$1/sys/fs/cgroup"
	mount -t proc proc "$1/proc"
	cd "$1" && mount --move . /
	exec chroot . env -i container=test /lib/systemd/systemd --unit=basic.target
}
export -f boot

has_booted() {
	init=$(pgrep -P "$namespace" -x systemd) && node 'systemctl -q is-active basic.target'
}

node_is_idle() {
	[ "$(node 'sinfo -h -o %T')" = idle ]
}

# submit OPTION...: sets $job, which runs until it is cancelled
submit() {
	job=$(node "${nobody[*]} sbatch --parsable -o /dev/null $* --wrap 'sleep infinity'")
}

gpuwork exact
configure_slurm
# shellcheck disable=SC2016
unshare --pid --mount --cgroup --kill-child bash -ec 'boot "$0"' "$root" >serve.log 2>&1 &
namespace=$!
wait_for $patience has_booted 2>/dev/null || { fail "systemd boots" "$(<serve.log)"; tap_done; }

is "the package leaves the unit disabled" "$(node 'systemctl is-enabled pmcctl-serve')" disabled
check "it starts" node 'systemctl enable --now pmcctl-serve'
comes "and has loaded the module" 1 module_loaded 2>/dev/null
counting tcc
gpuwork 8
settle
is "it counts" "$(value tcc_miss_total) $(value sq_wave_cycles_total)" \
	"$(expect tcc miss_sum sum 8) $(expect sq wave_cycles sum 8)"

node 'systemctl kill -s KILL pmcctl-serve'
comes "it is restarted after a crash" 0 tcc_miss_total 2>/dev/null

echo 'PMCCTL_SERVE_OPTIONS="--listen 127.0.0.1:9489"' >"$root/etc/default/pmcctl-serve"
node 'systemctl restart pmcctl-serve'
port=9489
comes "it takes options from /etc/default" 1 module_loaded 2>/dev/null

node 'systemctl start dbus munge slurmctld slurmd'
wait_for $patience node_is_idle 2>/dev/null || { fail "Slurm starts"; tap_done; }

submit --gres=gpu:1
comes "a job gets its label" 1 job_info "job_id=$job" user=nobody "pci_address=$gpu0" partition=0
is "and no pause" "$(value gpu_state state=counting)" 1
node "scancel $job"
comes "which ends with it" '' job_info

submit --gres=gpu:1 --comment=rocprof
comes "a job that will run rocprof pauses its GPU" 1 gpu_state state=paused
node "scancel $job"
comes "until it ends" 1 gpu_state state=counting

check "a job with no GPU runs" node "timeout $patience srun true"
check "the node was never drained" wait_for $patience node_is_idle

# shellcheck source=selftests/install/clean/upgrade.sh
. "$TOP/selftests/install/clean/upgrade.sh"

tap_done
