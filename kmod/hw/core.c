// SPDX-License-Identifier: GPL-2.0
/*
 * When an RDNA core is kept powered, and its counters clocked.
 *
 * The first burst takes the hold on GFXOFF, and no burst runs without it.  It lasts
 * until pmc_hw_rest().  The clock is set later, once no other profiler has been found,
 * and amdgpu may take it away again, so it is checked at every latch.
 */
#include "hw.h"

bool pmc_core_is_on(const struct pmc_hw *hw)
{
	return READ_ONCE(hw->core.held) || !(hw->shape.arch->flags & PMC_ARCH_GFXOFF);
}

/* Note why a request has failed, if it has. */
static u32 outcome(struct pmc_hw *hw, u32 gap, const char *failure)
{
	unsigned long flags;

	hw->core.failure = gap == AMDGPU_PMC_GAP_POWER ? failure : NULL;
	if (gap) {
		flags = pmc_hw_lock(hw);
		pmc_hw_interrupt(hw, gap);
		pmc_hw_unlock(hw, flags);
	}
	return gap;
}

u32 pmc_core_hold(struct pmc_hw *hw)
{
	u32 gap;

	if (pmc_core_is_on(hw))
		return 0;

	gap = pmc_gfxoff_hold(&hw->amdgpu);
	WRITE_ONCE(hw->core.held, !gap);
	return outcome(hw, gap, "was not brought out of GFXOFF by its firmware");
}

/* The GPU is not counting, and a burst has just run. */
u32 pmc_core_set_clock(struct pmc_hw *hw)
{
	const struct pmc_clock_desc *desc = &hw->shape.arch->clock;

	if (!desc->reg)
		return 0;

	hw->core.in_profile = pmc_clock_in_profile(&hw->amdgpu);
	return outcome(hw, pmc_clock_take(&hw->amdgpu, desc, &hw->core.clock, !hw->core.inverted),
		       "did not enter safe mode, so its counters' clock could not be started");
}

/*
 * Is the clock still as we set it?  A profile level also runs other clocks, without
 * which the self-test might have failed, so its end is a loss whatever the bit says.
 * If firmware has moved the index, a latch just made may have missed some instances.
 */
u32 pmc_core_check(struct pmc_hw *hw)
{
	const struct pmc_clock_desc *desc = &hw->shape.arch->clock;
	u32 value;

	if (!desc->reg)
		return 0;
	if (hw->core.in_profile && !pmc_clock_in_profile(&hw->amdgpu))
		return AMDGPU_PMC_GAP_POWER;

	value = pmc_read(hw, 0, desc->reg);
	if (value == U32_MAX || pmc_read(hw, 0, hw->shape.arch->index_reg) != PMC_INDEX_BROADCAST)
		return AMDGPU_PMC_GAP_FAULT;
	return !(value & desc->mask) == hw->core.inverted ? 0 : AMDGPU_PMC_GAP_POWER;
}

static u32 check_burst(struct pmc_hw *hw, void *unused)
{
	return hw->counting ? pmc_core_check(hw) : 0;
}

/*
 * Call this often while the GPU counts.  A profile level that stops the clock and
 * starts it again between two checks leaves no trace.
 */
void pmc_hw_check_clock(struct pmc_hw *hw)
{
	if (hw->shape.arch->clock.reg && READ_ONCE(hw->counting))
		pmc_burst(hw, check_burst, NULL);
}

/* The GPU is not counting.  Let it save power again, until the next burst. */
void pmc_hw_rest(struct pmc_hw *hw)
{
	if (!hw->core.held)
		return;

	pmc_clock_give_back(&hw->amdgpu, &hw->shape.arch->clock, &hw->core.clock);
	WRITE_ONCE(hw->core.held, false);
	pmc_gfxoff_release(&hw->amdgpu);
}
