// SPDX-License-Identifier: GPL-2.0
/* The rows of a pass's results: one for each name, and for each index of it. */
#include <string.h>

#include "planner.h"

struct values {
	struct planner *planner;
	struct plan_pass *pass;
	struct pool *pool;
	struct map seen;
	unsigned int accumulators;
};

static void value_locate(struct plan_value *value, const struct target *target,
			 const struct term *term)
{
	unsigned int block = term->counter.block;
	const struct target_block *shape = &target->blocks[block];
	unsigned int inst = target_first_instance(target, block) + term->index;

	value->block = target_block_desc(target, block);
	value->desc = name_event_desc(value->block, term->counter.selector);
	value->accum = term->counter.accum;
	value->ses = shape->ses;
	value->units = shape->units;
	value->index = term->index;

	if (term->scope == TERM_ALL) {
		value->kind = PLAN_VALUE_TOTAL;
	} else if (term->scope == TERM_UNIT && (target_instances(target, block) > shape->units ||
						term->index >= shape->units)) {
		value->kind = PLAN_VALUE_UNIT;
		value->unit = term->index;
	} else {
		value->kind = PLAN_VALUE_INSTANCE;
		value->xcc = inst / shape->units / shape->ses;
		value->se = inst / shape->units % shape->ses;
		value->unit = inst % shape->units;
	}
}

static bool term_is_present(const struct target *target, const struct term *term)
{
	if (term->scope == TERM_INSTANCE)
		return target_has_instance(target, term->counter.block, term->index);
	return term->scope != TERM_UNIT || target_present(target, term->counter.block, term->index);
}

static void value_fill(struct values *values, struct plan_value *value,
		       const struct mention *mention, const struct term *term)
{
	const struct target *target = values->planner->target;
	const struct symbol *symbol = mention->symbol;
	const struct name *name = &symbol->name;
	struct formula_op *ops = pool_calloc(values->pool, symbol->n_ops, sizeof(*ops));

	value->ops = memcpy(ops, symbol->ops, symbol->n_ops * sizeof(*ops));
	value->n_ops = symbol->n_ops;
	value->kind = PLAN_VALUE_METRIC;
	value->integer = name->kind != NAME_METRIC && term->fold != FOLD_AVR;

	if (symbol->lower_bound)
		value->flags = name->own ? PLAN_APPROXIMATE : PLAN_LOWER_BOUND;
	if (name->kind == NAME_METRIC)
		value->unit_name = name->own ? name->own->unit : name->metric->unit;
	if (name->kind != NAME_EVENT)
		return;

	ops->term = *term;
	if (term->fold == FOLD_SUM)
		value_locate(value, target, term);
	if (!term_is_present(target, term))
		value->note = "absent";
	else if (mention->level && values->accumulators > 1)
		value->note = pool_printf(values->pool, "of %s", mention->level->name);
}

static int values_add(struct values *values, const struct mention *mention, const struct term *term)
{
	const struct spec_item *item = mention->item;
	char index[16] = "", selector[16] = "";
	struct plan_value *value;

	if (item->index)
		sprintf(index, "[%u]", term->index);
	if (item->selector >= 0)
		sprintf(selector, ":%d", item->selector);
	/* Accumulators have one name, whatever they integrate. */
	if (!map_add(&values->seen, "%s%s%s %d", item->name, index, selector,
		     mention->level ? term->counter.selector : -1))
		return 0;
	if (++values->planner->n_values > PLAN_MAX_VALUES)
		return spec_too_large(&item->at, PLAN_MAX_VALUES, "values");

	value = POOL_PUSH(values->pool, values->pass->values, values->pass->n_values);
	value->name = pool_printf(values->pool, "%s%s%s", item->name, index, selector);
	value->stem = *selector ? pool_printf(values->pool, "%s%s", item->name, selector) :
		      item->name;
	value_fill(values, value, mention, term);
	return 0;
}

static int values_expand(struct values *values, const struct mention *mention)
{
	const struct target *target = values->planner->target;
	const struct spec_item *item = mention->item;
	struct term term = mention->term;
	unsigned int block = term.counter.block, last = item->last;

	if (item->index == SPEC_INDEX_ALL && term.scope == TERM_UNIT)
		last = target->blocks[block].units - 1;
	else if (item->index == SPEC_INDEX_ALL)
		last = target_instances(target, block) - 1;

	if (planner_grow(values->planner, (last - item->first + 1) * mention->symbol->n_ops,
			 &item->at))
		return -1;
	if (!item->index)
		return values_add(values, mention, &term);

	/* A list leaves harvested instances out.  One that is named gets its row. */
	for (term.index = item->first; term.index <= last; term.index++)
		if ((item->index == SPEC_INDEX_ONE || term_is_present(target, &term)) &&
		    values_add(values, mention, &term))
			return -1;
	return 0;
}

int values_build(struct planner *planner, struct plan_pass *pass, struct mention * const *mentions,
		 unsigned int n)
{
	struct values values = { .planner = planner, .pass = pass, .pool = &planner->plan->pool };
	int err = 0;

	for (unsigned int i = 0; i < n; i++)
		values.accumulators += !!mentions[i]->level;
	for (unsigned int i = 0; i < n && !err; i++)
		err = values_expand(&values, mentions[i]);
	map_free(&values.seen);
	return err;
}
