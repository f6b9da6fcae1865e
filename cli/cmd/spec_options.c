// SPDX-License-Identifier: GPL-2.0
#include <string.h>

#include "spec_options.h"

const char what_help[] =
	"  -i, --input SPEC     a rocprof spec as text, YAML or JSON; - is standard input\n"
	"  -i @PRESET           a preset, of those that \"pmcctl list @\" shows\n"
	"  -e, --events NAMES   events and metrics, as in TCC_MISS[73],TCC_REQ[*],FETCH_SIZE\n"
	"      --metrics FILE   metrics of your own, as lines of NAME = formula\n"
	"      --pack           use the fewest passes, whatever the spec's lines\n"
	"      --index flat|unit\n"
	"                       NAME[i] is instance i of the GPU, or unit i of every XCC and SE\n";

static int what_append(const char **list, unsigned int *n, const char *command, const char *option)
{
	if (*n == WHAT_MAX_REPEATS)
		return diag_usage(command, "%s is given more than %d times", option,
				  WHAT_MAX_REPEATS);
	list[(*n)++] = optarg;
	return 0;
}

static int what_take(struct what *what, const char *command, int opt, char **argv)
{
	switch (opt) {
	case 'i':
		if (what->input)
			return diag_usage(command, "-i is given twice");
		what->input = optarg;
		return 0;
	case 'e':
		return what_append(what->events, &what->n_events, command, "-e");
	case WHAT_OPT_METRICS:
		return what_append(what->metrics, &what->n_metrics, command, "--metrics");
	case WHAT_OPT_PACK:
		what->pack = true;
		return 0;
	case WHAT_OPT_INDEX:
		if (!strcasecmp(optarg, "flat"))
			what->reading = SPEC_READING_FLAT;
		else if (!strcasecmp(optarg, "unit"))
			what->reading = SPEC_READING_UNIT;
		else
			return diag_usage(command, "--index takes flat or unit, not \"%s\"", optarg);
		return 0;
	default:
		return diag_bad_option(command, opt, argv);
	}
}

int what_option(struct what *what, const char *command, int opt, char **argv)
{
	return what_take(what, command, opt, argv) ? -1 : 0;
}

static int what_read(const struct what *what, const char *input, struct spec *spec)
{
	for (unsigned int i = 0; i < what->n_metrics; i++)
		if (spec_read_metrics(spec, what->metrics[i]))
			return -1;
	for (unsigned int i = 0; i < what->n_events; i++)
		if (spec_read_names(spec, what->events[i]))
			return -1;

	if (what->n_events)
		spec->reading = spec->reading ?: SPEC_READING_FLAT;
	else if (*input == '@')
		spec->preset = pool_strdup(&spec->pool, input + 1);
	else
		return spec_read_file(spec, input);
	return 0;
}

struct spec *what_load(const struct what *what, const char *command, const char *fallback)
{
	const char *input = what->input ?: fallback;
	struct spec *spec;

	if (what->input && what->n_events) {
		diag_usage(command, "give either -i or -e, not both");
		return NULL;
	}
	if (!input && !what->n_events) {
		diag_usage(command, "say what to count, with -i SPEC, -i @PRESET or -e NAMES");
		return NULL;
	}

	spec = spec_new();
	spec->reading = what->reading;
	spec->pack = what->pack;
	if (what_read(what, input, spec)) {
		spec_free(spec);
		return NULL;
	}
	return spec;
}
