// SPDX-License-Identifier: GPL-2.0
/* Joining a GPU that amdgpu has bound to, and leaving it.  Open events outlast both. */
#include <linux/slab.h>

#include "attach.h"
#include "control.h"
#include "front.h"
#include "gpu.h"

/* Their instance numbers mean nothing on the new GPU, so they never count again. */
static void orphan_groups(struct pmc_gpu *gpu)
{
	unsigned long flags = pmc_hw_lock(gpu);
	struct pmc_group *group;
	struct pmc_event *event;
	struct list_head *list;
	unsigned int class;

	pmc_for_each_group(group, list, gpu) {
		group->orphan = true;
		group->placed = false;
		list_for_each_entry(event, &group->events, node)
			event->slot = -1;
	}
	for (class = 0; class < PMC_N_CLASSES; class++)
		list_splice_init(&gpu->groups[class], &gpu->orphans);
	pmc_hw_unlock(gpu, flags);
}

static int open_amdgpu(struct pmc_gpu *gpu, struct pci_dev *pdev)
{
	struct pmc_shape *shape = kmalloc(sizeof(*shape), GFP_KERNEL);
	int err;

	if (!shape)
		return -ENOMEM;

	err = pmc_amdgpu_open(&gpu->amdgpu, pdev, shape, gpu->refusal);
	if (!err && memcmp(shape, &gpu->shape, sizeof(*shape))) {
		orphan_groups(gpu);
		memcpy(&gpu->shape, shape, sizeof(*shape));
		memset(&gpu->perfmon, 0, sizeof(gpu->perfmon));
		pmc_topology_build(gpu->blocks, shape);
	}
	kfree(shape);
	return err;
}

static int take_up(struct pmc_gpu *gpu, struct pci_dev *pdev)
{
	int err;

	err = open_amdgpu(gpu, pdev);
	if (err)
		return err;

	if (pmc_control_has_groups(gpu)) {
		err = pmc_control_wake(gpu);
		if (err) {
			pmc_amdgpu_close(&gpu->amdgpu);
			return err;
		}
	}

	gpu->attached = true;
	pmc_control_unbar(gpu, AMDGPU_PMC_GAP_UNBOUND);
	return 0;
}

/* On return nothing points into amdgpu, which may then free it all. */
void pmc_detach(struct pmc_gpu *gpu)
{
	pmc_fronts_unregister(gpu);

	mutex_lock(&gpu->lock);
	if (gpu->attached) {
		pmc_control_bar(gpu, AMDGPU_PMC_GAP_UNBOUND);
		pmc_control_sleep(gpu);
		gpu->attached = false;
		pmc_amdgpu_close(&gpu->amdgpu);
	}
	gpu->refusal[0] = '\0';
	mutex_unlock(&gpu->lock);
}

void pmc_attach(struct pmc_gpu *gpu, struct pci_dev *pdev)
{
	int err;

	/* The notifier and the scan at load can both find it. */
	if (gpu->attached || gpu->refusal[0])
		return;

	mutex_lock(&gpu->lock);
	err = take_up(gpu, pdev);
	mutex_unlock(&gpu->lock);

	if (!err) {
		err = pmc_pmu_register(gpu) ?: pmc_fronts_register(gpu);
		if (err)
			pmc_detach(gpu);
	}
	if (!err) {
		pr_info("%s: GPU %u is a %s with %u CUs\n", gpu->address, gpu->id,
			gpu->shape.arch->name, pmc_topology_cus(&gpu->shape));
		return;
	}

	mutex_lock(&gpu->lock);
	if (!gpu->refusal[0])
		snprintf(gpu->refusal, sizeof(gpu->refusal),
			 "setting up failed with error %d; load the module again", err);
	pr_warn("%s: not attaching to GPU %u: %s\n", gpu->address, gpu->id,
		gpu->refusal);
	mutex_unlock(&gpu->lock);
}
