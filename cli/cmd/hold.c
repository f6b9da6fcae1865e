// SPDX-License-Identifier: GPL-2.0
/* pmcctl hold: opts a command's queues in, for a program that counts by itself. */
#include "commands.h"
#include "dispatch/session.h"
#include "options.h"
#include "output/notes.h"

struct hold_options {
	struct choice choice;
	char **command;
};

static error_t hold_option(int key, char *arg, struct argp_state *state)
{
	struct hold_options *o = state->input;

	if (key == ARGP_KEY_INIT)
		state->child_inputs[0] = &o->choice;
	else if (key == ARGP_KEY_ARGS)
		o->command = state->argv + state->next;
	else if (key == ARGP_KEY_END && !o->command)
		return diag_usage("there is no command to run");
	else
		return ARGP_ERR_UNKNOWN;
	return 0;
}

static const struct argp_child children[] = { { .argp = &device_argp }, { } };

static const struct argp hold_argp = {
	.parser = hold_option,
	.args_doc = "-- COMMAND...",
	.doc = "Runs COMMAND so that per-wave counters, such as SQ_WAVES, see its work, and "
	       "warns of processes whose work they may have missed or mixed in.  It counts nothing "
	       "itself.  It is needed only where the module leaves KFD alone (all_queues=0), "
	       "which perf shows by the unit \"opted-in\".\v"
	       "Example: pmcctl hold -- perf stat -e amdgpu_sq/waves/ ./app",
	.children = children,
};

static void hold_report(const struct meters *meters, __u64 since)
{
	coverage_look(meters->coverage);
	for (unsigned int i = 0; i < meters->n; i++) {
		struct figure figure = { };
		char *note;

		coverage_mark(meters->coverage, i, since, &figure.marks);
		note = notes_text(&figure);
		if (note)
			diag_warn("%s: %s", device_name(&meters->devices[i]).text, note);
		free(note);
	}
}

static int hold(struct meters *meters, char **command)
{
	struct session *session = session_new(meters, NULL, NULL);
	struct child child = { .status = EXIT_FAILURE };
	__u64 since = clock_now();

	child_raise_file_limit();
	coverage_begin(meters->coverage);
	if (!session_begin_pass(session, 0) &&
	    !child_start(&child, command, session_variables(session))) {
		struct waiter waiter = session_waiter(session);

		child.status = wait_for_child(&child, &waiter);
		hold_report(meters, since);
	}
	session_end_pass(session, &(struct marks){ });
	session_free(session);
	return child.status;
}

int cmd_hold(int argc, char **argv)
{
	struct hold_options o = { };
	struct meters meters = { };
	int status = options_parse(&hold_argp, argc, argv, &o) ?:
		     meters_open(&meters, &o.choice, NULL, COVERAGE_COMMAND, true) ?:
		     hold(&meters, o.command);

	meters_close(&meters);
	return status;
}
