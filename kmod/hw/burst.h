/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMC_BURST_H
#define PMC_BURST_H

#include <linux/types.h>

/* The most accesses by the CPU in one burst from process context. */
#define PMC_BURST_BUDGET	64

/* How long a perf callback waits for amdgpu to let go of a lock on another CPU. */
#define PMC_DIRECT_SPIN_US	100

struct pmc_hw;

/* Under hw_lock. */
struct pmc_burst {
	u32 resets;		/* amdgpu's count, when last seen */
	u32 partition_xccs;	/* likewise */
	bool needs_clock;	/* also take amdgpu's clock mutex; written under both locks */
	bool overdue;		/* the last wait for the locks was in vain; under the GPU's mutex */
};

/* Does the accesses.  Returns 0, or the AMDGPU_PMC_GAP_* that has cost us the counters. */
typedef u32 (*pmc_burst_fn)(struct pmc_hw *hw, void *arg);

u32 pmc_burst(struct pmc_hw *hw, pmc_burst_fn fn, void *arg);
u32 pmc_burst_direct(struct pmc_hw *hw, pmc_burst_fn fn, void *arg);

#endif /* PMC_BURST_H */
