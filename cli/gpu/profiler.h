/* SPDX-License-Identifier: GPL-2.0 */
/* KFD's profiler ioctl, which opts in every queue on a GPU, for one owner at a time. */
#ifndef PMCCTL_PROFILER_H
#define PMCCTL_PROFILER_H

#include "lib/util.h"

struct profiler;

/* NULL, in silence, if some node could not be had; *@why then says why. */
struct profiler *profiler_take(const __u32 *kfd_ids, unsigned int n, const char **why);
/* Takes NULL.  KFD does the same if pmcctl is killed. */
void profiler_release(struct profiler *profiler);

#endif /* PMCCTL_PROFILER_H */
