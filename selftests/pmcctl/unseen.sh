#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# What pmcctl cannot see of real ROCm programs is marked, and never taken to be fine.
# shellcheck source=selftests/rocm/lib.sh
. "$TOP/selftests/rocm/lib.sh"

count=(pmcctl run --gpu 0 --format csv)

# The launcher loads the hook, and the program that takes its place does not.
run "${count[@]}" -e SQ_WAVES -- unhook aqlwork run=plain:7 sync "$linger"
like "a program that has lost the hook is counted, or blind" "$(columns value marks <<<"$out")" '^(7 |0 blind)$'

run "${count[@]}" -e SQ_WAVES -- sh -c \
	'aqlwork run=plain:7 sync touch=ready await=go run=plain:1000 sync touch=ended >/dev/null 2>&1 &
	until [ -e ready ]; do sleep 0.1; done'
is "a program that outlives the command is marked" "$(columns value marks <<<"$out")" "7 unfinished"

# That program is now a stranger.  The count of descriptors decides which step fails.
silent='' counted=0
for limit in 7 8 9 10 11 12; do
	run prlimit --nofile=$limit setpriv --bounding-set=-sys_resource "${count[@]}" -e TCC_HIT -- true
	[ "$status" != 0 ] || counted=$((counted + 1))
	[[ $status != 0 || $(columns marks <<<"$out") =~ shared|unwatched ]] || silent+=" $limit"
done
is "with few descriptors, a stranger is never missed in silence" "$((counted > 0))$silent" 1
touch go
wait_for 120 test -e ended

# The command's own program has no queue, so the one that appears is not its.
rm ready
unshare --pid --fork --mount-proc "${count[@]}" -e SQ_WAVES,TCC_HIT -o contained.csv -- \
	sh -c 'aqlwork touch=started 2>/dev/null; until [ -e ready ]; do sleep 0.1; done' &
contained=$!
wait_for 120 test -e started
aqlwork run=plain:7 sync touch=ready await=finish 2>/dev/null &
wait $contained
is "in a PID namespace, a stranger is not taken for the command" \
	"$(columns marks <contained.csv | grep -c shared)" 2
touch finish
wait

run unshare --pid --fork --mount-proc "${count[@]}" -e TCC_HIT -- aqlwork run=plain:7 sync "$linger"
like "nor the command for a stranger" "$(columns value marks <<<"$out")" '^[1-9][0-9]* $'

tap_done
