#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# A mixed machine.  GPU 2 is an MI200 and GPU 3 a virtual function or an unsupported part.
# shellcheck source=selftests/fleet/lib.sh
. ./lib.sh

doctor --only setup
if [[ $BOARD == *-vf ]]; then
	verdict "doctor names a virtual function, and goes on with the others" 1 \
		'FAIL gpu3 vf .*cure: count on the host.*ok gpu2 profilers'
else
	verdict "doctor names an unsupported GPU, and goes on with the others" 0 \
		'WARN gpu3 driver unsupported GPU.*cure: use rocprofv3.*ok gpu2 profilers'
fi

serve -e TCC_PROBE_EVICT
is "the exporter shows refused GPUs" "$(value gpu_state state=refused)" '0 0 0 1'
is "and those that the spec does not suit" \
	"$(value group_omitted reason=spec pci_address=0000:00:12.0)" 1
gpuwork -g 1 6
settle
is "and counts the rest, each for itself" "$(value tcc_probe_evict_total)" \
	"0 $(gpu=1 expect tcc probe_evict_sum sum 6)"

tap_done
