// SPDX-License-Identifier: GPL-2.0
/*
 * The two paths to the registers: the CPU, and amdgpu's kernel queue.
 *
 * The CPU makes each access at once.  For the queue they gather in a batch for
 * each XCC, until pmc_flush() sends them all and waits.  Code that uses
 * pmc_fetch() and looks at the results only after pmc_flush() suits both.
 */
#include <linux/delay.h>

#include "hw.h"

/* As long as amdgpu polls for its own packets on this queue (MAX_KIQ_REG_WAIT). */
#define BATCH_DEADLINE_US	5000

/* A batch steers before an access, and back to broadcast at its end. */
#define STEERING_WRITES		2

/* No index has this value. */
#define INDEX_UNKNOWN		U32_MAX

u32 pmc_cpu_read(struct pmc_hw *hw, unsigned int xcc, u32 reg)
{
	hw->access.count++;
	hw->stats[AMDGPU_PMC_STAT_READS]++;
	return pmc_amdgpu_read(&hw->amdgpu, xcc, reg);
}

void pmc_cpu_write(struct pmc_hw *hw, unsigned int xcc, u32 reg, u32 value)
{
	hw->access.count++;
	hw->stats[AMDGPU_PMC_STAT_WRITES]++;
	pmc_amdgpu_write(&hw->amdgpu, xcc, reg, value);
}

static void steer_batch(struct pmc_hw *hw, unsigned int xcc, u32 index)
{
	struct pmc_access *access = &hw->access;

	if (access->batch_index[xcc] != index)
		pmc_kiq_add(&access->batches[xcc], hw->shape.arch->index_reg, index, NULL);
	access->batch_index[xcc] = index;
}

/* A callback may have interrupted the holder of the ring's lock, so it gives up sooner. */
static int submit(struct pmc_hw *hw, unsigned int xcc)
{
	struct pmc_access *access = &hw->access;
	unsigned int spins = access->direct ? PMC_DIRECT_SPIN_US : BATCH_DEADLINE_US;
	int err;

	for (;;) {
		err = pmc_kiq_submit(&hw->amdgpu, xcc, &access->batches[xcc],
				     &access->tickets[xcc]);
		if (err != -EBUSY || !spins--)
			break;
		udelay(1);
	}
	if (!err) {
		access->count++;
		hw->stats[AMDGPU_PMC_STAT_BATCHES]++;
	}
	return err;
}

static int collect(struct pmc_hw *hw, unsigned int xcc, unsigned int *waited_us)
{
	struct pmc_access *access = &hw->access;
	int err;

	for (;;) {
		err = pmc_kiq_collect(&hw->amdgpu, xcc, &access->batches[xcc],
				      &access->tickets[xcc]);
		if (err != -EINPROGRESS)
			return err;
		if (++*waited_us > BATCH_DEADLINE_US)
			return -ETIMEDOUT;
		udelay(1);
	}
}

/* Every XCC gets its batch before we wait for any, so that they work at the same time. */
static int send_batches(struct pmc_hw *hw)
{
	struct pmc_access *access = &hw->access;
	unsigned int xcc, waited_us = 0;
	int err = access->error;
	unsigned long sent = 0;

	for (xcc = 0; xcc < hw->shape.xccs; xcc++) {
		steer_batch(hw, xcc, PMC_INDEX_BROADCAST);
		if (err || (!access->batches[xcc].n_ops && !access->batches[xcc].nudge))
			continue;
		err = submit(hw, xcc);
		if (!err)
			sent |= BIT(xcc);
	}

	for_each_set_bit(xcc, &sent, PMC_MAX_XCCS)
		err = collect(hw, xcc, &waited_us) ?: err;
	for (xcc = 0; xcc < hw->shape.xccs; xcc++)
		pmc_kiq_clear(&access->batches[xcc]);
	return err;
}

/* Returns 0 if every access of this burst so far has been made, or else AMDGPU_PMC_GAP_LOCK. */
u32 pmc_flush(struct pmc_hw *hw)
{
	if (hw->access.queued)
		hw->access.error = send_batches(hw);
	return hw->access.error ? AMDGPU_PMC_GAP_LOCK : 0;
}

/* Would so many more accesses stay within this burst's budget, or in one batch? */
bool pmc_has_room(struct pmc_hw *hw, unsigned int xcc, unsigned int reads, unsigned int writes)
{
	struct pmc_access *access = &hw->access;

	writes += STEERING_WRITES;
	if (access->queued)
		return pmc_kiq_has_room(&access->batches[xcc], reads, writes);
	return access->direct || access->count + reads + writes <= PMC_BURST_BUDGET;
}

static void enqueue(struct pmc_hw *hw, unsigned int xcc, u32 reg, u32 value, u32 *result)
{
	struct pmc_access *access = &hw->access;

	if (!pmc_has_room(hw, xcc, !!result, !result))
		pmc_flush(hw);
	steer_batch(hw, xcc, xcc == access->xcc ? access->index : PMC_INDEX_BROADCAST);
	pmc_kiq_add(&access->batches[xcc], reg, value, result);
}

void pmc_write(struct pmc_hw *hw, unsigned int xcc, u32 reg, u32 value)
{
	if (hw->access.queued)
		enqueue(hw, xcc, reg, value, NULL);
	else
		pmc_cpu_write(hw, xcc, reg, value);
}

/* @result must last until pmc_flush().  If the read fails it is all ones, as on the bus. */
void pmc_fetch(struct pmc_hw *hw, unsigned int xcc, u32 reg, u32 *result)
{
	*result = hw->access.queued ? U32_MAX : pmc_cpu_read(hw, xcc, reg);
	if (hw->access.queued)
		enqueue(hw, xcc, reg, 0, result);
}

u32 pmc_read(struct pmc_hw *hw, unsigned int xcc, u32 reg)
{
	u32 value;

	pmc_fetch(hw, xcc, reg, &value);
	return pmc_flush(hw) ? U32_MAX : value;
}

static void move_index(struct pmc_hw *hw, u32 index)
{
	struct pmc_access *access = &hw->access;

	if (access->index != index && !access->queued)
		pmc_cpu_write(hw, access->xcc, hw->shape.arch->index_reg, index);
	access->index = index;
}

static void move_to_xcc(struct pmc_hw *hw, unsigned int xcc)
{
	if (xcc != hw->access.xcc)
		move_index(hw, PMC_INDEX_BROADCAST);
	hw->access.xcc = xcc;
}

/* Every other XCC goes back to broadcast, which is also how amdgpu leaves them. */
void pmc_steer(struct pmc_hw *hw, unsigned int xcc, u32 index)
{
	move_to_xcc(hw, xcc);
	move_index(hw, index);
}

/* The same, even if we think that it is there already.  Others steer too. */
void pmc_steer_afresh(struct pmc_hw *hw, unsigned int xcc, u32 index)
{
	move_to_xcc(hw, xcc);
	hw->access.index = INDEX_UNKNOWN;
	if (hw->access.queued)
		hw->access.batch_index[xcc] = INDEX_UNKNOWN;
	move_index(hw, index);
}

/*
 * Give some XCCs a moment's work, so that a clock that stops on an idle GPU has
 * to move.  Returns whether that was done.  On the CPU's path nothing else
 * depends on the queue, so a failure does not spoil the burst.
 */
bool pmc_nudge(struct pmc_hw *hw, unsigned long xccs)
{
	struct pmc_access *access = &hw->access;
	unsigned int xcc;

	if (!access->batches || pmc_flush(hw))
		return false;

	for_each_set_bit(xcc, &xccs, PMC_MAX_XCCS)
		access->batches[xcc].nudge = true;
	return access->queued ? !pmc_flush(hw) : !send_batches(hw);
}

void pmc_access_begin(struct pmc_hw *hw, bool direct)
{
	struct pmc_access *access = &hw->access;

	access->direct = direct;
	access->count = 0;
	access->error = 0;
	access->index = PMC_INDEX_BROADCAST;
	memset32(access->batch_index, PMC_INDEX_BROADCAST, PMC_MAX_XCCS);
}

u32 pmc_access_end(struct pmc_hw *hw)
{
	move_index(hw, PMC_INDEX_BROADCAST);
	return pmc_flush(hw);
}
