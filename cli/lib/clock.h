/* SPDX-License-Identifier: GPL-2.0 */
/* Time, in nanoseconds on CLOCK_MONOTONIC, which the module's samples use too. */
#ifndef PMCCTL_CLOCK_H
#define PMCCTL_CLOCK_H

#include <time.h>

#include "util.h"

#define NSEC_PER_MSEC	1000000ULL
#define NSEC_PER_SEC	1e9

static inline __u64 clock_now(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * 1000000000ULL + now.tv_nsec;
}

/* The first multiple of @interval after @start that is still to come. */
static inline __u64 clock_next(__u64 start, __u64 interval)
{
	return start + ((clock_now() - start) / interval + 1) * interval;
}

#endif /* PMCCTL_CLOCK_H */
