// SPDX-License-Identifier: GPL-2.0
#include "choice.h"

void choice_release(struct dispatch_choice *choice)
{
	filter_release(&choice->names);
	pool_free(&choice->pool);
}

bool choice_is_narrow(const struct dispatch_choice *choice)
{
	return filter_is_set(&choice->names) || choice->skip || choice->count || choice->region;
}

void choice_describe(const struct dispatch_choice *choice, FILE *file, const char *indent)
{
	if (filter_is_set(&choice->names))
		fprintf(file, "%s-k: only kernels in whose name \"%s\" is found\n", indent,
			choice->names.include.text);
	if (choice->region)
		fprintf(file, "%s--region: only dispatches inside a roctx range named \"%s\"\n",
			indent, choice->region);
	if (choice->skip)
		fprintf(file, "%s--skip: not the first %llu of each kernel\n", indent,
			choice->skip);
}

/* The first iteration from @from on that passes, or 0. */
static __u64 next_iteration(const struct dispatch_choice *choice, const struct filter *filter,
			    __u64 from)
{
	__u64 next = 0;

	from = MAX(from, choice->skip + 1);
	if (!filter->n_iterations)
		next = from;
	for (unsigned int i = 0; i < filter->n_iterations; i++) {
		__u64 first = MAX(from, filter->iterations[i].first);

		if (first <= filter->iterations[i].last && (!next || first < next))
			next = first;
	}
	return choice->count && next > choice->skip + choice->count ? 0 : next;
}

bool choice_admits(const struct dispatch_choice *choice, const struct filter *filter,
		   const struct kernel *kernel, const struct hook_dispatch *dispatch,
		   struct hook_interest *interest)
{
	__u64 next = next_iteration(choice, filter, dispatch->iteration + 1);

	*interest = (struct hook_interest){ };
	/* rocprof v1's words see the clone tail, and expressions do not. */
	if (dispatch->flags & HOOK_DISPATCH_OUTSIDE ||
	    !filter_admits_name(&choice->names, kernel->name) ||
	    !filter_admits_name(filter, filter->n_kernels ? kernel->full_name : kernel->name))
		return false;

	if (next)
		*interest = (struct hook_interest){
			.first_index = filter->has_range ? filter->range_begin : 0,
			.end_index = filter->has_range ? filter->range_end : FILTER_NO_END,
			.first_iteration = next,
		};
	return filter_admits_position(filter, dispatch->index, dispatch->iteration) &&
	       next_iteration(choice, filter, dispatch->iteration) == dispatch->iteration;
}
