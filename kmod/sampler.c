// SPDX-License-Identifier: GPL-2.0
/*
 * Latching and reading cells.
 *
 * A direct pass is one burst.  Any other latches every XCC first and then reads
 * in short bursts, between which a direct pass may latch again.  That costs no
 * event, only simultaneity, and each cell records the latch that it came from.
 */
#include <linux/delay.h>
#include <linux/moduleparam.h>
#include <linux/timekeeping.h>

#include "gpu.h"
#include "owner.h"
#include "sampler.h"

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

void pmc_pass_begin(struct pmc_gpu *gpu, struct pmc_pass *pass, u64 after, bool direct)
{
	*pass = (struct pmc_pass){
		.wanted = gpu->cells->wanted[direct],
		.after = after,
		.direct = direct,
	};
	bitmap_zero(pass->wanted, gpu->cells->n);
}

/* A cell that someone else has read since pass->after is not read again. */
void pmc_pass_add(struct pmc_gpu *gpu, struct pmc_pass *pass, const struct pmc_event *event)
{
	unsigned int inst;

	if (event->slot < 0)
		return;

	pmc_for_each_instance(inst, event->instances) {
		unsigned int i = pmc_cell_number(gpu->cells, event->desc->id, inst, event->slot);

		if (gpu->cells->cell[i].stamp > pass->after)
			continue;
		__set_bit(i, pass->wanted);
		pass->xccs |= BIT(gpu->cells->cell[i].xcc);
	}
}

static u32 still_ours(struct pmc_gpu *gpu, unsigned long xccs)
{
	return gpu->counting ? pmc_owner_check_xccs(gpu, xccs, 0) : gpu->trouble;
}

static u32 check_burst(struct pmc_gpu *gpu, void *arg)
{
	const struct pmc_pass *pass = arg;

	/* Puts off the worker's audit, however long the pass took. */
	pmc_stamp(gpu);
	return still_ours(gpu, pass->xccs);
}

static u32 latch_burst(struct pmc_gpu *gpu, void *arg)
{
	unsigned int delay = min(READ_ONCE(latch_delay_us), MAX_LATCH_DELAY_US);
	const struct pmc_pass *pass = arg;
	unsigned long stale = 0;
	unsigned int xcc;
	u32 gap;

	for_each_set_bit(xcc, &pass->xccs, PMC_MAX_XCCS)
		if (gpu->cells->latched[xcc] <= pass->after)
			stale |= BIT(xcc);

	gap = still_ours(gpu, stale);
	if (gap)
		return gap;

	for_each_set_bit(xcc, &stale, PMC_MAX_XCCS) {
		gpu->cells->latched[xcc] = pmc_stamp(gpu);
		pmc_perfmon_latch(gpu, xcc);
	}
	if (stale && delay)
		udelay(delay);
	return 0;
}

/*
 * Can the HI word be left unread?  Only if the event's bound per cycle proves
 * that LO has not gone all the way round, and LO agrees with that bound.
 */
static bool lo_is_enough(const struct pmc_gpu *gpu, const struct pmc_cell *cell, u32 lo)
{
	u8 per_cycle = gpu->cells->traits[cell->block][cell->slot].per_cycle;
	u64 most;

	if (!per_cycle || !cell->stamp || lo == U32_MAX)
		return false;

	/* The old stamp precedes its latch, and reading LO has flushed the new one. */
	most = DIV_ROUND_UP_ULL(ktime_get_ns() - cell->stamp, NSEC_PER_USEC) *
	       gpu->shape.arch->max_mhz * per_cycle;
	return most <= U32_MAX && lo - lower_32_bits(cell->value) <= most;
}

/* Returns U64_MAX if the device did not answer. */
static u64 read_words(struct pmc_gpu *gpu, const struct pmc_cell *cell)
{
	const struct pmc_slot_desc *regs = &gpu->blocks[cell->block].desc->slots[cell->row];
	u32 lo = pmc_read(gpu, cell->xcc, regs->lo);
	u32 hi = 0;

	if (regs->hi && lo_is_enough(gpu, cell, lo))
		return cell->value + (lo - lower_32_bits(cell->value));
	if (regs->hi)
		hi = pmc_read(gpu, cell->xcc, regs->hi);

	/* A failed read gives all ones.  The value is latched, so a true LO repeats. */
	if (hi == U32_MAX || (lo == U32_MAX && pmc_read(gpu, cell->xcc, regs->lo) != lo))
		return U64_MAX;
	return (u64)hi << 32 | lo;
}

/* No lock covers a bank register, so it is away for this one counter only. */
static u64 read_raw(struct pmc_gpu *gpu, const struct pmc_cell *cell)
{
	const struct pmc_bank_desc *bank = gpu->blocks[cell->block].bank;
	u32 found;
	u64 raw;

	if (!bank)
		return read_words(gpu, cell);

	found = pmc_read(gpu, cell->xcc, bank->reg);
	if (found == U32_MAX)
		return U64_MAX;
	pmc_write(gpu, cell->xcc, bank->reg, (found & ~bank->mask) | pmc_field(bank->mask, cell->bank));
	raw = read_words(gpu, cell);
	pmc_write(gpu, cell->xcc, bank->reg, found);
	return raw;
}

/*
 * Something that we read cannot be right, so no earlier value can be trusted
 * either.  Take new baselines without a reset: if the cause is a profiler that
 * we have not recognised, a reset would spoil its counts.
 */
static void distrust(struct pmc_gpu *gpu, struct pmc_pass *pass)
{
	gpu->stats[AMDGPU_PMC_STAT_FAULTS]++;
	gpu->suspect = true;
	pmc_cells_forget(gpu->cells);
	pmc_windows_drop(gpu, AMDGPU_PMC_GAP_FAULT);
	bitmap_zero(pass->wanted, gpu->cells->n);
}

static bool index_moved(struct pmc_gpu *gpu)
{
	if (!(gpu->perfmon.features & AMDGPU_PMC_FEATURE_READBACK) || pmc_still_steered(gpu))
		return false;

	gpu->perfmon.features |= AMDGPU_PMC_FEATURE_SHARED_INDEX;
	pmc_steer_again(gpu);
	return true;
}

static bool index_is_steady(const struct pmc_gpu *gpu)
{
	return gpu->perfmon.features & AMDGPU_PMC_FEATURE_STEADY_INDEX;
}

static void note_steady_check(struct pmc_gpu *gpu)
{
	struct pmc_perfmon *perfmon = &gpu->perfmon;

	if ((perfmon->features & AMDGPU_PMC_FEATURE_READBACK) && !index_is_steady(gpu) &&
	    ++perfmon->steady_checks == STEADY_CHECKS)
		perfmon->features |= AMDGPU_PMC_FEATURE_STEADY_INDEX;
}

static bool index_is_shared(const struct pmc_gpu *gpu)
{
	return READ_ONCE(shared_index) || (gpu->perfmon.features & AMDGPU_PMC_FEATURE_SHARED_INDEX);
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
static u32 read_cell(struct pmc_gpu *gpu, struct pmc_pass *pass, struct pmc_cell *cell, bool check)
{
	const struct pmc_block_desc *desc = gpu->blocks[cell->block].desc;
	unsigned int tries = index_is_shared(gpu) ? SHARED_INDEX_TRIES : 1;
	u64 mask = GENMASK_ULL(desc->width - 1, 0), stamp = gpu->cells->latched[cell->xcc];
	bool moved, fresh_start, fell;
	u64 raw;

	fresh_start = !cell->stamp || stamp - cell->stamp > pmc_cells_max_age(gpu, desc) ||
		      gpu->cells->traits[cell->block][cell->slot].level;
	do {
		raw = read_raw(gpu, cell) & mask;
		if (is_full(raw, mask))
			return AMDGPU_PMC_GAP_FAULT;
		fell = !fresh_start && ((raw - cell->value) & mask) > mask / 2;
		moved = (check || fell || index_is_shared(gpu)) && index_moved(gpu);
	} while (moved && --tries);

	/*
	 * What it fell to is no baseline either: a GPU asleep may read as zero.  Restart,
	 * provided that the audit beforehand could tell if another profiler is the cause.
	 */
	if (fell && !moved && (gpu->perfmon.features & AMDGPU_PMC_FEATURE_READBACK))
		return AMDGPU_PMC_GAP_FAULT;
	if (moved || fell) {
		distrust(gpu, pass);
		return 0;
	}

	/* An idle GPU is no evidence: its firmware has no cause to steer. */
	if (check && !fresh_start && raw != (cell->value & mask))
		note_steady_check(gpu);

	cell->value = fresh_start ? raw : cell->value + ((raw - cell->value) & mask);
	cell->stamp = stamp;
	return 0;
}

static u32 cell_index(const struct pmc_gpu *gpu, const struct pmc_cell *cell)
{
	if (gpu->perfmon.features & AMDGPU_PMC_FEATURE_BROADCAST_READ)
		return cell->index | PMC_INDEX_BROADCAST;
	return cell->index;
}

/* How many wanted cells, from @i on, need no steering in between? */
static unsigned int run_length(const struct pmc_gpu *gpu, const struct pmc_pass *pass,
			       unsigned int i)
{
	const struct pmc_cell *cell = gpu->cells->cell, *first = &cell[i];
	unsigned int length = 0;

	for_each_set_bit_from(i, pass->wanted, gpu->cells->n) {
		if (cell[i].xcc != first->xcc ||
		    gpu->blocks[cell[i].block].bank != gpu->blocks[first->block].bank ||
		    cell_index(gpu, &cell[i]) != cell_index(gpu, first))
			break;
		length++;
	}
	return length;
}

/* How many cells fit in the rest of this burst, with steering there, a check, and back? */
static unsigned int room(const struct pmc_gpu *gpu, const struct pmc_pass *pass,
			 const struct pmc_cell *cell)
{
	unsigned int per_read = gpu->blocks[cell->block].bank ? 2 + BANK_ACCESSES : 2;
	unsigned int per_cell = index_is_shared(gpu) ? (per_read + 2) * SHARED_INDEX_TRIES : per_read;
	unsigned int spent = gpu->burst.accesses + 4;

	if (pass->direct)
		return UINT_MAX;
	if (cell->xcc != gpu->burst.xcc)
		spent++;
	return spent < PMC_BURST_BUDGET ? (PMC_BURST_BUDGET - spent) / per_cell : 0;
}

static u32 read_burst(struct pmc_gpu *gpu, void *arg)
{
	struct pmc_cell *cell = gpu->cells->cell;
	unsigned int n = gpu->cells->n, left = 0, i;
	struct pmc_pass *pass = arg;
	u32 gap;

	if (!gpu->counting)
		return gpu->trouble;

	for (i = find_first_bit(pass->wanted, n); i < n; i = find_next_bit(pass->wanted, n, i)) {
		unsigned int next = find_next_bit(pass->wanted, n, i + 1);
		bool check;

		if (!left) {
			unsigned int fit = room(gpu, pass, &cell[i]);

			/* Ending a burst in the middle of a run would steer there twice. */
			left = run_length(gpu, pass, i);
			if (left > fit && (!fit || gpu->burst.accesses))
				return 0;
			left = min(left, fit);
			pmc_steer(gpu, cell[i].xcc, cell_index(gpu, &cell[i]));
		}

		/*
		 * Checking every run makes a large pass a tenth longer, so once the
		 * index has proved steady, a sample checks it once per XCC.
		 */
		check = !--left && (pass->direct || !index_is_steady(gpu) || next == n ||
				    cell[next].xcc != cell[i].xcc);
		__clear_bit(i, pass->wanted);
		gap = read_cell(gpu, pass, &cell[i], check);
		if (gap)
			return gap;
	}
	return 0;
}

static u32 direct_burst(struct pmc_gpu *gpu, void *pass)
{
	return latch_burst(gpu, pass) ?: read_burst(gpu, pass);
}

/* Returns 0 or an AMDGPU_PMC_GAP_*.  Either way the cells' stamps tell what was read. */
u32 pmc_pass_run_direct(struct pmc_gpu *gpu, struct pmc_pass *pass)
{
	return pass->xccs ? pmc_burst_direct(gpu, direct_burst, pass) : 0;
}

/* The same in process context, with the GPU's mutex held. */
u32 pmc_pass_run(struct pmc_gpu *gpu, struct pmc_pass *pass)
{
	u32 gap;

	if (!pass->xccs)
		return 0;

	gap = pmc_burst(gpu, latch_burst, pass);
	while (!gap && !bitmap_empty(pass->wanted, gpu->cells->n))
		gap = pmc_burst(gpu, read_burst, pass);

	/* Another profiler has had time to restart the counters since the latch. */
	return gap ?: pmc_burst(gpu, check_burst, pass);
}
