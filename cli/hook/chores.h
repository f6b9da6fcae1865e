/* SPDX-License-Identifier: GPL-2.0 */
/*
 * ROCr loads code, copies and fills memory with kernels of its own, in queues that the hook
 * cannot intercept.  The hook tells pmcctl when such a chore begins and ends, so that a
 * dispatch which ran beside it gets a note.
 */
#ifndef PMCCTL_HOOK_CHORES_H
#define PMCCTL_HOOK_CHORES_H

void chores_install(void);

#endif /* PMCCTL_HOOK_CHORES_H */
