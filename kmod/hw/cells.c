// SPDX-License-Identifier: GPL-2.0
/* The last known value of every hardware counter, shared by all events. */
#include <linux/mm.h>
#include <linux/slab.h>
#include <linux/sort.h>

#include "domain.h"

/*
 * The fastest counter is an SQ accumulator, which adds up to 320 waves each
 * cycle.  It takes 200 s to cover half of 48 bits.
 */
#define MAX_AGE_NS	(120 * NSEC_PER_SEC)

/* Instances with the same coordinates are neighbours, since they may share an index. */
static u64 sort_key(const struct pmc_cell *cell)
{
	return (u64)cell->xcc << 56 | (u64)rol32(cell->index, 3) << 24 | cell->block << 16 |
	       cell->bank << 8 | cell->row;
}

static int compare(const void *a, const void *b)
{
	return (sort_key(a) > sort_key(b)) - (sort_key(a) < sort_key(b));
}

/* Until number_cells(), @value holds the instance. */
static struct pmc_cell *fill_block(const struct pmc_hw *hw, const struct pmc_block *block,
				   struct pmc_cell *cell)
{
	unsigned int inst, slot;

	pmc_for_each_instance(inst, block->present)
		for (slot = 0; slot < block->desc->n_slots; slot++)
			*cell++ = (struct pmc_cell){
				.value = inst,
				.index = pmc_topology_index(&hw->shape, block, inst),
				.xcc = pmc_topology_place(block, inst).xcc,
				.block = block->desc->id,
				.slot = slot,
				.row = pmc_topology_first_row(block, inst) + slot,
				.bank = inst % block->banks,
			};
	return cell;
}

static void number_cells(struct pmc_cells *cells)
{
	unsigned int i;

	sort(cells->cell, cells->n, sizeof(cells->cell[0]), compare, NULL);
	for (i = 0; i < cells->n; i++) {
		if (!cells->cell[i].slot)
			cells->first[cells->cell[i].block][cells->cell[i].value] = i;
		cells->xcc_start[cells->cell[i].xcc + 1] = i + 1;
	}
}

struct pmc_cells *pmc_cells_create(const struct pmc_hw *hw)
{
	const struct pmc_block *block;
	struct pmc_cells *cells;
	struct pmc_cell *next;
	unsigned int n = 0, i;

	pmc_for_each_block(block, hw->blocks)
		n += bitmap_weight(block->present, PMC_MAX_INSTANCES) * block->desc->n_slots;

	cells = kvzalloc(struct_size(cells, cell, n), GFP_KERNEL);
	if (!cells)
		return NULL;
	cells->n = n;

	for (i = 0; i < ARRAY_SIZE(cells->wanted); i++) {
		cells->wanted[i] = bitmap_zalloc(n, GFP_KERNEL);
		if (!cells->wanted[i])
			goto err_destroy;
	}

	cells->fetched = bitmap_zalloc(n, GFP_KERNEL);
	if (!cells->fetched)
		goto err_destroy;

	next = cells->cell;
	pmc_for_each_block(block, hw->blocks) {
		u16 **first = &cells->first[block->desc->id];

		*first = kcalloc(block->xccs * pmc_block_per_xcc(block), sizeof(u16), GFP_KERNEL);
		if (!*first)
			goto err_destroy;
		next = fill_block(hw, block, next);
	}
	number_cells(cells);
	return cells;

err_destroy:
	pmc_cells_destroy(cells);
	return NULL;
}

void pmc_cells_destroy(struct pmc_cells *cells)
{
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(cells->first); i++)
		kfree(cells->first[i]);
	for (i = 0; i < ARRAY_SIZE(cells->wanted); i++)
		bitmap_free(cells->wanted[i]);
	bitmap_free(cells->fetched);
	kvfree(cells);
}

/* A stopped clock is nudged before it is first read, and those cycles are not the user's. */
static bool counts_nudges(const struct pmc_hw *hw, const struct pmc_block_desc *desc, u16 selector)
{
	return (hw->findings.features & AMDGPU_PMC_FEATURE_CLOCK_STOPS) && hw->access.batches &&
	       desc->clock == selector && (desc->has_clock || selector);
}

static void learn_traits(struct pmc_hw *hw, const struct pmc_block_desc *desc)
{
	const struct pmc_selection *selection = &hw->perfmon.selection;
	bool clears = !(pmc_domain(hw, desc->domain)->flags & PMC_DOMAIN_FREE_RUNNING);
	unsigned int slot;

	for (slot = 0; slot < selection->used[desc->id]; slot++) {
		u16 selector = selection->selector[desc->id][slot];
		const struct pmc_event_desc *known;
		bool level;

		known = pmc_topology_event(desc, selector);
		level = known && (known->flags & PMC_EVENT_LEVEL);
		hw->cells->traits[desc->id][slot] = (struct pmc_slot_traits){
			.max_age = pmc_cells_max_age(hw, desc, selector),
			.level = level,
			.starts_at_zero = clears && !level && !counts_nudges(hw, desc, selector),
		};
	}
}

/* The counters have started with new selects, and most are known without being read. */
void pmc_cells_restart(struct pmc_hw *hw, u64 stamp)
{
	struct pmc_cells *cells = hw->cells;
	const struct pmc_block *block;
	struct pmc_cell *cell;

	pmc_for_each_block(block, hw->blocks)
		learn_traits(hw, block->desc);

	for (cell = cells->cell; cell < cells->cell + cells->n; cell++) {
		cell->value = 0;
		cell->stamp = cells->traits[cell->block][cell->slot].starts_at_zero ? stamp : 0;
	}
	memset(cells->latched, 0, sizeof(cells->latched));
}

/* Some slots are getting new selects while the others count on. */
void pmc_cells_reselect(struct pmc_hw *hw)
{
	struct pmc_cells *cells = hw->cells;
	const struct pmc_block *block;
	struct pmc_cell *cell;

	pmc_for_each_block(block, hw->blocks)
		learn_traits(hw, block->desc);

	for (cell = cells->cell; cell < cells->cell + cells->n; cell++)
		if (hw->perfmon.changing[cell->block] & BIT(cell->slot))
			cell->stamp = 0;
	memset(cells->latched, 0, sizeof(cells->latched));
}

/* The self-test has found out how CUs are numbered.  The GPU is not counting. */
void pmc_cells_aim(struct pmc_hw *hw)
{
	struct pmc_cells *cells = hw->cells;
	const struct pmc_block *block;
	unsigned int inst, slot;

	pmc_for_each_block(block, hw->blocks)
		pmc_for_each_instance(inst, block->present)
			for (slot = 0; slot < block->desc->n_slots; slot++)
				cells->cell[cells->first[block->desc->id][inst] + slot].index =
					pmc_topology_index(&hw->shape, block, inst);
}

struct pmc_total pmc_cells_total(const struct pmc_hw *hw, const struct pmc_counters *counters)
{
	struct pmc_total total = { .first = U64_MAX };
	const struct pmc_cells *cells = hw->cells;
	unsigned long xccs = 0;
	unsigned int inst;

	pmc_for_each_instance(inst, counters->instances) {
		const struct pmc_cell *cell = &cells->cell[pmc_cell_number(cells, counters, inst)];

		total.sum += cell->value;
		total.first = min(total.first, cell->stamp);
		total.last = max(total.last, cell->stamp);
		xccs |= BIT(cell->xcc);
	}
	total.proven = pmc_witness_vouches(hw, counters, xccs);
	total.may_need_packet = (counters->desc->flags & PMC_BLOCK_NEEDS_PACKET) &&
				!hw->findings.seen[counters->desc->id];
	return total;
}

/* Are they known to be 0 when the counters start? */
bool pmc_cells_start_at_zero(const struct pmc_hw *hw, const struct pmc_counters *counters)
{
	return hw->cells->traits[counters->desc->id][counters->slot].starts_at_zero;
}

/*
 * Reads further apart than this may hide a wrap.  Where the tables say how fast a narrow
 * counter can rise, it may use its whole range: more than half of that is taken for a fault.
 */
u64 pmc_cells_max_age(const struct pmc_hw *hw, const struct pmc_block_desc *desc, u16 selector)
{
	const struct pmc_event_desc *known = pmc_topology_event(desc, selector);
	u64 cycles = BIT_ULL(min_t(unsigned int, desc->width, 48) - 1);

	if (desc->per_cycle)
		cycles = div_u64(2 * cycles, (known ? known->per_cycle : 0) ?: desc->per_cycle);
	return min_t(u64, MAX_AGE_NS, div_u64(cycles * NSEC_PER_USEC, hw->shape.arch->max_mhz));
}

/* The least of that for the selects in use. */
u64 pmc_cells_least_age(const struct pmc_hw *hw)
{
	const struct pmc_block *block;
	u64 least = MAX_AGE_NS;
	unsigned int slot;

	pmc_for_each_block(block, hw->blocks)
		for (slot = 0; slot < hw->perfmon.selection.used[block->desc->id]; slot++)
			least = min(least, hw->cells->traits[block->desc->id][slot].max_age);
	return least;
}
