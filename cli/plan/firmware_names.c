// SPDX-License-Identifier: GPL-2.0
#include "firmware_names.h"

#define NAME(id, text, unit_name, about) \
	[FIRMWARE_NAME_##id] = { .name = text, .unit = unit_name, .description = about }

const struct pmc_metric_desc firmware_names[FIRMWARE_NAMES] = {
	NAME(ENERGY, "ENERGY", "J", "Energy used"),
	NAME(HBM_BYTES, "HBM_BYTES_ESTIMATE", "bytes",
	     "HBM reads and writes, estimated as its activity multiplied by its peak bandwidth"),
	NAME(XGMI_READ, "XGMI_READ_BYTES", "bytes", "Data read over all links to other GPUs"),
	NAME(XGMI_WRITE, "XGMI_WRITE_BYTES", "bytes", "Data written over all links to other GPUs"),
	NAME(POWER, "POWER", "W", "Mean power"),
	NAME(HBM_ACTIVITY, "HBM_ACTIVITY", "percent", "How busy the HBM was, on average"),
	NAME(THROTTLED, "THROTTLED", "percent",
	     "Share of the time in which the most frequent limit held the clocks down; "
	     "MI100 and MI200 are sampled once a second"),
	NAME(CLOCK, "GFX_CLOCK", "MHz", "Clock of the average XCC, at the end of the measurement"),
	NAME(MEMORY_CLOCK, "MEMORY_CLOCK", "MHz",
	     "Clock of the memory, at the end of the measurement"),
};
