/* SPDX-License-Identifier: GPL-2.0 */
/* What report and diff share: reading saved results, and where the answer goes. */
#ifndef PMCCTL_SAVED_OPTIONS_H
#define PMCCTL_SAVED_OPTIONS_H

#include "analysis/study.h"
#include "options.h"
#include "output/output.h"

/* Start from { }. */
struct saved_options {
	struct part_facts asked;	/* by --arch */
	struct filter names;		/* by -k */
	const char *path;		/* by -o */
	enum output_format format;	/* the command sets it */
	struct pool pool;
};

/* --arch, -k and -o.  Its input is a struct saved_options. */
extern const struct argp saved_argp;

/* Gives @sink the results in @paths that -k lets through.  Fails if there are none. */
int saved_options_read(const struct saved_options *options, char **paths, unsigned int n,
		       bool needs_part, struct study *study, struct result_sink *sink);
/* Refuses an -o that names one of @paths.  By default, only .csv and .json are no table. */
struct output *saved_options_open(const struct saved_options *options, char **paths,
				  unsigned int n);
void saved_options_release(struct saved_options *options);

/* These read the values of options, and return 0 or EXIT_USAGE. */
int report_parse_format(const char *text, const char *choices, enum output_format *format);
int report_parse_top(const char *text, unsigned int *top);

#endif /* PMCCTL_SAVED_OPTIONS_H */
