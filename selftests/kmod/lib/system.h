/* SPDX-License-Identifier: GPL-2.0 */
/* What can happen to a machine and its GPUs.  Errors are negative errno values. */
#ifndef KMOD_TEST_SYSTEM_H
#define KMOD_TEST_SYSTEM_H

#include "client.h"

#define PCI_DIR		"/sys/bus/pci/devices"
#define PARAMETER_DIR	"/sys/module/amdgpu_pmc/parameters"
#define PARANOID	"/proc/sys/kernel/perf_event_paranoid"

/* The module in $PMC_KO. */
int module_load(const char *parameters);
int module_unload(void);
/* Makes the module forget what it found out about the device, and reconnects. */
int module_reload(struct rig *rig, const char *parameters);

int amdgpu_load(void);
int amdgpu_unload(void);
int amdgpu_bind(const char *address);
int amdgpu_unbind(const char *address);
/* Opens one of its debugfs files. */
int amdgpu_debugfs_open(const char *address, const char *name, int flags);
/* Returns when the reset is over. */
int amdgpu_reset(const char *address);
/* mode is as "CPX". */
int amdgpu_set_partition(const char *address, const char *mode);

/* Suspends to idle as far as this level of /sys/power/pm_test, and resumes a second later. */
int system_suspend(const char *level);

int cpu_count(void);
int cpu_set_online(int cpu, bool online);
/* Moves the calling thread. */
int cpu_pin(int cpu);

/* A descriptor from which kmsg_count() reads what is logged from now on. */
int kmsg_open(void);
/* Consumes the log, and counts the lines that have both strings. */
unsigned int kmsg_count(int fd, const char *first, const char *second);

/* Puts back whatever a test can change: CPUs, devices, modules and parameters. */
int system_restore(void);

#endif
