/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMC_KIQ_H
#define PMC_KIQ_H

#include <linux/types.h>

#define PMC_KIQ_MAX_OPS		192

struct pmc_amdgpu;

/* Register accesses for one XCC's command processor to make, in order. */
struct pmc_kiq_batch {
	struct pmc_kiq_op {
		u32 reg;
		u32 value;
		u32 *result;	/* NULL for a write */
	} ops[PMC_KIQ_MAX_OPS];
	unsigned int n_ops;
	unsigned int n_reads;
	bool nudge;		/* instead of accesses, a little work to move the clock */
};

/* The last batch that was sent to one XCC.  It cannot be withdrawn. */
struct pmc_kiq_ticket {
	u64 start;		/* the ring's write pointer before it */
	u32 header;		/* its first dword; 0 once it is known to be done */
};

bool pmc_kiq_has_room(const struct pmc_kiq_batch *batch, unsigned int reads, unsigned int writes);
void pmc_kiq_add(struct pmc_kiq_batch *batch, u32 reg, u32 value, u32 *result);
void pmc_kiq_clear(struct pmc_kiq_batch *batch);

/* With interrupts off, and amdgpu's reset semaphore and steering mutexes held. */
int pmc_kiq_submit(struct pmc_amdgpu *amdgpu, unsigned int xcc, const struct pmc_kiq_batch *batch,
		   struct pmc_kiq_ticket *ticket);
int pmc_kiq_collect(struct pmc_amdgpu *amdgpu, unsigned int xcc, const struct pmc_kiq_batch *batch,
		    struct pmc_kiq_ticket *ticket);

#endif /* PMC_KIQ_H */
