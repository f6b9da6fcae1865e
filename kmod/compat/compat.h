/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Kbuild includes this before every file, so that the rest of the module can be
 * written for the newest kernel.  Each HAVE_ macro comes from a file in probes/.
 */
#ifndef PMC_COMPAT_H
#define PMC_COMPAT_H

/* It has to precede the first header. */
#define pr_fmt(fmt) KBUILD_MODNAME ": " fmt

#include <linux/irq_work.h>
#include <linux/lockdep.h>
#include <linux/perf_event.h>

#include "amdgpu_pmc_features.h"

#ifdef CONFIG_PREEMPT_RT
#error "PREEMPT_RT is not supported: there, the locks that perf's callbacks borrow from amdgpu sleep"
#endif

/* 0 or -errno, as perf would answer; or 1 if this kernel does not let a module ask. */
static inline int pmc_compat_allow_cpu(struct perf_event_attr *attr)
{
#if defined(HAVE_PERF_ALLOW_CPU)
	return perf_allow_cpu();
#elif defined(HAVE_PERF_ALLOW_CPU_ATTR)
	return perf_allow_cpu(attr);
#else
	return 1;
#endif
}

/* How many events, of any PMU, perf schedules through @pmu on @cpu. */
static inline unsigned int pmc_compat_context_events(struct pmu *pmu, int cpu)
{
#if defined(HAVE_PMU_CPU_CONTEXT)
	return READ_ONCE(per_cpu_ptr(pmu->pmu_cpu_context, cpu)->ctx.nr_events);
#elif defined(HAVE_CPU_PMU_CONTEXT)
	return READ_ONCE(per_cpu_ptr(pmu->cpu_pmu_context, cpu)->epc.nr_events);
#else
	/* Some kernels have the __percpu on the wrong pointer. */
	struct perf_cpu_pmu_context *__percpu *contexts = (__force void __percpu *)pmu->cpu_pmu_context;

	return READ_ONCE((*per_cpu_ptr(contexts, cpu))->epc.nr_events);
#endif
}

/* Older kernels' kobject functions want a type that is not const, though they only read it. */
#define pmc_compat_ktype(type)	((void *)(type))

/* Before 6.4.  Only PROVE_RAW_LOCK_NESTING misses the annotation. */
#ifndef DEFINE_WAIT_OVERRIDE_MAP
#define DEFINE_WAIT_OVERRIDE_MAP(map, type) \
	struct lockdep_map map __maybe_unused = { __PMC_LOCKDEP_NAME(map) }
#define lock_map_acquire_try(map)	lock_acquire_exclusive(map, 0, 1, NULL, _THIS_IP_)
#ifdef CONFIG_LOCKDEP
#define __PMC_LOCKDEP_NAME(map)		.name = #map
#else
#define __PMC_LOCKDEP_NAME(map)
#endif
#endif

#endif
