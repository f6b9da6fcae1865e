/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Asynchronous copies that ROCr makes with a kernel, in a queue that the hook cannot intercept.
 * The hook sees only their signals.  A copy may be running once all that it waits for has
 * reached 0, and until its own signal has.  Most wait for the dispatch before them, and so do
 * not run beside it.
 */
#ifndef PMCCTL_HOOK_COPIES_H
#define PMCCTL_HOOK_COPIES_H

#include "hsa.h"

void copies_install(void);
void copies_forget_all(void);

/* Whether a copy may have run on @agent since the last such call. */
bool copies_have_run(uint64_t agent);
/* A packet is going to complete @signal, which may have served a copy before. */
void copies_note_reuse(uint64_t signal);

#endif /* PMCCTL_HOOK_COPIES_H */
