/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMC_WINDOW_H
#define PMC_WINDOW_H

#include <linux/types.h>

struct pmc_claim;
struct pmc_sched;

/* What a claim has gathered and not yet reported. */
struct pmc_harvest {
	u64 count;
	u64 covered;		/* nanoseconds that @count covers */
	u32 gaps;		/* AMDGPU_PMC_GAP_*; 0 if that is all of the time */
};

struct pmc_window {
	bool on;		/* the claim should be counting */
	bool open;		/* and has a baseline */
	u64 on_since;		/* a latch up to this stamp is too old for one */
	u64 base;		/* the sum of its cells then */
	u64 first;		/* the stamps of their earliest latch */
	u64 last;		/* and their latest */
	struct pmc_harvest harvest;
};

/* All under hw_lock. */
void pmc_window_switch(struct pmc_claim *claim, bool on);
bool pmc_window_advance(struct pmc_claim *claim, u64 after);
bool pmc_window_holds(const struct pmc_claim *claim);
void pmc_window_drop(struct pmc_claim *claim, u32 gap);
void pmc_window_discard(struct pmc_claim *claim, u32 gap);
struct pmc_harvest pmc_window_harvest(struct pmc_claim *claim);

void pmc_windows_restart(struct pmc_sched *sched, u64 stamp);
void pmc_windows_drop(struct pmc_sched *sched, u32 gap);

#endif /* PMC_WINDOW_H */
