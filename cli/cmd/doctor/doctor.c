// SPDX-License-Identifier: GPL-2.0
#include <fcntl.h>
#include <poll.h>
#include <string.h>
#include <unistd.h>

#include "cmd/commands.h"
#include "count/group.h"
#include "doctor.h"
#include "lib/child.h"
#include "lib/signals.h"
#include "lib/text.h"
#include "parameter.h"

#define MAX_SOAK_SECONDS	86400

static const struct {
	const char *name;
	void (*run)(struct doctor *d);	/* NULL for the one that always runs */
} stages[] = {
	{ "setup", NULL },
	{ "clocks", doctor_clocks },
	{ "width", doctor_width },
	{ "work", doctor_work },
	{ "packets", doctor_packets },
	{ "rocprofv3", doctor_compare },
};

enum { OPT_ONLY = 0x100, OPT_SOAK };

static const struct option long_options[] = {
	SELECT_LONG_OPTIONS,
	{ "output", required_argument, NULL, 'o' },
	{ "only", required_argument, NULL, OPT_ONLY },
	{ "soak", required_argument, NULL, OPT_SOAK },
	{ "help", no_argument, NULL, 'h' },
	{ }
};

static void usage(void)
{
	printf("usage: pmcctl doctor [OPTION]... [-- COMMAND [ARG]...]\n\n"
	       "Checks the set-up, tests the GPUs' counters, and writes a report to attach to a\n"
	       "bug.  COMMAND, a short GPU program, is run several times.  Root can test more.\n\n"
	       "%s"
	       "  -o, --output FILE    write the report there\n"
	       "      --only STAGE,... of setup, clocks, width, work, packets and rocprofv3\n"
	       "      --soak SECONDS   let counters run this long, to test their upper bits\n",
	       select_help);
}

void doctor_wait(unsigned int ms)
{
	struct pollfd signals = { .fd = signals_catch(), .events = POLLIN };
	__u64 now = group_now(), deadline = now + ms * 1000000ULL;
	struct signalfd_siginfo info;

	for (; now < deadline && !signals_stop(); now = group_now())
		if (poll(&signals, 1, howmany(deadline - now, 1000000)) > 0)
			signals_next(&info);
}

bool doctor_run(struct doctor *d, const char * const *prefix)
{
	struct pool pool = { };
	struct child child;
	unsigned int n = 0;
	char **argv = NULL;

	if (d->command_status || signals_stop())
		return false;

	while (*prefix)
		*POOL_PUSH(&pool, argv, n) = (char *)*prefix++;
	for (char **word = d->command; *word; word++)
		*POOL_PUSH(&pool, argv, n) = *word;
	*POOL_PUSH(&pool, argv, n) = NULL;

	d->command_status = child_start(&child, argv, NULL) ? child.status : child_wait(&child, NULL);
	pool_free(&pool);
	return !d->command_status;
}

static int parse_stages(char *list, unsigned int *mask)
{
	while (list) {
		const char *name = text_trim(strsep(&list, ","));
		size_t i = 0;

		while (i < ARRAY_SIZE(stages) && strcasecmp(name, stages[i].name))
			i++;
		if (i == ARRAY_SIZE(stages))
			return diag_usage("doctor", "there is no stage \"%s\"", name);
		*mask |= 1u << i;
	}
	return 0;
}

/* The command inherits standard error as its output, which keeps its words out of the report. */
static FILE *open_report(const char *path)
{
	FILE *out = path ? fopen(path, "we") : fdopen(fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 3), "w");

	if (out)
		dup2(STDERR_FILENO, STDOUT_FILENO);
	else
		diag_error("cannot write to %s: %m", path ?: "standard output");
	return out;
}

static int examine(struct doctor *d, const struct choice *choice, unsigned int mask)
{
	int status;

	report_begin(d);
	status = doctor_setup(d, choice);
	if (status)
		return status;

	for (size_t i = 0; i < ARRAY_SIZE(stages) && d->n_gpus && !signals_stop(); i++)
		if (stages[i].run && (!mask || mask & 1u << i))
			stages[i].run(d);
	parameters_restore();
	if (signals_stop())
		return EXIT_SIGNAL(signals_stop());

	doctor_findings(d);
	if (d->command_status) {
		report(d, NULL, VERDICT_FAIL, "command", "it ended with status %d", d->command_status);
		report_cure(d, "give a command that succeeds each time it is run");
	}
	report_end(d);
	return d->command_status ?: d->failures ? EXIT_FAILURE : EXIT_SUCCESS;
}

int cmd_doctor(int argc, char **argv)
{
	struct choice choice = { };
	struct doctor d = { };
	const char *path = NULL;
	unsigned int mask = 0;
	int opt, status;
	__u64 soak;

	while ((opt = getopt_long(argc, argv, "+:ho:", long_options, NULL)) != -1)
		switch (opt) {
		case 'h':
			usage();
			return EXIT_SUCCESS;
		case 'o':
			path = strcmp(optarg, "-") ? optarg : NULL;
			break;
		case OPT_ONLY:
			if (parse_stages(optarg, &mask))
				return EXIT_USAGE;
			break;
		case OPT_SOAK:
			if (!text_to_u64(optarg, MAX_SOAK_SECONDS, &soak) || !soak)
				return diag_usage("doctor", "--soak takes 1 to %d seconds, not \"%s\"",
						  MAX_SOAK_SECONDS, optarg);
			d.soak = soak;
			break;
		default:
			if (!select_option(&choice, opt))
				return diag_bad_option("doctor", opt, argv);
		}
	d.command = optind < argc ? argv + optind : NULL;

	/* A signal must not end us while a parameter of the module is changed. */
	if (signals_catch() < 0)
		return EXIT_FAILURE;
	d.out = open_report(path);
	if (!d.out)
		return EXIT_FAILURE;

	status = examine(&d, &choice, mask);
	if (ferror(d.out) | fclose(d.out)) {
		diag_error("cannot write the report to %s", path ?: "standard output");
		status = status ?: EXIT_FAILURE;
	}
	machine_close(&d.machine);
	free(d.gpus);
	return status;
}
