// SPDX-License-Identifier: GPL-2.0
/* Which groups and claims a GPU has.  All of this runs with its mutex held. */
#include "sched.h"
#include "slots.h"

/* The L2 cache is believed to see every queue, but no source says so. */
static bool may_be_gated(const struct pmc_claim *claim)
{
	return claim->gated || claim->counters.desc->scope == PMC_SCOPE_CHANNEL;
}

/*
 * A sample tells its reader of jobs on amdgpu's rings, and so can keep its counts.  Where
 * not even KFD's queues are opted in, the event's unit already says what it misses.
 */
static bool rings_are_gap(const struct pmc_group *group, const struct pmc_claim *claim)
{
	return claim->gated && !(claim->counters.desc->flags & PMC_BLOCK_FORCED) &&
	       !group->on_request && pmc_queues_all(group->sched->hw->shape.arch);
}

static u64 max_age(const struct pmc_hw *hw, const struct pmc_claim *claim)
{
	const struct pmc_block_desc *desc = claim->counters.desc;

	return pmc_cells_max_age(hw, desc, claim->accum ? desc->accum[claim->accum] :
							  claim->selector);
}

/* Add a claim, whose fields down to @stage are filled in.  A group comes with its first. */
void pmc_group_add(struct pmc_group *group, struct pmc_claim *claim)
{
	const struct pmc_event_desc *known;
	struct pmc_sched *sched = group->sched;
	unsigned long flags;

	known = pmc_topology_event(claim->counters.desc, claim->selector);
	claim->gated = known ? known->flags & PMC_EVENT_GATED :
			       claim->counters.desc->flags & PMC_BLOCK_GATED;
	claim->rings_are_gap = rings_are_gap(group, claim);
	claim->counters.slot = -1;

	flags = pmc_hw_lock(sched->hw);
	if (!group->n_claims++) {
		INIT_LIST_HEAD(&group->claims);
		group->max_age = U64_MAX;
		list_add_tail(&group->node, &sched->groups[group->class]);
	}
	list_add_tail(&claim->node, &group->claims);
	claim->group = group;
	group->n_gated += claim->gated && !group->on_request;
	group->n_ring_blind += claim->rings_are_gap;
	group->max_age = min(group->max_age, max_age(sched->hw, claim));
	group->placed = false;
	pmc_hw_unlock(sched->hw, flags);

	sched->n_claims++;
	sched->n_gated += may_be_gated(claim);
}

/* A group goes with its last claim, and may then be freed. */
void pmc_group_remove(struct pmc_claim *claim)
{
	struct pmc_group *group = claim->group;
	struct pmc_sched *sched = group->sched;
	unsigned long flags = pmc_hw_lock(sched->hw);

	pmc_window_switch(claim, false);
	list_del(&claim->node);
	group->n_gated -= claim->gated && !group->on_request;
	group->n_ring_blind -= claim->rings_are_gap;
	if (!--group->n_claims)
		list_del(&group->node);
	pmc_hw_unlock(sched->hw, flags);

	sched->n_claims--;
	sched->n_gated -= may_be_gated(claim);
}

/* The counters that reading @group takes, were it on the hardware as in @selection. */
static unsigned int count_values(const struct pmc_group *group,
				 const struct pmc_selection *selection)
{
	const struct pmc_claim *claim;
	unsigned int values = 0;
	int block, slot;

	for (block = 0; block < PMC_N_BLOCKS; block++) {
		for (slot = 0; slot < selection->used[block]; slot++) {
			DECLARE_BITMAP(instances, PMC_MAX_INSTANCES) = {};

			list_for_each_entry(claim, &group->claims, node)
				if (claim->counters.desc->id == block &&
				    pmc_selection_find(selection, claim) == slot)
					bitmap_or(instances, instances, claim->counters.instances,
						  PMC_MAX_INSTANCES);
			values += bitmap_weight(instances, PMC_MAX_INSTANCES);
		}
	}
	return values;
}

/* Could @group ever count, now that it has @claim? */
int pmc_group_check(const struct pmc_group *group, const struct pmc_claim *claim)
{
	struct pmc_selection selection = {};

	if (!pmc_selection_add_group(&selection, group))
		return -EINVAL;
	if (group->n_claims > AMDGPU_PMC_MAX_GROUP)
		return -E2BIG;
	if (!group->on_request && count_values(group, &selection) > AMDGPU_PMC_DIRECT_VALUES)
		return -E2BIG;
	if (group->class == AMDGPU_PMC_CLASS_PINNED && !pmc_slots_pinned_fit(group->sched, claim))
		return -EBUSY;
	return 0;
}

/* Their instance numbers mean nothing on the new GPU, so they never count again. */
void pmc_groups_orphan(struct pmc_sched *sched)
{
	unsigned long flags = pmc_hw_lock(sched->hw);
	struct pmc_group *group;
	struct pmc_claim *claim;
	struct list_head *list;
	unsigned int class;

	pmc_for_each_group(group, list, sched) {
		group->orphan = true;
		group->placed = false;
		list_for_each_entry(claim, &group->claims, node)
			claim->counters.slot = -1;
	}
	for (class = 0; class < PMC_N_CLASSES; class++)
		list_splice_init(&sched->groups[class], &sched->orphans);
	memset(&sched->pinned, 0, sizeof(sched->pinned));
	pmc_hw_unlock(sched->hw, flags);
}
