/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMC_LIVE_H
#define PMC_LIVE_H

#include "hw/selection.h"

struct pmc_sched;

/* All with the GPU's mutex held. */
bool pmc_live_arrange(struct pmc_sched *sched, const struct pmc_selection *plan,
		      struct pmc_selection *next);
bool pmc_live_disturbs_pinned(struct pmc_sched *sched, const struct pmc_selection *next);
void pmc_live_vacate(struct pmc_sched *sched, const struct pmc_selection *next);

#endif /* PMC_LIVE_H */
