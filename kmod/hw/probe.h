/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMC_PROBE_H
#define PMC_PROBE_H

#include <linux/types.h>

struct pmc_hw;

u32 pmc_probe(struct pmc_hw *hw, unsigned long halted);

#endif /* PMC_PROBE_H */
