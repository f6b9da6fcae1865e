// SPDX-License-Identifier: GPL-2.0
#include <fcntl.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "cmd/commands.h"
#include "cmd/options.h"
#include "doctor.h"
#include "lib/wait.h"

static const struct stage {
	const char *name;
	void (*run)(struct doctor *d);	/* NULL for the one that always runs */
} stages[] = {
	{ "setup", NULL },
	{ "clocks", doctor_clocks },
	{ "width", doctor_width },
	{ "work", doctor_work },
	{ "hbm", doctor_hbm },
	{ "packets", doctor_packets },
	{ "rocprofv3", doctor_compare },
};

void doctor_wait(unsigned int ms)
{
	wait_until(clock_now() + ms * NSEC_PER_MSEC, NULL, NULL);
}

bool doctor_run(struct doctor *d, const char * const *prefix)
{
	char **argv __free = NULL;
	struct child child;
	unsigned int n = 0;

	if (d->command_status || signals_stop())
		return false;

	while (*prefix)
		*PUSH(argv, n) = (char *)*prefix++;
	for (char **word = d->command; *word; word++)
		*PUSH(argv, n) = *word;
	*PUSH(argv, n) = NULL;
	d->command_status = child_start(&child, argv, NULL) ? child.status :
			    wait_for_child(&child, NULL);
	return !d->command_status;
}

/* Sets a bit for each stage. */
static int take_stages(const struct opt *opt, char *list)
{
	while (list) {
		const char *name = text_trim(strsep(&list, ","));
		const struct stage *stage = FIND(s, stages, ARRAY_SIZE(stages),
						 !strcasecmp(name, s->name));

		if (!stage)
			return diag_usage("there is no stage \"%s\"", name);
		*(unsigned int *)opt->to |= 1u << (stage - stages);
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
	struct utsname system;
	int status;

	uname(&system);
	report(d, NULL, VERDICT_INFO, "system", "pmcctl " PMCCTL_VERSION ", Linux %s, %s",
	       system.release, system.machine);
	status = doctor_setup(d, choice);
	if (status)
		return status;

	for (size_t i = 0; i < ARRAY_SIZE(stages) && d->n_gpus && !signals_stop(); i++)
		if (stages[i].run && (!mask || mask & 1u << i))
			stages[i].run(d);
	if (signals_stop())
		return EXIT_SIGNAL(signals_stop());

	doctor_findings(d);
	if (d->command_status) {
		report(d, NULL, VERDICT_FAIL, "command", "it ended with status %d", d->command_status);
		report_cure(d, "give a command that succeeds each time it is run");
	}
	fprintf(d->out, "%u failed, %u warned, %u skipped\n", d->failures, d->warnings, d->skips);
	return d->command_status ?: d->failures ? EXIT_FAILURE : EXIT_SUCCESS;
}

int cmd_doctor(int argc, char **argv)
{
	struct choice choice = { };
	const char *path = "-";
	struct doctor d = { };
	unsigned int mask = 0;
	const struct opt opts[] = {
		OPT_STRING('o', "output", "FILE", &path, "Write the report there"),
		OPT(0, "only", "STAGE,...", take_stages, &mask,
		    "Run only these of setup, clocks, width, work, hbm, packets and rocprofv3"),
		OPT_NUMBER(0, "soak", "SECONDS", &d.soak, 1, 86400, "1 to 86400 seconds",
			   "Let counters run this long, to test their upper bits"),
		DEVICE_OPTIONS(&choice),
		OPT_COMMAND(&d.command),
		{ }
	};
	int status;

	if (options_parse(argc, argv, opts, "[-- COMMAND...]", "Checks the set-up, tests the GPUs' "
			  "counters, and writes a report to attach to a bug.  COMMAND, a short GPU "
			  "program, is run several times.  Root can test more."))
		return EXIT_USAGE;
	path = strcmp(path, "-") ? path : NULL;

	/* A signal must not end us while a parameter of the module is changed. */
	d.out = signals_catch() < 0 ? NULL : open_report(path);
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
