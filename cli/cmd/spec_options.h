/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The options that say what to count, for every command that takes them:
 *
 *	struct what what = { };
 *
 *	while ((opt = getopt_long(argc, argv, "+:" WHAT_SHORT_OPTIONS, options, NULL)) != -1)
 *		switch (opt) {
 *		...
 *		default:
 *			if (what_option(&what, "run", opt, argv))
 *				return EXIT_USAGE;
 *		}
 *	spec = what_load(&what, "run", NULL);
 */
#ifndef PMCCTL_SPEC_OPTIONS_H
#define PMCCTL_SPEC_OPTIONS_H

#include <getopt.h>

#include "spec/spec.h"

#define WHAT_MAX_REPEATS	256

/* A command's own long options may have any value below these. */
enum {
	WHAT_OPT_PACK = 0x1000,
	WHAT_OPT_INDEX,
	WHAT_OPT_METRICS,
};

#define WHAT_SHORT_OPTIONS	"i:e:"
#define WHAT_LONG_OPTIONS					\
	{ "input", required_argument, NULL, 'i' },		\
	{ "events", required_argument, NULL, 'e' },		\
	{ "pack", no_argument, NULL, WHAT_OPT_PACK },		\
	{ "index", required_argument, NULL, WHAT_OPT_INDEX },	\
	{ "metrics", required_argument, NULL, WHAT_OPT_METRICS }

/* Their lines of --help. */
extern const char what_help[];

struct what {
	const char *input;
	const char *events[WHAT_MAX_REPEATS];
	const char *metrics[WHAT_MAX_REPEATS];
	unsigned int n_events, n_metrics;
	enum spec_reading reading;
	bool pack;
};

/* Takes what getopt_long() returned.  Any other option is reported as a mistake. */
int what_option(struct what *what, const char *command, int opt, char **argv);

/*
 * Reads the spec.  With neither -i nor -e, that is @fallback, such as "@monitor",
 * or else an error.  After NULL, exit with EXIT_USAGE.
 */
struct spec *what_load(const struct what *what, const char *command, const char *fallback);

#endif /* PMCCTL_SPEC_OPTIONS_H */
