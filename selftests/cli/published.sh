#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# pmcctl report on results that AMD and others published from real GPUs.
. "$TOP/selftests/cli/lib.sh"
. "$TOP/selftests/cli/constructed.sh"
need_shared

measured=$SHARED/reference/measured

# mixbench does 2n + 1 operations on each element that it reads, so each series of
# kernels must go from memory through balanced to compute as n grows.
pmcctl report --arch MI210 --format csv "$measured/mixbench-mi200/pmc_perf.csv" |
	sed -En 's/.*func<(.*), 256, 8u, ([0-9]+)u>.*",verdict,([a-z]*),.*/\1|\2|\3/p' >verdicts
while IFS='|' read -r type memory compute; do
	is "mixbench, $type: memory up to $memory, compute from $compute" \
		"$(awk -F'|' -v type="$type" -v memory="$memory" -v compute="$compute" '$1 == type {
			right += $3 == ($2 <= memory ? "memory" : $2 >= compute ? "compute" : "balanced")
		} END { print right }' verdicts)" 33
done <<'EOF'
float|24|40
HIP_vector_type<float, 2u>|40|56
double|32|56
__half2|17|28
int|9|13
EOF
report -k 512u "$measured/mixbench-mi200"
kernel='void benchmark_func<double, 256, 8u, 512u>'
is "its FP64 operations are those of its source" "$(of "$kernel" vector_fp64)" $((4194304 * 8 * 1025))
kernel='void benchmark_func<__half2, 256, 8u, 512u>'
is "its packed ones are half, and marked" "$(of "$kernel" vector_fp16) $(of "$kernel" vector_fp16 marks)" \
	"$((4194304 * 8 * 1025)) lower-bound"

# vcopy reads 8 MiB in each of three dispatches, of some 20 us.
for part in mi100:latency mi200:latency mi300a:- mi300x:- mi350:latency; do
	report "$measured/vcopy-${part%:*}"
	is "vcopy on ${part%:*}" "$status $(of vecCopy verdict) $(($(of vecCopy read_bytes) * 100 / (3 << 23)))" \
		"0 ${part#*:} 100"
	like "with the reason to doubt it" "$(of vecCopy verdict marks)" "short|rounded"
	unlike "and no false finding" "$(findings vecCopy)" "channel|remote|grid|translation"
done

report --arch MI250X "$measured/formats/v1-results.csv"
is "rocprof v1's metrics alone" "$(of mat_mult verdict) $(of mat_mult limit)" "memory address_busy"
report --arch MI250X "$measured/formats/v3-older-counter_collection.csv"
is "rocprofv3 with too few counters" "$(of mat_mult verdict) $(of mat_mult time)" "- 0.000341"
cp "$measured/formats/v3-counter_collection.csv" 1_counter_collection.csv
cp "$measured/formats/v3-agent_info.csv" 1_agent_info.csv
run pmcctl report 1_counter_collection.csv
like "rocprofv3's agents name the product" "$out" '^MI355X \(gfx950\): 256 CUs at up to 2.4 GHz'
like "and one workgroup is too small a grid" "$out" 'grid\* +micro_tk'

tap_done
