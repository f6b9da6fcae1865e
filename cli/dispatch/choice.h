/* SPDX-License-Identifier: GPL-2.0 */
/* Which dispatches are counted: those that pass the spec's filter and the command line's. */
#ifndef PMCCTL_CHOICE_H
#define PMCCTL_CHOICE_H

#include "row.h"

/* What the command line asks for.  All zeros is every dispatch, and a run for each pass. */
struct dispatch_choice {
	struct filter names;		/* only its include expression */
	__u64 skip, count;		/* per kernel, process and device; a count of 0 is all */
	const char *region;		/* the name of a roctx range */
	bool rotate;			/* a kernel's dispatches take the passes in turn */
	bool any_passes;		/* it is no cause for a warning that a kernel misses some */
	struct pool pool;
};

void choice_release(struct dispatch_choice *choice);

/* Whether it leaves any dispatch out. */
bool choice_is_narrow(const struct dispatch_choice *choice);
/* What it means, a line for each part, each after @indent. */
void choice_describe(const struct dispatch_choice *choice, FILE *file, const char *indent);

/* Whether to count @dispatch.  @interest gets the kernel's later ones that may be counted. */
bool choice_admits(const struct dispatch_choice *choice, const struct filter *filter,
		   const struct kernel *kernel, const struct hook_dispatch *dispatch,
		   struct hook_interest *interest);

#endif /* PMCCTL_CHOICE_H */
