// SPDX-License-Identifier: GPL-2.0
/* AMD GPU hardware counters as perf events.  See Documentation/internals.rst. */
#include <linux/module.h>

#include "amdgpu/borrow.h"
#include "bus.h"
#include "netlink/family.h"
#include "perf/aliases.h"
#include "perf/format.h"
#include "perf/gpu.h"
#include "power.h"

static int __init pmc_init(void)
{
	int err;

	err = pmc_borrow_check() ?: pmc_sched_create_queue();
	if (err)
		return err;

	err = pmc_format_init();
	if (err)
		goto err_queue;

	err = pmc_aliases_init();
	if (err)
		goto err_format;

	err = pmc_pmu_hotplug_init();
	if (err)
		goto err_aliases;

	err = pmc_power_init();
	if (err)
		goto err_hotplug;

	err = pmc_netlink_init();
	if (err)
		goto err_power;

	/* Last, since once a PMU exists an event can be opened, and loading must not fail. */
	err = pmc_bus_init();
	if (err)
		goto err_netlink;
	return 0;

err_netlink:
	pmc_netlink_exit();
err_power:
	pmc_power_exit();
err_hotplug:
	pmc_pmu_hotplug_exit();
	pmc_gpu_free_all();
err_aliases:
	pmc_aliases_exit();
err_format:
	pmc_format_exit();
err_queue:
	pmc_sched_destroy_queue();
	return err;
}
module_init(pmc_init);

static void __exit pmc_exit(void)
{
	/* First: without the bus notifier, a request could look into an amdgpu that has unbound. */
	pmc_netlink_exit();
	pmc_bus_exit();
	pmc_power_exit();
	pmc_pmu_hotplug_exit();
	/* Only now, since those notifiers walk the GPUs. */
	pmc_gpu_free_all();
	pmc_aliases_exit();
	pmc_format_exit();
	pmc_sched_destroy_queue();
}
module_exit(pmc_exit);

MODULE_DESCRIPTION("AMD GPU hardware counters as perf events");
MODULE_VERSION(PMC_VERSION);
MODULE_LICENSE("GPL");
