/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMC_BURST_H
#define PMC_BURST_H

#include <linux/types.h>

/* The most accesses in one burst from process context. */
#define PMC_BURST_BUDGET	64

/* GRBM_GFX_INDEX */
#define PMC_INDEX(se, sh, unit)	((se) << 16 | (sh) << 8 | (unit))
#define PMC_INDEX_ALL_SHS	0x20000000u
#define PMC_INDEX_ALL_UNITS	0x40000000u
#define PMC_INDEX_ALL_SES	0x80000000u
#define PMC_INDEX_BROADCAST	(PMC_INDEX_ALL_SES | PMC_INDEX_ALL_SHS | PMC_INDEX_ALL_UNITS)

struct pmc_hw;

/* Under hw_lock. */
struct pmc_burst {
	unsigned int accesses;	/* so far in this burst */
	unsigned int xcc;	/* the only one that may be steered */
	u32 index;		/* and where to */
	u32 resets;		/* amdgpu's count, when last seen */
	u32 partition_xccs;	/* likewise */
	bool needs_clock;	/* also take amdgpu's clock mutex; written under both locks */
};

/* Does the accesses.  Returns 0, or the AMDGPU_PMC_GAP_* that has cost us the counters. */
typedef u32 (*pmc_burst_fn)(struct pmc_hw *hw, void *arg);

u32 pmc_burst(struct pmc_hw *hw, pmc_burst_fn fn, void *arg);
u32 pmc_burst_direct(struct pmc_hw *hw, pmc_burst_fn fn, void *arg);

u32 pmc_read(struct pmc_hw *hw, unsigned int xcc, u32 reg);
void pmc_write(struct pmc_hw *hw, unsigned int xcc, u32 reg, u32 value);
void pmc_steer(struct pmc_hw *hw, unsigned int xcc, u32 index);
void pmc_steer_again(struct pmc_hw *hw);
bool pmc_still_steered(struct pmc_hw *hw);

#endif /* PMC_BURST_H */
