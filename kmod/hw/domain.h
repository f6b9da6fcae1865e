/* SPDX-License-Identifier: GPL-2.0 */
/* Sets of an architecture's domains, as bit masks. */
#ifndef PMC_DOMAIN_H
#define PMC_DOMAIN_H

#include "counter.h"
#include "hw.h"

#define pmc_for_each_domain(d, domains)	for_each_set_bit(d, &(domains), PMC_MAX_DOMAINS)

static inline const struct pmc_domain_desc *pmc_domain(const struct pmc_hw *hw, unsigned int d)
{
	return &hw->shape.arch->domains[d];
}

static inline unsigned long pmc_domains_with(const struct pmc_hw *hw, unsigned long domains,
					     u8 flag)
{
	unsigned long found = 0;
	unsigned int d;

	pmc_for_each_domain(d, domains)
		if (pmc_domain(hw, d)->flags & flag)
			found |= BIT(d);
	return found;
}

/* Those that have a state to set. */
static inline unsigned long pmc_domains_switched(const struct pmc_hw *hw, unsigned long domains)
{
	return domains & ~pmc_domains_with(hw, domains, PMC_DOMAIN_FREE_RUNNING);
}

static inline unsigned long pmc_domains_of(const struct pmc_hw *hw,
					   const struct pmc_selection *selection)
{
	const struct pmc_block *block;
	unsigned long domains = 0;

	pmc_for_each_block(block, hw->blocks)
		if (selection->used[block->desc->id])
			domains |= BIT(block->desc->domain);
	return domains;
}

/* Streaming counters have a state of their own in the same register, which is 1 while they run. */
static inline bool pmc_domain_streams(const struct pmc_domain_desc *domain, u32 state)
{
	return domain->stream_mask &&
	       (state & domain->stream_mask) == pmc_field(domain->stream_mask, 1);
}

/* Does @state show that somebody has started it? */
static inline bool pmc_domain_counts(const struct pmc_domain_desc *domain, u32 state)
{
	return pmc_domain_streams(domain, state) ||
	       (!(domain->flags & PMC_DOMAIN_RESTS_RUNNING) &&
		!((state ^ domain->start) & domain->state_mask));
}

#endif /* PMC_DOMAIN_H */
