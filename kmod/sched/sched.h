/* SPDX-License-Identifier: GPL-2.0 */
/* Who counts when.  This layer knows nothing of perf, nor of how registers are reached. */
#ifndef PMC_SCHED_H
#define PMC_SCHED_H

#include <linux/irq_work.h>
#include <linux/workqueue.h>

#include "amdgpu/queues.h"
#include "group.h"
#include "hw/hw.h"

#define PMC_N_CLASSES		(AMDGPU_PMC_CLASS_BACKGROUND + 1)

/**
 * struct pmc_sched - the users of one GPU's counters
 * @hw: those counters, whose two locks cover this structure too
 * @holders: who has paused the GPU
 * @n_holders: how many
 * @n_claims: that are open on it, orphans included
 * @n_gated: how many of those may see only the queues that have opted in
 * @pinned: at least the selects of all pinned groups
 * @orphans: groups opened on a different GPU that once had this address
 * @work: runs while anything wants to count
 * @kick: starts @work from a perf callback
 * @next_turn: in jiffies, when groups that wait may have their turn
 * @next_fold: when counts must be read, lest they wrap
 * @foreign_over: the last @hw->foreign_at that has been waited out
 * @groups: by class, in the order of their turns
 * @barred: the AMDGPU_PMC_GAP_* of conditions that forbid all register access
 * @queues: opts them all in, with locks of its own
 */
struct pmc_sched {
	struct pmc_hw *hw;

	/* Under the GPU's mutex. */
	char holders[AMDGPU_PMC_MAX_HOLDERS][AMDGPU_PMC_HOLDER_LEN + 1];
	unsigned int n_holders;
	unsigned int n_claims;
	unsigned int n_gated;
	struct pmc_selection pinned;
	struct list_head orphans;
	struct delayed_work work;
	struct irq_work kick;
	unsigned long next_turn;
	unsigned long next_fold;
	unsigned long foreign_over;

	/* Written under both locks. */
	struct list_head groups[PMC_N_CLASSES];
	u32 barred;

	struct pmc_queues queues;
};

/* Nested loops: break does not leave them all.  The caller holds either lock. */
#define pmc_for_each_group(group, list, sched) \
	for ((list) = (sched)->groups; (list) < (sched)->groups + PMC_N_CLASSES; (list)++) \
		list_for_each_entry(group, list, node)

int pmc_sched_create_queue(void);
void pmc_sched_destroy_queue(void);
void pmc_sched_init(struct pmc_sched *sched, struct pmc_hw *hw);
void pmc_sched_fini(struct pmc_sched *sched);

/* From any context but NMI. */
void pmc_sched_kick(struct pmc_sched *sched);

/* With the GPU's mutex held. */
int pmc_sched_wake(struct pmc_sched *sched);
int pmc_sched_admit(struct pmc_sched *sched, const struct pmc_claim *claim);
void pmc_sched_sleep(struct pmc_sched *sched);
bool pmc_sched_has_groups(struct pmc_sched *sched);
void pmc_sched_place(struct pmc_sched *sched, struct pmc_group *group);
void pmc_sched_tend_queues(struct pmc_sched *sched);
void pmc_sched_bar(struct pmc_sched *sched, u32 gap);
void pmc_sched_unbar(struct pmc_sched *sched, u32 gap);
int pmc_sched_seize(struct pmc_sched *sched);
enum amdgpu_pmc_state pmc_sched_state(struct pmc_sched *sched);

#endif /* PMC_SCHED_H */
