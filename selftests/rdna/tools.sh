#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# tools.sh GPU...: what an owner would try on each of these Radeons, with default parameters.
# shellcheck source=selftests/fleet/lib.sh
. "$TOP/selftests/fleet/lib.sh"

UNITS=40
gpuwork -g all defaults

asleep() {
	[ "$(gpuwork -g "$gpu" stat asleep)" = 1 ]
}

for gpu; do
	part=$(gpuwork -g "$gpu" info part)
	work=(gpuwork -g "$gpu" "$UNITS")
	waves=$(expect sq waves sum $UNITS)

	run pmcctl run --gpu "$gpu" --format csv -o counts.csv -e 'GL2C_HIT[*],SQ_WAVES' -- "${work[@]}"
	is "$part: pmcctl run has nothing to remark" "$status $err" "0 "
	is "$part: its counts are exact" "$(awk -F, '
		NR == 1 { for (i = 1; i <= NF; i++) at[$i] = i; next }
		/GL2C/ { hits += $at["value"] } /SQ_/ { waves = $at["value"] } { notes = notes $at["note"] }
		END { print hits, waves notes }' counts.csv)" "$(expect gl2c hit sum $UNITS) $waves"

	run perf stat -x, -e "amdgpu_sq_$gpu/waves/" -- "${work[@]}"
	like "$part: so is perf's" "$err" "^$waves,.*,100.00,"
	check "$part: it goes back to sleep" wait_for $patience asleep
done

gpu=$1
like "list has its events" "$(pmcctl list --gpu "$gpu" 'GL2C_*')" GL2C_HIT
run pmcctl watch --gpu "$gpu" -I 200 --count 2 -e 'SQ_WAVES[*]'
is "watch runs" "$status" 0
doctor --gpu "$gpu" --only clocks,work -- gpuwork -g "$gpu"
verdict "doctor finds nothing wrong" 0 "ok gpu$gpu self-test.*ok gpu$gpu hits"
gpuwork -g "$gpu" exact
doctor --gpu "$gpu" --only clocks -- gpuwork -g "$gpu"
verdict "a clock that stops while it is idle is no fault" 0 "WARN gpu$gpu self-test"
gpuwork -g "$gpu" defaults

serve --gpu "$gpu"
like "the exporter says why it does not count" "$(<serve.log)" 'keep it awake; use --keep-awake'
check "and lets the GPU sleep" wait_for $patience asleep
stop "$server"
serve --gpu "$gpu" --keep-awake
comes "asked to, it counts" '*[1-9]*' counted_seconds_total
stop "$server"

tap_done
