// SPDX-License-Identifier: GPL-2.0
/* The options that choose dispatches. */
#include <stdint.h>

#include "filter_options.h"
#include "lib/text.h"

enum { OPT_SKIP = 256, OPT_COUNT, OPT_REGION };

static const struct argp_option options[] = {
	{ "kernel", 'k', "REGEX", 0, "Count only kernels in whose name REGEX is found", 0 },
	{ "skip", OPT_SKIP, "N", 0, "Leave out the first N dispatches of each kernel", 0 },
	{ "count", OPT_COUNT, "N", 0, "Count at most N dispatches of each kernel", 0 },
	{ "region", OPT_REGION, "NAME", 0, "Count only dispatches inside the roctx range NAME", 0 },
	{ }
};

static error_t filter_option(int key, char *arg, struct argp_state *state)
{
	struct dispatch_choice *choice = state->input;

	switch (key) {
	case 'k':
		if (choice->names.include.text)
			return diag_usage("give -k once, and join the names with |");
		if (!*arg)
			return diag_usage("-k needs a regular expression, but it is empty");
		if (filter_parse_regex(&choice->names.include, &choice->pool, arg, NULL))
			return EXIT_USAGE;
		return 0;
	case OPT_SKIP:
		if (!text_to_u64(arg, INT64_MAX, &choice->skip))
			return diag_usage("--skip takes a number of dispatches, not \"%s\"", arg);
		return 0;
	case OPT_COUNT:
		if (!text_to_u64(arg, INT64_MAX, &choice->count) || !choice->count)
			return diag_usage("--count takes a number from 1 up, not \"%s\"", arg);
		return 0;
	case OPT_REGION:
		if (choice->region || !*arg)
			return diag_usage("--region takes the name of one roctx range");
		choice->region = arg;
		return 0;
	default:
		return ARGP_ERR_UNKNOWN;
	}
}

const struct argp filter_argp = { .options = options, .parser = filter_option };
