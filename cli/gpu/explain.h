/* SPDX-License-Identifier: GPL-2.0 */
/* The module's states and refusals in words, with their cures. */
#ifndef PMCCTL_EXPLAIN_H
#define PMCCTL_EXPLAIN_H

#include "netlink.h"

/* For a GPU that is not gpu_is_countable(). */
const char *explain_uncountable(const struct gpu *gpu);
/* "idle", "paused by job-17, root" and so on.  Free it. */
char *explain_state(const struct gpu *gpu);
/* The path in use, and what the self-test found out.  Free it. */
char *explain_self_test(const struct gpu *gpu);

/* "TCC_MISS", "SQ_LEVEL_WAVES_ACCUM" or "TCC:200".  Free it. */
char *explain_claim(const struct gpu *gpu, const struct claim *claim);
/* "perf (pid 17)".  Free it. */
char *explain_claimant(const struct claim *claim);

/* A hint for each process that has slots of @gpu pinned. */
void explain_holders(struct netlink *netlink, const struct gpu *gpu);

/* kernel.perf_event_paranoid, or 0 if that cannot be read. */
int explain_paranoid_level(void);
/* Reports an error of group_open(), when @n_events were wanted on all GPUs.  Returns -1. */
int explain_open(struct netlink *netlink, const struct gpu *gpu, int err, unsigned int n_events);

#endif /* PMCCTL_EXPLAIN_H */
