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
#include "keepalive.h"

#define LOOK_INTERVAL	msecs_to_jiffies(100)

/* The caller holds the GPU's mutex, and a reference on the module. */
void pmc_keepalive_watch(struct pmc_gpu *gpu)
{
	/* An event of ours holds the module, and comes here when it is closed. */
	if (gpu->sched.n_claims || !pmc_pmu_in_use(gpu))
		return;

	__module_get(THIS_MODULE);
	if (!schedule_delayed_work(&gpu->keepalive, LOOK_INTERVAL))
		module_put(THIS_MODULE);
}

static void look(struct work_struct *work)
{
	struct pmc_gpu *gpu = container_of(work, struct pmc_gpu, keepalive.work);

	mutex_lock(&gpu->hw.mutex);
	pmc_keepalive_watch(gpu);
	mutex_unlock(&gpu->hw.mutex);

	/* pmc_keepalive_fini() waits for this function to return. */
	module_put(THIS_MODULE);
}

void pmc_keepalive_init(struct pmc_gpu *gpu)
{
	INIT_DELAYED_WORK(&gpu->keepalive, look);
}

void pmc_keepalive_fini(struct pmc_gpu *gpu)
{
	cancel_delayed_work_sync(&gpu->keepalive);
}
