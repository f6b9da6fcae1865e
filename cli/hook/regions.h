/* SPDX-License-Identifier: GPL-2.0 */
/* The roctx ranges with which a program names its phases. */
#ifndef PMCCTL_HOOK_REGIONS_H
#define PMCCTL_HOOK_REGIONS_H

#include <stdbool.h>

/* Whether the calling thread is inside the region that pmcctl asked for.  True if none was. */
bool regions_inside(void);

#endif /* PMCCTL_HOOK_REGIONS_H */
