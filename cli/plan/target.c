// SPDX-License-Identifier: GPL-2.0
#include <string.h>

#include "target.h"

const struct pmc_catalog *target_find_catalog(const char *arch)
{
	return FIND(catalog, pmc_catalogs, pmc_n_archs, !strcasecmp(catalog->arch->name, arch));
}

const struct pmc_block_desc *target_block_desc(const struct target *target, unsigned int id)
{
	return FIND(b, target->catalog->arch->blocks, target->catalog->arch->n_blocks, b->id == id);
}

static void target_shape_block(struct target_block *block, const struct pmc_block_desc *desc,
			       const struct pmc_product_desc *product)
{
	const struct pmc_geometry geometry = {
		.shs = product->shs,
		.cu_positions = product->cu_positions,
		.rbs = product->rbs,
		.channels = product->channels,
	};

	block->slots = desc->n_slots;
	block->xccs = desc->scope == PMC_SCOPE_DEVICE ? 1 : product->xccs;
	block->ses = desc->scope >= PMC_SCOPE_SE ? product->ses : 1;
	block->units = pmc_block_units(desc, &geometry);
	if (desc->flags & PMC_BLOCK_OWN_REGS)
		block->ses = MIN(block->ses, desc->n_rows / desc->n_slots);

	/* Which CUs are harvested differs from one chip to the next. */
	memset(block->present, 0xff, sizeof(block->present));
}

void target_from_product(struct target *target, const struct pmc_catalog *catalog,
			 const struct pmc_product_desc *product)
{
	*target = (struct target){
		.catalog = catalog,
		.product = product->name,
		.xccs = product->xccs,
		.n_xccs = product->xccs,
		.ses = product->ses,
		.shs = product->shs,
		.cu_positions = product->cu_positions,
		.cus = product->cus,
		.clock_khz = product->clock_khz,
		.device = -1,
	};
	for_each_block(block, target)
		target_shape_block(&target->blocks[block->id], block, product);
}

unsigned int target_instances(const struct target *target, unsigned int block)
{
	const struct target_block *b = &target->blocks[block];

	return MIN(b->xccs, target->n_xccs) * b->ses * b->units;
}

unsigned int target_first_instance(const struct target *target, unsigned int block)
{
	const struct target_block *b = &target->blocks[block];

	return b->xccs > 1 ? target->first_xcc * b->ses * b->units : 0;
}

bool target_has_instance(const struct target *target, unsigned int block, unsigned int instance)
{
	unsigned int inst = target_first_instance(target, block) + instance;

	return instance < target_instances(target, block) && inst < TARGET_MAX_INSTANCES &&
	       (target->blocks[block].present[inst / 32] >> inst % 32 & 1);
}

unsigned int target_present(const struct target *target, unsigned int block, int unit)
{
	unsigned int step = unit < 0 ? 1 : target->blocks[block].units, n = 0;

	if (unit >= (int)target->blocks[block].units)
		return 0;
	for (unsigned int i = MAX(unit, 0); i < target_instances(target, block); i += step)
		n += target_has_instance(target, block, i);
	return n;
}

unsigned int target_working(const struct target *target, unsigned int block)
{
	unsigned int scope = target_block_desc(target, block)->scope;
	unsigned int n = target_present(target, block, -1);
	unsigned int positions = target->xccs * target->ses * target->shs * target->cu_positions;

	if (target->product && (scope == PMC_SCOPE_CU || scope == PMC_SCOPE_WGP))
		return n * target->cus / positions;
	return n;
}

unsigned int target_xcc_mask(const struct target *target, unsigned int block)
{
	if (target->n_xccs >= target->blocks[block].xccs)
		return 0;
	return ((1u << target->n_xccs) - 1) << target->first_xcc;
}

/* A partition's CUs are those that have a TA, since XCCs need not be harvested alike. */
unsigned int target_cus(const struct target *target)
{
	if (target->n_xccs == target->xccs)
		return target->cus;
	if (target->product || !target->blocks[AMDGPU_PMC_BLOCK_TA].slots)
		return target->cus * target->n_xccs / target->xccs;
	return target_present(target, AMDGPU_PMC_BLOCK_TA, -1);
}

/* The catalog's, if the device did not say, and all its products agree. */
static unsigned int target_clock_khz(const struct target *target)
{
	const struct pmc_catalog *catalog = target->catalog;
	unsigned int khz = catalog->products[0].clock_khz;

	for (unsigned int i = 1; i < catalog->n_products; i++)
		if (catalog->products[i].clock_khz != khz)
			khz = 0;
	return target->clock_khz ?: khz;
}

/*
 * GPIN's meanings are those of GPUPerfAPI 3.3 (ASICInfo.cpp).  It reads them from
 * AMD's OpenGL driver, and how that one arrives at 000 and 002 is not published.
 */
bool target_constant(const struct target *target, unsigned int i, struct target_constant *constant)
{
	const struct pmc_arch_desc *arch = target->catalog->arch;
	unsigned int cus = target_cus(target), ses = target->n_xccs * target->ses;
	const struct target_constant constants[] = {
		{ "XCC_NUM", "XCCs", target->n_xccs },
		{ "SE_NUM", "shader engines", ses },
		{ "CU_NUM", "active compute units", cus },
		{ "SIMD_NUM", "SIMDs of the active compute units", cus * arch->simds },
		{ "MAX_WAVE_SIZE", "work-items in a wave", arch->lanes },
		{ "CLOCK_KHZ", "rate of TIMER_CLOCK, in kHz", target_clock_khz(target) },
		{ "GPIN_000", "ASIC type, as AMD's OpenGL driver numbers it", 0 },
		{ "GPIN_001", "SIMDs", cus * arch->simds },
		{ "GPIN_002", "quad pipes, as AMD's OpenGL driver counts them", 0 },
		{ "GPIN_003", "render backends", target_present(target, AMDGPU_PMC_BLOCK_DB, -1) },
		{ "GPIN_004", "SPIs", ses },
	};

	if (i >= ARRAY_SIZE(constants))
		return false;
	*constant = constants[i];
	return true;
}
