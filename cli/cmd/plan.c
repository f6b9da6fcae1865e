// SPDX-License-Identifier: GPL-2.0
/* pmcctl plan: what a spec would do, before anything runs. */
#include <string.h>

#include "arch_options.h"
#include "commands.h"
#include "lib/text.h"
#include "output/table.h"
#include "spec_options.h"

enum {
	OPT_PERF = 256,
	OPT_PRINT,
};

struct plan_options {
	struct spec *spec;
	struct arch_choice choice;
	bool perf, print;
};

static const struct argp_option options[] = {
	{ "perf", OPT_PERF, NULL, 0, "Print a shell script that counts the same with perf stat",
	  0 },
	{ "print", OPT_PRINT, NULL, 0, "Print the plan as a spec, with one pass to a line", 0 },
	{ }
};

static error_t plan_option(int key, char *arg, struct argp_state *state)
{
	struct plan_options *o = state->input;

	switch (key) {
	case ARGP_KEY_INIT:
		state->child_inputs[0] = o->spec;
		state->child_inputs[1] = &o->choice;
		return 0;
	case OPT_PERF:
		o->perf = true;
		return 0;
	case OPT_PRINT:
		o->print = true;
		return 0;
	case ARGP_KEY_ARG:
		return diag_usage("unexpected \"%s\": a spec follows -i", arg);
	case ARGP_KEY_END:
		if (o->perf && o->print)
			return diag_usage("give either --perf or --print, not both");
		return spec_options_finish(o->spec, NULL);
	default:
		return ARGP_ERR_UNKNOWN;
	}
}

static const struct argp_child children[] = { { .argp = &spec_argp }, { .argp = &arch_argp }, { } };

static const struct argp plan_argp = {
	.options = options,
	.parser = plan_option,
	.doc = "Shows the passes that -i or -e takes, the counters that each uses, and what its "
	       "filters mean.",
	.children = children,
};

static void plan_put_field(const char *label, struct text_stream *text, unsigned int width)
{
	unsigned int column = printf("  %-7s", label);

	text_put_wrapped(stdout, text_end(text), column, column, width);
	free(text->text);
}

static void plan_put_slots(const struct plan *plan, const struct plan_pass *pass,
			   unsigned int width)
{
	struct text_stream text;
	unsigned int n = 0;

	text_begin(&text);
	for_each_block(block, &plan->target)
		if (pass->slots[block->id])
			fprintf(text.file, "%s%s %u/%u", n++ ? ", " : "",
				text_upper(block->name).text, pass->slots[block->id],
				plan->target.blocks[block->id].slots);
	fputs(n ? "" : "none", text.file);
	plan_put_field("slots", &text, width);
}

/* The values that share a stem, and differ in their index. */
struct family {
	const struct plan_value **values;
	unsigned int n;
};

static int family_compare(const void *a, const void *b)
{
	const struct plan_value * const *x = a, * const *y = b;

	return (int)(*x)->index - (int)(*y)->index;
}

/* Empties the family. */
static void family_put(struct family *family, FILE *file)
{
	const char *name = family->values[0]->name;

	qsort(family->values, family->n, sizeof(*family->values), family_compare);
	fprintf(file, " %.*s[", (int)strcspn(name, "["), name);
	for (unsigned int first = 0, last; first < family->n; first = last + 1) {
		for (last = first; last + 1 < family->n; last++)
			if (family->values[last + 1]->index != family->values[last]->index + 1)
				break;
		fprintf(file, "%s%u", first ? "," : "", family->values[first]->index);
		if (last > first)
			fprintf(file, "-%u", family->values[last]->index);
	}
	fputs(strchr(name, ']'), file);
	family->n = 0;
}

static void plan_put_names(const struct plan_pass *pass, unsigned int width)
{
	struct map families = { };
	struct text_stream text;
	struct pool pool = { };

	for (unsigned int i = 0; i < pass->n_values; i++) {
		const struct plan_value *value = &pass->values[i];
		struct family *family;
		void **slot;

		if (!strchr(value->name, '['))
			continue;
		slot = map_slot(&families, value->stem);
		family = *slot ?: pool_calloc(&pool, 1, sizeof(*family));
		*POOL_PUSH(&pool, family->values, family->n) = value;
		*slot = family;
	}

	text_begin(&text);
	for (unsigned int i = 0; i < pass->n_values; i++) {
		const struct plan_value *value = &pass->values[i];
		struct family *family = map_get(&families, value->stem);

		if (!strchr(value->name, '['))
			fprintf(text.file, " %s", value->name);
		else if (family->n)
			family_put(family, text.file);
	}
	fputs(pass->n_values ? "" : "none: the command runs, and nothing is counted", text.file);
	plan_put_field("names", &text, width);
	map_free(&families);
	pool_free(&pool);
}

static void plan_put_pass(const struct plan *plan, const struct plan_pass *pass, unsigned int width)
{
	printf("\npass %td", pass - plan->passes + 1);
	if (pass->at.line)
		printf(", from line %u", pass->at.line);
	printf(": %u value%s, %u perf event%s\n", pass->n_values, text_plural(pass->n_values, "s"),
	       pass->n_events, text_plural(pass->n_events, "s"));

	plan_put_slots(plan, pass, width);
	plan_put_names(pass, width);
	for (unsigned int i = 0; i < pass->n_items; i++)
		if (pass->items[i].device >= 0)
			printf("  filter %s only on device %d\n", pass->items[i].name,
			       pass->items[i].device);
	filter_describe(pass->filter, stdout, "  filter ");
	if (pass->flags & PLAN_KFD_ONLY)
		puts("  note   per-wave counters see ROCm work, but not Vulkan or OpenGL");
	if (pass->flags & PLAN_NEEDS_PACKET)
		puts("  note   some blocks may stay at zero: \"pmcctl doctor\" finds out");
}

static void plan_put(const struct plan *plan, const struct spec *spec,
		     const struct arch_choice *choice)
{
	unsigned int width = table_style(stdout).width, values = 0;

	for (unsigned int i = 0; i < plan->n_passes; i++)
		values += plan->passes[i].n_values;

	arch_describe(choice, stdout);
	printf(": %u pass%s, %u value%s\n", plan->n_passes, text_plural(plan->n_passes, "es"),
	       values, text_plural(values, "s"));
	printf("passes as written %u, lower bound %u", plan->n_written, plan->lower_bound);
	if (spec->pack)
		puts(plan->minimal ? "; no packing has fewer" : "; the search for fewer gave up");
	else
		puts(plan->n_passes > plan->lower_bound ? "; --pack may find fewer" : "");

	for (unsigned int i = 0; i < spec->n_gpus; i++)
		printf("%s%u%s", i ? ", " : "gpu: only device ", spec->gpus[i],
		       i + 1 < spec->n_gpus ? "" : " of those that the command can see\n");
	for (unsigned int i = 0; i < plan->n_passes; i++)
		plan_put_pass(plan, &plan->passes[i], width);
}

/* Returns an exit status. */
static int plan_put_spec(const struct plan *plan, const struct spec *spec)
{
	struct spec planned = *spec;

	if (plan->indexing == SPEC_INDEXING_FLAT && plan->has_units)
		return diag_usage("--print: NAME[i] is an instance in -e and a unit in a file, "
				  "which no one spec can say; choose with --index");

	/* Imported definitions stay in their files, which hold other architectures' too. */
	planned.metrics = xcalloc(spec->n_metrics, sizeof(*planned.metrics));
	planned.n_metrics = 0;
	for (unsigned int i = 0; i < spec->n_metrics; i++)
		if (!spec->metrics[i].imported)
			planned.metrics[planned.n_metrics++] = spec->metrics[i];
	if (planned.n_metrics < spec->n_metrics)
		diag_note("read this spec with the same --metrics");

	planned.n_passes = plan->n_passes;
	planned.passes = xcalloc(plan->n_passes, sizeof(*planned.passes));
	for (unsigned int i = 0; i < plan->n_passes; i++) {
		planned.passes[i].items = plan->passes[i].items;
		planned.passes[i].n_items = plan->passes[i].n_items;
		planned.passes[i].filter = plan->passes[i].filter;
	}
	if (plan->indexing)
		diag_note("read this spec with --index=%s to keep the meaning of NAME[i]",
			  plan->indexing == SPEC_INDEXING_FLAT ? "flat" : "unit");
	spec_print(&planned, stdout);
	free(planned.metrics);
	free(planned.passes);
	return EXIT_SUCCESS;
}

/* perf sees neither dispatches nor the numbers that ROCm gives to devices. */
static int plan_check_perf(const struct spec *spec, const struct arch_choice *choice)
{
	if (spec_has_filter(spec)) {
		diag_error("perf stat cannot obey this spec's filters, as it sees no dispatches");
		return diag_hint("use \"pmcctl run\", or empty the filters to count the whole run");
	}
	if (spec_names_devices(spec) && !choice->devices.n_gpus && !choice->devices.pid) {
		diag_error("gpu: and :device= count the command's devices, which perf cannot know");
		return diag_hint("name the GPU with --gpu");
	}
	return 0;
}

static int plan_run(struct spec *spec, struct plan_options *o)
{
	struct arch_choice *choice = &o->choice;
	struct plan *plan;
	int status;

	spec->literal = o->perf;
	if (o->perf && plan_check_perf(spec, choice))
		return EXIT_USAGE;
	if (o->print && !spec_is_printable(spec))
		return diag_usage("--print: no one spec can hold these inputs' filters");
	status = arch_choose(choice, spec);
	if (status)
		return status;
	if (choice->others && o->perf)
		return diag_usage("--perf writes the commands for one GPU at a time");
	if (choice->others)
		diag_note("this is the plan of the first of %u devices", choice->others + 1);
	plan = plan_new(spec, &choice->target);
	if (!plan)
		return EXIT_USAGE;

	if (o->perf) {
		puts("#!/bin/sh\n"
		     "# Give this script the command to count.  PERF_FLAGS are added to perf stat.\n"
		     "set -e");
		plan_print_perf(plan, choice->gpu, stdout);
	} else if (o->print) {
		status = plan_put_spec(plan, spec);
	} else {
		plan_put(plan, spec, choice);
	}
	plan_free(plan);
	return status;
}

int cmd_plan(int argc, char **argv)
{
	struct plan_options o = { .spec = spec_new() };
	int status = options_parse(&plan_argp, argc, argv, &o) ?: plan_run(o.spec, &o);

	spec_free(o.spec);
	return status;
}
