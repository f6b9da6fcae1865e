/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Events of one GPU that are read together.  This is the only code that opens or reads
 * perf events.  Nothing here prints; errors are -errno.
 */
#ifndef PMCCTL_GROUP_H
#define PMCCTL_GROUP_H

#include "gpu/netlink.h"
#include "lib/clock.h"
#include "reading.h"

struct group {
	/* Between the last two samples, with the marks that the counters alone can tell of. */
	struct reading reading;

	/* At the last sample. */
	__u64 latched, latched_last;	/* clock_now(); the counters were latched in between */
	enum amdgpu_pmc_state state;
	bool rings_ran;			/* work outside KFD has, since the sample before */
	bool saw_waves;			/* some per-wave event has counted since the first */

	/* Private.  A chunk is one perf group. */
	struct member *members;
	struct sample *chunks;
};

/*
 * There may be no @events.  The errors are those of perf_event_open(), for
 * explain_open().  Counting starts at the first sample.
 */
int group_open(struct group **group, const struct gpu *gpu, const struct plan_event *events,
	       unsigned int n, enum amdgpu_pmc_class class);
/* Takes NULL. */
void group_close(struct group *group);

int group_sample(struct group *group, struct netlink *netlink);

#endif /* PMCCTL_GROUP_H */
