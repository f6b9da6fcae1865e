// SPDX-License-Identifier: GPL-2.0
#include <string.h>

#include "lib/text.h"
#include "names.h"

const char * const fold_names[FOLD_COUNT] = {
	[FOLD_SUM] = "sum",
	[FOLD_AVR] = "avr",
	[FOLD_MAX] = "max",
	[FOLD_MIN] = "min",
};

/* GPUPerfAPI's names. */
const struct pmc_metric_desc name_clock_metrics[] = {
	{ "GPUTime", "sum(TIMER_CLOCK) / CLOCK_KHZ", "ms", "Time by the GPU's clock",
	  "not available where the rate of the clock is unknown", 0 },
	{ "GPUTimeStamp", "sum(TIMER_CLOCK)", "ticks", "How far the GPU's clock has advanced",
	  NULL, 0 },
	{ "GPUTimeStamp_000", "GPUTimeStamp", "ticks", "The same as GPUTimeStamp", NULL, 0 },
	{ "GPUTime_BOTTOM_TO_BOTTOM_DURATION", "GPUTimeStamp", "ticks", "The same as GPUTimeStamp",
	  "taken between two samples, not at the ends of the pipeline", 0 },
	{ "GPUTime_TOP_TO_BOTTOM_DURATION", "GPUTimeStamp", "ticks", "The same as GPUTimeStamp",
	  "taken between two samples, not at the ends of the pipeline", 0 },
};

unsigned int name_count_clock_metrics(const struct target *target)
{
	return target->blocks[AMDGPU_PMC_BLOCK_TIMER].slots ? ARRAY_SIZE(name_clock_metrics) : 0;
}

/* In the order of the AMDGPU_PMC_STAGE_* bits. */
static const char * const name_stages[] = { "_PS", "_VS", "_GS", "_ES", "_HS", "_LS", "_CS" };

/* What GPUPerfAPI puts between a block's name and an event's. */
static const char * const name_infixes[] = { "", "PERF_SEL_", "PERF_", "SC_" };

enum fold name_fold(const char *word)
{
	return text_index(word, fold_names, FOLD_COUNT);
}

const struct pmc_event_desc *name_event_desc(const struct pmc_block_desc *block,
					     unsigned int selector)
{
	return FIND(event, block->events, block->n_events, event->selector == selector);
}

static bool name_set_event(struct name *name, const struct pmc_block_desc *block,
			   unsigned int selector, unsigned int stage)
{
	const struct pmc_event_desc *desc = name_event_desc(block, selector);

	if (!stage && block->flags & (PMC_BLOCK_STAGES | PMC_BLOCK_WINDOWED))
		stage = AMDGPU_PMC_STAGE_ALL;
	*name = (struct name){
		.kind = NAME_EVENT,
		.description = desc ? desc->description : NULL,
		.term.counter = { .block = block->id, .selector = selector, .stage = stage },
	};
	return true;
}

static bool name_find_listed(const struct target *target, const char *text, struct name *name)
{
	for_each_block(block, target) {
		if (strncasecmp(text, block->name, strlen(block->name)))
			continue;
		for (unsigned int i = 0; i < block->n_events; i++)
			if (!strcasecmp(text, block->events[i].name))
				return name_set_event(name, block, block->events[i].selector, 0);
	}
	return false;
}

static bool name_find_spelling(const struct target *target, const char *text, struct name *name)
{
	const struct pmc_catalog *catalog = target->catalog;

	for (unsigned int i = 0; i < catalog->n_spellings; i++) {
		if (strcasecmp(text, catalog->spellings[i].name) ||
		    !name_find_listed(target, catalog->spellings[i].event, name))
			continue;
		name->warning = catalog->spellings[i].warning;
		return true;
	}
	return false;
}

/* Takes "_PS" or its like, if the block has stages and @end follows.  0 if not. */
static unsigned int name_scan_stage(const char **s, const struct pmc_block_desc *block, char end)
{
	for (size_t i = 0; block->flags & PMC_BLOCK_STAGES && i < ARRAY_SIZE(name_stages); i++) {
		const char *rest = *s;

		if (text_skip(&rest, name_stages[i]) && *rest == end) {
			*s = rest;
			return 1u << i;
		}
	}
	return 0;
}

/* "017", "HIT" or "TCC_PERF_SEL_HIT".  -1 if it is none of the block's. */
static int name_gpa_selector(const struct pmc_block_desc *block, const char *text)
{
	const char *tails[2] = { text, text };
	__u64 selector;

	if (strlen(text) == 3 && text_to_u64(text, block->max_selector, &selector))
		return selector;
	if (!text_skip(&tails[1], block->name) || !text_skip(&tails[1], "_"))
		tails[1] = text;

	for (size_t i = 0; i < ARRAY_SIZE(tails) * ARRAY_SIZE(name_infixes); i++) {
		const char *alias = tails[i % ARRAY_SIZE(tails)];

		if (!text_skip(&alias, name_infixes[i / ARRAY_SIZE(tails)]))
			continue;
		for (unsigned int e = 0; e < block->n_events; e++)
			if (!strcasecmp(alias, block->events[e].alias))
				return block->events[e].selector;
	}
	return -1;
}

/* GPUPerfAPI's TCC3_TCC_PERF_SEL_HIT, TD0_017 and SQ_PS_004; also SQ_PS_WAVES. */
static bool name_find_gpa(const struct target *target, const char *text, struct name *name)
{
	for_each_block(block, target) {
		const char *s = text;
		unsigned int stage;
		__u64 instance;
		bool indexed;
		int selector;

		if (!text_skip(&s, block->name))
			continue;
		stage = name_scan_stage(&s, block, '_');
		indexed = text_scan_u64(&s, SPEC_MAX_INDEX, &instance);
		selector = *s == '_' ? name_gpa_selector(block, s + 1) : -1;
		if (selector < 0)
			continue;

		name_set_event(name, block, selector, stage);
		if (indexed) {
			name->term.scope = TERM_INSTANCE;
			name->term.index = instance;
			name->folded = true;
		}
		return true;
	}
	return false;
}

static bool name_find_plain(const struct target *target, const char *text, struct name *name)
{
	return name_find_listed(target, text, name) || name_find_spelling(target, text, name) ||
	       name_find_gpa(target, text, name);
}

/* Copies @text to @stem without "_@suffix", if it ends that way. */
static bool name_cut(const char *text, const char *suffix, char stem[SPEC_MAX_NAME + 1])
{
	const char *last = strrchr(text, '_');

	if (!last || last - text > SPEC_MAX_NAME || strcasecmp(last + 1, suffix))
		return false;
	*(char *)mempcpy(stem, text, last - text) = '\0';
	return true;
}

static bool name_find_event(const struct target *target, const char *text, struct name *name)
{
	const struct pmc_block_desc *block;
	const struct pmc_event_desc *desc;
	char stem[SPEC_MAX_NAME + 1];

	if (name_find_plain(target, text, name))
		return true;
	if (!name_cut(text, "accum", stem) || !name_find_plain(target, stem, name))
		return false;

	block = target_block_desc(target, name->term.counter.block);
	desc = name_event_desc(block, name->term.counter.selector);
	name->term.counter.accum = AMDGPU_PMC_ACCUM_HIRES;
	return block->accum[AMDGPU_PMC_ACCUM_HIRES] && (!desc || desc->flags & PMC_EVENT_LEVEL);
}

static bool name_find_folded(const struct target *target, const char *text, struct name *name)
{
	const char *suffix = strrchr(text, '_');
	enum fold fold = suffix ? name_fold(suffix + 1) : FOLD_COUNT;
	char stem[SPEC_MAX_NAME + 1];

	/* An event's own name may end in _MAX. */
	if (name_find_event(target, text, name))
		return true;
	if (fold == FOLD_COUNT || !name_cut(text, fold_names[fold], stem) ||
	    !name_find_event(target, stem, name) || name->folded)
		return false;
	name->term.fold = fold;
	name->folded = true;
	return true;
}

static bool name_set_metric(struct name *name, const struct pmc_metric_desc *metric)
{
	if (metric)
		*name = (struct name){
			.kind = NAME_METRIC,
			.description = metric->description,
			.metric = metric,
		};
	return metric;
}

/* Letter case does not matter, unless it is all that tells two metrics apart. */
static const struct pmc_metric_desc *name_loose_metric(const struct pmc_metric_desc *metrics,
						       unsigned int n, const char *text)
{
	const struct pmc_metric_desc *found = NULL;

	for (unsigned int i = 0; i < n; i++) {
		if (strcasecmp(text, metrics[i].name))
			continue;
		if (found && strcmp(found->formula, metrics[i].formula))
			return NULL;
		found = &metrics[i];
	}
	return found;
}

static bool name_find_constant(const struct target *target, const char *text, struct name *name)
{
	/* KFD's properties, as rocprofv3's definitions use them. */
	static const char * const properties[][2] = {
		{ "simd_count", "SIMD_NUM" }, { "wave_front_size", "MAX_WAVE_SIZE" },
		{ "num_xcc", "XCC_NUM" },
	};
	struct target_constant constant;

	for (size_t i = 0; i < ARRAY_SIZE(properties); i++)
		if (!strcmp(text, properties[i][0]))
			text = properties[i][1];
	for (unsigned int i = 0; target_constant(target, i, &constant); i++) {
		if (strcasecmp(text, constant.name))
			continue;
		*name = (struct name){
			.kind = NAME_CONSTANT,
			.description = constant.description,
			.constant = constant.value,
		};
		return true;
	}
	return false;
}

/* What the user wrote comes first, then what a file has for the architecture, then for all. */
static unsigned int name_own_rank(const struct spec_metric *own)
{
	return !own->imported ? 2 : own->archs ? 1 : 0;
}

const struct spec_metric *name_own(const struct target *target, const struct spec *spec,
				   const char *text, bool exact)
{
	const struct spec_metric *best = NULL;
	struct name constant;

	for (unsigned int i = 0; spec && i < spec->n_metrics; i++) {
		const struct spec_metric *own = &spec->metrics[i];

		if (!(exact ? strcmp(text, own->name) : strcasecmp(text, own->name)) &&
		    spec_metric_is_for(own, target->catalog->arch->name) &&
		    (!best || name_own_rank(own) >= name_own_rank(best)))
			best = own;
	}
	/* AMD's files work CU_NUM and the like out from KFD's properties; the target has them. */
	return best && best->imported && name_find_constant(target, text, &constant) ? NULL : best;
}

static bool name_find_own(const struct target *target, const struct spec *spec, const char *text,
			  bool exact, struct name *name)
{
	const struct spec_metric *own = name_own(target, spec, text, exact);

	if (own && own->block)
		return name_find_raw(target, own->block, own->selector, name) &&
		       own->selector <= target_block_desc(target,
							  name->term.counter.block)->max_selector;
	if (own)
		*name = (struct name){ .kind = NAME_METRIC, .description = own->description,
				       .own = own };
	return own;
}

bool name_find(const struct target *target, const struct spec *spec, const char *text,
	       struct name *name)
{
	const struct pmc_catalog *catalog = target->catalog;
	unsigned int n_clock = name_count_clock_metrics(target);

	return name_find_own(target, spec, text, true, name) ||
	       name_set_metric(name, FIND(metric, catalog->metrics, catalog->n_metrics,
					  !strcmp(text, metric->name))) ||
	       name_find_folded(target, text, name) ||
	       name_find_constant(target, text, name) ||
	       name_find_own(target, spec, text, false, name) ||
	       name_set_metric(name, name_loose_metric(catalog->metrics, catalog->n_metrics, text)) ||
	       name_set_metric(name, name_loose_metric(name_clock_metrics, n_clock, text)) ||
	       name_set_metric(name, name_loose_metric(firmware_names, FIRMWARE_NAMES, text));
}

bool name_find_raw(const struct target *target, const char *text, unsigned int selector,
		   struct name *name)
{
	for_each_block(block, target) {
		const char *s = text;
		unsigned int stage;

		if (!text_skip(&s, block->name))
			continue;
		stage = name_scan_stage(&s, block, '\0');
		if (!*s)
			return name_set_event(name, block, selector, stage);
	}
	return false;
}
