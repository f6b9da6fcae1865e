# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154 # vm sets the variables.
# What a guest boots from.

BOOT_MODULES=(virtio_pci virtio_console 9pnet_virtio 9p overlay)

# The files of those modules and of all they need, in load order.
module_files() {
	modprobe -C /dev/null -d "$1" -S "$release" -a --show-depends "${@:2}" |
		awk '$1 == "insmod" && !seen[$2]++ { print $2 }'
}

# build_helper NAME: one of the small modules in this directory.
build_helper() {
	local flags

	read -rd '' -a flags <"$kernel_root/make-flags" || true
	cp -r "$here/$1" "$image"
	echo "obj-m := $1.o" >"$image/$1/Kbuild"
	MAKEFLAGS='' make -s -C "$kernel_root/lib/modules/$release/build" "${flags[@]}" \
		M="$image/$1" modules >&2
}

# Decompressing is slow under emulation, so do it here, once for each kernel.
decompress_kernel() {
	local modules=$image/lib/modules/$release file

	[ ! "$image/vmlinuz" -nt "$kernel_root/release" ] || return 0
	rm -rf "$image"
	mkdir -p "$modules/kernel"
	module_files "$kernel_root" "${BOOT_MODULES[@]}" amdgpu | while read -r file; do
		"$TOP/scripts/decompress" "$file" >"$modules/kernel/$(basename "${file%.xz}")"
	done
	cp "$kernel_root/lib/modules/$release"/modules.{order,builtin*} "$modules"
	ln -s "$kernel_root/lib/modules/$release/build" "$modules"
	depmod -b "$image" "$release"
	! grep -qsx CONFIG_DYNAMIC_FTRACE=y "$modules/build/.config" || build_helper noftrace
	cp "$kernel_root/vmlinuz" "$image"
}

unpack_kernel() {
	decompress_kernel
	[ "$image/poke/poke.ko" -nt "$here/poke/poke.c" ] || build_helper poke
}

export_line() {
	printf "export %s='%s'\n" "${1%%=*}" "$(printf %s "${1#*=}" | sed "s/'/'\\\\''/g")"
}

# ROCm has to poll, because the boards raise no interrupts.
write_environment() {
	local setting perf

	perf=$("$TOP/scripts/cache" perf "$kernel")/bin
	for setting in TOP="$TOP" O="$O" SHARED="$SHARED" KERNEL="$kernel" BOARD="$board" \
		PMC_KO="${PMC_KO:-$O/kmod/$release/amdgpu_pmc.ko}" PMC_CACHE="${kernel_root%/*}" \
		HOME=/root TERM="${TERM:-dumb}" VM_OUT=/run/out FULL="${FULL:-0}" \
		HSA_ENABLE_SDMA=0 HSA_ENABLE_INTERRUPT=0 \
		VM_MODULES="$image/lib/modules/$release" \
		VM_PERF="$perf" POKE_KO="$image/poke/poke.ko" \
		VM_PATH="$O/bin:$perf:/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"; do
		export_line "$setting"
	done
}

write_modprobe_rules() {
	local parameters

	parameters=$("$O/bin/board" params "$board" "$release")
	mkdir "$1"
	echo "options amdgpu $parameters ${amdgpu//,/ }" >"$1/amdgpu.conf"
	cat >"$1/amdgpu_pmc.conf" <<-'EOF'
		install amdgpu_pmc test -d /sys/module/amdgpu_pmc || insmod "$PMC_KO" $CMDLINE_OPTS
		remove amdgpu_pmc test ! -d /sys/module/amdgpu_pmc || rmmod amdgpu_pmc
	EOF
}

make_initramfs() {
	local root=$dir/initramfs n=10 file

	mkdir -p "$root"/{bin,modules,lib/firmware/amdgpu}
	cp "$here"/guest/* "$root"
	cp /bin/busybox "$O/selftests/vm/vm-agent" "$O/bin/gpuwork" "$root/bin"
	[ "$ftrace" = 1 ] || [ ! -d "$image/noftrace" ] ||
		cp "$image/noftrace/noftrace.ko" "$root/modules/00-noftrace.ko"
	module_files "$image" "${BOOT_MODULES[@]}" | while read -r file; do
		cp "$file" "$root/modules/$((n++))-${file##*/}"
	done
	"$O/bin/board" firmware "$root/lib/firmware/amdgpu"
	write_environment >"$root/environment"
	write_modprobe_rules "$root/modprobe.d"
	(cd "$root" && find . | cpio --quiet -o -H newc -R 0:0) >"$dir/initramfs.cpio"
	rm -r "$root"
}
