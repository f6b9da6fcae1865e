#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Waits, from inside a command that pmcctl runs, for what the command cannot see by itself.
#
#   await.sh looks		until pmcctl has looked at KFD's queues a few times
#   await.sh dispatch GPU FILE	until the GPU has begun more dispatches than the number in FILE
set -eu

# pmcctl looks when it wakes, but at most every 50 ms.
looks() {
	local pid=$PPID i before

	until [ "$(<"/proc/$pid/comm")" = pmcctl ]; do
		read -r _ _ _ pid _ <"/proc/$pid/stat"
	done
	for ((i = 0; i < 4; i++)); do
		before=$(grep ^voluntary_ctxt_switches "/proc/$pid/status")
		while sleep 0.1 && grep -qx "$before" "/proc/$pid/status"; do
			:
		done
	done
}

dispatch() {
	until [ "$(gpuwork -g "$1" stat dispatches_begun)" -gt "$(<"$2")" ]; do
		sleep 0.1
	done
}

"$@"
