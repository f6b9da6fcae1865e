// SPDX-License-Identifier: GPL-2.0
#include <limits.h>
#include <string.h>
#include <sys/stat.h>

#include "analysis/saved.h"
#include "lib/text.h"
#include "output/notes.h"
#include "saved_options.h"

int opt_part(const struct opt *opt, char *name)
{
	struct part_facts *asked = opt->to;
	struct target target;

	if (target_from_name(&target, name))
		return EXIT_USAGE;
	*asked = (struct part_facts){ .catalog = target.catalog };
	/* An architecture leaves the product open. */
	if (!target_find_catalog(name))
		asked->rating = part_find_rating(target.catalog, target.product);
	return 0;
}

int opt_report_format(const struct opt *opt, char *arg)
{
	if (strcasecmp(arg, "table") && strcasecmp(arg, "csv") && strcasecmp(arg, "json"))
		return opt_refuse(opt, arg);
	return output_parse_format(arg, opt->to);
}

int opt_top(const struct opt *opt, char *arg)
{
	__u64 n = UINT_MAX;

	if (strcasecmp(arg, "all") && !text_to_u64(arg, UINT_MAX, &n))
		return opt_refuse(opt, arg);
	*(unsigned int *)opt->to = n;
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
	struct sieve sieve = { .sink.put = sieve_put, .names = &o->kernels.names, .next = sink };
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
		return diag_error("no kernel in %s matches -k '%s'", where,
				  sieve.names->include.text);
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
