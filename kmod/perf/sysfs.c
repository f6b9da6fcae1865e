// SPDX-License-Identifier: GPL-2.0
/* What all our PMUs show to perf: a name, a CPU and a PCI address. */
#include <linux/device.h>
#include <linux/module.h>

#include "format.h"
#include "gpu.h"
#include "sysfs.h"

static ssize_t cpumask_show(struct device *dev, struct device_attribute *attr, char *buf)
{
	return sysfs_emit(buf, "%u\n", pmc_pmu_cpu());
}
static DEVICE_ATTR_RO(cpumask);

static ssize_t address_show(struct device *dev, struct device_attribute *attr, char *buf)
{
	return sysfs_emit(buf, "%s\n", to_pmc_pmu(dev_get_drvdata(dev))->gpu->hw.address);
}
static DEVICE_ATTR_RO(address);

static struct attribute *top_attrs[] = {
	&dev_attr_cpumask.attr,
	&dev_attr_address.attr,
	NULL
};

static const struct attribute_group top_group = {
	.attrs = top_attrs,
};

/**
 * pmc_sysfs_register() - name a PMU and give it to perf
 * @pmu: with its callbacks filled in
 * @gpu: that it belongs to
 * @desc: the block that it is the front of, or NULL
 *
 * The name ends in a decimal number so that perf lets the rest stand for all GPUs.
 *
 * Return: 0 or an error.
 */
int pmc_sysfs_register(struct pmc_pmu *pmu, struct pmc_gpu *gpu, const struct pmc_block_desc *desc)
{
	int err;

	pmu->gpu = gpu;
	snprintf(pmu->name, sizeof(pmu->name), "amdgpu_%s_%u", desc ? desc->name : "pmc",
		 gpu->hw.id);

	pmu->groups[0] = &top_group;
	pmu->groups[1] = desc ? NULL : &pmc_format_group;

	pmu->pmu.module = THIS_MODULE;
	pmu->pmu.attr_groups = pmu->groups;
	pmu->pmu.task_ctx_nr = perf_invalid_context;
	pmu->pmu.capabilities = PERF_PMU_CAP_NO_EXCLUDE | PERF_PMU_CAP_NO_INTERRUPT;

	err = perf_pmu_register(&pmu->pmu, pmu->name, -1);
	/* CPU hotplug and netlink may use the PMU as soon as they see this. */
	smp_store_release(&pmu->registered, !err);
	return err;
}
