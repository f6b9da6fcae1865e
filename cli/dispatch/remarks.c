// SPDX-License-Identifier: GPL-2.0
#include <string.h>

#include "lib/text.h"
#include "remarks.h"

/* The catalog does not mark them.  GRBM_GUI_ACTIVE may count while a barrier waits. */
static const char *const clocks[] = {
	"GRBM_COUNT", "GRBM_GUI_ACTIVE", "SQ_CYCLES", "TCC_CYCLE", "TCA_CYCLE", "TIMER_CLOCK",
};

void remarks_add_kernel(struct remarks *remarks, const struct kernel *kernel)
{
	for (unsigned int i = 0; i < MIN(remarks->n_kernels, REMARKS_MAX_KERNELS); i++) {
		if (remarks->kernels[i] == kernel)
			return;
	}
	if (remarks->n_kernels < REMARKS_MAX_KERNELS)
		remarks->kernels[remarks->n_kernels] = kernel;
	remarks->n_kernels = MIN(remarks->n_kernels, REMARKS_MAX_KERNELS) + 1;
}

static const char *find_clock(const struct plan_pass *pass)
{
	for (unsigned int i = 0; i < pass->n_events; i++) {
		for (unsigned int j = 0; pass->events[i].desc && j < ARRAY_SIZE(clocks); j++) {
			if (!strcmp(pass->events[i].desc->name, clocks[j]))
				return clocks[j];
		}
	}
	return NULL;
}

static void add_note(struct remarks *remarks, const struct row *row)
{
	unsigned int i = 0;

	while (i < remarks->n_notes && strcmp(remarks->notes[i].text, row->note))
		i++;
	if (i == REMARKS_MAX_NOTES) {
		remarks->other_notes++;
		return;
	}
	if (i == remarks->n_notes) {
		remarks->n_notes++;
		remarks->notes[i].text = xstrdup(row->note);
		remarks->notes[i].first_index = row->dispatch->index;
	}
	remarks->notes[i].rows++;
}

/* Those that belong to a name, whatever the dispatch. */
static void say_value_notes(const struct plan_pass *pass)
{
	for (const struct plan_value *v = pass->values; v < pass->values + pass->n_values; v++) {
		if (v->note && (v == pass->values || !v[-1].note || strcmp(v[-1].note, v->note)))
			diag_note("%s: %s", v->stem, v->note);
	}
}

void remarks_add_row(struct remarks *remarks, const struct row *row, double counted,
		     bool drops_notes)
{
	if (!remarks->rows++) {
		remarks->clock = find_clock(row_pass(row));
		if (drops_notes)
			say_value_notes(row_pass(row));
	}
	remarks->kernel_seconds += row->seconds;
	remarks->counted_seconds += counted;
	if (row->note && drops_notes)
		add_note(remarks, row);
}

static void say_why_empty(const struct remarks *remarks, const char *prefix,
			  const struct filter *filter)
{
	if (!remarks->n_kernels) {
		diag_warn("%sthe command dispatched no kernel", prefix);
		return;
	}
	if (filter_is_set(filter))
		diag_warn("%sno dispatch passed the filters", prefix);
	else
		diag_warn("%sno dispatch ran on a GPU that is counted", prefix);
	filter_describe(filter, stderr, "        ");
	for (unsigned int i = 0; i < MIN(remarks->n_kernels, REMARKS_MAX_KERNELS); i++)
		diag_hint("the command ran %s", remarks->kernels[i]->name);
	if (remarks->n_kernels > REMARKS_MAX_KERNELS)
		diag_hint("and others");
	if (remarks->elsewhere)
		diag_hint("it used a GPU that gpu: or --gpu leaves out");
}

void remarks_say(const struct remarks *remarks, unsigned int pass, const struct filter *filter)
{
	__u64 lost = remarks->chosen - remarks->rows;
	char prefix[32] = "";

	if (pass)
		snprintf(prefix, sizeof(prefix), "pass %u: ", pass);
	if (!remarks->chosen)
		say_why_empty(remarks, prefix, filter);
	if (lost)
		diag_warn("%s%llu chosen dispatch%s had not ended when the program or the queue did",
			  prefix, lost, text_plural(lost, "es"));

	for (unsigned int i = 0; i < remarks->n_notes; i++)
		diag_warn("%s%llu of %llu rows, from dispatch %llu: %s", prefix,
			  remarks->notes[i].rows, remarks->rows, remarks->notes[i].first_index,
			  remarks->notes[i].text);
	if (remarks->other_notes)
		diag_warn("%s%llu more rows have other notes; --format csv shows each", prefix,
			  remarks->other_notes);

	if (remarks->clock && remarks->kernel_seconds < 0.99 * remarks->counted_seconds)
		diag_note("%s%s counts from sample to sample, and the kernels took %.3g%% of that time; shares of it may be too low",
			  prefix, remarks->clock, 100 * remarks->kernel_seconds / remarks->counted_seconds);
}

void remarks_clear(struct remarks *remarks)
{
	for (unsigned int i = 0; i < remarks->n_notes; i++)
		free(remarks->notes[i].text);
	*remarks = (struct remarks){ };
}
