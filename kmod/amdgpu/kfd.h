/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMC_KFD_H
#define PMC_KFD_H

#include <linux/list.h>

#include "amdgpu.h"

struct device_queue_manager;
struct kfd_mem_obj;
struct mqd_manager;
struct mqd_update_info;
struct queue_properties;

/* The functions of KFD's that we stand in for, with the exact prototypes that kCFI checks. */
struct pmc_kfd_calls {
	void (*init)(struct mqd_manager *manager, void **mqd, struct kfd_mem_obj *memory,
		     u64 *address, struct queue_properties *properties);
	void (*update)(struct mqd_manager *manager, void *mqd, struct queue_properties *properties,
		       struct mqd_update_info *info);
	void (*restore)(struct mqd_manager *manager, void **mqd, struct kfd_mem_obj *memory,
			u64 *address, struct queue_properties *properties, const void *saved,
			const void *stack, u32 stack_size);
	void (*uninit)(struct device_queue_manager *dqm);
};

/**
 * struct pmc_kfd - one GPU's part of KFD
 * @amdgpu: the GPU
 * @node: in the list through which the wrappers find this
 * @enable_offset: of COMPUTE_PERFCOUNT_ENABLE in this GPU's queue descriptors
 * @switching: called when a partition switch is about to free KFD's nodes
 * @originals: what our wrappers have replaced, which is the same on every node
 * @swept: for each node, the address up to which its queues are known to have the bit
 * @sweeper: the task that is updating a queue in order to reach all of them
 * @preemptions: how often we have had KFD take running queues off the hardware
 *
 * Calls on one of these must not overlap.
 */
struct pmc_kfd {
	const struct pmc_amdgpu *amdgpu;
	struct list_head node;
	size_t enable_offset;
	void (*switching)(struct pmc_kfd *kfd);
	struct pmc_kfd_calls originals;
	unsigned long swept[PMC_MAX_XCCS];
	struct task_struct *sweeper;
	u64 preemptions;
};

bool pmc_kfd_known(const struct pmc_arch_desc *arch);
void pmc_kfd_open(struct pmc_kfd *kfd, const struct pmc_amdgpu *amdgpu,
		  const struct pmc_arch_desc *arch);
void pmc_kfd_close(struct pmc_kfd *kfd);

int pmc_kfd_sweep(struct pmc_kfd *kfd, unsigned int node, bool audit);
void pmc_kfd_unwrap(struct pmc_kfd *kfd);

#endif /* PMC_KFD_H */
