// SPDX-License-Identifier: GPL-2.0
/*
 * Latching and reading cells.
 *
 * A direct reading is one burst.  Any other latches every XCC first and then reads
 * in short bursts, between which a direct reading may latch again.  That costs no
 * event, only simultaneity, and each cell records the latch that it came from.
 */
#include <linux/delay.h>
#include <linux/moduleparam.h>
#include <linux/timekeeping.h>

#include "hw.h"
#include "owner.h"
#include "reading.h"

#define MAX_LATCH_DELAY_US	1000u

/* Reads of one cell, where firmware is known to move the index under us. */
#define SHARED_INDEX_TRIES	4

/* Checks of the index that must pass, with counters moving, before a sample makes fewer. */
#define STEADY_CHECKS		1024

/* To save, set and restore a bank register. */
#define BANK_ACCESSES		3

static unsigned int latch_delay_us;
module_param(latch_delay_us, uint, 0644);
MODULE_PARM_DESC(latch_delay_us, "Wait between latching and reading, with interrupts off (0 to 1000)");

static bool shared_index;
module_param(shared_index, bool, 0644);
MODULE_PARM_DESC(shared_index, "Check the index after every counter, as if firmware had moved it");

void pmc_reading_begin(struct pmc_hw *hw, struct pmc_reading *reading, u64 after, bool direct)
{
	*reading = (struct pmc_reading){
		.wanted = hw->cells->wanted[direct],
		.after = after,
		.direct = direct,
	};
	bitmap_zero(reading->wanted, hw->cells->n);
}

/* A cell that someone else has read since reading->after is not read again. */
void pmc_reading_add(struct pmc_hw *hw, struct pmc_reading *reading,
		     const struct pmc_counters *counters)
{
	unsigned int inst;

	if (counters->slot < 0)
		return;

	pmc_for_each_instance(inst, counters->instances) {
		unsigned int i = pmc_cell_number(hw->cells, counters, inst);

		if (hw->cells->cell[i].stamp > reading->after)
			continue;
		__set_bit(i, reading->wanted);
		reading->xccs |= BIT(hw->cells->cell[i].xcc);
	}
}

static u32 still_ours(struct pmc_hw *hw, unsigned long xccs)
{
	return hw->counting ? pmc_owner_check_xccs(hw, xccs, 0) : hw->trouble;
}

static u32 check_burst(struct pmc_hw *hw, void *arg)
{
	const struct pmc_reading *reading = arg;

	/* Puts off the worker's audit, however long the reading took. */
	pmc_stamp(hw);
	return still_ours(hw, reading->xccs);
}

static u32 latch_burst(struct pmc_hw *hw, void *arg)
{
	unsigned int delay = min(READ_ONCE(latch_delay_us), MAX_LATCH_DELAY_US);
	const struct pmc_reading *reading = arg;
	unsigned long stale = 0;
	unsigned int xcc;
	u32 gap;

	for_each_set_bit(xcc, &reading->xccs, PMC_MAX_XCCS)
		if (hw->cells->latched[xcc] <= reading->after)
			stale |= BIT(xcc);

	gap = still_ours(hw, stale);
	if (gap)
		return gap;

	for_each_set_bit(xcc, &stale, PMC_MAX_XCCS) {
		hw->cells->latched[xcc] = pmc_stamp(hw);
		pmc_perfmon_latch(hw, xcc);
	}
	if (stale && delay)
		udelay(delay);
	return 0;
}

/*
 * Can the HI word be left unread?  Only if the event's bound per cycle proves
 * that LO has not gone all the way round, and LO agrees with that bound.
 */
static bool lo_is_enough(const struct pmc_hw *hw, const struct pmc_cell *cell, u32 lo)
{
	u8 per_cycle = hw->cells->traits[cell->block][cell->slot].per_cycle;
	u64 most;

	if (!per_cycle || !cell->stamp || lo == U32_MAX)
		return false;

	/* The old stamp precedes its latch, and reading LO has flushed the new one. */
	most = DIV_ROUND_UP_ULL(ktime_get_ns() - cell->stamp, NSEC_PER_USEC) *
	       hw->shape.arch->max_mhz * per_cycle;
	return most <= U32_MAX && lo - lower_32_bits(cell->value) <= most;
}

/* Returns U64_MAX if the device did not answer. */
static u64 read_words(struct pmc_hw *hw, const struct pmc_cell *cell)
{
	const struct pmc_slot_desc *regs = &hw->blocks[cell->block].desc->slots[cell->row];
	u32 lo = pmc_read(hw, cell->xcc, regs->lo);
	u32 hi = 0;

	if (regs->hi && lo_is_enough(hw, cell, lo))
		return cell->value + (lo - lower_32_bits(cell->value));
	if (regs->hi)
		hi = pmc_read(hw, cell->xcc, regs->hi);

	/* A failed read gives all ones.  The value is latched, so a true LO repeats. */
	if (hi == U32_MAX || (lo == U32_MAX && pmc_read(hw, cell->xcc, regs->lo) != lo))
		return U64_MAX;
	return (u64)hi << 32 | lo;
}

/* No lock covers a bank register, so it is away for this one counter only. */
static u64 read_raw(struct pmc_hw *hw, const struct pmc_cell *cell)
{
	const struct pmc_bank_desc *bank = hw->blocks[cell->block].bank;
	u32 found;
	u64 raw;

	if (!bank)
		return read_words(hw, cell);

	found = pmc_read(hw, cell->xcc, bank->reg);
	if (found == U32_MAX)
		return U64_MAX;
	pmc_write(hw, cell->xcc, bank->reg,
		  (found & ~bank->mask) | pmc_field(bank->mask, cell->bank));
	raw = read_words(hw, cell);
	pmc_write(hw, cell->xcc, bank->reg, found);
	return raw;
}

/*
 * Something that we read cannot be right, so no earlier value can be trusted
 * either.  Take new baselines without a reset: if the cause is a profiler that
 * we have not recognised, a reset would spoil its counts.
 */
static void distrust(struct pmc_hw *hw, struct pmc_reading *reading)
{
	hw->stats[AMDGPU_PMC_STAT_FAULTS]++;
	hw->suspect = true;
	pmc_cells_forget(hw->cells);
	hw->lost(hw->listener, AMDGPU_PMC_GAP_FAULT);
	bitmap_zero(reading->wanted, hw->cells->n);
}

static bool index_moved(struct pmc_hw *hw)
{
	if (!(hw->perfmon.features & AMDGPU_PMC_FEATURE_READBACK) || pmc_still_steered(hw))
		return false;

	hw->perfmon.features |= AMDGPU_PMC_FEATURE_SHARED_INDEX;
	pmc_steer_again(hw);
	return true;
}

static bool index_is_steady(const struct pmc_hw *hw)
{
	return hw->perfmon.features & AMDGPU_PMC_FEATURE_STEADY_INDEX;
}

static void note_steady_check(struct pmc_hw *hw)
{
	struct pmc_perfmon *perfmon = &hw->perfmon;

	if ((perfmon->features & AMDGPU_PMC_FEATURE_READBACK) && !index_is_steady(hw) &&
	    ++perfmon->steady_checks == STEADY_CHECKS)
		perfmon->features |= AMDGPU_PMC_FEATURE_STEADY_INDEX;
}

static bool index_is_shared(const struct pmc_hw *hw)
{
	return READ_ONCE(shared_index) || (hw->perfmon.features & AMDGPU_PMC_FEATURE_SHARED_INDEX);
}

/*
 * A device that has gone, or a counter that saturates, perhaps with fewer bits
 * than we think.  Either needs a restart.
 */
static bool is_full(u64 raw, u64 mask)
{
	return raw == mask || (raw >= U32_MAX && !(raw & (raw + 1)));
}

/* With @check, or if firmware has moved the index before, make sure that it did not now. */
static u32 read_cell(struct pmc_hw *hw, struct pmc_reading *reading, struct pmc_cell *cell,
		     bool check)
{
	const struct pmc_block_desc *desc = hw->blocks[cell->block].desc;
	unsigned int tries = index_is_shared(hw) ? SHARED_INDEX_TRIES : 1;
	u64 mask = GENMASK_ULL(desc->width - 1, 0), stamp = hw->cells->latched[cell->xcc];
	bool moved, fresh_start, fell;
	u64 raw;

	fresh_start = !cell->stamp || stamp - cell->stamp > pmc_cells_max_age(hw, desc) ||
		      hw->cells->traits[cell->block][cell->slot].level;
	do {
		raw = read_raw(hw, cell) & mask;
		if (is_full(raw, mask))
			return AMDGPU_PMC_GAP_FAULT;
		fell = !fresh_start && ((raw - cell->value) & mask) > mask / 2;
		moved = (check || fell || index_is_shared(hw)) && index_moved(hw);
	} while (moved && --tries);

	/*
	 * What it fell to is no baseline either: a GPU asleep may read as zero.  Restart,
	 * provided that the audit beforehand could tell if another profiler is the cause.
	 */
	if (fell && !moved && (hw->perfmon.features & AMDGPU_PMC_FEATURE_READBACK))
		return AMDGPU_PMC_GAP_FAULT;
	if (moved || fell) {
		distrust(hw, reading);
		return 0;
	}

	/* An idle GPU is no evidence: its firmware has no cause to steer. */
	if (check && !fresh_start && raw != (cell->value & mask))
		note_steady_check(hw);

	cell->value = fresh_start ? raw : cell->value + ((raw - cell->value) & mask);
	cell->stamp = stamp;
	return 0;
}

static u32 cell_index(const struct pmc_hw *hw, const struct pmc_cell *cell)
{
	if (hw->perfmon.features & AMDGPU_PMC_FEATURE_BROADCAST_READ)
		return cell->index | PMC_INDEX_BROADCAST;
	return cell->index;
}

/* How many wanted cells, from @i on, need no steering in between? */
static unsigned int run_length(const struct pmc_hw *hw, const struct pmc_reading *reading,
			       unsigned int i)
{
	const struct pmc_cell *cell = hw->cells->cell, *first = &cell[i];
	unsigned int length = 0;

	for_each_set_bit_from(i, reading->wanted, hw->cells->n) {
		if (cell[i].xcc != first->xcc ||
		    hw->blocks[cell[i].block].bank != hw->blocks[first->block].bank ||
		    cell_index(hw, &cell[i]) != cell_index(hw, first))
			break;
		length++;
	}
	return length;
}

/* How many cells fit in the rest of this burst, with steering there, a check, and back? */
static unsigned int room(const struct pmc_hw *hw, const struct pmc_reading *reading,
			 const struct pmc_cell *cell)
{
	unsigned int per_read = hw->blocks[cell->block].bank ? 2 + BANK_ACCESSES : 2;
	unsigned int per_cell = index_is_shared(hw) ? (per_read + 2) * SHARED_INDEX_TRIES :
						      per_read;
	unsigned int spent = hw->burst.accesses + 4;

	if (reading->direct)
		return UINT_MAX;
	if (cell->xcc != hw->burst.xcc)
		spent++;
	return spent < PMC_BURST_BUDGET ? (PMC_BURST_BUDGET - spent) / per_cell : 0;
}

static u32 read_burst(struct pmc_hw *hw, void *arg)
{
	struct pmc_cell *cell = hw->cells->cell;
	unsigned int n = hw->cells->n, left = 0, i;
	struct pmc_reading *reading = arg;
	u32 gap;

	if (!hw->counting)
		return hw->trouble;

	for (i = find_first_bit(reading->wanted, n); i < n;
	     i = find_next_bit(reading->wanted, n, i)) {
		unsigned int next = find_next_bit(reading->wanted, n, i + 1);
		bool check;

		if (!left) {
			unsigned int fit = room(hw, reading, &cell[i]);

			/* Ending a burst in the middle of a run would steer there twice. */
			left = run_length(hw, reading, i);
			if (left > fit && (!fit || hw->burst.accesses))
				return 0;
			left = min(left, fit);
			pmc_steer(hw, cell[i].xcc, cell_index(hw, &cell[i]));
		}

		/*
		 * Checking every run makes a large reading a tenth longer, so once the
		 * index has proved steady, a sample checks it once per XCC.
		 */
		check = !--left && (reading->direct || !index_is_steady(hw) || next == n ||
				    cell[next].xcc != cell[i].xcc);
		__clear_bit(i, reading->wanted);
		gap = read_cell(hw, reading, &cell[i], check);
		if (gap)
			return gap;
	}
	return 0;
}

static u32 direct_burst(struct pmc_hw *hw, void *reading)
{
	return latch_burst(hw, reading) ?: read_burst(hw, reading);
}

/* Returns 0 or an AMDGPU_PMC_GAP_*.  Either way the cells' stamps tell what was read. */
u32 pmc_reading_run_direct(struct pmc_hw *hw, struct pmc_reading *reading)
{
	return reading->xccs ? pmc_burst_direct(hw, direct_burst, reading) : 0;
}

/* The same in process context, with the GPU's mutex held. */
u32 pmc_reading_run(struct pmc_hw *hw, struct pmc_reading *reading)
{
	u32 gap;

	if (!reading->xccs)
		return 0;

	gap = pmc_burst(hw, latch_burst, reading);
	while (!gap && !bitmap_empty(reading->wanted, hw->cells->n))
		gap = pmc_burst(hw, read_burst, reading);

	/* Another profiler has had time to restart the counters since the latch. */
	return gap ?: pmc_burst(hw, check_burst, reading);
}
