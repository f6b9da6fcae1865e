/* SPDX-License-Identifier: GPL-2.0 */
/* What is known about each kernel that has been dispatched. */
#ifndef PMCCTL_HOOK_KERNELS_H
#define PMCCTL_HOOK_KERNELS_H

#include <stdint.h>

#include "link.h"

/*
 * Gives @dispatch its index, its iteration and what its kernel object tells, and says
 * whether pmcctl wants it counted.  One that pmcctl has already ruled out takes no request.
 */
bool kernels_choose(struct hook_dispatch *dispatch);

/* Takes the place of hsa_executable_destroy(): its addresses may be used again. */
int kernels_destroy_executable(uint64_t executable);

void kernels_forget(void);

#endif /* PMCCTL_HOOK_KERNELS_H */
