// SPDX-License-Identifier: GPL-2.0
/* pmcctl report: verdicts, or a timeline, from saved results. */
#include <string.h>

#include "commands.h"
#include "output/report.h"
#include "output/trace.h"
#include "saved_options.h"

struct report_options {
	struct saved_options saved;
	char **paths;
	unsigned int n_paths, top;
	bool trace;
};

static int report_take_format(const struct opt *opt, char *arg)
{
	struct report_options *o = opt->to;
	struct opt others = *opt;

	others.to = &o->saved.format;
	o->trace = !strcasecmp(arg, "trace");
	return opt_report_format(&others, o->trace ? "table" : arg);
}

static int report_take_path(const struct opt *opt, char *arg)
{
	struct report_options *o = opt->to;

	*POOL_PUSH(&o->saved.kernels.pool, o->paths, o->n_paths) = arg;
	return 0;
}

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

static const char doc[] =
	"Says what limits each kernel, from the results of pmcctl profile -o, pmcctl run, "
	"rocprof, rocprofv3 or rocprofiler-compute.  It needs no GPU.  Several files are taken "
	"as the ranks or the passes of one job.";

int cmd_report(int argc, char **argv)
{
	struct report_options o = { .top = REPORT_DEFAULT_TOP };
	const struct opt opts[] = {
		OPT(0, "format", "FORMAT", report_take_format, &o,
		    "Write table (the default), csv, json, or trace, which is a timeline for "
		    "Perfetto", .takes = "table, csv, json or trace"),
		OPT_TOP(&o.top),
		SAVED_OPTIONS(&o.saved),
		OPT_WORDS(report_take_path, &o),
		{ }
	};
	int status = options_parse(argc, argv, opts, "FILE...", doc);
	struct output *output = NULL;

	if (!status && !o.n_paths)
		status = diag_usage("give the files of results to read");
	if (!status) {
		output = saved_options_open(&o.saved, o.paths, o.n_paths);
		status = output ? report_to(&o, output) : EXIT_FAILURE;
	}
	if (output_close(output) && !status)
		status = EXIT_FAILURE;
	choice_release(&o.saved.kernels);
	return status;
}
