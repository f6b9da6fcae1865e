// SPDX-License-Identifier: GPL-2.0
/* pmcctl report: verdicts, or a timeline, from saved results. */
#include <string.h>

#include "commands.h"
#include "output/report.h"
#include "output/trace.h"
#include "saved_options.h"

enum { OPT_FORMAT = 256, OPT_TOP };

struct report_options {
	struct saved_options saved;
	char **paths;
	unsigned int n_paths, top;
	bool trace;
};

static const struct argp_option options[] = {
	{ "format", OPT_FORMAT, "FORMAT", 0,
	  "Write table (the default), csv, json, or trace, which is a timeline for Perfetto", 0 },
	{ "top", OPT_TOP, "N", 0, "Give details of the N longest kernels, or of all; by default 10",
	  0 },
	{ }
};

static error_t report_option(int key, char *arg, struct argp_state *state)
{
	struct report_options *o = state->input;

	switch (key) {
	case ARGP_KEY_INIT:
		state->child_inputs[0] = &o->saved;
		return 0;
	case OPT_FORMAT:
		o->trace = !strcasecmp(arg, "trace");
		return report_parse_format(o->trace ? "table" : arg, "table, csv, json or trace",
					   &o->saved.format);
	case OPT_TOP:
		return report_parse_top(arg, &o->top);
	case ARGP_KEY_ARG:
		*POOL_PUSH(&o->saved.pool, o->paths, o->n_paths) = arg;
		return 0;
	case ARGP_KEY_NO_ARGS:
		return diag_usage("give the files of results to read");
	default:
		return ARGP_ERR_UNKNOWN;
	}
}

static const struct argp_child children[] = { { .argp = &saved_argp }, { } };

static const struct argp report_argp = {
	.options = options,
	.parser = report_option,
	.args_doc = "FILE...",
	.doc = "Says what limits each kernel, from the results of pmcctl profile -o, "
	       "pmcctl run, rocprof, rocprofv3 or rocprofiler-compute.  It needs no GPU.  "
	       "Several files are taken as the ranks or the passes of one job.",
	.children = children,
};

static int report_to(const struct report_options *o, struct output *output)
{
	struct trace trace = TRACE_INIT(output);
	struct study study = STUDY_INIT;
	int err;

	err = saved_options_read(&o->saved, o->paths, o->n_paths, !o->trace, &study,
				 o->trace ? &trace.sink : &study.sink);
	if (o->trace)
		err = trace_end(&trace, err) ?: err;
	else if (!err)
		report_write(output, &study, o->top);
	study_free(&study);
	return err ? EXIT_USAGE : EXIT_SUCCESS;
}

int cmd_report(int argc, char **argv)
{
	struct report_options o = { .top = REPORT_DEFAULT_TOP };
	int status = options_parse(&report_argp, argc, argv, &o);
	struct output *output = NULL;

	if (!status) {
		output = saved_options_open(&o.saved, o.paths, o.n_paths);
		status = output ? report_to(&o, output) : EXIT_FAILURE;
	}
	if (output_close(output) && !status)
		status = EXIT_FAILURE;
	saved_options_release(&o.saved);
	return status;
}
