// SPDX-License-Identifier: GPL-2.0
/* Joining a GPU that amdgpu has bound to, and leaving it.  Open events outlast both. */
#include "device.h"
#include "perf/front.h"
#include "perf/gpu.h"

static int take_up(struct pmc_gpu *gpu, struct pci_dev *pdev)
{
	bool different;
	int err;

	err = pmc_hw_attach(&gpu->hw, pdev, &different);
	if (err)
		return err;
	if (different)
		pmc_groups_orphan(&gpu->sched);

	if (pmc_sched_has_groups(&gpu->sched)) {
		err = pmc_sched_wake(&gpu->sched);
		if (err) {
			pmc_hw_detach(&gpu->hw);
			return err;
		}
	}

	pmc_queues_attach(&gpu->sched.queues, &gpu->hw.amdgpu, gpu->hw.shape.arch);
	pmc_sched_unbar(&gpu->sched, AMDGPU_PMC_GAP_UNBOUND);
	return 0;
}

/* On return nothing points into amdgpu, which may then free it all. */
void pmc_detach(struct pmc_gpu *gpu)
{
	pmc_fronts_unregister(gpu);

	mutex_lock(&gpu->hw.mutex);
	if (gpu->hw.attached)
		pmc_sched_bar(&gpu->sched, AMDGPU_PMC_GAP_UNBOUND);
	mutex_unlock(&gpu->hw.mutex);

	pmc_queues_detach(&gpu->sched.queues);

	mutex_lock(&gpu->hw.mutex);
	if (gpu->hw.attached) {
		pmc_sched_sleep(&gpu->sched);
		pmc_hw_detach(&gpu->hw);
	}
	gpu->hw.refusal[0] = '\0';
	gpu->put_off = false;
	mutex_unlock(&gpu->hw.mutex);
}

/* Returns whether amdgpu is not ready yet, so that it should be tried again. */
bool pmc_attach(struct pmc_gpu *gpu, struct pci_dev *pdev)
{
	bool again = gpu->put_off;
	int err;

	/* The notifier and a scan can both find it. */
	if (gpu->hw.attached || (gpu->hw.refusal[0] && !again))
		return false;

	mutex_lock(&gpu->hw.mutex);
	gpu->hw.refusal[0] = '\0';
	err = take_up(gpu, pdev);
	gpu->put_off = err == -EAGAIN;
	mutex_unlock(&gpu->hw.mutex);
	if (gpu->put_off && again)
		return true;

	if (!err) {
		err = pmc_pmu_register(gpu) ?: pmc_fronts_register(gpu);
		if (err)
			pmc_detach(gpu);
	}
	if (!err) {
		pr_info("%s: GPU %u is a %s with %u CUs\n", gpu->hw.address, gpu->hw.id,
			gpu->hw.shape.arch->name, pmc_topology_cus(&gpu->hw.shape));
		return false;
	}

	mutex_lock(&gpu->hw.mutex);
	if (!gpu->hw.refusal[0])
		snprintf(gpu->hw.refusal, sizeof(gpu->hw.refusal),
			 "setting up failed with error %d; load the module again", err);
	pr_warn("%s: not attaching to GPU %u: %s\n", gpu->hw.address, gpu->hw.id,
		gpu->hw.refusal);
	mutex_unlock(&gpu->hw.mutex);
	return gpu->put_off;
}
