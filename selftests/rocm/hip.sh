#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Real HIP programs on a current ROCm.
# shellcheck source=selftests/rocm/lib.sh
. ./lib.sh

# HIP compiles kernels of its own at its first launch, which takes minutes here.
export AMD_COMGR_CACHE=1 AMD_COMGR_CACHE_DIR=${AMD_COMGR_CACHE_DIR:-$scratch/comgr}

# With this ring, the launches and the graphs each cross its end.
run env ROC_AQL_QUEUE_SIZE=1024 GPU_MAX_HW_QUEUES=2 pmcctl run -k vecCopy -e SQ_WAVES -o rows.csv -- \
	hipwork plain=3 events=4 streams mask=5 many=3000 graph=700
is "streams, events, a CU mask, 3,000 launches and a graph run to the end" "$status $err" "0 "
is "each chosen launch has its own waves" "$(columns value note <rows.csv | sort -n | xargs)" \
	"2 2 2 3 4 5 10 11 12 13 14 15"

# So many that HIP uses the signals of its pool again.
run pmcctl run -k vecCopy -e SQ_WAVES -o rows.csv -- hipwork copies=50
is "a stream's copies stay out of the launches between them, which have no note" \
	"$status $err$(columns value note <rows.csv | uniq -c | xargs)" "0 50 7"

run pmcctl run -i @roofline --per-kernel --format table -- hipwork many=2
is "the roofline has a line for each kernel" \
	"$status $(tail -2 <<<"$out" | awk '{ print $2, $8, ($5 != "n/a" && $6 != "n/a") }' | xargs)" \
	"0 2 other(double*) 1 1 vecCopy(double*) 1"

if [ -d "${SHARED:-}" ]; then
	run pmcctl run -i "$SHARED"/seeds/002_* --format rocprof -- hipwork plain=16384
	is "a published spec whose filter matches nothing has no rows" "$status $(wc -l <<<"$out")" "0 1"
	run pmcctl run -i "$SHARED"/seeds/003_* --format rocprof -- hipwork many=2 plain=16384
	is "one for vecCopy has that kernel's rows" "$status $(columns Index grd <<<"$out" | xargs)" \
		"0 0 128 3 1048576"
	is "with the channel's own count" "$(columns 'TCC_EA_RDREQ[3]' <<<"$out" | tail -1)" \
		"$(expect 0 tcc ea0_rdreq_sum 3 1048576 64)"
else
	skip "published specs" "no reference material; set SHARED"
fi

tap_done
