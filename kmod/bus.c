// SPDX-License-Identifier: GPL-2.0
/*
 * Following the PCI bus, so that load order does not matter.  Unbind, hot unplug
 * and rmmod all notify us before amdgpu's remove, so we hold no reference on it.
 */
#include <linux/pci.h>

#include "bus.h"
#include "device.h"
#include "perf/gpu.h"

#define BASE_CLASS_ACCELERATOR	0x12	/* MI300 and later */

/* Nothing announces that amdgpu has become ready, so a GPU that was not is looked at again. */
#define RESCAN_DELAY		HZ

static void attach_all(struct work_struct *work);
static DECLARE_DELAYED_WORK(rescan, attach_all);

/* The module is being unloaded.  The device lock orders this before any later attach. */
static bool leaving;

static bool is_amd_gpu(const struct pci_dev *pdev)
{
	u8 base_class = pdev->class >> 16;

	return pdev->vendor == PCI_VENDOR_ID_ATI &&
	       (base_class == PCI_BASE_CLASS_DISPLAY || base_class == BASE_CLASS_ACCELERATOR);
}

static u64 address_of(struct pci_dev *pdev)
{
	return (u64)pci_domain_nr(pdev->bus) << 16 | pci_dev_id(pdev);
}

static struct pci_dev *first_unnumbered(void)
{
	struct pci_dev *pdev = NULL, *first = NULL;

	for_each_pci_dev(pdev) {
		if (!is_amd_gpu(pdev) || pmc_gpu_find(pci_name(pdev)))
			continue;
		if (!first || address_of(pdev) < address_of(first)) {
			pci_dev_put(first);
			first = pci_dev_get(pdev);
		}
	}
	return first;
}

/* By address, bound or not, so that a machine's numbers are the same at every boot. */
static int number_gpus(void)
{
	struct pci_dev *pdev;

	while ((pdev = first_unnumbered())) {
		bool added = pmc_gpu_find_or_add(pci_name(pdev));

		pci_dev_put(pdev);
		if (!added)
			return -ENOMEM;
	}
	return 0;
}

/* The device is locked. */
static void attach_if_bound(struct pci_dev *pdev)
{
	struct pmc_gpu *gpu = pmc_gpu_find_or_add(pci_name(pdev));

	if (gpu && !READ_ONCE(leaving) && pmc_amdgpu_drives(pdev) && pmc_attach(gpu, pdev))
		queue_delayed_work(system_freezable_wq, &rescan, RESCAN_DELAY);
}

/* The same. */
static void detach(struct pci_dev *pdev)
{
	struct pmc_gpu *gpu = pmc_gpu_find(pci_name(pdev));

	if (gpu)
		pmc_detach(gpu);
}

static void with_each_locked(void (*fn)(struct pci_dev *pdev))
{
	struct pci_dev *pdev = NULL;

	for_each_pci_dev(pdev) {
		if (!is_amd_gpu(pdev))
			continue;
		device_lock(&pdev->dev);
		fn(pdev);
		device_unlock(&pdev->dev);
	}
}

static void attach_all(struct work_struct *work)
{
	with_each_locked(attach_if_bound);
}

static int bus_event(struct notifier_block *nb, unsigned long action, void *data)
{
	struct pci_dev *pdev = to_pci_dev(data);

	if (!is_amd_gpu(pdev))
		return NOTIFY_DONE;

	if (action == BUS_NOTIFY_BOUND_DRIVER)
		attach_if_bound(pdev);
	else if (action == BUS_NOTIFY_UNBIND_DRIVER)
		detach(pdev);
	return NOTIFY_OK;
}

static struct notifier_block bus_notifier = {
	.notifier_call = bus_event,
};

int pmc_bus_init(void)
{
	int err = number_gpus() ?: bus_register_notifier(&pci_bus_type, &bus_notifier);

	if (!err)
		attach_all(NULL);
	return err;
}

/* Detaching takes KFD's locks, which an unbind frees.  So the notifier stays until it is done. */
void pmc_bus_exit(void)
{
	WRITE_ONCE(leaving, true);
	with_each_locked(detach);
	bus_unregister_notifier(&pci_bus_type, &bus_notifier);
	cancel_delayed_work_sync(&rescan);
}
