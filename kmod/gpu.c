// SPDX-License-Identifier: GPL-2.0
/* The table of GPUs, and the lock and the clock that each one has. */
#include <linux/hardirq.h>
#include <linux/percpu.h>
#include <linux/slab.h>
#include <linux/timekeeping.h>
#include <linux/xarray.h>

#include "control.h"
#include "gpu.h"
#include "stray.h"

DEFINE_XARRAY_ALLOC(pmc_gpus);

static DEFINE_PER_CPU(bool, in_hw_lock);

struct pmc_gpu *pmc_gpu_find(const char *address)
{
	struct pmc_gpu *gpu;
	unsigned long id;

	xa_for_each(&pmc_gpus, id, gpu)
		if (!strcmp(gpu->address, address))
			return gpu;
	return NULL;
}

/* Calls for one address do not overlap, since the driver core's do not. */
struct pmc_gpu *pmc_gpu_find_or_add(const char *address)
{
	struct pmc_gpu *gpu = pmc_gpu_find(address);
	unsigned int class;

	if (gpu)
		return gpu;

	gpu = kzalloc(sizeof(*gpu), GFP_KERNEL);
	if (!gpu)
		return NULL;

	/* Apart, or the two would be rounded up to 16 KiB. */
	gpu->blocks = kcalloc(PMC_N_BLOCKS, sizeof(*gpu->blocks), GFP_KERNEL);
	if (!gpu->blocks)
		goto err_free;

	strscpy(gpu->address, address, sizeof(gpu->address));
	mutex_init(&gpu->lock);
	raw_spin_lock_init(&gpu->hw_lock);
	INIT_LIST_HEAD(&gpu->orphans);
	for (class = 0; class < PMC_N_CLASSES; class++)
		INIT_LIST_HEAD(&gpu->groups[class]);
	pmc_control_init(gpu);
	pmc_strays_init(gpu);

	if (xa_alloc(&pmc_gpus, &gpu->id, gpu, xa_limit_31b, GFP_KERNEL))
		goto err_free;
	return gpu;

err_free:
	kfree(gpu->blocks);
	kfree(gpu);
	return NULL;
}

/* None is attached, and no event is open. */
void pmc_gpu_free_all(void)
{
	struct pmc_gpu *gpu;
	unsigned long id;

	xa_for_each(&pmc_gpus, id, gpu) {
		pmc_strays_fini(gpu);
		pmc_control_fini(gpu);
		pmc_pmu_unregister(gpu);
		mutex_destroy(&gpu->lock);
		kfree(gpu->blocks);
		kfree(gpu);
	}
	xa_destroy(&pmc_gpus);
}

unsigned long pmc_hw_lock(struct pmc_gpu *gpu) __acquires(&gpu->hw_lock)
{
	unsigned long flags;

	local_irq_save(flags);
	__this_cpu_write(in_hw_lock, true);
	raw_spin_lock(&gpu->hw_lock);
	return flags;
}

void pmc_hw_unlock(struct pmc_gpu *gpu, unsigned long flags) __releases(&gpu->hw_lock)
{
	raw_spin_unlock(&gpu->hw_lock);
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
u64 pmc_stamp(struct pmc_gpu *gpu)
{
	WRITE_ONCE(gpu->stamp, max(ktime_get_ns(), gpu->stamp + 1));
	return gpu->stamp;
}

/* The caller holds the GPU's mutex. */
enum amdgpu_pmc_state pmc_gpu_state(struct pmc_gpu *gpu)
{
	/* Attaching ends with the PMU, whose type means nothing before; see pmc_sysfs_register(). */
	if (!gpu->attached || !smp_load_acquire(&gpu->pmu.registered))
		return gpu->refusal[0] ? AMDGPU_PMC_STATE_REFUSED : AMDGPU_PMC_STATE_UNBOUND;
	if (gpu->barred & AMDGPU_PMC_GAP_SUSPEND)
		return AMDGPU_PMC_STATE_SUSPENDED;
	if (gpu->barred & AMDGPU_PMC_GAP_PAUSE)
		return AMDGPU_PMC_STATE_PAUSED;
	if (!gpu->cells)
		return AMDGPU_PMC_STATE_IDLE;
	if (READ_ONCE(gpu->counting))
		return AMDGPU_PMC_STATE_COUNTING;

	switch (READ_ONCE(gpu->trouble)) {
	case AMDGPU_PMC_GAP_FOREIGN:
		return AMDGPU_PMC_STATE_FOREIGN;
	case AMDGPU_PMC_GAP_RESET:
	case AMDGPU_PMC_GAP_PARTITION:
		return AMDGPU_PMC_STATE_RESET;
	case AMDGPU_PMC_GAP_FAULT:
		return AMDGPU_PMC_STATE_FAULT;
	default:
		return AMDGPU_PMC_STATE_IDLE;
	}
}
