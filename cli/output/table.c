// SPDX-License-Identifier: GPL-2.0
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "heatmap.h"
#include "lib/text.h"

#define TABLE_MIN_WIDTH		20
#define TABLE_DEFAULT_WIDTH	80

/* The instances of one event within a section. */
struct series {
	const struct record **records;
	size_t n;
};

static const char *table_getenv(const char *name)
{
	const char *value = getenv(name);

	return value && *value ? value : NULL;
}

struct table_style table_style(FILE *file)
{
	const char *locale = table_getenv("LC_ALL") ?: table_getenv("LC_CTYPE") ?:
			     table_getenv("LANG") ?: "C";
	struct table_style style = { .width = TABLE_DEFAULT_WIDTH };
	struct winsize size;
	__u64 columns;

	if (text_to_u64(table_getenv("COLUMNS") ?: "", 65535, &columns) && columns)
		style.width = columns;
	else if (!ioctl(fileno(file), TIOCGWINSZ, &size) && size.ws_col)
		style.width = size.ws_col;
	style.width = MAX(style.width, TABLE_MIN_WIDTH);

	style.color = isatty(fileno(file)) && !table_getenv("NO_COLOR") &&
		      strcmp(table_getenv("TERM") ?: "dumb", "dumb");
	style.unicode = strcasestr(locale, "utf-8") || strcasestr(locale, "utf8");
	return style;
}

static bool table_same_section(const struct record *a, const struct record *b)
{
	return a->pass == b->pass && a->gpu == b->gpu && a->partition == b->partition &&
	       a->time == b->time && a->dispatch == b->dispatch &&
	       !strcmp(a->kernel ?: "", b->kernel ?: "");
}

static void table_heading(FILE *file, const struct table_style *style, const struct record *r)
{
	char *line __free = NULL;

	if (r->pass >= 0)
		text_add(&line, ", pass %d", r->pass);
	if (r->gpu >= 0)
		text_add(&line, ", GPU %d", r->gpu);
	if (r->partition >= 0)
		text_add(&line, ", partition %d", r->partition);
	if (r->time >= 0)
		text_add(&line, ", %.3f s", r->time);
	if (r->dispatch >= 0)
		text_add(&line, ", dispatch %lld", r->dispatch);
	if (r->kernel)
		text_add(&line, ", %s", r->kernel);

	if (line) {
		fputs(style->color ? "\033[1m" : "", file);
		text_put_wrapped(file, line + 2, 0, 4, style->width);
		fputs(style->color ? "\033[0m" : "", file);
	}
}

static void table_line(FILE *file, const struct table_style *style, const struct record *record,
		       unsigned int value_width)
{
	char *line __free = xstrdup(record->name), *note __free = record_note(record);
	unsigned int column = fprintf(file, "  %*s  ", value_width,
				      record->text ?: number_grouped(record->value.number).text);

	if (record_unit(record))
		text_add(&line, " [%s]", record_unit(record));
	else if (style->rates && record->source && record->source->kind != PLAN_VALUE_METRIC)
		text_add(&line, " [/s]");
	if (note)
		text_add(&line, " (%s)", note);
	text_put_wrapped(file, line, column, 4, style->width);
}

/* NULL unless the record is an instance or a unit. */
static struct series *table_series(struct map *all, const struct plan_value *source)
{
	if (!source || (source->kind != PLAN_VALUE_INSTANCE && source->kind != PLAN_VALUE_UNIT))
		return NULL;
	/* Accumulators of different levels have one stem. */
	return map_record(all, sizeof(struct series), "%s %d %p", source->stem, source->kind,
			  source->desc);
}

/* Returns whether it drew a heat map. */
static bool table_section(FILE *file, const struct table_style *style,
			  const struct record *records, size_t n)
{
	struct series **series __free = xcalloc(n, sizeof(*series));
	unsigned int value_width = 0, lines = 0, maps = 0;
	struct pool pool __cleanup(pool_free) = { };
	struct map all __cleanup(map_free) = { };

	for (size_t i = 0; i < n; i++) {
		series[i] = table_series(&all, records[i].source);
		if (series[i])
			*POOL_PUSH(&pool, series[i]->records, series[i]->n) = &records[i];
	}
	for (size_t i = 0; i < n; i++) {
		if (series[i] && series[i]->n >= HEATMAP_MIN_CELLS)
			continue;
		series[i] = NULL;
		value_width = MAX(value_width,
				  strlen(number_grouped(records[i].value.number).text));
	}

	table_heading(file, style, records);
	for (size_t i = 0; i < n; i++) {
		if (series[i])
			continue;
		table_line(file, style, &records[i], value_width);
		lines++;
	}
	for (size_t i = 0; i < n; i++) {
		if (!series[i] || series[i]->records[0] != &records[i])
			continue;
		if (maps++ || lines)
			fputc('\n', file);
		heatmap_write(file, style, series[i]->records, series[i]->n);
	}

	return maps;
}

void table_write(FILE *file, const struct table_style *style, const struct record *records,
		 size_t n)
{
	struct table_style fitted = *style;
	bool maps = false;

	fitted.width = MAX(style->width, TABLE_MIN_WIDTH);
	for (size_t first = 0, end; first < n; first = end) {
		for (end = first + 1; end < n && table_same_section(&records[first], &records[end]);)
			end++;
		if (first)
			fputc('\n', file);
		maps |= table_section(file, &fitted, records + first, end - first);
	}
	if (maps) {
		fputc('\n', file);
		heatmap_legend(file, &fitted);
	}
}
