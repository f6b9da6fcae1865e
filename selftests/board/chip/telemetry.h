/* SPDX-License-Identifier: GPL-2.0 */
/* What the power controller measures, from which amdgpu makes its gpu_metrics file. */
#ifndef BOARD_TELEMETRY_H
#define BOARD_TELEMETRY_H

#include "perfmon/perfmon.h"

#define XGMI_LINKS	8

/* In the order of the bits of the switch "throttle". */
enum limit { LIMIT_POWER, LIMIT_CHIP, LIMIT_HBM, LIMIT_REGULATOR, LIMIT_PROCHOT, LIMITS };

/* The firmware adds to its accumulators once a millisecond, which is called a tick. */
struct telemetry {
	u64 time;		/* of the last tick, as in perfmon's "now" */
	u64 ticks;
	u64 millijoules;
	u64 hbm_activity;	/* the percentages of all ticks, added up */
	u64 limited[LIMITS];	/* ticks */
	u64 xgmi_kb;		/* read on link 0; the other figures are multiples of it */
	u64 fabric_bytes;	/* how much of perfmon's figure has reached the memory */
};

extern const struct telemetry_layout mi100_telemetry, mi200_telemetry;
extern const struct telemetry_layout mi300_telemetry, mi350_telemetry;

struct gpu;

void telemetry_catch_up(struct gpu *gpu);
void telemetry_restart(struct gpu *gpu);
void telemetry_write_table(struct gpu *gpu);

#endif /* BOARD_TELEMETRY_H */
