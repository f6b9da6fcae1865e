/* SPDX-License-Identifier: GPL-2.0 */
/* The Slurm jobs and Kubernetes pods whose processes have queues on each device. */
#ifndef PMCCTL_SERVE_OWNERS_H
#define PMCCTL_SERVE_OWNERS_H

#include "cgroup.h"
#include "lib/alloc.h"

#define OWNERS_PER_DEVICE	16

struct owner {
	__u32 kfd_id;
	const char *id;			/* a Slurm job's; else NAMESPACE/POD, or the pod's UID */
	const char *namespace, *pod;	/* NULL if there is no pod, or its name is unknown */
	struct cgroup_owner cgroup;
};

/* Start from { }. */
struct owners {
	struct owner *all;
	unsigned int n;
	/* Processes whose cgroups cannot be read, and those past OWNERS_PER_DEVICE. */
	unsigned int hidden, too_many;

	/* Private. */
	struct pool pool;
};

/* Replaces @owners with those of now.  The names of pods come from the directory @pod_logs. */
void owners_read(struct owners *owners, const char *pod_logs);
void owners_free(struct owners *owners);

#endif /* PMCCTL_SERVE_OWNERS_H */
