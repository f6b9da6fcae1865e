// SPDX-License-Identifier: GPL-2.0
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "cmd/commands.h"
#include "cmd/options.h"
#include "doctor.h"
#include "lib/text.h"
#include "lib/wait.h"
#include "parameter.h"

#define MAX_SOAK_SECONDS	86400

static const struct {
	const char *name;
	void (*run)(struct doctor *d);	/* NULL for the one that always runs */
} stages[] = {
	{ "setup", NULL },
	{ "clocks", doctor_clocks },
	{ "width", doctor_width },
	{ "work", doctor_work },
	{ "hbm", doctor_hbm },
	{ "packets", doctor_packets },
	{ "rocprofv3", doctor_compare },
};

enum { OPT_ONLY = 0x100, OPT_SOAK };

struct doctor_options {
	struct doctor doctor;
	struct choice choice;
	const char *path;
	unsigned int stages;		/* a bit for each; 0 is all */
};

void doctor_wait(unsigned int ms)
{
	wait_until(clock_now() + ms * NSEC_PER_MSEC, NULL, NULL);
}

bool doctor_run(struct doctor *d, const char * const *prefix)
{
	struct pool pool = { };
	struct child child;
	unsigned int n = 0;
	char **argv = NULL;

	if (d->command_status || signals_stop())
		return false;

	while (*prefix)
		*POOL_PUSH(&pool, argv, n) = (char *)*prefix++;
	for (char **word = d->command; *word; word++)
		*POOL_PUSH(&pool, argv, n) = *word;
	*POOL_PUSH(&pool, argv, n) = NULL;

	d->command_status = child_start(&child, argv, NULL) ? child.status :
			    wait_for_child(&child, NULL);
	pool_free(&pool);
	return !d->command_status;
}

static int parse_stages(char *list, unsigned int *mask)
{
	while (list) {
		const char *name = text_trim(strsep(&list, ","));
		size_t i = 0;

		while (i < ARRAY_SIZE(stages) && strcasecmp(name, stages[i].name))
			i++;
		if (i == ARRAY_SIZE(stages))
			return diag_usage("there is no stage \"%s\"", name);
		*mask |= 1u << i;
	}
	return 0;
}

/* The command inherits standard error as its output, which keeps its words out of the report. */
static FILE *open_report(const char *path)
{
	FILE *out = path ? fopen(path, "we") : fdopen(fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 3), "w");

	if (out)
		dup2(STDERR_FILENO, STDOUT_FILENO);
	else
		diag_error("cannot write to %s: %m", path ?: "standard output");
	return out;
}

static int examine(struct doctor *d, const struct choice *choice, unsigned int mask)
{
	int status;

	report_begin(d);
	status = doctor_setup(d, choice);
	if (status)
		return status;

	for (size_t i = 0; i < ARRAY_SIZE(stages) && d->n_gpus && !signals_stop(); i++)
		if (stages[i].run && (!mask || mask & 1u << i))
			stages[i].run(d);
	parameters_restore();
	if (signals_stop())
		return EXIT_SIGNAL(signals_stop());

	doctor_findings(d);
	if (d->command_status) {
		report(d, NULL, VERDICT_FAIL, "command", "it ended with status %d", d->command_status);
		report_cure(d, "give a command that succeeds each time it is run");
	}
	report_end(d);
	return d->command_status ?: d->failures ? EXIT_FAILURE : EXIT_SUCCESS;
}

static error_t doctor_option(int key, char *arg, struct argp_state *state)
{
	struct doctor_options *o = state->input;
	__u64 soak;

	switch (key) {
	case ARGP_KEY_INIT:
		state->child_inputs[0] = &o->choice;
		return 0;
	case 'o':
		o->path = strcmp(arg, "-") ? arg : NULL;
		return 0;
	case OPT_ONLY:
		return parse_stages(arg, &o->stages);
	case OPT_SOAK:
		if (!text_to_u64(arg, MAX_SOAK_SECONDS, &soak) || !soak)
			return diag_usage("--soak takes 1 to %d seconds, not \"%s\"",
					  MAX_SOAK_SECONDS, arg);
		o->doctor.soak = soak;
		return 0;
	case ARGP_KEY_ARGS:
		o->doctor.command = state->argv + state->next;
		return 0;
	default:
		return ARGP_ERR_UNKNOWN;
	}
}

static const struct argp_option options[] = {
	{ "output", 'o', "FILE", 0, "Write the report there", 0 },
	{ "only", OPT_ONLY, "STAGE,...", 0,
	  "Run only these of setup, clocks, width, work, hbm, packets and rocprofv3", 0 },
	{ "soak", OPT_SOAK, "SECONDS", 0, "Let counters run this long, to test their upper bits",
	  0 },
	{ }
};

static const struct argp_child children[] = { { .argp = &device_argp }, { } };

static const struct argp doctor_argp = {
	.options = options,
	.parser = doctor_option,
	.args_doc = "[-- COMMAND...]",
	.doc = "Checks the set-up, tests the GPUs' counters, and writes a report to attach to a "
	       "bug.  COMMAND, a short GPU program, is run several times.  Root can test more.",
	.children = children,
};

int cmd_doctor(int argc, char **argv)
{
	struct doctor_options o = { };
	struct doctor *d = &o.doctor;
	int status;

	if (options_parse(&doctor_argp, argc, argv, &o))
		return EXIT_USAGE;

	/* A signal must not end us while a parameter of the module is changed. */
	if (signals_catch() < 0)
		return EXIT_FAILURE;
	d->out = open_report(o.path);
	if (!d->out)
		return EXIT_FAILURE;

	status = examine(d, &o.choice, o.stages);
	if (ferror(d->out) | fclose(d->out)) {
		diag_error("cannot write the report to %s", o.path ?: "standard output");
		status = status ?: EXIT_FAILURE;
	}
	machine_close(&d->machine);
	free(d->gpus);
	return status;
}
