// SPDX-License-Identifier: GPL-2.0
/* pmcctl hold: opts a command's queues in, for a program that counts by itself. */
#include "commands.h"
#include "dispatch/session.h"
#include "options.h"
#include "output/notes.h"

static void hold_report(const struct meters *meters, __u64 since)
{
	coverage_look(meters->coverage);
	for (unsigned int i = 0; i < meters->n; i++) {
		char *note __free = NULL;
		struct figure figure = { };

		coverage_mark(meters->coverage, i, since, &figure.marks);
		note = notes_text(&figure);
		if (note)
			diag_warn("%s: %s", device_name(&meters->devices[i]).text, note);
	}
}

static int hold(struct meters *meters, char **command)
{
	struct session session __cleanup(session_release) = { .meters = meters };
	struct child child = { .status = EXIT_FAILURE };
	__u64 since = clock_now();

	child_raise_file_limit();
	coverage_begin(meters->coverage);
	if (!session_begin_pass(&session, 0) && !child_start(&child, command, session.variables)) {
		child.status = wait_for_child(&child, &session.waiter);
		hold_report(meters, since);
	}
	session_end_pass(&session, &(struct marks){ });
	return child.status;
}

static const char doc[] =
	"Runs COMMAND so that per-wave counters, such as SQ_WAVES, see its work, and warns of "
	"processes whose work they may have missed or mixed in.  It counts nothing itself.  It "
	"is needed only where the module leaves KFD alone (all_queues=0), which perf shows by "
	"the unit \"opted-in\".\v"
	"Example: pmcctl hold -- perf stat -e amdgpu_sq/waves/ ./app";

int cmd_hold(int argc, char **argv)
{
	struct meters meters __cleanup(meters_close) = { };
	struct choice choice = { };
	char **command = NULL;
	const struct opt opts[] = { DEVICE_OPTIONS(&choice), OPT_COMMAND(&command), { } };

	if (options_parse(argc, argv, opts, "-- COMMAND...", doc))
		return EXIT_USAGE;
	if (!command)
		return diag_usage("there is no command to run");
	return meters_open(&meters, &choice, NULL, COVERAGE_COMMAND, true) ?:
	       hold(&meters, command);
}
