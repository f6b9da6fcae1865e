/* SPDX-License-Identifier: GPL-2.0 */
/* The options that say what to count: -i, -e, --metrics, --pack and --index. */
#ifndef PMCCTL_SPEC_OPTIONS_H
#define PMCCTL_SPEC_OPTIONS_H

#include "options.h"

/*
 * Its input is a spec from spec_new(), which it reads the options' files and names into.
 * Call spec_options_finish() after parsing.
 */
extern const struct argp spec_argp;

/*
 * With neither -i nor -e, reads @fallback, such as "@monitor"; if that is NULL, it is an
 * error.  Returns 0 or EXIT_USAGE.
 */
int spec_options_finish(struct spec *spec, const char *fallback);

#endif /* PMCCTL_SPEC_OPTIONS_H */
