// SPDX-License-Identifier: GPL-2.0
/* pmcctl list: the names that a part has, described. */
#include <fnmatch.h>
#include <string.h>

#include "arch_options.h"
#include "commands.h"
#include "lib/text.h"
#include "output/table.h"
#include "plan/names.h"

#define LIST_NAME_WIDTH	34

enum {
	OPT_NAMES = 256,
	OPT_METRICS,
};

static const char list_rules[] =
	"Any event takes [i], [a-b], [*], _sum, _avr, _max and _min, and a level takes _ACCUM. "
	"BLOCK:N is selector N.";

struct listing {
	const struct target *target;
	struct arch_choice choice;
	struct spec *own;	/* the user's metrics */
	const char *pattern;
	bool names_only;
	unsigned int width;
	char *heading;		/* waits for the first entry under it */
	unsigned int n_entries;
};

static bool list_matches(const struct listing *list, const char *name, const char *description)
{
	if (!list->pattern)
		return true;
	if (strpbrk(list->pattern, "*?"))
		return !fnmatch(list->pattern, name, FNM_CASEFOLD);
	return strcasestr(name, list->pattern) ||
	       (*list->pattern != '@' && strcasestr(description ?: "", list->pattern));
}

/* Takes @heading, which was allocated. */
static void list_section(struct listing *list, char *heading)
{
	free(list->heading);
	list->heading = heading;
}

/* On a narrow terminal, the text goes below the name. */
static unsigned int list_indent(const struct listing *list)
{
	return list->width >= 2 * LIST_NAME_WIDTH ? LIST_NAME_WIDTH : 6;
}

/* Returns whether details may follow. */
static bool list_entry(struct listing *list, const char *name, const char *description,
		       const char *tag)
{
	unsigned int indent = list_indent(list), column;
	char *text;

	if (!list_matches(list, name, description))
		return false;
	list->n_entries++;
	if (list->names_only) {
		puts(name);
		return false;
	}

	if (list->heading) {
		putchar('\n');
		text_put_wrapped(stdout, list->heading, 0, 2, list->width);
		list_section(list, NULL);
	}
	column = printf("  %s", name);
	if (column >= indent) {
		putchar('\n');
		column = 0;
	}
	printf("%*s", indent - column, "");

	text = tag ? xasprintf("%s [%s]", description ?: "", tag) : NULL;
	text_put_wrapped(stdout, text ?: description ?: "", indent, indent, list->width);
	free(text);
	return true;
}

static void list_detail(const struct listing *list, const char *lead, const char *text)
{
	unsigned int indent = list_indent(list), column;

	if (!text)
		return;
	column = printf("%*s%s", indent, "", lead);
	text_put_wrapped(stdout, text, column, indent + 2, list->width);
}

static void list_block(struct listing *list, const struct pmc_block_desc *block)
{
	static const char * const tags[] = {
		[PMC_EVENT_GATED] = "per wave",
		[PMC_EVENT_LEVEL] = "level",
		[PMC_EVENT_GATED | PMC_EVENT_LEVEL] = "per wave, level",
	};
	const struct target *target = list->target;
	unsigned int instances = target_instances(target, block->id);
	unsigned int slots = target->blocks[block->id].slots;
	const char *description = target->catalog->block_descriptions[block->id];
	char raw[32];

	if (!slots)
		return;
	list_section(list, xasprintf("%s: %s (%u instance%s, %u counter%s each%s)",
				     text_upper(block->name).text, description, instances,
				     text_plural(instances, "s"), slots, text_plural(slots, "s"),
				     block->flags & PMC_BLOCK_NEEDS_PACKET ?
				     "; may stay at zero without a command packet" : ""));

	for (unsigned int i = 0; i < block->n_events; i++)
		list_entry(list, block->events[i].name, block->events[i].description,
			   tags[block->events[i].flags & (PMC_EVENT_GATED | PMC_EVENT_LEVEL)]);

	if (!block->n_events && !list->names_only) {
		snprintf(raw, sizeof(raw), "%s:N", text_upper(block->name).text);
		list_entry(list, raw, "Selector N; none has a published name", NULL);
	}
}

static void list_metric(struct listing *list, const struct pmc_metric_desc *metric)
{
	if (!list_entry(list, metric->name, metric->description, metric->unit))
		return;
	list_detail(list, "= ", metric->formula);
	list_detail(list, "note: ", metric->note);
}

static void list_metrics(struct listing *list, const struct spec *own)
{
	const struct pmc_catalog *catalog = list->target->catalog;

	list_section(list, xstrdup("Metrics"));
	for (unsigned int i = 0; i < catalog->n_metrics; i++)
		list_metric(list, &catalog->metrics[i]);
	for (unsigned int i = 0; i < name_n_clock_metrics; i++)
		if (list->target->blocks[AMDGPU_PMC_BLOCK_TIMER].slots)
			list_metric(list, &name_clock_metrics[i]);

	list_section(list, xstrdup("Firmware's figures, of a whole GPU that has them"));
	for (unsigned int i = 0; i < FIRMWARE_NAMES; i++)
		list_metric(list, &firmware_names[i]);

	list_section(list, xstrdup("Your metrics"));
	for (unsigned int i = 0; i < own->n_metrics; i++) {
		const struct spec_metric *metric = &own->metrics[i];

		if (name_own(list->target, own, metric->name, true) == metric)
			list_metric(list, &(struct pmc_metric_desc){
				.name = metric->name,
				.formula = metric->formula,
				.unit = metric->unit,
				.description = metric->description,
			});
	}
}

static void list_others(struct listing *list)
{
	const struct pmc_catalog *catalog = list->target->catalog;
	struct target_constant constant;
	char text[NUMBER_TEXT_SIZE + SPEC_MAX_NAME];

	list_section(list, xstrdup("Other spellings"));
	for (unsigned int i = 0; i < catalog->n_spellings; i++)
		if (list_entry(list, catalog->spellings[i].name, catalog->spellings[i].event, NULL))
			list_detail(list, "note: ", catalog->spellings[i].warning);

	list_section(list, xstrdup("Constants"));
	for (unsigned int i = 0; target_constant(list->target, i, &constant); i++)
		list_entry(list, constant.name, constant.description,
			   constant.value ? number_plain(number_integer(constant.value), text) :
					    "not available");

	list_section(list, xstrdup("Presets"));
	for (unsigned int i = 0; i < catalog->n_presets; i++) {
		snprintf(text, sizeof(text), "@%s", catalog->presets[i].name);
		list_entry(list, text, catalog->presets[i].description, NULL);
	}

	list_section(list, xstrdup("Unsupported blocks"));
	for (unsigned int i = 0; i < catalog->n_unsupported && !list->names_only; i++)
		list_entry(list, catalog->unsupported[i].name, catalog->unsupported[i].missing, NULL);
}

static int list_all(struct listing *list, const struct spec *own)
{
	struct name name;

	for_each_block(block, list->target)
		list_block(list, block);
	list_metrics(list, own);
	list_others(list);

	/* Names that follow a rule have no entry of their own. */
	if (!list->n_entries && list->pattern && name_find(list->target, own, list->pattern, &name)) {
		list_section(list, xstrdup("By rule"));
		list_entry(list, list->pattern, name.description, NULL);
	}
	list_section(list, NULL);

	if (!list->n_entries && list->pattern) {
		fflush(stdout);
		name_complain(list->target, own, list->pattern, NULL);
		return EXIT_FAILURE;
	}
	if (!list->pattern && !list->names_only) {
		putchar('\n');
		text_put_wrapped(stdout, list_rules, 0, 0, list->width);
	}
	return EXIT_SUCCESS;
}

static error_t list_option(int key, char *arg, struct argp_state *state)
{
	struct listing *list = state->input;

	switch (key) {
	case ARGP_KEY_INIT:
		state->child_inputs[0] = &list->choice;
		return 0;
	case OPT_NAMES:
		list->names_only = true;
		return 0;
	case OPT_METRICS:
		return spec_read_metrics(list->own, arg);
	case ARGP_KEY_ARG:
		if (list->pattern)
			return diag_usage("give one pattern, in quotes if it has blanks or *");
		list->pattern = arg;
		return 0;
	default:
		return ARGP_ERR_UNKNOWN;
	}
}

int cmd_list(int argc, char **argv)
{
	static const struct argp_option options[] = {
		{ "metrics", OPT_METRICS, "FILE", 0, "List your own metrics too", 0 },
		{ "names", OPT_NAMES, NULL, 0, "Show only the names, one to a line", 0 },
		{ }
	};
	static const struct argp_child children[] = { { .argp = &arch_argp }, { } };
	static const struct argp argp = {
		.options = options,
		.parser = list_option,
		.args_doc = "[PATTERN]",
		.doc = "Describes the events, metrics and presets of one architecture.  PATTERN "
		       "is looked for in names and descriptions, in any case; with * or ? it must match a whole name.  \"@\" lists the presets.",
		.children = children,
	};
	struct listing list = {
		.target = &list.choice.target,
		.own = spec_new(),
		.width = table_style(stdout).width,
	};
	int status = options_parse(&argp, argc, argv, &list) ?: arch_choose(&list.choice, NULL);

	if (!status && !list.names_only) {
		arch_describe(&list.choice, stdout);
		printf(": %s\n", list.target->catalog->description);
	}
	status = status ?: list_all(&list, list.own);
	spec_free(list.own);
	return status;
}
