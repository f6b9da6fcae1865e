// SPDX-License-Identifier: GPL-2.0
#include <unistd.h>

#include "lib/launcher.h"
#include "output/notes.h"
#include "run.h"

static void run_report(struct run *run, const struct marks *ending)
{
	struct meters *meters = &run->meters;

	if (run->broken || !run->output)
		return;
	if (meters_read(meters)) {
		run->broken = true;
		return;
	}

	for_each(m, meters->each, meters->n) {
		marks_add(&m->reading.marks, ending);
		for (unsigned int v = 0; m->pass && v < m->pass->n_values; v++) {
			struct record record = record_of_value(m->device, m->pass, v, &m->reading);

			record.time = run->interval ? m->time : -1;
			output_put(run->output, &record);
		}
	}
	run->broken = output_flush(run->output);
}

/* Returns when the pass is over.  A command is never cut short by a failure of our own. */
static void run_intervals(struct run *run, const struct waiter *waiter, struct child *child)
{
	__u64 start = clock_now(), end = run->duration ? start + run->duration : WAIT_FOR_EVER;

	while (child || !run->broken) {
		__u64 tick = run->interval ? clock_next(start, run->interval) : WAIT_FOR_EVER;

		if (!wait_until(MIN(tick, end), waiter, child) || tick >= end)
			return;
		run_report(run, &(struct marks){ });
	}
}

/* Returns an exit status.  @ending gets the reasons why the pass may not have seen all the work. */
static int run_count(struct run *run, struct marks *ending)
{
	const struct waiter *waiter = &run->session.waiter;
	struct child *child = &run->child;
	bool finished;

	if (meters_baseline(&run->meters))
		return EXIT_FAILURE;
	/* The values will say so too, but only after a run that may be long. */
	meters_warn_not_counting(&run->meters);
	if (run->command && child_start(child, run->command, run->session.variables))
		return child->status;

	run_intervals(run, waiter, run->command ? child : NULL);
	finished = !run->command || wait_for_survivors(child, waiter);
	if (signals_stop())
		ending->flags = MARK_INTERRUPTED;
	else if (child->status)
		*ending = (struct marks){ MARK_FAILED, .status = child->status,
					  .signal = child->signal };
	if (!finished && !signals_stop())
		ending->flags |= MARK_UNFINISHED;
	run_report(run, ending);

	if (!child->pid && child->status)
		return child->status;
	if (signals_stop())
		return EXIT_SIGNAL(signals_stop());
	return run->broken ? EXIT_FAILURE : EXIT_SUCCESS;
}

/* How many times the command runs. */
static unsigned int run_repeats(const struct run *run)
{
	return run->choice.rotate ? 1 : run->meters.n_passes;
}

static int run_pass(struct run *run, unsigned int pass)
{
	struct meters *meters = &run->meters;
	struct figure ending = { };
	int status = EXIT_FAILURE;

	/* A line of its own each time, since the command shares the terminal. */
	if (run_repeats(run) > 1 && isatty(STDERR_FILENO))
		fprintf(stderr, "pmcctl: pass %u of %u\n", pass + 1, meters->n_passes);

	if (meters_open_pass(meters, pass, AMDGPU_PMC_CLASS_PINNED, run->patience))
		return signals_stop() ? EXIT_SIGNAL(signals_stop()) : EXIT_FAILURE;
	if (signals_stop()) {
		diag_error("interrupted before pass %u", pass + 1);
		status = EXIT_SIGNAL(signals_stop());
	} else if (!session_begin_pass(&run->session, pass)) {
		status = run_count(run, &ending.marks);
		if (session_end_pass(&run->session, &ending.marks) && !status)
			status = EXIT_FAILURE;
	}
	meters_close_pass(meters);

	if (status && ending.marks.flags && run_repeats(run) > 1) {
		char *why __free = notes_text(&ending);

		diag_error("stopping after pass %u of %u: %s", pass + 1, meters->n_passes, why);
	}
	return status;
}

/* It is no error, since a launcher may start programs that do not use MPI. */
static void run_explain_mpi(const struct run *run)
{
	const char *variable = launcher_mpi_variable();
	unsigned int n = run_repeats(run);

	if (!variable || !run->command || n < 2)
		return;
	diag_warn("this takes %u passes, but an MPI program can start only once for each launch (%s is set)",
		  n, variable);
	diag_hint("launch it once for each of --pass 1 to --pass %u, count what fits in one pass,",
		  n);
	diag_hint("use --rotate, or, on one node, put pmcctl in front of the launcher");
}

int run_passes(struct run *run)
{
	int status = signals_catch() < 0 ? EXIT_FAILURE : EXIT_SUCCESS;

	run_explain_mpi(run);
	run->session.meters = &run->meters;
	if (run->sink)
		session_count_dispatches(&run->session, run->sink, &run->choice);
	for (unsigned int pass = 0; pass < run_repeats(run) && !status; pass++)
		status = run_pass(run, pass);
	return status;
}

int run_finish(struct run *run, int status)
{
	session_release(&run->session);
	meters_close(&run->meters);
	choice_release(&run->choice);
	if (!run->child.pid)
		return status;

	diag_note("counting has stopped; waiting for the command to end, or for another signal");
	return wait_for_child(&run->child, NULL) ?: status;
}
