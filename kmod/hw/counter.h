/* SPDX-License-Identifier: GPL-2.0 */
/* Making sense of the two words of one hardware counter. */
#ifndef PMC_COUNTER_H
#define PMC_COUNTER_H

#include <linux/bits.h>
#include <linux/limits.h>

#include "counters/hardware.h"

static inline u64 pmc_counter_mask(const struct pmc_block_desc *desc)
{
	return GENMASK_ULL(desc->width - 1, 0);
}

/* A read that fails gives all ones, and a HI like that is taken for a full counter. */
static inline u64 pmc_counter_value(const struct pmc_block_desc *desc, u32 lo, u32 hi)
{
	if (desc->width > 32 && hi == U32_MAX)
		return pmc_counter_mask(desc);
	return ((u64)hi << 32 | lo) & pmc_counter_mask(desc);
}

/* A device that has gone, or a counter that saturates, perhaps with fewer bits than we think. */
static inline bool pmc_counter_is_full(const struct pmc_block_desc *desc, u64 value)
{
	return value == pmc_counter_mask(desc) || (value >= U32_MAX && !(value & (value + 1)));
}

static inline u64 pmc_counter_rise(const struct pmc_block_desc *desc, u64 before, u64 now)
{
	return (now - before) & pmc_counter_mask(desc);
}

/* Reads come often enough that no counter can rise by half of its range between two. */
static inline bool pmc_counter_fell(const struct pmc_block_desc *desc, u64 before, u64 now)
{
	return pmc_counter_rise(desc, before, now) > pmc_counter_mask(desc) / 2;
}

#endif /* PMC_COUNTER_H */
