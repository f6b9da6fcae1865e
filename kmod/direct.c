// SPDX-License-Identifier: GPL-2.0
/*
 * Direct reads: baselines, counts and times for stock perf, taken inside its
 * callbacks so that nothing is stale when they return.
 */
#include "control.h"
#include "direct.h"
#include "gpu.h"
#include "sampler.h"

/*
 * PERF_EVENT_IOC_RESET reads the event and then zeroes its count, which is all
 * that we see of it.  If that read was late, the window has work from before.
 * The whole group goes, because a group read shows only the leader's gaps.
 */
static void notice_reset(struct pmc_event *event)
{
	struct pmc_event *member;

	if (event->maybe_reset && !local64_read(&event->perf->count)) {
		list_for_each_entry(member, &event->group->events, node) {
			pmc_window_discard(member, AMDGPU_PMC_GAP_LOCK);
			member->maybe_reset = false;
		}
	}
	event->maybe_reset = false;
}

static void report(struct pmc_event *event, bool late)
{
	struct pmc_harvest harvest = pmc_window_harvest(event);

	local64_add(harvest.count, &event->perf->count);

	/* The times can wait until perf has updated its own. */
	if (event->added && !pmc_running_updated(event)) {
		event->window.harvest.covered = harvest.covered;
		event->window.harvest.gaps |= harvest.gaps;
		return;
	}

	pmc_running_settle(event, &harvest, late);
	/* Time that was held back may include a gap. */
	if (late)
		event->window.harvest.gaps |= harvest.gaps;
}

/*
 * If we were @refused, others may still have read some of our cells.  Using that
 * would move some members of a group on without the leader, whose times they show.
 *
 * Returns whether the event is late: its window stays open for the next read.
 */
static bool finish(struct pmc_gpu *gpu, struct pmc_event *event, u64 after, bool refused)
{
	bool fresh = !refused && pmc_window_advance(event, after);
	bool late;

	/* Nothing can be added once perf has its total. */
	if (!fresh && !event->added)
		pmc_window_drop(event, AMDGPU_PMC_GAP_LOCK);

	late = !fresh && event->window.open;
	report(event, late);

	if (!event->added)
		pmc_window_switch(event, false);
	else if (!event->window.open && gpu->counting)
		pmc_control_kick(gpu);

	/* No later read of the group will reach us. */
	if (!event->group->n_on)
		pmc_running_settle_leader(event);
	return late;
}

/**
 * pmc_direct_update() - start, read or stop events, with one latch for all
 * @gpu: theirs
 * @batch: events linked by batch_node, with @added as perf wants it; emptied
 *
 * Context: a perf callback, on the events' CPU with interrupts off.
 * Return: whether any count is late, for want of amdgpu's locks.
 */
bool pmc_direct_update(struct pmc_gpu *gpu, struct list_head *batch)
{
	unsigned long flags = pmc_hw_lock(gpu);
	struct pmc_event *event, *next;
	u64 after = gpu->stamp;
	struct pmc_pass pass;
	bool late = false;
	u32 gap = 0;

	list_for_each_entry(event, batch, batch_node) {
		pmc_window_switch(event, true);
		notice_reset(event);
	}

	if (gpu->counting) {
		pmc_pass_begin(gpu, &pass, after, true);
		list_for_each_entry(event, batch, batch_node)
			if (event->added || event->window.open)
				pmc_pass_add(gpu, &pass, event);
		gap = pmc_pass_run_direct(gpu, &pass);
	}

	list_for_each_entry_safe(event, next, batch, batch_node) {
		late |= finish(gpu, event, after, gap == AMDGPU_PMC_GAP_LOCK);
		list_del_init(&event->batch_node);
	}
	pmc_hw_unlock(gpu, flags);
	return late;
}
