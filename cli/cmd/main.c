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

struct command {
	const char *name;
	int (*run)(int argc, char **argv);
	const char *summary;
};

static const struct command commands[] = {
	{ "list", cmd_list, "describe events, metrics and presets; needs no GPU" },
	{ "plan", cmd_plan, "show the passes of a spec, or its perf commands; needs no GPU" },
	{ "run", cmd_run, "count a command, or a stretch of time" },
	{ "profile", cmd_profile, "run a command once, and say what limits each kernel" },
	{ "report", cmd_report, "say what limits each kernel, from saved results; needs no GPU" },
	{ "diff", cmd_diff, "compare two results kernel by kernel; needs no GPU" },
	{ "watch", cmd_watch, "show live rates and heat maps" },
	{ "status", cmd_status, "show the GPUs, their partitions, and who holds the counters" },
	{ "pause", cmd_pause, "leave the counters to another profiler" },
	{ "resume", cmd_resume, "end a pause" },
	{ "hold", cmd_hold, "opt a command's queues in, where the module does not" },
	{ "serve", cmd_serve, "count all the time, and serve the totals to Prometheus" },
	{ "doctor", cmd_doctor, "check the set-up, test the counters, and write a report" },
};

static void usage(FILE *file)
{
	fputs("Usage: pmcctl COMMAND [OPTION]...\n\n"
	      "Counts the hardware events of AMD GPUs.\n\n", file);
	for (size_t i = 0; i < ARRAY_SIZE(commands); i++)
		fprintf(file, "  %-8s %s\n", commands[i].name, commands[i].summary);
	fputs("\nSee \"pmcctl COMMAND --help\" and pmcctl(1).\n", file);
}

static int run_command(int argc, char **argv)
{
	for (size_t i = 0; i < ARRAY_SIZE(commands); i++)
		if (!strcmp(argv[0], commands[i].name))
			return commands[i].run(argc, argv);

	diag_error("unknown command \"%s\"", argv[0]);
	for (size_t i = 0; i < ARRAY_SIZE(commands); i++)
		if (text_distance(argv[0], commands[i].name, 1) <= 1)
			diag_hint("did you mean \"%s\"?", commands[i].name);
	diag_hint("see \"pmcctl --help\"");
	return EXIT_USAGE;
}

static int dispatch(int argc, char **argv)
{
	if (argc < 2) {
		usage(stderr);
		return EXIT_USAGE;
	}
	if (!strcmp(argv[1], "--help") || !strcmp(argv[1], "-h") || !strcmp(argv[1], "help")) {
		usage(stdout);
		return EXIT_SUCCESS;
	}
	if (!strcmp(argv[1], "--version")) {
		puts("pmcctl " PMCCTL_VERSION);
		return EXIT_SUCCESS;
	}
	return run_command(argc - 1, argv + 1);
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
	int status;

	reserve_standard_streams();
	status = privilege_init(argc, argv) ? EXIT_FAILURE : dispatch(argc, argv);
	return options_finish(status);
}
