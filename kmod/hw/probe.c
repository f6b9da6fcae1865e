// SPDX-License-Identifier: GPL-2.0
/*
 * Two things that AMD does not publish, found out on the device.
 *
 * Do registers read back as written?  If not, they cannot show us another
 * profiler.
 *
 * Does a read obey the index while the broadcast bits are set?  If so we steer
 * that way, and the writers that take no lock (watchpoints, soft recovery,
 * firmware) still reach every instance.  If not, every instance would silently
 * read as the first.
 */
#include "hw.h"
#include "probe.h"

#define ALL_FEATURES	(AMDGPU_PMC_FEATURE_READBACK | AMDGPU_PMC_FEATURE_BROADCAST_READ)

/* No bit in common, in case a broadcast read ORs the instances together. */
#define COMMON_SELECTOR	1
#define MARKED_SELECTOR	2

static bool reads_marked(struct pmc_hw *hw, const struct pmc_block_desc *desc)
{
	return (pmc_read(hw, 0, desc->slots[0].select) & desc->max_selector) == MARKED_SELECTOR;
}

/* Give one instance a select of its own, and look for it both ways. */
static u32 probe_block(struct pmc_hw *hw, const struct pmc_block_desc *desc, u32 index)
{
	const struct pmc_slot_desc *slot = &desc->slots[0];
	u32 features = 0;

	pmc_steer(hw, 0, PMC_INDEX_BROADCAST);
	pmc_write(hw, 0, slot->select, slot->select_or | COMMON_SELECTOR);
	pmc_steer(hw, 0, index);
	pmc_write(hw, 0, slot->select, slot->select_or | MARKED_SELECTOR);

	if (reads_marked(hw, desc) && pmc_still_steered(hw)) {
		features = AMDGPU_PMC_FEATURE_READBACK;
		pmc_steer(hw, 0, index | PMC_INDEX_BROADCAST);
		if (reads_marked(hw, desc))
			features |= AMDGPU_PMC_FEATURE_BROADCAST_READ;
	}

	pmc_steer(hw, 0, PMC_INDEX_BROADCAST);
	pmc_write(hw, 0, slot->select, 0);
	return features;
}

/**
 * pmc_probe() - try one block of each scope, on the first XCC
 * @hw: in a burst
 * @halted: the domains that are in reset, and have no selects yet
 *
 * Return: AMDGPU_PMC_FEATURE_*; none if @halted has no block that is steered.
 */
u32 pmc_probe(struct pmc_hw *hw, unsigned long halted)
{
	const struct pmc_block *block;
	u32 features = ALL_FEATURES;
	unsigned long tried = 0;

	pmc_for_each_block(block, hw->blocks) {
		const struct pmc_block_desc *desc = block->desc;
		unsigned int last = find_last_bit(block->present, pmc_block_per_xcc(block));
		u32 index = pmc_topology_index(&hw->shape, block, last);

		if (!(halted & BIT(desc->domain)) || (tried & BIT(desc->scope)) ||
		    last == pmc_block_per_xcc(block) || !(index & ~PMC_INDEX_BROADCAST))
			continue;
		tried |= BIT(desc->scope);
		features &= probe_block(hw, desc, index);
	}
	return tried ? features | AMDGPU_PMC_FEATURE_PROBED : 0;
}
