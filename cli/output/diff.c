// SPDX-License-Identifier: GPL-2.0
/* Two runs side by side. */
#include <math.h>
#include <string.h>

#include "lib/text.h"
#include "notes.h"
#include "report.h"

#define LIST_WIDTH	49
/* Under a kernel stand those of its values that changed most, if by this many percent. */
#define MAX_DETAILS	3
#define LEAST_CHANGE	5

static double value_of(const struct entry *entry)
{
	return entry ? figure_value(&entry->figure) : NAN;
}

static struct report_text change_text(double old, double new)
{
	double change = compare_change(old, new);
	struct report_text out = { "n/a" };

	if (isinf(change))
		snprintf(out.text, sizeof(out.text), "from 0");
	else if (!isnan(change))
		snprintf(out.text, sizeof(out.text), fabs(change) < 1e4 ? "%+.1f%%" : "%+.2g%%",
			 change);
	return out;
}

/* How much there is to see in the change of @new: shares by their points, the rest in percent. */
static double interest(const struct entry *old, const struct entry *new)
{
	if (!old || strstr(new->name, "time") || !strcmp(new->name, "limit_share"))
		return 0;
	if (new->unit && !strcmp(new->unit, "percent"))
		return fabs(value_of(new) - value_of(old));
	return 100 * fabs(value_of(new) - value_of(old)) / fmax(value_of(new), value_of(old));
}

static void put_detail(FILE *file, const struct entry *old, const struct entry *new)
{
	char *marks = notes_words(old->figure.marks.flags | new->figure.marks.flags);

	fprintf(file, "%10s", "");
	text_put_printable(file, new->name);
	fprintf(file, ": %s", report_value(value_of(old), old->unit).text);
	fprintf(file, " -> %s%s%s%s\n", report_value(value_of(new), new->unit).text,
		marks ? " (" : "", marks ?: "", marks ? ")" : "");
	free(marks);
}

/* A kernel's figures say more than its raw counts, which get a line only if there is room. */
static void put_details(FILE *file, const struct pair *pair)
{
	const struct assessment *new = pair->new;
	double *scores = xcalloc(new->n_entries + 1, sizeof(*scores));

	for (unsigned int i = 0; i < new->n_entries; i++) {
		const struct entry *entry = &new->entries[i];

		scores[i] = interest(compare_find(pair->old, entry->name), entry);
		if (!(scores[i] >= LEAST_CHANGE))
			scores[i] = 0;
		else if (i < new->first_count)
			scores[i] += 1000;
	}
	for (unsigned int shown = 0; shown < MAX_DETAILS; shown++) {
		unsigned int best = 0;

		for (unsigned int i = 1; i < new->n_entries; i++)
			best = scores[i] > scores[best] ? i : best;
		if (!scores[best])
			break;
		put_detail(file, compare_find(pair->old, new->entries[best].name),
			   &new->entries[best]);
		scores[best] = 0;
	}
	free(scores);
}

static double time_of(const struct assessment *a)
{
	return a ? figure_value(&a->time) : NAN;
}

static void put_line(FILE *file, unsigned int width, const struct pair *pair)
{
	const char *before = pair->old ? report_verdict(pair->old) ?: "none" : NULL;
	const char *after = pair->new ? report_verdict(pair->new) ?: "none" : NULL;
	bool turned = before && after && strcmp(before, after);
	char *verdict = xasprintf("%s%s%s", before ?: after, turned ? " > " : "",
				  turned ? after : "");
	char *name = report_name(pair_either(pair)->kernel, width - LIST_WIDTH);
	char *marks = notes_words((pair->old ? pair->old->time.marks.flags : 0) |
				  (pair->new ? pair->new->time.marks.flags : 0));

	fprintf(file, "%8s %8s %9s  %-19s %s\n",
		before ? report_value(time_of(pair->old), "s").text : "-",
		after ? report_value(time_of(pair->new), "s").text : "-",
		!before ? "new" :
		!after	? "gone" :
			  change_text(time_of(pair->old), time_of(pair->new)).text,
		verdict, name);
	if (marks)
		fprintf(file, "%10sits time has notes: %s\n", "", marks);
	if (before && after)
		put_details(file, pair);
	free(marks);
	free(name);
	free(verdict);
}

static void put_table(FILE *file, const struct comparison *comparison)
{
	unsigned int width = MAX(table_style(file).width, 80);
	double old = 0, new = 0;

	fprintf(file, "%8s %8s %9s  %-19s %s\n", "old", "new", "change", "verdict", "kernel");
	for_each(pair, comparison->pairs, comparison->n) {
		put_line(file, width, pair);
		old += pair->old ? time_of(pair->old) : 0;
		new += pair->new ? time_of(pair->new) : 0;
	}
	fprintf(file, "%8s %8s %9s  %-19s all kernels\n", report_value(old, "s").text,
		report_value(new, "s").text, change_text(old, new).text, "");
}

static void put_record(struct output *output, const struct pair *pair, const char *name,
		       const char *side, const struct entry *entry, const char *text)
{
	char *full = xasprintf("%s%s", name, side);
	struct record record = report_record(pair_either(pair), full);

	record.text = text;
	if (entry) {
		record.value = entry->figure;
		record.unit = entry->unit;
	}
	if (entry || text)
		output_put(output, &record);
	free(full);
}

static void put_entry(struct output *output, const struct pair *pair, const struct entry *old,
		      const struct entry *new)
{
	struct entry change = { .name = (new ?: old)->name, .unit = "percent" };

	put_record(output, pair, change.name, ":old", old, NULL);
	put_record(output, pair, change.name, ":new", new, NULL);
	if (!old || !new)
		return;
	change.figure = old->figure.counted < new->figure.counted ? old->figure : new->figure;
	change.figure.number = number_real(compare_change(value_of(old), value_of(new)));
	change.figure.marks.flags = old->figure.marks.flags | new->figure.marks.flags;
	/* Between two bounds, a change may err either way. */
	if (change.figure.marks.flags & MARKS_BOUNDS)
		change.figure.marks.flags = (change.figure.marks.flags & ~MARKS_BOUNDS) |
					    MARK_APPROXIMATE;
	put_record(output, pair, change.name, ":change", &change, NULL);
}

static void put_verdict(struct output *output, const struct pair *pair, const char *side,
			const struct assessment *a)
{
	struct entry marked = { .figure = { .marks.vague = true, .counted = 1 } };

	if (!a)
		return;
	marked.figure.marks.flags = a->marks;
	put_record(output, pair, "verdict", side, &marked, report_verdict(a));
}

static void put_records(struct output *output, const struct pair *pair)
{
	const struct assessment *old = pair->old, *new = pair->new;

	put_record(output, pair, "status", "", NULL, !old ? "new" : !new ? "gone" : "both");
	put_verdict(output, pair, ":old", old);
	put_verdict(output, pair, ":new", new);
	for (unsigned int i = 0; new && i < new->n_entries; i++)
		put_entry(output, pair, compare_find(old, new->entries[i].name), &new->entries[i]);
	for (unsigned int i = 0; old && i < old->n_entries; i++)
		if (!compare_find(new, old->entries[i].name))
			put_entry(output, pair, &old->entries[i], NULL);
}

void diff_write(struct output *output, const struct comparison *comparison)
{
	if (output_format(output) == OUTPUT_TABLE)
		put_table(output_file(output), comparison);
	for (unsigned int i = 0; output_format(output) != OUTPUT_TABLE && i < comparison->n; i++)
		put_records(output, &comparison->pairs[i]);
	output_flush(output);
}
