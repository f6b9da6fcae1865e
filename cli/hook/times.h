/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The times that the program reads from its own signals.  The signal of a chosen dispatch
 * is completed by a barrier after it, and so holds that barrier's times.
 */
#ifndef PMCCTL_HOOK_TIMES_H
#define PMCCTL_HOOK_TIMES_H

#include <stdint.h>

/* @signal stands for a dispatch with these times, until it is used again. */
void times_remember(uint64_t signal, uint64_t begin, uint64_t end);
void times_forget(uint64_t signal);
void times_forget_all(void);

/* Takes the place of hsa_amd_profiling_get_dispatch_time(). */
int times_get(uint64_t agent, uint64_t signal, uint64_t *times);

#endif /* PMCCTL_HOOK_TIMES_H */
