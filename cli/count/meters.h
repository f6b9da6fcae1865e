/* SPDX-License-Identifier: GPL-2.0 */
/* A spec on the chosen devices: a plan for each, counted one pass at a time. */
#ifndef PMCCTL_METERS_H
#define PMCCTL_METERS_H

#include "dispatch/session.h"
#include "gpu/device.h"
#include "group.h"

/* KFD's nodes have new ids then, so that no queue is seen, and partitions are other XCCs. */
#define METER_NOTE_STALE \
	"stale: the partition mode has changed since the start, so this may be blind or shared"

struct meter {
	const struct device *device;
	struct plan *plan;
	const struct plan_pass *pass;	/* NULL while it sits out a pass that its plan lacks */
	struct group *group;
	__u64 began;			/* when the pass's baseline was latched */
	bool stale;
	char note[GROUP_NOTE_SIZE + sizeof("; " METER_NOTE_STALE)];
};

struct meters {
	struct machine machine;
	struct device *devices;
	struct meter *each;
	unsigned int n;
	unsigned int n_passes;		/* of the longest plan */
	struct session *session;	/* the caller makes and closes it */
	struct session_device *session_devices;
};

/* Returns an exit status.  Call meters_close() in any case.  @join is select_devices()'s. */
int meters_open(struct meters *meters, const struct choice *choice, struct spec *spec, bool join);
void meters_close(struct meters *meters);

/* For session_new(): the devices, and the way to sample them. */
struct session_setup meters_session_setup(struct meters *meters);

/* Takes the slots for @pass, which counts from 0. */
int meters_open_pass(struct meters *meters, unsigned int pass, enum amdgpu_pmc_class class);
/* Starts counting. */
int meters_baseline(struct meters *meters);
int meters_sample(struct meters *meters);
void meters_close_pass(struct meters *meters);

/*
 * Gives a record, from @pool, for each value of device @i's pass, over the time between
 * its last two samples.  @remark, unless NULL, is added to every note.
 */
struct record *meters_records(struct meters *meters, unsigned int i, struct pool *pool,
			      const char *remark);

#endif /* PMCCTL_METERS_H */
