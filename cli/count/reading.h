/* SPDX-License-Identifier: GPL-2.0 */
/* What was counted over some time, and the values that follow from it. */
#ifndef PMCCTL_READING_H
#define PMCCTL_READING_H

#include "marks.h"
#include "plan/plan.h"

struct firmware_reading {
	double values[FIRMWARE_NAMES];	/* NaN for those that the GPU lacks */
	double seconds, counted;	/* the time covered, and its share of the whole */
	__u32 flags;			/* enum mark */
};

struct reading {
	__u64 *counts;			/* of a pass's events, in their order; never scaled */
	unsigned int n;
	__u64 elapsed, covered;		/* nanoseconds */
	double seconds;			/* for formulas: the time covered, or that a dispatch ran */
	__u64 silent;			/* a bit for each block that may show a false zero */
	struct marks marks;
	const struct firmware_reading *firmware;	/* or NULL */
};

/* A value, with all that must be said of it.  Start from { }. */
struct figure {
	struct number number;
	struct marks marks;
	double counted;			/* the share of the time, from 0 to 1 */
};

/* False if the counts cover none of the time, and so mean nothing. */
static inline bool reading_has_counts(const struct reading *reading)
{
	return reading->counts && !(reading->marks.flags & MARK_UNCOUNTED);
}

/* The figure has the marks that bear on @value.  With NULL it has them all, and no number. */
struct figure reading_evaluate(const struct reading *reading, const struct plan_value *value);

/* The time that @value was measured over. */
double reading_seconds(const struct reading *reading, const struct plan_value *value);

/* Adds a dispatch's reading to @sum, which starts as { } and takes its memory from @pool. */
void reading_add(struct reading *sum, const struct reading *reading, struct pool *pool);

#endif /* PMCCTL_READING_H */
