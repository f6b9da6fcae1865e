// SPDX-License-Identifier: GPL-2.0
/*
 * Latching and reading cells.
 *
 * A direct reading is one burst.  Any other latches every XCC first and then reads
 * in short bursts, between which a direct reading may latch again.  That costs no
 * event, only simultaneity, and each cell records the latch that it came from.
 *
 * Cells are read in rounds.  A round fetches what there is room for, and after it
 * the evidence: the index behind each run of cells that share one, and the witness
 * of each XCC.  Only values that the evidence supports are taken.
 */
#include <linux/moduleparam.h>

#include "domain.h"
#include "owner.h"
#include "reading.h"

/* So that any run fits a burst. */
#define MAX_RUN			24

/* How often cells may be read again, on average, before the reading is given up. */
#define RETRIES_PER_CELL	4

static bool shared_index;
module_param(shared_index, bool, 0644);
MODULE_PARM_DESC(shared_index, "Check the index after every counter, as if firmware had moved it");

void pmc_reading_begin(struct pmc_hw *hw, struct pmc_reading *reading, u64 after, bool direct)
{
	*reading = (struct pmc_reading){ .wanted = hw->cells->wanted[direct], .after = after };
	bitmap_zero(reading->wanted, hw->cells->n);
}

/* A cell that someone else has read since reading->after is not read again. */
void pmc_reading_add(struct pmc_hw *hw, struct pmc_reading *reading,
		     const struct pmc_counters *counters)
{
	unsigned int inst;

	if (counters->slot < 0 || !pmc_hw_can_count(hw, counters->desc) ||
	    (hw->perfmon.changing[counters->desc->id] & BIT(counters->slot)))
		return;

	pmc_for_each_instance(inst, counters->instances) {
		unsigned int i = pmc_cell_number(hw->cells, counters, inst);

		if (hw->cells->cell[i].stamp > reading->after ||
		    __test_and_set_bit(i, reading->wanted))
			continue;
		reading->xccs |= BIT(hw->cells->cell[i].xcc);
		reading->retries += RETRIES_PER_CELL;
	}
}

static bool is_steered(const struct pmc_cell *cell)
{
	return cell->index != PMC_INDEX_BROADCAST;
}

static u32 cell_index(const struct pmc_hw *hw, const struct pmc_cell *cell)
{
	if (hw->findings.features & AMDGPU_PMC_FEATURE_BROADCAST_READ)
		return cell->index | PMC_INDEX_BROADCAST;
	return cell->index;
}

static bool index_is_shared(const struct pmc_hw *hw)
{
	return READ_ONCE(shared_index) || (hw->findings.features & AMDGPU_PMC_FEATURE_SHARED_INDEX);
}

/* How many wanted cells, from @i on, go between one steering and its check? */
static unsigned int run_length(const struct pmc_hw *hw, const struct pmc_reading *reading,
			       unsigned int i, unsigned int end)
{
	const struct pmc_cell *cell = hw->cells->cell;
	unsigned int length = 0;
	u32 index = cell[i].index;

	if (!is_steered(&cell[i]) || index_is_shared(hw))
		return 1;

	for_each_set_bit_from(i, reading->wanted, end) {
		if (cell[i].index != index || length == MAX_RUN)
			break;
		length++;
	}
	return length;
}

static void fetch_words(struct pmc_hw *hw, struct pmc_cell *cell)
{
	const struct pmc_block_desc *desc = hw->blocks[cell->block].desc;
	const struct pmc_slot_desc *regs = &desc->slots[cell->row];

	/* amdgpu reads the GPU's own clock from the CPU, so that is known to work. */
	if (pmc_domain(hw, desc->domain)->flags & PMC_DOMAIN_FREE_RUNNING) {
		cell->lo = pmc_cpu_read(hw, cell->xcc, regs->lo);
		cell->hi = regs->hi ? pmc_cpu_read(hw, cell->xcc, regs->hi) : 0;
		return;
	}

	pmc_fetch(hw, cell->xcc, regs->lo, &cell->lo);
	if (regs->hi)
		pmc_fetch(hw, cell->xcc, regs->hi, &cell->hi);
}

/* No lock covers a bank register, so it is away for this one counter only. */
static void fetch_cell(struct pmc_hw *hw, struct pmc_cell *cell)
{
	const struct pmc_bank_desc *bank = hw->blocks[cell->block].bank;
	u32 found;

	if (!bank) {
		fetch_words(hw, cell);
		return;
	}

	found = pmc_read(hw, cell->xcc, bank->reg);
	if (found == U32_MAX) {
		cell->lo = U32_MAX;
		cell->hi = U32_MAX;
		return;
	}
	pmc_write(hw, cell->xcc, bank->reg,
		  (found & ~bank->mask) | pmc_field(bank->mask, cell->bank));
	fetch_words(hw, cell);
	pmc_write(hw, cell->xcc, bank->reg, found);
}

/* Fetch as many of an XCC's runs as there is room for.  Returns whether there was any. */
static bool fetch_xcc(struct pmc_hw *hw, struct pmc_reading *reading, unsigned int xcc)
{
	struct pmc_cells *cells = hw->cells;
	unsigned int end = cells->xcc_start[xcc + 1];
	unsigned int i = find_next_bit(reading->wanted, end, cells->xcc_start[xcc]);
	bool any = false;

	while (i < end) {
		unsigned int length = run_length(hw, reading, i, end);
		struct pmc_cell *first = &cells->cell[i];

		/* The one more read, and the writes, are for the index or for a bank register. */
		if (!pmc_has_room(hw, xcc, 2 * length + 1 + PMC_WITNESS_READS, 2))
			break;

		if (is_steered(first))
			pmc_steer_afresh(hw, xcc, cell_index(hw, first));
		else
			pmc_steer(hw, xcc, PMC_INDEX_BROADCAST);
		for (; length--; i = find_next_bit(reading->wanted, end, i + 1)) {
			cells->cell[i].leads_run = &cells->cell[i] == first;
			fetch_cell(hw, &cells->cell[i]);
			__set_bit(i, cells->fetched);
		}
		if (is_steered(first))
			pmc_fetch(hw, xcc, hw->shape.arch->index_reg, &first->index_after);
		any = true;
	}

	if (any)
		pmc_witness_fetch(hw, xcc);
	return any;
}

static u32 take_value(struct pmc_hw *hw, struct pmc_cell *cell)
{
	const struct pmc_slot_traits *traits = &hw->cells->traits[cell->block][cell->slot];
	const struct pmc_block_desc *desc = hw->blocks[cell->block].desc;
	u64 now = pmc_counter_value(desc, cell->lo, cell->hi);
	u64 stamp = hw->cells->latched[cell->xcc];
	bool fresh_start;

	fresh_start = !cell->stamp || stamp - cell->stamp > traits->max_age || traits->level;
	if (pmc_counter_is_full(desc, now) ||
	    (!fresh_start && pmc_counter_fell(desc, cell->value, now)))
		return pmc_owner_blame(hw, cell->xcc);

	if (now)
		hw->findings.seen[cell->block] |= BIT(cell->slot);
	cell->value = fresh_start ? now : cell->value + pmc_counter_rise(desc, cell->value, now);
	cell->stamp = stamp;
	return 0;
}

/* A read that fails gives all ones.  The value is latched, so a true LO repeats. */
static bool lo_needs_repeating(struct pmc_cell *cell)
{
	cell->lo_doubted = cell->lo == U32_MAX && cell->hi != U32_MAX && !cell->lo_doubted;
	return cell->lo_doubted;
}

static u32 take_values(struct pmc_hw *hw, struct pmc_reading *reading)
{
	struct pmc_cells *cells = hw->cells;
	bool moved = false;
	unsigned int i;
	u32 gap;

	for_each_set_bit(i, cells->fetched, cells->n) {
		struct pmc_cell *cell = &cells->cell[i];

		/* Firmware steers without amdgpu's locks, and may share the index with us. */
		if (cell->leads_run)
			moved = is_steered(cell) && cell->index_after != cell_index(hw, cell);
		if (moved)
			hw->findings.features |= AMDGPU_PMC_FEATURE_SHARED_INDEX;

		if (moved || lo_needs_repeating(cell)) {
			if (!reading->retries--)
				return AMDGPU_PMC_GAP_FAULT;
			continue;
		}

		gap = take_value(hw, cell);
		if (gap)
			return gap;
		__clear_bit(i, reading->wanted);
	}
	return 0;
}

static u32 read_round(struct pmc_hw *hw, struct pmc_reading *reading)
{
	unsigned long stale = 0, touched = 0;
	unsigned int xcc;
	u32 gap;

	if (!hw->counting)
		return hw->trouble;

	for_each_set_bit(xcc, &reading->xccs, PMC_MAX_XCCS)
		if (hw->cells->latched[xcc] <= reading->after)
			stale |= BIT(xcc);
	gap = stale ? pmc_witness_latch(hw, stale) : 0;
	if (gap)
		return gap;

	bitmap_zero(hw->cells->fetched, hw->cells->n);
	for_each_set_bit(xcc, &reading->xccs, PMC_MAX_XCCS)
		if (fetch_xcc(hw, reading, xcc))
			touched |= BIT(xcc);
	return pmc_flush(hw) ?: pmc_witness_confirm(hw, touched) ?: take_values(hw, reading);
}

static bool is_done(const struct pmc_hw *hw, const struct pmc_reading *reading)
{
	return bitmap_empty(reading->wanted, hw->cells->n);
}

static u32 direct_burst(struct pmc_hw *hw, void *reading)
{
	u32 gap = 0;

	while (!gap && !is_done(hw, reading))
		gap = read_round(hw, reading);
	return gap;
}

/* Returns 0 or an AMDGPU_PMC_GAP_*.  Either way the cells' stamps tell what was read. */
u32 pmc_reading_run_direct(struct pmc_hw *hw, struct pmc_reading *reading)
{
	return reading->xccs ? pmc_burst_direct(hw, direct_burst, reading) : 0;
}

static u32 round_burst(struct pmc_hw *hw, void *reading)
{
	return read_round(hw, reading);
}

/* Another profiler has had time to restart the counters since the latch. */
static u32 last_burst(struct pmc_hw *hw, void *arg)
{
	const struct pmc_reading *reading = arg;

	/* This puts off the worker's check, however long the reading took. */
	pmc_stamp(hw);
	return hw->counting ? pmc_owner_check(hw, reading->xccs, 0) : hw->trouble;
}

/* The same in process context, with the GPU's mutex held. */
u32 pmc_reading_run(struct pmc_hw *hw, struct pmc_reading *reading)
{
	u32 gap = 0;

	if (!reading->xccs)
		return 0;

	while (!gap && !is_done(hw, reading))
		gap = pmc_burst(hw, round_burst, reading);
	return gap ?: pmc_burst(hw, last_burst, reading);
}
