/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What a plan becomes in Prometheus.  Only counts are exported: a metric of the
 * spec stands for the events in its formula, and ratios are left to queries.
 */
#ifndef PMCCTL_SERVE_SERIES_H
#define PMCCTL_SERVE_SERIES_H

#include "plan/plan.h"

struct series {
	struct plan_event event;
	const char *name;	/* "tcc_miss_total" */
	const char *help;
	const char *label;	/* "inst" or "unit"; NULL for a total */
	unsigned int index;	/* that label's value */
	__u64 count;
};

/*
 * Series that are counted together.  A group has one block, so that a profiler
 * displaces no more than it needs, and one set of flags, so that one reason to
 * leave a series out holds for all of them.
 */
struct series_group {
	const char *name;	/* "tcc", then "tcc-2" */
	struct series *series;
	unsigned int n_series;
	unsigned int pass, block, pair, flags;
};

/* Gives @plan's groups, from @pool.  They do not refer to the plan. */
struct series_group *series_groups(struct pool *pool, const struct plan *plan, unsigned int *n);

/* Takes the counts of the series that @old has too.  True if it has just those, in order. */
bool series_inherit(struct series_group *group, const struct series_group *old);

#endif /* PMCCTL_SERVE_SERIES_H */
