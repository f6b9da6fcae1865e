// SPDX-License-Identifier: GPL-2.0
/* GRBM_GFX_INDEX: which instances an access reaches. */
#include "perfmon/perfmon.h"

/* How the fields of the index name a block's instances.  A count of 0: it ignores that field. */
struct spread {
	unsigned int ses, shs, instances;
};

static struct spread spread_of(const struct part *part, const struct bank *bank)
{
	switch (bank->block->scope) {
	case PER_XCC:
		return (struct spread){ .instances = bank->block->copies };
	case PER_SE:
		return (struct spread){ part->ses, .instances = bank->block->copies };
	case PER_SH:
		return (struct spread){ part->ses, part->shs, bank->block->copies };
	case PER_WGP:
	case PER_CU:
	case PER_RB:
		return (struct spread){ part->ses, part->shs, bank->shape.units / part->shs };
	case PER_CHANNEL:
	case TWO_PER_XCC:
		return (struct spread){ .instances = bank->shape.units };
	default:
		return (struct spread){ };
	}
}

/* PAL and Mesa steer to gfx9's CUs by how many active ones come before them in the array. */
static unsigned int rank_of(const struct perfmon *pm, const struct block *block, struct place place,
			    unsigned int n)
{
	unsigned int rank = 0;

	while (n--) {
		place.unit--;
		rank += part_has(pm->part, block, place);
	}
	return rank;
}

/* The instance field that names @place: unit @n of an array, or of a block outside the arrays. */
static unsigned int field_of(const struct perfmon *pm, const struct block *block,
			     struct place place, unsigned int n)
{
	if (block->scope == PER_WGP)
		return n * 4;
	if (block->scope == PER_CU && pm->part->arch->rdna)
		return n / 2 * 4 + n % 2;
	if (block->scope == PER_CU && pm->switches[SW_PACKED_CUS])
		return rank_of(pm, block, place, n);
	if (block->scope == PER_CHANNEL && pm->switches[SW_PACKED_CHANNELS])
		return __builtin_popcount(~pm->part->absent_channels & (BIT(n) - 1));
	return n;
}

static struct target target_of(const struct perfmon *pm, const struct bank *bank,
			       struct place place)
{
	unsigned int per_sh = spread_of(pm->part, bank).instances ?: 1;

	return (struct target){
		place.se, place.unit / per_sh, field_of(pm, bank->block, place, place.unit % per_sh)
	};
}

/* Find the unit of array @sh that is present and that @field names. */
static bool find_unit(const struct perfmon *pm, const struct bank *bank, unsigned int sh,
		      unsigned int field, struct place *place)
{
	unsigned int per_sh = spread_of(pm->part, bank).instances;

	for (unsigned int n = 0; n < (per_sh ?: 1); n++) {
		place->unit = sh * (per_sh ?: 1) + n;
		if (part_has(pm->part, bank->block, *place) &&
		    (!per_sh || field_of(pm, bank->block, *place, n) == field))
			return true;
	}
	return false;
}

u32 *steering_index(struct perfmon *pm, enum agent who, unsigned int xcc)
{
	if (who == BY_CP && !pm->switches[SW_SHARED_INDEX])
		return &pm->xccs[xcc].cp_index;
	return &pm->xccs[xcc].controls[BOARD_GRBM_GFX_INDEX];
}

/* A read never broadcasts.  A field whose broadcast bit is set is taken as 0, or obeyed. */
struct target steering_read_target(const struct perfmon *pm, u32 index)
{
	u32 broadcast = pm->switches[SW_BROADCAST_READ] ? 0 : index;

	return (struct target){
		.se = broadcast & INDEX_SE_BROADCAST ? 0 : FIELD_GET(INDEX_SE, index),
		.sh = broadcast & INDEX_SH_BROADCAST ? 0 : FIELD_GET(INDEX_SH, index),
		.instance = broadcast & INDEX_INSTANCE_BROADCAST ? 0 :
			    FIELD_GET(INDEX_INSTANCE, index),
	};
}

static bool narrow_field(unsigned int *field, unsigned int count)
{
	if (!count)
		*field = 0;
	return !count || *field < count;
}

/* The instance that answers a read of register set @set, or -1 if it is absent. */
int steering_read_instance(const struct perfmon *pm, const struct bank *bank, unsigned int xcc,
			   u32 index, unsigned int set)
{
	struct target target = steering_read_target(pm, index);
	struct spread spread = spread_of(pm->part, bank);
	struct place place = { xcc };

	if (!narrow_field(&target.se, spread.ses) || !narrow_field(&target.sh, spread.shs))
		return -1;

	place.se = bank->block->scope == PER_SE_REGISTER ? set : target.se;
	if (place.se >= bank->shape.ses || !find_unit(pm, bank, target.sh, target.instance, &place))
		return -1;

	if (pm->switches[SW_SAME_INSTANCES] && fault_applies(pm, bank->block)) {
		place = (struct place){ xcc };
		while (!part_has(pm->part, bank->block, place))
			place.unit++;
	}
	return shape_instance(&bank->shape, place);
}

/*
 * The instance that answers for an absent one, or -1.  On a harvested gfx1151, AMD's
 * profiler counted some waves twice, because an absent WGP gave a present one's count.
 */
int steering_alias(const struct perfmon *pm, const struct bank *bank, u32 index)
{
	struct target target = steering_read_target(pm, index);
	enum scope scope = bank->block->scope;
	unsigned int first = scope == PER_CHANNEL ? 0 : target.se * bank->shape.units;

	if (!pm->part->arch->rdna ||
	    !(scope == PER_WGP || scope == PER_CU ||
	      (scope == PER_CHANNEL && pm->switches[SW_CHANNELS_ALIAS])))
		return -1;
	for (unsigned int inst = first; inst < bank->shape.instances; inst++)
		if (part_has(pm->part, bank->block, shape_place(&bank->shape, inst)))
			return inst;
	return -1;
}

bool steering_write_reaches(const struct perfmon *pm, const struct bank *bank, struct place place,
			    u32 index, unsigned int set)
{
	struct spread spread = spread_of(pm->part, bank);
	struct target target = target_of(pm, bank, place);

	if (!part_has(pm->part, bank->block, place))
		return false;
	if (bank->block->scope == PER_SE_REGISTER)
		return place.se == set;

	return (!spread.ses || index & INDEX_SE_BROADCAST ||
		FIELD_GET(INDEX_SE, index) == target.se) &&
	       (!spread.shs || index & INDEX_SH_BROADCAST ||
		FIELD_GET(INDEX_SH, index) == target.sh) &&
	       (!spread.instances || index & INDEX_INSTANCE_BROADCAST ||
		FIELD_GET(INDEX_INSTANCE, index) == target.instance);
}

/* The index that picks just @place. */
u32 steering_to(const struct perfmon *pm, const struct bank *bank, struct place place)
{
	struct spread spread = spread_of(pm->part, bank);
	struct target target = target_of(pm, bank, place);

	return (spread.ses ? FIELD_PREP(INDEX_SE, target.se) : INDEX_SE_BROADCAST) |
	       (spread.shs ? FIELD_PREP(INDEX_SH, target.sh) : INDEX_SH_BROADCAST) |
	       (spread.instances ? target.instance : INDEX_INSTANCE_BROADCAST);
}

/* The XCCs on which a write would now miss some instances. */
unsigned int steering_mask(const struct perfmon *pm)
{
	unsigned int mask = 0;

	for (unsigned int xcc = 0; xcc < part_xccs(pm->part); xcc++)
		if (~pm->xccs[xcc].controls[BOARD_GRBM_GFX_INDEX] & INDEX_BROADCAST)
			mask |= BIT(xcc);
	return mask;
}
