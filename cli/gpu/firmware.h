/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What a GPU's firmware measures: energy, HBM and xGMI traffic, clocks and
 * throttling.  These figures need neither the module nor any privilege.  They are
 * of the whole GPU in every partition mode, and too coarse for less than 100 ms.
 */
#ifndef PMCCTL_FIRMWARE_H
#define PMCCTL_FIRMWARE_H

#include "gpu_metrics.h"

enum firmware_figure {
	/* Totals over the time covered.  They never fall. */
	FIRMWARE_ENERGY,		/* joules */
	FIRMWARE_HBM_ACTIVE,		/* seconds at full activity */
	FIRMWARE_HBM_BYTES,		/* an estimate: that time at the peak bandwidth */
	FIRMWARE_XGMI_READ,		/* bytes, by link */
	FIRMWARE_XGMI_WRITE,
	FIRMWARE_THROTTLED,		/* seconds, by cause */
	FIRMWARE_THROTTLED_ESTIMATE,	/* the same from status bits, as each update found them */
	FIRMWARE_TOTALS,

	/* Levels at the last update. */
	FIRMWARE_POWER = FIRMWARE_TOTALS,	/* watts */
	FIRMWARE_CLOCK,			/* hertz, by XCC */
	FIRMWARE_MEMORY_CLOCK,
	FIRMWARE_CHIP_TEMPERATURE,	/* degrees Celsius */
	FIRMWARE_HBM_TEMPERATURE,
	FIRMWARE_HBM_ACTIVITY,		/* from 0 to 1 */
	FIRMWARE_HBM_PEAK,		/* bytes a second */
	FIRMWARE_FIGURES,
};

enum firmware_state {
	FIRMWARE_UNREADABLE,		/* as during a reset, or with no amdgpu bound */
	FIRMWARE_OK,
	FIRMWARE_ASLEEP,
	FIRMWARE_UNKNOWN_VERSION,
	FIRMWARE_MALFORMED,
	FIRMWARE_STATES,
};

struct firmware {
	char address[16];
	enum firmware_state state;
	struct gpu_metrics last;	/* its version holds in the last two states too */
	double values[FIRMWARE_FIGURES][GPU_METRICS_WIDTH];
	/* Seconds between the first good update and the last. */
	double covered, uncovered;
	__u64 last_good;		/* by the driver's clock; 0 before the first */

	/* Private. */
	__u8 present[FIRMWARE_FIGURES];
	unsigned int pci_device;
	__u64 next_read;
};

void firmware_init(struct firmware *firmware, const char *address);

/*
 * Reads the figures, unless the GPU is asleep.  A read also restarts the GPU's idle
 * timer, so unless the caller keeps it awake anyway, reads are left out until that
 * timer has had the time to run out.
 */
void firmware_update(struct firmware *firmware, bool kept_awake);

/* What firmware_update() does with the bytes that it read. */
void firmware_take(struct firmware *firmware, const void *table, size_t size);

/* The totals and their times start again from 0, as of the last update. */
void firmware_clear_totals(struct firmware *firmware);

/* A total stays once it has been seen.  A level is there only while the state is FIRMWARE_OK. */
bool firmware_has(const struct firmware *firmware, enum firmware_figure figure, unsigned int i);

/* The name of an index of FIRMWARE_THROTTLED, such as "power". */
const char *firmware_cause(unsigned int i);

/* The largest share of the time covered that one cause throttled for.  Negative if unknown. */
double firmware_throttle_share(const struct firmware *firmware, const char **cause);

#endif /* PMCCTL_FIRMWARE_H */
