#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# RDNA's tables say what the reference tables of AMD's sources say, and its published specs plan.
# shellcheck disable=SC2016 # The dollars are awk's.
. "$TOP/selftests/tap.sh"
need_shared

reference=$SHARED/reference/rdna
archs="gfx1030 gfx1100 gfx1151 gfx1201"
counters_dump | grep -P '^\w+\tgfx1\d{3}\t' >"$scratch/dump"

ours() {
	awk -F '\t' -v kind="$1" "\$1 == kind { $2 }" "$scratch/dump" | sort -u
}

# theirs PROGRAM FILE...
theirs() {
	(cd "$reference" && awk -F '\t' "FNR > 1 { $1 }" "${@:2}" | sort -u)
}

# within NAME ROWS OTHER-ROWS
within() {
	is "$1 ($(wc -l <<<"$2") rows)" "$(comm -23 <(echo "$2") <(echo "$3"))" ""
	check "$1: there are some" test "$(wc -l <<<"$2")" -gt 50
}

within "every block is counted, or listed as unsupported" "$(theirs 'print $1, $2' blocks.tsv)" \
	"$({ ours block 'print $2, $3'; ours unsupported 'print $2, $3'; } | sort)"
within "blocks have their scopes" "$(ours block 'print $2, $3, $4')" \
	"$(theirs 'print $1, $2, $3' blocks.tsv)"
within "slots have their registers" "$(ours slot 'print $2, $3, $4, $5, $6, $7')" \
	"$(theirs 'print $1, $2, $3, "1:" $5, "1:" $9, $11 == "-" ? "-" : "1:" $11' registers.tsv)"
is "only these blocks leave slots unused" \
	"$(comm -23 <(ours block 'print $2, $3, $6') <(theirs 'print $1, $2, $9' blocks.tsv) | xargs)" \
	"gfx1030 SQ 8 gfx1100 UTCL1 2 gfx1151 TCP 1 gfx1151 UTCL1 2"

within "every event has AMD's number" "$(ours event 'print $2, $3, $4, $5')" \
	"$(theirs 'print $1, $2, $3, $4' events.tsv selectors.tsv)"

for arch in $archs; do
	{ theirs "if (\$1 == \"$arch\") print \$3" events.tsv
	  theirs "if (\$1 == \"$arch\") print \$2" metrics.tsv; } | grep -v ACCUM_PREV >"$scratch/$arch"
	run pmcctl plan --arch "$arch" -i - < <(echo pmc:; cat "$scratch/$arch")
	like "every event and metric that AMD has for $arch plans" "$status $out$err" \
		"^0 .* $(wc -l <"$scratch/$arch") values"
done

# The comparison goes by selectors, so the other spellings of an event need theirs.
theirs 'print "event\t" $1 "\t" $2 "\t" $3 "\t" $4' events.tsv | cat "$scratch/dump" - >"$scratch/both"
awk -F '\t' -f formulas.awk "$scratch/both" "$reference/metrics.tsv" >"$scratch/metrics"
like "$(tail -n 1 "$scratch/metrics")" "$(cat "$scratch/metrics")" '^compared 1[0-9]{2} metrics'
is "every metric has AMD's value, or a note that says why not" \
	"$(grep '^missing\|^differs' "$scratch/metrics")" ""
is "the corrections are these" "$(sed -n 's/^corrected //p' "$scratch/metrics" | LC_ALL=C sort | xargs)" \
	"gfx1030:KERNEL_DURATION gfx1030:MeanOccupancyPerActiveCU gfx1100:KERNEL_DURATION\
 gfx1201:KERNEL_DURATION gfx1201:MemUnitBusy"

# A spec may be refused only for a name that neither AMD's profilers nor PAL have on the part.
# gfx1100 has the names of gfx1151.
for arch in gfx1030 gfx1151 gfx1201; do
	theirs "if (\$1 == \"$arch\") print \$3" selectors.tsv >>"$scratch/$arch"
	wrong='' planned=''
	for spec in "$SHARED"/specs/public/[0-9]*; do
		run pmcctl plan --arch "$arch" -i "$spec"
		lacking=$(sed -nE 's/.* has no event or metric ([A-Za-z0-9_]*).*/\1/p' <<<"$err" |
			  sed -E 's/_(sum|avr|max|min)$//')
		if [ "$status" -eq 0 ]; then
			planned+=" ${spec##*/}"
		elif [ -z "$lacking" ] || ! grep -qvxFf "$scratch/$arch" <<<"$lacking"; then
			wrong+="${spec##*/}: $err"$'\n'
		fi
	done
	echo "# $arch: $(wc -w <<<"$planned") public specs plan"
	is "$arch: a public spec plans, or has a name that the part lacks" "$wrong" ""
	like "$arch: those written for Strix Point plan" "$planned" ' 019-.* 020-.* 021-.* 022-.* 023-'
done

tap_done
