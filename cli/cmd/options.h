/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A command's options are a table that says where each value goes, as in perf.  argp reads
 * them, and writes the help.  Everything here returns 0 or, after a message, EXIT_USAGE.
 */
#ifndef PMCCTL_OPTIONS_H
#define PMCCTL_OPTIONS_H

#include <argp.h>

#include "gpu/device.h"

struct opt {
	int key;			/* a letter, or 0 if it has only a long name */
	const char *name, *arg;		/* @arg is what the help calls its value, if it has one */
	int (*parse)(const struct opt *opt, char *arg);
	void *to;
	const char *help;
	__u64 least, most;		/* of a number */
	const char *takes;		/* the same in words */
};

/*
 * @opts ends with { }.  Adds -h and --help, which print and exit.  Options and arguments
 * are taken in their order.  @args and @doc are argp's args_doc and doc.
 */
int options_parse(int argc, char **argv, const struct opt *opts, const char *args, const char *doc);

/* Flushes standard output.  Returns @status, or EXIT_FAILURE if output was lost. */
int options_finish(int status);

/* Says that @arg is not what the option takes. */
int opt_refuse(const struct opt *opt, const char *arg);

typedef int opt_parser(const struct opt *opt, char *arg);
opt_parser opt_flag, opt_string, opt_number, opt_seconds, opt_interval, opt_unexpected, opt_gpu,
	opt_pid;

/* The compound literals have the compiler check the type of each @to. */
#define OPT(letter, ...)	{ .key = letter, __VA_ARGS__ }
#define OPT_FLAG(name, to, help)		OPT(0, name, NULL, opt_flag, (bool *){ to }, help)
#define OPT_STRING(key, name, arg, to, help) \
	OPT(key, name, arg, opt_string, (const char **){ to }, help)
#define OPT_NUMBER(key, name, arg, to, least, most, takes, help) \
	OPT(key, name, arg, opt_number, (__u64 *){ to }, help, least, most, takes)
/* These two give nanoseconds. */
#define OPT_SECONDS(name, to, least_ms, help) \
	OPT(0, name, "S", opt_seconds, (__u64 *){ to }, help, least_ms)
#define OPT_INTERVAL(to, help)	OPT('I', "interval", "MS", opt_interval, (__u64 *){ to }, help)

/* What is no option: a command with its own options, words one by one, or a mistake. */
#define OPT_COMMAND(argv)	OPT(ARGP_KEY_ARGS, .to = (char ***){ argv })
#define OPT_WORDS(parser, data)	OPT(ARGP_KEY_ARG, .parse = parser, data)
#define OPT_NO_WORDS(why)	OPT(ARGP_KEY_ARG, .parse = opt_unexpected, .help = why)

#define DEVICE_OPTIONS(to)								\
	OPT(0, "gpu", "GPU,...", opt_gpu, (struct choice *){ to },			\
	    "Use these GPUs, by the number in their PMUs' names, by PCI address, or \"all\""),	\
	OPT(0, "pid", "PID", opt_pid, to, "Use the GPUs on which this process has queues", \
	    .takes = "a process id")

#endif /* PMCCTL_OPTIONS_H */
