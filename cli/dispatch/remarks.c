// SPDX-License-Identifier: GPL-2.0
#include <string.h>

#include "lib/clock.h"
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

void remarks_add_row(struct remarks *remarks, const struct row *row)
{
	if (!remarks->rows++)
		remarks->clock = find_clock(row_pass(row));
	remarks->kernel_seconds += row->reading.seconds;
	remarks->counted_seconds += row->reading.elapsed / NSEC_PER_SEC;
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

	if (remarks->clock && remarks->kernel_seconds < 0.99 * remarks->counted_seconds)
		diag_note("%s%s counts from sample to sample, and the kernels took %.3g%% of that time; shares of it may be too low",
			  prefix, remarks->clock, 100 * remarks->kernel_seconds / remarks->counted_seconds);
}
