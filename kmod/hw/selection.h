/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMC_SELECTION_H
#define PMC_SELECTION_H

#include "topology.h"

/* What each slot counts.  All instances of a block have the same selects. */
struct pmc_selection {
	u16 selector[PMC_N_BLOCKS][PMC_MAX_SLOTS];
	u8 used[PMC_N_BLOCKS];
	u8 stage;			/* 0 if no event depends on it */
};

#endif /* PMC_SELECTION_H */
