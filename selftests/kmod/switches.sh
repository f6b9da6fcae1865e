#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# switches.sh [exact] [each] [pairs]: count through stock perf and pmcctl, with default module
# parameters, under the board's switches.  Every count must be exact, marked or refused.
#
#   exact	the cases in which a mark or a refusal is not good enough
#   each	every switch on the board's own list, under its unfavourable answers;
#		$SKIP leaves out that many at the start
#   pairs	two at a time: $PAIRS of them, chosen by $SEED
# shellcheck source=selftests/tap.sh
. "$TOP/selftests/tap.sh"

cleanup() {
	gpuwork defaults
	pmcctl resume --force >/dev/null 2>&1
}

UNITS=40
EXACT=('' cpu_start=0 cpu_latch=0 latch_delay_us=900 packed_cus=1 'packed_cus=1 cpu_start=0'
	idle_clocks=0 'idle_clocks=0 cpu_start=0')

# A switch that is not named here is tried at its other values, or else at its greatest.
declare -A answers=(
	[width]=32 [latch_delay_us]='300 100000' [index_noise]='2 7 101' [access_us]=100
	[glitches]='1 3' [glitch_after]=40 [clock_mhz]=0 [dead_xccs]=1 [fault_block]=TCC
	[dispatch_us]=1000 [resident_waves]=10
	# These are chips that lie, which only doctor can show.
	[lost_hits]='' [wrong_ratios]=''
)

alias_of() {
	cat "/sys/bus/event_source/devices/amdgpu_$1_0/events/$2"
}

# Each kind of steering, and all six of SPI's slots.
names=(TCC_MISS_sum TA_TA_BUSY_sum SQ_WAVES
	SPI_CSN_{WINDOW_VALID,BUSY,NUM_THREADGROUPS,WAVE} SPI_RA_{REQ_NO_ALLOC,RES_STALL_CSN})
[ ! -d /sys/bus/event_source/devices/amdgpu_gl2c_0 ] ||
	names=(GL2C_MISS_sum TA_TA_BUSY_sum SQ_WAVES GL1C_REQ_sum SPI_CSN_WAVE)
events=() expected=()
for name in "${names[@]}"; do
	block=${name%%_*} alias=${name#*_}
	alias=${alias%_sum}_sum
	terms=$(alias_of "${block,,}" "${alias,,}") || exit
	selector=${terms#event=}
	events+=(-e "amdgpu_${block,,}_0/${alias,,}/")
	expected+=("$(gpuwork expect "$block" $((${selector%%,*})) sum $UNITS)")
done

# judge TOOL: reads "value mark" lines, and prints the worst of exact, marked and a complaint.
judge() {
	local i=0 worst=exact value mark

	while read -r value mark; do
		if [ -n "$mark" ]; then
			worst=marked
		elif [ "$value" != "${expected[i]}" ]; then
			echo "$1 gave $value for ${names[i]}, not ${expected[i]}"
			return
		fi
		i=$((i + 1))
	done
	[ "$i" = ${#names[@]} ] && echo "$worst" || echo "$1 gave $i values"
}

by_perf() {
	timeout 300 perf stat -x';' "${events[@]}" -- "$@" &>"$scratch/perf"
	if grep -q 'Remote I/O error' "$scratch/perf"; then
		echo refused
		return
	fi
	awk -F';' '/^[^;]*;[^;]*;amdgpu/ { print $1, ($1 ~ /^</ || $5 != "100.00" ? "marked" : "") }' \
		"$scratch/perf" | judge perf
}

by_pmcctl() {
	local list=${names[*]}

	if pmcctl run --gpu 0 --format csv -e "${list// /,}" -o "$scratch/csv" -- "$@" \
		2>"$scratch/why"; then
		awk -F, 'NR == 1 { for (i = 1; i <= NF; i++) at[$i] = i; next }
			 { print ($at["value"] == "" ? "-" : $at["value"]), $at["note"] }' \
			"$scratch/csv" | judge pmcctl
	elif grep -q 'its counts would be wrong' "$scratch/why"; then
		echo refused
	else
		echo "pmcctl failed: $(<"$scratch/why")"
	fi
}

# under 'SETTING...' REGEX: what both tools make of it must match.
under() {
	local work=(gpuwork "$UNITS") tool results=

	# A GPU that goes to sleep must have time to.
	[[ $1 != *idle_reads* ]] || work=(sh -c "gpuwork $UNITS; sleep 0.3")
	for tool in perf pmcctl; do
		gpuwork defaults
		# shellcheck disable=SC2086
		[ -z "$1" ] || gpuwork set $1
		results+=" $("by_$tool" "${work[@]}")"
	done
	like "${1:-a healthy board}:$results" "$results" "^( ($2)){2}\$"
	[[ $1 != *streaming* && $1 != *readback* ]] || cleanup
}

settings() {
	local name initial max value

	while read -r name _ initial max _; do
		if [ -v "answers[$name]" ]; then
			for value in ${answers[$name]}; do echo "$name=$value"; done
		elif ((max > 3)); then
			echo "$name=$max"
		else
			for ((value = 0; value <= max; value++)); do
				((value == initial)) || echo "$name=$value"
			done
		fi
	done < <(gpuwork switches | grep -E '^[a-z_]+ +[0-9]')
}

mapfile -t all < <(settings)
check "the board lists its switches" test ${#all[@]} -gt 40

for part; do
	case $part in
	exact)
		for setting in "${EXACT[@]}"; do under "$setting" exact; done
		;;
	each)
		for setting in "${all[@]:${SKIP:-0}}"; do under "$setting" 'exact|marked|refused'; done
		;;
	pairs)
		RANDOM=${SEED:-1}
		for ((pair = 0; pair < ${PAIRS:-40}; pair++)); do
			under "${all[RANDOM % ${#all[@]}]} ${all[RANDOM % ${#all[@]}]}" \
				'exact|marked|refused'
		done
		;;
	esac
done
tap_done
