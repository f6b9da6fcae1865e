/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMC_EVENT_H
#define PMC_EVENT_H

#include <linux/perf_event.h>
#include <linux/sched.h>

#include "running.h"
#include "sched/group.h"

/* The CPU that the PMU's cpumask showed, which is not always the same one. */
#define PMC_VIA_CPUMASK		(-1)

/* The events of one perf group that are ours. */
struct pmc_perf_group {
	struct pmc_group base;
	struct pmc_gpu *gpu;
	u64 leader_id;			/* of the perf event, which need not be ours */
	struct pid *pid;		/* who opened it */
	char comm[TASK_COMM_LEN];
	int via;			/* the CPU that they named, or PMC_VIA_CPUMASK */

	/* For sampling on request; under the GPU's mutex, but the first two under their own. */
	struct list_head leader_node;
	const struct perf_event *leader;
	u64 baseline_at;		/* 0 before the first sample */
	u64 sampled_at;
	u64 covered;

	struct pmc_running leader_running;	/* as a group read last showed it */
};

struct pmc_event {
	struct pmc_claim claim;
	struct perf_event *perf;
	struct pmc_perf_group *group;

	/* Only for perf's callbacks, which run on the event's CPU with interrupts off. */
	struct list_head batch_node;
	bool added;
	bool must_read;
	bool read_ahead;		/* with the member before it */
	bool maybe_reset;		/* its last read was late, and may be PERF_EVENT_IOC_RESET's */
	struct pmc_running running;
};

static inline struct pmc_perf_group *to_pmc_perf_group(struct pmc_group *group)
{
	return container_of(group, struct pmc_perf_group, base);
}

/* The caller holds either of the GPU's locks. */
#define pmc_for_each_event(event, group) \
	list_for_each_entry(event, &(group)->base.claims, claim.node)

int pmc_event_init(struct pmc_gpu *gpu, struct perf_event *perf);

#endif /* PMC_EVENT_H */
