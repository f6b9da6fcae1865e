#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# A job file as a release's Slurm prolog wrote it still labels its GPU.
# shellcheck source=selftests/fleet/lib.sh
. "$TOP/selftests/fleet/lib.sh"

mkdir jobs
cp "$TOP/selftests/release/0.1.0/4711.job" jobs/4711
serve -e GRBM_COUNT
settle
is "a job file of 0.1.0 gives its labels" \
	"$(value job_info pci_address=$gpu0 partition=0 job_id=4711 user=root)" 1
tap_done
