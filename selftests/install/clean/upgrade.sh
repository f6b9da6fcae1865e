# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154
# The end of services.sh: what upgrading and removing the packages does to a running
# exporter.  The booted system has both kinds of package in /src.

exporter() {
	node 'systemctl show --property MainPID --value pmcctl-serve'
}

# upgrades KIND COMMAND
upgrades() {
	local before

	node 'systemctl start pmcctl-serve'
	before=$(exporter)
	check "$1: the package is upgraded" node "$2"
	unlike "$1: which restarts the exporter" "$(exporter)" "^(0|$before)\$"
}

# removes KIND COMMAND
removes() {
	node 'systemctl start pmcctl-serve'
	comes "$1: the exporter counts" '*[1-9]*' counted_seconds_total group=tcc 2>/dev/null
	check "$1: the package is removed" node "$2"
	is "$1: which stops the exporter" "$(exporter)" 0
}

# It forbids maintainer scripts to start or stop anything.
node 'rm -f /usr/sbin/policy-rc.d'

upgrades deb 'dpkg -i /src/pmcctl_*.deb'
removes "deb of the module" 'dpkg -r amdgpu-pmc-dkms'
removes deb 'dpkg -r pmcctl'

node 'rpm -i --nodeps /src/pmcctl-*.rpm'
is "rpm: installing starts nothing" "$(exporter)" 0
upgrades rpm 'rpm --reinstall --nodeps /src/pmcctl-*.rpm'
removes rpm 'rpm -e pmcctl'

check "and then the module can be unloaded" wait_for 30 rmmod amdgpu_pmc
