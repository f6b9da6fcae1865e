// SPDX-License-Identifier: GPL-2.0
#include <limits.h>

#include "lib/clock.h"
#include "lib/text.h"
#include "options.h"

#define MAX_SECONDS	(366 * 24 * 3600ULL)

enum { OPT_USAGE = 256, OPT_GPU, OPT_PID };

int options_finish(int status)
{
	if ((fflush(stdout) || ferror(stdout)) && !status) {
		diag_error("cannot write to standard output: %m");
		return EXIT_FAILURE;
	}
	return status;
}

static error_t help_option(int key, char *arg, struct argp_state *state)
{
	if (key == ARGP_KEY_INIT)
		state->child_inputs[0] = state->input;
	if (key != 'h' && key != OPT_USAGE)
		return ARGP_ERR_UNKNOWN;
	argp_state_help(state, stdout,
			key == 'h' ? ARGP_HELP_STD_HELP & ~ARGP_HELP_EXIT_OK : ARGP_HELP_USAGE);
	exit(options_finish(EXIT_SUCCESS));
}

int options_parse(const struct argp *argp, int argc, char **argv, void *input)
{
	static const struct argp_option options[] = {
		{ "help", 'h', NULL, 0, "Show this help", -1 },
		{ "usage", OPT_USAGE, NULL, OPTION_HIDDEN, NULL, 0 },
		{ }
	};
	const struct argp_child children[] = { { .argp = argp }, { } };
	const struct argp with_help = { .options = options, .parser = help_option,
					.children = children };
	static char name[32];

	/* argp's messages begin with argv[0]. */
	snprintf(name, sizeof(name), "pmcctl %s", argv[0]);
	argv[0] = name;
	diag_command = name;
	argp_err_exit_status = EXIT_USAGE;
	return argp_parse(&with_help, argc, argv, ARGP_IN_ORDER | ARGP_NO_HELP, NULL, input) ?
	       EXIT_USAGE : 0;
}

static error_t device_option(int key, char *arg, struct argp_state *state)
{
	struct choice *choice = state->input;
	__u64 pid;

	if (key == OPT_GPU) {
		if (choice->n_gpus == CHOICE_MAX_LISTS)
			return diag_usage("--gpu is given more than %d times; it takes a list",
					  CHOICE_MAX_LISTS);
		choice->gpus[choice->n_gpus++] = arg;
	} else if (key == OPT_PID) {
		if (!text_to_u64(arg, INT_MAX, &pid) || !pid)
			return diag_usage("--pid takes a process id, not \"%s\"", arg);
		choice->pid = pid;
	} else {
		return ARGP_ERR_UNKNOWN;
	}
	if (choice->n_gpus && choice->pid)
		return diag_usage("give either --gpu or --pid, not both");
	return 0;
}

static const struct argp_option device_options[] = {
	{ "gpu", OPT_GPU, "GPU,...", 0,
	  "Use these GPUs, by the number in their PMUs' names, by PCI address, or \"all\"", 0 },
	{ "pid", OPT_PID, "PID", 0, "Use the GPUs on which this process has queues", 0 },
	{ }
};

const struct argp device_argp = { .options = device_options, .parser = device_option };

int options_interval(const char *text, __u64 *interval)
{
	if (!text_to_u64(text, MAX_SECONDS * 1000, interval) || !*interval)
		return diag_usage("-I takes whole milliseconds, from 1 to a year, not \"%s\"",
				  text);
	*interval *= NSEC_PER_MSEC;
	return 0;
}

int options_seconds(const char *option, const char *text, double least, __u64 *time)
{
	char *end;
	double seconds = strtod(text, &end);

	if (*end || end == text || !(seconds >= least && seconds <= MAX_SECONDS))
		return diag_usage("%s takes seconds, from %g to a year, not \"%s\"", option, least,
				  text);
	*time = (__u64)(seconds * 1000 + 0.5) * NSEC_PER_MSEC;
	return 0;
}
