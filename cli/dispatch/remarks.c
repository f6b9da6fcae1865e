// SPDX-License-Identifier: GPL-2.0
#include "lib/text.h"
#include "remarks.h"

void remarks_add_kernel(struct remarks *remarks, const struct kernel *kernel)
{
	if (FIND(known, remarks->kernels, REMARKS_MAX_KERNELS, *known == kernel))
		return;
	if (remarks->n_kernels < REMARKS_MAX_KERNELS)
		remarks->kernels[remarks->n_kernels] = kernel;
	remarks->n_kernels = MIN(remarks->n_kernels, REMARKS_MAX_KERNELS) + 1;
}

static void say_why_empty(const struct remarks *remarks, const char *prefix,
			  const struct filter *filter, const struct dispatch_choice *choice)
{
	if (!remarks->n_kernels) {
		diag_warn("%sthe command dispatched no kernel", prefix);
		return;
	}
	if (filter_is_set(filter) || choice_is_narrow(choice))
		diag_warn("%sno dispatch passed the filters", prefix);
	else
		diag_warn("%sno dispatch ran on a GPU that is counted", prefix);
	filter_describe(filter, stderr, "        ");
	choice_describe(choice, stderr, "        ");
	for (unsigned int i = 0; i < MIN(remarks->n_kernels, REMARKS_MAX_KERNELS); i++)
		diag_hint("the command ran %s", remarks->kernels[i]->name);
	if (remarks->n_kernels > REMARKS_MAX_KERNELS)
		diag_hint("and others");
	if (remarks->elsewhere)
		diag_hint("it used a GPU that gpu: or --gpu leaves out");
}

void remarks_say(const struct remarks *remarks, unsigned int pass, const struct filter *filter,
		 const struct dispatch_choice *choice)
{
	__u64 lost = remarks->chosen - remarks->rows;
	char prefix[32] = "";

	if (pass)
		snprintf(prefix, sizeof(prefix), "pass %u: ", pass);
	if (!remarks->chosen)
		say_why_empty(remarks, prefix, filter, choice);
	if (lost)
		diag_warn("%s%llu chosen dispatch%s had not ended when the program or the queue did",
			  prefix, lost, text_plural(lost, "es"));
}
