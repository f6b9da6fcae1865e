/* SPDX-License-Identifier: GPL-2.0 */
/* What fits in one pass.  The module decides the same way when a group is opened. */
#ifndef PMCCTL_SLOTS_H
#define PMCCTL_SLOTS_H

#include "target.h"

/* What a slot counts, on all of its block's instances. */
struct counter {
	__u16 selector;
	__u8 block;
	__u8 accum;	/* enum amdgpu_pmc_accum */
	__u8 stage;	/* the stage mask that it needs; 0 if any will do */
};

/* Counters that must share a pass: sorted, and distinct. */
struct need {
	struct counter *counters;
	unsigned int n;
};

struct slots {
	/* Counters are only ever appended, so a copy of this part undoes an addition. */
	struct slots_use {
		__u8 used[__AMDGPU_PMC_BLOCK_COUNT];
		__u8 n[__AMDGPU_PMC_BLOCK_COUNT];
		__u8 stage;
	} use;
	struct counter counters[__AMDGPU_PMC_BLOCK_COUNT][PMC_MAX_SLOTS];
};

int counter_compare(const void *a, const void *b);
int need_compare(const struct need *a, const struct need *b);
/* Makes a need of any list of counters. */
void need_normalize(struct need *need);
/* The slots that it takes in @block. */
unsigned int need_slots(const struct need *need, unsigned int block);

/* The first block of which it needs more slots than @target has, or NULL. */
const struct pmc_block_desc *need_overflow(const struct need *need, const struct target *target);
/* Returns how many more slots are in use, or -1, with nothing changed, if it does not fit. */
int slots_add(struct slots *slots, const struct target *target, const struct need *need);

#endif /* PMCCTL_SLOTS_H */
