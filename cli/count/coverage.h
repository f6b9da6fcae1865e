/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Whose work a count holds.  Any count is "shared" if it holds the work of a process
 * that was not asked about.  Where the module does not opt every queue in, a per-wave
 * count is "blind" if some process's queues did not opt in by themselves.
 *
 * KFD's list of queues can only be polled, so a process that comes and goes
 * between two looks is missed.  Work outside KFD is not in that list; the module's
 * samples tell of it.
 */
#ifndef PMCCTL_COVERAGE_H
#define PMCCTL_COVERAGE_H

#include "gpu/device.h"
#include "marks.h"

/* Whose work is wanted. */
enum coverage_subject {
	COVERAGE_EVERYONE,	/* nothing is ever shared */
	COVERAGE_COMMAND,	/* our descendants */
	COVERAGE_DISPATCH,	/* one dispatch of a hooked process: nothing is ever blind */
};

struct coverage;

/* @devices must outlive it.  The other functions take an index into them. */
struct coverage *coverage_new(enum coverage_subject subject, const struct device *devices,
			      unsigned int n);
/* Takes NULL. */
void coverage_free(struct coverage *coverage);

/* Starts afresh, just before a pass. */
void coverage_begin(struct coverage *coverage);
/* Notes who has queues now. */
void coverage_look(struct coverage *coverage);
/* The same, unless that was done a moment ago.  Call it at every tick of a wait. */
void coverage_poll(struct coverage *coverage);
/* The time since the last look went into sampling.  If that was slow, the gaps will say why. */
void coverage_excuse(struct coverage *coverage);

/* Adds the marks that @device's counts have earned from the time @since to the last look. */
void coverage_mark(const struct coverage *coverage, unsigned int device, __u64 since,
		   struct marks *marks);
/* Whether @device has had any queue since coverage_begin(). */
bool coverage_saw_queue(const struct coverage *coverage, unsigned int device);
/* Frees what is known of processes that had gone by the time @before. */
void coverage_forget(struct coverage *coverage, __u64 before);

/* In a PID namespace, only the hook can tell the command's processes from others. */
bool coverage_needs_hook(const struct coverage *coverage);

/* What the hook's server learns of a process. */
enum coverage_news {
	COVERAGE_HOOKED,	/* it has loaded the hook */
	COVERAGE_OPTED_IN,	/* it has just made a queue, and waits for an answer */
	COVERAGE_FAILED,	/* the hook misses some of its work */
	COVERAGE_ODD_PACKETS,	/* it submits packets that may be dispatches of a new kind */
	COVERAGE_UNHOOKED,	/* it has ended, shut ROCm down, or run another program */
};

void coverage_tell(struct coverage *coverage, pid_t pid, enum coverage_news news);
/* The hook knows of this many compute queues of @pid. */
void coverage_tell_census(struct coverage *coverage, pid_t pid, unsigned int queues);

/* Whether KFD has listed a queue of @pid that its hook did not know of. */
bool coverage_has_unseen_queue(const struct coverage *coverage, pid_t pid);
/* The same, or odd packets. */
bool coverage_has_unseen(const struct coverage *coverage, pid_t pid);
/* A process of the command that had queues, and no hook that worked; or 0. */
pid_t coverage_find_missed(const struct coverage *coverage);

#endif /* PMCCTL_COVERAGE_H */
