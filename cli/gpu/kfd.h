/* SPDX-License-Identifier: GPL-2.0 */
/* What KFD shows anyone in sysfs.  Where it shows nothing, these find nothing, in silence. */
#ifndef PMCCTL_KFD_H
#define PMCCTL_KFD_H

#include <sys/types.h>

#include "lib/util.h"

struct kfdfs_node {
	unsigned int number;
	__u32 id;			/* gpu_id; 0 for a CPU */
	char name[64];
	char properties[4096];		/* empty if a device cgroup hides it */
};

/* False once @number is past the last. */
bool kfdfs_read_node(unsigned int number, struct kfdfs_node *node);
/* 0 if it has none of that name. */
__u64 kfdfs_property(const struct kfdfs_node *node, const char *name);

/* Calls @each for every queue, with a pid of the initial namespace. */
void kfdfs_each_queue(void (*each)(void *data, pid_t pid, __u32 kfd_id), void *data);

#endif /* PMCCTL_KFD_H */
