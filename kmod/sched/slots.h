/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMC_SLOTS_H
#define PMC_SLOTS_H

#include "hw/selection.h"

struct pmc_claim;
struct pmc_sched;
struct pmc_group;

int pmc_selection_find(const struct pmc_selection *selection, const struct pmc_claim *claim);
bool pmc_selection_has_group(const struct pmc_selection *selection, const struct pmc_group *group);
bool pmc_selection_add_group(struct pmc_selection *selection, const struct pmc_group *group);

bool pmc_slots_pinned_fit(struct pmc_sched *sched);
bool pmc_slots_plan(struct pmc_sched *sched, struct pmc_selection *selection);
bool pmc_slots_assign(struct pmc_sched *sched, struct pmc_group *group);
void pmc_slots_rotate(struct pmc_sched *sched);

#endif /* PMC_SLOTS_H */
