/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMC_OWNER_H
#define PMC_OWNER_H

#include <linux/types.h>

struct pmc_hw;

bool pmc_owner_signed(const struct pmc_hw *hw, unsigned int d, u32 state);
void pmc_owner_forget(struct pmc_hw *hw);

/* The rest only read, and return 0 or an AMDGPU_PMC_GAP_*. */

/* In a burst. */
u32 pmc_owner_learn(struct pmc_hw *hw, unsigned int d);
u32 pmc_owner_check(struct pmc_hw *hw, unsigned long xccs, unsigned long wanted);
u32 pmc_owner_blame(struct pmc_hw *hw, unsigned int xcc);

/* In process context. */
u32 pmc_owner_audit_xcc(struct pmc_hw *hw, unsigned int xcc, unsigned long wanted);

#endif /* PMC_OWNER_H */
