/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMC_GROUP_H
#define PMC_GROUP_H

#include <linux/list.h>

#include "hw/cells.h"
#include "window.h"

/* Claims that get their slots together. */
struct pmc_group {
	struct pmc_sched *sched;
	enum amdgpu_pmc_class class;
	bool on_request;

	/* Under the GPU's mutex. */
	bool waiting;			/* it has been denied slots since it last got them */

	/* Written under both of the GPU's locks. */
	struct list_head node;		/* in sched->groups[class], or sched->orphans */
	struct list_head claims;	/* in the order of opening */
	unsigned int n_claims;
	unsigned int n_gated;		/* those that are gated, unless it is on request */
	unsigned int n_ring_blind;	/* those whose rings_are_gap */
	u64 max_age;			/* of a window: the least that any claim allows */
	bool placed;			/* its selects are the ones programmed */
	bool orphan;

	/* Under hw_lock. */
	unsigned int n_on;		/* claims that should be counting */
};

/* What one open event needs of the hardware, and what it has counted. */
struct pmc_claim {
	struct pmc_counters counters;	/* the slot is written under both of the GPU's locks */
	u16 selector;
	u8 accum;
	u8 stage;			/* the mask that it needs; 0 if any will do */

	bool gated;			/* it sees only queues that have opted in */
	bool rings_are_gap;		/* it loses the time in which amdgpu's rings ran */
	struct pmc_group *group;
	struct list_head node;		/* in group->claims; written under both locks */
	struct pmc_window window;	/* under hw_lock */
};

void pmc_group_add(struct pmc_group *group, struct pmc_claim *claim);
void pmc_group_remove(struct pmc_claim *claim);
int pmc_group_check(const struct pmc_group *group, const struct pmc_claim *claim);
void pmc_groups_orphan(struct pmc_sched *sched);

#endif /* PMC_GROUP_H */
