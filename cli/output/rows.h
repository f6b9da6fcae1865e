/* SPDX-License-Identifier: GPL-2.0 */
/* The writers of a per-kernel run's rows. */
#ifndef PMCCTL_ROWS_H
#define PMCCTL_ROWS_H

#include "count/meters.h"
#include "dispatch/row.h"
#include "output.h"

/* What a writer is made from.  All of it outlives the writer. */
struct rows_setup {
	const struct meters *meters;	/* only for the devices and their plans */
	enum output_format format;
	const char *path;		/* as it was given; NULL is standard output */
	bool roofline;			/* the values in FLOP, and in bytes, add up to a total */
	bool rotates;			/* each dispatch is in only one of the passes */
};

/* Fails now, rather than after the command, if the output cannot be written. */
struct row_sink *rows_open(const struct rows_setup *setup);

/* The writers behind rows_open().  Those that are given @output close it. */
struct row_sink *rocprof_open(const struct rows_setup *setup, struct output *output);
struct row_sink *rocprofv3_open(const struct rows_setup *setup);
struct row_sink *rocprof_compute_open(const struct rows_setup *setup);
struct row_sink *summary_open(const struct rows_setup *setup, struct output *output);
/* Wraps a writer whose format has no column for notes, or NULL, and says them on standard error. */
struct row_sink *asides_open(const struct rows_setup *setup, struct row_sink *writer);

#endif /* PMCCTL_ROWS_H */
