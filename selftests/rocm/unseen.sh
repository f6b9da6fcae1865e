#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# What the hook cannot see is reported, and it works beside another tool.
# shellcheck source=selftests/rocm/lib.sh
. ./lib.sh

count() {
	run pmcctl run --per-kernel -e SQ_WAVES -o rows.csv -- "$@"
	rows=$(columns value marks <rows.csv | xargs)
}

count "${with_rocm10[@]}" '' aqlwork run=plain:4 sync via=pool queue=1 "$linger" queue=0 run=plain:5 \
	timed=plain:6 exit
like "a queue that only KFD knows of gives a warning" "$status $err" '^0 .*a queue that the hook did not see'
is "and a note from then on, and on the kernel" "$rows" "4 5 unseen 6 unseen unseen"

count "${with_rocm10[@]}" '' aqlwork via=pool queue=1 "$linger" exit
is "it is an error if the process has no rows" "$status" 1

run pmcctl run --per-kernel -e SQ_WAVES -o rows.csv -- "${with_rocm10[@]}" '' \
	aqlwork run=plain:4 sync via=pool queue=1 run=plain:16 sync queue=0 run=plain:5
like "dispatches in a queue that bypassed the hook fail the run" "$status $err" \
	'^1 .*made in a way that the hook does not know'
like "and later rows are marked" "$(columns value marks <rows.csv | grep '^5')" '^5 (shared|unseen)'

count env -u HSA_TOOLS_LIB -u LD_PRELOAD aqlwork run=plain "$linger"
like "and so is a process that runs without the hook" "$status $err" '^1 .*used the GPU without the dispatch hook'

count aqlwork vendor=3 run=plain:4
like "a packet of an unknown kind gives a warning" "$status $err" '^0 .*vendor packets of format 3'
is "and a note" "$rows" "4 unseen unseen"
# The board does not know it either.
gpuwork clear

count env DEBUG_CLR_DIRECT_DOORBELL=1 aqlwork run=plain sync touch=ran
like "where the hook would hang the program, pmcctl fails" "$status $err" '^1 .*DEBUG_CLR_DIRECT_DOORBELL'
check "and the program runs" test -e ran

# shellcheck disable=SC2016 # The command's shell expands them.
count sh -c 'HSA_TOOLS_LIB="$HSA_TOOLS_LIB $0" exec aqlwork run=plain:4:2' "$tools/tracer.so"
is "a tool above the hook shares the queue" "$status $err$rows, $out" "0 4 4, the tracer saw 2 dispatches"

tap_done
