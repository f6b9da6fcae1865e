// SPDX-License-Identifier: GPL-2.0
/* The user's own metrics, and the files that --metrics takes. */
#include <limits.h>
#include <string.h>

#include "reader.h"

#define SPEC_MAX_FORMULA	4096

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

/* On one line, as formulas and descriptions are printed. */
static char *spec_copy_line(struct spec *spec, const char *text)
{
	char *copy = text ? pool_strdup(&spec->pool, text) : NULL;

	for (char *newline = copy; newline && (newline = strchr(newline, '\n'));)
		*newline = ' ';
	return copy;
}

static int spec_push_metric(struct spec *spec, const struct spec_metric *metric)
{
	if (strlen(metric->formula ?: "") > SPEC_MAX_FORMULA)
		return diag_error_at(&metric->at,
				     "%s is longer than %d characters, the limit for a formula",
				     metric->name, SPEC_MAX_FORMULA);
	if (spec->n_metrics == SPEC_MAX_METRICS)
		return diag_error_at(&metric->at, "more than %d metrics, the limit",
				     SPEC_MAX_METRICS);
	*POOL_PUSH(&spec->pool, spec->metrics, spec->n_metrics) = *metric;
	return 0;
}

int spec_add_metric(struct spec *spec, const char *text, const struct place *at)
{
	struct spec_metric metric = { .at = *at };

	if (!spec_split_metric(&metric, spec_copy_line(spec, text))) {
		diag_error_at(at, "malformed metric");
		return diag_hint("write \"NAME = formula\" or \"NAME [unit] = formula\"");
	}
	for (unsigned int i = 0; i < spec->n_metrics; i++)
		if (!spec->metrics[i].imported && !strcmp(spec->metrics[i].name, metric.name))
			return diag_error_at(at, "%s is defined already, at %s:%u", metric.name,
					     spec->metrics[i].at.file, spec->metrics[i].at.line);
	return spec_push_metric(spec, &metric);
}

int spec_add_definition(struct spec *spec, const struct definition *counter)
{
	size_t len = strlen(counter->name ?: "");
	bool is_event = !*(counter->formula ?: "");
	__u64 selector = 0;

	if (!len || len > SPEC_MAX_NAME)
		return diag_error_at(&counter->at,
				     "this counter needs a name, of up to %d characters",
				     SPEC_MAX_NAME);
	if (is_event &&
	    !(counter->block && text_to_u64(counter->selector ?: "", USHRT_MAX, &selector)))
		return diag_error_at(&counter->at,
				     "%s needs an expression, or a block and an event number",
				     counter->name);

	return spec_push_metric(spec, &(struct spec_metric){
		.name = spec_copy_line(spec, counter->name),
		.formula = is_event ? NULL : spec_copy_line(spec, counter->formula),
		.description = spec_copy_line(spec, counter->description),
		.at = counter->at,
		.imported = true,
		.archs = spec_copy_line(spec, counter->archs),
		.block = is_event ? spec_copy_line(spec, counter->block) : NULL,
		.selector = selector,
	});
}

static bool lists_arch(const char *list, const char *arch)
{
	for (const char *s = list; *s; s += strspn(s, "/")) {
		/* rocprof's own files keep an architecture's formulas in a section of this name. */
		if (text_skip(&s, arch)) {
			text_skip(&s, "_expr");
			if (!*s || *s == '/')
				return true;
		}
		s += strcspn(s, "/");
	}
	return false;
}

bool spec_metric_is_for(const struct spec_metric *metric, const char *arch)
{
	return !metric->archs || lists_arch(metric->archs, arch) ||
	       (!strcmp(arch, "gfx900") && lists_arch(metric->archs, "gfx9"));
}

static int spec_read_metric_lines(struct spec *spec, const char *file, char *text)
{
	struct place at = { .file = file };

	while (text) {
		const char *line = text_trim(strsep(&text, "\n"));

		at.line++;
		if (text_skip(&line, "pmc:"))
			return kind_refuse(KIND_LINES, file);
		text_skip(&line, "define:");
		if (*line && *line != '#' && spec_add_metric(spec, line, &at))
			return -1;
	}
	return 0;
}

int spec_read_metric_bytes(struct spec *spec, const char *file, const void *bytes, size_t len)
{
	char *text __free = source_clean(file, bytes, len);
	enum kind kind;

	if (!text)
		return -1;
	file = pool_strdup(&spec->pool, file);
	kind = kind_of(text);
	switch (kind) {
	case KIND_LINES:
		return spec_read_metric_lines(spec, file, text);
	case KIND_DEFINITIONS_YAML:
		return definitions_read_yaml(spec, file, text);
	case KIND_DEFINITIONS_XML:
		return definitions_read_xml(spec, file, text);
	default:
		return kind_refuse(kind, file);
	}
}

int spec_read_metrics(struct spec *spec, const char *path)
{
	return source_read(spec, path, spec_read_metric_bytes);
}
