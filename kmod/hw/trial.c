// SPDX-License-Identifier: GPL-2.0
/*
 * The steps of the self-test.  Each asks the chip something that AMD does not
 * publish, in slot 0 of one block, and leaves the counters in reset.
 */
#include <linux/delay.h>
#include <linux/timekeeping.h>

#include "domain.h"

/* No bit in common, in case a broadcast read ORs the instances together. */
#define COMMON_SELECTOR		1
#define MARKED_SELECTOR		2

/* Where it is not the clock, this counts nothing, or at least far less. */
#define QUIET_SELECTOR		0

/* Of a steered access, in case firmware moves the index. */
#define TRIES			4

static u32 index_of(const struct pmc_hw *hw, const struct pmc_trial *trial, unsigned int inst)
{
	return pmc_topology_index(&hw->shape, trial->block, inst);
}

static void write_selector(struct pmc_hw *hw, const struct pmc_trial *trial, u32 index,
			   u16 selector)
{
	const struct pmc_slot_desc *slot = trial->block->desc->slots;

	pmc_steer_afresh(hw, trial->xcc, index);
	pmc_write(hw, trial->xcc, slot->select,
		  slot->select_or | pmc_field(slot->select_mask, selector));
}

static u32 read_selector(struct pmc_hw *hw, const struct pmc_trial *trial, u32 index)
{
	const struct pmc_slot_desc *slot = trial->block->desc->slots;

	pmc_steer(hw, trial->xcc, index);
	return (pmc_read(hw, trial->xcc, slot->select) & slot->select_mask) >>
	       __ffs(slot->select_mask);
}

static void write_state(struct pmc_hw *hw, const struct pmc_trial *trial, u32 state)
{
	if (hw->shape.arch->flags & PMC_ARCH_STRICT_INDEX)
		pmc_steer(hw, trial->xcc, PMC_INDEX_BROADCAST);
	pmc_write(hw, trial->xcc, pmc_domain(hw, trial->block->desc->domain)->reg, state);
}

/* Gives 0 if the index will not stay put, and sets @gap if the device does not answer. */
static u64 read_count(struct pmc_hw *hw, const struct pmc_trial *trial, unsigned int inst, u32 *gap)
{
	const struct pmc_block_desc *desc = trial->block->desc;
	u32 index = index_of(hw, trial, inst), index_after = index, lo, hi = 0;
	unsigned int tries;

	for (tries = 0; tries < TRIES && !*gap; tries++) {
		if (index != PMC_INDEX_BROADCAST)
			pmc_steer_afresh(hw, trial->xcc, index);
		pmc_fetch(hw, trial->xcc, desc->slots->lo, &lo);
		if (desc->slots->hi)
			pmc_fetch(hw, trial->xcc, desc->slots->hi, &hi);
		if (index != PMC_INDEX_BROADCAST)
			pmc_fetch(hw, trial->xcc, hw->shape.arch->index_reg, &index_after);

		if (pmc_flush(hw) || lo == U32_MAX || hi == U32_MAX) {
			*gap = AMDGPU_PMC_GAP_FAULT;
			break;
		}
		if (index_after == index)
			return pmc_counter_value(desc, lo, hi);
		hw->findings.features |= AMDGPU_PMC_FEATURE_SHARED_INDEX;
	}
	return 0;
}

/* Latch, and wait for the last instance to show more than @clock.  That times the latch. */
static bool clock_rises(struct pmc_hw *hw, const struct pmc_trial *trial, u64 *clock, u32 *gap)
{
	struct pmc_findings *findings = &hw->findings;
	unsigned int wait = PMC_FIRST_WAIT_US;
	u64 before = *clock, start, took;

	if (findings->features & AMDGPU_PMC_FEATURE_CLOCK_STOPS)
		pmc_nudge(hw, BIT(trial->xcc));
	start = ktime_get_ns();
	write_state(hw, trial, pmc_domain(hw, trial->block->desc->domain)->latch);

	while ((*clock = read_count(hw, trial, trial->last, gap)) <= before) {
		if (*gap || wait >= PMC_MAX_LATCH_US)
			return false;
		udelay(wait);
		wait *= 2;
	}

	took = DIV_ROUND_UP_ULL(ktime_get_ns() - start, NSEC_PER_USEC);
	if (wait > PMC_FIRST_WAIT_US)
		findings->latch_us = clamp_t(u64, took, findings->latch_us, PMC_MAX_LATCH_US);
	return true;
}

/* Give the first instance the clock too, without a reset, and see it keep pace. */
static bool selects_change_live(struct pmc_hw *hw, const struct pmc_trial *trial, u64 clock,
				u32 *gap)
{
	u64 first, last;

	write_selector(hw, trial, index_of(hw, trial, trial->first), trial->block->desc->clock);
	if (!clock_rises(hw, trial, &clock, gap))
		return false;
	first = read_count(hw, trial, trial->first, gap);
	last = clock;

	if (!clock_rises(hw, trial, &clock, gap))
		return false;
	first = read_count(hw, trial, trial->first, gap) - first;
	last = clock - last;
	return first >= last - last / 8 && first <= last + last / 8;
}

/*
 * Do a start and a latch take effect?  The block's clock has to rise at two
 * latches in a row.  If it has several instances, the first counts something else,
 * and so must read differently, whether or not selects read back.
 */
u32 pmc_trial_clock(struct pmc_hw *hw, struct pmc_trial *trial)
{
	const struct pmc_block_desc *desc = trial->block->desc;
	const struct pmc_domain_desc *domain = pmc_domain(hw, desc->domain);
	bool steered = trial->first != trial->last && desc->clock != QUIET_SELECTOR;
	u64 clock = 0;
	u32 gap = 0;

	write_selector(hw, trial, PMC_INDEX_BROADCAST, desc->clock);
	if (steered)
		write_selector(hw, trial, index_of(hw, trial, trial->first), QUIET_SELECTOR);
	write_state(hw, trial, domain->start);

	trial->passed = clock_rises(hw, trial, &clock, &gap);
	trial->behind = !trial->passed && !gap && !hw->access.batches &&
			clock_rises(hw, trial, &clock, &gap);
	trial->passed = trial->passed && clock_rises(hw, trial, &clock, &gap) &&
			(!steered || read_count(hw, trial, trial->first, &gap) != clock);

	if (trial->passed && steered && desc->scope == PMC_SCOPE_CHANNEL &&
	    !selects_change_live(hw, trial, clock, &gap))
		hw->findings.features &= ~AMDGPU_PMC_FEATURE_LIVE_SELECT;

	write_state(hw, trial, domain->reset);
	return gap;
}

static bool is_ours(u32 selector)
{
	return selector == COMMON_SELECTOR || selector == MARKED_SELECTOR;
}

/*
 * Does steering reach distinct instances?  The last gets a select of its own, and
 * we read both ends back.  If selects do not read back, the clocks' trials decide.
 *
 * Also, does a read obey the index while the broadcast bits are set?  If so we
 * steer that way, and the writers that take no lock (watchpoints, soft recovery,
 * firmware) still reach every instance.
 */
u32 pmc_trial_steering(struct pmc_hw *hw, struct pmc_trial *trial)
{
	u32 index = index_of(hw, trial, trial->last), first, last;
	unsigned int tries;

	for (tries = 0; tries < TRIES && !trial->passed; tries++) {
		write_selector(hw, trial, PMC_INDEX_BROADCAST, COMMON_SELECTOR);
		write_selector(hw, trial, index, MARKED_SELECTOR);
		last = read_selector(hw, trial, index);
		first = read_selector(hw, trial, index_of(hw, trial, trial->first));
		trial->passed = (first == COMMON_SELECTOR && last == MARKED_SELECTOR) ||
				(!is_ours(first) && !is_ours(last));
	}

	if (!is_ours(first))
		hw->findings.features &= ~AMDGPU_PMC_FEATURE_READBACK;
	if ((hw->findings.features & AMDGPU_PMC_FEATURE_BROADCAST_READ) &&
	    read_selector(hw, trial, index | PMC_INDEX_BROADCAST) != MARKED_SELECTOR)
		hw->findings.features &= ~AMDGPU_PMC_FEATURE_BROADCAST_READ;
	return 0;
}

/*
 * Are CUs numbered by position, or from 0 with no holes, as PAL and Mesa have it?
 * In an array with a hole, the hole answers only under the second numbering, and
 * the highest position only under the first.  Without a hole the two are the same.
 */
u32 pmc_trial_cu_numbers(struct pmc_hw *hw, struct pmc_trial *trial)
{
	const struct pmc_shape *shape = &hw->shape;
	unsigned int array, se, sh;
	bool packed, by_position;
	u32 cus, all_shs;

	trial->passed = true;
	for (array = 0; array < shape->ses * shape->shs; array++) {
		se = array / shape->shs;
		sh = array % shape->shs;
		cus = shape->cu_mask[trial->xcc][se][sh];
		if (!(cus & (cus + 1)))
			continue;

		all_shs = shape->shs == 1 ? PMC_INDEX_ALL_SHS : 0;
		write_selector(hw, trial, PMC_INDEX_BROADCAST, MARKED_SELECTOR);
		packed = read_selector(hw, trial, PMC_INDEX(se, sh, ffz(cus)) | all_shs) ==
			 MARKED_SELECTOR;
		by_position = read_selector(hw, trial, PMC_INDEX(se, sh, __fls(cus)) | all_shs) ==
			      MARKED_SELECTOR;

		trial->passed = packed != by_position;
		hw->findings.features &= ~AMDGPU_PMC_FEATURE_PACKED_CUS;
		if (packed)
			hw->findings.features |= AMDGPU_PMC_FEATURE_PACKED_CUS;
		break;
	}
	return 0;
}
