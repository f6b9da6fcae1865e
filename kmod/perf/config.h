/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMC_CONFIG_H
#define PMC_CONFIG_H

#include <linux/perf_event.h>

#include "uapi/amdgpu_pmc.h"

/* Each field once: its name in sysfs, its word of the attr, and its name in the uapi header. */
#define PMC_FIELDS(X)				\
	X(block, config, BLOCK)			\
	X(event, config, EVENT)			\
	X(sum, config, SUM)			\
	X(accum, config, ACCUM)			\
	X(on_request, config, ON_REQUEST)	\
	X(background, config, BACKGROUND)	\
	X(needs_inst, config, NEEDS_INST)	\
	X(has_inst, config, HAS_INST)		\
	X(stage, config, STAGE)			\
	X(inst, config1, INST)			\
	X(xcc_mask, config1, XCC_MASK)		\
	X(se_mask, config1, SE_MASK)		\
	X(unit_mask, config2, UNIT_MASK)

#define PMC_FIELD_LOW(NAME)	AMDGPU_PMC_##NAME##_SHIFT
#define PMC_FIELD_HIGH(NAME)	(AMDGPU_PMC_##NAME##_SHIFT + AMDGPU_PMC_##NAME##_BITS - 1)
#define PMC_FIELD_MASK(NAME)	GENMASK_ULL(PMC_FIELD_HIGH(NAME), PMC_FIELD_LOW(NAME))

#define PMC_FIELD_ACCESSOR(name, word, NAME)						\
	static inline u32 pmc_config_##name(const struct perf_event_attr *attr)		\
	{										\
		return (attr->word & PMC_FIELD_MASK(NAME)) >> PMC_FIELD_LOW(NAME);	\
	}
PMC_FIELDS(PMC_FIELD_ACCESSOR)

struct pmc_block;
struct pmc_claim;

int pmc_config_check(struct perf_event *perf);
int pmc_config_decode(struct pmc_claim *claim, const struct perf_event_attr *attr,
		      const struct pmc_block *blocks, u8 stages);

#endif /* PMC_CONFIG_H */
