#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# pmcctl's start-up beside /bin/true, and how its cost grows with a spec.  See "make bench".
set -eu

pmcctl=$(command -v pmcctl)
shared=${SHARED:-../../../shared}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# row LABEL RUNS ARGUMENT...
row() {
	local label=$1 runs=$2

	shift 2
	# shellcheck disable=SC2046,SC2183 # Four numbers.
	printf '%9s %9s %7s %9s  %s\n' $(cli_bench "$runs" "$pmcctl" "$@") "$label"
}

printf '%9s %9s %7s %9s\n' us "true, us" ratio "peak KiB"
row "list" 201 list
row "list --arch gfx950" 201 list --arch gfx950

if [ -d "$shared/specs/public" ]; then
	for file in "$shared"/specs/public/[0-9]*; do
		row "plan --pack -i ${file##*/}" 41 plan --pack -i "$file"
	done | sort -k3,3n | awk '{ rows[NR] = $0 } END {
		print rows[int(NR / 2)] " (median)"; print rows[NR] " (slowest)" }'
fi

# The shape of rocprofiler-compute's largest pass: 538 values in 8 KB.
line="pmc: $(echo SQ:{10..17} {TA,TD,CPC,CPF,GRBM}:{2,3} {TCP,SPI}:{2..5})"
line+=" $(echo TCC_{READ,WRITE,MISS,EA0_WRREQ}\[{0..127}\])"
for times in 1 10 100; do
	yes "$line" | head -$times >"$work/spec"
	row "plan, $times x 538 values" 21 plan --arch gfx950 -i "$work/spec"
done
truncate -s 1G "$work/spec"
row "plan, refusing 1 GiB" 21 plan -i "$work/spec"

# saved DISPATCHES KERNELS: a saved profile with the first row of the tests' over and over.
saved() {
	awk -F, -v OFS=, -v n="$1" -v kernels="$2" 'NR == 2 {
		for (i = 0; i < n; i++) {
			$10 = i
			$11 = "\"kernel" i % kernels "(float*"
			print
		}
	} NR == 1 || /,end$/' "$(dirname "$0")/results/profile.csv" >"$work/saved"
}

for size in 10000:100 100000:100 1000000:100 100000:10000; do
	saved "${size%:*}" "${size#*:}"
	row "report, ${size%:*} dispatches of ${size#*:} kernels, $(du -m "$work/saved" | cut -f1) MiB" \
		3 report "$work/saved"
done
