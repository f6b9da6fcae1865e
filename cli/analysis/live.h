/* SPDX-License-Identifier: GPL-2.0 */
/* Makes results of what the GPUs count, as saved.h does of files. */
#ifndef PMCCTL_LIVE_H
#define PMCCTL_LIVE_H

#include "count/meters.h"
#include "dispatch/row.h"
#include "study.h"

struct live {
	const struct meters *meters;
	struct live_device *devices;	/* one for each meter */
	struct result result;
};

/* Adds the devices' parts, with all their columns, to @study.  Call it before the work starts. */
int live_open(struct live *live, struct study *study, const struct meters *meters);
/* Also on one that is all zeros. */
void live_close(struct live *live);

/* Looks at the firmware's figures.  Where those are only status bits, more often is better. */
void live_watch(struct live *live);

/* The results last until the next call. */
const struct result *live_of_row(struct live *live, const struct row *row);
/* For the stretch of time in the reading of meter @i. */
const struct result *live_of_meter(struct live *live, unsigned int i);

#endif /* PMCCTL_LIVE_H */
