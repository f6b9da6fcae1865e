/* SPDX-License-Identifier: GPL-2.0 */
/* What a plan is made for: a whole GPU or one partition, real or from the catalog. */
#ifndef PMCCTL_TARGET_H
#define PMCCTL_TARGET_H

#include "counters/catalog.h"
#include "lib/util.h"

#define TARGET_MAX_INSTANCES	1024

/* As AMDGPU_PMC_A_BLOCK describes it: for the whole GPU, whatever the partition. */
struct target_block {
	unsigned int slots;		/* 0 if the GPU has no such block */
	unsigned int xccs, ses, units;
	__u32 present[TARGET_MAX_INSTANCES / 32];
};

/* Plain data: to describe a partition, copy its GPU's and change the XCC range. */
struct target {
	const struct pmc_catalog *catalog;
	const char *product;		/* "MI300X" if from the catalog, else NULL */
	unsigned int xccs;		/* of the whole GPU */
	unsigned int first_xcc, n_xccs;	/* the ones to count: 0 and xccs, or a partition's */
	unsigned int ses, shs, cu_positions, cus;	/* as in the netlink reply */
	unsigned int clock_khz;		/* of TIMER_CLOCK; 0 if unknown */
	int device;			/* its number for :device=N; -1 matches any */
	struct target_block blocks[__AMDGPU_PMC_BLOCK_COUNT];
};

/* The blocks of the target's architecture.  The target itself may lack some. */
#define for_each_block(block, target) \
	for_each(block, (target)->catalog->arch->blocks, (target)->catalog->arch->n_blocks)

/* The catalog of an architecture such as "gfx942", or NULL, in silence. */
const struct pmc_catalog *target_find_catalog(const char *arch);

/* The architecture's block with this enum amdgpu_pmc_block, or NULL. */
const struct pmc_block_desc *target_block_desc(const struct target *target, unsigned int id);

/* Describes a part of the catalog.  @name is an architecture or a product. */
int target_from_name(struct target *target, const char *name);
void target_from_product(struct target *target, const struct pmc_catalog *catalog,
			 const struct pmc_product_desc *product);

/*
 * A block's instances are numbered from 0 within the target.  perf's inst is that
 * number plus target_first_instance().
 */
unsigned int target_instances(const struct target *target, unsigned int block);
unsigned int target_first_instance(const struct target *target, unsigned int block);
bool target_has_instance(const struct target *target, unsigned int block, unsigned int instance);
/* How many are not harvested: of one unit in each XCC and engine, or of all if -1. */
unsigned int target_present(const struct target *target, unsigned int block, int unit);
/* The same for all units.  It is right for a product too, whose harvested CUs are not known. */
unsigned int target_working(const struct target *target, unsigned int block);
/* The xcc_mask that confines a total of @block to the target; 0 if it needs none. */
unsigned int target_xcc_mask(const struct target *target, unsigned int block);

/* The active compute units. */
unsigned int target_cus(const struct target *target);

/* A constant of formulas, such as CU_NUM, or GPUPerfAPI's GPIN_001. */
struct target_constant {
	const char *name;
	const char *description;
	__u64 value;			/* 0 if unknown */
};

/* False once @i is past the last. */
bool target_constant(const struct target *target, unsigned int i, struct target_constant *constant);

#endif /* PMCCTL_TARGET_H */
