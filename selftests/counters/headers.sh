#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Every register's offset, base and selector field agrees with Linux's own headers.
. "$TOP/selftests/tap.sh"

headers=$("$TOP/scripts/cache" source)/drivers/gpu/drm/amd/include/asic_reg
"$O/counters/tablegen" registers "$TOP/counters" | sed 's/^/register\t/' >"$scratch/tables"
counters_dump >>"$scratch/tables"

# compare ARCH "REGISTERS THAT THE HEADERS LACK" HEADER...
compare() {
	arch=$1 lacking=$2
	shift 2
	(cd "$headers" && cat "$@") | grep -E 'PERF|GFX_INDEX|CLOCK_COUNT|MC_CONFIG|MGCG_OVERRIDE|SAFE_MODE' |
		awk -v arch="$arch" -f headers.awk - "$scratch/tables" >"$scratch/found"
	is "$arch: offsets and fields are the headers'" "$(grep ^wrong "$scratch/found")" ""
	is "$arch: the headers have all but the known exceptions" \
		"$(sed -n 's/^lacks //p' "$scratch/found" | LC_ALL=C sort | xargs)" "$lacking"
	like "$arch: $(grep ^compared "$scratch/found")" "$(cat "$scratch/found")" \
		'^compared [0-9]{3} registers and [0-9]{2,} fields'
	echo "$arch" >>"$scratch/covered"
}

# Only PAL has these.
compare gfx6 "CP_PERFCOUNTER_HI CP_PERFCOUNTER_LO CP_PERFCOUNTER_SELECT" \
	gca/gfx_6_0_d.h gca/gfx_6_0_sh_mask.h oss/oss_1_0_d.h oss/oss_1_0_sh_mask.h \
	gmc/gmc_6_0_d.h gmc/gmc_6_0_sh_mask.h

# Each gets the headers that amdgpu itself drives it with.
for arch in gfx900 gfx906 gfx908; do
	compare $arch "" gc/gc_9_0_offset.h gc/gc_9_0_sh_mask.h
done
compare gfx90a "" gc/gc_9_4_2_offset.h gc/gc_9_4_2_sh_mask.h
for arch in gfx942 gfx950; do
	compare $arch RLC_PERFMON_CLK_CNTL gc/gc_9_4_3_offset.h gc/gc_9_4_3_sh_mask.h
done
compare gfx1030 "" gc/gc_10_3_0_offset.h gc/gc_10_3_0_sh_mask.h
compare gfx1100 "" gc/gc_11_0_0_offset.h gc/gc_11_0_0_sh_mask.h
compare gfx1151 "" gc/gc_11_5_0_offset.h gc/gc_11_5_0_sh_mask.h
# These headers have the register under three other names, one for each block that takes it.
compare gfx1201 CP_PERFMON_CNTL gc/gc_12_0_0_offset.h gc/gc_12_0_0_sh_mask.h

is "every architecture was compared" "$(sort "$scratch/covered")" "$(cut -f2 "$scratch/tables" | sort -u)"
tap_done
