/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMC_KEEPALIVE_H
#define PMC_KEEPALIVE_H

struct pmc_gpu;

void pmc_keepalive_init(struct pmc_gpu *gpu);
void pmc_keepalive_fini(struct pmc_gpu *gpu);
void pmc_keepalive_watch(struct pmc_gpu *gpu);

#endif /* PMC_KEEPALIVE_H */
