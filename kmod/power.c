// SPDX-License-Identifier: GPL-2.0
/*
 * System sleep and shutdown.  amdgpu takes no lock for them that we could share,
 * and a runtime PM reference does not hold them off, so we stop beforehand.
 */
#include <linux/reboot.h>
#include <linux/suspend.h>
#include <linux/xarray.h>

#include "perf/gpu.h"
#include "power.h"

static int set_asleep(bool asleep)
{
	struct pmc_gpu *gpu;
	unsigned long id;

	xa_for_each(&pmc_gpus, id, gpu) {
		mutex_lock(&gpu->hw.mutex);
		if (asleep)
			pmc_sched_bar(&gpu->sched, AMDGPU_PMC_GAP_SUSPEND);
		else
			pmc_sched_unbar(&gpu->sched, AMDGPU_PMC_GAP_SUSPEND);
		mutex_unlock(&gpu->hw.mutex);
	}
	return NOTIFY_OK;
}

static int sleep_event(struct notifier_block *nb, unsigned long action, void *unused)
{
	return set_asleep(action == PM_SUSPEND_PREPARE || action == PM_HIBERNATION_PREPARE ||
			  action == PM_RESTORE_PREPARE);
}

static int reboot_event(struct notifier_block *nb, unsigned long action, void *unused)
{
	return set_asleep(true);
}

static struct notifier_block sleep_notifier = {
	.notifier_call = sleep_event,
};

static struct notifier_block reboot_notifier = {
	.notifier_call = reboot_event,
};

int pmc_power_init(void)
{
	int err;

	err = register_pm_notifier(&sleep_notifier);
	if (err)
		return err;

	err = register_reboot_notifier(&reboot_notifier);
	if (err)
		unregister_pm_notifier(&sleep_notifier);
	return err;
}

void pmc_power_exit(void)
{
	unregister_reboot_notifier(&reboot_notifier);
	unregister_pm_notifier(&sleep_notifier);
}
