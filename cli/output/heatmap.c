// SPDX-License-Identifier: GPL-2.0
/*
 * Shades go by the ratio to the mean, not to the maximum: an even load then looks
 * calm, and the same picture means the same thing at any rate.  Colour only
 * repeats what the glyphs say, so the map survives being pasted into a ticket.
 */
#include <math.h>
#include <string.h>

#include "heatmap.h"
#include "lib/text.h"

#define HEATMAP_LABEL_WIDTH	8	/* "  XCC 0 " */
#define HEATMAP_RATIO_WIDTH	10	/* "  max/mean" */
#define HEATMAP_HOTTEST		3

static const struct shade {
	double below;
	const char *ascii, *unicode, *color, *legend;
} shades[] = {
	{ 0, "0", "0", "2", "none" },
	{ 0.75, ".", "·", "34", "<0.75" },
	{ 1.25, "-", "░", "32", "<1.25" },
	{ 1.5, "+", "▒", "33", "<1.5" },
	{ 2, "*", "▓", "35", "<2" },
	{ INFINITY, "#", "█", "1;31", "more" },
};

struct spread {
	double sum, max;
	unsigned int n;
};

struct heatmap {
	FILE *file;
	const struct table_style *style;
	const struct plan_value *event;
	enum { ROWS_NONE, ROWS_XCC, ROWS_SE } by;
	const struct record **cells;		/* rows * columns; NULL if not given */
	unsigned int first_row, rows, first_column, columns;
	struct spread all;
	__u64 total;
};

static void spread_add(struct spread *spread, double x)
{
	spread->sum += x;
	spread->max = MAX(spread->max, x);
	spread->n++;
}

static double spread_mean(const struct spread *spread)
{
	return spread->n ? spread->sum / spread->n : 0;
}

static struct number_text spread_ratio(const struct spread *spread)
{
	struct number_text out = { "n/a" };

	if (spread->sum > 0)
		snprintf(out.text, sizeof(out), "%.2f", spread->max / spread_mean(spread));
	return out;
}

static void shade_put(FILE *file, const struct table_style *style, const struct shade *shade,
		      unsigned int width)
{
	if (style->color)
		fprintf(file, "\033[%sm", shade->color);
	while (width--)
		fputs(style->unicode ? shade->unicode : shade->ascii, file);
	if (style->color)
		fputs("\033[0m", file);
}

static unsigned int heatmap_row(const struct heatmap *map, const struct plan_value *value)
{
	return map->by == ROWS_XCC ? value->xcc : map->by == ROWS_SE ? value->se : 0;
}

static unsigned int heatmap_column(const struct heatmap *map, const struct plan_value *value)
{
	if (map->by == ROWS_SE)
		return value->unit;
	return ((map->by == ROWS_XCC ? 0 : value->xcc) * value->ses + value->se) * value->units +
	       value->unit;
}

static void heatmap_choose_rows(struct heatmap *map, const struct record * const *records, size_t n)
{
	/* One unit to an XCC or an engine makes a single row. */
	for (size_t i = 0; i < n; i++) {
		const struct plan_value *value = records[i]->source;

		if (value->xcc != map->event->xcc && value->ses * value->units > 1)
			map->by = ROWS_XCC;
		else if (value->se != map->event->se && value->units > 1 && !map->by)
			map->by = ROWS_SE;
	}
}

static void heatmap_lay_out(struct heatmap *map, const struct record * const *records, size_t n)
{
	unsigned int last_row = 0, last_column = 0;

	map->first_row = ~0u;
	map->first_column = ~0u;
	for (size_t i = 0; i < n; i++) {
		unsigned int row = heatmap_row(map, records[i]->source);
		unsigned int column = heatmap_column(map, records[i]->source);

		map->first_row = MIN(map->first_row, row);
		map->first_column = MIN(map->first_column, column);
		last_row = MAX(last_row, row);
		last_column = MAX(last_column, column);
	}
	map->rows = last_row - map->first_row + 1;
	map->columns = last_column - map->first_column + 1;
	map->cells = xcalloc(map->rows * map->columns, sizeof(*map->cells));

	for (size_t i = 0; i < n; i++) {
		const struct record *record = records[i];
		unsigned int row = heatmap_row(map, record->source) - map->first_row;
		unsigned int column = heatmap_column(map, record->source) - map->first_column;
		const struct record **cell = &map->cells[row * map->columns + column];

		if (!record->value.number.kind || *cell)
			continue;
		*cell = record;
		spread_add(&map->all, record->value.number.real);
		map->total += record->value.number.integer;
	}
}

static struct spread heatmap_row_spread(const struct heatmap *map, unsigned int row)
{
	struct spread spread = { };

	for (unsigned int i = row * map->columns; i < (row + 1) * map->columns; i++)
		if (map->cells[i])
			spread_add(&spread, map->cells[i]->value.number.real);
	return spread;
}

static const char *heatmap_row_name(const struct heatmap *map)
{
	return map->by == ROWS_XCC ? "XCC" : "SE";
}

static const char *heatmap_unit_name(const struct heatmap *map)
{
	if (map->event->block->scope == PMC_SCOPE_CHANNEL)
		return "channel";
	return map->event->block->scope == PMC_SCOPE_CU ? "CU" : "unit";
}

/* Frees @line. */
static void heatmap_put_line(const struct heatmap *map, char *line)
{
	fputs("  ", map->file);
	text_put_wrapped(map->file, line, 2, 4, map->style->width);
	free(line);
}

static void heatmap_put_title(const struct heatmap *map, const char *note)
{
	const char *rate = map->style->rates ? "/s" : "";
	struct number_text total = map->style->rates || !map->total ? number_short(map->all.sum) :
				   number_grouped(number_integer(map->total));
	char *line = xasprintf("%s: total %s%s, mean %s%s, max/mean %s", map->event->stem,
			       total.text, rate, number_short(spread_mean(&map->all)).text, rate,
			       spread_ratio(&map->all).text);

	if (note)
		text_add(&line, " (%s)", note);
	heatmap_put_line(map, line);
}

/* Columns from @first on, @n of them, each @width wide. */
struct band {
	unsigned int first, n, width;
	bool ratios;
};

static void heatmap_put_ruler(const struct heatmap *map, const struct band *band)
{
	unsigned int step = band->width >= 3 ? 1 : 4, at = 0;

	fprintf(map->file, "%*s", HEATMAP_LABEL_WIDTH, "");
	for (unsigned int i = 0; i < band->n && (band->n - i) * band->width >= 2; i += step) {
		fprintf(map->file, "%*s", i * band->width - at, "");
		at = i * band->width + fprintf(map->file, "%u", map->first_column + band->first + i);
	}
	if (band->ratios)
		fprintf(map->file, "%*s", band->n * band->width - at + HEATMAP_RATIO_WIDTH,
			"max/mean");
	fputc('\n', map->file);
}

static void heatmap_put_row(const struct heatmap *map, const struct band *band, unsigned int row)
{
	unsigned int glyphs = band->width >= 3 ? band->width - 1 : band->width;
	unsigned int owed = HEATMAP_LABEL_WIDTH;
	struct spread spread = heatmap_row_spread(map, row);

	if (map->by)
		owed -= fprintf(map->file, "  %s %u", heatmap_row_name(map), map->first_row + row);

	for (unsigned int i = band->first; i < band->first + band->n; i++) {
		const struct record *cell = map->cells[row * map->columns + i];
		const struct shade *shade = shades;

		if (!cell) {
			owed += band->width;
			continue;
		}
		while (cell->value.number.real > 0 && shade < shades + ARRAY_SIZE(shades) - 1 &&
		       cell->value.number.real >= shade->below * spread_mean(&map->all))
			shade++;
		fprintf(map->file, "%*s", owed, "");
		shade_put(map->file, map->style, shade, glyphs);
		owed = band->width - glyphs;
	}
	if (band->ratios)
		fprintf(map->file, "%*s", owed + HEATMAP_RATIO_WIDTH, spread_ratio(&spread).text);
	fputc('\n', map->file);
}

/* Cells narrow with the terminal, and at one character the map goes on below. */
static void heatmap_put_grid(const struct heatmap *map)
{
	unsigned int room = map->style->width - HEATMAP_LABEL_WIDTH;
	struct band band = { .ratios = map->by && room >= map->columns + HEATMAP_RATIO_WIDTH };

	room -= band.ratios ? HEATMAP_RATIO_WIDTH : 0;
	band.width = MAX(MIN(room / map->columns, 3), 1);
	for (; band.first < map->columns; band.first += band.n) {
		band.n = MIN(room / band.width, map->columns - band.first);
		heatmap_put_ruler(map, &band);
		for (unsigned int row = 0; row < map->rows; row++)
			heatmap_put_row(map, &band, row);
	}
}

static void heatmap_put_between(const struct heatmap *map)
{
	struct spread means = { };

	for (unsigned int row = 0; row < map->rows; row++) {
		struct spread spread = heatmap_row_spread(map, row);

		if (spread.n)
			spread_add(&means, spread_mean(&spread));
	}
	heatmap_put_line(map, xasprintf("between %ss: max/mean %s", heatmap_row_name(map),
					spread_ratio(&means).text));
}

/* Takes the cell out of the map. */
static const struct record *heatmap_take_hottest(struct heatmap *map)
{
	const struct record **hottest = map->cells, *record;

	for (unsigned int i = 0; i < map->rows * map->columns; i++)
		if (map->cells[i] &&
		    (!*hottest || map->cells[i]->value.number.real > (*hottest)->value.number.real))
			hottest = &map->cells[i];
	record = *hottest;
	*hottest = NULL;
	return record;
}

static void heatmap_put_hottest(struct heatmap *map)
{
	for (unsigned int i = 0; i < MIN(HEATMAP_HOTTEST, map->all.n); i++) {
		const struct record *record = heatmap_take_hottest(map);
		const struct plan_value *value = record->source;
		double ratio = record->value.number.real / spread_mean(&map->all);
		char *line = NULL;

		/* Beyond the first, only those that stand out. */
		if (i && ratio < shades[2].below)
			break;

		text_add(&line, "%s [%u]", i ? "then" : "hottest", value->index);
		if (map->by == ROWS_XCC)
			text_add(&line, " XCC %u", value->xcc);
		if (map->by && value->ses > 1)
			text_add(&line, " SE %u", value->se);
		if (map->by && value->units > 1)
			text_add(&line, " %s %u", heatmap_unit_name(map), value->unit);
		if (map->style->rates)
			text_add(&line, ": %s/s", number_short(record->value.number.real).text);
		else
			text_add(&line, ": %s", number_grouped(record->value.number).text);
		text_add(&line, ", %.2f x mean", ratio);
		heatmap_put_line(map, line);
	}
}

void heatmap_write(FILE *file, const struct table_style *style,
		   const struct record * const *records, size_t n)
{
	char *note __free = NULL;
	struct heatmap map = { .file = file, .style = style, .event = records[0]->source };

	/* The instances of an event share their fate, and so their note. */
	for (size_t i = 0; i < n && !note; i++)
		if (records[i]->value.number.kind)
			note = record_note(records[i]);

	heatmap_choose_rows(&map, records, n);
	heatmap_lay_out(&map, records, n);
	if (!map.all.n) {
		note = record_note(records[0]);
		heatmap_put_line(&map, xasprintf("%s: n/a (%s)", map.event->stem,
						 note ?: "not available"));
	} else {
		heatmap_put_title(&map, note);
	}

	if (map.all.sum > 0) {
		heatmap_put_grid(&map);
		if (map.by)
			heatmap_put_between(&map);
		heatmap_put_hottest(&map);
	}
	free(map.cells);
}

void heatmap_legend(FILE *file, const struct table_style *style)
{
	unsigned int column = fprintf(file, "  x mean:");

	for_each_row(shade, shades) {
		unsigned int len = 4 + strlen(shade->legend);

		if (column + len > style->width)
			column = fprintf(file, "\n  ") - 1;
		fputs("  ", file);
		shade_put(file, style, shade, 1);
		fprintf(file, " %s", shade->legend);
		column += len;
	}
	fputc('\n', file);
}
