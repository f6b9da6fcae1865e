/* SPDX-License-Identifier: GPL-2.0 */
/* Which GPUs or partitions a command is about. */
#ifndef PMCCTL_DEVICE_H
#define PMCCTL_DEVICE_H

#include <getopt.h>

#include "machine.h"
#include "spec/spec.h"

#define SELECT_MAX_REPEATS	64

enum {
	SELECT_OPT_GPU = 0x3000,
	SELECT_OPT_PID,
};

#define SELECT_LONG_OPTIONS					\
	{ "gpu", required_argument, NULL, SELECT_OPT_GPU },	\
	{ "pid", required_argument, NULL, SELECT_OPT_PID }

/* Their lines of --help. */
extern const char select_help[];

/* Start from { }. */
struct choice {
	const char *gpus[SELECT_MAX_REPEATS];	/* "0,2", "0000:c1:00.0" or "all" */
	unsigned int n_gpus;			/* more than fit is reported later */
	const char *pid;
};

/* False if @opt is none of these options. */
bool select_option(struct choice *choice, int opt);

/* A GPU or a partition that can be counted. */
struct device {
	const struct gpu *gpu;
	int partition;			/* -1 for a whole GPU */
	struct target target;
	__u32 kfd_ids[MACHINE_MAX_PARTITIONS];
	unsigned int n_kfd_ids;
};

/* For "GPU 0" or "GPU 0, partition 3", as in device_name(device).text, for one statement. */
struct device_name {
	char text[40];
};

struct device_name device_name(const struct device *device);

/* Both return an exit status. */

/* Sets @chosen[i] for each of machine->gpus, whatever its state.  No choice is all of them. */
int select_gpus(const struct machine *machine, const struct choice *choice, bool *chosen);

/*
 * Gives at least one device, by GPU and partition; free the array.
 *
 * --gpu takes whole GPUs, --pid the devices on which that process has queues, and no
 * choice the devices that a command would see.  gpu: in @spec, which may be NULL,
 * narrows any of these.  With @join, a GPU with all its partitions chosen is one device.
 */
int select_devices(const struct machine *machine, const struct choice *choice,
		   const struct spec *spec, bool join, struct device **devices, unsigned int *n);

#endif /* PMCCTL_DEVICE_H */
