/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMC_STRAY_H
#define PMC_STRAY_H

struct pmc_gpu;

void pmc_strays_init(struct pmc_gpu *gpu);
void pmc_strays_fini(struct pmc_gpu *gpu);
void pmc_strays_watch(struct pmc_gpu *gpu);

#endif /* PMC_STRAY_H */
