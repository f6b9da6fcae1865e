// SPDX-License-Identifier: GPL-2.0
/* pmcctl diff: two runs kernel by kernel, and a gate for CI. */
#include "commands.h"
#include "output/notes.h"
#include "output/report.h"
#include "saved_options.h"

/* As with diff(1), 1 is an answer, and all trouble is 2. */
#define EXIT_HOLDS	1
#define EXIT_TROUBLE	2

/* For each condition, so that the table stays on the screen. */
#define MAX_MESSAGES	10
#define NAME_ROOM	100

struct diff_options {
	struct saved_options saved;
	char *paths[2];
	struct condition *conditions;
	unsigned int n_paths, n_conditions;
};

static int diff_take_condition(const struct opt *opt, char *arg)
{
	struct diff_options *o = opt->to;

	return condition_parse(POOL_PUSH(&o->saved.kernels.pool, o->conditions, o->n_conditions),
			       arg);
}

static int diff_take_path(const struct opt *opt, char *arg)
{
	struct diff_options *o = opt->to;

	o->paths[o->n_paths++ > 0] = arg;
	return 0;
}

static void say_outcome(const struct diff_options *o, const struct condition *condition,
			const struct pair *pair, enum outcome outcome, const struct entry *old,
			const struct entry *new)
{
	char *kernel = report_name(pair_either(pair)->kernel, NAME_ROOM), *notes;
	bool of_new = !new || (outcome == OUTCOME_MARKED && new->figure.marks.flags);

	if (outcome == OUTCOME_TRUE) {
		diag_error("%s holds for %s: %s%s%s", condition->text, kernel,
			   old ? report_value(figure_value(&old->figure), old->unit).text : "",
			   old ? " -> " : "",
			   report_value(figure_value(&new->figure), new->unit).text);
	} else if (outcome == OUTCOME_MISSING) {
		diag_error("cannot test %s for %s: %s has no %s", condition->text, kernel,
			   o->paths[of_new],
			   (of_new ? pair->new : pair->old) ? condition->name : "such kernel");
	} else {
		notes = notes_text(of_new ? &new->figure : &old->figure);
		diag_error("cannot test %s for %s: in %s it has the note \"%s\"", condition->text,
			   kernel, o->paths[of_new], notes);
		free(notes);
	}
	free(kernel);
}

/* Returns a bit for each enum outcome that a kernel had. */
static unsigned int test_condition(const struct diff_options *o, const struct condition *condition,
				   const struct comparison *comparison)
{
	unsigned int outcomes = 0, counts[2] = { };

	for_each(pair, comparison->pairs, comparison->n) {
		const struct entry *old, *new;
		enum outcome outcome = condition_test(condition, pair, &old, &new);

		outcomes |= 1u << outcome;
		if (outcome != OUTCOME_FALSE && counts[outcome == OUTCOME_TRUE]++ < MAX_MESSAGES)
			say_outcome(o, condition, pair, outcome, old, new);
	}
	if (MAX(counts[0], counts[1]) > MAX_MESSAGES)
		diag_hint("in all, it holds for %u kernels, and cannot be tested for %u", counts[1],
			  counts[0]);
	if (outcomes & 1u << OUTCOME_MISSING)
		diag_hint("-k chooses kernels, and \"pmcctl report --format csv\" lists names");
	return outcomes;
}

static int diff_to(struct diff_options *o, struct output *output)
{
	struct study old = STUDY_INIT, new = STUDY_INIT;
	int status = EXIT_TROUBLE;

	if (!saved_options_read(&o->saved, &o->paths[0], 1, false, &old, &old.sink) &&
	    !saved_options_read(&o->saved, &o->paths[1], 1, false, &new, &new.sink)) {
		struct comparison comparison = compare(&old, &new);
		unsigned int outcomes = 0;

		diff_write(output, &comparison);
		for (unsigned int i = 0; i < o->n_conditions; i++)
			outcomes |= test_condition(o, &o->conditions[i], &comparison);
		if (outcomes & 1u << OUTCOME_TRUE)
			status = EXIT_HOLDS;
		else if (!(outcomes & ~(1u << OUTCOME_FALSE)))
			status = EXIT_SUCCESS;
	}
	study_free(&old);
	study_free(&new);
	return status;
}

static const char doc[] =
	"Compares two results kernel by kernel, the largest change of time first.  It reads "
	"what pmcctl report does.\v"
	"The status is 1 if a condition holds.  It is 2 if none does but one could not be "
	"tested, because its value is missing or has a note.";

int cmd_diff(int argc, char **argv)
{
	struct diff_options o = { };
	const struct opt opts[] = {
		OPT(0, "fail-if", "CONDITION", diff_take_condition, &o,
		    "Exit with 1 if it holds for a kernel: 'time>+5%' is a change, "
		    "'SQ_WAVES>+64' a difference and 'l2_hit<50' the new value; may be repeated"),
		OPT_REPORT_FORMAT(&o.saved.format, "Write table (the default), csv or json"),
		SAVED_OPTIONS(&o.saved),
		OPT_WORDS(diff_take_path, &o),
		{ }
	};
	int status = options_parse(argc, argv, opts, "OLD NEW", doc);
	struct output *output = NULL;

	if (!status && o.n_paths != 2)
		status = diag_usage("give two results, the old and the new");
	if (!status) {
		output = saved_options_open(&o.saved, o.paths, 2);
		status = output ? diff_to(&o, output) : EXIT_TROUBLE;
	}
	if (output_close(output))
		status = EXIT_TROUBLE;
	choice_release(&o.saved.kernels);
	return status;
}
