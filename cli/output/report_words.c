// SPDX-License-Identifier: GPL-2.0
/* Values, verdicts and findings in words. */
#include <math.h>
#include <string.h>

#include "lib/text.h"
#include "report.h"

/* Above this, a gain is not worth a figure: some other limit would come first. */
#define LARGE_GAIN	10
/* Bytes that are kept of the start of a name. */
#define LEAST_HEAD	6

static void write_seconds(struct report_text *out, double seconds)
{
	static const char *const units[] = { "s", "ms", "us", "ns" };
	size_t i = 0;

	for (; seconds && fabs(seconds) < 0.9995 && i < ARRAY_SIZE(units) - 1; i++)
		seconds *= 1000;
	snprintf(out->text, sizeof(out->text), fabs(seconds) < 999.5 || seconds >= 1e15 ?
		 "%.3g %s" : "%.0f %s", seconds, units[i]);
}

/* As in "1.45 TB/s". */
static void write_prefixed(struct report_text *out, double value, const char *symbol)
{
	struct number_text n = number_short(value);
	int digits = strcspn(n.text, "kMGTPE");

	snprintf(out->text, sizeof(out->text), "%.*s %s%.20s", digits, n.text, n.text + digits,
		 symbol);
}

struct report_text report_value(double value, const char *unit)
{
	struct report_text out;

	unit = unit ?: "";
	if (!isfinite(value))
		snprintf(out.text, sizeof(out.text), "n/a");
	else if (!strcmp(unit, "percent"))
		snprintf(out.text, sizeof(out.text), fabs(value) >= 1e4 ? "%.3g%%" :
			 fabs(value) < 9.95 && value ? "%.1f%%" : "%.0f%%", value);
	else if (!strcmp(unit, "s"))
		write_seconds(&out, value);
	else if (!strcmp(unit, "bytes") || !strcmp(unit, "bytes/s"))
		write_prefixed(&out, value, unit[strlen("bytes")] ? "B/s" : "B");
	else if (strstr(unit, "OP") || !strcmp(unit, "Hz"))
		write_prefixed(&out, value, unit);
	else
		/* Units are plurals. */
		snprintf(out.text, sizeof(out.text), "%s%s%.*s", number_short(value).text,
			 *unit ? " " : "", (int)MIN(strlen(unit), 40) -
			 (value == 1 && text_ends_with(unit, "s")), unit);
	return out;
}

struct report_text report_figure(const struct figure *figure, const char *unit, bool brief)
{
	const char *bound = "";
	struct report_text out;

	if (figure->number.kind && figure->marks.flags & MARK_LOWER_BOUND)
		bound = brief ? ">=" : "at least ";
	else if (figure->number.kind && figure->marks.flags & MARK_UPPER_BOUND)
		bound = brief ? "<=" : "at most ";
	else if (figure->number.kind && figure->marks.flags & MARK_APPROXIMATE)
		bound = brief ? "~" : "about ";
	snprintf(out.text, sizeof(out.text), "%s%.80s", bound,
		 report_value(figure_value(figure), unit).text);
	return out;
}

struct report_text report_part(const struct part *part)
{
	const struct part_facts *facts = &part->facts;
	struct report_text out = { "an unknown GPU" };

	if (facts->rating)
		snprintf(out.text, sizeof(out.text), "%s (%s)", facts->rating->product,
			 facts->catalog->arch->name);
	else if (facts->catalog)
		snprintf(out.text, sizeof(out.text), "%s", facts->catalog->arch->name);
	return out;
}

const char *report_verdict(const struct assessment *a)
{
	static const char *const words[] = {
		[VERDICT_MEMORY] = "memory",
		[VERDICT_COMPUTE] = "compute",
		[VERDICT_BALANCED] = "balanced",
		[VERDICT_LATENCY] = "latency",
		[VERDICT_GRID] = "grid",
	};

	return words[a->verdict];
}

char *report_unjudged(const struct assessment *a)
{
	struct text_stream list;

	text_begin(&list);
	for (unsigned int i = 0; i < a->analysis->n_figures; i++)
		if (verdict_unjudged(a, i))
			fprintf(list.file, "%s%s", ftell(list.file) ? ", " : "",
				a->analysis->figures[i].description);
	if (*text_end(&list))
		return list.text;
	free(list.text);
	return NULL;
}

static void put_unit(FILE *file, const struct assessment *a, int unit)
{
	fprintf(file, "the %s, %s %s of its peak", a->analysis->figures[unit].description,
		a->figures[unit].marks.flags & MARKS_BOUNDS ? "which reaches" : "at",
		report_figure(&a->figures[unit], "percent", false).text);
}

static void put_doubt(FILE *file, const struct assessment *a)
{
	fputs("No verdict: ", file);
	if (a->doubt == DOUBT_PART)
		fprintf(file, "pmcctl has no peaks for %s.", report_part(a->kernel->part).text);
	else if (a->doubt == DOUBT_IDLE)
		fputs("the GPU had no work.", file);
	else if (a->doubt == DOUBT_TIME)
		fprintf(file, "%s, and without its time a kernel can look idle that is not.",
			a->marks & MARK_ROUNDED ? "the timestamps were rounded" :
						  "there are no timestamps");
	else
		fputs("no unit that could be judged is at its peak.", file);
}

char *report_sentence(const struct assessment *a)
{
	static const char *const openings[] = {
		[VERDICT_MEMORY] = "Memory-bound: the limit is ",
		[VERDICT_COMPUTE] = "Compute-bound: the limit is ",
		[VERDICT_BALANCED] = "Balanced: the limits are ",
		[VERDICT_LATENCY] = "Latency-bound: waves spend their time waiting",
		[VERDICT_GRID] = "Grid-bound: the grid leaves much of the GPU without work",
	};
	struct text_stream text;
	char *unjudged = report_unjudged(a);

	text_begin(&text);
	if (a->verdict == VERDICT_WITHHELD) {
		put_doubt(text.file, a);
	} else {
		fputs(openings[a->verdict], text.file);
		if (a->limit >= 0 && (a->verdict == VERDICT_LATENCY || a->verdict == VERDICT_GRID))
			fputs(". The busiest unit is ", text.file);
		if (a->limit >= 0)
			put_unit(text.file, a, a->limit);
		if (a->second >= 0) {
			fputs(", and ", text.file);
			put_unit(text.file, a, a->second);
		}
		fputc('.', text.file);
	}
	if (unjudged && a->doubt != DOUBT_IDLE && a->doubt != DOUBT_TIME)
		fprintf(text.file, " Not judged, for want of good counts: %s.", unjudged);
	free(unjudged);
	return text_end(&text);
}

char *report_finding(const struct assessment *a, const struct finding *finding)
{
	struct text_stream text;

	text_begin(&text);
	for (const char *s = finding->advice->finding; *s; s++) {
		size_t len = strcspn(s, "}");
		char *name;
		int i;

		if (*s != '{') {
			fputc(*s, text.file);
			continue;
		}
		/* tablegen has checked the name. */
		name = xcheck(strndup(s + 1, len - 1));
		i = assess_find(a->analysis, name);
		fputs(report_figure(&a->figures[i], a->analysis->figures[i].unit, false).text,
		      text.file);
		free(name);
		s += len;
	}
	fprintf(text.file, " %s ", finding->advice->remedy);
	if (finding->gain <= LARGE_GAIN)
		fprintf(text.file, "Gain: up to %.*fx.", finding->gain < 1.5 ? 2 : 1,
			finding->gain);
	else if (isnan(finding->gain))
		fputs("Gain: these counts set no limit.", text.file);
	else
		fprintf(text.file, "Gain: it could exceed %dx.", LARGE_GAIN);
	return text_end(&text);
}

/* Where the list of arguments at the end of @name starts, or its end if it has none. */
static char *find_arguments(char *name)
{
	char *end = name + strlen(name);
	int depth = 0;

	for (char *c = end - 1; c > name && end[-1] == ')'; c--) {
		depth += (*c == ')') - (*c == '(');
		if (!depth)
			return c;
	}
	return end;
}

static bool continues_character(char c)
{
	return (c & 0xc0) == 0x80;
}

/* Drops what a C++ name can best do without: the result, namespaces, arguments and blanks. */
static void compact(char *name)
{
	char *from = name, *to = name;

	*find_arguments(name) = '\0';
	text_skip((const char **)&from, "void ");
	for (char *c = from; *c && *c != '<'; c++)
		if (c[0] == ':' && c[1] == ':' && c[2])
			from = c + 2;
	for (; *from; from++)
		if (*from != ' ' || to == name || to[-1] != ',')
			*to++ = *from;
	*to = '\0';
}

/* The instances of a template differ in their arguments, so those are kept if they fit. */
static void elide(char *name, size_t room)
{
	size_t len = strlen(name), arguments = len - strcspn(name, "<");
	size_t kept = arguments && arguments + 3 + LEAST_HEAD <= room ? arguments :
									(room - 3) * 2 / 5;
	char *head = name + room - 3 - kept, *tail = name + len - kept;

	while (head > name && continues_character(*head))
		head--;
	while (continues_character(*tail))
		tail++;
	memmove(mempcpy(head, "...", 3), tail, strlen(tail) + 1);
}

char *report_name(const struct study_kernel *kernel, unsigned int room)
{
	struct text_stream text;
	char *name;

	text_begin(&text);
	if (kernel->name)
		text_put_printable(text.file, kernel->name);
	else if (kernel->gpu < 0)
		fputs("all work of the GPU", text.file);
	else
		fprintf(text.file, kernel->partition < 0 ? "all work of GPU %d" :
			"all work of GPU %d, partition %d", kernel->gpu, kernel->partition);
	name = text_end(&text);
	if (strlen(name) > room)
		compact(name);
	if (strlen(name) > room)
		elide(name, room);
	return name;
}
