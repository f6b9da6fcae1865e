/* SPDX-License-Identifier: GPL-2.0 */
/* What KFD shows anyone in sysfs.  Nothing here prints; errors are -errno. */
#ifndef PMCCTL_KFD_H
#define PMCCTL_KFD_H

#include <sys/types.h>

#include "lib/util.h"

struct kfd_node {
	unsigned int number;
	__u32 id;			/* gpu_id; 0 for a CPU */
	char name[64];
	char properties[4096];		/* empty if a device cgroup hides it */
};

/* Returns 1, or 0 once @number is past the last. */
int kfd_read_node(unsigned int number, struct kfd_node *node);
/* 0 if it has none of that name. */
__u64 kfd_property(const struct kfd_node *node, const char *name);
/* The highest rate of its memory's clock, or 0. */
__u64 kfd_memory_mhz(const struct kfd_node *node);

struct kfd_queue {
	pid_t pid;			/* of the initial namespace */
	__u32 kfd_id;
	__u64 serial;			/* higher for a queue that was made later */
};

/* False in another PID namespace than the initial one, where those pids name other processes. */
bool kfd_pids_are_ours(void);
/* Every queue.  After an error, some may have been left out.  Free the array in any case. */
int kfd_list_queues(struct kfd_queue **queues, unsigned int *n);
/* How many of the queues of @pid can run kernels.  The others copy memory. */
int kfd_count_compute_queues(pid_t pid);

#endif /* PMCCTL_KFD_H */
