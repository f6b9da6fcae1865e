// SPDX-License-Identifier: GPL-2.0
#include "filter_options.h"

int opt_kernel(const struct opt *opt, char *arg)
{
	struct dispatch_choice *choice = opt->to;

	if (choice->names.include.text)
		return diag_usage("give -k once, and join the names with |");
	if (!*arg)
		return diag_usage("-k needs a regular expression, but it is empty");
	return filter_parse_regex(&choice->names.include, &choice->pool, arg, NULL);
}

int opt_region(const struct opt *opt, char *arg)
{
	struct dispatch_choice *choice = opt->to;

	if (choice->region || !*arg)
		return diag_usage("--region takes the name of one roctx range");
	choice->region = arg;
	return 0;
}
