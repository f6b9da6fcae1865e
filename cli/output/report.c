// SPDX-License-Identifier: GPL-2.0
/* A report for people: a list of the kernels, and then the longest ones in detail. */
#include <math.h>
#include <string.h>

#include "lib/text.h"
#include "notes.h"
#include "report.h"

/* The charts need this much, and prose is hard to read at much more than the other. */
#define LEAST_WIDTH	80
#define PROSE_WIDTH	100
#define LEAST_NAME	20
#define HEADING_LINES	3
#define MAX_COUNTS	16

struct page {
	FILE *file;
	struct table_style style;
	double total;			/* seconds, of all kernels */
};

/* Writes @text, and frees it. */
static void put_prose(const struct page *page, const char *lead, char *text)
{
	fputs(lead, page->file);
	text_put_wrapped(page->file, text, strlen(lead), strlen(lead),
			 MIN(page->style.width, PROSE_WIDTH));
	free(text);
}

static void put_part(const struct page *page, const struct part *part)
{
	const struct part_facts *facts = &part->facts;
	bool is_partition = facts->memory_share < 1;

	if (!facts->rating) {
		fprintf(page->file, "%s\n", report_part(part).text);
		return;
	}
	put_prose(page, "",
		  xasprintf("%s%s: %u CUs at up to %s, %s %s.%s", report_part(part).text,
			    is_partition ? ", a partition" : "", facts->cus,
			    report_value(part->top_clock, "Hz").text,
			    is_partition ? "its share of the memory at" : "memory at",
			    report_value(part->memory_peak, "bytes/s").text,
			    part->assumed ?
				    " The product is a guess; report --arch names another." :
				    ""));
}

static struct report_text time_of(const struct assessment *a)
{
	return report_figure(&a->time, "s", true);
}

static struct report_text share_of(const struct page *page, const struct assessment *a)
{
	return report_value(100 * figure_value(&a->time) / page->total, "percent");
}

/* These marks are on nearly every verdict of their files, so they would not tell kernels apart. */
static bool is_flagged(const struct assessment *a)
{
	return a->verdict != VERDICT_WITHHELD && a->marks & ~(MARK_ESTIMATE | MARK_JOINED);
}

static void put_list_line(const struct page *page, const struct assessment *a)
{
	char *verdict = xasprintf("%s%s", report_verdict(a) ?: "none", is_flagged(a) ? "*" : "");
	char *name;
	int used;

	used = fprintf(page->file, "%7s %5s %5s %-9s %-12s %5s ", time_of(a).text,
		       share_of(page, a).text,
		       a->kernel->name ? number_short(a->dispatches).text : "-", verdict,
		       a->limit < 0 ? "" : a->analysis->figures[a->limit].description,
		       a->limit < 0 ? "" :
				      report_figure(&a->figures[a->limit], "percent", true).text);
	name = report_name(a->kernel, MAX((int)page->style.width - used, LEAST_NAME));
	fprintf(page->file, "%s\n", name);
	free(verdict);
	free(name);
}

static void put_notes(const struct page *page, const char *lead, __u32 marks)
{
	/* Each has a line of its own. */
	for (__u32 rest = notes_by_kind(marks); rest; rest &= rest - 1) {
		struct figure figure = { .marks = { .flags = rest & -rest, .vague = true } };

		put_prose(page, lead, notes_text(&figure));
	}
}

static void put_list(const struct page *page, const struct assessment *all, unsigned int n)
{
	__u32 flagged = 0;

	fprintf(page->file, "\n%7s %5s %5s %-9s %-18s %s\n", "time", "share", "calls", "verdict",
		"busiest unit", "kernel");
	for_each(a, all, n) {
		put_list_line(page, a);
		flagged |= is_flagged(a) ? a->marks & ~(MARK_ESTIMATE | MARK_JOINED) : 0;
	}
	put_notes(page, "  * ", flagged);
}

static void put_heading(const struct page *page, const struct assessment *a, unsigned int number)
{
	unsigned int room = page->style.width - 8;
	char *name = report_name(a->kernel, HEADING_LINES * (room - 3));

	fprintf(page->file, "\n%s%u. ", page->style.color ? "\033[1m" : "", number);
	for (const char *s = name; *s;) {
		unsigned int len = strnlen(s, room);

		while (len > 1 && (s[len] & 0xc0) == 0x80)
			len--;
		fprintf(page->file, "%s%.*s\n", s == name ? "" : "   ", len, s);
		s += len;
	}
	fputs(page->style.color ? "\033[m" : "", page->file);
	free(name);
}

static void put_rank(FILE *file, const struct rank *rank)
{
	fprintf(file, "%s (", report_value(rank->seconds, "s").text);
	if (rank->origin->file)
		text_put_printable(file, rank->origin->file);
	if (rank->origin->process >= 0)
		fprintf(file, "%sprocess %lld", rank->origin->file ? ", " : "",
			rank->origin->process);
	fputc(')', file);
}

static char *describe_time(const struct page *page, const struct assessment *a, bool name_part)
{
	struct text_stream text;

	text_begin(&text);
	if (!a->kernel->name)
		fprintf(text.file, "This is not by kernel: it is all that the device did in %s",
			time_of(a).text);
	else
		fprintf(text.file, "%s dispatch%s",
			number_grouped(number_integer(a->dispatches)).text,
			text_plural(a->dispatches, "es"));
	if (a->kernel->name && a->time.number.kind)
		fprintf(text.file, " in %s%s, %s of the kernels' time", time_of(a).text,
			a->timed ? "" : " (estimated from cycles)", share_of(page, a).text);
	if (!a->kernel->name && !isnan(assess_value(a, "gpu_busy")))
		fprintf(text.file,
			". It had work for %s of that time, and the shares below are of that",
			report_value(assess_value(a, "gpu_busy"), "percent").text);
	if (name_part)
		fprintf(text.file, ", on %s", report_part(a->kernel->part).text);
	fputc('.', text.file);

	if (a->n_ranks > 1) {
		fprintf(text.file, " Its %u ranks spent from ", a->n_ranks);
		put_rank(text.file, &a->fastest);
		fputs(" to ", text.file);
		put_rank(text.file, &a->slowest);
		fputs(" in it.", text.file);
	}
	return text_end(&text);
}

/* Where units could not be judged, a few counts are all that the results have to show. */
static void put_counts(const struct page *page, const struct assessment *a)
{
	if (a->n_entries == a->first_count || a->n_entries > a->first_count + MAX_COUNTS)
		return;
	fputs("\n   Counts\n", page->file);
	for (const struct entry *e = a->entries + a->first_count; e < a->entries + a->n_entries;
	     e++) {
		char *marks = notes_words(e->figure.marks.flags);

		fprintf(page->file, "     %18s  ", number_grouped(e->figure.number).text);
		text_put_printable(page->file, e->name);
		if (e->unit && !strcmp(e->unit, PART_UNIT_MEAN))
			fputs(", " PART_UNIT_MEAN, page->file);
		fprintf(page->file, marks ? " (%s)\n" : "\n", marks);
		free(marks);
	}
}

static void put_details(const struct page *page, const struct assessment *a, bool name_part)
{
	const struct figure *limit = a->limit < 0 ? NULL : &a->figures[a->limit];

	put_prose(page, "   ", describe_time(page, a, name_part));
	put_prose(page, "   ", report_sentence(a));
	if (a->n_findings)
		fputs("\n   What to try\n", page->file);
	for (unsigned int i = 0; i < a->n_findings; i++)
		put_prose(page, "   - ", report_finding(a, &a->findings[i]));

	if (a->doubt != DOUBT_PART && a->doubt != DOUBT_IDLE) {
		report_bars(page->file, &page->style, a);
		report_memory_chart(page->file, a);
		if (a->kernel->name)
			report_roofline(page->file, &page->style, a);
	}

	if (a->limit < 0)
		put_counts(page, a);

	if (a->marks | a->kernel->seen || (limit && limit->counted < 1))
		fputs("\n   Notes\n", page->file);
	if (limit && limit->counted < 1)
		put_prose(page, "   - ",
			  xasprintf("scaled: the verdict rests on %s of the dispatches; "
				    "the others counted other things",
				    report_value(100 * limit->counted, "percent").text));
	put_notes(page, "   - ", (a->marks | a->kernel->seen) & ~(MARK_SCALED | MARKS_BOUNDS));
}

static void put_table(FILE *file, const struct study *study, const struct assessment *all,
		      unsigned int top)
{
	struct page page = { .file = file, .style = table_style(file) };
	unsigned int n = study->n_kernels;

	page.style.width = MAX(page.style.width, LEAST_WIDTH);
	for (unsigned int i = 0; i < n; i++)
		page.total += fmax(figure_value(&all[i].time), 0);
	for (unsigned int p = 0; p < study->n_parts; p++) {
		unsigned int i = 0;

		while (i < n && all[i].kernel->part != study->parts[p])
			i++;
		if (i < n)
			put_part(&page, study->parts[p]);
	}

	put_list(&page, all, n);
	for (unsigned int i = 0; i < MIN(n, top); i++) {
		put_heading(&page, &all[i], i + 1);
		put_details(&page, &all[i], study->n_parts > 1);
	}
	if (top && n > top)
		fprintf(file, "\n%u more kernel%s no details here; --top and -k choose which do.\n",
			n - top, n - top == 1 ? " has" : "s have");
}

void report_write(struct output *output, struct study *study, unsigned int top)
{
	const struct assessment *all = assess(study);

	if (output_format(output) == OUTPUT_TABLE && study->n_kernels)
		put_table(output_file(output), study, all, top);
	for (unsigned int i = 0; output_format(output) != OUTPUT_TABLE && i < study->n_kernels; i++)
		report_records(output, &all[i]);
	output_flush(output);
}
