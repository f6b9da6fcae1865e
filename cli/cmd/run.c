// SPDX-License-Identifier: GPL-2.0
/* pmcctl run: count a command, or a stretch of time, once for each pass. */
#include <string.h>
#include <unistd.h>

#include "commands.h"
#include "count/meters.h"
#include "gpu/explain.h"
#include "lib/signals.h"
#include "lib/text.h"
#include "lib/wait.h"
#include "output/rows.h"
#include "spec_options.h"

enum {
	OPT_FORMAT = 256,
	OPT_DURATION,
	OPT_PER_KERNEL,
	OPT_TIMESTAMP,
};

struct run_options {
	struct what what;
	struct choice choice;
	enum output_format format;
	const char *path;
	__u64 interval, duration;	/* nanoseconds; 0 if not given */
	bool per_kernel, help;
	char **command;			/* or NULL */
};

struct run {
	const struct run_options *options;
	struct meters meters;
	struct output *output;		/* NULL per kernel, where the session writes */
	bool broken;			/* a sample or a write failed, and has been reported */
};

static void run_usage(void)
{
	fputs("usage: pmcctl run (-i SPEC | -e NAMES) [OPTION]... (-- COMMAND... | --duration S)\n\n"
	      "Counts everything on the command's GPUs while it runs.  Each pass of the spec\n"
	      "is one run of the command.\n\n", stdout);
	fputs(what_help, stdout);
	fputs(select_help, stdout);
	fputs("  -o, --output FILE    write here; %h is the host, %p the pid, %q{VAR} a variable\n"
	      "      --format FORMAT  table, csv, json, rocprof or rocprofv3; by default a\n"
	      "                       table on a terminal, and csv elsewhere\n"
	      "  -I, --interval MS    give the counts of every MS milliseconds\n"
	      "      --duration S     with no command: count each pass for S seconds\n"
	      "      --per-kernel     give the counts of each dispatch; implied by kernel:,\n"
	      "                       range: and the rocprof formats\n", stdout);
}

static int run_option(struct run_options *o, int opt, char **argv)
{
	switch (opt) {
	case 'h':
		o->help = true;
		return 0;
	case 'o':
		o->path = optarg;
		return 0;
	case 'I':
		return pace_parse_interval("run", optarg, &o->interval);
	case OPT_DURATION:
		return pace_parse_duration("run", optarg, &o->duration);
	case OPT_FORMAT:
		return output_parse_format(optarg, &o->format);
	case OPT_PER_KERNEL:
		o->per_kernel = true;
		return 0;
	case OPT_TIMESTAMP:
		/* rocprof's, for command lines that are carried over.  The columns are always there. */
		if (strcmp(optarg, "on") && strcmp(optarg, "off"))
			return diag_usage("run", "--timestamp takes on or off, not \"%s\"", optarg);
		return 0;
	default:
		return select_option(&o->choice, opt) ? 0 : what_option(&o->what, "run", opt, argv);
	}
}

static int run_parse(struct run_options *o, int argc, char **argv)
{
	static const struct option options[] = {
		WHAT_LONG_OPTIONS,
		SELECT_LONG_OPTIONS,
		{ "output", required_argument, NULL, 'o' },
		{ "format", required_argument, NULL, OPT_FORMAT },
		{ "interval", required_argument, NULL, 'I' },
		{ "duration", required_argument, NULL, OPT_DURATION },
		{ "per-kernel", no_argument, NULL, OPT_PER_KERNEL },
		{ "timestamp", required_argument, NULL, OPT_TIMESTAMP },
		{ "help", no_argument, NULL, 'h' },
		{ }
	};
	int opt;

	while ((opt = getopt_long(argc, argv, "+:ho:I:" WHAT_SHORT_OPTIONS, options, NULL)) != -1)
		if (run_option(o, opt, argv))
			return EXIT_USAGE;
	if (o->help)
		return 0;

	o->command = optind < argc ? argv + optind : NULL;
	if (o->command && o->duration)
		return diag_usage("run", "give either a command or --duration, not both");
	if (!o->command && !o->duration)
		return diag_usage("run", "give a command to count, or --duration");
	return 0;
}

static int run_choose_mode(struct run_options *o, const struct spec *spec)
{
	const char *cause;

	if (o->per_kernel)
		cause = "--per-kernel";
	else if (o->format == OUTPUT_ROCPROF || o->format == OUTPUT_ROCPROFV3)
		cause = "this format";
	else if (spec_has_filter(spec))
		cause = "the spec's kernel or range filter";
	else
		return 0;

	o->per_kernel = true;
	if (o->duration)
		return diag_usage("run", "%s needs a command: dispatches are seen only inside one",
				  cause);
	if (o->interval)
		return diag_usage("run", "%s gives rows by dispatch, and -I by time: drop one", cause);
	return 0;
}

/* The values will say so too, but only after a run that may be long. */
static void run_warn_not_counting(struct meters *meters)
{
	for (unsigned int i = 0; i < meters->n; i++) {
		const struct group *group = meters->each[i].group;
		struct gpu gpu;
		char *state;

		if (!group || !group->n_events || group->state == AMDGPU_PMC_STATE_COUNTING ||
		    (i && meters->devices[i].gpu == meters->devices[i - 1].gpu) ||
		    client_get_gpu(meters->machine.client, meters->devices[i].gpu->number, &gpu))
			continue;
		state = explain_state(&gpu);
		diag_warn("GPU %u is %s; nothing is counted until that ends", gpu.number, state);
		free(state);
	}
}

static void run_report(struct run *run, const char *remark)
{
	struct meters *meters = &run->meters;
	struct pool pool = { };

	if (run->broken || !run->output)
		return;
	if (meters_sample(meters)) {
		run->broken = true;
		return;
	}

	for (unsigned int i = 0; i < meters->n; i++) {
		const struct meter *meter = &meters->each[i];
		struct record *records = meter->pass ? meters_records(meters, i, &pool, remark) : NULL;

		for (unsigned int v = 0; records && v < meter->pass->n_values; v++) {
			if (run->options->interval)
				records[v].time = (meter->group->latched - meter->began) / NSEC_PER_SEC;
			output_put(run->output, &records[v]);
		}
	}
	run->broken = output_flush(run->output);
	session_restart_notes(meters->session);
	pool_free(&pool);
}

/* Returns when the pass is over.  A command is never cut short by trouble of our own. */
static void run_intervals(struct run *run, struct child *child)
{
	const struct run_options *o = run->options;
	__u64 start = group_now(), end = o->duration ? start + o->duration : PACE_NEVER;

	while (child || !run->broken) {
		__u64 tick = o->interval ? pace_next(start, o->interval) : PACE_NEVER;

		if (!pace_wait(MIN(tick, end), run->meters.session, child) || tick >= end)
			return;
		run_report(run, NULL);
	}
}

/* Why the pass may not have seen all the work, or NULL.  Free it. */
static char *run_describe_end(const struct child *child)
{
	if (signals_stop())
		return xasprintf("interrupted");
	if (child->signal)
		return xasprintf("the command was ended by signal %d (%s)", child->signal,
				 strsignal(child->signal));
	if (child->status)
		return xasprintf("the command exited with status %d", child->status);
	return NULL;
}

/* Returns an exit status. */
static int run_count(struct run *run, unsigned int pass)
{
	char **command = run->options->command, *remark;
	unsigned int n_passes = run->meters.n_passes;
	struct child child = { };

	if (meters_baseline(&run->meters))
		return EXIT_FAILURE;
	run_warn_not_counting(&run->meters);
	if (command && child_start(&child, command, run->meters.session))
		return child.status;

	run_intervals(run, command ? &child : NULL);
	remark = run_describe_end(&child);
	run_report(run, remark);
	if (remark && n_passes > 1)
		diag_error("stopping after pass %u of %u: %s", pass + 1, n_passes, remark);
	free(remark);

	if (child.status)
		return child.status;
	if (signals_stop())
		return EXIT_SIGNAL(signals_stop());
	return run->broken ? EXIT_FAILURE : EXIT_SUCCESS;
}

static int run_pass(struct run *run, unsigned int pass)
{
	struct meters *meters = &run->meters;
	int status = EXIT_FAILURE;

	/* A line of its own each time, since the command shares the terminal. */
	if (meters->n_passes > 1 && isatty(STDERR_FILENO))
		fprintf(stderr, "pmcctl: pass %u of %u\n", pass + 1, meters->n_passes);

	if (meters_open_pass(meters, pass, AMDGPU_PMC_CLASS_PINNED))
		return EXIT_FAILURE;
	/* Opening takes a while, and a command that starts now would miss the signal. */
	if (!pace_wait(0, NULL, NULL)) {
		diag_error("interrupted before pass %u", pass + 1);
		status = EXIT_SIGNAL(signals_stop());
	} else if (!session_begin_pass(meters->session, pass)) {
		status = run_count(run, pass);
		if (session_end_pass(meters->session) && !status)
			status = EXIT_FAILURE;
	}
	meters_close_pass(meters);
	return status;
}

static int run_passes(struct run *run, const struct spec *spec)
{
	const struct run_options *o = run->options;
	struct session_setup setup = meters_session_setup(&run->meters);
	int status = EXIT_SUCCESS;

	if (o->format == OUTPUT_ROCPROF && rocprof_check_filters(setup.devices[0].plan))
		return EXIT_USAGE;

	setup.has_command = o->command;
	setup.per_kernel = o->per_kernel;
	setup.format = o->format;
	setup.path = o->path;
	setup.preset = spec->preset;
	run->meters.session = session_new(&setup);
	if (!run->meters.session)
		return EXIT_FAILURE;

	if (!o->per_kernel) {
		run->output = output_open(o->format, o->path);
		status = run->output ? EXIT_SUCCESS : EXIT_FAILURE;
	}
	if (!status && signals_catch() < 0)
		status = EXIT_FAILURE;
	for (unsigned int pass = 0; pass < run->meters.n_passes && !status; pass++)
		status = run_pass(run, pass);

	if (session_close(run->meters.session, !status) && !status)
		status = EXIT_FAILURE;
	if (output_close(run->output) && !status)
		status = EXIT_FAILURE;
	return status;
}

int cmd_run(int argc, char **argv)
{
	struct run_options options = { };
	struct run run = { .options = &options };
	int status = run_parse(&options, argc, argv);
	struct spec *spec;

	if (status)
		return status;
	if (options.help) {
		run_usage();
		return EXIT_SUCCESS;
	}

	spec = what_load(&options.what, "run", NULL);
	if (!spec)
		return EXIT_USAGE;
	status = run_choose_mode(&options, spec) ?:
		 meters_open(&run.meters, &options.choice, spec, false) ?:
		 run_passes(&run, spec);
	meters_close(&run.meters);
	spec_free(spec);
	return status;
}
