// SPDX-License-Identifier: GPL-2.0
/* Resolves a spec's items: their names, their accumulators and their indices. */
#include <string.h>

#include "lib/text.h"
#include "planner.h"

#define MENTION_MAX_ERRORS	10

/* rocprof v1 numbers this many CUs in an engine, whatever the part has. */
#define ROCPROF_CU_UNITS	16

static int mention_check_fit(const struct planner *planner, const struct mention *mention)
{
	const struct target *target = planner->target;
	const struct spec_item *item = mention->item;
	const struct pmc_block_desc *block;
	struct slots slots;

	slots.use = (struct slots_use){ };
	if (slots_add(&slots, target, &mention->need) >= 0)
		return 0;

	block = need_overflow(&mention->need, target);
	if (block) {
		diag_error_at(&item->at, "%s needs %u counters of %s at once, but %s has %u",
			      item->name, need_slots(&mention->need, block->id),
			      text_upper(block->name).text, target->catalog->arch->name,
			      target->blocks[block->id].slots);
		return diag_hint("a metric's events share one pass: ask for its parts instead");
	}
	diag_error_at(&item->at, "%s mixes events that need different shader stages", item->name);
	return diag_hint("a GPU has one stage mask: ask for its parts instead");
}

/* The last mention of this line that takes a slot of @block. */
static struct mention *mention_before(struct planner *planner, const struct mention *mention,
				      unsigned int block)
{
	for (unsigned int i = planner->n_mentions; i--;) {
		struct mention *before = &planner->mentions[i];

		if (before->line != mention->line)
			break;
		if (need_slots(&before->need, block))
			return before;
	}
	return NULL;
}

/* SQ_ACCUM_PREV_HIRES stands for the integral of the SQ event before it. */
static int mention_accumulate(struct planner *planner, struct mention *mention,
			      enum amdgpu_pmc_accum accum)
{
	unsigned int block = mention->term.counter.block;
	struct mention *level = mention_before(planner, mention, block);
	const struct spec_item *item = mention->item;
	const struct pmc_event_desc *desc;

	if (!level || level->symbol->name.kind != NAME_EVENT || level->term.counter.accum) {
		diag_error_at(&item->at, "%s integrates the level event before it, but %s%s",
			      item->name, level ? "follows " : "has none",
			      level ? level->item->name : "");
		return diag_hint("write SQ_INST_LEVEL_VMEM %s, say, or SQ_INST_LEVEL_VMEM_ACCUM",
				 item->name);
	}

	desc = name_event_desc(target_block_desc(planner->target, block),
			       level->term.counter.selector);
	if (desc && !(desc->flags & PMC_EVENT_LEVEL) &&
	    planner_first_time(planner, "level %s", desc->name))
		diag_warn_at(&item->at, "%s integrates %s, which is not a level event", item->name,
			     desc->name);

	mention->level = level->item;
	mention->term.counter = level->term.counter;
	mention->term.counter.accum = accum;
	mention->need.counters = pool_calloc(&planner->scratch, 1, sizeof(struct counter));
	mention->need.counters[0] = mention->term.counter;
	/* With equal needs, the two are never parted. */
	level->need = mention->need;
	return 0;
}

static bool mention_is_elsewhere(const struct planner *planner, const struct spec_item *item)
{
	return item->device >= 0 && planner->target->device >= 0 &&
	       item->device != planner->target->device;
}

static int mention_resolve(struct planner *planner, const struct spec_item *item, unsigned int line)
{
	struct mention mention = { .item = item, .line = line };
	enum amdgpu_pmc_accum accum = AMDGPU_PMC_ACCUM_NONE;
	const struct symbol *symbol;

	if (item->selector < 0)
		symbol = symbols_get(&planner->symbols, item->name, &item->at);
	else
		symbol = symbols_get_raw(&planner->symbols, item->name, item->selector, &item->at);
	if (!symbol)
		return -1;

	if (item->index && (symbol->name.kind != NAME_EVENT || symbol->name.folded)) {
		diag_error_at(&item->at, "%s is one number, and takes no index", item->name);
		return diag_hint("only a plain event does, as in TCC_HIT[3]");
	}
	if (symbol->warning && planner_first_time(planner, "name %s", symbol->warned_name))
		diag_warn_at(&item->at, "%s: %s", symbol->warned_name, symbol->warning);

	mention.symbol = symbol;
	mention.term = symbol->name.term;
	mention.need = symbol->need;
	if (symbol->name.kind == NAME_EVENT)
		accum = formula_accumulator(planner->target, &mention.term.counter);
	/* It goes where the name before it goes, rather than latch on to an earlier one. */
	if (accum && item != planner->source->passes[line].items &&
	    mention_is_elsewhere(planner, item - 1))
		return 0;
	if (accum && mention_accumulate(planner, &mention, accum))
		return -1;
	if (mention_check_fit(planner, &mention))
		return -1;

	*POOL_PUSH(&planner->scratch, planner->mentions, planner->n_mentions) = mention;
	return 0;
}

/* How a spec indexes one block. */
struct indexing {
	const struct spec_item *highest;	/* of those with numbers */
	bool all;				/* some item has [*] */
};

/* The highest index, plus 1, that rocprof could have meant as a unit. */
static unsigned int indexing_units(const struct target *target, unsigned int block)
{
	unsigned int units = target->blocks[block].units;

	if (target_block_desc(target, block)->scope == PMC_SCOPE_CU)
		return MAX(units, ROCPROF_CU_UNITS);
	return units;
}

/* Whether a unit of @block is anything other than one instance. */
static bool indexing_matters(const struct target *target, unsigned int block)
{
	return target_instances(target, block) > target->blocks[block].units;
}

static void indexing_explain(struct planner *planner, unsigned int block,
			     const struct spec_item *item, bool flat)
{
	const struct pmc_block_desc *desc = target_block_desc(planner->target, block);
	const struct target_block *shape = &planner->target->blocks[block];
	const char *unit = desc->scope == PMC_SCOPE_CHANNEL ? "channel" : "unit";
	const char *owner = shape->ses > 1 ? "shader engine" : "XCC";

	if (!planner_first_time(planner, "index %u %d", block, flat))
		return;
	if (flat)
		diag_note_at(&item->at, "%s indices are flat: [i] is %s i / %u, %s i %% %u",
			     text_upper(desc->name).text, owner, shape->units, unit, shape->units);
	else
		diag_note_at(&item->at, "%s [i] is %s i summed over all %ss (%s)",
			     text_upper(desc->name).text, unit, owner,
			     "--index=flat for single instances");
}

static enum term_scope indexing_choose(struct planner *planner, unsigned int block,
				       const struct indexing *indexing, enum spec_indexing given)
{
	const struct target *target = planner->target;
	unsigned int units = target->blocks[block].units;
	bool flat;

	if (given != SPEC_INDEXING_AUTO)
		return given == SPEC_INDEXING_FLAT ? TERM_INSTANCE : TERM_UNIT;
	/* With one unit there is nothing to choose between, and rocprof has no index. */
	if (!indexing->highest || units == 1)
		return TERM_INSTANCE;

	flat = indexing->all || indexing->highest->last >= indexing_units(target, block);
	if (indexing_matters(target, block))
		indexing_explain(planner, block, indexing->highest, flat);
	return flat ? TERM_INSTANCE : TERM_UNIT;
}

static int indexing_check(const struct planner *planner, unsigned int block,
			  const struct spec_item *item, enum term_scope scope)
{
	unsigned int units = indexing_units(planner->target, block);

	if (scope == TERM_INSTANCE)
		return formula_check_instance(planner->target, block, item->last, item->name,
					      &item->at);
	if (item->last < units)
		return 0;
	diag_error_at(&item->at, "%s has no unit %u, as there are %u", item->name, item->last,
		      units);
	return diag_hint("--index=flat numbers the instances of the whole GPU");
}

/* One name must mean one thing in the results, whichever input it came from. */
static int indexing_settle(const struct planner *planner, const struct mention *mention,
			   const struct mention **first)
{
	unsigned int block = mention->term.counter.block;

	*first = *first ?: mention;
	if (!indexing_matters(planner->target, block))
		return 0;
	planner->plan->has_units |= mention->term.scope == TERM_UNIT;
	if ((*first)->term.scope == mention->term.scope)
		return 0;
	diag_error_at(&mention->item->at, "%s[i] means one thing here, and %s[i] another in %s",
		      mention->item->name, (*first)->item->name, (*first)->item->at.file);
	return diag_hint("choose for all with --index=flat or --index=unit");
}

/* For the mentions of one input, which keeps the meaning that it has by itself. */
static int mentions_index_input(struct planner *planner, struct mention *mentions, unsigned int n,
				const struct mention **first)
{
	const struct spec *spec = planner->spec;
	bool named = spec->names_pass && spec->passes[spec->names_pass - 1].input ==
					 planner->source->passes[mentions->line].input;
	enum spec_indexing given = spec->indexing ?:
				   named ? SPEC_INDEXING_FLAT : SPEC_INDEXING_AUTO;
	struct indexing blocks[__AMDGPU_PMC_BLOCK_COUNT] = { };
	enum term_scope scopes[__AMDGPU_PMC_BLOCK_COUNT];

	for_each(r, mentions, n) {
		struct indexing *indexing = &blocks[r->term.counter.block];

		if (r->item->index == SPEC_INDEX_ALL)
			indexing->all = true;
		else if (r->item->index &&
			 (!indexing->highest || r->item->last > indexing->highest->last))
			indexing->highest = r->item;
	}

	for (unsigned int block = 0; block < ARRAY_SIZE(blocks); block++) {
		scopes[block] = indexing_choose(planner, block, &blocks[block], given);
		if (given && blocks[block].highest && indexing_matters(planner->target, block))
			planner->plan->indexing = given;
		if (blocks[block].highest &&
		    indexing_check(planner, block, blocks[block].highest, scopes[block]))
			return -1;
	}

	for_each(r, mentions, n) {
		if (!r->item->index)
			continue;
		r->term.scope = scopes[r->term.counter.block];
		if (indexing_settle(planner, r, &first[r->term.counter.block]))
			return -1;
	}
	return 0;
}

static int mentions_index(struct planner *planner)
{
	const struct mention *first[__AMDGPU_PMC_BLOCK_COUNT] = { };
	const struct spec_pass *lines = planner->source->passes;
	struct mention *mentions = planner->mentions;

	for (unsigned int begin = 0, end = 0; begin < planner->n_mentions; begin = end) {
		while (end < planner->n_mentions &&
		       lines[mentions[end].line].input == lines[mentions[begin].line].input)
			end++;
		if (mentions_index_input(planner, mentions + begin, end - begin, first))
			return -1;
	}
	return 0;
}

static bool level_is_accumulated(const struct planner *planner, const struct counter *level)
{
	return FIND(m, planner->mentions, planner->n_mentions, m->term.counter.accum &&
		    m->term.counter.block == level->block &&
		    m->term.counter.selector == level->selector);
}

/* A level that feeds an accumulator is only there to fill the slot before it. */
static void mentions_explain_levels(struct planner *planner)
{
	for_each(r, planner->mentions, planner->n_mentions) {
		const struct counter *counter = &r->term.counter;
		const struct pmc_block_desc *block;
		const struct pmc_event_desc *desc;

		if (r->symbol->name.kind != NAME_EVENT || counter->accum)
			continue;
		block = target_block_desc(planner->target, counter->block);
		desc = name_event_desc(block, counter->selector);
		if (!desc || !(desc->flags & PMC_EVENT_LEVEL) ||
		    !planner_first_time(planner, "rise %s", desc->name) ||
		    level_is_accumulated(planner, counter))
			continue;
		diag_note_at(&r->item->at, "%s is a level, and its value is only how much it rose",
			     desc->name);
		if (block->accum[AMDGPU_PMC_ACCUM_HIRES])
			diag_hint("its integral is %s_ACCUM", desc->name);
	}
}

int mentions_resolve(struct planner *planner)
{
	const struct spec *source = planner->source;
	struct map failed __cleanup(map_free) = { };
	unsigned int errors = 0;

	for (unsigned int line = 0; line < source->n_passes; line++) {
		const struct spec_pass *pass = &source->passes[line];

		for (unsigned int i = 0; i < pass->n_items && errors < MENTION_MAX_ERRORS; i++) {
			const struct spec_item *item = &pass->items[i];

			if (!mention_is_elsewhere(planner, item) && !map_get(&failed, item->name) &&
			    mention_resolve(planner, item, line))
				errors += map_add(&failed, "%s", item->name);
		}
	}

	if (errors == MENTION_MAX_ERRORS)
		diag_error("stopping after %u errors", errors);
	if (errors)
		return -1;
	mentions_explain_levels(planner);
	return mentions_index(planner);
}
