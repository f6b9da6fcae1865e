# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# What the tests of building and installing share.
# shellcheck source=selftests/tap.sh
. "$TOP/selftests/tap.sh"

KROOT=$("$TOP/scripts/cache" kernel 6.12) || exit
KVER=$(cat "$KROOT/release")
KDIR=$KROOT/lib/modules/$KVER/build
export KROOT KVER KDIR

# make_driver_source DIR: the source of the stand-in for amdgpu-dkms.
make_driver_source() {
	local amd part

	amd=$("$TOP/scripts/cache" source)/drivers/gpu/drm/amd
	mkdir -p "$1/amd"
	cp -r "$TOP"/selftests/install/amdgpu-dkms/* "$1"
	for part in "$amd"/*; do
		ln -s "$part" "$1/amd"
	done
	rm "$1"/amd/{amdgpu,amdkfd}
	cp -r "$amd"/{amdgpu,amdkfd} "$1/amd"
	# An older driver has fewer of the files in kmod/layout/objects.
	rm "$1"/amd/amdkfd/kfd_mqd_manager_v1?.c
}

build_id() {
	"$TOP/scripts/decompress" "$1" >"$scratch/elf"
	readelf -n "$scratch/elf" | sed -n 's/.*Build ID: //p'
}
