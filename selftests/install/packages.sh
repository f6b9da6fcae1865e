#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Both ways of installing, from the build to the main job in a guest.  They are
# installed into a throwaway overlay of this system, for a kernel it does not run.

if [ "${1:-}" != inside ] && unshare -m true 2>/dev/null; then
	exec unshare -m "$0" inside
fi
# shellcheck source=selftests/install/lib.sh
. ./lib.sh
[ "${1:-}" = inside ] || skip_all "a throwaway system needs root"

system=$scratch/system/root vm=$TOP/selftests/vm/vm
modules=/lib/modules/$KVER

cleanup() {
	"$vm" stop "$scratch/guest"
	umount -l "$scratch/system"
}

make_system() {
	local dir

	mkdir "$scratch/system"
	mount -t tmpfs tmpfs "$scratch/system"
	mkdir "$scratch"/system/{root,upper,work}
	mount -t overlay -o "lowerdir=/,upperdir=$scratch/system/upper,workdir=$scratch/system/work" \
		overlay "$system" || return
	for dir in /lib/modules /boot /var/lib/dkms /run /tmp; do
		mkdir -p "$system$dir"
		mount -t tmpfs tmpfs "$system$dir"
	done
	for dir in /dev /proc; do
		mount --rbind $dir "$system$dir"
	done
	dir=${KROOT%/*}
	mkdir -p "$system$dir" "$system$modules/kernel"
	mount --bind -o ro "$dir" "$system$dir"
	ln -s "$KDIR" "$system$modules/build"
	cp "$KROOT$modules"/modules.{order,builtin*} "$system$modules"
	cp "$KROOT$modules"/kernel/drivers/gpu/drm/amd/amdgpu/amdgpu.ko* "$system$modules/kernel"
	inside depmod "$KVER"
}

inside() {
	chroot "$system" env -i PATH=/usr/sbin:/usr/bin:/sbin:/bin "$@"
}

installed() {
	inside modinfo -k "$KVER" -F "$@"
}

# keep NAME: the installed module, and standard input's files, for the guest.
keep() {
	tar -C "$system" --no-recursion -T - -cf "$scratch/$1.tar"
	"$TOP/scripts/decompress" "$system$(installed filename amdgpu_pmc)" >"$scratch/$1.ko"
}

make_driver_package() {
	local root=$scratch/amdgpu-dkms

	make_driver_source "$root/usr/src/amdgpu-1.0"
	mkdir -m 755 "$root/DEBIAN"
	printf '%s\n' 'Package: amdgpu-dkms' 'Version: 1.0' 'Architecture: all' \
		'Maintainer: none' 'Description: stand-in' >"$root/DEBIAN/control"
	printf '#!/bin/sh\ndkms install amdgpu/1.0 -k %s\n' "$KVER" >"$root/DEBIAN/postinst"
	chmod 755 "$root/DEBIAN/postinst"
	dpkg-deb -Znone -b "$root" "$system/tmp/driver.deb" >/dev/null
}

install_packages() {
	check "make deb builds the packages" \
		env DEB_BUILD_OPTIONS='noopt noautodbgsym' "$TOP/scripts/build-deb" "$scratch/deb"
	check "lintian has no complaint" lintian --allow-root --fail-on error,warning \
		"$scratch"/deb/*.deb
	cp "$scratch"/deb/*.deb "$system/tmp"
	check "they install" inside sh -c 'dpkg -i /tmp/*.deb'
	is "DKMS built for a kernel that is not running" \
		"$(installed vermagic amdgpu_pmc | cut -d' ' -f1) $(installed amdgpu_layout amdgpu_pmc)" \
		"$KVER BTF"
	like "and signed it" "$(installed signer amdgpu_pmc)" DKMS
	inside dpkg -L pmcctl | sed -n 's|^/usr|usr|p' | keep deb
	is "with amdgpu unchanged, nothing is rebuilt" "$(inside amdgpu-pmc-rebuild 2>&1)" ""
}

change_driver() {
	make_driver_package
	check "amdgpu-dkms installs" inside dpkg -i /tmp/driver.deb
	is "that rebuilds the module, from the new driver's source" \
		"$(installed amdgpu_build_id amdgpu_pmc) $(installed amdgpu_layout amdgpu_pmc)" \
		"$(build_id "$system$(installed filename amdgpu)") source (inferred)"
	keep other </dev/null
}

purge_packages() {
	inside dkms remove amdgpu/1.0 --all &>/dev/null
	check "the packages are purged" inside dpkg --purge amdgpu-pmc-dkms pmcctl amdgpu-dkms
	is "and leave no module" "$(find "$system"/{lib/modules,var/lib/dkms} -name 'amdgpu?pmc*')" ""
}

install_clone() {
	git clone -q "file://$TOP" "$system/tmp/clone"
	check "make install works in a clone" \
		inside make -C /tmp/clone -j"${JOBS:-2}" install KVER="$KVER" CFLAGS=-O0
	(cd "$scratch/system/upper" && find usr/local -type f) | keep clone
}

in_guest() {
	"$vm" exec "$scratch/guest" -- "$TOP/selftests/install/installed" "$scratch/$1" "$2"
}

make_system || skip_all "cannot mount an overlay of this system"
install_packages
change_driver
purge_packages
[ ! -e "$TOP/.git" ] || install_clone

cd /
check "a guest boots" "$vm" start "$scratch/guest" kernel=6.12 module=0
run in_guest other refusal
like "built for another amdgpu, it refuses, and says how to rebuild" "$status $out" \
	'^0 .*amdgpu_pmc.*amdgpu-pmc-rebuild'
check "the installed packages do the main job" in_guest deb demo
if [ -e "$TOP/.git" ]; then
	check "so does what make install installed" in_guest clone demo
else
	skip "make install from a clone" "this is not a git checkout"
fi
tap_done
