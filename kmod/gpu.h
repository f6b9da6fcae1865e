/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMC_GPU_H
#define PMC_GPU_H

#include <linux/mutex.h>
#include <linux/spinlock.h>
#include <linux/workqueue.h>

#include "borrow.h"
#include "burst.h"
#include "cells.h"
#include "event.h"
#include "perfmon.h"
#include "pmu.h"

#define PMC_N_CLASSES		(AMDGPU_PMC_CLASS_BACKGROUND + 1)
#define PMC_ADDRESS_SIZE	sizeof("00000000:00:00.0")

/**
 * struct pmc_gpu - a PCI address that has or had an AMD GPU
 * @id: the number in its PMUs' names
 * @address: as pci_name() gives it
 * @lock: serialises all that sleeps.  Taken inside the device lock and perf's
 *	ctx->mutex, and outside amdgpu's locks.
 * @hw_lock: serialises register access and what perf's callbacks share.  Taken
 *	inside perf's ctx->lock, with pmc_hw_lock().
 * @pmu: owns every event; registered from the first attach to module exit
 * @fronts: the blocks' PMUs, while attached; under the device lock
 * @attached: @amdgpu is usable
 * @refusal: why not, although amdgpu is bound
 * @shape: as at the last attach
 * @blocks: follow from @shape; indexed by enum amdgpu_pmc_block
 * @amdgpu: the driver's state
 * @keeper: the stand-in owner of its locks, while the GPU is awake
 * @holders: who has paused it
 * @n_holders: how many
 * @n_events: that are open on it, orphans included
 * @orphans: groups opened on a different GPU that once had this address
 * @stray_work: see stray.c
 * @work: runs while anything wants to count
 * @kick: starts @work from a perf callback
 * @next_turn: in jiffies, when groups that wait may have their turn
 * @next_fold: when counts must be read, lest they wrap
 * @groups: by class, in the order of their turns
 * @cells: while the GPU is awake, which is when it is attached and has groups
 * @barred: the AMDGPU_PMC_GAP_* of conditions that forbid all register access
 * @counting: the counters run with the selects in @perfmon
 * @trouble: if not, the AMDGPU_PMC_GAP_* that says why
 * @suspect: an impossible value was read since the last audit
 * @foreign_at: in jiffies, when another profiler was last seen
 * @stamp: the latest from pmc_stamp()
 * @burst: see burst.c
 * @perfmon: see perfmon.c
 * @stats: indexed by enum amdgpu_pmc_stat
 *
 * It lives until the module exits, because events can outlive the device.
 */
struct pmc_gpu {
	unsigned int id;
	char address[PMC_ADDRESS_SIZE];
	struct mutex lock;		/* see above */
	raw_spinlock_t hw_lock;
	struct pmc_pmu pmu;
	struct pmc_pmu *fronts[PMC_N_BLOCKS];

	/* Under lock, and constant while the GPU is awake. */
	bool attached;
	char refusal[PMC_REFUSAL_SIZE];
	struct pmc_shape shape;
	struct pmc_block *blocks;
	struct pmc_amdgpu amdgpu;
	struct pmc_keeper keeper;

	/* Under lock. */
	char holders[AMDGPU_PMC_MAX_HOLDERS][AMDGPU_PMC_HOLDER_LEN + 1];
	unsigned int n_holders;
	unsigned int n_events;
	struct list_head orphans;
	struct delayed_work stray_work;
	struct delayed_work work;
	struct irq_work kick;
	unsigned long next_turn;
	unsigned long next_fold;

	/* Written under both locks. */
	struct list_head groups[PMC_N_CLASSES];
	struct pmc_cells *cells;
	u32 barred;

	/* Under hw_lock. */
	bool counting;
	u32 trouble;
	bool suspect;
	unsigned long foreign_at;
	u64 stamp;
	struct pmc_burst burst;
	struct pmc_perfmon perfmon;
	u64 stats[__AMDGPU_PMC_STAT_COUNT];
};

/* Nested loops: break does not leave them all.  The caller holds either lock. */
#define pmc_for_each_group(group, list, gpu) \
	for ((list) = (gpu)->groups; (list) < (gpu)->groups + PMC_N_CLASSES; (list)++) \
		list_for_each_entry(group, list, node)

extern struct xarray pmc_gpus;		/* by id; it only grows until the module exits */

struct pmc_gpu *pmc_gpu_find(const char *address);
struct pmc_gpu *pmc_gpu_find_or_add(const char *address);
void pmc_gpu_free_all(void);

unsigned long pmc_hw_lock(struct pmc_gpu *gpu) __acquires(&gpu->hw_lock);
void pmc_hw_unlock(struct pmc_gpu *gpu, unsigned long flags) __releases(&gpu->hw_lock);
bool pmc_hw_lock_forbidden(void);
u64 pmc_stamp(struct pmc_gpu *gpu);
enum amdgpu_pmc_state pmc_gpu_state(struct pmc_gpu *gpu);

#endif /* PMC_GPU_H */
