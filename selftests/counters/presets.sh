#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# pmcctl can plan every metric in one pass, and every preset as it is written.
. "$TOP/selftests/tap.sh"

counters_dump >"$scratch/dump"

names() {
	awk -F '\t' -v kind="$1" -v arch="$2" '$1 == kind && $2 == arch { print $3 }' "$scratch/dump"
}

passes_of() {
	case $1:$2 in
	gfx90a:roofline | gfx908:memory | gfx90a:memory | gfx942:memory | gfx950:memory) echo 2 ;;
	gfx908:profile | gfx1???:profile) echo 2 ;;
	*:profile) echo 5 ;;
	gfx908:monitor-full) echo 2 ;;
	*:roofline | *:memory | *:monitor-full) echo 3 ;;
	*) echo 1 ;;
	esac
}

# The number of passes in pmcctl's plan, and anything that it complained of.
planned() {
	run pmcctl plan --arch "$1" -i "$2"
	printf '%s%s' "$(printf '%s\n' "$out" | grep -c '^pass [0-9]')" "$err"
}

for arch in $(cut -f2 "$scratch/dump" | uniq); do
	for preset in $(names preset "$arch"); do
		is "$arch: @$preset" "$(planned "$arch" "@$preset")" "$(passes_of "$arch" "$preset")"
	done
	like "$arch has the preset that serve starts with" "$(names preset "$arch")" '^monitor$'

	names metric "$arch" | sed 's/^/pmc: /' >"$scratch/metrics.txt"
	is "$arch: each metric fits one pass" "$(planned "$arch" "$scratch/metrics.txt")" \
		"$(wc -l <"$scratch/metrics.txt")"
done

for arch in gfx90a gfx942 gfx950; do
	is "$arch has every preset" "$(names preset $arch | xargs)" "channels compute latency lds \
memory monitor monitor-full occupancy profile roofline roofline-fp32 roofline-fp64 roofline-ml"
done

for arch in gfx942 gfx950; do
	run pmcctl plan --arch $arch -e L2CacheHit,Wavefronts,GPUBusy,MemUnitBusy,TCC_EA_WRREQ_sum
	is "$arch knows the names that AMD dropped" "$status $err" "0 "
	run pmcctl plan --arch $arch -e TCC_EA_RDREQ_sum
	like "$arch warns of TCC_EA_RDREQ's size" "$out$err" "128 bytes"
done

run pmcctl list --arch gfx6
for block in DRMDMA VM VM_MD; do
	like "list names gfx6's $block as unsupported" "$out" "\\<$block\\>"
done

tap_done
