/* SPDX-License-Identifier: GPL-2.0 */
/* The options that choose dispatches. */
#ifndef PMCCTL_FILTER_OPTIONS_H
#define PMCCTL_FILTER_OPTIONS_H

#include <stdint.h>

#include "dispatch/choice.h"
#include "options.h"

opt_parser opt_kernel, opt_region;

/* @choice is a struct dispatch_choice.  Of that, -k fills in the names and uses the pool. */
#define OPT_KERNEL(choice, help) \
	OPT('k', "kernel", "REGEX", opt_kernel, (struct dispatch_choice *){ choice }, help)
#define FILTER_OPTIONS(choice)								\
	OPT_KERNEL(choice, "Count only kernels in whose name REGEX is found"),		\
	OPT_NUMBER(0, "skip", "N", &(choice)->skip, 0, INT64_MAX, "a number of dispatches",	\
		   "Leave out the first N dispatches of each kernel"),			\
	OPT_NUMBER(0, "count", "N", &(choice)->count, 1, INT64_MAX, "a number from 1 up",	\
		   "Count at most N dispatches of each kernel"),			\
	OPT(0, "region", "NAME", opt_region, choice,					\
	    "Count only dispatches inside the roctx range NAME")

#endif /* PMCCTL_FILTER_OPTIONS_H */
