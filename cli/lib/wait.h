/* SPDX-License-Identifier: GPL-2.0 */
/* When to sample: the options -I and --duration, and waiting for them.  Times are nanoseconds. */
#ifndef PMCCTL_WAIT_H
#define PMCCTL_WAIT_H

#include "child.h"

#define PACE_NEVER	(~0ULL)

/* These return 0 or EXIT_USAGE. */
int pace_parse_interval(const char *command, const char *text, __u64 *interval);
int pace_parse_duration(const char *command, const char *text, __u64 *duration);

/* The first multiple of @interval after @start that is still to come. */
__u64 pace_next(__u64 start, __u64 interval);

/*
 * Serves @session until @deadline.  Returns false if the wait was cut short: by the end
 * of @child or, if that is NULL, by a signal that asks pmcctl to stop.
 */
bool pace_wait(__u64 deadline, struct session *session, struct child *child);

#endif /* PMCCTL_WAIT_H */
