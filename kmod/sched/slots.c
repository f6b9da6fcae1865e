// SPDX-License-Identifier: GPL-2.0
/*
 * Who counts when.  A group is on the hardware if all its selects are, whoever
 * asked for them, which is how equal events come to share a counter.
 */
#include "sched.h"
#include "slots.h"

/* The slot that holds @claim's count, or -1. */
int pmc_selection_find(const struct pmc_selection *selection, const struct pmc_claim *claim)
{
	const u16 *selector = selection->selector[claim->counters.desc->id];
	int used = selection->used[claim->counters.desc->id];
	int slot;

	if (claim->stage && claim->stage != selection->stage)
		return -1;

	for (slot = 0; slot < used; slot++) {
		if (selector[slot] != claim->selector)
			continue;
		if (!claim->accum)
			return slot;
		if (slot + 1 < used &&
		    selector[slot + 1] == claim->counters.desc->accum[claim->accum])
			return slot + 1;
	}
	return -1;
}

static bool insert(struct pmc_selection *selection, const struct pmc_block_desc *desc,
		   unsigned int slot, u16 value)
{
	u16 *selector = selection->selector[desc->id];
	u8 *used = &selection->used[desc->id];

	if (*used == desc->n_slots)
		return false;

	memmove(&selector[slot + 1], &selector[slot], (*used - slot) * sizeof(*selector));
	selector[slot] = value;
	++*used;
	return true;
}

static bool add_claim(struct pmc_selection *selection, const struct pmc_claim *claim)
{
	const struct pmc_block_desc *desc = claim->counters.desc;
	const u16 *selector = selection->selector[desc->id];
	unsigned int used = selection->used[desc->id], slot;

	if (claim->stage) {
		if (selection->stage && selection->stage != claim->stage)
			return false;
		selection->stage = claim->stage;
	}
	if (pmc_selection_find(selection, claim) >= 0)
		return true;

	/* An accumulator can go behind a level that is there already, unless another has. */
	for (slot = 0; slot < used; slot++)
		if (selector[slot] == claim->selector &&
		    (slot + 1 == used || !pmc_is_accumulator(desc, selector[slot + 1])))
			break;

	if (slot == used && !insert(selection, desc, slot, claim->selector))
		return false;
	return !claim->accum || insert(selection, desc, slot + 1, desc->accum[claim->accum]);
}

/* After a failure @selection holds part of the group. */
bool pmc_selection_add_group(struct pmc_selection *selection, const struct pmc_group *group)
{
	const struct pmc_claim *claim;

	list_for_each_entry(claim, &group->claims, node)
		if (!add_claim(selection, claim))
			return false;
	return true;
}

bool pmc_selection_has_group(const struct pmc_selection *selection, const struct pmc_group *group)
{
	const struct pmc_claim *claim;

	list_for_each_entry(claim, &group->claims, node)
		if (pmc_selection_find(selection, claim) < 0)
			return false;
	return true;
}

/*
 * Is there room for @claim, the newest of a pinned group, beside all the others?
 * sched->pinned spares an open the walk over every other claim.  It may still hold
 * selects whose claims have gone, so a no is checked by making it afresh.
 */
bool pmc_slots_pinned_fit(struct pmc_sched *sched, const struct pmc_claim *claim)
{
	struct pmc_selection selection = {};
	struct pmc_group *group;

	if (add_claim(&sched->pinned, claim))
		return true;

	list_for_each_entry(group, &sched->groups[AMDGPU_PMC_CLASS_PINNED], node)
		if (!pmc_selection_add_group(&selection, group))
			return false;
	sched->pinned = selection;
	return true;
}

static bool is_on(const struct pmc_group *group)
{
	return READ_ONCE(group->n_on);
}

/*
 * A disabled group needs its slots too, since enabling cannot program them.  One
 * that is sampled on request can wait for its first sample, unless it is pinned.
 */
static bool wants_slots(const struct pmc_group *group)
{
	return is_on(group) || !group->on_request || group->class == AMDGPU_PMC_CLASS_PINNED;
}

static bool offer(struct pmc_selection *selection, const struct pmc_group *group)
{
	struct pmc_selection trial;

	if (pmc_selection_has_group(selection, group))
		return true;

	trial = *selection;
	if (!pmc_selection_add_group(&trial, group))
		return false;
	*selection = trial;
	return true;
}

/* What it means for the hardware that @group has been offered the slots. */
static enum pmc_change change_for(struct pmc_sched *sched, struct pmc_group *group, bool fits)
{
	if (!fits) {
		group->waiting = true;
		return PMC_CHANGE_NONE;
	}
	if (sched->hw->counting && pmc_selection_has_group(pmc_hw_selection(sched->hw), group))
		return PMC_CHANGE_NONE;
	return group->waiting ? PMC_CHANGE_TURN : PMC_CHANGE_ARRIVAL;
}

/**
 * pmc_slots_plan() - give out the slots
 * @sched: with its mutex held
 * @selection: filled in
 *
 * Classes go in order, and within each the enabled groups go first.
 *
 * Return: the strongest reason to put @selection on the hardware.
 */
enum pmc_change pmc_slots_plan(struct pmc_sched *sched, struct pmc_selection *selection)
{
	enum pmc_change change = PMC_CHANGE_NONE, next;
	struct pmc_group *group;
	int class, on;

	memset(selection, 0, sizeof(*selection));

	for (class = 0; class < PMC_N_CLASSES; class++) {
		for (on = 1; on >= 0; on--) {
			list_for_each_entry(group, &sched->groups[class], node) {
				if (is_on(group) != on || !wants_slots(group))
					continue;
				next = change_for(sched, group, offer(selection, group));
				change = max(change, next);
			}
		}
	}
	return change;
}

/* Would a restart of the counters cost a pinned group time? */
bool pmc_slots_pinned_counting(struct pmc_sched *sched)
{
	struct pmc_group *group;

	list_for_each_entry(group, &sched->groups[AMDGPU_PMC_CLASS_PINNED], node)
		if (is_on(group) && group->placed)
			return READ_ONCE(sched->hw->counting);
	return false;
}

/* Tell a group's claims where they are on the hardware, if at all.  Both locks are held. */
bool pmc_slots_assign(struct pmc_sched *sched, struct pmc_group *group)
{
	const struct pmc_selection *selection = pmc_hw_selection(sched->hw);
	struct pmc_claim *claim;

	group->placed = pmc_selection_has_group(selection, group);
	group->waiting &= !group->placed;
	list_for_each_entry(claim, &group->claims, node) {
		claim->counters.slot = group->placed ? pmc_selection_find(selection, claim) : -1;
		if (!group->placed)
			pmc_window_drop(claim, AMDGPU_PMC_GAP_SLOTS);
	}
	return group->placed;
}

/*
 * Bring the next group that is waiting to the front of its class.  Background
 * groups take turns only when they are alone, because a turn blinds everyone.
 */
void pmc_slots_rotate(struct pmc_sched *sched)
{
	struct pmc_group *group;
	unsigned long flags;
	bool any_on = false;
	int class;

	for (class = 0; class < PMC_N_CLASSES; class++) {
		struct list_head *groups = &sched->groups[class];

		if (class == AMDGPU_PMC_CLASS_BACKGROUND && any_on)
			return;

		list_for_each_entry(group, groups, node) {
			any_on |= is_on(group);
			/* One that waits at the front is shut out by a higher class. */
			if (!is_on(group) || group->placed || list_is_first(&group->node, groups))
				continue;

			flags = pmc_hw_lock(sched->hw);
			list_rotate_to_front(&group->node, groups);
			pmc_hw_unlock(sched->hw, flags);
			return;
		}
	}
}
