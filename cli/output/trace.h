/* SPDX-License-Identifier: GPL-2.0 */
/* Results as a timeline, in the JSON of Chrome's trace events, which Perfetto opens. */
#ifndef PMCCTL_TRACE_H
#define PMCCTL_TRACE_H

#include "analysis/result.h"
#include "lib/map.h"
#include "output.h"

/* Start from TRACE_INIT().  Each result is written as it comes. */
struct trace {
	struct result_sink sink;
	struct output *output;
	__u64 written, untimed;
	struct map tracks;
	struct pool pool;
	unsigned int n_tracks;
	const char *file;		/* of the last result */
	unsigned int n_files;
};

int trace_put(struct result_sink *sink, const struct result *result);

#define TRACE_INIT(to)	{ .sink.put = trace_put, .output = (to) }

/* Ends what was written.  Fails if no result had a time. */
int trace_end(struct trace *trace, bool quietly);

#endif /* PMCCTL_TRACE_H */
