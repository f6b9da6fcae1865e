/* SPDX-License-Identifier: GPL-2.0 */
/* What report and diff share: reading saved results, and where the answer goes. */
#ifndef PMCCTL_SAVED_OPTIONS_H
#define PMCCTL_SAVED_OPTIONS_H

#include "analysis/study.h"
#include "filter_options.h"
#include "output/output.h"

/* Start from { }. */
struct saved_options {
	struct part_facts asked;	/* by --arch */
	struct dispatch_choice kernels;	/* by -k */
	const char *path;		/* by -o */
	enum output_format format;	/* the command sets it */
};

opt_parser opt_part, opt_report_format, opt_top;

#define SAVED_OPTIONS(saved)								\
	OPT(0, "arch", "PRODUCT", opt_part, &(saved)->asked,				\
	    "The GPU that the results are from, such as MI250X, where they do not name it"),	\
	OPT_KERNEL(&(saved)->kernels, "Take only kernels in whose name REGEX is found"),	\
	OPT_STRING('o', "output", "FILE", &(saved)->path,				\
		   "Write here; a name that ends in .csv or .json implies that format")
#define OPT_REPORT_FORMAT(to, help)							\
	OPT(0, "format", "FORMAT", opt_report_format, (enum output_format *){ to }, help,	\
	    .takes = "table, csv or json")
#define OPT_TOP(to)									\
	OPT(0, "top", "N", opt_top, (unsigned int *){ to },				\
	    "Give details of the N longest kernels, or of all; by default 10",		\
	    .takes = "a number of kernels or \"all\"")

/* Gives @sink the results in @paths that -k lets through.  Fails if there are none. */
int saved_options_read(const struct saved_options *options, char **paths, unsigned int n,
		       bool needs_part, struct study *study, struct result_sink *sink);
/* Refuses an -o that names one of @paths.  By default, only .csv and .json are no table. */
struct output *saved_options_open(const struct saved_options *options, char **paths,
				  unsigned int n);

#endif /* PMCCTL_SAVED_OPTIONS_H */
