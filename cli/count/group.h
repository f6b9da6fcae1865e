/* SPDX-License-Identifier: GPL-2.0 */
/* Events of one GPU that are sampled together.  Nothing here prints; errors are -errno. */
#ifndef PMCCTL_GROUP_H
#define PMCCTL_GROUP_H

#include "gpu/netlink.h"
#include "plan/plan.h"

#define GROUP_NOTE_SIZE	400

#define NSEC_PER_MSEC	1000000ULL
#define NSEC_PER_SEC	1e9

struct group {
	unsigned int n_events;

	/* Between the last two samples.  Times are nanoseconds. */
	__u64 *counts;			/* never scaled */
	__u64 elapsed, covered;
	__u32 gaps;			/* AMDGPU_PMC_GAP_* */

	/* At the last sample. */
	__u64 *totals;			/* since the first */
	__u64 latched, latched_last;	/* on CLOCK_MONOTONIC; the counters lie between */
	enum amdgpu_pmc_state state;

	/* Private.  A part is one perf group. */
	int *fds;
	struct sample *parts;
};

/*
 * Only the configs of @events matter, and there may be none.  The errors are those of
 * perf_event_open(), for explain_open().  Counting starts at the first sample.
 */
int group_open(struct group **group, const struct gpu *gpu, const struct plan_event *events,
	       unsigned int n, enum amdgpu_pmc_class class);
/* Takes NULL. */
void group_close(struct group *group);

int group_sample(struct group *group, struct client *client);

/* False if the counts cover none of the time, and so mean nothing. */
bool group_has_counted(const struct group *group);
/* "partial: ...", "not counted: ..." or NULL.  The text is in @note. */
const char *group_note(const struct group *group, char note[GROUP_NOTE_SIZE]);

/* CLOCK_MONOTONIC, in nanoseconds. */
__u64 group_now(void);

#endif /* PMCCTL_GROUP_H */
