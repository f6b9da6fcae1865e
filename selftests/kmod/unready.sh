#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# States of amdgpu in which the module must not count, and which no board brings about.
# shellcheck source=selftests/tap.sh
. "$TOP/selftests/tap.sh"

pmu=/sys/bus/event_source/devices/amdgpu_tcc_0
address=$(cat $pmu/address)
miss=$(sed 's/event=\([^,]*\).*/\1/' $pmu/events/miss_sum)
header=$O/kmod/$(uname -r)/amdgpu_layout.h

cleanup() {
	[ ! -d /sys/module/poke ] || rmmod poke
	modprobe amdgpu_pmc
	gpuwork defaults
}
gpuwork exact

layout() {
	awk -v name="LAYOUT_$1" '$2 == name { print $3 }' "$header"
}

# poke_command FIELD VALUE [POINTER]: print what sets that field until "rmmod poke".
poke_command() {
	printf 'insmod %s device=%s size=%s value=%s offset=%s %s\n' "$POKE_KO" "$address" \
		"$(layout "$1_SIZE")" "$2" $(($(layout "${3:-$1}_OFFSET") - $(layout DDEV_OFFSET))) \
		"${3:+inner=$(layout "$1_OFFSET")}"
}

# misses COMMAND...: the count and the percentage.
misses() {
	perf stat -x';' -e amdgpu_tcc_0/miss_sum/ "$@" 2>&1 | awk -F';' '/amdgpu/ { print $1, $5 }'
}

# puts_off_attaching NAME FIELD VALUE [POINTER]
puts_off_attaching() {
	name=$1
	shift
	rmmod amdgpu_pmc
	eval "$(poke_command "$@")"
	modprobe amdgpu_pmc
	check "$name: the GPU has no PMU yet" test ! -e $pmu
	like "$name: status says why" "$(pmcctl status 2>&1)" "amdgpu has not finished"
	rmmod poke
	check "$name: the module attaches by itself afterwards" \
		wait_for 60 test -e "${pmu%_tcc_0}_pmc_0/events"
}

if [ "$(layout PENDING_RESET_SIZE)" != 0 ]; then
	puts_off_attaching "a hive waits for its reset" PENDING_RESET 1
else
	puts_off_attaching "a hive waits for its reset" INIT_LEVEL "$(layout INIT_MINIMAL)" INIT_STATE
fi
puts_off_attaching "the reset has not found the CUs yet" CU_NUMBER 0
is "and then counts" "$(misses gpuwork 3)" "$(gpuwork expect TCC "$miss" sum 3) 100.00"

if [ "$(layout LIMITER_SIZE)" = 0 ]; then
	skip "the Peak TOPS Limiter" "this amdgpu has none"
	tap_done
fi

like "a count during which the limiter comes on is marked" \
	"$(misses sh -c "gpuwork 3; $(poke_command LIMITER 1); gpuwork 3")" \
	'^(<not counted> 0.00|[0-9]+ [0-9]{1,2}\.[0-9]+)$'
run pmcctl run -e TCC_MISS_sum -- gpuwork 3
like "while it is on nothing is counted, and pmcctl says why" "$out$err" 'not counted.*Peak TOPS'
rmmod poke
is "with it off, counts are exact again" "$(misses gpuwork 3)" \
	"$(gpuwork expect TCC "$miss" sum 3) 100.00"

tap_done
