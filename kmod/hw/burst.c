// SPDX-License-Identifier: GPL-2.0
/*
 * All register access happens in bursts: with interrupts off, hw_lock and amdgpu's
 * steering mutexes held, a reset held off, and the index back at broadcast by the
 * end.  The queue's path needs the mutexes too, since the CPU may share its index.
 */
#include <linux/delay.h>
#include <linux/jiffies.h>
#include <linux/rwsem.h>
#include <linux/timekeeping.h>

#include "hw.h"

/* How long process context waits for amdgpu's mutexes, and how long once that was in vain. */
#define LOCK_DEADLINE		(2 * HZ)
#define LOCK_DEADLINE_OVERDUE	msecs_to_jiffies(10)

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
	if (resets != hw->burst.resets) {
		gap = AMDGPU_PMC_GAP_RESET;
		pmc_hw_test_again(hw);
	}

	hw->burst.partition_xccs = partition_xccs;
	hw->burst.resets = resets;
	return gap;
}

static u32 run(struct pmc_hw *hw, pmc_burst_fn fn, void *arg, bool direct)
{
	unsigned int longest = direct ? AMDGPU_PMC_STAT_DIRECT_MAX : AMDGPU_PMC_STAT_BURST_MAX;
	u64 start;
	u32 gap;

	gap = pmc_amdgpu_off_limits(&hw->amdgpu) ?: pmc_hw_upheaval(hw);
	if (gap)
		return gap;
	if (!pmc_core_is_on(hw))
		return AMDGPU_PMC_GAP_POWER;

	start = ktime_get_ns();
	pmc_access_begin(hw, direct);
	if (hw->shape.arch->flags & PMC_ARCH_STRICT_INDEX)
		pmc_steer_afresh(hw, 0, PMC_INDEX_BROADCAST);
	gap = fn(hw, arg);
	gap = pmc_access_end(hw) ?: gap;

	hw->stats[AMDGPU_PMC_STAT_BURSTS]++;
	hw->stats[AMDGPU_PMC_STAT_BURST_TIME] += ktime_get_ns() - start;
	hw->stats[longest] = max_t(u64, hw->stats[longest], hw->access.count);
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
 * Return: 0 or an AMDGPU_PMC_GAP_*.  Only after _LOCK may the GPU still be counting.
 */
u32 pmc_burst_direct(struct pmc_hw *hw, pmc_burst_fn fn, void *arg)
{
	struct rw_semaphore *sem = pmc_amdgpu_reset_sem(&hw->amdgpu);
	unsigned int spins = num_online_cpus() > 1 ? PMC_DIRECT_SPIN_US : 0;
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
		gap = run(hw, fn, arg, true);
		pmc_return_sem(&hw->keeper, sem);
	}
	pmc_return_mutexes(&hw->keeper, n);

	/* A batch that was never sent has changed nothing.  A late one may latch at any time. */
	if (gap == AMDGPU_PMC_GAP_LOCK && hw->access.error == -EBUSY)
		hw->stats[AMDGPU_PMC_STAT_LOCK_REFUSALS]++;
	else if (gap)
		pmc_hw_interrupt(hw, gap);
	return gap;
}

/* Returns false if amdgpu holds a mutex, unless this is the @last try. */
static bool try_burst(struct pmc_hw *hw, pmc_burst_fn fn, void *arg, bool last, u32 *gap)
{
	struct rw_semaphore *sem = pmc_amdgpu_reset_sem(&hw->amdgpu);
	bool in_reset = !down_read_trylock(sem), refused = false;
	unsigned int n = mutexes_needed(hw);
	unsigned long flags;

	flags = pmc_hw_lock(hw);
	if (in_reset) {
		*gap = AMDGPU_PMC_GAP_RESET;
	} else if (pmc_borrow_mutexes(&hw->keeper, n)) {
		*gap = run(hw, fn, arg, false);
		pmc_return_mutexes(&hw->keeper, n);
	} else {
		*gap = last ? AMDGPU_PMC_GAP_LOCK : 0;
		refused = true;
	}
	if (*gap)
		pmc_hw_interrupt(hw, *gap);
	pmc_hw_unlock(hw, flags);

	if (!in_reset)
		up_read(sem);
	hw->burst.overdue = refused && last;
	return !refused || last;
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
	unsigned long deadline = jiffies +
				 (hw->burst.overdue ? LOCK_DEADLINE_OVERDUE : LOCK_DEADLINE);
	u32 gap;

	lockdep_assert_held(&hw->mutex);
	cond_resched();

	gap = pmc_core_hold(hw);
	if (gap)
		return gap;

	/*
	 * Borrow even here.  mutex_lock() has no deadline, and a mutex that we really
	 * owned would turn away a perf callback that interrupted us.
	 */
	while (!try_burst(hw, fn, arg, time_after(jiffies, deadline), &gap))
		usleep_range(50, 200);
	return gap;
}
