// SPDX-License-Identifier: GPL-2.0
/* What one perf_event_attr asks for, and whether that makes sense.  Changes no state. */
#include <linux/string.h>

#include "config.h"
#include "sched/group.h"

static u64 defined_bits(size_t word_offset)
{
#define BITS_IF_IN_WORD(name, word, NAME) \
	(offsetof(struct perf_event_attr, word) == word_offset ? PMC_FIELD_MASK(NAME) : 0) |

	return PMC_FIELDS(BITS_IF_IN_WORD) 0;
}

#define DEFINED_BITS(word)	defined_bits(offsetof(struct perf_event_attr, word))

static bool has_undefined_bits(const struct perf_event_attr *attr)
{
	/* config3 and whatever later kernels add come after this. */
	const size_t known = offsetofend(struct perf_event_attr, sig_data);

	return (attr->config & ~DEFINED_BITS(config)) || (attr->config1 & ~DEFINED_BITS(config1)) ||
	       (attr->config2 & ~DEFINED_BITS(config2)) ||
	       memchr_inv((const void *)attr + known, 0, sizeof(*attr) - known);
}

/* Such a leader's siblings would be switched with it, from inside the scheduler. */
static bool follows_tasks(const struct perf_event *perf)
{
#ifdef CONFIG_CGROUP_PERF
	if (perf->cgrp)
		return true;
#endif
	return perf->cpu < 0 || (perf->attach_state & PERF_ATTACH_TASK);
}

/*
 * What is wrong on any GPU.  perf refuses some of this itself, but only after
 * event_init, which would have programmed the hardware.
 */
int pmc_config_check(struct perf_event *perf)
{
	const struct perf_event_attr *attr = &perf->attr;
	bool has_mask = pmc_config_xcc_mask(attr) || pmc_config_se_mask(attr) ||
			pmc_config_unit_mask(attr);

	if (is_sampling_event(perf) || event_has_any_exclude_flag(perf) ||
	    follows_tasks(perf) || follows_tasks(perf->group_leader))
		return -EINVAL;

	/* It would keep other groups off the PMU without perf ever telling us. */
	if (attr->exclusive || perf->group_leader->attr.exclusive)
		return -EINVAL;

	if (has_undefined_bits(attr) || pmc_config_accum(attr) > AMDGPU_PMC_ACCUM_LORES)
		return -EINVAL;
	if (pmc_config_sum(attr) ? pmc_config_inst(attr) : has_mask)
		return -EINVAL;
	if (pmc_config_needs_inst(attr) && !pmc_config_has_inst(attr) && !pmc_config_inst(attr))
		return -EINVAL;
	if (pmc_config_background(attr) && perf->group_leader->attr.pinned)
		return -EINVAL;
	if (pmc_config_block(attr) == AMDGPU_PMC_BLOCK_NONE || pmc_config_block(attr) >= PMC_N_BLOCKS)
		return -EINVAL;
	return 0;
}

static bool selects(u32 mask, unsigned int i)
{
	return !mask || (mask & BIT(i));
}

static int decode_instances(struct pmc_claim *claim, const struct perf_event_attr *attr,
			    const struct pmc_block *block)
{
	unsigned int inst = pmc_config_inst(attr);

	if (!pmc_config_sum(attr)) {
		if (inst >= PMC_MAX_INSTANCES || !test_bit(inst, block->present))
			return -ENXIO;
		__set_bit(inst, claim->counters.instances);
		return 0;
	}

	pmc_for_each_instance(inst, block->present) {
		struct pmc_place at = pmc_topology_place(block, inst);

		if (selects(pmc_config_xcc_mask(attr), at.xcc) &&
		    selects(pmc_config_se_mask(attr), at.se) &&
		    selects(pmc_config_unit_mask(attr), at.unit))
			__set_bit(inst, claim->counters.instances);
	}
	return bitmap_empty(claim->counters.instances, PMC_MAX_INSTANCES) ? -ENXIO : 0;
}

/* Fill in @claim from @attr, which has passed pmc_config_check(). */
int pmc_config_decode(struct pmc_claim *claim, const struct perf_event_attr *attr,
		      const struct pmc_block *blocks, u8 stages)
{
	const struct pmc_block *block = &blocks[pmc_config_block(attr)];
	const struct pmc_block_desc *desc = block->desc;

	if (!desc)
		return -ENXIO;

	claim->counters.desc = desc;
	claim->selector = pmc_config_event(attr);
	claim->accum = pmc_config_accum(attr);
	claim->stage = pmc_config_stage(attr);

	/* By itself, an accumulator would add up whatever another client had next door. */
	if (claim->selector > desc->max_selector || pmc_is_accumulator(desc, claim->selector))
		return -EINVAL;
	if (claim->accum && !desc->accum[claim->accum])
		return -EINVAL;
	if (claim->stage && (!(desc->flags & PMC_BLOCK_STAGES) || !(claim->stage & stages)))
		return -EINVAL;

	if (!claim->stage && (desc->flags & (PMC_BLOCK_STAGES | PMC_BLOCK_WINDOWED)))
		claim->stage = AMDGPU_PMC_STAGE_ALL;
	return decode_instances(claim, attr, block);
}
