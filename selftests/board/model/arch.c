// SPDX-License-Identifier: GPL-2.0
#include <strings.h>

#include "model/arch.h"

const char *const block_names[BLOCK_IDS] = {
	[GRBM] = "GRBM", [GRBMSE] = "GRBMSE", [CP] = "CP", [CPC] = "CPC", [CPF] = "CPF",
	[CPG] = "CPG", [SPI] = "SPI", [SQ] = "SQ", [SX] = "SX", [TA] = "TA", [TD] = "TD",
	[TCP] = "TCP", [TCC] = "TCC", [TCA] = "TCA", [GDS] = "GDS", [CB] = "CB", [DB] = "DB",
	[PA_SU] = "PA_SU", [PA_SC] = "PA_SC", [VGT] = "VGT", [IA] = "IA", [WD] = "WD",
	[RLC] = "RLC", [SRBM] = "SRBM", [TIMER] = "TIMER", [MC] = "MC",
	[SQG] = "SQG", [GRBMH] = "GRBMH", [GL1A] = "GL1A", [GL1C] = "GL1C", [GL2A] = "GL2A",
	[GL2C] = "GL2C", [GCR] = "GCR", [CHA] = "CHA", [CHC] = "CHC", [UTCL1] = "UTCL1",
};

const char *const control_names[BOARD_CONTROLS] = {
	[BOARD_GRBM_GFX_INDEX] = "GRBM_GFX_INDEX",
	[BOARD_CP_PERFMON_CNTL] = "CP_PERFMON_CNTL",
	[BOARD_RLC_PERFMON_CLK_CNTL] = "RLC_PERFMON_CLK_CNTL",
	[BOARD_SQ_PERFCOUNTER_CTRL] = "SQ_PERFCOUNTER_CTRL",
	[BOARD_SQ_PERFCOUNTER_MASK] = "SQ_PERFCOUNTER_MASK",
	[BOARD_SQ_PERFCOUNTER_CTRL2] = "SQ_PERFCOUNTER_CTRL2",
	[BOARD_RLC_PERFMON_CNTL] = "RLC_PERFMON_CNTL",
	[BOARD_SRBM_PERFMON_CNTL] = "SRBM_PERFMON_CNTL",
	[BOARD_SQG_PERFCOUNTER_CTRL] = "SQG_PERFCOUNTER_CTRL",
	[BOARD_SQG_PERFCOUNTER_CTRL2] = "SQG_PERFCOUNTER_CTRL2",
};

/* The RLC's clock counter has no select, and no slots. */
const struct block timer_block = { .id = TIMER, .scope = PER_GPU };

const struct block *arch_block(const struct arch *arch, enum block_id id)
{
	for (const struct block *const *block = arch->blocks; *block; block++)
		if ((*block)->id == id)
			return *block;
	return NULL;
}

const struct block *arch_block_named(const struct arch *arch, const char *name)
{
	for (enum block_id id = 0; id < BLOCK_IDS; id++)
		if (!strcasecmp(block_names[id], name))
			return arch_block(arch, id);
	return NULL;
}

const struct event *arch_event(const struct arch *arch, enum block_id id, unsigned int selector)
{
	const struct event *event = arch->events;

	while (event->kind != EVENT_PLAIN && (event->block != id || event->selector != selector))
		event++;
	return event;
}

unsigned int block_register_sets(const struct block *block)
{
	unsigned int n = 0;

	while (n < MAX_SLOTS && block->regs[n].select)
		n++;
	return n;
}

u32 block_event_mask(const struct block *block, unsigned int slot)
{
	return block->regs[slot].event_mask ?: block->event_mask;
}
