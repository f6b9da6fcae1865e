// SPDX-License-Identifier: GPL-2.0
/*
 * The command under rocprofv3, against the work stage's run under pmcctl hold.
 * rocprofv3 reaches the same counters through the command processor, so this is
 * the one check of the event numbers against something other than themselves.
 */
#include <ftw.h>
#include <math.h>
#include <unistd.h>

#include "doctor.h"

#define HOLDER		"doctor"
#define TOOL		"rocprofv3"
#define RESULTS		"counter_collection.csv"
#define TOLERANCE	0.02

const struct compared compared_names[COMPARED_COUNT] = {
	[COMPARED_WAVES] = { "SQ_WAVES", "SQ_WAVES" },
	[COMPARED_VALU] = { "SQ_INSTS_VALU", "SQ_INSTS_VALU" },
	[COMPARED_REQUESTS] = { "TCC_REQ", "TCC_REQ_sum" },
};

/* nftw() has no argument for its callback. */
static struct {
	double total;
	unsigned long rows;
} theirs[COMPARED_COUNT];

static char *find_tool(void)
{
	char *list __free = xasprintf("%s:%s/bin", getenv("PATH") ?: "",
				      getenv("ROCM_PATH") ?: "/opt/rocm");

	for_each_word(directory, list, ":") {
		char *path __free = xasprintf("%s/" TOOL, directory);

		if (!access(path, X_OK))
			return xstrdup(path);
	}
	return NULL;
}

/*
 * In every version's layout Counter_Name is the last quoted field, and the value
 * follows it.  Reading from the right steps over whatever a kernel's name holds.
 */
static void add_row(char *row)
{
	char *end = strrchr(row, '"'), *name;

	if (!end || end[1] != ',')
		return;
	*end = '\0';
	name = strrchr(row, '"');

	for (int i = 0; name && i < COMPARED_COUNT; i++) {
		if (strcmp(name + 1, compared_names[i].theirs))
			continue;
		theirs[i].total += strtod(end + 2, NULL);
		theirs[i].rows++;
	}
}

static int read_and_remove(const char *path, const struct stat *status, int type, struct FTW *at)
{
	char *row __free = NULL;
	FILE *file = type == FTW_F && text_ends_with(path, RESULTS) ? fopen(path, "re") : NULL;
	size_t size;

	while (file && getline(&row, &size, file) > 0)
		add_row(row);
	if (file)
		fclose(file);
	remove(path);
	return 0;
}

/* Without the right to pause, the module still gives way once it notices. */
static void set_pause(struct doctor *d, bool pause)
{
	for_each(g, d->gpus, d->n_gpus)
		netlink_set_pause(d->machine.netlink, g->gpu->number, pause, HOLDER);
}

static bool run_tool(struct doctor *d, const char *tool)
{
	char *directory __free = xasprintf("%s/pmcctl-doctor.XXXXXX", getenv("TMPDIR") ?: "/tmp");
	/* A Radeon has no TCC, and one unknown name would cost the other comparisons. */
	const char *last = d->compared[COMPARED_REQUESTS] ?
			   compared_names[COMPARED_REQUESTS].theirs : NULL;
	const char * const prefix[] = {
		tool, "--output-format", "csv", "-d", directory, "--pmc", compared_names[0].theirs,
		compared_names[1].theirs, last ?: "--", last ? "--" : NULL, NULL,
	};
	bool ran;

	if (!mkdtemp(directory))
		return !diag_error("cannot make %s: %m", directory);
	set_pause(d, true);
	ran = doctor_run(d, prefix);
	set_pause(d, false);
	nftw(directory, read_and_remove, 16, FTW_DEPTH | FTW_PHYS);
	return ran;
}

/* Returns whether they differ. */
static bool compare(struct doctor *d, int i)
{
	double ours = d->compared[i], total = theirs[i].total;
	bool differs = fabs(ours - total) > TOLERANCE * total;

	/* We also count the L2's traffic between kernels, and caches start out differently. */
	if (i == COMPARED_REQUESTS)
		differs = ours < total / 2;

	if (theirs[i].rows)
		report(d, NULL, differs ? VERDICT_FAIL : VERDICT_OK, TOOL,
		       "%s: %.0f by pmcctl, %.0f by " TOOL, compared_names[i].ours, ours, total);
	else
		report(d, NULL, VERDICT_SKIP, TOOL, "it wrote no values of %s",
		       compared_names[i].theirs);
	return theirs[i].rows && differs;
}

static const char *obstacle(const struct doctor *d, const char *tool)
{
	if (!d->command)
		return "it needs a command";
	if (!tool)
		return "it is not installed";
	if (!d->compared_known || d->command_status)
		return "the work stage left no counts to compare";
	return NULL;
}

void doctor_compare(struct doctor *d)
{
	char *tool __free = find_tool();
	const char *why = obstacle(d, tool);
	bool differs = false;

	if (why) {
		report(d, NULL, VERDICT_SKIP, TOOL, "%s", why);
	} else if (!run_tool(d, tool)) {
		/* The command has run well without it. */
		d->command_status = 0;
		report(d, NULL, VERDICT_SKIP, TOOL, "it failed");
	} else {
		for (int i = 0; i < COMPARED_COUNT; i++)
			differs |= compare(d, i);
	}

	if (differs)
		report_cure(d, "if the command does the same work each time, on the GPUs of this "
			       "report and alone, file a bug");
}
