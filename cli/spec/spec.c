// SPDX-License-Identifier: GPL-2.0
#include <string.h>

#include "lib/text.h"
#include "reader.h"

#define SPEC_MAX_FORMULA	4096

static const struct filter no_filter;

struct spec *spec_new(void)
{
	return xcalloc(1, sizeof(struct spec));
}

void spec_free(struct spec *spec)
{
	if (!spec)
		return;
	for (unsigned int i = 0; i < spec->n_filters; i++)
		filter_release(spec->filters[i]);
	map_free(&spec->said);
	pool_free(&spec->pool);
	free(spec);
}

struct spec_pass *spec_add_pass(struct spec *spec, const struct place *at)
{
	struct spec_pass *pass;

	if (spec->n_passes == SPEC_MAX_PASSES) {
		diag_error_at(at, "more than %d passes, the limit for a spec", SPEC_MAX_PASSES);
		diag_hint("divide it between several files");
		return NULL;
	}
	pass = POOL_PUSH(&spec->pool, spec->passes, spec->n_passes);
	*pass = (struct spec_pass){ .at = *at, .filter = &no_filter, .input = spec->n_inputs };
	return pass;
}

struct filter *spec_add_filter(struct spec *spec)
{
	struct filter *filter = pool_calloc(&spec->pool, 1, sizeof(*filter));

	*POOL_PUSH(&spec->pool, spec->filters, spec->n_filters) = filter;
	return filter;
}

const struct filter *spec_share_filter(struct spec *spec, const struct filter *filter)
{
	if (!filter_is_set(filter))
		return &no_filter;
	for (unsigned int i = 0; i < spec->n_passes; i++)
		if (filter_equal(spec->passes[i].filter, filter))
			return spec->passes[i].filter;
	return filter;
}

/* Splits "NAME [unit] = formula # description" in place. */
static bool spec_split_metric(struct spec_metric *metric, char *text)
{
	char *formula = strsep(&text, "#");
	char *name = text_trim(strsep(&formula, "="));
	size_t len = item_name_len(name);
	char *unit = text_trim(name + len);

	if (!formula || !len || len > SPEC_MAX_NAME)
		return false;
	if (*unit) {
		char *end = unit + strlen(unit) - 1;

		if (*unit != '[' || *end != ']')
			return false;
		*end = '\0';
		unit = text_trim(unit + 1);
	}
	metric->unit = *unit ? unit : NULL;
	name[len] = '\0';
	metric->name = name;
	metric->formula = text_trim(formula);
	text = text ? text_trim(text) : NULL;
	metric->description = text && *text ? text : NULL;
	return *metric->formula;
}

int spec_add_metric(struct spec *spec, const char *text, const struct place *at)
{
	char *copy = pool_strdup(&spec->pool, text);
	struct spec_metric metric = { .at = *at };

	for (char *newline = copy; (newline = strchr(newline, '\n'));)
		*newline = ' ';
	if (!spec_split_metric(&metric, copy)) {
		diag_error_at(at, "malformed metric");
		return diag_hint("write \"NAME = formula\" or \"NAME [unit] = formula\"");
	}
	if (strlen(metric.formula) > SPEC_MAX_FORMULA)
		return diag_error_at(at, "%s is longer than %d characters, the limit for a formula",
				     metric.name, SPEC_MAX_FORMULA);
	if (spec->n_metrics == SPEC_MAX_METRICS)
		return diag_error_at(at, "more than %d metrics, the limit", SPEC_MAX_METRICS);

	for (unsigned int i = 0; i < spec->n_metrics; i++)
		if (!strcmp(spec->metrics[i].name, metric.name))
			return diag_error_at(at, "%s is defined already, at %s:%u", metric.name,
					     spec->metrics[i].at.file, spec->metrics[i].at.line);

	*POOL_PUSH(&spec->pool, spec->metrics, spec->n_metrics) = metric;
	return 0;
}

/* Whether a line is "@key:" with a YAML list or nothing after it. */
static bool spec_opens_list(const char *line, const char *key)
{
	line += *line == '"' || *line == '\'';
	if (strncasecmp(line, key, strlen(key)))
		return false;
	line += strlen(key);
	line += strspn(line, "\"' \t");
	if (*line != ':')
		return false;
	line += 1 + strspn(line + 1, " \t");
	return !*line || strchr("\n#[&", *line);
}

/* The content decides, since files are renamed, piped and made from templates. */
static bool spec_is_jobs(const char *line)
{
	for (bool first = true; *line; line = strchrnul(line, '\n')) {
		line += strspn(line, " \t\n");
		if (*line == '#')
			continue;
		if (first && *line == '{')
			return true;
		if (first && *line == '[' && line[1 + strspn(line + 1, " \t\n")] == '{')
			return true;
		if (spec_opens_list(line, "jobs") || spec_opens_list(line, "metrics") ||
		    !strncasecmp(line, "- pmc", 5))
			return true;
		first = false;
	}
	return false;
}

/* Frees @text, which is NULL after an error. */
static int spec_read_text(struct spec *spec, const char *file, char *text)
{
	int err;

	if (!text)
		return -1;
	file = pool_strdup(&spec->pool, file);
	spec->n_inputs++;
	err = spec_is_jobs(text) ? spec_read_jobs(spec, file, text) : lines_read(spec, file, text);
	free(text);
	return err;
}

static const char *spec_file_name(const char *path)
{
	return strcmp(path, "-") ? path : "<stdin>";
}

int spec_read_bytes(struct spec *spec, const char *file, const void *bytes, size_t len)
{
	return spec_read_text(spec, file, source_decode(file, bytes, len));
}

int spec_read_file(struct spec *spec, const char *path)
{
	return spec_read_text(spec, spec_file_name(path), source_read(path, spec_file_name(path)));
}

int spec_read_input(struct spec *spec, const char *input)
{
	struct spec_pass *pass;

	if (*input != '@')
		return spec_read_file(spec, input);
	spec->n_inputs++;
	pass = spec_add_pass(spec, &(struct place){ .file = pool_strdup(&spec->pool, input) });
	if (pass)
		pass->preset = pass->at.file + 1;
	return pass ? 0 : -1;
}

int spec_read_metrics(struct spec *spec, const char *path)
{
	struct place at = { .file = pool_strdup(&spec->pool, spec_file_name(path)) };
	char *text = source_read(path, at.file), *rest = text;
	int err = text ? 0 : -1;

	while (rest && !err) {
		char *line = text_trim(strsep(&rest, "\n"));

		at.line++;
		if (!strncasecmp(line, "define:", 7))
			line += 7;
		if (*line && *line != '#')
			err = spec_add_metric(spec, line, &at);
	}
	free(text);
	return err;
}

int spec_read_names(struct spec *spec, const char *names)
{
	static const struct place at = { .file = "-e" };
	char *text = source_decode(at.file, names, strlen(names));
	unsigned int before = spec->n_items;
	int err;

	if (!text)
		return -1;
	if (!spec->names_pass) {
		spec->n_inputs++;
		spec->names_pass = spec_add_pass(spec, &at) ? spec->n_passes : 0;
	}
	err = spec->names_pass ?
	      item_add_list(spec, &spec->passes[spec->names_pass - 1], text, &at) : -1;
	free(text);
	if (!err && spec->n_items == before)
		return diag_error("-e needs a name, as in -e TCC_HIT,TCC_MISS");
	return err;
}

bool spec_has_filter(const struct spec *spec)
{
	for (unsigned int i = 0; i < spec->n_passes; i++)
		if (filter_is_set(spec->passes[i].filter))
			return true;
	return false;
}

bool spec_names_devices(const struct spec *spec)
{
	for (unsigned int p = 0; p < spec->n_passes; p++)
		for (unsigned int i = 0; i < spec->passes[p].n_items; i++)
			if (spec->passes[p].items[i].device >= 0)
				return true;
	return spec->n_gpus;
}

bool spec_wants_device(const struct spec *spec, unsigned int device)
{
	for (unsigned int i = 0; i < spec->n_gpus; i++)
		if (spec->gpus[i] == device)
			return true;
	return !spec->n_gpus;
}
