/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A page in Prometheus's text format.  The format wants the series of a metric
 * together; here they may be added in any order.
 */
#ifndef PMCCTL_SERVE_EXPOSITION_H
#define PMCCTL_SERVE_EXPOSITION_H

#include "lib/map.h"
#include "lib/text.h"

/* Start from { }. */
struct metrics {
	struct map by_name;
	struct metric **all;
	unsigned int n;
};

/*
 * Starts a series of "amdgpu_pmc_@name", a counter if that ends in _total and
 * else a gauge.  Give it labels, and end it with one value.
 */
struct metric *metric_begin(struct metrics *page, const char *name, const char *help);
/* These two return @metric. */
struct metric *metric_label(struct metric *metric, const char *label, const char *value);
struct metric *metric_label_number(struct metric *metric, const char *label, unsigned int value);
void metric_integer(struct metric *metric, __u64 value);
void metric_real(struct metric *metric, double value);
void metric_seconds(struct metric *metric, __u64 ns);

/* Gives the text, to be freed, and empties @page. */
char *metrics_end(struct metrics *page);

#endif /* PMCCTL_SERVE_EXPOSITION_H */
