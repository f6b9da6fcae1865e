#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Firmware's figures of GPU 0, from the board's SMU through the real amdgpu.
# shellcheck source=selftests/fleet/lib.sh
. ./lib.sh

case $BOARD:$KERNEL in
mi200*) version=1.3 peak=1638.4e9 clocks=1 throttle=throttle_estimated_seconds_total ;;
mi300x:6.12) version=1.5 peak=5300e9 clocks=8 throttle= ;;
mi300x:*) version=1.9 peak=5300e9 clocks=8 throttle=throttle_seconds_total ;;
mi350*) version=1.9 peak=8000e9 clocks=8 throttle=throttle_seconds_total ;;
esac

of() {
	value "$@" "pci_address=$gpu0"
}

# near TEST VALUE ARITHMETIC
near() {
	check "$1" awk "BEGIN { exit !(($3) > 0 && (($2) / ($3) - 1) ^ 2 < 1e-6) }"
}

# With hbm_scale=0, the traffic of earlier work adds nothing to the HBM's activity.
gpuwork -g all set hbm_scale=0 power_watts=300 hbm_percent=40 xgmi_kb=10 throttle=5 clock_mhz=1700
chmod 755 .
as=("${nobody[@]}")
serve -i @monitor
as=()
settle
settle
is "they are served where counting is refused" \
	"$(of group_omitted group=grbm reason=permission) $(of firmware_info state=ok "version=$version")" "1 1"
is "levels" "$(of power_watts) $(of hbm_activity_ratio) $(of temperature_celsius)" "300 0.4 61 47"
is "clocks" "$(of xcc_clock_hertz xcc=$((clocks - 1))) $(of xcc_clock_hertz "xcc=$clocks")/$(of memory_clock_hertz)" \
	"$((1699 + clocks))000000 /1300000000"

# The board adds to all of its totals at the same ticks, so one of them gives the others.
seconds="$(of hbm_active_seconds_total) / 0.4"
near "energy" "$(of energy_joules_total)" "300 * $seconds"
near "HBM bytes" "$(of hbm_estimated_bytes_total)" "0.4 * $peak * $seconds"
if [ "$version" = 1.5 ]; then
	near "xGMI reads" "$(of xgmi_bytes_total link=2 direction=read)" "3 * 10240e3 * $seconds"
	near "xGMI writes" "$(of xgmi_bytes_total link=7 direction=write)" "16 * 10240e3 * $seconds"
else
	is "a GPU with no links has no xGMI series" "$(of xgmi_bytes_total)" ""
fi
if [ "$throttle" ]; then
	near "throttling by power" "$(of "$throttle" cause=power)" "$(of firmware_counted_seconds_total)"
	is "and by the HBM's heat, not the chip's" \
		"$(of "$throttle" cause=hbm_temperature) $(of "$throttle" cause=chip_temperature)" \
		"$(of "$throttle" cause=power) 0"
else
	unlike "a table with no throttling has no such series" "$page" throttle
fi
if [[ $BOARD == *,mi100 ]]; then
	mi100=pci_address=0000:00:11.0
	like "an MI100 has energy, and HBM activity only as a level" \
		"$(value energy_joules_total $mi100) $(value hbm_activity_ratio $mi100)/$(value hbm_active_seconds_total $mi100)" \
		'^[1-9][0-9.]* 0.4/$'
fi
stop "$server"

run pmcctl run --gpu 0 --format csv -e ENERGY,HBM_BYTES_ESTIMATE,POWER,THROTTLED,TCC_MISS_sum -- sleep 0.3
csv() {
	awk -F, -v name="$1" '$6 == name { print $7 }' <<<"$out"
}
near "run has them too" "$(csv HBM_BYTES_ESTIMATE)" "$(csv ENERGY) / 300 * 0.4 * $peak"
if [ "$throttle" ]; then
	is "with the share of the time throttled" "$(csv THROTTLED)" 100
else
	like "and says which the GPU lacks" "$out" ',THROTTLED,,.*no-firmware'
fi

run pmcctl watch --gpu 0 -n 1 -I 300 -e HBM_ACTIVITY,ENERGY
like "watch shows amounts as rates" "$out" '[0-9] +ENERGY \[J/s\]'

gpuwork set hbm_percent=0 hbm_scale=100
doctor --gpu 0 --only hbm -- gpuwork 1000
verdict "doctor finds the L2's bytes in the HBM's activity" 0 'ok gpu0 hbm the L2 moved'
gpuwork set hbm_scale=50
doctor --gpu 0 --only hbm -- gpuwork 1000
verdict "and says when it does not" 0 'hbm the L2 moved .* wrong scale'

tap_done
