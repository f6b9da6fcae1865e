/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMC_FRONT_H
#define PMC_FRONT_H

struct pmc_gpu;

int pmc_fronts_register(struct pmc_gpu *gpu);
void pmc_fronts_unregister(struct pmc_gpu *gpu);

#endif /* PMC_FRONT_H */
