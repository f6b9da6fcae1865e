/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMC_WITNESS_H
#define PMC_WITNESS_H

#include "selection.h"

/* The longest that a latch may take to show. */
#define PMC_MAX_LATCH_US	1000u

/* Waiting for one starts with this, and doubles. */
#define PMC_FIRST_WAIT_US	8u

/* What pmc_witness_fetch() takes. */
#define PMC_WITNESS_READS	2

struct pmc_counters;
struct pmc_hw;

/* A clock that counts beside the events.  Under hw_lock. */
struct pmc_witness {
	const struct pmc_block_desc *desc;	/* NULL if there is none */
	unsigned int slot;
	u64 clock[PMC_MAX_XCCS];		/* at the last latch; 0 until it has moved */
	u32 words[PMC_MAX_XCCS][2];		/* as just read */
};

void pmc_witness_choose(struct pmc_hw *hw, const struct pmc_selection *selection);
bool pmc_witness_fits(const struct pmc_hw *hw, const struct pmc_selection *selection);
bool pmc_witness_vouches(const struct pmc_hw *hw, const struct pmc_counters *counters,
			 unsigned long xccs);
unsigned long pmc_witness_young(const struct pmc_hw *hw);

/* In a burst. */
u32 pmc_witness_latch(struct pmc_hw *hw, unsigned long xccs);
void pmc_witness_fetch(struct pmc_hw *hw, unsigned int xcc);
u32 pmc_witness_confirm(struct pmc_hw *hw, unsigned long xccs);

#endif /* PMC_WITNESS_H */
