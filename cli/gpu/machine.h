/* SPDX-License-Identifier: GPL-2.0 */
/* This machine's GPUs, as the module numbers them and as ROCm does. */
#ifndef PMCCTL_MACHINE_H
#define PMCCTL_MACHINE_H

#include "netlink.h"

/* KFD has three bits for a partition's number. */
#define MACHINE_MAX_PARTITIONS	8

/* A GPU node of KFD: a whole GPU, or one partition. */
struct rocm_device {
	unsigned int node;
	__u32 kfd_id;
	__u32 domain, location;		/* its address, as KFD and the hook have it */
	__u64 uuid;			/* 0 if it has none */
	struct gpu *gpu;		/* NULL if the module does not know it */
	unsigned int partition;
	int index;			/* what ROCR_VISIBLE_DEVICES calls it; -1 if out of reach */
	int number;			/* what the command calls it; -1 if it cannot see it */
};

struct machine {
	struct netlink *netlink;
	struct gpu *gpus;
	struct rocm_device *rocm;	/* in KFD's order */
	struct device *devices;		/* see devices_choose() */
	unsigned int n_gpus, n_rocm, n_devices, n_visible;
	bool confined;			/* a device cgroup hides some of KFD's nodes */
	char filter[160];		/* the *_VISIBLE_DEVICES in effect, as NAME=VALUE; or "" */
};

/* Prints nothing.  Returns the -errno of netlink_open() or of the request. */
int machine_read(struct machine *machine);
/* The same, but it never has the kernel load the module.  Without that, it has only KFD's part. */
int machine_read_if_loaded(struct machine *machine);
/* Says what went wrong, and returns an exit status.  A machine with no GPU is wrong too. */
int machine_open(struct machine *machine);
/* Also after a failure. */
void machine_close(struct machine *machine);

/* NULL if KFD shows no such node. */
const struct rocm_device *machine_find_rocm(const struct machine *machine, const struct gpu *gpu,
					    unsigned int partition);

/* The same by the GPU's PCI address, which needs no module.  Gives the node's id, or 0. */
__u32 machine_kfd_id_at(const struct machine *machine, const char *address, unsigned int partition);

/* Numbers the devices as ROCr does, given ROCR_VISIBLE_DEVICES.  Returns how many are visible. */
unsigned int rocm_number_devices(struct rocm_device *devices, unsigned int n, const char *filter);
/* Numbers those again as HIP does, given HIP_VISIBLE_DEVICES. */
unsigned int hip_number_devices(struct rocm_device *devices, unsigned int n, const char *filter);

/* Reads [DOMAIN:]BUS:DEVICE[.FUNCTION] as domain << 16 | KFD's location_id. */
bool machine_parse_address(const char *text, __u64 *address);

#endif /* PMCCTL_MACHINE_H */
