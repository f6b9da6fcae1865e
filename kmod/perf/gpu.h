/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMC_GPU_H
#define PMC_GPU_H

#include "pmu.h"
#include "sched/sched.h"

/**
 * struct pmc_gpu - a PCI address that has or had an AMD GPU
 * @hw: its counters, and its locks
 * @sched: who counts when
 * @pmu: owns every event; registered from the first attach to module exit
 * @fronts: the blocks' PMUs, while attached; under the device lock
 * @put_off: amdgpu is bound but was not ready; under the device lock
 * @keepalive: see keepalive.c
 * @n_detours: groups opened through a CPU that is not in the cpumask; under the GPU's mutex
 *
 * It lives until the module exits, because events can outlive the device.
 */
struct pmc_gpu {
	struct pmc_hw hw;
	struct pmc_sched sched;
	struct pmc_pmu pmu;
	struct pmc_pmu *fronts[PMC_N_BLOCKS];
	bool put_off;
	struct delayed_work keepalive;
	unsigned int n_detours;
};

extern struct xarray pmc_gpus;		/* by id; it only grows until the module exits */

struct pmc_gpu *pmc_gpu_find(const char *address);
struct pmc_gpu *pmc_gpu_find_or_add(const char *address);
void pmc_gpu_free_all(void);
enum amdgpu_pmc_state pmc_gpu_state(struct pmc_gpu *gpu);

#endif /* PMC_GPU_H */
