// SPDX-License-Identifier: GPL-2.0
#include "spec_options.h"

int opt_spec(const struct opt *opt, char *arg)
{
	return opt->key == 'i' ? spec_read_input(opt->to, arg) : spec_read_names(opt->to, arg);
}

int opt_metrics(const struct opt *opt, char *arg)
{
	return spec_read_metrics(opt->to, arg);
}

int opt_index(const struct opt *opt, char *arg)
{
	struct spec *spec = opt->to;

	if (strcasecmp(arg, "flat") && strcasecmp(arg, "unit"))
		return opt_refuse(opt, arg);
	spec->indexing = strcasecmp(arg, "flat") ? SPEC_INDEXING_UNIT : SPEC_INDEXING_FLAT;
	return 0;
}

int spec_options_finish(struct spec *spec, const char *fallback)
{
	if (spec->n_passes)
		return 0;
	if (!fallback)
		return diag_usage("say what to count, with -i SPEC, -i @PRESET or -e NAMES");
	return spec_read_input(spec, fallback) ? EXIT_USAGE : 0;
}
