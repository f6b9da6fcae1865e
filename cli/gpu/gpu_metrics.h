/* SPDX-License-Identifier: GPL-2.0 */
/* The format of amdgpu's gpu_metrics file, in which it passes on what firmware measures. */
#ifndef PMCCTL_GPU_METRICS_H
#define PMCCTL_GPU_METRICS_H

#include "lib/util.h"

/* The most values that a field has: one for each XCC, or for each xGMI link. */
#define GPU_METRICS_WIDTH	8
#define GPU_METRICS_ABSENT	(~0ULL)

/* The fields that pmcctl uses, in the units of the kernel's kgd_pp_interface.h. */
enum gpu_metrics_field {
	GPU_METRICS_DRIVER_TIME,	/* nanoseconds since boot */
	GPU_METRICS_FIRMWARE_TIME,	/* 10 ns */
	GPU_METRICS_ENERGY,		/* 2^-16 J */
	GPU_METRICS_POWER,		/* W */
	GPU_METRICS_CLOCK,		/* MHz */
	GPU_METRICS_MEMORY_CLOCK,
	GPU_METRICS_CHIP_TEMPERATURE,	/* degrees Celsius */
	GPU_METRICS_HBM_TEMPERATURE,
	GPU_METRICS_HBM_PERCENT,
	GPU_METRICS_HBM_PERCENT_SUM,	/* the percentage, added once a millisecond */
	GPU_METRICS_HBM_PEAK,		/* GB/s */
	GPU_METRICS_XGMI_READ,		/* KiB */
	GPU_METRICS_XGMI_WRITE,
	GPU_METRICS_THROTTLE_BITS,	/* SMU_THROTTLER_*_BIT of amdgpu_smu.h */
	GPU_METRICS_TICKS,
	GPU_METRICS_PROCHOT_TICKS,	/* the ticks in which each limit applied */
	GPU_METRICS_POWER_TICKS,
	GPU_METRICS_CHIP_TICKS,
	GPU_METRICS_REGULATOR_TICKS,
	GPU_METRICS_HBM_TICKS,
	GPU_METRICS_FIELDS,
};

struct gpu_metrics {
	unsigned int format, content;	/* the version, as in 1.5 */
	__u64 fields[GPU_METRICS_FIELDS][GPU_METRICS_WIDTH];
};

/*
 * Returns 0, -EPROTONOSUPPORT for a version other than 1.3 to 1.9, or -EBADMSG for
 * a table that is not whole.  The version is set whenever @size holds a header.
 */
int gpu_metrics_decode(struct gpu_metrics *metrics, const void *table, size_t size);

#endif /* PMCCTL_GPU_METRICS_H */
