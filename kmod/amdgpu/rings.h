/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMC_RINGS_H
#define PMC_RINGS_H

#include "amdgpu.h"

bool pmc_rings_have_run(const struct pmc_amdgpu *amdgpu, u32 *ended);

#endif /* PMC_RINGS_H */
