// SPDX-License-Identifier: GPL-2.0
/*
 * Register access.  All of it happens in bursts: with interrupts off, hw_lock
 * and amdgpu's steering mutexes held, a reset held off, and the index back at
 * broadcast by the end.
 */
#include <linux/delay.h>
#include <linux/rwsem.h>
#include <linux/timekeeping.h>

#include "hw.h"

/* How long a perf callback waits for amdgpu to finish on another CPU. */
#define DIRECT_SPIN_US	100

u32 pmc_read(struct pmc_hw *hw, unsigned int xcc, u32 reg)
{
	hw->burst.accesses++;
	hw->stats[AMDGPU_PMC_STAT_READS]++;
	return pmc_amdgpu_read(&hw->amdgpu, xcc, reg);
}

void pmc_write(struct pmc_hw *hw, unsigned int xcc, u32 reg, u32 value)
{
	hw->burst.accesses++;
	hw->stats[AMDGPU_PMC_STAT_WRITES]++;
	pmc_amdgpu_write(&hw->amdgpu, xcc, reg, value);
}

void pmc_steer_again(struct pmc_hw *hw)
{
	pmc_write(hw, hw->burst.xcc, hw->shape.arch->index_reg, hw->burst.index);
}

static void move_index(struct pmc_hw *hw, u32 index)
{
	if (hw->burst.index == index)
		return;
	hw->burst.index = index;
	pmc_steer_again(hw);
}

/* Every other XCC goes back to broadcast, which is also how amdgpu leaves them. */
void pmc_steer(struct pmc_hw *hw, unsigned int xcc, u32 index)
{
	if (xcc != hw->burst.xcc)
		move_index(hw, PMC_INDEX_BROADCAST);
	hw->burst.xcc = xcc;
	move_index(hw, index);
}

/* Firmware steers without amdgpu's locks, and may share the register with us. */
bool pmc_still_steered(struct pmc_hw *hw)
{
	return pmc_read(hw, hw->burst.xcc, hw->shape.arch->index_reg) == hw->burst.index;
}

/*
 * Returns the AMDGPU_PMC_GAP_* of a reset or partition switch since the last
 * call, or 0.  Touches no register.  The caller holds hw_lock.
 */
u32 pmc_hw_upheaval(struct pmc_hw *hw)
{
	u32 partition_xccs = pmc_amdgpu_partition_xccs(&hw->amdgpu);
	u32 resets = pmc_amdgpu_resets(&hw->amdgpu);
	u32 gap = 0;

	if (partition_xccs != hw->burst.partition_xccs)
		gap = AMDGPU_PMC_GAP_PARTITION;
	if (resets != hw->burst.resets)
		gap = AMDGPU_PMC_GAP_RESET;

	hw->burst.partition_xccs = partition_xccs;
	hw->burst.resets = resets;
	return gap;
}

static u32 run(struct pmc_hw *hw, pmc_burst_fn fn, void *arg, enum amdgpu_pmc_stat longest)
{
	u64 start;
	u32 gap;

	gap = pmc_amdgpu_off_limits(&hw->amdgpu) ?: pmc_hw_upheaval(hw);
	if (gap)
		return gap;

	start = ktime_get_ns();
	hw->burst.accesses = 0;
	hw->burst.index = PMC_INDEX_BROADCAST;
	gap = fn(hw, arg);
	move_index(hw, PMC_INDEX_BROADCAST);

	hw->stats[AMDGPU_PMC_STAT_BURSTS]++;
	hw->stats[AMDGPU_PMC_STAT_BURST_TIME] += ktime_get_ns() - start;
	hw->stats[longest] = max_t(u64, hw->stats[longest], hw->burst.accesses);
	return gap;
}

static unsigned int mutexes_needed(const struct pmc_hw *hw)
{
	return PMC_MUTEX_CLOCK + hw->burst.needs_clock;
}

/**
 * pmc_burst_direct() - access registers from a perf callback
 * @hw: counting, with hw_lock held
 * @fn: does the accesses
 * @arg: for @fn
 *
 * Return: 0 or an AMDGPU_PMC_GAP_*.  After any but _LOCK the GPU is not counting.
 */
u32 pmc_burst_direct(struct pmc_hw *hw, pmc_burst_fn fn, void *arg)
{
	struct rw_semaphore *sem = pmc_amdgpu_reset_sem(&hw->amdgpu);
	unsigned int spins = num_online_cpus() > 1 ? DIRECT_SPIN_US : 0;
	unsigned int n = mutexes_needed(hw);
	u32 gap = AMDGPU_PMC_GAP_RESET;

	while (!pmc_borrow_mutexes(&hw->keeper, n)) {
		if (!spins--) {
			hw->stats[AMDGPU_PMC_STAT_LOCK_REFUSALS]++;
			return AMDGPU_PMC_GAP_LOCK;
		}
		udelay(1);
	}

	if (down_read_trylock(sem)) {
		gap = run(hw, fn, arg, AMDGPU_PMC_STAT_DIRECT_MAX);
		pmc_return_sem(&hw->keeper, sem);
	}
	pmc_return_mutexes(&hw->keeper, n);

	if (gap)
		pmc_hw_interrupt(hw, gap);
	return gap;
}

/* amdgpu nests its mutexes in both orders, so wait only while holding none. */
static void lock_mutexes(struct mutex *const *mutexes, unsigned int n)
{
	unsigned int first = 0, held, i;

	for (;;) {
		mutex_lock(mutexes[first]);
		for (held = 1; held < n; held++)
			if (!mutex_trylock(mutexes[(first + held) % n]))
				break;
		if (held == n)
			return;

		for (i = 0; i < held; i++)
			mutex_unlock(mutexes[(first + i) % n]);
		first = (first + held) % n;
		cond_resched();
	}
}

/* Returns AMDGPU_PMC_GAP_LOCK only if @borrow. */
static u32 try_burst(struct pmc_hw *hw, pmc_burst_fn fn, void *arg, bool borrow)
{
	struct rw_semaphore *sem = pmc_amdgpu_reset_sem(&hw->amdgpu);
	unsigned int n = borrow ? mutexes_needed(hw) : 0;
	bool in_reset = !down_read_trylock(sem);
	u32 gap = AMDGPU_PMC_GAP_LOCK;
	unsigned long flags;

	flags = pmc_hw_lock(hw);
	if (in_reset) {
		gap = AMDGPU_PMC_GAP_RESET;
	} else if (pmc_borrow_mutexes(&hw->keeper, n)) {
		gap = run(hw, fn, arg, AMDGPU_PMC_STAT_BURST_MAX);
		pmc_return_mutexes(&hw->keeper, n);
	}
	if (gap && gap != AMDGPU_PMC_GAP_LOCK)
		pmc_hw_interrupt(hw, gap);
	pmc_hw_unlock(hw, flags);

	if (!in_reset)
		up_read(sem);
	return gap;
}

/**
 * pmc_burst() - access registers from process context
 * @hw: awake, with its mutex held
 * @fn: makes at most PMC_BURST_BUDGET accesses, the return to broadcast included
 * @arg: for @fn
 *
 * Return: 0, or the AMDGPU_PMC_GAP_* for which the GPU is not counting.
 */
u32 pmc_burst(struct pmc_hw *hw, pmc_burst_fn fn, void *arg)
{
	unsigned int n = mutexes_needed(hw);
	u32 gap;

	lockdep_assert_held(&hw->mutex);
	cond_resched();

	/*
	 * Borrow even here.  A mutex that we really own can be held with
	 * interrupts on, and would turn away a perf callback that interrupts us.
	 */
	gap = try_burst(hw, fn, arg, true);
	if (gap != AMDGPU_PMC_GAP_LOCK)
		return gap;

	lock_mutexes(hw->amdgpu.mutexes, n);
	gap = try_burst(hw, fn, arg, false);
	while (n--)
		mutex_unlock(hw->amdgpu.mutexes[n]);
	return gap;
}
