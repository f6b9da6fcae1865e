/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMC_SYSFS_H
#define PMC_SYSFS_H

struct pmc_block_desc;
struct pmc_gpu;
struct pmc_pmu;

int pmc_sysfs_register(struct pmc_pmu *pmu, struct pmc_gpu *gpu, const struct pmc_block_desc *desc);

#endif /* PMC_SYSFS_H */
