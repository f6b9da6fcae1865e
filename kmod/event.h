/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMC_EVENT_H
#define PMC_EVENT_H

#include <linux/perf_event.h>
#include <linux/sched.h>

#include "running.h"
#include "topology.h"
#include "window.h"

/* The events of one perf group that are ours.  They get their slots together. */
struct pmc_group {
	struct pmc_gpu *gpu;
	u64 leader_id;			/* of the perf event, which need not be ours */
	enum amdgpu_pmc_class class;
	bool on_request;
	struct pid *pid;		/* who opened it */
	char comm[TASK_COMM_LEN];

	/* Written under both of the GPU's locks. */
	struct list_head node;		/* in gpu->groups[class], or gpu->orphans */
	struct list_head events;	/* in the order of opening */
	unsigned int n_events;
	bool placed;			/* its selects are the ones programmed */
	bool orphan;

	/* Under hw_lock. */
	unsigned int n_on;		/* events that should be counting */

	/* For sampling on request; under the GPU's mutex, but the first two under their own. */
	struct list_head leader_node;
	const struct perf_event *leader;
	u64 baseline_at;		/* 0 before the first sample */
	u64 sampled_at;
	u64 covered;

	struct pmc_running leader_running;	/* if that is a software event */
};

struct pmc_event {
	struct perf_event *perf;
	struct pmc_group *group;
	const struct pmc_block_desc *desc;
	DECLARE_BITMAP(instances, PMC_MAX_INSTANCES);
	u16 selector;
	u8 accum;
	u8 stage;			/* the mask that it needs; 0 if any will do */

	/* Written under both of the GPU's locks. */
	struct list_head node;		/* in group->events */
	int slot;			/* -1 unless the group is placed */

	/* Under hw_lock. */
	struct pmc_window window;

	/* Only for perf's callbacks, which run on the event's CPU with interrupts off. */
	struct list_head batch_node;
	bool added;
	bool must_read;
	bool read_ahead;		/* with the member before it */
	bool maybe_reset;		/* its last read was late, and may be PERF_EVENT_IOC_RESET's */
	struct pmc_running running;
};

int pmc_event_init(struct pmc_gpu *gpu, struct perf_event *perf);

#endif /* PMC_EVENT_H */
