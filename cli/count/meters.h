/* SPDX-License-Identifier: GPL-2.0 */
/* A spec on the chosen devices: a plan for each, counted one pass at a time. */
#ifndef PMCCTL_METERS_H
#define PMCCTL_METERS_H

#include "coverage.h"
#include "group.h"
#include "lib/wait.h"

struct meter {
	const struct device *device;
	struct plan *plan;
	const struct plan_pass *pass;	/* NULL while it sits out a pass that its plan lacks */
	struct reading reading;		/* between its last two reads, with every mark */
	double time;			/* of the last read, in seconds since the baseline */

	/* Private. */
	struct group *group;
	struct firmware_meter *firmware;	/* NULL unless the pass needs it */
	__u64 began, since;
	bool stale;
};

struct meters {
	struct machine machine;
	struct device *devices;		/* the machine's */
	struct meter *each;
	unsigned int n;
	unsigned int n_passes;		/* of the longest plan */
	enum coverage_subject subject;
	struct coverage *coverage;
	struct waiter waiter;		/* calls meters_poll() */
};

/*
 * Chooses the devices, and plans @spec for each.  With no @spec there are no plans, and
 * only the coverage is of use.  @join is that of devices_choose().  Returns an exit
 * status.  Call meters_close() in any case.
 */
int meters_open(struct meters *meters, const struct choice *choice, struct spec *spec,
		enum coverage_subject subject, bool join);
void meters_close(struct meters *meters);

/* Drops all passes but @pass.  Here and below, they count from 0. */
void meters_keep_pass(struct meters *meters, unsigned int pass);

/*
 * Takes the slots for @pass.  If others hold them, it says who, and waits for up to
 * @patience nanoseconds, or until pmcctl is asked to stop.
 */
int meters_open_pass(struct meters *meters, unsigned int pass, enum amdgpu_pmc_class class,
		     __u64 patience);
void meters_close_pass(struct meters *meters);
/*
 * Moves meter @i to @pass, ready for a baseline.  A GPU's partitions share its slots, so
 * those that are in another pass give theirs up until they are moved too.  While others
 * hold the slots, its readings are marked as not counted.
 */
int meters_move_one(struct meters *meters, unsigned int i, unsigned int pass);

/* Starts counting. */
int meters_baseline(struct meters *meters);
/* Warns of each GPU that was not counting at the last read. */
void meters_warn_not_counting(const struct meters *meters);
/* Give every meter, or meter @i, a new reading. */
int meters_read(struct meters *meters);
int meters_read_one(struct meters *meters, unsigned int i);

/* For the waits between reads, in which the GPUs' users and firmware must be watched. */
void meters_poll(void *meters);

#endif /* PMCCTL_METERS_H */
