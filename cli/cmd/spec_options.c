// SPDX-License-Identifier: GPL-2.0
#include <string.h>

#include "spec_options.h"

enum { OPT_METRICS = 256, OPT_PACK, OPT_INDEX };

static const struct argp_option options[] = {
	{ "input", 'i', "SPEC", 0,
	  "Count a rocprof spec, as text, YAML or JSON (- is standard input), or one of the "
	  "presets that \"pmcctl list @\" shows", 0 },
	{ "events", 'e', "NAMES", 0,
	  "Count events and metrics, as in TCC_MISS[73],FETCH_SIZE; -i and -e may be repeated "
	  "and mixed", 0 },
	{ "metrics", OPT_METRICS, "FILE", 0,
	  "Read metrics of your own: lines of NAME = formula, or rocprof's definitions", 0 },
	{ "pack", OPT_PACK, NULL, 0, "Use the fewest passes, whatever the spec's lines", 0 },
	{ "index", OPT_INDEX, "flat|unit", 0,
	  "Take NAME[i] as instance i of the GPU, or as unit i of every XCC and shader engine", 0 },
	{ }
};

static error_t spec_option(int key, char *arg, struct argp_state *state)
{
	struct spec *spec = state->input;

	switch (key) {
	case 'i':
		return spec_read_input(spec, arg);
	case 'e':
		return spec_read_names(spec, arg);
	case OPT_METRICS:
		return spec_read_metrics(spec, arg);
	case OPT_PACK:
		spec->pack = true;
		return 0;
	case OPT_INDEX:
		if (strcasecmp(arg, "flat") && strcasecmp(arg, "unit"))
			return diag_usage("--index takes flat or unit, not \"%s\"", arg);
		spec->indexing = strcasecmp(arg, "flat") ? SPEC_INDEXING_UNIT : SPEC_INDEXING_FLAT;
		return 0;
	default:
		return ARGP_ERR_UNKNOWN;
	}
}

const struct argp spec_argp = { .options = options, .parser = spec_option };

int spec_options_finish(struct spec *spec, const char *fallback)
{
	if (spec->n_passes)
		return 0;
	if (!fallback)
		return diag_usage("say what to count, with -i SPEC, -i @PRESET or -e NAMES");
	return spec_read_input(spec, fallback) ? EXIT_USAGE : 0;
}
