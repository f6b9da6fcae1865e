// SPDX-License-Identifier: GPL-2.0
/* Build a part's counters from its tables, and put them in a known state. */
#include <err.h>
#include <stdlib.h>
#include <string.h>

#include "perfmon/perfmon.h"

static size_t bank_size(const struct bank *bank)
{
	return bank->shape.instances * bank->shape.slots;
}

static void give_role(struct perfmon *pm, u32 reg, struct role role)
{
	if (!reg)
		return;
	if (pm->roles[reg].kind != ROLE_NONE)
		errx(1, "the tables of %s use register %#x twice", pm->part->arch->name, reg);
	pm->roles[reg] = role;
}

static void add_bank(struct perfmon *pm, const struct block *block)
{
	struct bank *bank = &pm->banks[block->id];

	bank->block = block;
	bank->shape = part_shape(pm->part, block);
	bank->counters = calloc(bank_size(bank) ?: 1, sizeof(*bank->counters));
	if (!bank->counters)
		err(1, "cannot allocate counters");

	if (block->scope == PER_MC_CHANNEL) {
		for (u32 reg = 0; reg < XCC_REGISTERS; reg++)
			if (mc_owns(pm->part, reg))
				give_role(pm, reg, (struct role){ ROLE_MC, block->id });
		return;
	}
	for (unsigned int set = 0; set < block_register_sets(block); set++) {
		const struct slot_regs *regs = &block->regs[set];

		give_role(pm, regs->select, (struct role){ ROLE_SELECT, block->id, set });
		give_role(pm, regs->lo, (struct role){ ROLE_LO, block->id, set });
		give_role(pm, regs->hi, (struct role){ ROLE_HI, block->id, set });
	}
}

void perfmon_init(struct perfmon *pm, const struct part *part, unsigned int board)
{
	const struct arch *arch = part->arch;

	memset(pm, 0, sizeof(*pm));
	pm->part = part;
	pm->board = board;
	for (const struct block *const *block = arch->blocks; *block; block++)
		add_bank(pm, *block);
	for (enum board_control id = 0; id < BOARD_CONTROLS; id++)
		give_role(pm, arch->controls[id], (struct role){ ROLE_CONTROL, .set = id });
	give_role(pm, arch->clock_capture, (struct role){ ROLE_CLOCK_CAPTURE });
	give_role(pm, arch->clock_lsb, (struct role){ ROLE_CLOCK_LSB });
	give_role(pm, arch->clock_msb, (struct role){ ROLE_CLOCK_MSB });

	perfmon_defaults(pm);
	perfmon_power_on(pm);
}

void perfmon_free(struct perfmon *pm)
{
	for (enum block_id id = 0; id < BLOCK_IDS; id++)
		free(pm->banks[id].counters);
}

void perfmon_power_on(struct perfmon *pm)
{
	u32 vmids = pm->part->arch->has_vmid_enables ? SQ_CTRL2_VMIDS : 0;

	pm->asleep = false;
	for (struct bank *bank = pm->banks; bank < pm->banks + BLOCK_IDS; bank++)
		for (size_t i = 0; i < bank_size(bank); i++)
			bank->counters[i] = (struct counter){ .marks = bank->counters[i].marks };

	for (unsigned int xcc = 0; xcc < MAX_XCCS; xcc++)
		pm->xccs[xcc] = (struct xcc_state){
			.controls[BOARD_GRBM_GFX_INDEX] = INDEX_BROADCAST,
			.controls[BOARD_RLC_PERFMON_CLK_CNTL] =
				pm->part->arch->rlc_perfmon_clk_reset,
			.controls[BOARD_SQ_PERFCOUNTER_CTRL2] = vmids,
			.controls[BOARD_SQG_PERFCOUNTER_CTRL2] = vmids,
			.cp_index = INDEX_BROADCAST,
			.stopped = true,
			.clock_time = pm->now,
		};
	mc_power_on(pm);
	pm->timer_ticks = 0;
	pm->timer_time = pm->now;
}

void perfmon_set(struct perfmon *pm, enum switch_id id, u64 value)
{
	/* Time that has passed is counted under the old setting. */
	for (unsigned int xcc = 0; xcc < part_xccs(pm->part); xcc++)
		counting_catch_up(pm, xcc);
	perfmon_timer(pm);

	pm->switches[id] = value;
}

void perfmon_defaults(struct perfmon *pm)
{
	for (enum switch_id id = 0; id < SWITCHES; id++)
		perfmon_set(pm, id, switch_infos[id].initial);
}

void perfmon_forget(struct perfmon *pm)
{
	for (struct bank *bank = pm->banks; bank < pm->banks + BLOCK_IDS; bank++)
		for (size_t i = 0; i < bank_size(bank); i++)
			bank->counters[i].marks = 0;
}
