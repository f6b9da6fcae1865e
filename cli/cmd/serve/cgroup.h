/* SPDX-License-Identifier: GPL-2.0 */
/* What the names of a process's cgroups say of the Slurm job or Kubernetes pod that it is in. */
#ifndef PMCCTL_SERVE_CGROUP_H
#define PMCCTL_SERVE_CGROUP_H

#include <stdio.h>

/* Each is "" if the process is in none. */
struct cgroup_owner {
	char slurm_job[24];
	char pod_uid[40];
};

/* @file is a /proc/PID/cgroup, of either version of cgroups. */
struct cgroup_owner cgroup_find_owner(FILE *file);

#endif /* PMCCTL_SERVE_CGROUP_H */
