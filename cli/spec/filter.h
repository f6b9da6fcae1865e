/* SPDX-License-Identifier: GPL-2.0 */
/* Which dispatches a pass counts. */
#ifndef PMCCTL_FILTER_H
#define PMCCTL_FILTER_H

#include <stdio.h>

#include "lib/alloc.h"
#include "lib/diag.h"

#define FILTER_NO_END	(~0ULL)

struct filter_span {
	__u64 first, last;
};

struct filter_regex {
	const char *text;		/* NULL if there is none */
	void *code;
};

/* A dispatch must pass every part.  All zeros passes everything. */
struct filter {
	/* range: the process's dispatches, from 0, without the end */
	bool has_range;
	__u64 range_begin, range_end;
	/* kernel: substrings of the name, of which one is enough */
	const char **kernels;
	unsigned int n_kernels;
	/* rocprofv3's keys.  Iterations are a kernel's own dispatches, from 1. */
	struct filter_regex include, exclude;
	struct filter_span *iterations;
	unsigned int n_iterations;
};

/* False if every dispatch passes, so that counting needs no dispatch hook. */
bool filter_is_set(const struct filter *filter);

/* The part that depends on the name alone, for callers that remember it per kernel. */
bool filter_admits_name(const struct filter *filter, const char *kernel);
/* The rest. */
bool filter_admits_position(const struct filter *filter, __u64 index, __u64 iteration);

/* What it means, a line for each part, each after @indent. */
void filter_describe(const struct filter *filter, FILE *file, const char *indent);

/* For the readers and the printer of specs. */
void filter_put_iterations(const struct filter *filter, FILE *file);
int filter_parse_range(struct filter *filter, const char *text, const struct place *at);
int filter_parse_iterations(struct filter *filter, struct pool *pool, const char *text,
			    const struct place *at);
int filter_parse_regex(struct filter_regex *regex, struct pool *pool, const char *text,
		       const struct place *at);
bool filter_equal(const struct filter *a, const struct filter *b);
void filter_release(struct filter *filter);

#endif /* PMCCTL_FILTER_H */
