/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Whose work a count holds.  Per-wave counters see only queues that opted in, so
 * a count is "blind" if some process's queues did not.  Any count is "shared" if
 * it holds the work of a process that was not asked about.
 *
 * KFD's list of queues can only be polled, so a process that comes and goes
 * between two looks is missed.  Graphics queues are not in that list.
 */
#ifndef PMCCTL_COVERAGE_H
#define PMCCTL_COVERAGE_H

#include <sys/types.h>

#include "lib/util.h"

/* Look at least this often.  ROCm takes longer than this to start and end. */
#define COVERAGE_LOOK_MS	100

/* Whose work is wanted. */
enum coverage_subject {
	COVERAGE_EVERYONE,	/* nothing is ever shared */
	COVERAGE_COMMAND,	/* our descendants */
	COVERAGE_DISPATCH,	/* one dispatch of a hooked process: nothing is ever blind */
};

struct coverage;

struct coverage *coverage_new(enum coverage_subject subject);
/* Gives KFD's profiler lock back.  Takes NULL. */
void coverage_free(struct coverage *coverage);

/*
 * Adds a device: a partition or a GPU, as the gpu_ids of its KFD nodes.  One with
 * none is always blind.  Devices are numbered from 0 in the order of these calls.
 */
void coverage_add(struct coverage *coverage, const __u32 *kfd_ids, unsigned int n);

/*
 * Opts in every queue on the devices, with KFD's profiler ioctl.  Returns NULL, or
 * why it could not, in which case it holds nothing.  It prints nothing.
 */
const char *coverage_take_profiler(struct coverage *coverage);

/* Notes who has queues now. */
void coverage_look(struct coverage *coverage);
/* Starts a new interval: forgets the processes that have no queues any more. */
void coverage_restart(struct coverage *coverage);
void coverage_restart_device(struct coverage *coverage, unsigned int device);
/* Starts afresh, just before a command is launched. */
void coverage_begin_command(struct coverage *coverage);

/* Whether, in this interval, a per-wave count of @device may have missed work. */
bool coverage_is_blind(const struct coverage *coverage, unsigned int device);
/*
 * "blind: ...", "shared: ..." or NULL, for a count that is or is not PLAN_GATED.
 * The text lasts until the next call.
 */
const char *coverage_note(struct coverage *coverage, unsigned int device, bool gated);

/* For the hook's server: @pid loaded the hook, which does or does not cover it. */
void coverage_set_hooked(struct coverage *coverage, pid_t pid, bool covered);

#endif /* PMCCTL_COVERAGE_H */
