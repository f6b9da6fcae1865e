#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# What the exporter counts, and how it shares an MI300X.
# shellcheck source=selftests/fleet/lib.sh
. ./lib.sh

# nanoseconds NAME [LABEL=VALUE...]: the sum of those series
nanoseconds() {
	local seconds sum=0

	for seconds in $(value "$@"); do
		sum=$((sum + 10#${seconds/./}))
	done
	echo $sum
}

# Sets $accounted to the TCC's time at a moment between $earliest and $latest.
read_clocks() {
	earliest=$(nanoseconds sample_timestamp_seconds)
	settle
	latest=$(nanoseconds sample_timestamp_seconds)
	accounted=$(($(nanoseconds counted_seconds_total group=tcc) +
		$(nanoseconds uncounted_seconds_total group=tcc)))
}

gpuwork exact
serve
gpuwork 700
read_clocks
first=("$earliest" "$latest" "$accounted")
for event in grbm:count grbm:gui_active tcc:hit_sum tcc:miss_sum tcc:ea0_rdreq_sum \
	tcc:ea0_wrreq_sum sq:wave_cycles sq:insts_valu_mfma_mops_f8; do
	name=${event/:/_}
	is "$event is exact" "$(value "${name%_sum}_total" "pci_address=$gpu0" partition=0)" \
		"$(expect "${event%:*}" "${event#*:}" sum 700)"
done
unlike "instances that only a formula needs are not exported" "$page" _by_inst
is "the partition is described" "$(value xccs) $(value compute_units)" "8 304"
like "its events give way to stock perf too" "$(pmcctl status)" background

run pmcctl run --format csv -e TCC_READ,TCC_WRITE,TCC_ATOMIC,TCC_REQ -- gpuwork 50
like "a profiler gets the exporter's slots" "$out" ",TCC_READ,$(expect tcc read_sum sum 50),"
counting tcc
like "the time is exported with its reason" \
	"$(value uncounted_seconds_total group=tcc reason=slots)" '[1-9]'
like "and as missed" "$(value missed_seconds_total group=tcc)" '[1-9]'
gpuwork 9
settle
is "the displaced group comes back by itself" "$(value tcc_miss_total)" \
	"$(expect tcc miss_sum sum 709)"
is "the other groups went on counting" "$(value sq_wave_cycles_total)" \
	"$(expect sq wave_cycles sum 759)"

gpuwork rival start TCC 12
comes "another profiler is noticed" 1 gpu_state state=foreign
gpuwork 30
settle
before=$(value counted_seconds_total group=tcc)
settle
is "its time is not counted" "$(value counted_seconds_total group=tcc)" "$before"
like "but exported" "$(value uncounted_seconds_total group=tcc reason=foreign)" '[1-9]'
check "and its counts stay right" gpuwork rival read
gpuwork rival stop
pmcctl resume --force
counting tcc
is "what it counted is not taken for ours" "$(value tcc_miss_total)" "$(expect tcc miss_sum sum 709)"

read_clocks
accounted=$((accounted - first[2]))
check "counted and uncounted time add up to the time that passed" \
	test $((earliest - first[1])) -le $accounted -a $accounted -le $((latest - first[0]))

pmcctl run -o /dev/null -e TCC_READ -- sh -c 'touch holding; exec sleep infinity' &
wait_for $patience test -e holding
settle
before=$(($(nanoseconds counted_seconds_total group=tcc) + $(nanoseconds counted_seconds_total group=tcc-2)))
settle
check "beside a client with one L2 slot, half of the L2's series go on" test $before -lt \
	$(($(nanoseconds counted_seconds_total group=tcc) + $(nanoseconds counted_seconds_total group=tcc-2)))
is "the two events of the busy rule share a group" \
	"$(value grbm_count_total group=grbm | wc -w) $(value grbm_gui_active_total group=grbm | wc -w)" "1 1"
is "each pair is a group" "$(value tcc_hit_total group=tcc | wc -w) $(value tcc_miss_total group=tcc | wc -w) \
$(value tcc_ea0_rdreq_total group=tcc-2 | wc -w) $(value tcc_ea0_wrreq_total group=tcc-2 | wc -w)" "1 1 1 1"
stop $!

stop "$server"
is "SIGTERM ends it cleanly" "$status" 0

printf '%s\n' 'pmc: TCC_MISS[73] TCC:12 SQ_LEVEL_WAVES SQ_INST_LEVEL_VMEM_ACCUM SQ_CYCLES' >spec
serve -i spec
gpuwork 11
settle
is "an instance has a label" "$(value tcc_miss_by_inst_total inst=73)" "$(expect tcc miss 73 11)"
is "and its event a total" "$(value tcc_miss_total)" "$(expect tcc miss_sum sum 11)"
is "a raw selector gets its name" "$(value tcc_read_total)" "$(expect tcc read_sum sum 11)"
is "an accumulator is exact" "$(value sq_inst_level_vmem_accum_total)" \
	"$(expect sq inst_level_vmem sum 11 --accum hires)"
is "a level is left out, with the reason" \
	"$(value sq_level_waves_total)/$(value group_omitted reason=level)" /1
stop "$server"

echo 'pmc: TCC_MISS_sum GRBM_COUNT' >spec
serve -i spec
gpuwork 5
settle
echo 'pmc: TCC_MISSS' >spec
kill -HUP "$server"
comes "a reload of a bad spec fails" 0 reload_successful
gpuwork 6
settle
is "and the old one goes on" "$(value tcc_miss_total)" "$(expect tcc miss_sum sum 11)"
echo 'pmc: TCC_HIT_sum TCC_MISS_sum' >spec
kill -HUP "$server"
comes "a good one brings its series" 0 tcc_hit_total
counting tcc
gpuwork 7
settle
is "keeps the totals, and drops what it lacks" \
	"$(value tcc_miss_total) $(value tcc_hit_total)/$(value grbm_count_total)" \
	"$(expect tcc miss_sum sum 18) $(expect tcc hit_sum sum 7)/"
stop "$server"

serve -i @monitor-full
for group in sq-2 sq-3 tcc-3; do
	comes "@monitor-full gives $group a turn" '*[1-9]*' counted_seconds_total "group=$group"
done
is "and keeps the events of exact reads together" "$(value tcc_ea0_rdreq_total group=tcc-3) \
$(value tcc_ea0_rdreq_32b_total group=tcc-3) $(value tcc_bubble_total group=tcc-3)" "0 0 0"
takes_turns() {
	scrape && (($(nanoseconds missed_seconds_total group=sq-2) * 2 <
		$(nanoseconds uncounted_seconds_total group=sq-2)))
}
check "its own turns are not missed time" wait_for 30 takes_turns
stop "$server"

printf '%s\n' 'pmc: GRBM_COUNT CPC_CPC_STAT_BUSY CPC_CPC_STAT_IDLE' \
	'pmc: GRBM_COUNT CPC_CPC_STAT_STALL CPC_CPC_TCIU_BUSY' >spec
serve -i spec
for group in cpc cpc-2; do
	comes "passes take turns: $group gets time" '*[1-9]*' counted_seconds_total "group=$group"
done
is "an event of two passes is one series" "$(value grbm_count_total)" 0
stop "$server"

run pmcctl serve --listen 127.0.0.1:0 -e TCC_MISSS
like "a spec that suits no GPU ends it" "$status ${err//$'\n'/ }" '^2 .*TCC_MISSS'

printf 'pmc: TCC_MISS_sum\ngpu: 5\n' >elsewhere.txt
serve -i elsewhere.txt
like "a GPU that gpu: leaves out is named" "$(<serve.log)" 'elsewhere.txt:2.*GPU 0 is not counted'
stop "$server"

chmod 755 .
as=("${nobody[@]}")
paranoid=$(sysctl -n kernel.perf_event_paranoid)
serve -e TCC_MISS
settle
is "without permission the reason is exported" \
	"$(value tcc_miss_total)/$(value group_omitted reason=permission)" /1
is "and logged once" "$(grep -c 'not permitted' serve.log)" 1
like "with the file that needs the capability" "$(<serve.log)" 'belongs on .*pmcctl-serve'
sysctl -q kernel.perf_event_paranoid=0
comes "it starts to count once it may" 0 tcc_miss_total
sysctl -q kernel.perf_event_paranoid="$paranoid"
stop "$server"

l2-hit-rate 0 $patience >example &
wait_for $patience test -s example
# XCCs latch one after another, so only work on a single one is sure to fall in one line.
piece=(5 --xcc-mask 1)
hits=$(expect tcc hit_sum sum "${piece[@]}") misses=$(expect tcc miss_sum sum "${piece[@]}")
gpuwork "${piece[@]}"
wait_for $patience grep -q 'hit rate' example
like "the example daemon is exact" "$(<example)" \
	"^counted +[0-9]+%  hits $hits  misses $misses  hit rate"

tap_done
