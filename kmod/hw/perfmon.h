/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMC_PERFMON_H
#define PMC_PERFMON_H

#include "selection.h"

struct pmc_hw;

#define PMC_MAX_SELECTS	(PMC_N_BLOCKS * PMC_MAX_SLOTS)

struct pmc_select {
	u32 reg;
	u32 value;
	u32 mask;		/* the bits that hold selectors */
	u8 block;
	u8 slots;		/* those whose selectors they are */
};

/* What a domain's state register reads as while the counters are ours. */
struct pmc_signature {
	u32 mask;		/* 0 until measured */
	u32 value;
};

/* Under hw_lock; all but @next_check is written with the GPU's mutex held too. */
struct pmc_perfmon {
	struct pmc_selection selection;
	struct pmc_select selects[PMC_MAX_SELECTS];	/* the same, as register writes */
	unsigned int n_selects;
	unsigned int n_used;				/* the rest only give others away */
	unsigned long domains;				/* those that the selection uses */
	unsigned long started;				/* those that we left counting */
	u8 held[PMC_MAX_XCCS][PMC_MAX_DOMAINS];		/* the setup rows that we must undo */
	struct pmc_signature signatures[PMC_MAX_DOMAINS];
	unsigned int next_check[PMC_MAX_XCCS];		/* the next select to read back */
	u8 changing[PMC_N_BLOCKS];			/* slots that are being changed live */
	bool force_en;					/* the parameter, as last programmed */
};

/* In a burst. */
void pmc_perfmon_halt(struct pmc_hw *hw, unsigned int xcc, unsigned int d);
void pmc_perfmon_latch(struct pmc_hw *hw, unsigned int xcc);

#endif /* PMC_PERFMON_H */
