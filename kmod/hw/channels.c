// SPDX-License-Identifier: GPL-2.0
/*
 * The self-test's search for the L2 channels of a chip that lacks some.
 *
 * AMD does not say whether those that remain keep their numbers or are numbered from
 * 0, nor what answers for one that is absent.  So each number gets a select of its own,
 * and those that give it back are channels.  Two numbers that reach one channel cannot
 * both do that.
 */
#include "hw.h"

/* Numbers to try in one burst, at three accesses each. */
#define STEP	16

static unsigned int end_of_step(const struct pmc_hw *hw, const struct pmc_trial *trial)
{
	return min(trial->next + STEP, hw->shape.channel_numbers);
}

static u32 steer_to(struct pmc_hw *hw, const struct pmc_trial *trial, unsigned int number)
{
	u32 index = PMC_INDEX(0, 0, number) | PMC_INDEX_ALL_SES | PMC_INDEX_ALL_SHS;

	pmc_steer_afresh(hw, trial->xcc, index);
	return index;
}

static bool moved(struct pmc_hw *hw, const struct pmc_trial *trial, u32 index)
{
	return pmc_read(hw, trial->xcc, hw->shape.arch->index_reg) != index;
}

static u32 mark(const struct pmc_trial *trial, unsigned int number)
{
	return pmc_field(trial->block->desc->slots->select_mask, number + 1);
}

/* Each of these two takes up at trial->next, and has passed when no number is left. */
u32 pmc_trial_mark_channels(struct pmc_hw *hw, struct pmc_trial *trial)
{
	const struct pmc_slot_desc *slot = trial->block->desc->slots;
	unsigned int end = end_of_step(hw, trial);

	for (; trial->next < end; trial->next++) {
		u32 index = steer_to(hw, trial, trial->next);

		pmc_write(hw, trial->xcc, slot->select, mark(trial, trial->next));
		if (moved(hw, trial, index))
			return AMDGPU_PMC_GAP_FAULT;
	}
	trial->passed = end == hw->shape.channel_numbers;
	return 0;
}

u32 pmc_trial_find_channels(struct pmc_hw *hw, struct pmc_trial *trial)
{
	const struct pmc_slot_desc *slot = trial->block->desc->slots;
	unsigned int end = end_of_step(hw, trial);

	for (; trial->next < end; trial->next++) {
		u32 index = steer_to(hw, trial, trial->next);

		if ((pmc_read(hw, trial->xcc, slot->select) & slot->select_mask) ==
		    mark(trial, trial->next))
			trial->answered |= BIT(trial->next);
		if (moved(hw, trial, index))
			return AMDGPU_PMC_GAP_FAULT;
	}
	trial->passed = end == hw->shape.channel_numbers;
	return 0;
}
