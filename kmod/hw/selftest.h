/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMC_SELFTEST_H
#define PMC_SELFTEST_H

#include "topology.h"

struct pmc_hw;

/* What has been found out about the chip.  Under hw_lock. */
struct pmc_findings {
	u32 features;				/* AMDGPU_PMC_FEATURE_* */
	unsigned int latch_us;			/* how long a latch takes to show */
	DECLARE_BITMAP(unusable, PMC_N_BLOCKS);	/* blocks that failed the self-test */
	bool l2_untested;			/* it has a clock, but the GPU was idle */
	u8 seen[PMC_N_BLOCKS];			/* slots that have counted something */
};

/* How much of the chip must be tested before it next counts. */
enum pmc_test_due {
	PMC_TEST_ALL,
	PMC_TEST_FIRST_XCC,
	PMC_TEST_NOTHING,
};

struct pmc_selftest {
	enum pmc_test_due due;			/* under hw_lock */

	/* Under the GPU's mutex. */
	bool failed;				/* no path works */
	unsigned long retry_at;			/* in jiffies */
	char reason[PMC_REFUSAL_SIZE];		/* for that, or for an unusable block; or "" */
};

/* One step of the self-test: a burst on one block of one XCC, whose domain is in reset. */
struct pmc_trial {
	const struct pmc_block *block;
	unsigned int xcc;
	unsigned int first;			/* the block's instances there */
	unsigned int last;
	unsigned int next;			/* for a trial that takes several bursts */
	u32 answered;				/* channels, by number */
	bool passed;
	bool behind;				/* a clock showed only at the latch after */
};

int pmc_selftest_wake(struct pmc_hw *hw);
void pmc_selftest_sleep(struct pmc_hw *hw);

/* The trials, which note their findings as they go.  They return 0 or an AMDGPU_PMC_GAP_*. */
u32 pmc_trial_clock(struct pmc_hw *hw, struct pmc_trial *trial);
u32 pmc_trial_steering(struct pmc_hw *hw, struct pmc_trial *trial);
u32 pmc_trial_cu_numbers(struct pmc_hw *hw, struct pmc_trial *trial);
u32 pmc_trial_mark_channels(struct pmc_hw *hw, struct pmc_trial *trial);
u32 pmc_trial_find_channels(struct pmc_hw *hw, struct pmc_trial *trial);

#endif /* PMC_SELFTEST_H */
