/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMC_CELLS_H
#define PMC_CELLS_H

#include "topology.h"

struct pmc_hw;

/* One hardware counter: a slot of an instance. */
struct pmc_cell {
	u64 value;		/* as last read, extended to 64 bits */
	u64 stamp;		/* of the latch that was read; 0 if @value is unknown */
	u32 index;		/* GRBM_GFX_INDEX */
	u8 xcc;
	u8 block;
	u8 slot;
	u8 row;			/* of the block's slots[] */
	u8 bank;

	/* For reading.c. */
	bool lo_doubted;
	bool leads_run;
	u32 index_after;	/* the run that it leads */
	u32 lo;
	u32 hi;
};

/* The counters that an event adds up: one slot, in some instances of a block. */
struct pmc_counters {
	const struct pmc_block_desc *desc;
	DECLARE_BITMAP(instances, PMC_MAX_INSTANCES);
	int slot;		/* -1 while the event is not on the hardware */
};

/* What they held when they were last read. */
struct pmc_total {
	u64 sum;
	u64 first;		/* the stamp of their earliest latch; 0 if any is unknown */
	u64 last;		/* and of their latest */
	bool proven;		/* there is evidence that they were running */
	bool may_need_packet;	/* the tables say so, and their block has never counted */
};

/* What the tables say about the selector in a slot. */
struct pmc_slot_traits {
	u64 max_age;
	bool level;
	bool starts_at_zero;
};

/* Exists while the GPU is awake.  The contents are under hw_lock. */
struct pmc_cells {
	unsigned long *wanted[2];		/* for a reading, by whether it is direct */
	unsigned long *fetched;			/* in one round of a reading */
	unsigned int xcc_start[PMC_MAX_XCCS + 1];	/* each XCC's first cell */
	u16 *first[PMC_N_BLOCKS];		/* by instance: the cell of slot 0 */
	struct pmc_slot_traits traits[PMC_N_BLOCKS][PMC_MAX_SLOTS];
	u64 latched[PMC_MAX_XCCS];		/* the stamp of each XCC's latch */
	unsigned int n;
	struct pmc_cell cell[];			/* in the order that needs the least steering */
};

static inline unsigned int pmc_cell_number(const struct pmc_cells *cells,
					   const struct pmc_counters *counters, unsigned int inst)
{
	return cells->first[counters->desc->id][inst] + counters->slot;
}

struct pmc_cells *pmc_cells_create(const struct pmc_hw *hw);
void pmc_cells_destroy(struct pmc_cells *cells);
void pmc_cells_restart(struct pmc_hw *hw, u64 stamp);
void pmc_cells_reselect(struct pmc_hw *hw);
void pmc_cells_aim(struct pmc_hw *hw);
struct pmc_total pmc_cells_total(const struct pmc_hw *hw, const struct pmc_counters *counters);
bool pmc_cells_start_at_zero(const struct pmc_hw *hw, const struct pmc_counters *counters);
u64 pmc_cells_max_age(const struct pmc_hw *hw, const struct pmc_block_desc *desc, u16 selector);
u64 pmc_cells_least_age(const struct pmc_hw *hw);

#endif /* PMC_CELLS_H */
