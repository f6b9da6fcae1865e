// SPDX-License-Identifier: GPL-2.0
/* pmcctl hold: opts a command's queues in, for a program that counts by itself. */
#include <stdio.h>

#include "commands.h"
#include "dispatch/session.h"
#include "gpu/device.h"
#include "lib/child.h"

static const char help[] =
	"usage: pmcctl hold [OPTION]... -- COMMAND [ARGUMENT]...\n\n"
	"Runs COMMAND so that per-wave counters, such as SQ_WAVES, see its work.  It counts\n"
	"nothing itself, and warns of processes whose work those counters may have missed.\n\n"
	"  pmcctl hold -- perf stat -e amdgpu_sq/waves/ ./app\n\n";

static void report(struct session *session, const struct device *devices, unsigned int n)
{
	for (unsigned int i = 0; i < n; i++) {
		const char *note = session_note(session, i, true);

		if (note)
			diag_warn("%s: %s", device_name(&devices[i]).text, note);
	}
}

static int hold(const struct device *devices, unsigned int n, char **command)
{
	struct session_device *held = xcalloc(n, sizeof(*held));
	struct session_setup setup = { .devices = held, .n_devices = n, .has_command = true };
	struct child child = { .status = EXIT_FAILURE };
	struct session *session;

	for (unsigned int i = 0; i < n; i++) {
		held[i].kfd_ids = devices[i].kfd_ids;
		held[i].n_kfd_ids = devices[i].n_kfd_ids;
	}
	child_raise_file_limit();
	session = session_new(&setup);
	if (!session_begin_pass(session, 0) && !child_start(&child, command, session)) {
		child_wait(&child, session);
		report(session, devices, n);
	}
	session_close(session, true);
	free(held);
	return child.status;
}

int cmd_hold(int argc, char **argv)
{
	static const struct option options[] = {
		SELECT_LONG_OPTIONS,
		{ "help", no_argument, NULL, 'h' },
		{ }
	};
	struct device *devices = NULL;
	struct choice choice = { };
	struct machine machine;
	int opt, status;
	unsigned int n;

	while ((opt = getopt_long(argc, argv, "+:h", options, NULL)) != -1) {
		if (opt == 'h') {
			printf("%s%s", help, select_help);
			return EXIT_SUCCESS;
		}
		if (!select_option(&choice, opt))
			return diag_bad_option("hold", opt, argv);
	}
	if (optind == argc)
		return diag_usage("hold", "there is no command to run");

	status = machine_open(&machine) ? EXIT_FAILURE :
		 select_devices(&machine, &choice, NULL, true, &devices, &n);
	if (!status)
		status = hold(devices, n, argv + optind);
	free(devices);
	machine_close(&machine);
	return status;
}
