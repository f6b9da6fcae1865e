// SPDX-License-Identifier: GPL-2.0
/* pmcctl plan: what a spec would do, before anything runs. */
#include <string.h>

#include "arch_options.h"
#include "commands.h"
#include "lib/text.h"
#include "output/table.h"
#include "spec_options.h"

static void plan_put_field(const char *label, const char *text)
{
	unsigned int column = printf("  %-7s", label);

	text_put_wrapped(stdout, text, column, column, table_style(stdout).width);
}

static void plan_put_slots(const struct plan *plan, const struct plan_pass *pass)
{
	char *text __free = NULL;

	for_each_block(block, &plan->target)
		if (pass->slots[block->id])
			text_add(&text, "%s%s %u/%u", text ? ", " : "",
				 text_upper(block->name).text, pass->slots[block->id],
				 plan->target.blocks[block->id].slots);
	plan_put_field("slots", text ?: "none");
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

static void plan_put_names(const struct plan_pass *pass)
{
	struct map families __cleanup(map_free) = { };
	struct pool pool __cleanup(pool_free) = { };
	struct text_stream text;

	for_each(value, pass->values, pass->n_values) {
		struct family *family = map_record(&families, sizeof(*family), "%s", value->stem);

		if (strchr(value->name, '['))
			*POOL_PUSH(&pool, family->values, family->n) = value;
	}

	text_begin(&text);
	for_each(value, pass->values, pass->n_values) {
		struct family *family = map_get(&families, value->stem);

		if (!strchr(value->name, '['))
			fprintf(text.file, " %s", value->name);
		else if (family->n)
			family_put(family, text.file);
	}
	fputs(pass->n_values ? "" : "none: the command runs, and nothing is counted", text.file);
	plan_put_field("names", text_end(&text));
	free(text.text);
}

static void plan_put_pass(const struct plan *plan, const struct plan_pass *pass)
{
	printf("\npass %td", pass - plan->passes + 1);
	if (pass->at.line)
		printf(", from line %u", pass->at.line);
	printf(": %u value%s, %u perf event%s\n", pass->n_values, text_plural(pass->n_values, "s"),
	       pass->n_events, text_plural(pass->n_events, "s"));

	plan_put_slots(plan, pass);
	plan_put_names(pass);
	for_each(item, pass->items, pass->n_items)
		if (item->device >= 0)
			printf("  filter %s only on device %d\n", item->name, item->device);
	filter_describe(pass->filter, stdout, "  filter ");
	if (pass->flags & PLAN_KFD_ONLY)
		puts("  note   per-wave counters see ROCm work, but not Vulkan or OpenGL");
	if (pass->flags & PLAN_NEEDS_PACKET)
		puts("  note   some blocks may stay at zero: \"pmcctl doctor\" finds out");
}

static void plan_put(const struct plan *plan, const struct spec *spec,
		     const struct arch_choice *choice)
{
	unsigned int values = 0;

	for (unsigned int i = 0; i < plan->n_passes; i++)
		values += plan->passes[i].n_values;

	arch_describe(choice);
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
		plan_put_pass(plan, &plan->passes[i]);
}

/* Returns an exit status. */
static int plan_put_spec(const struct plan *plan, const struct spec *spec)
{
	struct spec planned __cleanup(spec_release) = { .gpus = spec->gpus,
							.n_gpus = spec->n_gpus };

	if (plan->indexing == SPEC_INDEXING_FLAT && plan->has_units)
		return diag_usage("--print: NAME[i] is an instance in -e and a unit in a file, "
				  "which no one spec can say; choose with --index");

	/* Imported definitions stay in their files, which hold other architectures' too. */
	for_each(metric, spec->metrics, spec->n_metrics)
		if (!metric->imported)
			*POOL_PUSH(&planned.pool, planned.metrics, planned.n_metrics) = *metric;
	if (planned.n_metrics < spec->n_metrics)
		diag_note("read this spec with the same --metrics");

	for_each(pass, plan->passes, plan->n_passes)
		*POOL_PUSH(&planned.pool, planned.passes, planned.n_passes) = (struct spec_pass){
			.items = pass->items, .n_items = pass->n_items, .filter = pass->filter,
		};
	if (plan->indexing)
		diag_note("read this spec with --index=%s to keep the meaning of NAME[i]",
			  plan->indexing == SPEC_INDEXING_FLAT ? "flat" : "unit");
	spec_print(&planned, stdout);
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

static int plan_run(struct spec *spec, struct arch_choice *choice, bool perf, bool print)
{
	struct plan *plan;
	int status;

	spec->literal = perf;
	if (perf && plan_check_perf(spec, choice))
		return EXIT_USAGE;
	if (print && !spec_is_printable(spec))
		return diag_usage("--print: no one spec can hold these inputs' filters");
	status = arch_choose(choice, spec);
	if (status)
		return status;
	if (choice->others && perf)
		return diag_usage("--perf writes the commands for one GPU at a time");
	if (choice->others)
		diag_note("this is the plan of the first of %u devices", choice->others + 1);
	plan = plan_new(spec, &choice->target);
	if (!plan)
		return EXIT_USAGE;

	if (perf) {
		puts("#!/bin/sh\n"
		     "# Give this script the command to count.  PERF_FLAGS are added to perf stat.\n"
		     "set -e");
		plan_print_perf(plan, choice->gpu, stdout);
	} else if (print) {
		status = plan_put_spec(plan, spec);
	} else {
		plan_put(plan, spec, choice);
	}
	plan_free(plan);
	return status;
}

int cmd_plan(int argc, char **argv)
{
	struct spec spec __cleanup(spec_release) = { };
	struct arch_choice choice = { };
	bool perf = false, print = false;
	const struct opt opts[] = {
		OPT_FLAG("perf", &perf, "Print a shell script that counts the same with perf stat"),
		OPT_FLAG("print", &print, "Print the plan as a spec, with one pass to a line"),
		SPEC_OPTIONS(&spec),
		ARCH_OPTIONS(&choice),
		OPT_NO_WORDS("a spec follows -i"),
		{ }
	};

	if (options_parse(argc, argv, opts, NULL, "Shows the passes that -i or -e takes, the "
			  "counters that each uses, and what its filters mean."))
		return EXIT_USAGE;
	if (perf && print)
		return diag_usage("give either --perf or --print, not both");
	return spec_options_finish(&spec, NULL) ?: plan_run(&spec, &choice, perf, print);
}
