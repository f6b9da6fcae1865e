/* SPDX-License-Identifier: GPL-2.0 */
/* Results added up by kernel.  Its size depends on the kernels, not on their dispatches. */
#ifndef PMCCTL_STUDY_H
#define PMCCTL_STUDY_H

#include "count/marks.h"
#include "result.h"

#define STUDY_MAX_KERNELS	100000
#define STUDY_MAX_PARTS		64
#define STUDY_MAX_SETS		1024	/* of one kernel */

/* A count with one of these may be far too low. */
#define MARKS_MISSED	(MARKS_BLIND | MARK_PARTIAL | MARK_STALE | MARK_FALSE_ZERO)

/* Those of a kernel's dispatches for which the same counters were asked. */
struct study_pass {
	const char *file;		/* the first that has it */
	__u64 layout;
	int number;			/* negative if the results give none */
	long long first;		/* the lowest number of a dispatch */
	__u64 dispatches;
};

/* Those of a pass's dispatches that have values for the same columns. */
struct study_set {
	long double weight;
	struct result_value *sums;	/* a column that is no total is weighted by time */
	unsigned int n, pass;
	__u64 dispatches;
	bool marked;			/* those that missed work are kept apart */
};

/* A kernel's dispatches in one pass of one process. */
struct study_tally {
	long double seconds;		/* of the timed ones */
	struct origin origin;
	unsigned int pass;
	long long first;		/* the number of its first dispatch */
	__u64 dispatches, timed;
};

struct study_kernel {
	const char *name;		/* NULL for a stretch of time */
	struct part *part;
	struct study_pass *passes;
	struct study_set *sets;
	struct study_tally *tallies;
	unsigned int n_passes, n_sets, n_tallies;
	int last_pass;			/* the number that its latest dispatch had */
	bool rotated;			/* its passes are known to have taken turns */
	int gpu, partition;		/* negative unless all dispatches agree */
	__u32 marks;			/* that bear on all its figures */
	__u32 seen;			/* as in a result */
	struct study_kernel *next;	/* of the same name, on another part */
};

/* Start from STUDY_INIT. */
struct study {
	struct result_sink sink;
	struct study_kernel **kernels;	/* in the order in which they first came */
	struct part **parts;
	unsigned int n_kernels, n_parts;
	__u32 marks;			/* that bear on every kernel */

	struct pool pool;
	struct map by_name;
};

int study_put(struct result_sink *sink, const struct result *result);

#define STUDY_INIT	{ .sink.put = study_put }

/* The part that @facts describe, which is added if need be.  @at is for the message. */
struct part *study_part(struct study *study, struct part_facts facts, const struct place *at);

/* Gives marks to the kernel of this name, if there is one. */
void study_mark(struct study *study, const char *kernel, __u32 marks);

/* The pass that has the most of the kernel's dispatches. */
unsigned int study_main_pass(const struct study_kernel *kernel);

/* Whether @pass ran the program again, and did not take turns with the main pass in one run. */
bool study_pass_repeats(const struct study_kernel *kernel, unsigned int pass);

void study_free(struct study *study);

#endif /* PMCCTL_STUDY_H */
