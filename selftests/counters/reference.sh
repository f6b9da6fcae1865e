#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# The generated tables say what the reference tables of AMD's sources say.
# shellcheck disable=SC2016 # The dollars are awk's.
. "$TOP/selftests/tap.sh"
need_shared

reference=$SHARED/reference
# RDNA has reference tables of its own: see rdna.sh.
counters_dump | grep -vP '^\w+\tgfx1\d{3}\t' >"$scratch/dump"

# Rows of one kind, without the blocks that the reference has no registers for.
ours() {
	awk -F '\t' -v OFS=' ' -v kind="$1" "\$1 == kind && \$3 != \"TIMER\" { $2 }" "$scratch/dump" | sort
}

# Rows of a reference table, without the architectures and blocks that we do not count.
theirs() {
	awk -F '\t' -v OFS=' ' "
		NR == FNR { if (\$1 == \"block\") have[\$2, \$3] = 1; next }
		(\$1, \$2) in have { $2 }" "$scratch/dump" "$reference/$1" | sort
}

same() {
	printf '%s\n' "$2" >"$scratch/ours"
	printf '%s\n' "$3" >"$scratch/theirs"
	check "$1 ($(wc -l <"$scratch/theirs") rows)" diff "$scratch/ours" "$scratch/theirs"
}

same "every block is counted, or listed as unsupported" \
	"$({ ours block 'print $2, $3'; ours unsupported 'print $2, $3'; } | sort)" \
	"$(tail -n +2 "$reference/blocks.tsv" | cut -f1,2 | tr '\t' ' ' | sort)"

# The reference is older than rocprofiler-compute's pass for SQC_ICACHE_INFLIGHT_LEVEL.
same "events have their blocks and numbers" \
	"$(ours event 'print $2, $3, $4, $5' | grep -v '^gfx9.. SQ SQC_ICACHE_INFLIGHT_LEVEL 336$')" \
	"$(grep -E '^gfx(6|9..)	' "$reference/counters/events.tsv" | cut -f1-4 | tr '\t' ' ' | sort)"

same "slots have their registers" \
	"$(ours slot 'if ($3 != "MC") print $2, $3, $4, $5, $6, $7, $8')" \
	"$(theirs registers.tsv 'print $1, $2, $3, $12 ":" $5, $12 ":" $9, $12 ":" $11,
				       $15 == "0x0" ? "0x00000000" : $15')"

same "blocks have their scopes and slots" \
	"$(ours block 'print $2, $3, $4, $6')" "$(theirs blocks.tsv 'print $1, $2, $3, $9')"

same "blocks outside the engines have their instances" \
	"$(ours block 'if ($4 ~ /global|channel/ && $5) print $2, $3, $5')" \
	"$(theirs blocks.tsv 'if ($3 == "global" || ($3 == "channel" && $1 != "gfx6")) print $1, $2, $6')"

# Where no field is published, it is the narrowest that holds every listed selector.
same "selector fields have their widths" \
	"$(ours block 'print $2, $3, $7')" \
	"$(theirs blocks.tsv 'for (n = 1; n <= $10; n *= 2); print $1, $2, $13 == "-" ? n - 1 : $13')"

awk -F '\t' -f formulas.awk "$scratch/dump" "$reference/counters/metrics.tsv" >"$scratch/metrics"
like "$(tail -n 1 "$scratch/metrics")" "$(cat "$scratch/metrics")" '^compared 9[0-9]{2} metrics'
is "every metric is there" "$(grep ^missing "$scratch/metrics")" ""
is "a metric's value differs from AMD's only with a note that says so" \
	"$(grep ^differs "$scratch/metrics")" ""
is "the corrections are these" "$(sed -n 's/^corrected //p' "$scratch/metrics" | LC_ALL=C sort | xargs)" \
	"gfx900:KERNEL_DURATION gfx906:KERNEL_DURATION gfx908:KERNEL_DURATION\
 gfx90a:KERNEL_DURATION gfx90a:WaveOccupancy gfx942:ALUStalledByLDS gfx942:AggSysCycles\
 gfx942:BANDWIDTH_EA gfx942:FP64_ACTIVE gfx942:KERNEL_DURATION gfx942:MemUnitBusy\
 gfx950:BANDWIDTH_EA"

tap_done
