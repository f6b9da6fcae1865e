/* SPDX-License-Identifier: GPL-2.0 */
/* The one path of results: records, written as a table, CSV or JSON. */
#ifndef PMCCTL_OUTPUT_H
#define PMCCTL_OUTPUT_H

#include <stdio.h>

#include "count/reading.h"
#include "gpu/device.h"

enum output_format {
	OUTPUT_DEFAULT,		/* a table on a terminal, JSON in a .json file, CSV elsewhere */
	OUTPUT_TABLE,
	OUTPUT_CSV,
	OUTPUT_JSON,
	OUTPUT_ROCPROF,		/* these two are written through output_file() */
	OUTPUT_ROCPROFV3,
	OUTPUT_ROCPROF_COMPUTE,	/* a directory */
};

/* A field that does not apply is negative or NULL.  Start from RECORD_INIT. */
struct record {
	int pass;				/* from 1 */
	int gpu;
	int partition;				/* CSV has it in the note */
	double time;				/* seconds */
	long long dispatch;
	const char *kernel;
	const char *name;
	struct figure value;
	const char *text;			/* instead of the value's number */
	const char *remark;			/* ends the note, if there is no source */
	const struct plan_value *source;	/* for units, heat maps and its own note */

	pid_t process;
	double duration;			/* seconds: of the dispatch, or that were counted */
	long long grid, workgroup;		/* work-items */
	const char *unit;			/* instead of the source's */
	const char *arch;			/* these three describe the device */
	int cus, xccs;
};

#define RECORD_INIT {								\
	.pass = -1, .gpu = -1, .partition = -1, .time = -1, .dispatch = -1,	\
	.process = -1, .duration = -1, .grid = -1, .workgroup = -1, .cus = -1, .xccs = -1 }

/* Value @i of @pass, as @reading gives it. */
struct record record_of_value(const struct device *device, const struct plan_pass *pass,
			      unsigned int i, const struct reading *reading);

static inline const char *record_unit(const struct record *record)
{
	return record->unit ?: record->source ? record->source->unit_name : NULL;
}

/* The note for the record's marks and its source's in one string, or NULL.  Free it. */
char *record_note(const struct record *record);

struct output;

int output_parse_format(const char *name, enum output_format *format);

/* Expands %h, %p, %rank%, %q{VARIABLE} and %% in a file name.  Free the result. */
char *output_expand_path(const char *pattern);

/*
 * @pattern is expanded; NULL and "-" are standard output.  Call this before the
 * command runs: it fails if the file cannot be written, or another pmcctl is
 * writing it.  What the file holds stays until the first put, flush or
 * output_file(), and a new file that got none of these is removed again.
 */
struct output *output_open(enum output_format format, const char *pattern);

/* Never OUTPUT_DEFAULT. */
enum output_format output_format(const struct output *output);
FILE *output_file(struct output *output);
/* The expanded name of a regular file; NULL for anything else. */
const char *output_path(const struct output *output);

/* The name and the kernel are copied if need be; the rest must live until the next flush. */
void output_put(struct output *output, const struct record *record);

/* A cell of CSV, or a member of a JSON object. */
struct field {
	const char *key;
	const char *text;		/* NULL if it does not apply */
	struct number number;		/* instead */
};

/* A row with columns of the caller's, the same each time.  It must come before any flush. */
void output_put_fields(struct output *output, const struct field *fields, size_t n);

/* Ends an interval or a pass.  All that was put is then in the file. */
int output_flush(struct output *output);
/* Flushes and frees.  Fails if anything could not be written. */
int output_close(struct output *output);

#endif /* PMCCTL_OUTPUT_H */
