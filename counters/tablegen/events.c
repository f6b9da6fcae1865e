// SPDX-License-Identifier: GPL-2.0
/* Events: what they mean, their numbers, and the aliases that perf gets for them. */
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "tablegen.h"

/*
 * Words that perf's lexer takes for its own inside pmu/.../.  Those with a
 * hyphen cannot be names anyway.  From tools/perf/util/parse-events.l.
 */
static const char *const perf_terms[] = {
	"branch_type", "config", "config1", "config2", "config3", "config4", "cpu", "freq",
	"inherit", "name", "nr", "overwrite", "percore", "period", "time", NULL
};

/* perf reads an alias that is named like a field as the field. */
static const char *const fields[] = {
	"accum", "background", "block", "event", "has_inst", "inst", "needs_inst", "on_request",
	"se_mask", "stage", "sum", "unit_mask", "xcc_mask", NULL
};

/*
 * Events that people give to perf with no PMU.  perf opens such a name on every
 * PMU that has it, so an alias of ours would turn "perf record -e cycles" into a
 * request for the GPU.  These are perf's own, from tools/perf/pmu-events/arch/common/
 * and make_legacy_cache.py, and then those of the kernel's msr PMU.
 */
static const char *const perf_events[] = {
	"bpc", "bpu", "branch", "branches", "btb", "core_wide", "cs", "cycles", "dtlb", "dummy",
	"duration_time", "faults", "has_pmem", "instructions", "itlb", "l1d", "l1i", "l2", "llc",
	"migrations", "node", "num_cores", "num_cpus", "num_cpus_online", "num_dies",
	"num_packages", "slots", "smt_on", "system_time", "system_tsc_freq", "target_cpu",
	"user_time",
	"aperf", "cpu_thermal_margin", "irperf", "mperf", "pperf", "ptsc", "smi", "tsc", NULL
};

static void read_traits(struct meaning *meaning, struct line *line)
{
	static const char *const rates[] = {
		[AMDGPU_PMC_ACCUM_NONE] = "none",
		[AMDGPU_PMC_ACCUM_HIRES] = "hires",
		[AMDGPU_PMC_ACCUM_LORES] = "lores",
		NULL
	};
	struct setting set;

	while (line_setting(line, &set)) {
		if (setting_has(&set, "max"))
			meaning->per_cycle = line_number(line, set.value, UINT8_MAX);
		else if (setting_has(&set, "accum"))
			meaning->accum = line_choice(line, set.value, rates);
		else if (setting_is(&set, "level"))
			meaning->level = true;
		else if (setting_is(&set, "ungated"))
			meaning->ungated = true;
		else
			setting_refuse(line, &set);
	}
}

void events_read_meaning(struct arch *arch, struct line *line)
{
	struct line text = { line->place, strchr(line->rest, ':') };
	struct meaning *meaning;

	if (!text.rest)
		die(line->place, "a colon and the description are missing");
	*text.rest++ = '\0';
	meaning = list_define(&arch->meanings, sizeof(*meaning), line, line_name(line));
	read_traits(meaning, line);
	meaning->text = line_text(&text, "the description");
}

static struct meaning *read_known_name(const struct arch *arch, struct line *line)
{
	const char *name = line_name(line);
	struct meaning *meaning = list_find(&arch->meanings, name);

	if (!meaning)
		die(line->place, "%s has no describe line above", name);
	return meaning;
}

void events_read_synonym(struct arch *arch, struct line *line)
{
	struct meaning *new = list_define(&arch->meanings, sizeof(*new), line, line_name(line));
	struct meaning *old = read_known_name(arch, line);
	struct entry entry = new->entry;

	if (old == new || old->synonym)
		die(line->place, "%s cannot take another synonym", old->entry.name);
	*new = *old;
	new->entry = entry;
	new->synonym = old->entry.name;
	old->synonym = new->entry.name;
}

void events_read_warning(struct arch *arch, struct line *line)
{
	struct meaning *meaning = read_known_name(arch, line);

	if (!meaning->synonym)
		die(line->place, "%s has no synonym, so nobody would be warned", meaning->entry.name);
	meaning->warning = line_text(line, "the warning");
}

static bool has_prefix(const char *name, const char *prefix)
{
	return prefix && !strncmp(name, prefix, strlen(prefix)) && name[strlen(prefix)] == '_';
}

/* The longest match wins, so that VM_MD_X is not VM's. */
static struct block *block_of(const struct arch *arch, const struct line *line, const char *name)
{
	struct block *block, *best = NULL;

	list_each(block, &arch->blocks)
		if ((has_prefix(name, block->entry.name) || has_prefix(name, block->prefix)) &&
		    (!best || strlen(block->entry.name) > strlen(best->entry.name)))
			best = block;
	if (!best)
		die(line->place, "%s does not start with the name of a block defined above", name);
	return best;
}

static const char *make_alias(const struct block *block, const struct event *event)
{
	const char *name = event->entry.name, *alias = lower(name);
	struct place place = event->entry.place;

	if (has_prefix(name, block->entry.name))
		alias += strlen(block->entry.name) + 1;
	if (*alias < 'a' || *alias > 'z')
		die(place, "perf cannot parse '%s', the alias of %s: it must start with a letter",
		    alias, name);
	if (is_among(alias, perf_terms))
		die(place, "perf reserves '%s', the alias of %s", alias, name);
	if (is_among(alias, fields))
		die(place, "'%s', the alias of %s, is the name of a field", alias, name);
	return alias;
}

/* Whether @alias is @stem, or one of the aliases that the module derives from it. */
static bool derives_from(const char *alias, const char *stem)
{
	static const char *const suffixes[] = { "", "_sum", "_accum", "_accum_sum", NULL };

	return !strncmp(alias, stem, strlen(stem)) && is_among(alias + strlen(stem), suffixes);
}

static void check_alias_is_free(const struct block *block, const struct event *event)
{
	const struct event *other;

	list_each(other, &block->events)
		if (derives_from(event->desc.alias, other->desc.alias) ||
		    derives_from(other->desc.alias, event->desc.alias))
			die(event->entry.place, "%s collides with an alias of %s at %s:%u",
			    event->entry.name, other->entry.name,
			    other->entry.place.file, other->entry.place.line);
}

void events_read_event(struct arch *arch, struct line *line)
{
	const struct meaning *meaning = read_known_name(arch, line);
	const char *name = meaning->entry.name;
	struct event *event = list_define(&arch->events, sizeof(*event), line, name);
	struct block *block = block_of(arch, line, name);

	event->desc = (struct pmc_event_desc){
		.alias = make_alias(block, event),
		.name = name,
		.description = meaning->text,
		.selector = line_number(line, line_word(line, "the selector"), UINT16_MAX),
	};
	event->meaning = meaning;
	check_alias_is_free(block, event);
	list_add(&block->events, event);
}

/* The event that has @name as its own or as another spelling. */
const struct event *events_find(const struct arch *arch, const char *name)
{
	const struct event *event = list_find(&arch->events, name);
	const struct meaning *meaning;

	if (event)
		return event;
	meaning = list_find(&arch->meanings, name);
	return meaning && meaning->synonym ? list_find(&arch->events, meaning->synonym) : NULL;
}

static int compare_selectors(const void *a, const void *b)
{
	const struct event *const *first = a, *const *second = b;

	return (*first)->desc.selector - (*second)->desc.selector ?:
	       strcmp((*first)->entry.name, (*second)->entry.name);
}

static void finish_event(struct block *block, struct event *event)
{
	const struct meaning *meaning = event->meaning;
	struct pmc_event_desc *desc = &event->desc;

	if (desc->selector > block->desc.max_selector)
		die(event->entry.place, "selector %u is wider than %s's field, which ends at %u",
		    desc->selector, block->entry.name, block->desc.max_selector);
	if ((block->desc.flags & PMC_BLOCK_GATED) && !meaning->ungated)
		desc->flags |= PMC_EVENT_GATED;
	if (meaning->level)
		desc->flags |= PMC_EVENT_LEVEL;
	if (is_among(desc->alias, perf_events))
		desc->flags |= PMC_EVENT_NAME_TAKEN;
	if (!block->unbounded)
		desc->per_cycle = meaning->per_cycle;
	if (meaning->accum)
		block->desc.accum[meaning->accum] = desc->selector;
}

void events_finish(struct arch *arch)
{
	struct meaning *meaning;
	struct block *block;
	struct event *event;

	list_each(block, &arch->blocks) {
		list_each(event, &block->events)
			finish_event(block, event);
		if (block->events.n)
			qsort(block->events.at, block->events.n, sizeof(void *), compare_selectors);
	}

	list_each(meaning, &arch->meanings) {
		const char *name = meaning->entry.name;

		if (!list_find(&arch->events, name) && events_find(arch, name))
			list_add(&arch->spellings, meaning);
	}
	list_sort_by_name(&arch->spellings);
}
