/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMC_SLOTS_H
#define PMC_SLOTS_H

#include "hw/selection.h"

struct pmc_claim;
struct pmc_sched;
struct pmc_group;

/* Why the selects should change, in order of strength. */
enum pmc_change {
	PMC_CHANGE_NONE,
	PMC_CHANGE_TURN,	/* for a group that has had to wait for slots before */
	PMC_CHANGE_ARRIVAL,	/* for one that has not */
};

int pmc_selection_find(const struct pmc_selection *selection, const struct pmc_claim *claim);
bool pmc_selection_has_group(const struct pmc_selection *selection, const struct pmc_group *group);
bool pmc_selection_add_group(struct pmc_selection *selection, const struct pmc_group *group);

bool pmc_slots_pinned_fit(struct pmc_sched *sched, const struct pmc_claim *claim);
bool pmc_slots_pinned_counting(struct pmc_sched *sched);
enum pmc_change pmc_slots_plan(struct pmc_sched *sched, struct pmc_selection *selection);
bool pmc_slots_assign(struct pmc_sched *sched, struct pmc_group *group);
void pmc_slots_rotate(struct pmc_sched *sched);

#endif /* PMC_SLOTS_H */
