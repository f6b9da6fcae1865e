# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034
# For the tests of pmcctl in a guest.  Expected counts come from the board alone.
# shellcheck source=selftests/tap.sh
. "$TOP/selftests/tap.sh"
cd "$scratch" || exit 1

here=$TOP/selftests/pmcctl
HEADER=pass,gpu,time,dispatch,kernel,name,value,note,partition,process,duration,grid,workgroup,counted,unit,marks,arch,cus,xccs
PCI0=0000:00:10.0

gpuwork -g all exact

# For a test to redefine.
restore() { :; }

cleanup() {
	touch finish
	wait
	restore
	gpuwork -g all defaults
}

lines() {
	printf '%s\n' "$@"
}

# values_in FILE: "pass,gpu,name,value,note" of each row.  values: the same of $out.
values_in() {
	tail -n +2 "$1" | sed -E 's/(,[^,]*){11}$//' | cut -d, -f1,2,6-
}

values() {
	values_in - <<<"$out"
}

# same NAME ACTUAL EXPECTED: as "is", for texts too long to show whole.
same() {
	if [ -n "$3" ] && [ "$2" = "$3" ]; then
		pass "$1"
	else
		fail "$1" "$(diff <(echo "$3") <(echo "$2") | head -n 12)" "$err"
	fi
}

# instances GPU EVENT [UNITS]: the board's "instance count" lines for an event.
instances() {
	local name=${2,,} config accum=()
	local block=${name%%_*}
	local events=/sys/bus/event_source/devices/amdgpu_${block}_$1/events

	# An alias keeps its block's name where perf has an event of the short one.
	[ -e "$events/$name" ] || name=${name#*_}
	read -r config <"$events/$name"
	[[ $name != *_accum ]] || accum=(--accum hires)
	config=${config#*event=}
	gpuwork -g "$1" expect "$block" "${config%%,*}" each "${3:-1000}" "${accum[@]}"
}

# total GPU EVENT [UNITS]
total() {
	local count sum=0

	while read -r _ count; do
		sum=$((sum + count))
	done < <(instances "$@")
	echo "$sum"
}

# expected GPU SPEC [VARIABLE=VALUE...]: values' lines for one gpuwork.  See expected.awk.
expected() {
	local gpu=$1 spec=$2 event

	shift 2
	awk -v list=1 -f "$here/expected.awk" "$spec" | while read -r event; do
		echo "event $event"
		instances "$gpu" "$event"
	done | awk -f "$here/expected.awk" gpu="$gpu" "$@" - "$spec"
}

# channels N EVENT...: a pmc: line with channels 0 to N - 1 of each event.
channels() {
	local n=$1 i

	shift
	printf pmc:
	for ((i = 0; i < n; i++)); do
		printf ' %s' "${@/%/[$i]}"
	done
	echo
}

# A command that says when it has started, and ends when told to.
LINGER=(sh -c 'touch started; until [ -e finish ]; do sleep 0.1; done')

# linger PMCCTL-ARGUMENT...: counts LINGER in the background, until release.
linger() {
	rm -f started finish
	pmcctl run "$@" -- "${LINGER[@]}" >lingered.csv &
	lingering=$!
	wait_for 120 test -e started
}

release() {
	touch finish
	wait "$lingering"
}
