/* SPDX-License-Identifier: GPL-2.0 */
/* The events that count time rather than work, and so go on between dispatches. */
#ifndef PMCCTL_TIMED_H
#define PMCCTL_TIMED_H

#include "plan.h"

/* One of the flags in PLAN_TIMED, or 0.  Takes NULL, for a selector that has no name. */
unsigned int timed_flag(const struct pmc_event_desc *desc);

#endif /* PMCCTL_TIMED_H */
