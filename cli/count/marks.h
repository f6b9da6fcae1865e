/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What may be wrong with a count.  A count with no mark is exact.  Whatever is worked out
 * from counts carries their marks, and only output/notes.c turns marks into words.
 */
#ifndef PMCCTL_MARKS_H
#define PMCCTL_MARKS_H

#include <sys/types.h>

#include "lib/util.h"

enum mark {
	/* The run did not see all of the command's work. */
	MARK_INTERRUPTED	= 1 << 0,	/* a signal asked pmcctl to stop */
	MARK_FAILED		= 1 << 1,	/* the command failed; see status and signal */
	MARK_UNFINISHED		= 1 << 2,	/* it left processes running */

	/* Time is missing; see gaps. */
	MARK_PARTIAL		= 1 << 3,
	MARK_UNCOUNTED		= 1 << 4,	/* all of it, so there is no value */
	MARK_STALE		= 1 << 5,	/* the partition mode has changed */

	/* Per-wave counters may have missed work. */
	MARK_BLIND_NO_KFD	= 1 << 6,	/* bears only on values that are PLAN_KFD_ONLY */
	MARK_BLIND_PROCESS	= 1 << 7,	/* see uncovered */
	MARK_BLIND_NO_QUEUE	= 1 << 8,	/* they are all zero, and no queue was seen */
	MARK_BLIND_UNWATCHED	= 1 << 9,	/* pmcctl could not look at the queues */

	/* The count may hold work that was not asked about. */
	MARK_SHARED_PROCESS	= 1 << 10,	/* see strangers; none for work outside KFD */
	MARK_SHARED_OVERLAP	= 1 << 11,	/* the process's own filtered-out dispatches */
	MARK_SHARED_FILTERED	= 1 << 12,	/* another process's; see filtered */
	MARK_SHARED_PARTITIONS	= 1 << 13,	/* the GPU's other partitions */
	MARK_UNWATCHED		= 1 << 14,	/* pmcctl could not look for other processes */

	MARK_FALSE_ZERO		= 1 << 15,	/* the block may need a command packet */
	MARK_PASSES_DIFFER	= 1 << 16,	/* they ran different dispatches of the kernel */

	MARK_UNSEEN		= 1 << 17,	/* the hook missed a queue, or a kind of packet */
	MARK_ESTIMATE		= 1 << 18,	/* bears only on values that are PLAN_TIMED */
	MARK_ROTATED		= 1 << 19,	/* a sum has only some of the kernel's dispatches */

	/* The value is not all that was asked for.  These arise in formulas and in reports. */
	MARK_LOWER_BOUND	= 1 << 20,
	MARK_UPPER_BOUND	= 1 << 21,
	MARK_APPROXIMATE	= 1 << 22,	/* it may err either way */
	MARK_SCALED		= 1 << 23,	/* from some dispatches to all */
	MARK_JOINED		= 1 << 24,	/* a ratio of counts from different executions */
	MARK_SHORT		= 1 << 25,	/* a verdict on a very short dispatch */

	/* Of a file of results. */
	MARK_ROUNDED		= 1 << 26,
	MARK_CUT_SHORT		= 1 << 27,
	MARK_NOTED		= 1u << 31,	/* it has a note that is not known here */

	/* Of firmware's figures. */
	MARK_NO_FIRMWARE	= 1 << 28,	/* it lacks the figure, so there is no value */
	MARK_COARSE		= 1 << 29,	/* the time was too short for them */
	MARK_WHOLE_GPU		= 1 << 30,	/* the device is a partition */
};

#define MARKS_BOUNDS	(MARK_LOWER_BOUND | MARK_UPPER_BOUND)

/* These bear only on values that are PLAN_GATED. */
#define MARKS_BLIND \
	(MARK_BLIND_NO_KFD | MARK_BLIND_PROCESS | MARK_BLIND_NO_QUEUE | MARK_BLIND_UNWATCHED)

/* Some processes. */
struct suspects {
	pid_t first;
	unsigned int n;
	bool of_host;			/* the pid is not one of pmcctl's namespace */
};

/* Start from { }.  All but the flags is detail for the note. */
struct marks {
	__u32 flags;			/* enum mark */
	__u32 gaps;			/* AMDGPU_PMC_GAP_* */
	struct suspects uncovered, strangers;
	pid_t filtered;
	int status, signal;
	bool vague;			/* there is no detail, as after a file was read back */
	__u64 dispatches, marked;	/* of a sum: how many it has, and how many had a mark */
};

/* Where both have the same mark, @to keeps its own detail. */
static inline void marks_add(struct marks *to, const struct marks *from)
{
	to->flags |= from->flags;
	to->gaps |= from->gaps;
	to->uncovered = to->uncovered.n ? to->uncovered : from->uncovered;
	to->strangers = to->strangers.n ? to->strangers : from->strangers;
	to->filtered = to->filtered ?: from->filtered;
	to->status = to->status ?: from->status;
	to->signal = to->signal ?: from->signal;
}

#endif /* PMCCTL_MARKS_H */
