/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMC_RUNNING_H
#define PMC_RUNNING_H

#include <linux/types.h>

struct pmc_event;
struct pmc_harvest;

/* An event's, or a software leader's.  Only for perf's callbacks. */
struct pmc_running {
	u64 total;		/* perf's total_time_running, as we last left it */
	u64 withheld;		/* from it, until a read shows that it was covered */
	u64 lost;		/* from it, and not yet from its leader's */
	u64 tstamp;		/* of perf's last update that we know of */
};

bool pmc_running_updated(const struct pmc_event *event);
void pmc_running_skip(struct pmc_event *event);
void pmc_running_settle(struct pmc_event *event, const struct pmc_harvest *harvest, bool late);
void pmc_running_settle_leader(struct pmc_event *member);

#endif /* PMC_RUNNING_H */
