// SPDX-License-Identifier: GPL-2.0
#include "agreement.h"
#include "lib/text.h"

struct amount {
	__u64 dispatches, work_items;
};

/* One kernel on one device. */
struct kernel_tally {
	struct row row;			/* the device, plan and kernel; the pid if it has but one */
	struct amount passes[];
};

static struct kernel_tally *find_tally(struct agreement *agreement, const struct row *row)
{
	struct kernel_tally *tally = row_record(&agreement->by_key, row, sizeof(*tally) +
						row->plan->n_passes * sizeof(*tally->passes));

	if (!tally->row.plan) {
		tally->row = (struct row){ .device = row->device, .plan = row->plan,
					   .kernel = row->kernel };
		*POOL_PUSH(&agreement->pool, agreement->tallies, agreement->n_tallies) = tally;
	}
	return tally;
}

/* The first pass with the same filter.  Passes with other filters are meant to differ. */
static unsigned int model_of(const struct plan *plan, unsigned int pass)
{
	unsigned int model = 0;

	while (!filter_equal(plan->passes[model].filter, plan->passes[pass].filter))
		model++;
	return model;
}

static __u64 count_dispatches(const struct kernel_tally *tally)
{
	__u64 n = 0;

	for (unsigned int pass = 0; pass < tally->row.plan->n_passes; pass++)
		n += tally->passes[pass].dispatches;
	return n;
}

void agreement_add(struct agreement *agreement, struct row *row)
{
	struct kernel_tally *tally = find_tally(agreement, row);
	struct amount *passes = tally->passes;
	const struct amount *model = &passes[model_of(row->plan, row->pass)];
	struct amount *ours = &passes[row->pass];

	tally->row.pid = !count_dispatches(tally) || tally->row.pid == row->pid ? row->pid : 0;
	ours->dispatches++;
	ours->work_items += row->dispatch->grid;
	if (!agreement->rotates &&
	    (ours->dispatches > model->dispatches || ours->work_items > model->work_items))
		row->reading.marks.flags |= MARK_PASSES_DIFFER;
}

unsigned int agreement_next_pass(struct agreement *agreement, const struct row *row)
{
	return count_dispatches(find_tally(agreement, row)) % row->plan->n_passes;
}

/* The one run ends all passes. */
static int end_rotation(struct agreement *agreement, const struct marks *ending,
			struct row_sink *sink)
{
	for (unsigned int i = 0; sink->mark && i < agreement->n_tallies; i++) {
		const struct kernel_tally *tally = agreement->tallies[i];
		struct row row = tally->row;

		row.reading.marks = *ending;
		if (row.plan->n_passes > 1 && count_dispatches(tally) > 1)
			row.reading.marks.flags |= MARK_ROTATED;
		for (row.pass = 0; row.pass < row.plan->n_passes; row.pass++)
			if (row.reading.marks.flags && tally->passes[row.pass].dispatches &&
			    sink->mark(sink, &row))
				return -1;
	}
	return 0;
}

void agreement_warn_of_short_rotations(const struct agreement *agreement)
{
	unsigned int short_ones = 0;

	for (unsigned int i = 0; i < agreement->n_tallies; i++) {
		const struct kernel_tally *tally = agreement->tallies[i];
		__u64 n = count_dispatches(tally);

		if (n < tally->row.plan->n_passes && !short_ones++)
			diag_warn("%.300s had %llu dispatch%s for %u passes, so it lacks the values of the later ones",
				  tally->row.kernel->name, n, text_plural(n, "es"),
				  tally->row.plan->n_passes);
	}
	if (short_ones > 1)
		diag_hint("so did %u more kernel%s", short_ones - 1,
			  text_plural(short_ones - 1, "s"));
}

static void warn_of(const struct kernel_tally *tally, unsigned int pass, unsigned int model)
{
	const struct amount *ours = &tally->passes[pass], *theirs = &tally->passes[model];

	diag_warn("passes differ: %.300s had %llu dispatch%s and %llu work-items in pass %u, but %llu and %llu in pass %u",
		  tally->row.kernel->name, theirs->dispatches,
		  text_plural(theirs->dispatches, "es"),
		  theirs->work_items, model + 1, ours->dispatches, ours->work_items, pass + 1);
}

int agreement_end_pass(struct agreement *agreement, unsigned int pass, const struct marks *ending,
		       struct row_sink *sink)
{
	unsigned int differing = 0;

	if (agreement->rotates)
		return end_rotation(agreement, ending, sink);
	for (unsigned int i = 0; i < agreement->n_tallies; i++) {
		const struct kernel_tally *tally = agreement->tallies[i];
		struct row row = tally->row;
		unsigned int model;

		if (pass >= row.plan->n_passes)
			continue;
		model = model_of(row.plan, pass);
		row.pass = pass;
		row.reading.marks = *ending;
		if (tally->passes[pass].dispatches != tally->passes[model].dispatches ||
		    tally->passes[pass].work_items != tally->passes[model].work_items) {
			row.reading.marks.flags |= MARK_PASSES_DIFFER;
			if (!differing++)
				warn_of(tally, pass, model);
		}
		if (row.reading.marks.flags && sink->mark && sink->mark(sink, &row))
			return -1;
	}
	if (differing > 1)
		diag_hint("%u more kernel%s differed too", differing - 1,
			  text_plural(differing - 1, "s"));
	return 0;
}

void agreement_free(struct agreement *agreement)
{
	map_free(&agreement->by_key);
	pool_free(&agreement->pool);
}
