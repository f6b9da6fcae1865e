// SPDX-License-Identifier: GPL-2.0
/*
 * The one rule for everything that interrupts counting.
 *
 * A claim counts only from one good read to the next, with the counters known
 * to have run untouched in between: a window.  Each read closes a window and
 * opens the next.  Whatever else happens drops the open window, count and time
 * together, and leaves its name behind as a gap.
 */
#include "sched.h"
#include "slots.h"

/*
 * Whether a window that began at @stamp might miss the waves of some queue.  A direct
 * group goes as a whole, because perf shows one set of times for all of its members.
 */
static bool misses_waves(const struct pmc_claim *claim, u64 stamp)
{
	const struct pmc_group *group = claim->group;
	const struct pmc_sched *sched = group->sched;

	return ((claim->gated || group->n_gated) && stamp < pmc_queues_since(&sched->queues)) ||
	       (group->n_ring_blind && stamp <= sched->hw->rings_ran);
}

/* Whether the claim has a window that can still be counted. */
bool pmc_window_holds(const struct pmc_claim *claim)
{
	return claim->window.open && !misses_waves(claim, claim->window.first);
}

/* Why a claim that is on has no window. */
static u32 current_gap(const struct pmc_claim *claim)
{
	const struct pmc_sched *sched = claim->group->sched;

	if (claim->group->orphan)
		return AMDGPU_PMC_GAP_UNBOUND;
	if (sched->barred)
		return sched->barred;
	if (!sched->hw->counting)
		return sched->hw->trouble;
	if (claim->counters.slot < 0)
		return AMDGPU_PMC_GAP_SLOTS;
	if (misses_waves(claim, sched->hw->stamp))
		return AMDGPU_PMC_GAP_QUEUES;
	return pmc_hw_can_count(sched->hw, claim->counters.desc) ? AMDGPU_PMC_GAP_LOCK :
								   AMDGPU_PMC_GAP_FAULT;
}

/* Harvest before switching off. */
void pmc_window_switch(struct pmc_claim *claim, bool on)
{
	struct pmc_group *group = claim->group;

	if (claim->window.on == on)
		return;

	claim->window = (struct pmc_window){ .on = on, .on_since = group->sched->hw->stamp };
	WRITE_ONCE(group->n_on, on ? group->n_on + 1 : group->n_on - 1);
}

void pmc_window_drop(struct pmc_claim *claim, u32 gap)
{
	if (claim->window.open)
		claim->window.harvest.gaps |= gap;
	claim->window.open = false;
}

/* The same, and forget what has been gathered but not reported. */
void pmc_window_discard(struct pmc_claim *claim, u32 gap)
{
	claim->window.open = false;
	claim->window.harvest = (struct pmc_harvest){ .gaps = claim->window.harvest.gaps | gap };
}

/**
 * pmc_window_advance() - move a claim up to what its cells now hold
 * @claim: on or off
 * @after: a stamp
 *
 * Right at any time, whoever read the cells and whenever.
 *
 * Return: whether the claim now has a window that starts later than @after.
 */
bool pmc_window_advance(struct pmc_claim *claim, u64 after)
{
	struct pmc_sched *sched = claim->group->sched;
	struct pmc_window *window = &claim->window;
	struct pmc_total total;

	if (!window->on || !sched->hw->counting || claim->counters.slot < 0 ||
	    !pmc_hw_can_count(sched->hw, claim->counters.desc))
		return false;

	total = pmc_cells_total(sched->hw, &claim->counters);
	if (misses_waves(claim, window->first))
		pmc_window_drop(claim, AMDGPU_PMC_GAP_QUEUES);
	if (total.first <= window->on_since || misses_waves(claim, total.first))
		return false;

	if (total.last - window->first > claim->group->max_age)
		pmc_window_drop(claim, AMDGPU_PMC_GAP_LOCK);

	/* A gap would mark a whole sample, whose reader can tell this from the zero itself. */
	if (!total.proven || (total.may_need_packet && !claim->group->on_request))
		pmc_window_drop(claim, AMDGPU_PMC_GAP_UNPROVEN);

	if (window->open) {
		/* Only a level can fall.  It counts by how much it has risen. */
		window->harvest.count += max_t(s64, total.sum - window->base, 0);
		window->harvest.covered += total.first - window->first;
	}
	window->open = true;
	window->base = total.sum;
	window->first = total.first;
	window->last = total.last;
	return total.first > after;
}

/* Take what has been gathered.  If no window is open, the gap goes on. */
struct pmc_harvest pmc_window_harvest(struct pmc_claim *claim)
{
	u32 gap = claim->window.open ? 0 : current_gap(claim);
	struct pmc_harvest harvest = claim->window.harvest;

	harvest.gaps |= gap;
	claim->window.harvest = (struct pmc_harvest){ .gaps = gap };
	return harvest;
}

/* The counters were reset at @stamp.  For those that it zeroed, that is a baseline for free. */
void pmc_windows_restart(struct pmc_sched *sched, u64 stamp)
{
	struct pmc_group *group;
	struct pmc_claim *claim;
	struct list_head *list;

	pmc_for_each_group(group, list, sched) {
		bool placed = pmc_slots_assign(sched, group);

		list_for_each_entry(claim, &group->claims, node) {
			struct pmc_window *window = &claim->window;

			if (window->on && !placed)
				window->harvest.gaps |= AMDGPU_PMC_GAP_SLOTS;
			window->open = window->on && placed && !misses_waves(claim, stamp) &&
				       pmc_hw_can_count(sched->hw, claim->counters.desc) &&
				       pmc_cells_start_at_zero(sched->hw, &claim->counters);
			window->base = 0;
			window->first = stamp;
			window->last = stamp;
		}
	}
}

void pmc_windows_drop(struct pmc_sched *sched, u32 gap)
{
	struct pmc_group *group;
	struct pmc_claim *claim;
	struct list_head *list;

	pmc_for_each_group(group, list, sched)
		list_for_each_entry(claim, &group->claims, node)
			pmc_window_drop(claim, gap);
}
