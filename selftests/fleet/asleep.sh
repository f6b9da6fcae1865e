#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# An exporter that may not count neither wakes a GPU nor keeps it awake.
# shellcheck source=selftests/fleet/lib.sh
. ./lib.sh

power=/sys/bus/pci/devices/$gpu0/power
control=$(<$power/control)

echo on >$power/control
chmod 755 .
as=("${nobody[@]}")
serve --gpu 0
comes "a GPU that is awake has figures" 150 power_watts

echo auto >$power/control
comes "it falls asleep, though the exporter samples five times a second" 1 firmware_info state=asleep
wait_for $patience grep -qx suspended $power/runtime_status
tables=$(gpuwork stat metrics_tables)
settle
is "and is left so" "$(<$power/runtime_status) $(gpuwork stat metrics_tables)" "suspended $tables"
like "its totals stay, and its levels go" "$(value energy_joules_total)/$(value power_watts)" '^[0-9.]+/$'

echo on >$power/control
comes "the time asleep is not counted" '*[1-9]*' firmware_uncounted_seconds_total
echo "$control" >$power/control

tap_done
