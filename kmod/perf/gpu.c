// SPDX-License-Identifier: GPL-2.0
/* The table of GPUs. */
#include <linux/slab.h>
#include <linux/xarray.h>

#include "gpu.h"
#include "keepalive.h"

DEFINE_XARRAY_ALLOC(pmc_gpus);

struct pmc_gpu *pmc_gpu_find(const char *address)
{
	struct pmc_gpu *gpu;
	unsigned long id;

	xa_for_each(&pmc_gpus, id, gpu)
		if (!strcmp(gpu->hw.address, address))
			return gpu;
	return NULL;
}

/* Calls for one address do not overlap, since the driver core's do not. */
struct pmc_gpu *pmc_gpu_find_or_add(const char *address)
{
	struct pmc_gpu *gpu = pmc_gpu_find(address);

	if (gpu)
		return gpu;

	gpu = kzalloc(sizeof(*gpu), GFP_KERNEL);
	if (!gpu)
		return NULL;

	if (pmc_hw_init(&gpu->hw, address))
		goto err_free;
	pmc_sched_init(&gpu->sched, &gpu->hw);
	pmc_keepalive_init(gpu);

	if (xa_alloc(&pmc_gpus, &gpu->hw.id, gpu, xa_limit_31b, GFP_KERNEL))
		goto err_fini;
	return gpu;

err_fini:
	pmc_hw_fini(&gpu->hw);
err_free:
	kfree(gpu);
	return NULL;
}

/* None is attached, and no event is open. */
void pmc_gpu_free_all(void)
{
	struct pmc_gpu *gpu;
	unsigned long id;

	xa_for_each(&pmc_gpus, id, gpu) {
		pmc_keepalive_fini(gpu);
		pmc_sched_fini(&gpu->sched);
		pmc_pmu_unregister(gpu);
		pmc_hw_fini(&gpu->hw);
		kfree(gpu);
	}
	xa_destroy(&pmc_gpus);
}

/* The caller holds the GPU's mutex. */
enum amdgpu_pmc_state pmc_gpu_state(struct pmc_gpu *gpu)
{
	/* Attaching ends with the PMU, whose type is unset before; see pmc_sysfs_register(). */
	if (!gpu->hw.attached || !smp_load_acquire(&gpu->pmu.registered))
		return gpu->hw.refusal[0] ? AMDGPU_PMC_STATE_REFUSED : AMDGPU_PMC_STATE_UNBOUND;
	return pmc_sched_state(&gpu->sched);
}
