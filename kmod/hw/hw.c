// SPDX-License-Identifier: GPL-2.0
/* The life of a GPU's counters: attached, awake, counting.  Also their lock and their clock. */
#include <linux/hardirq.h>
#include <linux/jiffies.h>
#include <linux/pci.h>
#include <linux/percpu.h>
#include <linux/pm_runtime.h>
#include <linux/slab.h>
#include <linux/timekeeping.h>

#include "amdgpu/rings.h"
#include "hw.h"

static DEFINE_PER_CPU(bool, in_hw_lock);

int pmc_hw_init(struct pmc_hw *hw, const char *address)
{
	/* Apart, or the GPU's structure would be rounded up to 16 KiB. */
	hw->blocks = kcalloc(PMC_N_BLOCKS, sizeof(*hw->blocks), GFP_KERNEL);
	if (!hw->blocks)
		return -ENOMEM;

	strscpy(hw->address, address, sizeof(hw->address));
	mutex_init(&hw->mutex);
	raw_spin_lock_init(&hw->hw_lock);
	return 0;
}

void pmc_hw_fini(struct pmc_hw *hw)
{
	mutex_destroy(&hw->mutex);
	kfree(hw->blocks);
}

unsigned long pmc_hw_lock(struct pmc_hw *hw) __acquires(&hw->hw_lock)
{
	unsigned long flags;

	local_irq_save(flags);
	__this_cpu_write(in_hw_lock, true);
	raw_spin_lock(&hw->hw_lock);
	return flags;
}

void pmc_hw_unlock(struct pmc_hw *hw, unsigned long flags) __releases(&hw->hw_lock)
{
	raw_spin_unlock(&hw->hw_lock);
	__this_cpu_write(in_hw_lock, false);
	local_irq_restore(flags);
}

/* A sample or a BPF program can read an event from an NMI, or from inside this module. */
bool pmc_hw_lock_forbidden(void)
{
	return in_nmi() || __this_cpu_read(in_hw_lock);
}

/*
 * CLOCK_MONOTONIC, but never the same twice, so that stamps put latches and
 * requests in order even on a coarse clock.  The caller holds hw_lock.
 */
u64 pmc_stamp(struct pmc_hw *hw)
{
	WRITE_ONCE(hw->stamp, max(ktime_get_ns(), hw->stamp + 1));
	return hw->stamp;
}

/*
 * Call this before taking the stamp of a latch or a start, so that earlier jobs are
 * not held against the window that it opens, and after a latch that closes one.
 */
void pmc_hw_watch_rings(struct pmc_hw *hw)
{
	if (pmc_rings_have_run(&hw->amdgpu, &hw->rings_ended))
		hw->rings_ran = hw->stamp;
}

/* The counters are not ours, or not running, until they have been started again. */
void pmc_hw_interrupt(struct pmc_hw *hw, u32 gap)
{
	if (gap == AMDGPU_PMC_GAP_FOREIGN) {
		if (hw->counting || hw->trouble != gap)
			hw->stats[AMDGPU_PMC_STAT_FOREIGN]++;
		WRITE_ONCE(hw->foreign_at, jiffies);
	}
	if (gap == AMDGPU_PMC_GAP_FAULT)
		hw->stats[AMDGPU_PMC_STAT_FAULTS]++;
	if (gap == AMDGPU_PMC_GAP_FAULT || gap == AMDGPU_PMC_GAP_POWER)
		pmc_hw_test_again(hw);
	if (hw->counting)
		hw->lost(hw->listener, gap);

	WRITE_ONCE(hw->trouble, gap);
	WRITE_ONCE(hw->counting, false);
}

/**
 * pmc_hw_attach() - find out what GPU amdgpu has bound to
 * @hw: not attached
 * @pdev: the device, locked
 * @different: set if it is not made like the last one at this address
 *
 * Touches no register.
 *
 * Return: 0 or an error, for which @hw->refusal may have the reason.
 */
int pmc_hw_attach(struct pmc_hw *hw, struct pci_dev *pdev, bool *different)
{
	struct pmc_shape *shape = kmalloc(sizeof(*shape), GFP_KERNEL);
	int err;

	if (!shape)
		return -ENOMEM;

	err = pmc_amdgpu_open(&hw->amdgpu, pdev, shape, hw->refusal);
	*different = !err && memcmp(shape, &hw->shape, sizeof(*shape));
	if (*different) {
		memcpy(&hw->shape, shape, sizeof(*shape));
		memset(&hw->perfmon, 0, sizeof(hw->perfmon));
		pmc_topology_build(hw->blocks, shape);
	}
	memset(&hw->core, 0, sizeof(hw->core));
	memset(&hw->selftest, 0, sizeof(hw->selftest));
	memset(&hw->findings, 0, sizeof(hw->findings));
	hw->attached = !err;
	kfree(shape);
	return err;
}

/* The GPU is asleep.  On return nothing points into amdgpu. */
void pmc_hw_detach(struct pmc_hw *hw)
{
	hw->attached = false;
	pmc_amdgpu_close(&hw->amdgpu);
}

/* Take all that register access needs.  None happens outside this and pmc_hw_sleep(). */
int pmc_hw_wake(struct pmc_hw *hw)
{
	struct pmc_cells *cells;
	unsigned long flags;
	int err;

	if (pmc_hw_awake(hw))
		return 0;

	cells = pmc_cells_create(hw);
	if (!cells)
		return -ENOMEM;

	err = pmc_selftest_wake(hw) ?: pmc_keeper_start(&hw->keeper, hw->amdgpu.mutexes, hw->id);
	if (err)
		goto err_destroy;

	/* Its own errors, EACCES among them, mean something else to perf's users. */
	if (pm_runtime_resume_and_get(&hw->amdgpu.pdev->dev)) {
		err = -EIO;
		goto err_stop;
	}

	flags = pmc_hw_lock(hw);
	hw->cells = cells;
	hw->trouble = AMDGPU_PMC_GAP_REPROGRAM;
	pmc_hw_upheaval(hw);
	pmc_hw_unlock(hw, flags);
	return 0;

err_stop:
	pmc_keeper_stop(&hw->keeper);
err_destroy:
	pmc_selftest_sleep(hw);
	pmc_cells_destroy(cells);
	return err;
}

/* The GPU is awake and not counting.  Leaves no thread or power reference. */
void pmc_hw_sleep(struct pmc_hw *hw)
{
	struct pmc_cells *cells = hw->cells;
	unsigned long flags;

	pmc_hw_rest(hw);
	flags = pmc_hw_lock(hw);
	hw->cells = NULL;
	pmc_hw_unlock(hw, flags);
	pmc_keeper_stop(&hw->keeper);
	pmc_selftest_sleep(hw);
	pmc_cells_destroy(cells);

	pm_runtime_mark_last_busy(&hw->amdgpu.pdev->dev);
	pm_runtime_put_autosuspend(&hw->amdgpu.pdev->dev);
}
