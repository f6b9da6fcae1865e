#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Provokes each mark, and finds it in each mode that can meet it.  Formats take turns,
# and with FULL=1 each is tried.  Stale values and false zeros need other boards: see
# partitions.sh and gfx6.sh.  Beside real ROCm programs, see unseen.sh.
# shellcheck source=selftests/pmcctl/lib.sh
. "$TOP/selftests/pmcctl/lib.sh"

export PCI0 COLUMNS=1000

restore() {
	pmcctl resume --force 2>/dev/null
}

# The command.  It does $1 as its work, in a dispatch if the run is per kernel, and then $2.
cat >app <<'END'
export PMCCTL=$PPID
if [ "$MODE" = per-kernel ]; then hookwork $PCI0 copy "$1"; else eval "$1"; fi
eval "$2"
END
lines 'pmc: TCC_MISS' 'kernel: copy' >filtered
lines 'pmc: TCC_MISS' 'pmc: TCC_HIT' >two

# try MODE FORMAT: sets $words and $notes to where that format has them.
try() {
	local options

	read -ra options <<<"$what"
	case $1 in
	intervals) options+=(-I 60000) ;;
	per-kernel) options+=(--per-kernel) ;;
	esac
	rm -f again finish
	if [ "$1" = watch ]; then
		run pmcctl watch -n 1 -I 10 "${options[@]}"
	else
		MODE=$1 run pmcctl run "${options[@]}" --format "$2" -o results.csv -- sh app "$work" "$after"
		out=$(<results.csv)
	fi
	touch finish

	case $2 in
	csv) words=$(awk -F, '{ print $(NF - 3) }' <<<"$out") notes=$out ;;
	json) words=$(sed -n 's/.*"marks":"\([^"]*\)".*/\1/p' <<<"$out") notes=$out ;;
	table) words=$word notes=$out ;;
	*) words=$word notes=$err ;;
	esac
}

# provoke WORD NOTE OPTIONS WORK AFTER MODE[:FORMAT,...]...
provoke() {
	local word=$1 note=$2 what=$3 work=$4 after=$5 mode formats f

	for mode in "${@:6}"; do
		case $mode in
		*:*) IFS=, read -ra formats <<<"${mode#*:}" ;;
		per-kernel) formats=(table csv json rocprof rocprofv3) ;;
		*) formats=(table csv json) ;;
		esac
		turn=$((turn + 1)) mode=${mode%:*}
		for f in "${!formats[@]}"; do
			((FULL || f == turn % ${#formats[@]})) || continue
			try "$mode" "${formats[f]}"
			if [[ $words == *$word* && $notes =~ $note ]]; then
				pass "$word, $mode, ${formats[f]}"
			else
				fail "$word, $mode, ${formats[f]}" "$out" "$err"
			fi
		done
	done
}

# shellcheck disable=SC2016 # Single quotes hold commands for inner shells.
{
provoke partial 'partial: [0-9.]+% .* counting was paused' '-e L2CacheHit' \
	'gpuwork; pmcctl pause; pmcctl resume' : whole intervals per-kernel
pmcctl pause
provoke uncounted 'not counted: counting was paused' '-e TCC_MISS' : : whole intervals per-kernel watch:table
pmcctl resume

provoke blind 'blind: no queue that opted in' '-e SQ_WAVES' 'gpuwork --no-perfcount' : whole intervals
run pmcctl watch -n 1 -I 10 -e SQ_WAVES
like "with no command to expect work of, an idle GPU's zero is exact" "$out" ' 0.00  SQ_WAVES \[/s\]$'
provoke unwatched 'unwatched: pmcctl could not watch' '-e TCC_MISS' \
	'kill -STOP $PMCCTL; kill -CONT $PMCCTL' : whole intervals per-kernel
provoke shared 'shared: process [0-9]+ has dispatches' '-i filtered' "hookwork $PCI0 other :" : per-kernel

# A dispatch that has its row is exact however the command ends, but a kernel's sum is not.
provoke failed 'the command exited with status 3' '-e TCC_MISS' : 'exit 3' whole intervals per-kernel:table
provoke interrupted 'interrupted' '-e TCC_MISS' : 'trap "exit 0" TERM; kill $PMCCTL; while :; do sleep 0.1; done' \
	whole intervals per-kernel:table
provoke unfinished 'unfinished: the command left processes running' '-e TCC_MISS' : \
	'until [ -e finish ] || [ ! -e /proc/$PMCCTL ]; do sleep 0.1; done >/dev/null 2>&1 &' \
	whole intervals per-kernel

provoke passes-differ 'passes differ' '-i two' : '[ -e again ] || hookwork $PCI0 copy "touch again"' per-kernel
provoke passes-differ 'passes differ' '-i two' : '[ ! -e again ] || hookwork $PCI0 copy :; touch again' per-kernel

run pmcctl run -e TCC_MISS,SQ_WAVES -- gpuwork --no-perfcount
is "blindness bears only on per-wave values" "$(awk -F, 'NR > 1 { print $6 ":" $16 }' <<<"$out" | xargs)" \
	"TCC_MISS: SQ_WAVES:blind"
if [ -e /proc/thread-self/children ]; then
	bash -c 'exec pmcctl run -e TCC_MISS -- gpuwork > >(cat >piped.csv; touch piped)'
	wait_for 60 test -e piped
	is "a shell's helper is not the command's leftover" "$(values_in piped.csv)" \
		"1,0,TCC_MISS,$(total 0 TCC_MISS),"
else
	skip "a shell's helper is not the command's leftover" "the kernel lacks CONFIG_PROC_CHILDREN"
fi
}

tap_done
