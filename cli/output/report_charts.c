// SPDX-License-Identifier: GPL-2.0
/* The pictures of a kernel: bars, the memory chart and the roofline.  None needs colour. */
#include <math.h>
#include <string.h>

#include "lib/text.h"
#include "report.h"

#define BAR_WIDTH	40
#define PLOT_ROWS	9
#define PLOT_COLUMNS	56
/* The plot spans these powers of ten: under the roof, and on each side of its ridge. */
#define PLOT_DEPTH	2.0
#define PLOT_LEFT	2.0
#define PLOT_RIGHT	1.5

static void put_bar(FILE *file, const struct table_style *style, const char *label,
		    const struct figure *share, bool is_limit)
{
	double filled = figure_value(share) * BAR_WIDTH / 100;

	fprintf(file, "     %-14s", label);
	if (is_limit && style->color)
		fputs("\033[1;31m", file);
	for (unsigned int i = 0; i < BAR_WIDTH; i++) {
		bool full = i + 0.5 <= filled;

		fputs(style->unicode ? full ? "█" : "·" : full ? "#" : ".", file);
	}
	fprintf(file, " %6s%s%s\n", report_figure(share, "percent", true).text,
		is_limit ? "  <- limit" : "", is_limit && style->color ? "\033[m" : "");
}

void report_bars(FILE *file, const struct table_style *style, const struct assessment *a)
{
	bool has_limit = a->verdict != VERDICT_LATENCY && a->verdict != VERDICT_GRID, any = false;
	int occupancy = assess_find(a->analysis, "occupancy");

	for (int i = 0; i < (int)a->analysis->n_figures; i++) {
		const struct pmc_figure_desc *desc = &a->analysis->figures[i];

		if (!(desc->flags & (PMC_FIGURE_COMPUTE | PMC_FIGURE_MEMORY)) && i != occupancy)
			continue;
		if (!a->figures[i].number.kind || verdict_unjudged(a, i))
			continue;
		if (!any)
			fputs("\n   Speed of light: each unit's share of its peak\n", file);
		any = true;
		put_bar(file, style, i == occupancy ? "(occupancy)" : desc->description,
			&a->figures[i], has_limit && (i == a->limit || i == a->second));
	}
}

/* Figure @name of the mean dispatch, and @what after it; or nothing if it is not known. */
static struct report_text flow(const struct assessment *a, const char *name, const char *what)
{
	int i = assess_find(a->analysis, name);
	const struct pmc_figure_desc *desc;
	struct report_text out = { };
	struct figure figure;
	const char *unit;

	if (i < 0 || !a->figures[i].number.kind)
		return out;
	desc = &a->analysis->figures[i];
	figure = a->figures[i];
	if (desc->flags & PMC_FIGURE_TOTAL && a->kernel->name)
		figure.number = number_real(figure.number.real / a->dispatches);
	unit = strcmp(desc->unit, "requests") ? desc->unit : NULL;
	snprintf(out.text, sizeof(out.text), "%.60s%s", report_figure(&figure, unit, true).text,
		 what);
	return out;
}

static void put_trimmed(FILE *file, char *line)
{
	int len = strlen(line);

	while (len && line[len - 1] == ' ')
		len--;
	if (len)
		fprintf(file, "%.*s\n", len, line);
	free(line);
}

void report_memory_chart(FILE *file, const struct assessment *a)
{
	if (isnan(assess_value(a, "l1_accesses")) && isnan(assess_value(a, "l2_hit")) &&
	    isnan(assess_value(a, "read_bytes")) && isnan(assess_value(a, "written_bytes")))
		return;

	fprintf(file, "\n   Memory chart%s\n", a->kernel->name ? ", for the mean dispatch" : "");
	put_trimmed(file,
		    xasprintf("%11s%-23s%-20s%s", "", flow(a, "l1_accesses", " accesses").text,
			      flow(a, "l2_reads", " reads").text,
			      flow(a, "read_bytes", " read").text));
	fputs("     [CUs]<-------------->[ L1 ]<------------->[ L2 ]<--------------->[memory]\n",
	      file);
	put_trimmed(file, xasprintf("%34s%-20s%s", "", flow(a, "l2_writes", " writes").text,
				    flow(a, "written_bytes", " written").text));
	put_trimmed(file, xasprintf("%26s%-21s%-20s%s", "", flow(a, "l1_hit", " hit").text,
				    flow(a, "l2_hit", " hit").text, flow(a, "bandwidth", "").text));
}

/* The row of a rate that is @decades below the roof. */
static int plot_row(double decades)
{
	return lround(fmin(fmax(decades, 0), 100) * (PLOT_ROWS - 1) / PLOT_DEPTH);
}

static double plot_decades(int column)
{
	return column * (PLOT_LEFT + PLOT_RIGHT) / (PLOT_COLUMNS - 1) - PLOT_LEFT;
}

static int plot_column(double decades)
{
	decades = fmin(fmax(decades, -PLOT_LEFT), PLOT_RIGHT);
	return lround((decades + PLOT_LEFT) * (PLOT_COLUMNS - 1) / (PLOT_LEFT + PLOT_RIGHT));
}

/* Both axes are logarithmic.  A kernel beyond an edge is drawn on it. */
static void put_plot(FILE *file, const struct table_style *style, const struct roofline *roofline,
		     double ridge, const char *rate_unit)
{
	int kernel_row = MIN(plot_row(log10(roofline->peak / roofline->rate.number.real)),
			     PLOT_ROWS - 1);
	int kernel_column = plot_column(log10(roofline->intensity.number.real / ridge));
	char ticks[PLOT_COLUMNS + 2 * NUMBER_TEXT_SIZE];

	for (int row = 0; row < PLOT_ROWS; row++) {
		double rate = roofline->peak / pow(10, row * PLOT_DEPTH / (PLOT_ROWS - 1));
		int drawn = 0;

		fprintf(file, "     %12s %s", row % 4 ? "" : report_value(rate, rate_unit).text,
			style->unicode ? "│" : "|");
		for (int column = 0; column < PLOT_COLUMNS; column++) {
			bool is_kernel = row == kernel_row && column == kernel_column;

			if (!is_kernel && plot_row(-plot_decades(column)) != row)
				continue;
			fprintf(file, "%*s%s", column - drawn, "", is_kernel ? "@" :
				style->unicode ? "·" : ".");
			drawn = column + 1;
		}
		fputc('\n', file);
	}

	fprintf(file, "%18s%s", "", style->unicode ? "└" : "+");
	for (int column = 0; column < PLOT_COLUMNS; column++)
		fputs(style->unicode ? "─" : "-", file);
	for (int decade = -PLOT_LEFT, len = 0; decade <= PLOT_RIGHT; decade++)
		len += sprintf(ticks + len, "%*s%s", MAX(plot_column(decade) - len, 0), "",
			       number_short(ridge * pow(10, decade)).text);
	fprintf(file, "\n     %7s/byte  %s\n", roofline->type->unit, ticks);
}

/* Says which types have no count, since the kernel may be nearer to the roof of one of those. */
static void put_uncounted_types(FILE *file, const struct table_style *style,
				const struct assessment *a)
{
	unsigned int counted = 0, missing = 0;
	struct text_stream text;

	text_begin(&text);
	fputs("Not counted:", text.file);
	for (unsigned int i = 0; i < a->analysis->n_figures; i++) {
		const struct pmc_figure_desc *desc = &a->analysis->figures[i];

		if (desc->peak && desc->n_formulas && a->figures[i].number.kind)
			counted++;
		else if (desc->peak && desc->n_formulas)
			fprintf(text.file, "%s %s", missing++ ? "," : "", desc->description);
	}
	fputc('.', text.file);
	text_end(&text);

	if (!a->roofline.type)
		fprintf(file, "\n   No roofline: %s.\n",
			!counted && !missing ? "this GPU does not count operations" :
			!a->time.number.kind ? "the time is not known" :
			!counted ? "operations were not counted" :
			"there were no floating-point or matrix operations");
	if (counted && missing) {
		fputs("     ", file);
		text_put_wrapped(file, text.text, 5, 5, style->width);
	}
	free(text.text);
}

void report_roofline(FILE *file, const struct table_style *style, const struct assessment *a)
{
	const struct roofline *roofline = &a->roofline;

	if (roofline->type) {
		char *per_second = xasprintf("%s/s", roofline->type->unit);
		char *line = xasprintf("Roofline of %s: %s, at %s %s/byte",
				       roofline->type->description,
				       report_figure(&roofline->rate, per_second, true).text,
				       report_figure(&roofline->intensity, NULL, true).text,
				       roofline->type->unit);

		fputs("\n   ", file);
		text_put_wrapped(file, line, 3, 5, style->width);
		if (roofline->intensity.number.kind)
			put_plot(file, style, roofline,
				 roofline->peak / a->kernel->part->memory_peak, per_second);
		free(line);
		free(per_second);
	}
	put_uncounted_types(file, style, a);
}
