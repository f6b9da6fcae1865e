#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Stock perf, pmcctl and the exporter see the waves of ROCm programs that know nothing of them.
# shellcheck source=selftests/fleet/lib.sh
. "$TOP/selftests/fleet/lib.sh"

# The program waits for the file go-N, launches N waves, and makes the file done-N.
steps=(run=plain sync touch=ready)
for waves in 5 7 9; do
	steps+=("await=go-$waves" "run=plain:$waves" sync "touch=done-$waves")
done
aqlwork "${steps[@]}" 2>/dev/null &
wait_for $patience test -e ready

# launch N: a command that has it do so
launch() {
	command=(sh -c "touch go-$1; until [ -e done-$1 ]; do sleep 0.1; done")
}

# Sets $err to perf's count, unit and percentage.
count() {
	run perf stat -x';' -e amdgpu_sq_0/waves/ "$@"
	err=$(awk -F';' '/amdgpu/ { print $1 "," $2 "," $5 }' <<<"$err")
}

launch 5
count "${command[@]}"
is "perf counts a program that was already running" "$err" 5,,100.00

launch 7
run pmcctl run --gpu 0 --format csv -e SQ_WAVES -- "${command[@]}"
like "so does pmcctl, which says that the work is not its command's" "$out" ',SQ_WAVES,7,"?shared: '

serve -e SQ_WAVES --gpu $gpu0
counting sq
launch 9
"${command[@]}"
comes "the exporter has its waves" 9 sq_waves_total
is "and says that it sees every queue" "$(value all_queues)" 1

count aqlwork run=plain:1000:3
is "perf counts a new program" "$err" 3000,,100.00
comes "and so does the exporter beside it" 3009 sq_waves_total

tap_done
