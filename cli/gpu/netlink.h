/* SPDX-License-Identifier: GPL-2.0 */
/* The module's netlink family.  These functions print nothing, and return 0 or -errno. */
#ifndef PMCCTL_NETLINK_H
#define PMCCTL_NETLINK_H

#include <sys/types.h>

#include "plan/target.h"

struct gpu {
	unsigned int number;		/* in its PMUs' names */
	char address[24];
	enum amdgpu_pmc_state state;
	char reason[512];		/* if it was refused */
	char holders[AMDGPU_PMC_MAX_HOLDERS][AMDGPU_PMC_HOLDER_LEN + 1];
	unsigned int n_holders;
	unsigned int chosen;		/* see gpus_choose() */

	/* Empty unless the module is attached to it. */
	char arch[16];
	unsigned int pmu_type, pmu_cpu, partition_xccs, features;
	unsigned int latch_time;	/* in ns */
	char self_test[256];		/* what has failed it; or "" */
	struct target target;		/* all of it; no catalog if it cannot be counted */
};

struct claim {
	pid_t pid;			/* 0 if in another namespace */
	char comm[32];
	enum amdgpu_pmc_class class;
	unsigned int block, selector, accum;
	int slot;			/* -1 while it is off the hardware */
};

/* See the attributes of these names. */
struct sample {
	enum amdgpu_pmc_state state;
	__u64 latch_first, latch_last, elapsed, covered;
	__u32 gaps;
	bool rings_ran;
};

struct netlink;

/*
 * -ENOENT: the module is not loaded.  Requests fail the same way once it has been
 * unloaded, and then need a new connection.
 */
int netlink_open(struct netlink **netlink);
/* Also after a failure.  Takes NULL. */
void netlink_close(struct netlink *netlink);

/* The module's own words for the last refusal, or else those of strerror(). */
const char *netlink_error(const struct netlink *netlink, int err);

/* Every GPU, bound or not, by number.  Free the array, which a failure leaves with no element. */
int netlink_get_gpus(struct netlink *netlink, struct gpu **gpus, unsigned int *n);
int netlink_get_gpu(struct netlink *netlink, unsigned int number, struct gpu *gpu);
/* The same holds for this array. */
int netlink_get_claims(struct netlink *netlink, unsigned int gpu, struct claim **claims,
		      unsigned int *n);
int netlink_get_stats(struct netlink *netlink, unsigned int gpu,
		      __u64 stats[__AMDGPU_PMC_STAT_COUNT]);

/* Two system calls.  @n must be the size of the group. */
int netlink_sample(struct netlink *netlink, int leader, struct sample *sample, __u64 *totals,
		  unsigned int n);

/* Pauses or resumes, with no help from file capabilities.  A NULL @holder resumes by force. */
int netlink_set_pause(struct netlink *netlink, unsigned int gpu, bool pause, const char *holder);

static inline bool gpu_is_countable(const struct gpu *gpu)
{
	return gpu->target.catalog;
}

/* 1 unless it is partitioned. */
static inline unsigned int gpu_partitions(const struct gpu *gpu)
{
	return gpu->partition_xccs ? MAX(gpu->target.xccs / gpu->partition_xccs, 1) : 1;
}

#endif /* PMCCTL_NETLINK_H */
