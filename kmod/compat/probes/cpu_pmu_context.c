// SPDX-License-Identifier: GPL-2.0
#include <linux/perf_event.h>

struct perf_cpu_pmu_context *probe(struct pmu *pmu)
{
	return per_cpu_ptr(pmu->cpu_pmu_context, 0);
}
