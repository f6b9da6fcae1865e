// SPDX-License-Identifier: GPL-2.0
/* Which instances of each block a GPU has, and how each one is addressed. */
#include <linux/minmax.h>
#include <linux/string.h>

#include "access.h"
#include "topology.h"

static bool in_engine(const struct pmc_block_desc *desc)
{
	return desc->scope != PMC_SCOPE_DEVICE && desc->scope != PMC_SCOPE_XCC &&
	       desc->scope != PMC_SCOPE_CHANNEL;
}

static unsigned int count_units(const struct pmc_shape *shape, const struct pmc_block_desc *desc)
{
	return pmc_block_units(desc, &(struct pmc_geometry){
		.gc_version = shape->gc_version,
		.shs = shape->shs,
		.cu_positions = shape->cu_positions,
		.rbs = shape->rbs,
		.channels = shape->channels,
	});
}

struct pmc_place pmc_topology_place(const struct pmc_block *block, unsigned int inst)
{
	return (struct pmc_place){
		.xcc = inst / pmc_block_per_xcc(block),
		.se = inst / block->units % block->ses,
		.unit = inst % block->units,
	};
}

/* The row of desc->slots[] that has the registers of this instance's slot 0. */
unsigned int pmc_topology_first_row(const struct pmc_block *block, unsigned int inst)
{
	if (!(block->desc->flags & PMC_BLOCK_OWN_REGS))
		return 0;
	return inst % pmc_block_per_xcc(block) / block->banks * block->desc->n_slots;
}

/* Is it in an engine or an array that RDNA's harvest has taken whole? */
static bool is_deserted(const struct pmc_shape *shape, const struct pmc_block *block,
			struct pmc_place at)
{
	const u32 *cus = shape->cu_mask[at.xcc][at.se];

	if (shape->arch->cu_map != PMC_CU_MAP_WGP || !in_engine(block->desc))
		return false;
	if (block->desc->scope == PMC_SCOPE_SE)
		return !memchr_inv(cus, 0, shape->shs * sizeof(*cus));
	return !cus[at.unit / (block->units / shape->shs)];
}

static bool is_present(const struct pmc_shape *shape, const struct pmc_block *block,
		       unsigned int inst)
{
	struct pmc_place at = pmc_topology_place(block, inst);
	unsigned int wgps = shape->cu_positions / 2;

	if ((block->desc->flags & PMC_BLOCK_WHOLE_BUS) && shape->bus_bits != block->units * 32)
		return false;
	if (is_deserted(shape, block, at))
		return false;

	switch (block->desc->scope) {
	case PMC_SCOPE_CHANNEL:
		return !((u64)shape->absent_channels & BIT_ULL(at.unit));
	case PMC_SCOPE_WGP:
		return shape->cu_mask[at.xcc][at.se][at.unit / wgps] & BIT(at.unit % wgps * 2);
	case PMC_SCOPE_CU:
		return shape->cu_mask[at.xcc][at.se][at.unit / shape->cu_positions] &
		       BIT(at.unit % shape->cu_positions);
	case PMC_SCOPE_RB:
		/* Numbered as in gfx_v9_0_setup_rb(). */
		return inst < BITS_PER_TYPE(shape->rb_mask) && (shape->rb_mask & BIT(inst));
	default:
		return pmc_topology_first_row(block, inst) < block->desc->n_rows;
	}
}

static void find_banks(struct pmc_block *block)
{
	const struct pmc_block_desc *desc = block->desc;
	const struct pmc_bank_desc *bank;

	block->banks = 1;
	for (bank = desc->banks; bank < desc->banks + desc->n_banks; bank++) {
		if (!bank->units || bank->units == block->units) {
			block->bank = bank;
			block->banks = DIV_ROUND_UP(block->units, desc->n_rows / desc->n_slots);
			return;
		}
	}
}

/* A block with no instances, or more than an event can name, is left out. */
void pmc_topology_build(struct pmc_block *blocks, const struct pmc_shape *shape)
{
	const struct pmc_arch_desc *arch = shape->arch;
	const struct pmc_block_desc *desc;

	memset(blocks, 0, PMC_N_BLOCKS * sizeof(*blocks));

	for (desc = arch->blocks; desc < arch->blocks + arch->n_blocks; desc++) {
		struct pmc_block block = {
			.desc = desc,
			.xccs = desc->scope == PMC_SCOPE_DEVICE ? 1 : shape->xccs,
			.ses = in_engine(desc) ? shape->ses : 1,
			.units = count_units(shape, desc),
		};
		unsigned int n = block.xccs * pmc_block_per_xcc(&block), inst;

		if (!n || block.units > PMC_MAX_UNITS || n > PMC_MAX_INSTANCES)
			continue;
		find_banks(&block);
		for (inst = 0; inst < n; inst++)
			__assign_bit(inst, block.present, is_present(shape, &block, inst));
		if (!bitmap_empty(block.present, n))
			blocks[desc->id] = block;
	}
}

/* The nth unit that is present has the nth number that answered. */
static unsigned int number_of(const struct pmc_block *block, unsigned int unit)
{
	u32 numbers = block->answering;
	unsigned int rank;

	if (!numbers)
		return unit;
	for (rank = bitmap_weight(block->present, unit); rank; rank--)
		numbers &= numbers - 1;
	return __ffs(numbers);
}

/* An RDNA index has the WGP above two bits that choose a CU in it. */
static unsigned int in_wgp(unsigned int wgp, unsigned int cu)
{
	return wgp << 2 | cu;
}

/* The value of GRBM_GFX_INDEX that picks an instance, as AMD's aqlprofile and PAL write it. */
u32 pmc_topology_index(const struct pmc_shape *shape, const struct pmc_block *block,
		       unsigned int inst)
{
	struct pmc_place at = pmc_topology_place(block, inst);
	unsigned int per_sh = block->units / shape->shs, sh, unit;

	if ((block->desc->flags & PMC_BLOCK_OWN_REGS) || pmc_block_per_xcc(block) == 1)
		return PMC_INDEX_BROADCAST;

	switch (block->desc->scope) {
	case PMC_SCOPE_SE:
		return PMC_INDEX(at.se, 0, at.unit) | PMC_INDEX_ALL_SHS |
		       (block->units == 1 ? PMC_INDEX_ALL_UNITS : 0);
	case PMC_SCOPE_SH:
		return PMC_INDEX(at.se, at.unit / per_sh, at.unit % per_sh) |
		       (per_sh == 1 ? PMC_INDEX_ALL_UNITS : 0);
	case PMC_SCOPE_WGP:
		return PMC_INDEX(at.se, at.unit / per_sh, in_wgp(at.unit % per_sh, 0));
	case PMC_SCOPE_CU:
	case PMC_SCOPE_RB:
		sh = at.unit / per_sh;
		unit = at.unit % per_sh;
		if (shape->arch->cu_map == PMC_CU_MAP_WGP)
			return PMC_INDEX(at.se, sh, in_wgp(unit / 2, unit % 2));
		if (block->packed)
			unit = hweight32(shape->cu_mask[at.xcc][at.se][sh] & (BIT(unit) - 1));
		return PMC_INDEX(at.se, sh, unit) | (shape->shs == 1 ? PMC_INDEX_ALL_SHS : 0);
	default:
		return PMC_INDEX(0, 0, number_of(block, at.unit)) | PMC_INDEX_ALL_SES |
		       PMC_INDEX_ALL_SHS;
	}
}

unsigned int pmc_topology_cus(const struct pmc_shape *shape)
{
	unsigned int xcc, se, sh, cus = 0;

	for (xcc = 0; xcc < shape->xccs; xcc++)
		for (se = 0; se < shape->ses; se++)
			for (sh = 0; sh < shape->shs; sh++)
				cus += hweight32(shape->cu_mask[xcc][se][sh]);
	return cus;
}

/* NULL for a selector that has no name. */
const struct pmc_event_desc *pmc_topology_event(const struct pmc_block_desc *desc, u16 selector)
{
	unsigned int i;

	for (i = 0; i < desc->n_events; i++)
		if (desc->events[i].selector == selector)
			return &desc->events[i];
	return NULL;
}
