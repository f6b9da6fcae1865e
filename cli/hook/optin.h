/* SPDX-License-Identifier: GPL-2.0 */
/* Letting per-wave counters see a queue's work. */
#ifndef PMCCTL_HOOK_OPTIN_H
#define PMCCTL_HOOK_OPTIN_H

#include "hsa.h"

/* Sets COMPUTE_PERFCOUNT_ENABLE in a new queue.  Returns NULL, or what went wrong. */
const char *optin_queue(uint64_t agent, struct rocr_queue *queue);

/* A buffer with the commands that set it, from the runtime's memory_pool_allocate(); or NULL. */
void *optin_allocate(uint64_t agent);
/* The packet that runs such a buffer. */
struct aql_packet optin_packet(const void *buffer);

#endif /* PMCCTL_HOOK_OPTIN_H */
