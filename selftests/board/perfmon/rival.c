// SPDX-License-Identifier: GPL-2.0
/*
 * A second profiler.  It makes aqlprofile's register accesses, as the CP and
 * with no regard for anyone, and keeps its own account of what it should read.
 */
#include "perfmon/perfmon.h"

static void set_control(struct perfmon *pm, enum board_control id, u32 value)
{
	u32 reg = pm->part->arch->controls[id];

	for (unsigned int xcc = 0; reg && xcc < part_xccs(pm->part); xcc++)
		perfmon_write(pm, BY_CP, xcc, reg, value);
}

bool rival_start(struct perfmon *pm, u64 id, u64 selector)
{
	const struct block *block = id < BLOCK_IDS ? pm->banks[id].block : NULL;

	if (!block || id == TIMER || block->domain != DOMAIN_CP ||
	    block->scope == PER_SE_REGISTER || selector > block_event_mask(block, 0))
		return false;

	pm->rival = (struct rival){ &pm->banks[id], selector, .counting = true };
	set_control(pm, BOARD_GRBM_GFX_INDEX, INDEX_BROADCAST);
	set_control(pm, BOARD_RLC_PERFMON_CLK_CNTL, PERFMON_CLOCK_ON);
	set_control(pm, BOARD_CP_PERFMON_CNTL, STATE_RESET);
	set_control(pm, BOARD_SQ_PERFCOUNTER_CTRL,
		    (pm->part->arch->rdna ? 0 : SQ_CTRL_VMIDS) | SQ_CTRL_STAGES);
	set_control(pm, BOARD_SQ_PERFCOUNTER_MASK, ~0u);
	for (unsigned int xcc = 0; xcc < part_xccs(pm->part); xcc++)
		perfmon_write(pm, BY_CP, xcc, block->regs[0].select, selector | block->select_needs);
	set_control(pm, BOARD_CP_PERFMON_CNTL, STATE_RESET);
	set_control(pm, BOARD_CP_PERFMON_CNTL, STATE_COUNT);
	return true;
}

void rival_notice(struct perfmon *pm, const struct load *load)
{
	struct rival *rival = &pm->rival;
	const struct bank *bank = rival->bank;

	if (!rival->counting || (!load->perfcount &&
				 event_is_windowed(pm->part->arch, bank->block->id, rival->selector)))
		return;
	for (unsigned int inst = 0; inst < bank->shape.instances; inst++)
		rival->expected[inst] += load_count(load, bank->block, rival->selector, inst,
						    BOARD_ACCUM_NONE);
}

static u64 read_instance(struct perfmon *pm, const struct bank *bank, struct place place)
{
	u32 lo, hi = 0;

	perfmon_write(pm, BY_CP, place.xcc, pm->part->arch->controls[BOARD_GRBM_GFX_INDEX],
		      steering_to(pm, bank, place));
	perfmon_read(pm, BY_CP, place.xcc, bank->block->regs[0].lo, &lo);
	perfmon_read(pm, BY_CP, place.xcc, bank->block->regs[0].hi, &hi);
	return (u64)hi << 32 | lo;
}

/* Once it has stopped, the last result stands. */
void rival_read(struct perfmon *pm)
{
	struct rival *rival = &pm->rival;
	const struct bank *bank = rival->bank;

	if (!rival->counting)
		return;

	rival->result = (struct board_rival_result){ };
	set_control(pm, BOARD_CP_PERFMON_CNTL, STATE_COUNT | PERFMON_SAMPLE);
	for (unsigned int inst = 0; inst < bank->shape.instances; inst++) {
		struct place place = shape_place(&bank->shape, inst);
		u64 count;

		if (!part_has(pm->part, bank->block, place))
			continue;
		count = read_instance(pm, bank, place);
		rival->result.total += count;
		rival->result.expected += rival->expected[inst];
		rival->result.wrong += count != rival->expected[inst];
	}
	set_control(pm, BOARD_GRBM_GFX_INDEX, INDEX_BROADCAST);
}

void rival_stop(struct perfmon *pm)
{
	if (!pm->rival.counting)
		return;

	pm->rival.counting = false;
	set_control(pm, BOARD_GRBM_GFX_INDEX, INDEX_BROADCAST);
	set_control(pm, BOARD_CP_PERFMON_CNTL, STATE_STOP);
	set_control(pm, BOARD_RLC_PERFMON_CLK_CNTL, 0);
}
