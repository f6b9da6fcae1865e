/* SPDX-License-Identifier: GPL-2.0 */
/* Which GPUs or partitions a command is about. */
#ifndef PMCCTL_DEVICE_H
#define PMCCTL_DEVICE_H

#include "machine.h"
#include "spec/spec.h"

#define CHOICE_MAX_LISTS	64

/* Start from { }. */
struct choice {
	const char *gpus[CHOICE_MAX_LISTS];	/* "0,2", "0000:c1:00.0" or "all" */
	unsigned int n_gpus;
	pid_t pid;
};

/* A GPU or a partition that can be counted. */
struct device {
	const struct gpu *gpu;
	int partition;			/* -1 for a whole GPU */
	struct target target;
	__u32 kfd_ids[MACHINE_MAX_PARTITIONS];
	unsigned int n_kfd_ids;
	bool hidden;			/* a device cgroup keeps some of those ids from pmcctl */
	bool all_queues;		/* per-wave events see every KFD queue, or have a gap */
};

/* @partition is -1 for all of @gpu. */
void device_describe(struct device *device, const struct machine *machine, const struct gpu *gpu,
		     int partition);
bool device_has_kfd_id(const struct device *device, __u32 kfd_id);

/* For "GPU 0" or "GPU 0, partition 3", as in device_name(device).text, for one statement. */
struct device_name {
	char text[40];
};

struct device_name device_name(const struct device *device);

/* Both return an exit status. */

/*
 * Gives each GPU, whatever its state, a mask of its chosen partitions.  A GPU that has none is
 * partition 0, and no choice is all of them.
 */
int gpus_choose(struct machine *machine, const struct choice *choice);

#define for_each_chosen(gpu, machine)				\
	for_each(gpu, (machine)->gpus, (machine)->n_gpus)	\
		if (gpu->chosen)

/*
 * Gives @machine at least one device, by GPU and partition.
 *
 * --gpu takes whole GPUs, --pid the devices on which that process has queues, and no
 * choice the devices that a command would see.  gpu: in @spec, which may be NULL,
 * narrows any of these.  With @join, a GPU with all its partitions chosen is one device.
 */
int devices_choose(struct machine *machine, const struct choice *choice, const struct spec *spec,
		   bool join);

#endif /* PMCCTL_DEVICE_H */
