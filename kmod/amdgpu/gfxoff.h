/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMC_GFXOFF_H
#define PMC_GFXOFF_H

#include "amdgpu.h"

/* What we have done to the perfmon clock's bit. */
struct pmc_clock {
	bool taken;
	bool resting;		/* what it should be afterwards, outside a profile level */
};

bool pmc_gfxoff_can_hold(void);
bool pmc_clock_in_profile(const struct pmc_amdgpu *amdgpu);

/*
 * In process context, with a runtime PM reference and none of amdgpu's locks.  The
 * clock is changed only within a hold.  Those that can fail return an AMDGPU_PMC_GAP_*,
 * which is _POWER if the GPU's firmware did not do as it was told.
 */
u32 pmc_gfxoff_hold(const struct pmc_amdgpu *amdgpu);
void pmc_gfxoff_release(const struct pmc_amdgpu *amdgpu);
u32 pmc_clock_take(const struct pmc_amdgpu *amdgpu, const struct pmc_clock_desc *desc,
		   struct pmc_clock *clock, bool value);
void pmc_clock_give_back(const struct pmc_amdgpu *amdgpu, const struct pmc_clock_desc *desc,
			 struct pmc_clock *clock);

#endif /* PMC_GFXOFF_H */
