#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# In a guest: the script of "plan --perf" gives the numbers that "run" does.

# shellcheck source=selftests/tap.sh
. "$TOP/selftests/tap.sh"
cd "$scratch" || exit

cleanup() {
	gpuwork defaults
}
gpuwork exact

# Both leave "name,value" lines in a file.
with_perf() {
	rm -f raw perf
	pmcctl plan --perf "$@" >script 2>/dev/null &&
		PERF_FLAGS="-x, -o raw --append" sh script gpuwork run 7 2>warnings &&
		awk -F, '/^[0-9<]/ { print $3 "," $1 }' raw >perf
}

with_run() {
	pmcctl run --format csv "$@" -- gpuwork run 7 2>/dev/null |
		awk -F, 'NR > 1 { print $6 "," $7 }' >run.csv
}

# Works out the script's comments from perf's counts, and adds them to those.
add_formulas() {
	sed -n 's/^# \([^ ]*\) = /\1,/p' script | while IFS=, read -r name formula; do
		formula=$(awk -F, -v f="$formula" '{ n[$1] = $2 } END {
			while (match(f, /[A-Z][][A-Za-z0-9_:.]*/))
				f = substr(f, 1, RSTART - 1) n[substr(f, RSTART, RLENGTH)] \
				    substr(f, RSTART + RLENGTH)
			print f }' perf)
		awk "BEGIN { printf \"$name,%.15g\\n\", $formula }"
	done >worked_out
	cat worked_out >>perf
}

# same NAME VALUES OPTION...
same() {
	local name=$1 values=$2

	shift 2
	with_perf "$@"
	unlike "$name: perf keeps its groups whole" "$(cat warnings)" regrouped
	add_formulas
	with_run "$@"
	is "$name: run gives $values values" "$(grep -c ',[0-9.]*[1-9]' run.csv)" "$values"
	is "$name: perf gives each of them" "$(grep -vxFf perf run.csv)" ""
}

cat >spec <<'END'
pmc: TCC_HIT[0-15] TCC_HIT_sum TCC:19 TA_TA_BUSY[3] TCP_GATE_EN1_sum TCP_GATE_EN2_sum TCP_TOTAL_READ_sum
pmc: SQ_WAVES SQ_INST_LEVEL_VMEM SQ_ACCUM_PREV_HIRES WRITE_SIZE TCC_REQ_avr
END
same "units, totals, a level and metrics" 27 -i spec
check "that took more than one group" test "$(grep -c '^-e ' script)" -gt 2

same "512 instances and a stage" 513 -e 'TCC_HIT[*],TCC_MISS[*],TCC_READ[*],TCC_WRITE[*],SQ_CS_WAVES'
like "they are the board's counts" "$(cat perf)" "^TCC_MISS\[73\],$(gpuwork expect TCC 19 73 7)$"

run pmcctl plan --gpu 0 -e 'TA_TA_BUSY[*]'
like "a plan for a real GPU leaves out its harvested CUs" "$out" '^gfx942 \(GPU 0\): 1 pass, 304 values'

tap_done
