#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Every counting command, with every kind of spec and every format of results.
# Each command meets each spec and each format; with FULL=1, each pair of them.
# shellcheck source=selftests/pmcctl/lib.sh
. "$TOP/selftests/pmcctl/lib.sh"

miss=$(total 0 TCC_MISS)

lines 'pmc: TCC_MISS' >text
lines 'jobs:' '- pmc: [TCC_MISS]' >yaml
lines '{"jobs": [{"pmc": ["TCC_MISS"]}]}' >json
lines 'rocprofiler-sdk:' '  counters:' '  - name: Mine' '    definitions:' \
	'    - {architectures: [gfx942], expression: "reduce(TCC_MISS,sum)"}' >definitions

# The options, and the name that then has the L2's misses.
specs=(
	'-e TCC_MISS|TCC_MISS'
	'-i text|TCC_MISS'
	'-i yaml|TCC_MISS'
	'-i json|TCC_MISS'
	'--metrics definitions -e Mine|Mine'
	'-i @monitor -i text -e TCC_HIT --pack|TCC_MISS'
)

# value FORMAT NAME: the sum of that name's values in $out.
value() {
	case $1 in
	table) awk -v name="$2" '$2 == name { gsub(",", ""); print $1 }' ;;
	csv) awk -F, -v name="$2" '$6 == name { print $7 }' ;;
	json) sed -n "s/.*\"name\":\"$2\",\"value\":\([^,]*\),.*/\1/p" ;;
	rocprof) awk -v names="$2" -f "$TOP/selftests/rocm/columns.awk" ;;
	rocprofv3) awk -F, -v name="\"$2\"" '$16 == name { print $17 }' ;;
	esac <<<"$out" | awk '{ sum += $1 } END { if (NR) printf "%.0f", sum }'
}

# Each of these takes FORMAT NAME OPTION..., and sets $got and $wanted.
whole() {
	run pmcctl run --format "$1" "${@:3}" -- gpuwork
	got=$(value "$1" "$2") wanted=$miss
}

intervals() {
	whole "$@" -I 200
}

per_kernel() {
	run pmcctl run --per-kernel --format "$1" "${@:3}" -- hookwork "$PCI0" copy gpuwork
	got=$(value "$1" "$2") wanted=$miss
}

duration() {
	run pmcctl run --duration 0.01 --format "$1" "${@:3}"
	got=$(value "$1" "$2") wanted=0
}

watch() {
	run pmcctl watch -n 1 -I 10 "${@:3}"
	got=$(value "$1" "$2") wanted=0
}

scrape() {
	local socket

	[[ $(<serve.log) =~ 127.0.0.1:([0-9]+) ]] || return
	exec {socket}<>"/dev/tcp/127.0.0.1/${BASH_REMATCH[1]}" || return
	printf 'GET /metrics HTTP/1.0\r\n\r\n' >&"$socket"
	got=$(sed -n 's/^amdgpu_pmc_tcc_miss_total{.*} //p' <&"$socket")
	exec {socket}>&-
	[ "$got" = "$1" ]
}

serve() {
	: >serve.log
	pmcctl serve --listen 127.0.0.1:0 -I 100 "${@:3}" 2>serve.log &
	wanted=$miss
	wait_for 60 scrape 0 && gpuwork && wait_for 60 scrape "$wanted"
	kill $!
	wait $!
	status=$? err=$(<serve.log)
}

while read -ra row; do
	command=${row[0]} formats=("${row[@]:1}")
	for s in "${!specs[@]}"; do
		for f in "${!formats[@]}"; do
			((FULL || f == s % ${#formats[@]})) || continue
			read -ra options <<<"${specs[s]%|*}"
			got=
			"$command" "${formats[f]}" "${specs[s]#*|}" "${options[@]}" </dev/null
			same "$command, ${options[*]}, ${formats[f]}" "$status $got" "0 $wanted"
		done
	done
done <<'END'
whole		table csv json
intervals	json table csv
duration	csv json table
per_kernel	table csv json rocprof rocprofv3
watch		table
serve		prometheus
END

tap_done
