// SPDX-License-Identifier: GPL-2.0
/*
 * Changing selects while the counters run, on a GPU that allows it.  A counter
 * goes on undisturbed as long as its own select stays, so every select that
 * is still wanted is left in the slot where it is.
 */
#include <linux/bits.h>

#include "live.h"
#include "sched.h"
#include "slots.h"

/* One block's slots, while they are given out. */
struct row {
	u16 *selector;
	u8 *used;
	unsigned int n_slots;
	u32 taken;
};

static u32 span(unsigned int slot, unsigned int n)
{
	return GENMASK(slot + n - 1, slot);
}

/* Take @n adjacent slots that hold @wanted already. */
static bool keep(struct row *row, const u16 *wanted, unsigned int n)
{
	unsigned int slot;

	for (slot = 0; slot + n <= *row->used; slot++) {
		if (!(row->taken & span(slot, n)) &&
		    !memcmp(&row->selector[slot], wanted, n * sizeof(*wanted))) {
			row->taken |= span(slot, n);
			return true;
		}
	}
	return false;
}

/* Take the first @n adjacent slots that are free, so that those in use have no holes. */
static bool put(struct row *row, const u16 *wanted, unsigned int n)
{
	unsigned int slot;

	for (slot = 0; slot + n <= row->n_slots; slot++) {
		if (!(row->taken & span(slot, n))) {
			memcpy(&row->selector[slot], wanted, n * sizeof(*wanted));
			row->taken |= span(slot, n);
			*row->used = max_t(unsigned int, *row->used, slot + n);
			return true;
		}
	}
	return false;
}

/* A level and its accumulator need adjacent slots, so such pairs are served first. */
static bool arrange_block(struct row *row, const struct pmc_block_desc *desc, const u16 *wanted,
			  unsigned int n_wanted)
{
	static const struct {
		bool (*take)(struct row *row, const u16 *wanted, unsigned int n);
		unsigned int n;
	} steps[] = { { keep, 2 }, { keep, 1 }, { put, 2 }, { put, 1 } };
	unsigned int step, i, n;
	u32 done = 0;

	for (step = 0; step < ARRAY_SIZE(steps); step++) {
		for (i = 0; i < n_wanted; i += n) {
			n = i + 1 < n_wanted && pmc_is_accumulator(desc, wanted[i + 1]) ? 2 : 1;
			if (n == steps[step].n && !(done & BIT(i)) &&
			    steps[step].take(row, &wanted[i], n))
				done |= span(i, n);
		}
	}
	return hweight32(done) == n_wanted;
}

/**
 * pmc_live_arrange() - fit a plan around what the slots hold now
 * @sched: counting, with its mutex held
 * @plan: the selects that are wanted
 * @next: filled in.  A slot that @plan does not need keeps its old select.
 *
 * Return: false if there is no such arrangement.
 */
bool pmc_live_arrange(struct pmc_sched *sched, const struct pmc_selection *plan,
		      struct pmc_selection *next)
{
	const struct pmc_block *block;

	*next = *pmc_hw_selection(sched->hw);
	if (plan->stage && plan->stage != next->stage)
		return false;

	pmc_for_each_block(block, sched->hw->blocks) {
		const struct pmc_block_desc *desc = block->desc;
		struct row row = { next->selector[desc->id], &next->used[desc->id], desc->n_slots };

		if (!arrange_block(&row, desc, plan->selector[desc->id], plan->used[desc->id]))
			return false;
	}
	return true;
}

/* Does @next have any of @group's claims somewhere other than where it is? */
static bool disturbed(const struct pmc_group *group, const struct pmc_selection *next)
{
	const struct pmc_claim *claim;

	list_for_each_entry(claim, &group->claims, node)
		if (pmc_selection_find(next, claim) != claim->counters.slot)
			return true;
	return false;
}

bool pmc_live_disturbs_pinned(struct pmc_sched *sched, const struct pmc_selection *next)
{
	struct pmc_group *group;

	list_for_each_entry(group, &sched->groups[AMDGPU_PMC_CLASS_PINNED], node)
		if (group->placed && disturbed(group, next))
			return true;
	return false;
}

/*
 * Take the groups that @next disturbs off the hardware, before it is written.  A
 * group goes as a whole, because one set of times stands for all of its members.
 */
void pmc_live_vacate(struct pmc_sched *sched, const struct pmc_selection *next)
{
	struct pmc_group *group;
	struct pmc_claim *claim;
	struct list_head *list;
	unsigned long flags;
	u32 gap;

	pmc_for_each_group(group, list, sched) {
		if (!disturbed(group, next))
			continue;
		gap = pmc_selection_has_group(next, group) ? AMDGPU_PMC_GAP_REPROGRAM :
							     AMDGPU_PMC_GAP_SLOTS;
		flags = pmc_hw_lock(sched->hw);
		group->placed = false;
		list_for_each_entry(claim, &group->claims, node) {
			claim->counters.slot = -1;
			pmc_window_drop(claim, gap);
		}
		pmc_hw_unlock(sched->hw, flags);
	}
}
