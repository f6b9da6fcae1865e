#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Filters, rotation and clocks on a current ROCm.  That takes seconds to start on an MI300X
# or MI350 board, so one run tests them all.
# shellcheck source=selftests/rocm/lib.sh
. ./lib.sh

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
# Each lasts 10 us, at 800 MHz.  A busy host blurs the measured rate.
is "clocks cover the dispatch" \
	"$(named GRBM_COUNT value xccs | awk '{ print ($1 / $2 > 4000 && $1 / $2 < 16000) }' | xargs)" "1 1"

tap_done
