/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMC_QUEUES_H
#define PMC_QUEUES_H

#include <linux/spinlock.h>
#include <linux/wait.h>
#include <linux/workqueue.h>

#include "kfd.h"

/**
 * struct pmc_queues - whether per-wave counters see all of a GPU's KFD queues
 * @kfd: open while the GPU is attached, if pmc_queues_all() is true of it
 * @work: the only user of @kfd between attach and detach
 * @answer: where pmc_queues_want() waits for @work
 * @lock: covers writes to what follows
 * @wanted: every queue should have the bit
 * @asked: rises whenever what @work has found so far no longer holds
 * @answered: its value when @work last set out, once that run is over
 * @since: see pmc_queues_since()
 */
struct pmc_queues {
	struct pmc_kfd kfd;
	struct delayed_work work;
	wait_queue_head_t answer;

	spinlock_t lock;	/* see above */
	bool wanted;
	u64 asked;
	u64 answered;
	u64 since;
};

bool pmc_queues_all(const struct pmc_arch_desc *arch);

void pmc_queues_init(struct pmc_queues *queues);
void pmc_queues_attach(struct pmc_queues *queues, const struct pmc_amdgpu *amdgpu,
		       const struct pmc_arch_desc *arch);
void pmc_queues_detach(struct pmc_queues *queues);
void pmc_queues_want(struct pmc_queues *queues, bool wanted);

/*
 * The instant since which every queue has had the bit, or U64_MAX while one may lack it.
 * Where pmc_queues_all() is false it is 0, and the events' unit is their mark instead.
 */
static inline u64 pmc_queues_since(const struct pmc_queues *queues)
{
	return READ_ONCE(queues->since);
}

#endif /* PMC_QUEUES_H */
