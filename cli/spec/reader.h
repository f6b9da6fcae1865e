/* SPDX-License-Identifier: GPL-2.0 */
/* What the readers of the formats share. */
#ifndef PMCCTL_READER_H
#define PMCCTL_READER_H

#include "lib/text.h"
#include "spec.h"

/* A file's bytes, with \n between lines and plain blanks.  Free it. */
char *source_clean(const char *file, const void *bytes, size_t len);
/* Gives @read the bytes of a file, or of standard input if @path is "-". */
int source_read(struct spec *spec, const char *path,
		int (*read)(struct spec *spec, const char *file, const void *bytes, size_t len));

enum kind {
	KIND_LINES,		/* or none of the others */
	KIND_JOBS,
	KIND_DEFINITIONS_YAML,
	KIND_DEFINITIONS_XML,
	KIND_ROCPROF_XML,
	KIND_PANEL,
	KIND_RESULTS,
};

enum kind kind_of(const char *text);
/* Says what a file is that was given to the wrong option, and what to do instead. */
int kind_refuse(enum kind kind, const char *file);

/* These may change @text. */
int lines_read(struct spec *spec, const char *file, char *text);
int jobs_read(struct spec *spec, const char *file, char *text);
int definitions_read_yaml(struct spec *spec, const char *file, char *text);
int definitions_read_xml(struct spec *spec, const char *file, const char *text);

/* A counter as AMD's profilers define it.  What the file does not give is NULL. */
struct definition {
	const char *name, *description, *archs;
	const char *formula;
	const char *block, *selector;	/* instead */
	struct place at;
};

/* Copies the strings. */
int spec_add_definition(struct spec *spec, const struct definition *counter);

struct spec_pass *spec_add_pass(struct spec *spec, const struct place *at);
/* A new, empty filter, which the spec releases. */
struct filter *spec_add_filter(struct spec *spec);
/* @filter, or an earlier one that equals it. */
const struct filter *spec_share_filter(struct spec *spec, const struct filter *filter);
/* "NAME [unit] = formula", and perhaps "# description". */
int spec_add_metric(struct spec *spec, const char *text, const struct place *at);

/* Adds a list of names to @pass, or with NULL to the last one. */
int item_add_list(struct spec *spec, struct spec_pass *pass, const char *list,
		  const struct place *at);
bool item_is_list(const char *list);
/* The length of the identifier that @s starts with. */
size_t item_name_len(const char *s);
/* Removes, in place, the blanks before each of @before and after each of @after. */
void item_squeeze(char *s, const char *before, const char *after);

#endif /* PMCCTL_READER_H */
