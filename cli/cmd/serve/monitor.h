/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The counts of one GPU, for as long as the exporter runs.  They outlive the perf
 * events behind them, which come and go with the driver.
 */
#ifndef PMCCTL_SERVE_MONITOR_H
#define PMCCTL_SERVE_MONITOR_H

#include "count/coverage.h"
#include "count/group.h"
#include "series.h"

/* Why time went uncounted.  Of several that hold in one interval, the first is named. */
#define REASON_COUNT	16
extern const struct reason {
	const char *name;
	__u32 gap;			/* AMDGPU_PMC_GAP_*, or one of the exporter's own */
} reasons[REASON_COUNT];

/* A group of series, and its time in nanoseconds. */
struct tally {
	struct series_group *of;
	unsigned int partition;
	const char *omitted;		/* why its series would mislead; or NULL */
	__u64 counted, uncounted[REASON_COUNT];
	__u64 missed;			/* uncounted, and not for the turns of our own groups */

	/* Private. */
	struct group *group;		/* NULL while it is closed */
	__u32 closed_for;		/* a gap */
	__u64 accounted_until;
	__u64 last_turn;		/* when it was opened, or last found counting */
};

struct monitor_options {
	struct spec *spec;
	bool keep_awake;		/* count even on GPUs that have GFXOFF */
	bool trust_force_en;
};

struct monitor {
	struct gpu gpu;			/* as last seen */
	bool present;			/* the module lists it */
	bool unplanned;			/* the spec does not suit it */
	struct device *partitions;	/* with no gpu */
	struct tally *tallies;
	unsigned int n_partitions, n_tallies;

	/* Private. */
	struct pool pool;		/* of the tallies */
	struct coverage *coverage;
	__u64 since;			/* the last sample */
	int said_error;
};

/* Takes a sample.  @gpu is one of @machine's, or NULL if the module does not list it now. */
void monitor_update(struct monitor *monitor, const struct monitor_options *options,
		    const struct machine *machine, const struct gpu *gpu);
/* Call it at every tick of the wait in between. */
void monitor_look(struct monitor *monitor);

/* Whether @spec can be planned for a monitor that has partitions.  If not, it says why. */
bool monitor_suits(const struct monitor *monitor, struct spec *spec);
/* Series that @spec has too keep their totals, and a group that is the same loses no time. */
void monitor_change_spec(struct monitor *monitor, struct spec *spec);

void monitor_free(struct monitor *monitor);

#endif /* PMCCTL_SERVE_MONITOR_H */
