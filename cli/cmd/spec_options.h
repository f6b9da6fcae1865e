/* SPDX-License-Identifier: GPL-2.0 */
/* The options that say what to count. */
#ifndef PMCCTL_SPEC_OPTIONS_H
#define PMCCTL_SPEC_OPTIONS_H

#include "options.h"

opt_parser opt_spec, opt_metrics, opt_index;

/* They read their files and names into @spec.  Call spec_options_finish() after parsing. */
#define SPEC_OPTIONS(spec)								\
	OPT('i', "input", "SPEC", opt_spec, spec,					\
	    "Count a rocprof spec, as text, YAML or JSON (- is standard input), or one of the "	\
	    "presets that \"pmcctl list @\" shows"),					\
	OPT('e', "events", "NAMES", opt_spec, spec,					\
	    "Count events and metrics, as in TCC_MISS[73],FETCH_SIZE; -i and -e may be "	\
	    "repeated and mixed"),							\
	OPT(0, "metrics", "FILE", opt_metrics, spec,					\
	    "Read metrics of your own: lines of NAME = formula, or rocprof's definitions"),	\
	OPT_FLAG("pack", &(spec)->pack, "Use the fewest passes, whatever the spec's lines"),	\
	OPT(0, "index", "flat|unit", opt_index, spec,					\
	    "Take NAME[i] as instance i of the GPU, or as unit i of every XCC and shader engine", \
	    .takes = "flat or unit")

/* With neither -i nor -e, reads @fallback, such as "@monitor"; if that is NULL, it is an error. */
int spec_options_finish(struct spec *spec, const char *fallback);

#endif /* PMCCTL_SPEC_OPTIONS_H */
