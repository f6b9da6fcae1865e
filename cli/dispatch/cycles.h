/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Cutting counts of cycles down to a dispatch.  Counters run from one sample to the next,
 * which takes far longer than a short kernel, and clocks run all that time.  The GPU
 * stamps the dispatch's begin and end, so its own cycles are that time multiplied by the
 * clock's rate.  This is an estimate, since the rate is the mean between the samples.
 */
#ifndef PMCCTL_CYCLES_H
#define PMCCTL_CYCLES_H

#include "count/reading.h"

/* The recent past of one device's clock.  Start from { }. */
struct cycles {
	double cycles, seconds;
};

/*
 * Changes the counts of @reading, whose seconds are the dispatch's, and marks it.
 * @top_hz is the highest rate of the device's clock, or 0 if that is unknown.
 */
void cycles_fit(struct cycles *past, const struct plan_pass *pass, double top_hz,
		struct reading *reading);

#endif /* PMCCTL_CYCLES_H */
