#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Per-wave series beside a real ROCm process, with all_queues=0.
# GPU 0 is an MI200 and GPU 1 an MI100.
# shellcheck source=selftests/fleet/lib.sh
. ./lib.sh

# A process that launches 7 waves on GPU 0, and keeps its queue until told.
stranger_starts() {
	rm -f ready finish
	aqlwork run=plain:7 sync touch=ready await=finish 2>/dev/null &
	stranger=$!
	wait_for $patience test -e ready
	settle
}

stranger_ends() {
	touch finish
	wait "$stranger"
}

on0=pci_address=$gpu0

# The option cannot take effect, since force_en is off.
serve -e SQ_WAVES,SQ_CYCLES,TCC_MISS --trust-force-en
gpuwork 3
settle
stranger_starts
is "a blind series is left out, with its time" \
	"$(value sq_waves_total "$on0")/$(value counted_seconds_total "$on0" group=sq)" /
is "and the reason is exported" "$(value group_omitted "$on0" group=sq reason=blind)" 1
like "series that see every queue stay" \
	"$(value sq_cycles_total "$on0") $(value tcc_miss_total "$on0")" '^[1-9][0-9]* [1-9]'
is "so do the other GPU's" "$(value sq_waves_total pci_address=0000:00:11.0)" 0
gpuwork 5
settle
stranger_ends
comes "it comes back without what it counted while blind" "$(expect sq waves sum 3)" \
	sq_waves_total "$on0"
like "that time is exported" "$(value uncounted_seconds_total "$on0" reason=blind)" '[1-9]'
stop "$server"

gpuwork set force_en=1
echo 1 >$parameters/force_en
serve -e SQ_WAVES --gpu $gpu0 --trust-force-en
stranger_starts
is "--trust-force-en keeps it, on the GPU that --gpu names" "$(value sq_waves_total)" 7
stranger_ends
echo 0 >$parameters/force_en

tap_done
