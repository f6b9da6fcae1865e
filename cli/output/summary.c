// SPDX-License-Identifier: GPL-2.0
/*
 * The table by kernel.  Counts and times are added up over a kernel's dispatches,
 * and formulas are then applied to the sums.  It is written when the run ends.
 */
#include <math.h>
#include <string.h>

#include "lib/text.h"
#include "notes.h"
#include "rows.h"

struct sum {
	struct reading reading;
	__u64 counted;			/* dispatches whose counts and time it has */
};

/* One kernel on one device. */
struct total {
	const struct device *device;
	const struct plan *plan;
	const struct kernel *kernel;

	/* Of the earliest run of the command that had it. */
	unsigned int first_pass;
	__u64 dispatches;
	double seconds;
	struct sum passes[];
};

struct summary {
	struct row_sink sink;
	const struct rows_setup *setup;
	struct output *output;
	struct pool pool;
	struct map by_key;
	struct total **totals;
	unsigned int n_totals;
};

static struct total *find_total(struct summary *summary, const struct row *row)
{
	struct total *total = row_record(&summary->by_key, row, sizeof(*total) +
					 row->plan->n_passes * sizeof(*total->passes));

	if (!total->plan) {
		*total = (struct total){ row->device, row->plan, row->kernel,
					 .first_pass = row->pass };
		*POOL_PUSH(&summary->pool, summary->totals, summary->n_totals) = total;
	}
	return total;
}

static int summary_put(struct row_sink *sink, const struct row *row)
{
	struct summary *summary = (struct summary *)sink;
	struct total *total = find_total(summary, row);
	struct sum *sum = &total->passes[row->pass];

	reading_add(&sum->reading, &row->reading, &summary->pool);
	sum->counted += reading_has_counts(&row->reading);
	if (summary->setup->rotates || row->pass == total->first_pass) {
		total->dispatches++;
		total->seconds += row->reading.seconds;
	}
	return 0;
}

static void sum_mark(struct sum *sum, const struct marks *marks)
{
	marks_add(&sum->reading.marks, marks);
	sum->reading.marks.marked = sum->reading.marks.dispatches;
}

/* If passes differ, none of them is the right one. */
static int summary_mark(struct row_sink *sink, const struct row *row)
{
	struct total *total = find_total((struct summary *)sink, row);

	sum_mark(&total->passes[row->pass], &row->reading.marks);
	for (unsigned int i = 0; row->reading.marks.flags & MARK_PASSES_DIFFER && i < row->pass;
	     i++)
		sum_mark(&total->passes[i], &(struct marks){ .flags = MARK_PASSES_DIFFER });
	return 0;
}

enum quantity { FLOP, BYTES, QUANTITIES };

static const struct {
	const char *unit;
	enum quantity quantity;
	double scale;
} roofline_units[] = {
	{ "FLOP", FLOP, 1 },
	{ "bytes", BYTES, 1 },
	{ "KiB", BYTES, 1024 },
};

/* Of a kernel's mean dispatch: passes need not have seen the same number of them. */
static void add_amounts(const struct plan_pass *pass, const struct sum *sum, double *amounts)
{
	for_each(v, pass->values, pass->n_values) {
		for (unsigned int i = 0; v->unit_name && i < ARRAY_SIZE(roofline_units); i++) {
			struct number n = reading_evaluate(&sum->reading, v).number;

			if (!strcmp(v->unit_name, roofline_units[i].unit))
				amounts[roofline_units[i].quantity] +=
					n.kind == NUMBER_NONE ? NAN :
					n.real * roofline_units[i].scale / sum->counted;
		}
	}
}

static void write_rate(FILE *file, double rate)
{
	fprintf(file, "  %9s", isfinite(rate) ? number_short(rate).text : "n/a");
}

static void write_roofline(FILE *file, const struct total *total)
{
	const struct plan *plan = total->plan;
	double seconds = total->seconds / total->dispatches;
	double amounts[QUANTITIES] = { };

	for (unsigned int pass = 0; pass < plan->n_passes; pass++)
		add_amounts(&plan->passes[pass], &total->passes[pass], amounts);
	write_rate(file, amounts[FLOP] / seconds);
	write_rate(file, amounts[BYTES] / seconds);
	if (isfinite(amounts[FLOP] / amounts[BYTES]))
		fprintf(file, "  %9.4g", amounts[FLOP] / amounts[BYTES]);
	else
		write_rate(file, NAN);
}

/* A line of the overview rests on all of a kernel's passes. */
static void write_marks(FILE *file, const struct total *total)
{
	char *words __free = NULL;
	__u32 flags = 0;

	for (unsigned int pass = 0; pass < total->plan->n_passes; pass++)
		flags |= reading_evaluate(&total->passes[pass].reading, NULL).marks.flags;
	/* Its figures rest on no clock. */
	words = notes_words(flags & ~MARK_ESTIMATE);
	if (words)
		fprintf(file, " (%s: see its notes above)", words);
}

/* Whether operations were counted in a way that may miss some. */
static bool has_lower_bound(const struct total *total)
{
	for (unsigned int p = 0; p < total->plan->n_passes; p++)
		if (FIND(v, total->plan->passes[p].values, total->plan->passes[p].n_values,
			 v->flags & PLAN_LOWER_BOUND &&
			 reading_evaluate(&total->passes[p].reading, v).number.real))
			return true;
	return false;
}

static void write_overview(const struct summary *summary, FILE *file)
{
	bool roofline = summary->setup->roofline;
	char text[NUMBER_TEXT_SIZE];

	if (roofline && FIND(total, summary->totals, summary->n_totals, has_lower_bound(*total)))
		fputs("FLOP/s and FLOP/byte are lower bounds for kernels with FP32 or FP16 work.\n",
		      file);
	fprintf(file, "GPU  dispatches  %12s  %12s%s  kernel\n", "total us", "mean us",
		roofline ? "     FLOP/s    bytes/s  FLOP/byte" : "");
	for (unsigned int i = 0; i < summary->n_totals; i++) {
		const struct total *total = summary->totals[i];

		snprintf(text, sizeof(text), total->device->partition < 0 ? "%u" : "%u.%d",
			 total->device->gpu->number, total->device->partition);
		fprintf(file, "%3s", text);
		fprintf(file, "  %10s  %12.2f  %12.2f",
			number_grouped(number_integer(total->dispatches)).text,
			total->seconds * 1e6, total->seconds * 1e6 / total->dispatches);
		if (roofline)
			write_roofline(file, total);
		fputs("  ", file);
		text_put_printable(file, total->kernel->name);
		write_marks(file, total);
		fputc('\n', file);
	}
}

static void put_values(struct summary *summary, const struct total *total, unsigned int number)
{
	const struct plan_pass *pass = &total->plan->passes[number];
	const struct reading *sum = &total->passes[number].reading;

	for (unsigned int i = 0; sum->marks.dispatches && i < pass->n_values; i++) {
		struct record record = record_of_value(total->device, pass, i, sum);

		record.kernel = total->kernel->name;
		output_put(summary->output, &record);
	}
}

static int longest_first(const void *a, const void *b)
{
	const struct total *x = *(struct total *const *)a, *y = *(struct total *const *)b;

	return ORDER(y->seconds, x->seconds) ?: strcmp(x->kernel->name, y->kernel->name) ?:
	       ORDER(x->device, y->device);
}

/* The overview comes last, where it stays on the screen. */
static void write_table(struct summary *summary)
{
	FILE *file = output_file(summary->output);

	qsort(summary->totals, summary->n_totals, sizeof(*summary->totals), longest_first);
	for (unsigned int i = 0; i < summary->n_totals; i++) {
		for (unsigned int pass = 0; pass < summary->totals[i]->plan->n_passes; pass++)
			put_values(summary, summary->totals[i], pass);
	}
	output_flush(summary->output);
	fputc('\n', file);
	write_overview(summary, file);
}

static int summary_close(struct row_sink *sink, bool complete)
{
	struct summary *summary = (struct summary *)sink;
	int err;

	if (summary->n_totals)
		write_table(summary);
	else if (complete)
		output_flush(summary->output);
	err = output_close(summary->output);
	map_free(&summary->by_key);
	pool_free(&summary->pool);
	free(summary);
	return err;
}

struct row_sink *summary_open(const struct rows_setup *setup, struct output *output)
{
	struct summary *summary = xcalloc(1, sizeof(*summary));

	summary->sink = (struct row_sink){
		.put = summary_put, .mark = summary_mark, .close = summary_close,
	};
	summary->setup = setup;
	summary->output = output;
	return &summary->sink;
}
