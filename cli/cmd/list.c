// SPDX-License-Identifier: GPL-2.0
/* pmcctl list: the names that a part has, described. */
#include <fnmatch.h>
#include <string.h>

#include "arch_options.h"
#include "commands.h"
#include "lib/text.h"
#include "output/table.h"
#include "plan/names.h"
#include "spec_options.h"

#define LIST_NAME_WIDTH	34

static const char list_rules[] =
	"Any event takes [i], [a-b], [*], _sum, _avr, _max and _min, and a level takes _ACCUM. "
	"BLOCK:N is selector N.";

struct listing {
	const struct target *target;
	const char *pattern;
	bool names_only;
	unsigned int width;
	const char *heading;	/* waits for the first entry under it */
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

/* On a narrow terminal, the text goes below the name. */
static unsigned int list_indent(const struct listing *list)
{
	return list->width >= 2 * LIST_NAME_WIDTH ? LIST_NAME_WIDTH : 6;
}

/* Returns whether details may follow. */
static bool list_entry(struct listing *list, const char *name, const char *description,
		       const char *tag)
{
	char *text __free = tag ? xasprintf("%s [%s]", description ?: "", tag) : NULL;
	unsigned int indent = list_indent(list), column;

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
		list->heading = NULL;
	}
	column = printf("  %s", name);
	if (column >= indent) {
		putchar('\n');
		column = 0;
	}
	printf("%*s", indent - column, "");
	text_put_wrapped(stdout, text ?: description ?: "", indent, indent, list->width);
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
	char *raw __free = xasprintf("%s:N", text_upper(block->name).text), *heading __free = NULL;
	const struct target *target = list->target;
	unsigned int instances = target_instances(target, block->id);
	unsigned int slots = target->blocks[block->id].slots;

	if (!slots)
		return;
	heading = xasprintf("%s: %s (%u instance%s, %u counter%s each%s)",
			    text_upper(block->name).text,
			    target->catalog->block_descriptions[block->id],
			    instances, text_plural(instances, "s"), slots, text_plural(slots, "s"),
			    block->flags & PMC_BLOCK_NEEDS_PACKET ?
			    "; may stay at zero without a command packet" : "");
	list->heading = heading;

	for_each(event, block->events, block->n_events)
		list_entry(list, event->name, event->description,
			   tags[event->flags & (PMC_EVENT_GATED | PMC_EVENT_LEVEL)]);
	if (!block->n_events && !list->names_only)
		list_entry(list, raw, "Selector N; none has a published name", NULL);
	list->heading = NULL;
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

	list->heading = "Metrics";
	for (unsigned int i = 0; i < catalog->n_metrics; i++)
		list_metric(list, &catalog->metrics[i]);
	for_each(metric, name_clock_metrics, name_count_clock_metrics(list->target))
		list_metric(list, metric);

	list->heading = "Firmware's figures, of a whole GPU that has them";
	for (unsigned int i = 0; i < FIRMWARE_NAMES; i++)
		list_metric(list, &firmware_names[i]);

	list->heading = "Your metrics";
	for_each(metric, own->metrics, own->n_metrics) {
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
	char text[SPEC_MAX_NAME];

	list->heading = "Other spellings";
	for (unsigned int i = 0; i < catalog->n_spellings; i++)
		if (list_entry(list, catalog->spellings[i].name, catalog->spellings[i].event, NULL))
			list_detail(list, "note: ", catalog->spellings[i].warning);

	list->heading = "Constants";
	for (unsigned int i = 0; target_constant(list->target, i, &constant); i++)
		list_entry(list, constant.name, constant.description,
			   constant.value ? number_plain(number_integer(constant.value)).text :
					    "not available");

	list->heading = "Presets";
	for (unsigned int i = 0; i < catalog->n_presets; i++) {
		snprintf(text, sizeof(text), "@%s", catalog->presets[i].name);
		list_entry(list, text, catalog->presets[i].description, NULL);
	}

	list->heading = "Unsupported blocks";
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
		list->heading = "By rule";
		list_entry(list, list->pattern, name.description, NULL);
	}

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

static int list_take_pattern(const struct opt *opt, char *arg)
{
	if (*(char **)opt->to)
		return diag_usage("give one pattern, in quotes if it has blanks or *");
	return opt_string(opt, arg);
}

static const char doc[] =
	"Describes the events, metrics and presets of one architecture.  PATTERN is looked for "
	"in names and descriptions, in any case; with * or ? it must match a whole name.  \"@\" "
	"lists the presets.";

int cmd_list(int argc, char **argv)
{
	struct spec own __cleanup(spec_release) = { };
	struct arch_choice choice = { };
	struct listing list = { .target = &choice.target, .width = table_style(stdout).width };
	const struct opt opts[] = {
		OPT(0, "metrics", "FILE", opt_metrics, &own, "List your own metrics too"),
		OPT_FLAG("names", &list.names_only, "Show only the names, one to a line"),
		ARCH_OPTIONS(&choice),
		OPT_WORDS(list_take_pattern, &list.pattern),
		{ }
	};
	int status = options_parse(argc, argv, opts, "[PATTERN]", doc) ?:
		     arch_choose(&choice, NULL);

	if (!status && !list.names_only) {
		arch_describe(&choice);
		printf(": %s\n", list.target->catalog->description);
	}
	return status ?: list_all(&list, &own);
}
