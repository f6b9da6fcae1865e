#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The layout extractor's three sources, on an amdgpu unlike the distribution's.
# shellcheck source=selftests/install/lib.sh
. ./lib.sh

extract=$O/kmod/layout/extract
cd "$scratch" || exit

generate() {
	run "$TOP/kmod/layout/generate" "$extract" "$@"
}

without_source() {
	grep -v LAYOUT_SOURCE <<<"$1"
}

# Have the compiler check a header, using the paths in its comments.
compiler_agrees() {
	{
		printf '#include "%s.h"\n' amdgpu amdgpu_reset kfd_priv kfd_device_queue_manager \
			v9_structs
		echo "$1"
		sed -nE 's,#define (\w+)_OFFSET .* (\w+)\.(\S+) \*/,\1 \2 \3,p' <<<"$1" |
			while read -r name type member; do
				echo "static_assert(${name}_OFFSET == offsetof(struct $type, $member));"
				echo "static_assert(${name}_SIZE == sizeof_field(struct $type, $member));"
			done
		sed -nE 's,#define (\w+)_OFFSET .* (\w+) \*/,\1 \2,p' <<<"$1" |
			awk '$2 != "absent" { print "static_assert(" $1 "_SIZE == sizeof(struct " $2 "));" }'
		find "$TOP/kmod" -name '*.fields' -exec \
			awk '$1 == "enum" { print "static_assert(LAYOUT_" $2 " == " $3 ");" }' {} +
	} >built/amd/amdgpu/oracle.c
	make -s -C "$KDIR" CC=gcc M="$PWD/built" PADDING=4096 amd/amdgpu/oracle.o
}

make_driver_source source
cp -r source built
(unset TMPDIR && cd built && ./pre-build && make KERNELVER="$KVER") &>log || { cat log; exit 1; }
cp built/amd/amdgpu/amdgpu.ko dwarf.ko
cp dwarf.ko btf.ko
LLVM_OBJCOPY=objcopy pahole -J --btf_base "$KDIR/vmlinux" btf.ko
strip -g btf.ko
strip -g -o stripped.ko dwarf.ko

generate dwarf.ko
reference=$out
like "a module with DWARF is read by that" "$out" 'LAYOUT_SOURCE "DWARF"'
check "the compiler agrees on every offset, size and enumerator" compiler_agrees "$out"
like "the padding shows" "$out" 'LAYOUT_PDEV_OFFSET 4104\b'
like "the build id is the module's" "$out" "LAYOUT_BUILD_ID_HEX \"$(build_id dwarf.ko)\""

generate btf.ko
like "a stripped module is read by its BTF" "$out" 'LAYOUT_SOURCE "BTF"'
is "BTF gives the same layout" "$(without_source "$out")" "$(without_source "$reference")"
from_btf=$out

KDIR=/nonexistent generate btf.ko
is "with no vmlinux in the headers, the boot image gives the base BTF" "$out" "$from_btf"

objcopy --dump-section .BTF=base.btf "$KDIR/vmlinux" /dev/null
objcopy --add-section .BTF.base=base.btf btf.ko own-base.ko
KROOT=/nonexistent KDIR=/nonexistent generate own-base.ko
is "a module with a base of its own needs no kernel" "$out" "$from_btf"

for compressor in xz gzip zstd; do
	$compressor -1 <btf.ko >compressed.ko
	generate compressed.ko
	is "a module compressed with $compressor reads the same" "$out" "$from_btf"
done

mkdir tmp
TMPDIR=$PWD/tmp AMDGPU_SOURCE=$PWD/source generate stripped.ko
like "with neither, the source is compiled, whatever TMPDIR is" "$out" \
	'LAYOUT_SOURCE "source \(inferred\)"'
is "the package's temporary link is removed" "$(find /tmp/ -maxdepth 1 -lname "$PWD/tmp/*")" ""
is "the source gives the same layout" "$(without_source "$out")" "$(without_source "$reference")"
check "the installed source is left as it was" test ! -e source/Kbuild

generate stripped.ko
like "with no source either, the error has the cure" "$status $out $(xargs <<<"$err")" \
	'^1  Cannot find .* no BTF .* no DWARF .* AMDGPU_SOURCE'

other=$("$TOP/scripts/cache" kernel 6.1)
KROOT=$other KVER=$(cat "$other/release") KDIR=/nonexistent generate btf.ko
is "another kernel's base BTF gives no layout" "$status $out" "1 "

objcopy -R .note.gnu.build-id dwarf.ko anonymous.ko
generate anonymous.ko
like "a module with no build id is refused" "$status $err" '^1 .*no build id'

generate log
like "what is no module is refused" "$status $err" '^1 log: not ELF'

# with_fields FORMAT LINE...
with_fields() {
	printf '%s\r\n' "${@:2}" >fields
	if [ "$1" = btf ]; then
		run "$extract" btf btf.ko base.btf fields
	else
		run "$extract" dwarf dwarf.ko dwarf.ko fields
	fi
}

values() {
	awk '/^#define/ && NR > 4 { print $3 }' <<<"$out" | xargs
}

for format in btf dwarf; do
	with_fields $format 'field A amdgpu_device.gone gone.pdev amdgpu_device.pdev # why' \
		'field? B amdgpu_device.pdev.vendor' 'enum? C GONE'
	is "$format: alternatives, and what may be absent" "$(sed '1,4d; s/\t.*//' <<<"$out")" \
		"$(printf '#define LAYOUT_%s\n' 'A_OFFSET 4104' 'A_SIZE 8' 'B_OFFSET 0' 'B_SIZE 0' \
			'C (-1)')"
	with_fields $format '' 'field A amdgpu_device.gone'
	like "$format: a missing field is named" "$status $err" '^1 .*fields:2: .*amdgpu_device.gone'
	with_fields $format 'field B pci_dev.is_busmaster'
	like "$format: a bit field is refused" "$status $err" '^1 .*is_busmaster is a bit field'
	with_fields $format 'field A v9_mqd' 'field B v9_mqd.compute_perfcount_enable'
	is "$format: KFD's structures, and the size of a whole one" "$(values)" "0 2048 48 4"

	with_fields $format \
		'call A amdgpu_device.pcie_wreg void(struct amdgpu_device*, u32, u32)' \
		'call? B amd_ip_funcs.set_powergating_state s32 (void *, enum amd_powergating_state)' \
		'call? C amd_ip_funcs.set_powergating_state s32 (struct amdgpu_ip_block *, u32)' \
		'call? D amdgpu_device.gone void ()' \
		'call E amd_ip_funcs.is_idle bool (void *)'
	like "$format: a function pointer is there only with the right prototype" "$status $(values)" \
		'^0 [0-9]+ 8 [0-9]+ 8 0 0 0 0 [0-9]+ 8$'
	with_fields $format 'call A amdgpu_device.pcie_rreg u32 (struct amdgpu_device *, u64)'
	like "$format: the wrong prototype is named" "$status $err" \
		'^1 .*fields:1: .* is u32 \(struct amdgpu_device \*, u32\), where'
done
with_fields btf 'feld A amdgpu_device.pdev'
like "a bad line is named" "$status $err" '^1 .*fields:1: expected'

head -c 100000 base.btf >short.btf
run "$extract" btf btf.ko short.btf fields
like "BTF that is cut short is no source" "$status $err" "^3 .*kernel's BTF is cut short"

tap_done
