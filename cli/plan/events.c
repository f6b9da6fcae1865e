// SPDX-License-Identifier: GPL-2.0
/*
 * The perf events of a pass.  The module can add up a whole block or one unit of
 * it, but a sum whose parts are open anyway is added up here instead.
 */
#include "planner.h"
#include "timed.h"

#define NO_EVENT	0	/* events are numbered from 1 in struct opened */

/* The events so far of one counter. */
struct opened {
	struct counter counter;
	unsigned int *instances, *units, total;
	const struct formula_fold *folds[FOLD_COUNT];	/* over all instances */
};

struct events {
	struct planner *planner;
	const struct target *target;
	struct plan_pass *pass;
	struct pool *pool;
	struct opened *opened;
	unsigned int n_opened;
};

static struct opened *events_of(struct events *events, const struct counter *counter)
{
	struct pool *scratch = &events->planner->scratch;
	struct opened *opened = FIND(o, events->opened, events->n_opened,
				     !counter_compare(&o->counter, counter));

	if (opened)
		return opened;
	opened = POOL_PUSH(scratch, events->opened, events->n_opened);
	opened->counter = *counter;
	opened->instances = pool_calloc(scratch, target_instances(events->target, counter->block),
					sizeof(*opened->instances));
	opened->units = pool_calloc(scratch, events->target->blocks[counter->block].units,
				    sizeof(*opened->units));
	return opened;
}

static unsigned int event_flags(const struct plan_event *event, const struct counter *counter)
{
	/* Of an unnamed selector, only the block is known. */
	bool gated = event->desc ? event->desc->flags & PMC_EVENT_GATED :
				   event->block->flags & PMC_BLOCK_GATED;
	bool level = event->desc && event->desc->flags & PMC_EVENT_LEVEL && !counter->accum;

	return (gated ? PLAN_GATED : 0) | (level ? PLAN_LEVEL : 0) | timed_flag(event->desc) |
	       (gated && !(event->block->flags & PMC_BLOCK_FORCED) ? PLAN_KFD_ONLY : 0) |
	       (event->block->flags & PMC_BLOCK_NEEDS_PACKET ? PLAN_NEEDS_PACKET : 0);
}

static struct plan_event *events_add(struct events *events, const struct counter *counter)
{
	struct plan_event *event = POOL_PUSH(events->pool, events->pass->events,
					     events->pass->n_events);

	event->block = target_block_desc(events->target, counter->block);
	event->desc = name_event_desc(event->block, counter->selector);
	event->flags = event_flags(event, counter);
	event->config = AMDGPU_PMC_FIELD(EVENT, counter->selector) |
			AMDGPU_PMC_FIELD(BLOCK, counter->block) |
			AMDGPU_PMC_FIELD(ACCUM, counter->accum);
	if (counter->stage != AMDGPU_PMC_STAGE_ALL)
		event->config |= AMDGPU_PMC_FIELD(STAGE, counter->stage);
	events->pass->flags |= event->flags;
	return event;
}

static unsigned int events_instance(struct events *events, struct opened *opened, unsigned int i)
{
	if (opened->instances[i] == NO_EVENT) {
		unsigned int first = target_first_instance(events->target, opened->counter.block);
		struct plan_event *event = events_add(events, &opened->counter);

		event->config1 = AMDGPU_PMC_FIELD(INST, first + i);
		event->reads = 1;
		opened->instances[i] = events->pass->n_events;
	}
	return opened->instances[i];
}

/* The module's sum over one unit, or over all if @unit is -1. */
static unsigned int events_sum(struct events *events, struct opened *opened, int unit)
{
	const struct target *target = events->target;
	unsigned int *number = unit < 0 ? &opened->total : &opened->units[unit];
	unsigned int block = opened->counter.block;
	struct plan_event *event;

	if (*number != NO_EVENT)
		return *number;

	event = events_add(events, &opened->counter);
	event->config |= AMDGPU_PMC_FIELD(SUM, 1);
	event->config1 = AMDGPU_PMC_FIELD(XCC_MASK, target_xcc_mask(target, block));
	if (unit >= 0)
		event->config2 = AMDGPU_PMC_FIELD(UNIT_MASK, 1ULL << unit);
	event->reads = target_present(target, block, unit);
	*number = events->pass->n_events;
	return *number;
}

static void fold_add(struct events *events, struct formula_fold *fold, unsigned int number)
{
	*POOL_PUSH(events->pool, fold->events, fold->n) = number - 1;
}

/* Adds the instances of @unit to @fold.  With no @fold, says whether all are open. */
static bool fold_instances(struct events *events, struct formula_fold *fold, struct opened *opened,
			   unsigned int unit)
{
	const struct target *target = events->target;
	unsigned int block = opened->counter.block;

	for (unsigned int i = unit; i < target_instances(target, block);
	     i += target->blocks[block].units) {
		if (!target_has_instance(target, block, i))
			continue;
		if (fold)
			fold_add(events, fold, events_instance(events, opened, i));
		else if (opened->instances[i] == NO_EVENT)
			return false;
	}
	return true;
}

/* One event for the unit, which is a plain instance if it has only one. */
static void fold_whole_unit(struct events *events, struct formula_fold *fold,
			    struct opened *opened, unsigned int unit)
{
	unsigned int n = target_present(events->target, opened->counter.block, unit);

	if (n == 1)
		fold_instances(events, fold, opened, unit);
	else if (n)
		fold_add(events, fold, events_sum(events, opened, unit));
}

static void fold_unit(struct events *events, struct formula_fold *fold, struct opened *opened,
		      unsigned int unit)
{
	if (unit >= events->target->blocks[opened->counter.block].units)
		return;
	if (!events->planner->spec->literal && opened->units[unit] == NO_EVENT &&
	    fold_instances(events, NULL, opened, unit))
		fold_instances(events, fold, opened, unit);
	else
		fold_whole_unit(events, fold, opened, unit);
}

static void fold_total(struct events *events, struct formula_fold *fold, struct opened *opened)
{
	unsigned int units = events->target->blocks[opened->counter.block].units;
	bool parts = !events->planner->spec->literal;

	for (unsigned int unit = 0; unit < units && parts; unit++)
		parts = opened->units[unit] != NO_EVENT || fold_instances(events, NULL, opened, unit);

	for (unsigned int unit = 0; unit < units && parts; unit++)
		fold_unit(events, fold, opened, unit);
	if (!parts && target_present(events->target, opened->counter.block, -1))
		fold_add(events, fold, events_sum(events, opened, -1));
}

static const struct formula_fold *events_fold(struct events *events, const struct term *term)
{
	const struct target *target = events->target;
	struct opened *opened = events_of(events, &term->counter);
	unsigned int block = term->counter.block, units = target->blocks[block].units;
	struct formula_fold *fold;

	if (term->scope == TERM_ALL && opened->folds[term->fold])
		return opened->folds[term->fold];

	fold = pool_calloc(events->pool, 1, sizeof(*fold));
	fold->kind = term->fold == FOLD_AVR ? FOLD_SUM : term->fold;
	fold->divisor = 1;

	switch (term->scope) {
	case TERM_INSTANCE:
		if (target_has_instance(target, block, term->index))
			fold_add(events, fold, events_instance(events, opened, term->index));
		break;
	case TERM_UNIT:
		fold_unit(events, fold, opened, term->index);
		break;
	case TERM_UNITS:
		for (unsigned int unit = 0; unit < MIN(term->index, units); unit++)
			fold_whole_unit(events, fold, opened, unit);
		if (term->fold == FOLD_AVR)
			fold->divisor = fold->n;
		break;
	case TERM_ALL:
		if (fold->kind == FOLD_SUM)
			fold_total(events, fold, opened);
		for (unsigned int unit = 0; unit < units && fold->kind != FOLD_SUM; unit++)
			fold_instances(events, fold, opened, unit);
		if (term->fold == FOLD_AVR)
			fold->divisor = target_working(target, block);
		opened->folds[term->fold] = fold;
	}
	return fold;
}

/* Finer terms go first, so that coarser ones find their parts open. */
enum { ROUND_INSTANCES, ROUND_UNITS, ROUND_TOTALS, ROUND_COUNT };

static unsigned int term_round(const struct term *term)
{
	if (term->scope == TERM_ALL)
		return term->fold == FOLD_SUM || term->fold == FOLD_AVR ? ROUND_TOTALS :
									  ROUND_INSTANCES;
	return term->scope == TERM_INSTANCE ? ROUND_INSTANCES : ROUND_UNITS;
}

static int events_of_value(struct events *events, struct plan_value *value, unsigned int round)
{
	for_each(op, value->ops, value->n_ops) {
		if (op->code == OP_FIRMWARE) {
			value->flags |= PLAN_FIRMWARE;
			events->pass->flags |= PLAN_FIRMWARE;
		}
		if (op->code != OP_TERM || term_round(&op->term) != round)
			continue;
		op->fold = events_fold(events, &op->term);
		op->code = OP_FOLD;
		if (op->fold->n)
			value->flags |= events->pass->events[op->fold->events[0]].flags;
		if (planner_grow(events->planner, op->fold->n, &events->pass->at))
			return -1;
	}
	return 0;
}

int events_build(struct planner *planner, struct plan_pass *pass)
{
	struct events events = {
		.planner = planner,
		.target = planner->target,
		.pass = pass,
		.pool = &planner->plan->pool,
	};

	for (unsigned int round = 0; round < ROUND_COUNT; round++)
		for (unsigned int i = 0; i < pass->n_values; i++)
			if (events_of_value(&events, &pass->values[i], round))
				return -1;
	return 0;
}
