#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# On an MI350, @monitor has occupancy from SPI while matrix work takes all of SQ's slots.
# shellcheck source=selftests/fleet/lib.sh
. ./lib.sh

gpuwork exact
serve -i @monitor
counting spi
gpuwork 700
settle
for event in spi:csq_p{0..3}_occupancy sq:insts_valu_mfma_mops_f6f4; do
	is "$event is exact" "$(value "${event/:/_}_total" "pci_address=$gpu0" partition=0)" \
		"$(expect "${event%:*}" "${event#*:}" sum 700)"
done

tap_done
