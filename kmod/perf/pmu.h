/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMC_PMU_H
#define PMC_PMU_H

#include <linux/perf_event.h>

struct pmc_gpu;

/* A GPU's own PMU, or one of its fronts. */
struct pmc_pmu {
	struct pmu pmu;
	struct pmc_gpu *gpu;
	char name[32];
	bool registered;
	u8 block;				/* a front's */
	const struct attribute_group *groups[3];
	struct pmc_batches __percpu *batches;	/* the GPU's own */
};

static inline struct pmc_pmu *to_pmc_pmu(struct pmu *pmu)
{
	return container_of(pmu, struct pmc_pmu, pmu);
}

int pmc_pmu_hotplug_init(void);
void pmc_pmu_hotplug_exit(void);
unsigned int pmc_pmu_cpu(void);

int pmc_pmu_register(struct pmc_gpu *gpu);
bool pmc_pmu_in_use(struct pmc_gpu *gpu);
void pmc_pmu_unregister(struct pmc_gpu *gpu);

#endif /* PMC_PMU_H */
