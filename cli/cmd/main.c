// SPDX-License-Identifier: GPL-2.0
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "commands.h"
#include "lib/diag.h"
#include "lib/privilege.h"
#include "lib/text.h"
#include "options.h"

static const struct {
	const char *name;
	int (*run)(int argc, char **argv);
	const char *summary;
} commands[] = {
	{ "list", cmd_list, "describe events, metrics and presets; needs no GPU" },
	{ "plan", cmd_plan, "show the passes of a spec, or its perf commands; needs no GPU" },
	{ "run", cmd_run, "count a command, or a stretch of time" },
	{ "profile", cmd_profile, "run a command once, and say what limits each kernel" },
	{ "report", cmd_report, "say what limits each kernel, from saved results; needs no GPU" },
	{ "diff", cmd_diff, "compare two results kernel by kernel; needs no GPU" },
	{ "watch", cmd_watch, "show live rates and heat maps" },
	{ "status", cmd_status, "show the GPUs, their partitions, and who holds the counters" },
	{ "pause", cmd_pause, "leave the counters to another profiler" },
	{ "resume", cmd_pause, "end a pause" },
	{ "hold", cmd_hold, "opt a command's queues in, where the module does not" },
	{ "serve", cmd_serve, "count all the time, and serve the totals to Prometheus" },
	{ "doctor", cmd_doctor, "check the set-up, test the counters, and write a report" },
};

/* Returns @status. */
static int usage(FILE *file, int status)
{
	fputs("Usage: pmcctl COMMAND [OPTION]...\n\n"
	      "Counts the hardware events of AMD GPUs.\n\n", file);
	for_each_row(command, commands)
		fprintf(file, "  %-8s %s\n", command->name, command->summary);
	fputs("\nSee \"pmcctl COMMAND --help\" and pmcctl(1).\n", file);
	return status;
}

static int run_command(int argc, char **argv)
{
	if (argc < 1)
		return usage(stderr, EXIT_USAGE);
	if (!strcmp(*argv, "--help") || !strcmp(*argv, "-h") || !strcmp(*argv, "help"))
		return usage(stdout, EXIT_SUCCESS);
	if (!strcmp(*argv, "--version")) {
		puts("pmcctl " PMCCTL_VERSION);
		return EXIT_SUCCESS;
	}
	for_each_row(command, commands)
		if (!strcmp(*argv, command->name))
			return command->run(argc, argv);

	diag_error("unknown command \"%s\"", *argv);
	for_each_row(command, commands)
		if (text_distance(*argv, command->name, 1) <= 1)
			diag_hint("did you mean \"%s\"?", command->name);
	diag_hint("see \"pmcctl --help\"");
	return EXIT_USAGE;
}

/*
 * A closed standard stream would lend its number to the netlink socket or the output
 * file.  Writes to what takes its place fail, and the command finds it closed.
 */
static void reserve_standard_streams(void)
{
	int fd;

	do
		fd = open("/dev/null", O_PATH | O_CLOEXEC);
	while (fd >= 0 && fd <= STDERR_FILENO);
	if (fd >= 0)
		close(fd);
}

int main(int argc, char **argv)
{
	reserve_standard_streams();
	if (privilege_init(argc, argv))
		return EXIT_FAILURE;
	return options_finish(run_command(argc - 1, argv + 1));
}
