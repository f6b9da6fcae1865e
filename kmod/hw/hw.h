/* SPDX-License-Identifier: GPL-2.0 */
/*
 * One GPU's counters.  This layer programs, starts, reads, checks and stops
 * them.  It knows nothing of events, and reports a loss through one callback.
 */
#ifndef PMC_HW_H
#define PMC_HW_H

#include <linux/mutex.h>
#include <linux/spinlock.h>

#include "access.h"
#include "amdgpu/borrow.h"
#include "burst.h"
#include "cells.h"
#include "core.h"
#include "perfmon.h"
#include "selftest.h"
#include "witness.h"

#define PMC_ADDRESS_SIZE	sizeof("00000000:00:00.0")

/* No value read so far can serve as a baseline, because of @gap.  Called under hw_lock. */
typedef void (*pmc_hw_lost_fn)(void *listener, u32 gap);

/* The counters have started at @stamp.  Called under hw_lock. */
typedef void (*pmc_hw_started_fn)(void *arg, u64 stamp);

/**
 * struct pmc_hw - the counters at a PCI address that has or had an AMD GPU
 * @id: the number in the GPU's PMUs' names
 * @address: as pci_name() gives it
 * @mutex: "the GPU's mutex", which serialises all that sleeps, in every layer.
 *	Taken inside the device lock and perf's ctx->mutex, and outside amdgpu's locks.
 * @hw_lock: serialises register access and what perf's callbacks share.  Taken
 *	inside perf's ctx->lock, with pmc_hw_lock().
 * @lost: tells the layer above of a loss
 * @listener: for @lost
 * @attached: @amdgpu is usable
 * @refusal: why not, although amdgpu is bound
 * @shape: as at the last attach
 * @blocks: follow from @shape; indexed by enum amdgpu_pmc_block
 * @amdgpu: the driver's state
 * @keeper: the stand-in owner of its locks, while the GPU is awake
 * @core: see core.c
 * @cells: while the GPU is awake, from pmc_hw_wake() to pmc_hw_sleep()
 * @counting: the counters run with the selects in @perfmon
 * @trouble: if not, the AMDGPU_PMC_GAP_* that says why
 * @foreign_at: in jiffies, when another profiler was last seen
 * @stamp: the latest from pmc_stamp()
 * @rings_ran: a job on amdgpu's own rings may have run after any latch up to this stamp
 * @rings_ended: for pmc_rings_have_run()
 * @burst: see burst.c
 * @access: see access.c
 * @perfmon: see perfmon.c
 * @witness: see witness.c
 * @selftest: see selftest.c
 * @findings: what that, and counting since, have shown
 * @stats: indexed by enum amdgpu_pmc_stat
 */
struct pmc_hw {
	unsigned int id;
	char address[PMC_ADDRESS_SIZE];
	struct mutex mutex;		/* see above */
	raw_spinlock_t hw_lock;
	pmc_hw_lost_fn lost;
	void *listener;

	/* Under the mutex, and constant while the GPU is awake. */
	bool attached;
	char refusal[PMC_REFUSAL_SIZE];
	struct pmc_shape shape;
	struct pmc_block *blocks;
	struct pmc_amdgpu amdgpu;
	struct pmc_keeper keeper;

	/* Under the mutex. */
	struct pmc_core core;

	/* Written under both locks. */
	struct pmc_cells *cells;

	/* Under hw_lock. */
	bool counting;
	u32 trouble;
	unsigned long foreign_at;
	u64 stamp;
	u64 rings_ran;
	u32 rings_ended;
	struct pmc_burst burst;
	struct pmc_access access;
	struct pmc_perfmon perfmon;
	struct pmc_witness witness;
	struct pmc_selftest selftest;
	struct pmc_findings findings;
	u64 stats[__AMDGPU_PMC_STAT_COUNT];
};

int pmc_hw_init(struct pmc_hw *hw, const char *address);
void pmc_hw_fini(struct pmc_hw *hw);

unsigned long pmc_hw_lock(struct pmc_hw *hw) __acquires(&hw->hw_lock);
void pmc_hw_unlock(struct pmc_hw *hw, unsigned long flags) __releases(&hw->hw_lock);
bool pmc_hw_lock_forbidden(void);

/* Under hw_lock. */
u64 pmc_stamp(struct pmc_hw *hw);
void pmc_hw_watch_rings(struct pmc_hw *hw);
u32 pmc_hw_upheaval(struct pmc_hw *hw);
void pmc_hw_interrupt(struct pmc_hw *hw, u32 gap);

/* With the GPU's mutex held. */
int pmc_hw_attach(struct pmc_hw *hw, struct pci_dev *pdev, bool *different);
void pmc_hw_detach(struct pmc_hw *hw);
int pmc_hw_wake(struct pmc_hw *hw);
void pmc_hw_sleep(struct pmc_hw *hw);

/* The same, while the GPU is awake.  reading.h has the functions that read. */
u32 pmc_hw_test(struct pmc_hw *hw);
u32 pmc_hw_program(struct pmc_hw *hw, struct pmc_selection *selection);
u32 pmc_hw_start(struct pmc_hw *hw, pmc_hw_started_fn started, void *arg);
bool pmc_hw_can_reselect(const struct pmc_hw *hw, const struct pmc_selection *next);
u32 pmc_hw_reselect(struct pmc_hw *hw, const struct pmc_selection *next);
u32 pmc_hw_check(struct pmc_hw *hw, const struct pmc_selection *next);
void pmc_hw_check_clock(struct pmc_hw *hw);
void pmc_hw_stop(struct pmc_hw *hw);
void pmc_hw_rest(struct pmc_hw *hw);
void pmc_hw_seize(struct pmc_hw *hw);

static inline bool pmc_hw_awake(const struct pmc_hw *hw)
{
	return hw->cells;
}

static inline bool pmc_hw_test_is_due(const struct pmc_hw *hw)
{
	return READ_ONCE(hw->selftest.due) != PMC_TEST_NOTHING;
}

/* The chip has been powered down, and may not be as it was.  Under hw_lock. */
static inline void pmc_hw_test_again(struct pmc_hw *hw)
{
	WRITE_ONCE(hw->selftest.due, PMC_TEST_ALL);
}

/* The GPU's own clock needs no start, so it can count untested, and beside another profiler. */
static inline bool pmc_hw_needs_test(const struct pmc_hw *hw, const struct pmc_block_desc *desc)
{
	return !(hw->shape.arch->domains[desc->domain].flags & PMC_DOMAIN_FREE_RUNNING);
}

/* False if the last self-test showed that this block's counts would be wrong. */
static inline bool pmc_hw_can_count(const struct pmc_hw *hw, const struct pmc_block_desc *desc)
{
	return !pmc_hw_needs_test(hw, desc) ||
	       (!hw->selftest.failed && !test_bit(desc->id, hw->findings.unusable));
}

/* AMDGPU_PMC_FEATURE_* */
static inline u32 pmc_hw_features(const struct pmc_hw *hw)
{
	return READ_ONCE(hw->findings.features) |
	       (hw->perfmon.force_en ? AMDGPU_PMC_FEATURE_FORCE_EN : 0);
}

/* What the slots hold now.  Either lock keeps it from changing. */
static inline const struct pmc_selection *pmc_hw_selection(const struct pmc_hw *hw)
{
	return &hw->perfmon.selection;
}

/* Are there counters that we started and have not stopped? */
static inline bool pmc_hw_left_running(const struct pmc_hw *hw)
{
	return hw->perfmon.started;
}

#endif /* PMC_HW_H */
