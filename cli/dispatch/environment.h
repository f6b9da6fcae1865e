/* SPDX-License-Identifier: GPL-2.0 */
/* The variables that make a ROCm program load the hook. */
#ifndef PMCCTL_ENVIRONMENT_H
#define PMCCTL_ENVIRONMENT_H

#include "choice.h"

/*
 * Returns NAME=VALUE strings from @pool that end with NULL, or NULL after an error.
 * @address is the value of HOOK_VARIABLE.  @choice is NULL unless the run is per kernel.
 */
char **environment_make(struct pool *pool, const char *address,
			const struct dispatch_choice *choice);

#endif /* PMCCTL_ENVIRONMENT_H */
