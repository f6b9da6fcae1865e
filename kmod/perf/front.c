// SPDX-License-Identifier: GPL-2.0
/*
 * A PMU per block, for the sake of its name and aliases.  It hands each event to
 * the GPU's own PMU and keeps none, so it can go when the device goes.  If it
 * stayed, one missing GPU would make perf give up on all of them.
 */
#include <linux/device.h>
#include <linux/slab.h>

#include "aliases.h"
#include "config.h"
#include "format.h"
#include "front.h"
#include "gpu.h"
#include "sysfs.h"

static int pmc_front_event_init(struct perf_event *perf)
{
	const struct pmc_pmu *front = to_pmc_pmu(perf->pmu);

	if (perf->attr.type != front->pmu.type)
		return -ENOENT;
	if (pmc_config_block(&perf->attr))
		return -EINVAL;

	/* perf_init_event() tries again when the type has changed. */
	perf->attr.config |= AMDGPU_PMC_FIELD(BLOCK, front->block);
	perf->attr.type = front->gpu->pmu.pmu.type;
	return -ENOENT;
}

static int register_front(struct pmc_gpu *gpu, const struct pmc_block_desc *desc)
{
	struct pmc_pmu *front = kzalloc(sizeof(*front), GFP_KERNEL);
	int err;

	if (!front)
		return -ENOMEM;

	front->block = desc->id;
	front->pmu.event_init = pmc_front_event_init;
	err = pmc_sysfs_register(front, gpu, desc);
	if (err) {
		kfree(front);
		return err;
	}

	gpu->fronts[desc->id] = front;
	return pmc_format_link(&front->pmu.dev->kobj) ?:
	       pmc_aliases_link(&front->pmu.dev->kobj, gpu->hw.shape.arch, desc);
}

/*
 * Both run under the device lock.  Not under the GPU's mutex, since perf waits
 * for event_init.  After a failure, unregister those that were made.
 */
int pmc_fronts_register(struct pmc_gpu *gpu)
{
	const struct pmc_block *block;
	int err;

	pmc_for_each_block(block, gpu->hw.blocks) {
		err = register_front(gpu, block->desc);
		if (err)
			return err;
	}
	return pmc_aliases_link(&gpu->pmu.pmu.dev->kobj, gpu->hw.shape.arch, NULL);
}

void pmc_fronts_unregister(struct pmc_gpu *gpu)
{
	unsigned int id;

	/* The GPU's own PMU stays, but its next device may be of another architecture. */
	if (gpu->pmu.registered)
		pmc_aliases_unlink(&gpu->pmu.pmu.dev->kobj);

	for (id = 0; id < PMC_N_BLOCKS; id++) {
		if (!gpu->fronts[id])
			continue;
		perf_pmu_unregister(&gpu->fronts[id]->pmu);
		kfree(gpu->fronts[id]);
		gpu->fronts[id] = NULL;
	}
}
