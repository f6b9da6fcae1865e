/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMC_READING_H
#define PMC_READING_H

#include "cells.h"

struct pmc_hw;

/* One latch and read of a set of counters. */
struct pmc_reading {
	unsigned long *wanted;		/* cells still to read */
	unsigned long xccs;		/* that have any */
	u64 after;			/* a latch is good if its stamp is later */
	unsigned int retries;		/* how many more times a cell may be read again */
};

/*
 * A direct reading runs under hw_lock throughout.  Any other runs under the GPU's
 * mutex, and needs hw_lock only for pmc_reading_add().
 */
void pmc_reading_begin(struct pmc_hw *hw, struct pmc_reading *reading, u64 after, bool direct);
void pmc_reading_add(struct pmc_hw *hw, struct pmc_reading *reading,
		     const struct pmc_counters *counters);
u32 pmc_reading_run_direct(struct pmc_hw *hw, struct pmc_reading *reading);
u32 pmc_reading_run(struct pmc_hw *hw, struct pmc_reading *reading);

#endif /* PMC_READING_H */
