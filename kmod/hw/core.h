/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMC_CORE_H
#define PMC_CORE_H

#include "amdgpu/gfxoff.h"

struct pmc_hw;

/* The power and the clock of a core that has GFXOFF.  Written with the GPU's mutex held. */
struct pmc_core {
	bool held;		/* GFXOFF is held off, so registers may be touched */
	bool inverted;		/* the clock's bit is being tried as 0, or was found to need that */
	bool in_profile;	/* a profile level was in force when the clock was last set */
	struct pmc_clock clock;
	const char *failure;	/* what firmware did not do when last asked; or NULL */
};

bool pmc_core_is_on(const struct pmc_hw *hw);

/* With the GPU's mutex held.  They return 0 or an AMDGPU_PMC_GAP_*. */
u32 pmc_core_hold(struct pmc_hw *hw);
u32 pmc_core_set_clock(struct pmc_hw *hw);

/* In a burst. */
u32 pmc_core_check(struct pmc_hw *hw);

#endif /* PMC_CORE_H */
