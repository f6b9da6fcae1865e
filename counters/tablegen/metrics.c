// SPDX-License-Identifier: GPL-2.0
/*
 * Metrics.  An architecture has each one whose events it has.  Only the names in
 * a formula are looked at here: its grammar is pmcctl's business.
 */
#include <ctype.h>
#include <string.h>

#include "tablegen.h"

static const char *const builtins[] = {
	"sum", "avr", "max", "min", "accum_hi", "accum_lo",
	"CU_NUM", "MAX_WAVE_SIZE", "SECONDS", "SE_NUM", "SIMD_NUM", "XCC_NUM", NULL
};

void metrics_read_metric(struct arch *arch, struct line *line)
{
	arch->metric = list_define(&arch->metrics, sizeof(*arch->metric), line, line_name(line));
	arch->metric->desc.unit = line_text(line, "the unit");
}

void metrics_amend_metric(struct arch *arch, struct line *line)
{
	const char *name = line_name(line);

	arch->metric = list_find(&arch->metrics, name);
	if (!arch->metric)
		die(line->place, "no metric %s is defined above", name);
}

static struct metric *current(const struct arch *arch, const struct line *line)
{
	if (!arch->metric)
		die(line->place, "this must follow a metric line");
	return arch->metric;
}

void metrics_read_formula(struct arch *arch, struct line *line)
{
	struct metric *metric = current(arch, line);

	metric->desc.formula = line_text(line, "the formula");
	metric->formula_place = line->place;
	/* They were about the formula that this one replaces. */
	metric->desc.note = NULL;
	metric->desc.lower_bound = 0;
}

void metrics_read_note(struct arch *arch, struct line *line)
{
	current(arch, line)->desc.note = line_text(line, "the note");
}

void metrics_read_lower_bound(struct arch *arch, struct line *line)
{
	current(arch, line)->desc.lower_bound = 1;
}

static bool resolve_metric(struct arch *arch, struct metric *metric);

/* The architecture's own spelling of a name in a formula, or NULL if it has none. */
static const char *resolve_name(struct arch *arch, struct place place, const char *name)
{
	struct metric *metric = list_find(&arch->metrics, name);
	const struct event *event;

	if (metric)
		return resolve_metric(arch, metric) ? name : NULL;
	if (is_among(name, builtins))
		return name;
	if (!list_find(&arch->meanings, name))
		die(place, "%s is not an event, a metric or a constant", name);
	event = events_find(arch, name);
	return event ? event->entry.name : NULL;
}

static size_t name_length(const char *text)
{
	size_t length = 0;

	if (isalpha((unsigned char)*text))
		while (isalnum((unsigned char)text[length]) || text[length] == '_')
			length++;
	return length;
}

/*
 * @formula in the architecture's own spellings, or NULL if it lacks one of the events.
 * @is_own may be NULL; the names that it accepts are left as they are.
 */
const char *metrics_resolve(struct arch *arch, struct place place, const char *formula,
			    bool (*is_own)(const struct arch *arch, const char *name))
{
	const char *out = "";
	bool present = true;

	while (*formula) {
		int length = name_length(formula);
		const char *piece = format("%.*s", length ?: 1, formula);

		formula += strlen(piece);
		if (length && !(is_own && is_own(arch, piece)))
			piece = resolve_name(arch, place, piece);
		if (piece)
			out = format("%s%s", out, piece);
		else
			present = false;
	}
	return present ? out : NULL;
}

static bool resolve_metric(struct arch *arch, struct metric *metric)
{
	if (metric->state == METRIC_VISITING)
		die(metric->formula_place, "%s is defined by itself", metric->entry.name);
	if (metric->state != METRIC_UNSEEN)
		return metric->state == METRIC_PRESENT;
	if (!metric->desc.formula || !metric->desc.description)
		die(metric->entry.place, "%s needs about and formula lines", metric->entry.name);

	metric->state = METRIC_VISITING;
	metric->desc.formula = metrics_resolve(arch, metric->formula_place, metric->desc.formula,
					       NULL);
	metric->state = metric->desc.formula ? METRIC_PRESENT : METRIC_ABSENT;
	return metric->state == METRIC_PRESENT;
}

void metrics_finish(struct arch *arch)
{
	struct list present = { 0 };
	struct metric *metric;

	list_each(metric, &arch->metrics) {
		const char *name = metric->entry.name;

		if (list_find(&arch->meanings, name) || is_among(name, builtins))
			die(metric->entry.place, "%s is the name of an event or a constant", name);
	}
	list_each(metric, &arch->metrics)
		if (resolve_metric(arch, metric))
			list_add(&present, metric);
	list_sort_by_name(&present);
	arch->metrics = present;
}
