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
	struct what what;
	struct part_choice part;
	bool perf, print, help;
};

static void plan_usage(void)
{
	fputs("usage: pmcctl plan (-i SPEC | -e NAMES) [OPTION]...\n\n"
	      "Shows the passes that a spec takes, the counters that each uses, and what\n"
	      "its filters mean.\n\n", stdout);
	fputs(what_help, stdout);
	fputs(part_help, stdout);
	fputs("      --perf           print a shell script that counts the same with perf stat\n"
	      "      --print          print the plan as a spec, with one pass to a line\n", stdout);
}

static int plan_parse(struct plan_options *o, int argc, char **argv)
{
	static const struct option options[] = {
		WHAT_LONG_OPTIONS,
		PART_LONG_OPTIONS,
		{ "perf", no_argument, NULL, OPT_PERF },
		{ "print", no_argument, NULL, OPT_PRINT },
		{ "help", no_argument, NULL, 'h' },
		{ }
	};
	int opt;

	while ((opt = getopt_long(argc, argv, ":h" WHAT_SHORT_OPTIONS, options, NULL)) != -1) {
		if (opt == 'h')
			o->help = true;
		else if (opt == OPT_PERF)
			o->perf = true;
		else if (opt == OPT_PRINT)
			o->print = true;
		else if (!part_option(&o->part, opt) && what_option(&o->what, "plan", opt, argv))
			return EXIT_USAGE;
	}
	if (optind < argc)
		return diag_usage("plan", "unexpected \"%s\": a spec follows -i", argv[optind]);
	if (o->perf && o->print)
		return diag_usage("plan", "give either --perf or --print, not both");
	return 0;
}

static void plan_put_field(const char *label, struct text_stream *text, unsigned int width)
{
	unsigned int column = printf("  %-7s", label);

	text_put_wrapped(stdout, text_end(text), column, column, width);
	free(text->text);
}

static void plan_put_slots(const struct plan *plan, const struct plan_pass *pass,
			   unsigned int width)
{
	const struct pmc_arch_desc *arch = plan->target.catalog->arch;
	struct text_stream text;
	unsigned int n = 0;

	text_begin(&text);
	for (unsigned int i = 0; i < arch->n_blocks; i++) {
		unsigned int id = arch->blocks[i].id;

		if (pass->slots[id])
			fprintf(text.file, "%s%s %u/%u", n++ ? ", " : "",
				text_upper(arch->blocks[i].name).text, pass->slots[id],
				plan->target.blocks[id].slots);
	}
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
	if (pass->flags & PLAN_GATED)
		puts("  note   per-wave counters see only queues that have opted in");
	if (pass->flags & PLAN_NEEDS_PACKET)
		puts("  note   some blocks may stay at zero: \"pmcctl doctor\" finds out");
}

static void plan_put(const struct plan *plan, const struct spec *spec, const struct part *part)
{
	unsigned int width = table_style(stdout).width, values = 0;

	for (unsigned int i = 0; i < plan->n_passes; i++)
		values += plan->passes[i].n_values;

	part_describe(part, stdout);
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

static void plan_put_spec(const struct plan *plan, const struct spec *spec)
{
	struct spec planned = *spec;

	planned.n_passes = plan->n_passes;
	planned.passes = xcalloc(plan->n_passes, sizeof(*planned.passes));
	for (unsigned int i = 0; i < plan->n_passes; i++) {
		planned.passes[i].items = plan->passes[i].items;
		planned.passes[i].n_items = plan->passes[i].n_items;
		planned.passes[i].filter = plan->passes[i].filter;
	}
	if (spec->reading)
		diag_note("read this spec with --index=%s to keep the meaning of NAME[i]",
			  spec->reading == SPEC_READING_FLAT ? "flat" : "unit");
	spec_print(&planned, stdout);
	free(planned.passes);
}

/* perf sees neither dispatches nor the numbers that ROCm gives to devices. */
static int plan_check_perf(const struct spec *spec, const struct part_choice *choice)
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

static int plan_run(struct spec *spec, const struct plan_options *o)
{
	struct plan *plan;
	struct part part;
	int status;

	spec->literal = o->perf;
	if (o->perf && plan_check_perf(spec, &o->part))
		return EXIT_USAGE;
	status = part_choose(&part, &o->part, spec);
	if (status)
		return status;
	if (part.others && o->perf)
		return diag_usage("plan", "--perf writes the commands for one GPU at a time");
	if (part.others)
		diag_note("this is the plan of the first of %u devices", part.others + 1);
	plan = plan_new(spec, &part.target);
	if (!plan)
		return EXIT_USAGE;

	if (o->perf) {
		puts("#!/bin/sh\n"
		     "# Give this script the command to count.  PERF_FLAGS are added to perf stat.\n"
		     "set -e");
		plan_print_perf(plan, part.gpu, stdout);
	} else if (o->print) {
		plan_put_spec(plan, spec);
	} else {
		plan_put(plan, spec, &part);
	}
	plan_free(plan);
	return EXIT_SUCCESS;
}

int cmd_plan(int argc, char **argv)
{
	struct plan_options options = { };
	int status = plan_parse(&options, argc, argv);
	struct spec *spec;

	if (status)
		return status;
	if (options.help) {
		plan_usage();
		return EXIT_SUCCESS;
	}

	spec = what_load(&options.what, "plan", NULL);
	if (!spec)
		return EXIT_USAGE;
	status = plan_run(spec, &options);
	spec_free(spec);
	return status;
}
