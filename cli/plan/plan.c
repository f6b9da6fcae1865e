// SPDX-License-Identifier: GPL-2.0
/* Gives each mention its pass. */
#include <string.h>

#include "lib/text.h"
#include "pack.h"
#include "planner.h"

/* Bounds the memory of a plan, which [*] and max() can make far larger than its spec. */
#define PLAN_MAX_SIZE	(1ul << 20)
/* Steps of search for fewer passes: some tens of milliseconds. */
#define PLAN_EFFORT	400000
#define PLAN_RECENT_NEEDS	32

int planner_grow(struct planner *planner, unsigned long size, const struct place *at)
{
	planner->size += size;
	if (planner->size <= PLAN_MAX_SIZE)
		return 0;
	return spec_too_large(at, PLAN_MAX_SIZE, "counts and operations");
}

/* Requests that may share passes: those of one line, or of all lines with one filter. */
struct batch {
	const struct spec_pass *line;	/* the first */
	struct mention **mentions;
	unsigned int *need_of;		/* each mention's index in needs */
	struct need *needs;
	unsigned int *passes;		/* of each need, within the batch */
	unsigned int n, n_needs;
	struct packing packing;
};

/* Generated specs repeat a few events hundreds of times, so recent needs are reused. */
static unsigned int batch_add_need(struct batch *batch, struct pool *pool, const struct need *need)
{
	for (unsigned int back = 1; back <= MIN(batch->n_needs, PLAN_RECENT_NEEDS); back++)
		if (batch->needs[batch->n_needs - back].counters == need->counters)
			return batch->n_needs - back;
	*POOL_PUSH(pool, batch->needs, batch->n_needs) = *need;
	return batch->n_needs - 1;
}

static struct batch *batches_new(struct planner *planner, bool by_filter, unsigned int *n_batches)
{
	const struct spec *source = planner->source;
	struct pool *pool = &planner->scratch;
	struct batch *batches = pool_calloc(pool, source->n_passes, sizeof(*batches));
	unsigned int next = 0, n = 0;

	for (unsigned int line = 0; line < source->n_passes; line++) {
		struct batch *batch = by_filter ? batches : batches + n;

		while (batch < batches + n && batch->line->filter != source->passes[line].filter)
			batch++;
		if (batch == batches + n)
			batches[n++].line = &source->passes[line];
		for (; next < planner->n_mentions && planner->mentions[next].line == line; next++)
			*POOL_PUSH(pool, batch->mentions, batch->n) = &planner->mentions[next];
	}

	for_each(batch, batches, n) {
		batch->need_of = pool_calloc(pool, batch->n, sizeof(*batch->need_of));
		for (unsigned int i = 0; i < batch->n; i++)
			batch->need_of[i] = batch_add_need(batch, pool, &batch->mentions[i]->need);
		batch->passes = pool_calloc(pool, batch->n_needs, sizeof(*batch->passes));
	}
	*n_batches = n;
	return batches;
}

/* Returns the passes that they take, which may be above the limit. */
static unsigned int batches_pack(struct planner *planner, struct batch *batches, unsigned int n)
{
	unsigned long effort = PLAN_EFFORT;
	unsigned int total = 0;

	for (struct batch *b = batches; b < batches + n && total <= PACK_MAX_PASSES; b++) {
		if (pack(planner->target, b->needs, b->n_needs, b->passes, &effort, &b->packing))
			return PACK_MAX_PASSES + 1;
		total += b->packing.n_passes;
	}
	return total;
}

static void batch_explain_split(struct planner *planner, const struct batch *batch)
{
	const struct target *target = planner->target;
	const struct place *at = &batch->line->at;
	const struct pmc_block_desc *block;
	struct need all = { };

	if (!planner_first_time(planner, "split %td %s", batch->line - planner->source->passes,
				target->catalog->arch->name))
		return;

	for (unsigned int i = 0; i < batch->n_needs; i++)
		for (unsigned int c = 0; c < batch->needs[i].n; c++)
			*POOL_PUSH(&planner->scratch, all.counters, all.n) =
				batch->needs[i].counters[c];
	need_normalize(&all);

	block = need_overflow(&all, target);
	if (block)
		diag_note_at(at, "split into %u passes: this needs %u counters of %s, and %s has %u",
			     batch->packing.n_passes, need_slots(&all, block->id),
			     text_upper(block->name).text, target->catalog->arch->name,
			     target->blocks[block->id].slots);
	else
		diag_note_at(at,
			     "split into %u passes: a GPU counts one set of shader stages at a time",
			     batch->packing.n_passes);
}

/* An accumulator goes right behind its level, as rocprof needs it. */
static void pass_add_item(struct plan *plan, struct plan_pass *pass, const struct mention *mention,
			  const struct mention *before)
{
	if (mention->level && (!before || before->item != mention->level))
		*POOL_PUSH(&plan->pool, pass->items, pass->n_items) = *mention->level;
	*POOL_PUSH(&plan->pool, pass->items, pass->n_items) = *mention->item;
}

static int pass_build(struct planner *planner, const struct batch *batch, unsigned int number)
{
	struct plan *plan = planner->plan;
	struct plan_pass *pass = POOL_PUSH(&plan->pool, plan->passes, plan->n_passes);
	struct mention **mentions __free = xcalloc(batch->n, sizeof(*mentions));
	struct slots slots = { };
	unsigned int n = 0;

	for (unsigned int i = 0; i < batch->n; i++) {
		if (batch->passes[batch->need_of[i]] != number)
			continue;
		pass_add_item(plan, pass, batch->mentions[i], n ? mentions[n - 1] : NULL);
		slots_add(&slots, planner->target, &batch->mentions[i]->need);
		mentions[n++] = batch->mentions[i];
	}
	for (unsigned int block = 0; block < ARRAY_SIZE(pass->slots); block++)
		pass->slots[block] = slots.use.used[block];
	pass->number = plan->n_passes;
	pass->filter = batch->line->filter;
	pass->at = n ? mentions[0]->item->at : batch->line->at;

	return values_build(planner, pass, mentions, n) ?: events_build(planner, pass);
}

static int planner_place(struct planner *planner)
{
	struct plan *plan = planner->plan;
	unsigned int n, n_merged, total;
	struct batch *batches = batches_new(planner, false, &n);
	struct batch *merged = batches_new(planner, true, &n_merged);

	for_each(b, merged, n_merged)
		plan->lower_bound += pack_lower_bound(planner->target, b->needs, b->n_needs);

	total = batches_pack(planner, batches, n);
	if (planner->spec->pack) {
		unsigned int packed = batches_pack(planner, merged, n_merged);

		/* A search that gave up may have done worse than the spec's author. */
		if (packed <= total) {
			batches = merged;
			n = n_merged;
			total = packed;
			plan->minimal = true;
		}
	}
	if (total > PACK_MAX_PASSES)
		return spec_too_large(&(struct place){ .file = batches->line->at.file },
				      PACK_MAX_PASSES, "passes");

	for_each(b, batches, n) {
		plan->minimal &= b->packing.minimal;
		if (b->packing.n_passes > 1 && !planner->spec->pack)
			batch_explain_split(planner, b);
		for (unsigned int number = 0; number < b->packing.n_passes; number++)
			if (pass_build(planner, b, number))
				return -1;
	}
	return 0;
}

static int plan_read_preset(struct spec *spec, const struct pmc_catalog *catalog, const char *name)
{
	char *others __free = NULL;

	for_each(preset, catalog->presets, catalog->n_presets) {
		if (!strcasecmp(name, preset->name))
			return spec_read_bytes(spec, pool_printf(&spec->pool, "@%s", preset->name),
					       preset->text, strlen(preset->text));
		text_add(&others, " @%s", preset->name);
	}
	diag_error("%s has no preset @%s", catalog->arch->name, name);
	return diag_hint("it has%s", others ?: " none");
}

/* Copies the spec's passes to @source, with those of each preset in its place. */
static int planner_gather(struct planner *planner, struct spec *source)
{
	struct spec *presets = &planner->plan->presets;
	const struct spec *spec = planner->spec;

	for_each(p, spec->passes, spec->n_passes) {
		unsigned int next = presets->n_passes;

		if (!p->preset)
			*POOL_PUSH(&planner->scratch, source->passes, source->n_passes) = *p;
		else if (plan_read_preset(presets, planner->target->catalog, p->preset))
			return -1;
		for (; next < presets->n_passes; next++) {
			struct spec_pass *copy = POOL_PUSH(&planner->scratch, source->passes,
							   source->n_passes);

			*copy = presets->passes[next];
			copy->filter = p->filter;
			copy->input = p->input;
		}
	}
	planner->plan->n_written = source->n_passes;
	return 0;
}

struct plan *plan_new(struct spec *spec, const struct target *target)
{
	struct plan *plan = xcalloc(1, sizeof(*plan));
	struct spec source = { };
	struct planner planner = {
		.plan = plan,
		.target = &plan->target,
		.spec = spec,
		.source = &source,
		.symbols = { .target = &plan->target, .spec = spec, .pool = &planner.scratch },
	};
	int err;

	plan->target = *target;
	plan->indexing = spec->indexing;
	err = planner_gather(&planner, &source) ?: mentions_resolve(&planner) ?:
	      planner_place(&planner);

	symbols_free(&planner.symbols);
	pool_free(&planner.scratch);
	if (err) {
		plan_free(plan);
		return NULL;
	}
	return plan;
}

void plan_free(struct plan *plan)
{
	if (!plan)
		return;
	spec_release(&plan->presets);
	pool_free(&plan->pool);
	free(plan);
}
