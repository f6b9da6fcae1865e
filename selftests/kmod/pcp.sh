#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Performance Co-Pilot's perfevent agent, which reads sysfs with a parser of its own.
# It runs inside pmval, so no daemon is needed.
# shellcheck source=selftests/tap.sh
. "$TOP/selftests/tap.sh"

pcp=$PMC_CACHE/pcp
agent=$pcp/usr/lib/pcp/pmdas/perfevent/pmda_perfevent.so
watcher=

cleanup() {
	[ -z "$watcher" ] || kill "$watcher"
	gpuwork defaults
}
gpuwork exact
cd "$scratch" || exit
mkdir perfevent
printf 'root {\n\tperfevent 127:*:*\n}\n' >names

last_value() {
	awk '/^ *[0-9]+ *$/ { value = $1 } END { print value }' values
}

shows() {
	[ "$(last_value)" = "$1" ]
}

has_started() {
	shows 0 || ! kill -0 "$watcher" 2>/dev/null
}

# start_watching PMU.ALIAS: configure the agent for that alone, and wait for its first value.
start_watching() {
	printf '[dynamic]\n%s\n' "$1" >perfevent/perfevent.conf
	: >values
	PCP_CONF=$pcp/etc/pcp.conf PCP_PMDAS_DIR=$scratch PCP_BINADM_DIR=$pcp/usr/lib/pcp/bin \
	PCP_DERIVED_CONFIG='' LD_LIBRARY_PATH=$pcp/usr/lib:$pcp/usr/lib/x86_64-linux-gnu \
		"$pcp/usr/bin/pmval" -L -K clear -K "add,127,$agent,perfevent_init" -n names \
		-r -w 20 -t 0.3 "perfevent.hwcounters.$1.value" >values 2>log &
	watcher=$!
	wait_for 120 has_started
}

stop_watching() {
	kill "$watcher" 2>/dev/null
	wait "$watcher" 2>/dev/null
	watcher=
}

# counts PMU.ALIAS BLOCK
counts() {
	selector=$(sed 's/event=\([^,]*\).*/\1/' "/sys/bus/event_source/devices/${1%.*}/events/${1#*.}")
	start_watching "$1"
	gpuwork 7
	total=$(gpuwork expect "$2" "$selector" sum 7) || total=unknown
	wait_for 60 shows "$total"
	is "$1 is the total" "$(last_value)" "$total"
	stop_watching
}

counts amdgpu_tcc_0.miss_sum TCC
counts amdgpu_pmc_0.ta_ta_busy_sum TA

start_watching amdgpu_tcc_0.miss
is "an alias that needs an instance gives no value" "$(last_value)" ""
like "and the agent says so" "$(cat log)" 'perf_event_open failed'
stop_watching

tap_done
