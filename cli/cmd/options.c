// SPDX-License-Identifier: GPL-2.0
#include <limits.h>

#include "lib/clock.h"
#include "lib/text.h"
#include "options.h"

#define MAX_SECONDS	(366 * 24 * 3600ULL)

/* The keys of options that have no letter. */
enum { KEY_USAGE = 256, KEY_FIRST };

int options_finish(int status)
{
	if ((fflush(stdout) || ferror(stdout)) && !status) {
		diag_error("cannot write to standard output: %m");
		return EXIT_FAILURE;
	}
	return status;
}

/* ARGP_KEY_ARG is 0, which in an entry that has a name means that it has no letter. */
static int opt_key(const struct opt *opts, const struct opt *opt)
{
	return opt->key || !opt->name ? opt->key : KEY_FIRST + opt - opts;
}

static error_t options_take(int key, char *arg, struct argp_state *state)
{
	const struct opt *opts = state->input;

	if (key == 'h' || key == KEY_USAGE) {
		argp_state_help(state, stdout, key == KEY_USAGE ? ARGP_HELP_USAGE :
				ARGP_HELP_STD_HELP & ~ARGP_HELP_EXIT_OK);
		exit(options_finish(EXIT_SUCCESS));
	}
	for (const struct opt *opt = opts; opt->parse || opt->to; opt++) {
		if (key != opt_key(opts, opt))
			continue;
		if (opt->parse)
			return opt->parse(opt, arg);
		*(char ***)opt->to = state->argv + state->next;
		return 0;
	}
	return ARGP_ERR_UNKNOWN;
}

int options_parse(int argc, char **argv, const struct opt *opts, const char *args, const char *doc)
{
	struct argp argp = { .parser = options_take, .args_doc = args, .doc = doc };
	struct argp_option *list __free = NULL;
	static char name[32];
	unsigned int n = 0;

	for (const struct opt *opt = opts; opt->parse || opt->to; opt++)
		if (opt->name)
			*PUSH(list, n) = (struct argp_option){
				opt->name, opt_key(opts, opt), opt->arg, 0, opt->help, 0
			};
	*PUSH(list, n) = (struct argp_option){ "help", 'h', NULL, 0, "Show this help", -1 };
	*PUSH(list, n) = (struct argp_option){ "usage", KEY_USAGE, NULL, OPTION_HIDDEN, NULL, 0 };
	*PUSH(list, n) = (struct argp_option){ };
	argp.options = list;

	/* argp's messages begin with argv[0].  The exporter comes here again at each reload. */
	if (argv[0] != name)
		snprintf(name, sizeof(name), "pmcctl %s", argv[0]);
	argv[0] = name;
	diag_command = name;
	argp_err_exit_status = EXIT_USAGE;
	return argp_parse(&argp, argc, argv, ARGP_IN_ORDER | ARGP_NO_HELP, NULL, (void *)opts) ?
	       EXIT_USAGE : 0;
}

int opt_refuse(const struct opt *opt, const char *arg)
{
	if (opt->key)
		return diag_usage("-%c takes %s, not \"%s\"", opt->key, opt->takes, arg);
	return diag_usage("--%s takes %s, not \"%s\"", opt->name, opt->takes, arg);
}

int opt_flag(const struct opt *opt, char *arg)
{
	*(bool *)opt->to = true;
	return 0;
}

int opt_string(const struct opt *opt, char *arg)
{
	*(const char **)opt->to = arg;
	return 0;
}

int opt_number(const struct opt *opt, char *arg)
{
	__u64 *n = opt->to;

	return text_to_u64(arg, opt->most, n) && *n >= opt->least ? 0 : opt_refuse(opt, arg);
}

int opt_interval(const struct opt *opt, char *arg)
{
	__u64 *interval = opt->to;

	if (!text_to_u64(arg, MAX_SECONDS * 1000, interval) || !*interval)
		return diag_usage("-I takes whole milliseconds, from 1 to a year, not \"%s\"", arg);
	*interval *= NSEC_PER_MSEC;
	return 0;
}

int opt_seconds(const struct opt *opt, char *arg)
{
	char *end;
	double seconds = strtod(arg, &end), least = opt->least / 1e3;

	if (*end || end == arg || !(seconds >= least && seconds <= MAX_SECONDS))
		return diag_usage("--%s takes seconds, from %g to a year, not \"%s\"", opt->name,
				  least, arg);
	*(__u64 *)opt->to = (__u64)(seconds * 1000 + 0.5) * NSEC_PER_MSEC;
	return 0;
}

int opt_unexpected(const struct opt *opt, char *arg)
{
	return diag_usage("unexpected \"%s\": %s", arg, opt->help);
}

static int choice_check(const struct choice *choice)
{
	if (choice->n_gpus && choice->pid)
		return diag_usage("give either --gpu or --pid, not both");
	return 0;
}

int opt_gpu(const struct opt *opt, char *arg)
{
	struct choice *choice = opt->to;

	if (choice->n_gpus == CHOICE_MAX_LISTS)
		return diag_usage("--gpu is given more than %d times; it takes a list",
				  CHOICE_MAX_LISTS);
	choice->gpus[choice->n_gpus++] = arg;
	return choice_check(choice);
}

int opt_pid(const struct opt *opt, char *arg)
{
	struct choice *choice = opt->to;
	__u64 pid;

	if (!text_to_u64(arg, INT_MAX, &pid) || !pid)
		return opt_refuse(opt, arg);
	choice->pid = pid;
	return choice_check(choice);
}
