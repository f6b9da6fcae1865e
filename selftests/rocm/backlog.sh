#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# However far the program is ahead of the GPU, it runs to its end.
# shellcheck source=selftests/rocm/lib.sh
. ./lib.sh

# ROCr 7.2 overruns a buffer if more than 256 waiting packets lie across the ring's end.
# Here they pile up behind chosen dispatches, come with one doorbell, and wait for the host.
run strace -o calls -e trace=sendto,sendmsg pmcctl run -k scale -e SQ_WAVES -o rows.csv -- \
	env HSA_TOOLS_LIB= aqlwork batch=plain:1:300 block run=scale:2:20 unblock run=plain:1:100 \
	batch=plain:1:{700,700,900} sync block batch=plain:1:1000 unblock timed=scale:3 \
	drop size=64 run=scale:4 run=plain:1:100 batch=plain:1:60
is "thousands of dispatches behind chosen ones run to the end" "$status $err" "0 "
is "the chosen ones have their rows, although HSA_TOOLS_LIB was emptied" \
	"$(columns value note <rows.csv | sort | uniq -c | xargs)" "20 2 1 3 1 4"
is "they are numbered in the order of submission" \
	"$(columns dispatch <rows.csv | xargs)" "$(seq 300 319 | xargs) 3720 3721"
like "the program still gets its own dispatch's time" "$out" '^(9[5-9]|10[0-4])[0-9]{2}$'
# pmcctl answers the hook with sendto(), and asks the module with sendmsg().
check "dispatches that are filtered out take no request" test "$(grep -c ^sendto calls)" -lt 100
check "chosen dispatches in a row share their samples" test "$(grep -c ^sendmsg calls)" -lt 40

tap_done
