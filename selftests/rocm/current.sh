#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The hook in a current ROCm, on MI300X or MI350.  ROCm takes seconds to start on such a
# board, so each run tests several things.
# shellcheck source=selftests/rocm/lib.sh
. ./lib.sh

# ROCr 7.2 overruns a buffer if more than 256 waiting packets lie across the ring's end.
# Here they pile up behind chosen dispatches, come with one doorbell, and wait for the host.
run strace -o calls -e trace=sendto,sendmsg pmcctl run -k scale -e SQ_WAVES -o rows.csv -- \
	env HSA_TOOLS_LIB= aqlwork run=plain:1:300 block run=scale:2:20 unblock run=plain:1:1500 \
	batch=plain:1:900 sync block run=plain:1:1000 unblock timed=scale:3 \
	size=64 queue=1 run=scale:4 run=plain:1:200 batch=plain:1:60
is "thousands of dispatches behind chosen ones run to the end" "$status $err" "0 "
is "the chosen ones have their rows, although HSA_TOOLS_LIB was emptied" \
	"$(columns value note <rows.csv | sort | uniq -c | xargs)" "20 2 1 3 1 4"
is "they are numbered in the order of submission" \
	"$(columns dispatch <rows.csv | xargs)" "$(seq 300 319 | xargs) 3720 3721"
like "the program still gets its own dispatch's time" "$out" '^(9[5-9]|10[0-4])[0-9]{2}$'
# pmcctl answers the hook with sendto(), and asks the module with sendmsg().
check "dispatches that are filtered out take no request" test "$(grep -c ^sendto calls)" -lt 100
check "chosen dispatches in a row share their samples" test "$(grep -c ^sendmsg calls)" -lt 40

# Two stand-ins: the ways of ROCm 10 to make queues, and a tracer that was loaded first.
spec 'pmc: SQ_WAVES GPUBusy GRBM_COUNT' 'pmc: SQ_WAVES TCC_WRITE_sum'
run pmcctl run -i spec.txt --rotate --region solve --skip 1 --count 4 -o rows.csv -- \
	"${with_rocm10[@]}" "$tools/tracer.so" aqlwork "load=$tools/roctx.so" via=descriptor \
	run=wide:1:2 push=solve run=wide:2 push=inner run=wide:4096 pop run=wide:5 pop run=wide:6 \
	push=solver run=wide:7 pop start=solve run=wide:4096 run=wide:8 run=wide:9 stop
is "a queue of hsa_amd_queue_create() is counted" "$status $err" "0 "
is "it gets its priority and its CU mask" "$(head -3 <<<"$out" | grep -v push | xargs)" \
	"priority 2 mask 0xffff of 32 bits"
like "a tool beneath the hook still sees the dispatches" "$out" 'the tracer saw 10 dispatches'
is "roctx calls go on to the real library" "$(grep -E '^(push|pop|st)' <<<"$out" | xargs)" \
	"push solve push inner pop pop push solver pop start solve stop 77"
is "--region, --skip and --count choose, and --rotate deals out the passes" \
	"$(named SQ_WAVES dispatch pass value marks | xargs)" \
	"3 1 4096 4 2 5 7 1 4096 8 2 8"
is "the second pass counts its own events" "$(named TCC_WRITE value | xargs)" "40 64"
is "a kernel keeps the GPU busy, by an estimate" \
	"$(named GPUBusy value marks | awk '{ print ($1 > 90 && $1 <= 100), $2 }' | xargs)" \
	"1 estimate 1 estimate"
# Each lasts 10 us, on 8 XCCs at 800 MHz.  A busy host blurs the measured rate.
is "clocks cover the dispatch" \
	"$(named GRBM_COUNT value | awk '{ print ($1 > 32000 && $1 < 128000) }' | xargs)" "1 1"

run pmcctl run --per-kernel -e SQ_WAVES -o rows.csv -- "${with_rocm10[@]}" '' \
	aqlwork run=plain:4 sync via=pool queue=1 run=plain:16 sync queue=0 run=plain:5
like "dispatches in a queue that bypassed the hook fail the run" "$status $err" \
	'^1 .*made in a way that the hook does not know'
like "and later rows are marked" "$(columns value marks <rows.csv | grep '^5')" '^5 (shared|unseen)'

tap_done
