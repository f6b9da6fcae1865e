// SPDX-License-Identifier: GPL-2.0
/*
 * Direct reads: baselines, counts and times for stock perf, taken inside its
 * callbacks so that nothing is stale when they return.
 */
#include "direct.h"
#include "event.h"
#include "gpu.h"
#include "hw/reading.h"

/*
 * PERF_EVENT_IOC_RESET reads the event and then zeroes its count, which is all
 * that we see of it.  If that read was late, the window has work from before.
 * The whole group goes, because a group read shows only the leader's gaps.
 */
static void notice_reset(struct pmc_event *event)
{
	struct pmc_event *member;

	if (event->maybe_reset && !local64_read(&event->perf->count)) {
		pmc_for_each_event(member, event->group) {
			pmc_window_discard(&member->claim, AMDGPU_PMC_GAP_LOCK);
			member->maybe_reset = false;
		}
	}
	event->maybe_reset = false;
}

static void report(struct pmc_event *event, bool late)
{
	struct pmc_harvest harvest = pmc_window_harvest(&event->claim);

	local64_add(harvest.count, &event->perf->count);

	/* The times can wait until perf has updated its own. */
	if (event->added && !pmc_running_updated(event)) {
		event->claim.window.harvest.covered = harvest.covered;
		event->claim.window.harvest.gaps |= harvest.gaps;
		return;
	}

	pmc_running_settle(event, &harvest, late);
	/* Time that was held back may include a gap. */
	if (late)
		event->claim.window.harvest.gaps |= harvest.gaps;
}

/*
 * If we were @refused, others may still have read some of our cells.  Using that
 * would move some members of a group on without the leader, whose times they show.
 *
 * Returns whether the event is late: its window stays open for the next read.
 */
static bool finish(struct pmc_gpu *gpu, struct pmc_event *event, u64 after, bool refused)
{
	bool fresh = !refused && pmc_window_advance(&event->claim, after);
	bool late;

	/* Nothing can be added once perf has its total. */
	if (!fresh && !event->added)
		pmc_window_drop(&event->claim, AMDGPU_PMC_GAP_LOCK);

	late = !fresh && event->claim.window.open;
	report(event, late);

	if (!event->added)
		pmc_window_switch(&event->claim, false);
	else if (!event->claim.window.open && gpu->hw.counting)
		pmc_sched_kick(&gpu->sched);

	/* No later read of the group will reach us. */
	if (!event->group->base.n_on)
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
	unsigned long flags = pmc_hw_lock(&gpu->hw);
	struct pmc_event *event, *next;
	u64 after = gpu->hw.stamp;
	struct pmc_reading reading;
	bool late = false;
	u32 gap = 0;

	list_for_each_entry(event, batch, batch_node) {
		pmc_window_switch(&event->claim, true);
		notice_reset(event);
	}

	if (gpu->hw.counting) {
		pmc_reading_begin(&gpu->hw, &reading, after, true);
		list_for_each_entry(event, batch, batch_node)
			if (event->added || event->claim.window.open)
				pmc_reading_add(&gpu->hw, &reading, &event->claim.counters);
		gap = pmc_reading_run_direct(&gpu->hw, &reading);
	}

	list_for_each_entry_safe(event, next, batch, batch_node) {
		late |= finish(gpu, event, after, gap == AMDGPU_PMC_GAP_LOCK);
		list_del_init(&event->batch_node);
	}
	pmc_hw_unlock(&gpu->hw, flags);
	return late;
}
