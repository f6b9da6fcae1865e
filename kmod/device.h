/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMC_DEVICE_H
#define PMC_DEVICE_H

#include <linux/types.h>

struct pci_dev;
struct pmc_gpu;

/* Both under the device lock, or when no notifier can call the other. */
bool pmc_attach(struct pmc_gpu *gpu, struct pci_dev *pdev);
void pmc_detach(struct pmc_gpu *gpu);

#endif /* PMC_DEVICE_H */
