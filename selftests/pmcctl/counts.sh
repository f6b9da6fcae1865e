#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# pmcctl run on an MI300X: exact values, intervals, and what a sample costs.
# shellcheck source=selftests/pmcctl/lib.sh
. "$TOP/selftests/pmcctl/lib.sh"

hit=$(total 0 TCC_HIT) miss=$(total 0 TCC_MISS)

lines 'pmc: TCC_MISS[73] TCC_MISS[0] TCC_MISS TCC_HIT_sum SQ_WAVES GRBM_COUNT' >names.txt
run pmcctl run -e 'TCC_MISS[73],TCC_MISS[0],TCC_MISS,TCC_HIT_sum' -e SQ_WAVES,GRBM_COUNT -- gpuwork
is "a run succeeds in silence" "$status $err" "0 "
is "CSV is the default off a terminal" "${out%%$'\n'*}" "$HEADER"
same "instances and totals are exact" "$(values)" "$(expected 0 names.txt)"

gpuwork 77
run pmcctl run -e L2CacheHit --format json gpuwork
like "a metric is worked out from the counts" "$out" \
	"\"value\":$(awk "BEGIN { print substr(sprintf(\"%.9f\", 100 * $hit / ($hit + $miss)), 1, 8) }")"
run pmcctl run -e TCC_MISS,L2CacheHit -- true
like "work before the command is left out" "$(values)" '^1,0,TCC_MISS,0,$'
like "a zero divisor is not a zero" "$(values)" '^1,0,L2CacheHit,,not available'

run strace -o trace -e trace=ioctl pmcctl run -e GPUTime,TIMER_CLOCK -- gpuwork
like "amdgpu is asked for the clock's rate" "$(<trace)" '(AMDGPU_INFO|0x64, 0x45).* = 0$'
# shellcheck disable=SC2016 # For awk.
check "which makes GPUTime" awk -F, '{ v[$6] = $7 }
	END { exit !(v["GPUTime"] > 0 && (v["GPUTime"] * 100000 - v["TIMER_CLOCK"]) ^ 2 < 1) }' <<<"$out"

run pmcctl run -e 'TCC_MISS[*]' --format table -- gpuwork
like "a table draws instances as a map" "$out" '^  XCC 7 '
check "and is short" test "$(wc -l <<<"$out")" -lt 24

# The command waits for a row after each piece of work, so each falls in its own interval.
# XCCs latch one after another, so only work on a single one is sure to fall there whole.
piece=$(gpuwork expect tcc 19 sum --xcc-mask 1)
# shellcheck disable=SC2016 # For the inner shell.
run pmcctl run -e TCC_MISS -I 100 -o intervals.csv -- bash -c '
	for i in 1 2 3; do
		gpuwork --xcc-mask 1
		until [ "$(grep -c ",TCC_MISS,[1-9]" intervals.csv)" = $i ]; do sleep 0.1; done
	done'
is "-I writes as it goes, and each interval has its own counts" \
	"$(values_in intervals.csv | grep -v ,0,$)" "$(lines "1,0,TCC_MISS,$piece,"{,,})"
# shellcheck disable=SC2016 # For awk.
check "their times rise" awk -F, 'NR > 1 && $3 <= last { exit 1 } { last = $3 + 0 }' intervals.csv

lines 'pmc: TCC_MISS' 'pmc: TCC_HIT' >two.txt
run pmcctl run -i two.txt --duration 0.3 -I 1000
# shellcheck disable=SC2016 # For awk.
is "--duration gives each pass its time" \
	"$(awk -F, 'NR > 1 { print $1, $6, ($3 >= 0.3) }' <<<"$out")" \
	"$(lines '1 TCC_MISS 1' '2 TCC_HIT 1')"

# Each sample is a request and a reply.  The descriptors of the events are only closed.
channels 128 TCC_READ TCC_WRITE TCC_HIT TCC_MISS >wide.txt
run strace -o trace -y -e 'trace=!perf_event_open,close' pmcctl run -i wide.txt -I 100 --duration 1
samples=$(($(grep -c 'TCC_MISS\[0\]' <<<"$out") + 1))
is "a sample of 512 values takes two system calls" \
	"$(sed -n '/^eventfd/,$p' trace | grep -c -e '<socket:' -e 'perf_event\]')" \
	$((2 * samples + 2))

lines "pmc: $(echo TCP_{TOTAL_READ,TOTAL_WRITE,TCC_READ_REQ,TCC_WRITE_REQ}'[*]')" \
	"$(echo TA_{TOTAL_WAVEFRONTS,FLAT_WAVEFRONTS}'[*]' TD_{LOAD,STORE}_WAVEFRONT'[*]')" \
	"$(echo TCC_{READ,WRITE,HIT,MISS}'[*]')" | tr '\n' ' ' >huge.txt
run pmcctl run -i huge.txt -- gpuwork
# shellcheck disable=SC2013 # Words are wanted.
for event in $(tr -d '[*]' <huge.txt | cut -d' ' -f2-); do
	instances 0 "$event" | sed "s/^/1,0,${event}[/; s/ /],/; s/$/,/"
done >huge.csv
same "a pass of $(wc -l <huge.csv) values, beyond what perf reads at once, is exact" \
	"$(values)" "$(<huge.csv)"

tap_done
