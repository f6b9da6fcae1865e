/* SPDX-License-Identifier: GPL-2.0 */
/* Reading a command's options with argp, and the options that several commands have. */
#ifndef PMCCTL_OPTIONS_H
#define PMCCTL_OPTIONS_H

#include <argp.h>

#include "gpu/device.h"

/*
 * Adds -h and --help, which print and exit.  Options and arguments come in their order.
 * A parser reports a mistake with diag_usage(), and returns what that does.  Returns 0 or
 * EXIT_USAGE.
 */
int options_parse(const struct argp *argp, int argc, char **argv, void *input);

/* Flushes standard output.  Returns @status, or EXIT_FAILURE if output was lost. */
int options_finish(int status);

/* --gpu and --pid.  Its input is a struct choice. */
extern const struct argp device_argp;

/* The values of -I and --duration, in nanoseconds.  These return 0 or EXIT_USAGE. */
int options_interval(const char *text, __u64 *interval);
int options_seconds(const char *option, const char *text, double least, __u64 *time);

#endif /* PMCCTL_OPTIONS_H */
