// SPDX-License-Identifier: GPL-2.0
/* pmcctl profile: a verdict for each kernel of a command, or for the devices of a process. */
#include <errno.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

#include "analysis/live.h"
#include "commands.h"
#include "lib/text.h"
#include "output/report.h"
#include "output/save.h"
#include "run.h"
#include "saved_options.h"

#define PRESET			"@profile"
/* The command shares the terminal, so progress comes in whole lines, and ever more seldom. */
#define FIRST_PROGRESS		(2000 * NSEC_PER_MSEC)
#define SLOWEST_PROGRESS	(60000 * NSEC_PER_MSEC)

struct profile {
	struct row_sink sink;
	struct run run;
	struct choice choice;
	const char *path;
	enum output_format format;
	unsigned int top;

	struct study study;
	struct live live;
	struct save *save;		/* or NULL */
	__u64 dispatches;
	__u64 began, next_progress;	/* the last is 0 if there is no terminal */
};

static int profile_check_options(const struct profile *p)
{
	if (!p->run.command == !p->choice.pid)
		return diag_usage("give either a command or --pid");
	if (p->run.command && p->run.duration)
		return diag_usage("--duration goes with --pid; for a command, use --count");
	if (p->choice.pid && choice_is_narrow(&p->run.choice))
		return diag_usage("--pid sees no kernels, so it cannot choose among them");
	return 0;
}

static int profile_read_options(struct profile *p, int argc, char **argv)
{
	const struct opt opts[] = {
		OPT_STRING('o', "output", "FILE", &p->path,
			   "Also save the counts, for report and diff; %h is the host, %p the pid, "
			   "%rank% the rank and %q{VAR} a variable"),
		OPT_REPORT_FORMAT(&p->format,
				  "Print the answer as table (the default), csv or json"),
		OPT_TOP(&p->top),
		OPT_SECONDS("duration", &p->run.duration, 1, "With --pid, count for S seconds; by "
			    "default until the process ends, or Ctrl-C"),
		DEVICE_OPTIONS(&p->choice),
		RUN_OPTIONS(&p->run),
		{ }
	};

	return options_parse(argc, argv, opts, "-- COMMAND...\n--pid PID [--duration S]",
			     "Runs the command once, and says what limits each of its kernels and "
			     "what to try.  With --pid it judges all the work on the devices of a "
			     "running process instead.") ?: profile_check_options(p);
}

static void profile_show_progress(struct profile *p)
{
	__u64 now = clock_now();

	if (!p->next_progress || now < p->next_progress)
		return;
	p->next_progress = now + MIN(now - p->began, SLOWEST_PROGRESS);
	fprintf(stderr, "pmcctl: %.0f s", (now - p->began) / NSEC_PER_SEC);
	if (p->run.command)
		fprintf(stderr, ", %s dispatch%s of %u kernel%s\n",
			number_grouped(number_integer(p->dispatches)).text,
			text_plural(p->dispatches, "es"), p->study.n_kernels,
			text_plural(p->study.n_kernels, "s"));
	else if (p->run.duration)
		fprintf(stderr, " of %g\n", p->run.duration / NSEC_PER_SEC);
	else
		fputs("; Ctrl-C ends the count, and gives the answer\n", stderr);
}

static int profile_take(struct profile *p, const struct result *result)
{
	return study_put(&p->study.sink, result) ?: p->save ? save_put(p->save, result) : 0;
}

static int profile_put(struct row_sink *sink, const struct row *row)
{
	struct profile *p = (struct profile *)sink;
	int err = profile_take(p, live_of_row(&p->live, row));

	p->dispatches++;
	profile_show_progress(p);
	return err;
}

/* With one run, these say how that ended.  The report accounts for the rotation itself. */
static int profile_mark(struct row_sink *sink, const struct row *row)
{
	((struct profile *)sink)->study.marks |= row->reading.marks.flags & ~MARK_ROTATED;
	return 0;
}

static bool process_exists(pid_t pid)
{
	return !kill(pid, 0) || errno != ESRCH;
}

/* The first pass counts all the time, so that no burst of work falls between its turns. */
static int profile_attach(struct profile *p)
{
	struct meters *meters = &p->run.meters;
	__u64 end;
	int err;

	if (signals_catch() < 0 ||
	    meters_open_pass(meters, 0, AMDGPU_PMC_CLASS_PINNED, p->run.patience))
		return signals_stop() ? EXIT_SIGNAL(signals_stop()) : EXIT_FAILURE;
	err = meters_baseline(meters);
	if (!err)
		meters_warn_not_counting(meters);

	end = p->run.duration ? clock_now() + p->run.duration : WAIT_FOR_EVER;
	while (!err && clock_now() < end && process_exists(p->choice.pid) &&
	       wait_until(MIN(end, clock_now() + WAIT_TICK_MS * NSEC_PER_MSEC), &meters->waiter,
			  NULL)) {
		live_watch(&p->live);
		profile_show_progress(p);
	}
	/* Without a duration, a signal is the way to stop. */
	if (signals_stop() && p->run.duration)
		p->study.marks |= MARK_INTERRUPTED;

	err = err ?: meters_read(meters);
	for (unsigned int i = 0; i < meters->n && !err; i++)
		err = profile_take(p, live_of_meter(&p->live, i));
	meters_close_pass(meters);
	return err ? EXIT_FAILURE : p->study.marks ? EXIT_SIGNAL(signals_stop()) : EXIT_SUCCESS;
}

/* Looks first, since the planner would only say that a preset is missing. */
static int profile_check_devices(const struct profile *p)
{
	struct machine machine __cleanup(machine_close) = { };
	int status = machine_open(&machine) ?: devices_choose(&machine, &p->choice, NULL, false);

	for_each(device, machine.devices, machine.n_devices) {
		if (part_analysis(device->target.catalog)->n_figures)
			continue;
		diag_error("%s is a %s, for which pmcctl cannot give verdicts",
			   device_name(device).text, device->target.catalog->arch->name);
		diag_hint("it can from the MI100 and RDNA 2 on; --gpu chooses among several GPUs");
		diag_hint("\"pmcctl run --per-kernel\" gives this one's counts by kernel");
		return EXIT_FAILURE;
	}
	return status;
}

static int profile_open(struct profile *p, struct spec *spec)
{
	struct meters *meters = &p->run.meters;
	int status = profile_check_devices(p);

	if (status || spec_read_input(spec, PRESET))
		return status ?: EXIT_FAILURE;
	status = meters_open(meters, &p->choice, spec,
			     p->run.command ? COVERAGE_DISPATCH : COVERAGE_EVERYONE, false);
	if (status)
		return status;
	if (!p->run.command)
		meters_keep_pass(meters, 0);
	if ((p->run.command && session_check_per_kernel(meters)) ||
	    live_open(&p->live, &p->study, meters))
		return EXIT_FAILURE;
	p->save = p->path ? save_open(p->path, &p->study) : NULL;
	return p->path && !p->save ? EXIT_FAILURE : EXIT_SUCCESS;
}

static int profile_count(struct profile *p)
{
	int status, err = 0;

	p->began = clock_now();
	p->next_progress = isatty(STDERR_FILENO) ? p->began + FIRST_PROGRESS : 0;
	status = p->run.command ? run_passes(&p->run) : profile_attach(p);

	/* After a failure of our own, later dispatches have no rows. */
	if (status && !p->study.marks)
		p->study.marks = MARK_CUT_SHORT;
	if (p->save)
		err = save_close(p->save, p->study.marks, !status);
	/* With "-o -", standard output has the saved profile. */
	if (p->study.n_kernels && strcmp(p->path ?: "", "-")) {
		struct output *output = output_open(p->format, NULL);

		report_write(output, &p->study, p->top);
		err |= output_close(output);
	}
	return status ?: err ? EXIT_FAILURE : EXIT_SUCCESS;
}

int cmd_profile(int argc, char **argv)
{
	struct profile p = {
		.sink = { .put = profile_put, .mark = profile_mark },
		.run.patience = RUN_DEFAULT_WAIT * NSEC_PER_SEC,
		.run.choice = { .rotate = true, .any_passes = true },
		.format = OUTPUT_TABLE,
		.top = REPORT_DEFAULT_TOP,
		.study = STUDY_INIT,
	};
	struct spec spec __cleanup(spec_release) = { };
	int status;

	p.run.sink = &p.sink;
	status = profile_read_options(&p, argc, argv) ?: profile_open(&p, &spec) ?:
		 profile_count(&p);
	status = run_finish(&p.run, status);
	live_close(&p.live);
	study_free(&p.study);
	return status;
}
