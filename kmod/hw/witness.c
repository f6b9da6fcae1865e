// SPDX-License-Identifier: GPL-2.0
/*
 * Evidence that the counters were running and readable when they were read.
 *
 * A counter that is stopped, asleep or not latched reads just like one that had
 * nothing to count.  So a clock counts beside the events on every XCC.  It must
 * have risen at each latch, and must still be there after the values are read.
 *
 * A clock may stop while the GPU is idle.  Where a nudge has shown that this is
 * why it stood still, it is enough that it keeps its value.
 */
#include <linux/delay.h>
#include <linux/moduleparam.h>

#include "domain.h"
#include "owner.h"

static unsigned int latch_delay_us;
module_param(latch_delay_us, uint, 0644);
MODULE_PARM_DESC(latch_delay_us, "Wait at least this long after a latch (0 to 1000)");

static bool can_hold_clock(const struct pmc_block_desc *desc, unsigned int slot,
			   const struct pmc_selection *selection)
{
	return slot >= selection->used[desc->id] ||
	       selection->selector[desc->id][slot] == desc->clock;
}

/*
 * Take the first block with a clock that the selection has too, or else leaves a
 * slot for.  The slot is the block's last, which new events will need last.
 */
void pmc_witness_choose(struct pmc_hw *hw, const struct pmc_selection *selection)
{
	const struct pmc_block_desc *desc, *blocks = hw->shape.arch->blocks;
	unsigned long domains = pmc_domains_of(hw, selection);
	unsigned int slot;

	hw->witness = (struct pmc_witness){};
	for (desc = blocks; desc < blocks + hw->shape.arch->n_blocks; desc++) {
		if (!desc->has_clock || !(domains & BIT(desc->domain)) ||
		    !pmc_block_answers_unsteered(&hw->blocks[desc->id], 0) ||
		    !pmc_hw_can_count(hw, desc))
			continue;

		for (slot = 0; slot < selection->used[desc->id]; slot++)
			if (can_hold_clock(desc, slot, selection))
				break;
		if (slot == desc->n_slots)
			continue;

		hw->witness.desc = desc;
		hw->witness.slot = slot < selection->used[desc->id] ? slot : desc->n_slots - 1;
		return;
	}
}

/* Could the clock stay where it is, beside @selection? */
bool pmc_witness_fits(const struct pmc_hw *hw, const struct pmc_selection *selection)
{
	return hw->witness.desc && can_hold_clock(hw->witness.desc, hw->witness.slot, selection);
}

static bool clock_stops(const struct pmc_hw *hw)
{
	return hw->findings.features & AMDGPU_PMC_FEATURE_CLOCK_STOPS;
}

static unsigned long never_moved(const struct pmc_hw *hw, unsigned long xccs)
{
	unsigned int xcc;

	for_each_set_bit(xcc, &xccs, PMC_MAX_XCCS)
		if (hw->witness.clock[xcc])
			xccs &= ~BIT(xcc);
	return xccs;
}

/**
 * pmc_witness_vouches() - is there evidence that some counters were running?
 * @hw: counting, with hw_lock held
 * @counters: as last read
 * @xccs: that they are on
 *
 * The clock speaks for the blocks that share its switch, unless the self-test could
 * not check that on the L2.  Any other counter, and any that the tables doubt, has
 * to have been seen to count something before a zero from it is believed.
 *
 * Return: whether the time up to their last read may be called covered.
 */
bool pmc_witness_vouches(const struct pmc_hw *hw, const struct pmc_counters *counters,
			 unsigned long xccs)
{
	const struct pmc_block_desc *desc = counters->desc, *clock = hw->witness.desc;
	bool beside = clock && clock->domain == desc->domain;
	unsigned long seen = hw->findings.seen[desc->id];

	if (pmc_domain(hw, desc->domain)->flags & PMC_DOMAIN_FREE_RUNNING)
		return true;
	if (beside && never_moved(hw, xccs))
		return false;
	if (counters->slot >= desc->n_slots - desc->unproven)
		return seen >> (desc->n_slots - desc->unproven);
	return seen || (beside && !hw->findings.l2_untested);
}

/* The XCCs whose clock has yet to show that counters have more than 32 bits. */
unsigned long pmc_witness_young(const struct pmc_hw *hw)
{
	unsigned long xccs = 0;
	unsigned int xcc;

	for (xcc = 0; hw->witness.desc && xcc < hw->shape.xccs; xcc++)
		if (hw->witness.clock[xcc] <= U32_MAX)
			xccs |= BIT(xcc);
	return xccs;
}

/* With no steering, the block's first instance answers. */
void pmc_witness_fetch(struct pmc_hw *hw, unsigned int xcc)
{
	struct pmc_witness *witness = &hw->witness;
	const struct pmc_slot_desc *regs;

	if (!witness->desc)
		return;

	regs = &witness->desc->slots[witness->slot];
	pmc_steer(hw, xcc, PMC_INDEX_BROADCAST);
	pmc_fetch(hw, xcc, regs->lo, &witness->words[xcc][0]);
	if (regs->hi)
		pmc_fetch(hw, xcc, regs->hi, &witness->words[xcc][1]);
}

static u64 fetched(const struct pmc_witness *witness, unsigned int xcc)
{
	return pmc_counter_value(witness->desc, witness->words[xcc][0], witness->words[xcc][1]);
}

/* A LO of all ones may be true, but is far more likely to be a read that failed. */
static bool is_impossible(const struct pmc_witness *witness, unsigned int xcc)
{
	u64 now = fetched(witness, xcc);

	return witness->words[xcc][0] == U32_MAX || pmc_counter_is_full(witness->desc, now) ||
	       (now && witness->clock[xcc] &&
		pmc_counter_fell(witness->desc, witness->clock[xcc], now));
}

/* Read the clocks of @xccs, and take out of that set those that give evidence. */
static u32 look(struct pmc_hw *hw, unsigned long *xccs)
{
	struct pmc_witness *witness = &hw->witness;
	unsigned int xcc;
	u32 gap;

	for_each_set_bit(xcc, xccs, PMC_MAX_XCCS)
		pmc_witness_fetch(hw, xcc);
	gap = pmc_flush(hw);
	if (gap)
		return gap;

	for_each_set_bit(xcc, xccs, PMC_MAX_XCCS) {
		u64 now = fetched(witness, xcc);

		if (is_impossible(witness, xcc))
			return pmc_owner_blame(hw, xcc);
		if (now && (now != witness->clock[xcc] || clock_stops(hw))) {
			witness->clock[xcc] = now;
			*xccs &= ~BIT(xcc);
		}
	}
	return 0;
}

static void latch(struct pmc_hw *hw, unsigned long xccs, u64 *stamps)
{
	unsigned int delay = clamp(READ_ONCE(latch_delay_us), hw->findings.latch_us,
				   PMC_MAX_LATCH_US);
	unsigned int xcc;

	for_each_set_bit(xcc, &xccs, PMC_MAX_XCCS) {
		hw->cells->latched[xcc] = 0;
		stamps[xcc] = pmc_stamp(hw);
		pmc_perfmon_latch(hw, xcc);
	}
	if (delay && !pmc_flush(hw))
		udelay(delay);
}

/* The latch may be slower than the self-test saw.  If so, wait that long from now on. */
static u32 wait_for_latch(struct pmc_hw *hw, unsigned long *xccs)
{
	unsigned int wait, waited = hw->findings.latch_us;
	u32 gap = 0;

	for (wait = PMC_FIRST_WAIT_US; !gap && *xccs && wait < PMC_MAX_LATCH_US; wait *= 2) {
		udelay(wait);
		waited += wait;
		gap = look(hw, xccs);
		if (!*xccs)
			hw->findings.latch_us = min(waited, PMC_MAX_LATCH_US);
	}
	return gap;
}

static u32 demand_evidence(struct pmc_hw *hw, unsigned long xccs, u64 *stamps)
{
	u32 gap = look(hw, &xccs);

	if (!gap && !clock_stops(hw))
		gap = wait_for_latch(hw, &xccs);
	if (gap || !xccs)
		return gap;

	/*
	 * With no way to wake the GPU, a clock that has not moved yet may just be
	 * idle.  Then the values are as they started, and no time is vouched for.
	 */
	if (!pmc_nudge(hw, xccs))
		return clock_stops(hw) && never_moved(hw, xccs) == xccs ?
		       pmc_flush(hw) : AMDGPU_PMC_GAP_FAULT;

	latch(hw, xccs, stamps);
	gap = look(hw, &xccs);
	if (gap || xccs)
		return gap ?: AMDGPU_PMC_GAP_FAULT;
	hw->findings.features |= AMDGPU_PMC_FEATURE_CLOCK_STOPS;
	return 0;
}

/*
 * A self-test that saw no clock run could not tell an idle GPU from a latch that shows too late.
 * With the second, the clock first moves between two latches, and every read would be one behind.
 */
static u32 rule_out_late_latch(struct pmc_hw *hw, unsigned long xccs)
{
	unsigned long before = never_moved(hw, xccs), after = before;

	if (!hw->witness.desc || (hw->findings.features & AMDGPU_PMC_FEATURE_COUNTS))
		return 0;
	return look(hw, &after) ?: after != before ? AMDGPU_PMC_GAP_FAULT : 0;
}

/**
 * pmc_witness_latch() - latch the counters, and see that it took effect
 * @hw: counting, in a burst
 * @xccs: which
 *
 * Return: 0, and then cells->latched[] has the new stamps; or an AMDGPU_PMC_GAP_*.
 */
u32 pmc_witness_latch(struct pmc_hw *hw, unsigned long xccs)
{
	u64 stamps[PMC_MAX_XCCS];
	unsigned int xcc;
	u32 gap;

	gap = pmc_owner_check(hw, xccs, 0) ?: rule_out_late_latch(hw, xccs);
	if (gap)
		return gap;

	if (hw->witness.desc && clock_stops(hw) && never_moved(hw, xccs))
		pmc_nudge(hw, never_moved(hw, xccs));
	pmc_hw_watch_rings(hw);
	latch(hw, xccs, stamps);
	gap = pmc_core_check(hw);
	if (!gap)
		gap = hw->witness.desc ? demand_evidence(hw, xccs, stamps) : pmc_flush(hw);
	if (gap)
		return gap;

	pmc_hw_watch_rings(hw);
	for_each_set_bit(xcc, &xccs, PMC_MAX_XCCS)
		hw->cells->latched[xcc] = stamps[xcc];
	return 0;
}

/* Were the XCCs still awake, and not restarted, when pmc_witness_fetch() read their clocks? */
u32 pmc_witness_confirm(struct pmc_hw *hw, unsigned long xccs)
{
	const struct pmc_witness *witness = &hw->witness;
	unsigned int xcc;

	for_each_set_bit(xcc, &xccs, witness->desc ? PMC_MAX_XCCS : 0)
		if (is_impossible(witness, xcc) || (witness->clock[xcc] && !fetched(witness, xcc)))
			return pmc_owner_blame(hw, xcc);
	return 0;
}
