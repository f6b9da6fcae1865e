/* SPDX-License-Identifier: GPL-2.0 */
/* A spec as it was written.  Its names get a meaning only in a plan. */
#ifndef PMCCTL_SPEC_H
#define PMCCTL_SPEC_H

#include "filter.h"
#include "lib/map.h"

#define SPEC_MAX_BYTES		(1 << 20)
#define SPEC_MAX_PASSES		1024
#define SPEC_MAX_ITEMS		65536
#define SPEC_MAX_METRICS	8192
#define SPEC_MAX_NAME		127
#define SPEC_MAX_ARCH		31
#define SPEC_MAX_INDEX		65535

enum spec_index {
	SPEC_INDEX_NONE,
	SPEC_INDEX_ONE,		/* NAME[first] */
	SPEC_INDEX_RANGE,	/* NAME[first-last] */
	SPEC_INDEX_ALL,		/* NAME[*] */
};

/* One word of a pmc: line. */
struct spec_item {
	const char *name;	/* without the index and what follows it */
	struct place at;
	enum spec_index index;
	unsigned int first, last;
	int selector;		/* of BLOCK:selector, or -1 */
	int device;		/* of :device=N, or -1 */
};

/* A pmc: line, or a job. */
struct spec_pass {
	struct place at;
	struct spec_item *items;
	unsigned int n_items;
	const struct filter *filter;	/* never NULL; equal filters are the same object */
	unsigned int input;		/* which file, preset or run of -e it is from */
	/*
	 * Presets differ between architectures, so a pass that names one has no items.
	 * Each plan puts the preset's passes in its place, with this one's filter.
	 */
	const char *preset;
};

/* A metric of the user's. */
struct spec_metric {
	const char *name, *formula, *unit, *description;
	struct place at;

	/* From the definitions of AMD's profilers, which may have several for one name. */
	bool imported;
	const char *archs;		/* with slashes between them; NULL is all */
	const char *block;		/* of an event, which has no formula */
	unsigned int selector;
};

/* What NAME[i] means. */
enum spec_indexing {
	SPEC_INDEXING_AUTO,	/* as in the tool that could have run the file */
	SPEC_INDEXING_FLAT,	/* perf's inst */
	SPEC_INDEXING_UNIT,	/* that unit, summed over XCCs and shader engines */
};

/* Start from { }. */
struct spec {
	struct spec_pass *passes;
	struct spec_metric *metrics;
	unsigned int *gpus;		/* gpu: numbers of visible devices; none is all */
	unsigned int n_passes, n_metrics, n_gpus;
	unsigned int names_pass;	/* the one that -e adds to, from 1; or 0 */
	struct place gpus_at;
	enum spec_indexing indexing;
	bool pack;
	bool literal;			/* open each total, even where its parts give it */

	/* Private. */
	struct pool pool;
	struct filter **filters;
	unsigned int n_filters, n_items, n_inputs;
	struct map said;		/* warnings that an earlier plan has given */
};

void spec_release(struct spec *spec);
/* Reports that a spec has more than @limit of @what.  Returns -1. */
int spec_too_large(const struct place *at, unsigned long limit, const char *what);

/* These add to @spec.  A file may be text, YAML or JSON, and "-" is standard input. */
int spec_read_bytes(struct spec *spec, const char *file, const void *bytes, size_t len);
/* As -i takes it: a file, or "@preset". */
int spec_read_input(struct spec *spec, const char *input);
int spec_read_metrics(struct spec *spec, const char *path);
int spec_read_metric_bytes(struct spec *spec, const char *file, const void *bytes, size_t len);
/* Adds "NAME,NAME..." as -e takes them.  All calls add to one pass, whose indices are flat. */
int spec_read_names(struct spec *spec, const char *names);

/* Whether @metric holds for @arch, such as "gfx942". */
bool spec_metric_is_for(const struct spec_metric *metric, const char *arch);

/* False if its passes are from several inputs, with filters that no one file can hold. */
bool spec_is_printable(const struct spec *spec);
/* Writes text, or JSON if a filter needs it, that reads back as the same spec. */
void spec_print(const struct spec *spec, FILE *file);

/* Whether any pass filters dispatches, which implies --per-kernel. */
bool spec_has_filter(const struct spec *spec);
/* Whether it has a gpu: or a :device=. */
bool spec_names_devices(const struct spec *spec);
/* Whether gpu: admits the command's visible device number @device. */
bool spec_wants_device(const struct spec *spec, unsigned int device);

#endif /* PMCCTL_SPEC_H */
