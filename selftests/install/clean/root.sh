# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Minimal Debian systems, each a directory of $roots.  The caller sets that and $KVER.
# shellcheck source=scripts/archive.sh
. "$TOP/scripts/archive.sh"

die() {
	echo "$*" >&2
	exit 1
}

# within ROOT COMMAND: run it in /src.  Its mounts and processes end with it.
within() {
	unshare --pid --fork --kill-child --mount-proc --root="${roots:?}/$1" --wd=/src \
		env -i PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin HOME=/root \
		DEBIAN_FRONTEND=noninteractive INITRD=No MAKEFLAGS="-j${JOBS:-2}" sh -ec "$2"
}

# add ROOT PACKAGE...
add() {
	within "$1" "apt-get -qq install ${*:2}"
}

# Debian's essential packages and apt, which is told to install no Recommends.
make_base() {
	local root=$roots/base sources mirror

	sources=$(archive_sources bookworm) || return
	mirror=$(awk 'NR == 1 { print $(NF - 2) }' <<<"$sources")
	debootstrap --variant=minbase bookworm "$root" "$mirror" || return
	mkdir "$root/src"
	echo "$sources" >"$root/etc/apt/sources.list"
	{
		apt-config dump Acquire::http Acquire::https Acquire::Check-Date Acquire::Check-Valid-Until
		echo 'APT::Install-Recommends "false";'
		echo 'DPkg::Use-Pty "false"; DPkg::Options { "--force-unsafe-io"; };'
	} >"$root/etc/apt/apt.conf.d/50test"
	printf '#!/bin/sh\nexit 101\n' | install /dev/stdin "$root/usr/sbin/policy-rc.d"
	within base 'apt-get -qq update && apt-get clean'
}

# copy FROM TO
copy() {
	cp -a "$roots/$1" "$roots/$2"
}

# The guests' own, since a module fits only the amdgpu that it was built for.
add_kernel() {
	add "$1" "linux-image-$KVER" "linux-headers-$KVER" ||
		{ echo "If Debian has dropped Linux $KVER, remove $KROOT." >&2; return 1; }
}

clone() {
	git -c safe.directory='*' clone -q "file://$TOP" "$roots/$1/src"
}
