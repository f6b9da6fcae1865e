/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMC_ACCESS_H
#define PMC_ACCESS_H

#include "amdgpu/amdgpu.h"
#include "amdgpu/kiq.h"

/* GRBM_GFX_INDEX */
#define PMC_INDEX(se, sh, unit)	((se) << 16 | (sh) << 8 | (unit))
#define PMC_INDEX_ALL_SHS	0x20000000u
#define PMC_INDEX_ALL_UNITS	0x40000000u
#define PMC_INDEX_ALL_SES	0x80000000u
#define PMC_INDEX_BROADCAST	(PMC_INDEX_ALL_SES | PMC_INDEX_ALL_SHS | PMC_INDEX_ALL_UNITS)

struct pmc_hw;

/* Under hw_lock. */
struct pmc_access {
	bool queued;			/* the path: amdgpu's kernel queue, or else the CPU */
	struct pmc_kiq_batch *batches;	/* by XCC, while awake; NULL if the queue is ruled out */
	struct pmc_kiq_ticket tickets[PMC_MAX_XCCS];
	u32 batch_index[PMC_MAX_XCCS];	/* where each batch has steered to */

	/* In this burst. */
	bool direct;			/* it is in a perf callback, and has no budget */
	unsigned int count;		/* accesses by the CPU, doorbells included */
	unsigned int xcc;		/* the only one that may be steered */
	u32 index;			/* and where to */
	int error;			/* from the queue; nothing more is sent after one */
};

/* For burst.c. */
void pmc_access_begin(struct pmc_hw *hw, bool direct);
u32 pmc_access_end(struct pmc_hw *hw);

/* The rest are for use in a burst. */
u32 pmc_cpu_read(struct pmc_hw *hw, unsigned int xcc, u32 reg);
void pmc_cpu_write(struct pmc_hw *hw, unsigned int xcc, u32 reg, u32 value);

void pmc_write(struct pmc_hw *hw, unsigned int xcc, u32 reg, u32 value);
void pmc_fetch(struct pmc_hw *hw, unsigned int xcc, u32 reg, u32 *result);
u32 pmc_flush(struct pmc_hw *hw);
u32 pmc_read(struct pmc_hw *hw, unsigned int xcc, u32 reg);
bool pmc_has_room(struct pmc_hw *hw, unsigned int xcc, unsigned int reads, unsigned int writes);

void pmc_steer(struct pmc_hw *hw, unsigned int xcc, u32 index);
void pmc_steer_afresh(struct pmc_hw *hw, unsigned int xcc, u32 index);
bool pmc_nudge(struct pmc_hw *hw, unsigned long xccs);

#endif /* PMC_ACCESS_H */
