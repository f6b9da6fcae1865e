// SPDX-License-Identifier: GPL-2.0
/*
 * The table by kernel.  Counts and times are added up over a kernel's dispatches,
 * and formulas are then applied to the sums.  It is written when the run ends.
 */
#include <math.h>
#include <string.h>

#include "lib/text.h"
#include "rows.h"

/* The notes of one kind, such as "partial" or "shared". */
struct mark {
	const char *text;		/* the first */
	__u64 dispatches;
};

struct sum {
	__u64 *counts;
	__u64 dispatches;
	__u64 uncounted;		/* of those; their time is left out too */
	double seconds, counted_seconds;
	struct mark *marks;
	unsigned int n_marks;
};

/* One kernel on one device. */
struct total {
	const struct results_device *device;
	const struct kernel *kernel;
	struct sum *passes;
	const struct sum *first;	/* the earliest pass that saw it */
	bool marked;			/* in any pass */
};

struct summary {
	struct results results;
	const struct results_setup *setup;
	struct output *output;
	struct pool pool;
	struct map by_key;
	struct total **totals;
	unsigned int n_totals;
};

static struct total *find_total(struct summary *summary, const struct row *row)
{
	struct total *total;
	char key[32];
	void **slot;

	snprintf(key, sizeof(key), "%u %u", row->device->number, row->kernel->id);
	slot = map_slot(&summary->by_key, key);
	if (*slot)
		return *slot;

	*slot = total = pool_calloc(&summary->pool, 1, sizeof(*total));
	*POOL_PUSH(&summary->pool, summary->totals, summary->n_totals) = total;
	total->device = row->device;
	total->kernel = row->kernel;
	total->passes = pool_calloc(&summary->pool, row->device->plan->n_passes, sizeof(struct sum));
	total->first = &total->passes[row->pass];
	return total;
}

/* @note is parts such as "KIND: detail", with "; " between them. */
static void add_marks(struct pool *pool, struct sum *sum, const char *note)
{
	for (size_t len; *note; note += len + strspn(note + len, "; ")) {
		size_t kind = strcspn(note, ":;");
		unsigned int i = 0;

		len = strcspn(note, ";");
		while (i < sum->n_marks && strncmp(sum->marks[i].text, note, kind))
			i++;
		if (i == sum->n_marks)
			POOL_PUSH(pool, sum->marks, sum->n_marks)->text = pool_strndup(pool, note, len);
		sum->marks[i].dispatches++;
	}
}

static int summary_put(struct results *results, const struct row *row)
{
	struct summary *summary = (struct summary *)results;
	struct total *total = find_total(summary, row);
	struct sum *sum = &total->passes[row->pass];
	unsigned int n_events = row_pass(row)->n_events;

	if (!sum->dispatches++)
		sum->counts = pool_calloc(&summary->pool, n_events + 1, sizeof(*sum->counts));
	sum->seconds += row->seconds;
	if (row->note) {
		add_marks(&summary->pool, sum, row->note);
		total->marked = true;
	}
	if (!row->counts) {
		sum->uncounted++;
		return 0;
	}
	sum->counted_seconds += row->seconds;
	for (unsigned int i = 0; i < n_events; i++)
		sum->counts[i] += row->counts[i];
	return 0;
}

static struct number evaluate(const struct plan_value *value, const struct sum *sum)
{
	if (sum->dispatches == sum->uncounted)
		return (struct number){ .kind = NUMBER_NONE };
	return plan_evaluate(value, sum->counts, sum->counted_seconds);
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
	for (const struct plan_value *v = pass->values; v < pass->values + pass->n_values; v++) {
		for (unsigned int i = 0; v->unit_name && i < ARRAY_SIZE(roofline_units); i++) {
			struct number n = evaluate(v, sum);

			if (!strcmp(v->unit_name, roofline_units[i].unit))
				amounts[roofline_units[i].quantity] +=
					n.kind == NUMBER_NONE ? NAN :
					n.real * roofline_units[i].scale / (sum->dispatches - sum->uncounted);
		}
	}
}

static void write_rate(FILE *file, double rate)
{
	char text[NUMBER_TEXT_SIZE];

	fprintf(file, "  %9s", isfinite(rate) ? number_short(rate, text) : "n/a");
}

static void write_roofline(FILE *file, const struct total *total)
{
	const struct plan *plan = total->device->plan;
	double seconds = total->first->seconds / total->first->dispatches;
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

static void write_overview(const struct summary *summary, FILE *file)
{
	bool roofline = summary->setup->roofline;
	char text[NUMBER_TEXT_SIZE];

	fprintf(file, "GPU  dispatches  %12s  %12s%s  kernel\n", "total us", "mean us",
		roofline ? "     FLOP/s    bytes/s  FLOP/byte" : "");
	for (unsigned int i = 0; i < summary->n_totals; i++) {
		const struct total *total = summary->totals[i];
		const struct sum *sum = total->first;

		snprintf(text, sizeof(text), total->device->partition < 0 ? "%u" : "%u.%d",
			 total->device->gpu, total->device->partition);
		fprintf(file, "%3s", text);
		fprintf(file, "  %10s  %12.2f  %12.2f",
			number_grouped(number_integer(sum->dispatches), text), sum->seconds * 1e6,
			sum->seconds * 1e6 / sum->dispatches);
		if (roofline)
			write_roofline(file, total);
		fputs("  ", file);
		text_put_printable(file, total->kernel->name);
		fputs(roofline && total->marked ? " (see its notes above)\n" : "\n", file);
	}
}

/* Empty if it has none.  Free it. */
static char *describe_marks(const struct sum *sum)
{
	struct text_stream text;

	text_begin(&text);
	for (unsigned int i = 0; i < sum->n_marks; i++) {
		fprintf(text.file, "%s%s", i ? "; " : "", sum->marks[i].text);
		if (sum->marks[i].dispatches < sum->dispatches)
			fprintf(text.file, " (%llu of %llu dispatches)", sum->marks[i].dispatches,
				sum->dispatches);
	}
	return text_end(&text);
}

static void put_values(struct summary *summary, const struct total *total, unsigned int number)
{
	const struct plan_pass *pass = &total->device->plan->passes[number];
	const struct sum *sum = &total->passes[number];
	struct record record = RECORD_INIT;
	char *note = describe_marks(sum);

	record.pass = number + 1;
	record.gpu = total->device->gpu;
	record.partition = total->device->partition;
	record.kernel = total->kernel->name;
	record.note = note;
	for (unsigned int i = 0; sum->dispatches && i < pass->n_values; i++) {
		record.source = &pass->values[i];
		record.name = record.source->name;
		record.value = evaluate(record.source, sum);
		output_put(summary->output, &record);
	}
	free(note);
}

static int longest_first(const void *a, const void *b)
{
	const struct total *x = *(struct total *const *)a, *y = *(struct total *const *)b;

	if (x->first->seconds != y->first->seconds)
		return x->first->seconds < y->first->seconds ? 1 : -1;
	return strcmp(x->kernel->name, y->kernel->name) ?:
	       (int)(x->device->number - y->device->number);
}

/* The overview comes last, where it stays on the screen. */
static void write_table(struct summary *summary)
{
	FILE *file = output_file(summary->output);

	qsort(summary->totals, summary->n_totals, sizeof(*summary->totals), longest_first);
	for (unsigned int i = 0; i < summary->n_totals; i++) {
		for (unsigned int pass = 0; pass < summary->totals[i]->device->plan->n_passes; pass++)
			put_values(summary, summary->totals[i], pass);
	}
	output_flush(summary->output);
	fputc('\n', file);
	write_overview(summary, file);
}

static int summary_close(struct results *results, bool complete)
{
	struct summary *summary = (struct summary *)results;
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

struct results *summary_open(const struct results_setup *setup, struct output *output)
{
	struct summary *summary = xcalloc(1, sizeof(*summary));

	summary->results = (struct results){ .put = summary_put, .close = summary_close };
	summary->setup = setup;
	summary->output = output;
	return &summary->results;
}
