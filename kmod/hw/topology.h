/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMC_TOPOLOGY_H
#define PMC_TOPOLOGY_H

#include <linux/bitmap.h>

#include "amdgpu/amdgpu.h"

#define PMC_N_BLOCKS		__AMDGPU_PMC_BLOCK_COUNT
#define PMC_MAX_INSTANCES	512
#define PMC_ALL_XCCS		GENMASK(PMC_MAX_XCCS - 1, 0)
#define PMC_MAX_UNITS		AMDGPU_PMC_UNIT_MASK_BITS

/* A block as this GPU has it.  Instance numbers are (xcc * ses + se) * units + unit. */
struct pmc_block {
	const struct pmc_block_desc *desc;	/* NULL if there is no such block */
	const struct pmc_bank_desc *bank;	/* NULL if it has one copy of its registers */
	unsigned int banks;
	unsigned int xccs;
	unsigned int ses;
	unsigned int units;
	bool packed;				/* CUs are steered to by rank, not position */
	u32 answering;				/* the numbers of its channels, if sought */
	DECLARE_BITMAP(present, PMC_MAX_INSTANCES);
};

struct pmc_place {
	unsigned int xcc;
	unsigned int se;
	unsigned int unit;
};

/* The first block that exists, from @id on.  @blocks is indexed by enum amdgpu_pmc_block. */
static inline const struct pmc_block *pmc_next_block(const struct pmc_block *blocks, unsigned int id)
{
	for (; id < PMC_N_BLOCKS; id++)
		if (blocks[id].desc)
			return &blocks[id];
	return NULL;
}

#define pmc_for_each_block(block, blocks) \
	for ((block) = pmc_next_block(blocks, 0); (block); \
	     (block) = pmc_next_block(blocks, (block)->desc->id + 1))

#define pmc_for_each_instance(inst, bitmap)	for_each_set_bit(inst, bitmap, PMC_MAX_INSTANCES)

static inline unsigned int pmc_block_per_xcc(const struct pmc_block *block)
{
	return block->ses * block->units;
}

/* With no steering an XCC's first instance answers, which may be harvested. */
static inline bool pmc_block_answers_unsteered(const struct pmc_block *block, unsigned int xcc)
{
	if (block->answering)
		return block->answering & BIT(0);
	return xcc < block->xccs && test_bit(xcc * pmc_block_per_xcc(block), block->present);
}

/* FIELD_PREP() for a mask that comes from the tables.  Bits that do not fit are dropped. */
static inline u32 pmc_field(u32 mask, u32 value)
{
	return (value * (mask & -mask)) & mask;
}

static inline bool pmc_is_accumulator(const struct pmc_block_desc *desc, u16 selector)
{
	return selector && (selector == desc->accum[AMDGPU_PMC_ACCUM_HIRES] ||
			    selector == desc->accum[AMDGPU_PMC_ACCUM_LORES]);
}

void pmc_topology_build(struct pmc_block *blocks, const struct pmc_shape *shape);
struct pmc_place pmc_topology_place(const struct pmc_block *block, unsigned int inst);
u32 pmc_topology_index(const struct pmc_shape *shape, const struct pmc_block *block,
		       unsigned int inst);
unsigned int pmc_topology_first_row(const struct pmc_block *block, unsigned int inst);
unsigned int pmc_topology_cus(const struct pmc_shape *shape);
const struct pmc_event_desc *pmc_topology_event(const struct pmc_block_desc *desc, u16 selector);

#endif /* PMC_TOPOLOGY_H */
