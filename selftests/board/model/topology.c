// SPDX-License-Identifier: GPL-2.0
/* Which instances a part has, and how they are numbered. */
#include <strings.h>

#include "model/part.h"

const struct part *part_named(const char *name)
{
	for (const struct part *part = parts; part->name; part++)
		if (!strcasecmp(part->name, name))
			return part;
	return NULL;
}

unsigned int part_xccs(const struct part *part)
{
	return __builtin_popcount(part->xcc_mask);
}

unsigned int part_physical_xcc(const struct part *part, unsigned int xcc)
{
	unsigned int mask = part->xcc_mask;

	while (xcc--)
		mask &= mask - 1;
	return __builtin_ctz(mask);
}

u32 part_absent_cus(const struct part *part, unsigned int xcc, unsigned int se, unsigned int sh)
{
	if (!part->absent_period)
		return 0;
	return part->absent_cus[((xcc * part->ses + se) * part->shs + sh) % part->absent_period];
}

u32 part_absent_rbs(const struct part *part, unsigned int se, unsigned int sh)
{
	return se + 1 == part->ses && sh + 1 == part->shs ? part->absent_rbs : 0;
}

/* An array is harvested with its last CU, and an engine with its last array. */
bool part_has_array(const struct part *part, unsigned int xcc, unsigned int se, unsigned int sh)
{
	return part_absent_cus(part, xcc, se, sh) != BIT(part->cus) - 1;
}

static bool has_engine(const struct part *part, struct place place)
{
	for (unsigned int sh = 0; sh < part->shs; sh++)
		if (part_has_array(part, place.xcc, place.se, sh))
			return true;
	return false;
}

unsigned int part_active_cus(const struct part *part)
{
	const struct block *ta = arch_block(part->arch, TA);
	struct board_shape shape = part_shape(part, ta);
	unsigned int active = 0;

	for (unsigned int inst = 0; inst < shape.instances; inst++)
		active += part_has(part, ta, shape_place(&shape, inst));
	return active;
}

struct board_shape part_shape(const struct part *part, const struct block *block)
{
	unsigned int xccs = part_xccs(part), sets = block_register_sets(block);
	unsigned int copies = block->copies ?: 1;
	const struct board_shape shapes[] = {
		[PER_GPU]	  = { 1, 1, 1, .slots = sets },
		[PER_XCC]	  = { xccs, 1, copies, .slots = sets },
		[PER_SE]	  = { xccs, part->ses, copies, .slots = sets },
		[PER_SE_REGISTER] = { xccs, part->ses, 1, .slots = 1 },
		[PER_SH]	  = { xccs, part->ses, part->shs * copies, .slots = sets },
		[PER_WGP]	  = { xccs, part->ses, part->shs * part->cus / 2, .slots = sets },
		[PER_CU]	  = { xccs, part->ses, part->shs * part->cus, .slots = sets },
		[PER_RB]	  = { xccs, part->ses, part->rbs, .slots = sets },
		[PER_CHANNEL]	  = { xccs, 1, part->channels, .slots = sets },
		[TWO_PER_XCC]	  = { xccs, 1, 2, .slots = sets },
		[PER_MC_CHANNEL]  = { 1, 1, 2 * part->mc_tiles, .slots = MC_SLOTS },
	};
	struct board_shape shape = shapes[block->scope];

	shape.instances = shape.xccs * shape.ses * shape.units;
	return shape;
}

struct place shape_place(const struct board_shape *shape, unsigned int inst)
{
	return (struct place){
		.xcc = inst / shape->units / shape->ses,
		.se = inst / shape->units % shape->ses,
		.unit = inst % shape->units,
	};
}

unsigned int shape_instance(const struct board_shape *shape, struct place place)
{
	return (place.xcc * shape->ses + place.se) * shape->units + place.unit;
}

bool part_has(const struct part *part, const struct block *block, struct place place)
{
	unsigned int rbs_per_sh = part->rbs / part->shs;

	switch (block->scope) {
	case PER_CHANNEL:
		return !(part->absent_channels & BIT(place.unit));
	case PER_SE:
		return has_engine(part, place);
	case PER_SH:
		return part_has_array(part, place.xcc, place.se, place.unit / (block->copies ?: 1));
	case PER_WGP:
		place.unit *= 2;
		fallthrough;
	case PER_CU:
		return !(part_absent_cus(part, place.xcc, place.se, place.unit / part->cus) &
			 BIT(place.unit % part->cus));
	case PER_RB:
		return !(part_absent_rbs(part, place.se, place.unit / rbs_per_sh) &
			 BIT(place.unit % rbs_per_sh));
	case PER_SE_REGISTER:
		return place.se < block_register_sets(block) && has_engine(part, place);
	default:
		return true;
	}
}
