// SPDX-License-Identifier: GPL-2.0
/*
 * Software events that have outlived the GPU events of their group.
 *
 * perf moves such an event into our PMU's context, and never moves it back.  It
 * goes on calling our PMU for it, but holds no reference on the module, and does
 * not tell us when it closes.  So we hold one, and look now and then.
 */
#include <linux/module.h>

#include "gpu.h"
#include "stray.h"

#define LOOK_INTERVAL	msecs_to_jiffies(100)

/* The caller holds the GPU's mutex, and a reference on the module. */
void pmc_strays_watch(struct pmc_gpu *gpu)
{
	/* An event of ours holds the module, and comes here when it is closed. */
	if (gpu->n_events || !pmc_pmu_in_use(gpu))
		return;

	__module_get(THIS_MODULE);
	if (!schedule_delayed_work(&gpu->stray_work, LOOK_INTERVAL))
		module_put(THIS_MODULE);
}

static void look(struct work_struct *work)
{
	struct pmc_gpu *gpu = container_of(work, struct pmc_gpu, stray_work.work);

	mutex_lock(&gpu->lock);
	pmc_strays_watch(gpu);
	mutex_unlock(&gpu->lock);

	/* pmc_strays_fini() waits for this function to return. */
	module_put(THIS_MODULE);
}

void pmc_strays_init(struct pmc_gpu *gpu)
{
	INIT_DELAYED_WORK(&gpu->stray_work, look);
}

void pmc_strays_fini(struct pmc_gpu *gpu)
{
	cancel_delayed_work_sync(&gpu->stray_work);
}
