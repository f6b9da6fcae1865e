// SPDX-License-Identifier: GPL-2.0
/*
 * Taking the time that a count does not cover out of time_running.
 *
 * The field is perf's.  We change it only in a callback that follows perf's own
 * update, before anyone has seen that.  Only perf's clock can make the result
 * exactly all or exactly none, so ours just measures the part in between.
 */
#include "event.h"

/* A sample or a BPF program reads an event without updating its times. */
bool pmc_running_updated(const struct pmc_event *event)
{
	return event->perf->tstamp != event->running.tstamp;
}

/* perf has rescheduled @event, and we have not read it.  The next read() settles this time too. */
void pmc_running_skip(struct pmc_event *event)
{
	event->running.tstamp = event->perf->tstamp;
}

/* While a @late window is still open, its time is held back, to be given with its count. */
void pmc_running_settle(struct pmc_event *event, const struct pmc_harvest *harvest, bool late)
{
	struct pmc_running *running = &event->running;
	struct perf_event *perf = event->perf;
	u64 due = perf->total_time_running - running->total + running->withheld;
	u64 granted = due;

	if (due && (harvest->gaps || late))
		granted = min(harvest->covered, due - 1);

	running->withheld = late ? due - granted : 0;
	running->lost += late ? 0 : due - granted;
	running->total += granted;
	running->tstamp = perf->tstamp;
	perf->total_time_running = running->total;
}

/* A leader of ours has settled its own gaps, and loses the @lost of a member beyond those. */
static void settle_our_leader(struct pmc_event *leader, u64 lost)
{
	struct pmc_running *running = &leader->running, *shown = &leader->group->leader_running;
	u64 more = min(lost - min(lost, running->lost), running->total - shown->total);

	running->lost = 0;
	running->total -= more;
	leader->perf->total_time_running -= more;
	shown->total = running->total;
}

/**
 * pmc_running_settle_leader() - make a leader show its members' gaps
 * @member: just settled, as is every other member that is on
 *
 * A group read reports only the leader's times.  It loses as much as the member
 * that lost most, but never more than it has gained.
 */
void pmc_running_settle_leader(struct pmc_event *member)
{
	struct perf_event *leader = member->perf->group_leader, *sibling;
	struct pmc_running *running = &member->group->leader_running;
	u64 lacking = 0, lost = 0, pending = 0, due;

	if (!(leader->attr.read_format & PERF_FORMAT_GROUP))
		return;

	for_each_sibling_event(sibling, leader) {
		struct pmc_event *event = sibling->pmu_private;

		if (sibling->pmu != member->perf->pmu)
			continue;
		lacking = max(lacking, event->running.lost + event->running.withheld);
		lost = max(lost, event->running.lost);
		event->running.lost = 0;
	}

	if (leader->pmu == member->perf->pmu) {
		settle_our_leader(leader->pmu_private, lost);
		return;
	}

	/* If only the member was disabled, perf has yet to add this. */
	if (leader->state == PERF_EVENT_STATE_ACTIVE)
		pending = member->perf->tstamp - leader->tstamp;

	due = leader->total_time_running + pending - running->total + running->withheld;
	lacking = min(lacking, due);
	running->withheld = lacking - min(lost, lacking);
	running->total += due - lacking;
	leader->total_time_running = running->total - pending;
}
