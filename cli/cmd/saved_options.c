// SPDX-License-Identifier: GPL-2.0
#include <limits.h>
#include <string.h>
#include <sys/stat.h>

#include "analysis/saved.h"
#include "lib/text.h"
#include "output/notes.h"
#include "saved_options.h"

enum { OPT_ARCH = 256 };

static const struct argp_option options[] = {
	{ "arch", OPT_ARCH, "PRODUCT", 0,
	  "The GPU that the results are from, such as MI250X, where they do not name it", 0 },
	{ "kernel", 'k', "REGEX", 0, "Take only kernels in whose name REGEX is found", 0 },
	{ "output", 'o', "FILE", 0,
	  "Write here; a name that ends in .csv or .json implies that format", 0 },
	{ }
};

static int parse_arch(struct part_facts *asked, const char *name)
{
	struct target target;

	if (target_from_name(&target, name))
		return EXIT_USAGE;
	*asked = (struct part_facts){ .catalog = target.catalog };
	/* An architecture leaves the product open. */
	if (!target_find_catalog(name))
		asked->rating = part_find_rating(target.catalog, target.product);
	return 0;
}

static error_t saved_option(int key, char *arg, struct argp_state *state)
{
	struct saved_options *o = state->input;

	switch (key) {
	case OPT_ARCH:
		return parse_arch(&o->asked, arg);
	case 'k':
		if (o->names.include.text)
			return diag_usage("give -k once, and join the names with |");
		return filter_parse_regex(&o->names.include, &o->pool, arg, NULL) ? EXIT_USAGE : 0;
	case 'o':
		o->path = arg;
		return 0;
	default:
		return ARGP_ERR_UNKNOWN;
	}
}

const struct argp saved_argp = { .options = options, .parser = saved_option };

int report_parse_format(const char *text, const char *choices, enum output_format *format)
{
	if (strcasecmp(text, "table") && strcasecmp(text, "csv") && strcasecmp(text, "json"))
		return diag_usage("--format takes %s, not \"%s\"", choices, text);
	return output_parse_format(text, format);
}

int report_parse_top(const char *text, unsigned int *top)
{
	__u64 n = UINT_MAX;

	if (strcasecmp(text, "all") && !text_to_u64(text, UINT_MAX, &n))
		return diag_usage("--top takes a number of kernels or \"all\", not \"%s\"", text);
	*top = n;
	return 0;
}

struct sieve {
	struct result_sink sink;
	const struct filter *names;
	struct result_sink *next;
	__u64 seen, passed;
};

static int sieve_put(struct result_sink *sink, const struct result *result)
{
	struct sieve *sieve = (struct sieve *)sink;

	sieve->seen++;
	if (!filter_admits_name(sieve->names, result->kernel ?: ""))
		return 0;
	sieve->passed++;
	return sieve->next->put(sieve->next, result);
}

int saved_options_read(const struct saved_options *o, char **paths, unsigned int n,
		       bool needs_part, struct study *study, struct result_sink *sink)
{
	struct sieve sieve = { .sink.put = sieve_put, .names = &o->names, .next = sink };
	const struct saved_reader reader = {
		.study = study, .sink = &sieve.sink, .asked = o->asked, .needs_part = needs_part,
		.parse_mark = notes_parse_word,
	};
	const char *where = n == 1 ? paths[0] : "these files";

	for (unsigned int i = 0; i < n; i++)
		if (saved_read(&reader, paths[i]))
			return -1;
	if (!sieve.seen)
		return diag_error("there is no dispatch in %s", where);
	if (!sieve.passed)
		return diag_error("no kernel in %s matches -k '%s'", where, o->names.include.text);
	return 0;
}

struct output *saved_options_open(const struct saved_options *o, char **paths, unsigned int n)
{
	const char *path = o->path ?: "";
	struct stat to;

	for (unsigned int i = 0; i < n && !stat(path, &to) && S_ISREG(to.st_mode); i++) {
		if (saved_reads(paths[i], &to)) {
			diag_error("-o %s would overwrite the results that are being read", path);
			return NULL;
		}
	}
	return output_open(o->format ?: text_ends_with(path, ".json") ? OUTPUT_JSON :
			   text_ends_with(path, ".csv") ? OUTPUT_CSV : OUTPUT_TABLE, o->path);
}

void saved_options_release(struct saved_options *o)
{
	filter_release(&o->names);
	pool_free(&o->pool);
}
