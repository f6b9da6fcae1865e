/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMC_DIRECT_H
#define PMC_DIRECT_H

#include <linux/types.h>

struct pmc_gpu;

bool pmc_direct_update(struct pmc_gpu *gpu, struct list_head *batch);

#endif /* PMC_DIRECT_H */
