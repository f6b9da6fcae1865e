// SPDX-License-Identifier: GPL-2.0
/* pmcctl run: its options, and the choice between a whole run and one per kernel. */
#include <string.h>

#include "commands.h"
#include "output/rows.h"
#include "run.h"
#include "spec_options.h"

struct run_options {
	struct run run;
	struct spec *spec;
	struct choice choice;
	struct rows_setup results;
	__u64 pass;			/* from 1; 0 is all */
	bool per_kernel;
};

static bool joins_passes(const struct run_options *o)
{
	return o->results.format == OUTPUT_ROCPROF || o->results.format == OUTPUT_ROCPROF_COMPUTE;
}

static int run_check_options(const struct run_options *o)
{
	const char *path = o->results.path ?: "";

	if (o->run.command && o->run.duration)
		return diag_usage("give either a command or --duration, not both");
	if (!o->run.command && !o->run.duration)
		return diag_usage("give a command to count, or --duration");
	if (o->results.format == OUTPUT_ROCPROF_COMPUTE && (!*path || !strcmp(path, "-")))
		return diag_usage("--format rocprof-compute writes a directory; name it with -o");
	if (o->run.choice.rotate && o->pass)
		return diag_usage("--rotate counts all passes, and --pass only one: drop one");
	if (o->run.choice.rotate && joins_passes(o))
		return diag_usage("this format needs all passes of each dispatch: drop --rotate");
	return 0;
}

static int run_take_format(const struct opt *opt, char *arg)
{
	return output_parse_format(arg, opt->to);
}

static int run_take_timestamp(const struct opt *opt, char *arg)
{
	return strcmp(arg, "on") && strcmp(arg, "off") ? opt_refuse(opt, arg) : 0;
}

static int run_read_options(struct run_options *o, int argc, char **argv)
{
	const struct opt opts[] = {
		OPT_STRING('o', "output", "FILE", &o->results.path, "Write here; %h is the host, "
			   "%p the pid, %rank% the rank and %q{VAR} a variable"),
		OPT(0, "format", "FORMAT", run_take_format, &o->results.format,
		    "Write table, csv, json, rocprof, rocprofv3 or rocprof-compute; by default a "
		    "table on a terminal, json to a .json file and csv elsewhere"),
		OPT_INTERVAL(&o->run.interval, "Give the counts of every MS milliseconds"),
		OPT_SECONDS("duration", &o->run.duration, 1,
			    "With no command, count each pass for S seconds"),
		OPT_FLAG("per-kernel", &o->per_kernel, "Give the counts of each dispatch; "
			 "filters and the rocprof formats imply it"),
		OPT_FLAG("rotate", &o->run.choice.rotate, "Run the command once, and give "
			 "each kernel's dispatches the passes in turn"),
		OPT_NUMBER(0, "pass", "N", &o->pass, 1, SPEC_MAX_PASSES,
			   "the number of a pass, from 1",
			   "Run only pass N, as \"pmcctl plan\" numbers them"),
		OPT(0, "timestamp", "on|off", run_take_timestamp, NULL,
		    "Accepted as in rocprof; the time columns are always written",
		    .takes = "on or off"),
		SPEC_OPTIONS(o->spec),
		DEVICE_OPTIONS(&o->choice),
		RUN_OPTIONS(&o->run),
		{ }
	};

	return options_parse(argc, argv, opts, "-- COMMAND...\n--duration S",
			     "Counts what -i or -e names, on the command's GPUs, while the command "
			     "runs.  Each pass is one run of the command.") ?:
	       run_check_options(o) ?: spec_options_finish(o->spec, NULL);
}

static int run_choose_mode(struct run_options *o)
{
	const char *cause;

	if (o->per_kernel)
		cause = "--per-kernel";
	else if (o->run.choice.rotate)
		cause = "--rotate";
	else if (choice_is_narrow(&o->run.choice))
		cause = "a choice of dispatches";
	else if (joins_passes(o) || o->results.format == OUTPUT_ROCPROFV3)
		cause = "this format";
	else if (spec_has_filter(o->spec))
		cause = "the spec's kernel or range filter";
	else
		return 0;

	o->per_kernel = true;
	if (o->run.duration)
		return diag_usage("%s needs a command: dispatches are seen only inside one", cause);
	if (o->run.interval)
		return diag_usage("%s gives rows by dispatch, and -I by time: drop one", cause);
	return 0;
}

/* Passes that are joined, or that share a run, must choose the same dispatches. */
static int run_check_filters(const struct run_options *o, const struct plan *plan)
{
	for (unsigned int pass = 1; pass < plan->n_passes; pass++) {
		if (filter_equal(plan->passes[pass].filter, plan->passes[0].filter))
			continue;
		diag_error_at(&plan->passes[pass].at,
			      "%s joins passes, but this one chooses other dispatches than the first",
			      o->run.choice.rotate ? "--rotate" : "this format");
		return diag_hint("give all jobs the same filters, or %s",
				 o->run.choice.rotate ? "drop --rotate" : "use --format rocprofv3");
	}
	return 0;
}

static int run_plan(struct run_options *o)
{
	const struct spec_pass *first = o->spec->passes;
	struct meters *meters = &o->run.meters;
	int status;

	status = meters_open(meters, &o->choice, o->spec, o->per_kernel ? COVERAGE_DISPATCH :
			     o->run.command ? COVERAGE_COMMAND : COVERAGE_EVERYONE, false);
	if (status)
		return status;
	if (o->pass > meters->n_passes)
		return diag_usage("there is no pass %llu: this takes %u", o->pass,
				  meters->n_passes);

	/* The totals are right only if they have all of the preset, and nothing else. */
	o->results.roofline = strcasestr(first->preset ?: "", "roofline") &&
			      o->spec->n_passes == 1 && (!o->pass || meters->n_passes == 1);
	o->results.meters = meters;
	o->results.rotates = o->run.choice.rotate;
	if (o->pass)
		meters_keep_pass(meters, o->pass - 1);
	if ((joins_passes(o) || o->run.choice.rotate) && run_check_filters(o, meters->each->plan))
		return EXIT_USAGE;
	return o->per_kernel && session_check_per_kernel(meters) ? EXIT_FAILURE : 0;
}

static int run_and_write(struct run_options *o)
{
	struct run *run = &o->run;
	int status, err;

	if (o->per_kernel)
		run->sink = rows_open(&o->results);
	else
		run->output = output_open(o->results.format, o->results.path);
	if (!run->sink && !run->output)
		return EXIT_FAILURE;

	status = run_passes(run);
	err = run->sink ? run->sink->close(run->sink, !status) : output_close(run->output);
	return status ?: err ? EXIT_FAILURE : EXIT_SUCCESS;
}

int cmd_run(int argc, char **argv)
{
	struct spec spec __cleanup(spec_release) = { };
	struct run_options o = { .spec = &spec, .run.patience = RUN_DEFAULT_WAIT * NSEC_PER_SEC };

	return run_finish(&o.run, run_read_options(&o, argc, argv) ?: run_choose_mode(&o) ?:
				  run_plan(&o) ?: run_and_write(&o));
}
