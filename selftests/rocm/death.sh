#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Either side can die at any time: nothing hangs, and finished rows are kept.
# shellcheck source=selftests/rocm/lib.sh
. ./lib.sh

# The first dies in its turn, and leaves a child; the second needs the same GPU.
run pmcctl run -e SQ_WAVES --format rocprof -o out.csv -- bash -c "
	aqlwork run=plain:1:2 sync fork=finish 'sh=gpuwork set dispatch_us=600000000' \
		'sh=gpuwork stat dispatches_begun >begun' run=plain:2 'sh=$await dispatch 0 begun' crash >/dev/null 2>&1
	gpuwork defaults
	exec aqlwork run=plain:3 sync crash"
is "a crash keeps the finished rows, and frees the GPU for the next process" \
	"$(columns SQ_WAVES <out.csv | xargs)" "1 1 3"
is "the exit status is the command's" "$status" 137

gpuwork set dispatch_us=20000
pmcctl run -e SQ_WAVES --format rocprof -o killed.csv -- aqlwork run=plain:4:3 sync touch=three \
	threads=plain:5:25 sync await=killed queue=3 run=wide sync touch=done 2>killed.err &
wait_for 120 test -e three
wait_for 120 has_lines 6 killed.csv
kill -KILL $!
wait $! 2>/dev/null
touch killed
check "the program outlives a killed pmcctl" wait_for 120 test -e "done"
like "and says so" "$(cat killed.err)" 'cannot reach pmcctl'
is "the rows before that are kept" "$(columns SQ_WAVES <killed.csv | head -3 | xargs)" "4 4 4"
gpuwork defaults

spec 'pmc: SQ_WAVES' 'pmc: SQ_INSTS_VALU'
# shellcheck disable=SC2016 # The command's shell expands it.
run pmcctl run -i spec.txt --format rocprof -o two.csv -- bash -c \
	'[ ! -e again ] || last=crash; exec aqlwork touch=again run=plain:6 sync $last'
is "a crash in the second pass keeps the first" "$(cat two.csv.pass1.*.csv | columns SQ_WAVES)" 6
like "and names the file" "$err" 'rows of pass 1 are in two.csv.pass1'

run pmcctl run -e SQ_WAVES --format rocprof -o /dev/full -- aqlwork run=plain:1:3
is "a full disk fails the run, and lets the program end" "$status" 1
like "it is named" "$err" 'No space left'

tap_done
