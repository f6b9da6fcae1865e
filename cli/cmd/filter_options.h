/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMCCTL_FILTER_OPTIONS_H
#define PMCCTL_FILTER_OPTIONS_H

#include "dispatch/choice.h"
#include "options.h"

/* -k, --skip, --count and --region.  Its input is a struct dispatch_choice. */
extern const struct argp filter_argp;

#endif /* PMCCTL_FILTER_OPTIONS_H */
