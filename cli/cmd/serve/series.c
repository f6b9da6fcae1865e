// SPDX-License-Identifier: GPL-2.0
#include "lib/text.h"
#include "plan/formula.h"
#include "series.h"

#define PAIRED_SLOTS	4
/* A group is left out as a whole for any of these, so events that differ in them are kept apart. */
#define GROUP_FLAGS	(PLAN_GATED | PLAN_KFD_ONLY | PLAN_NEEDS_PACKET | PLAN_LEVEL)

struct builder {
	struct pool *pool;
	const struct plan *plan;
	struct series_group *groups;
	unsigned int n_groups;
	unsigned int pass;
	struct map seen;	/* series, by name and index */
};

/* Series of one counter differ only in how they pick instances. */
static __u64 series_counter(const struct plan_event *event)
{
	return event->config & ~AMDGPU_PMC_FIELD(SUM, 1);
}

/* A pass's counters of one block, in the order of the spec. */
struct pairs {
	__u64 counters[PAIRED_SLOTS];
	unsigned int n;
};

static unsigned int pairs_find(struct pairs *pairs, const struct plan_event *event)
{
	unsigned int i = 0;

	while (i < pairs->n && pairs->counters[i] != series_counter(event))
		i++;
	if (i == pairs->n && i < PAIRED_SLOTS)
		pairs->counters[pairs->n++] = series_counter(event);
	return i / 2;
}

/* A bit for each pair that @value has events of. */
static unsigned int pairs_of_value(struct pairs *pairs, const struct plan_pass *pass,
				   const struct plan_value *value, unsigned int block)
{
	unsigned int mask = 0;

	for_each(op, value->ops, value->n_ops) {
		if (op->code == OP_FOLD && op->fold->n &&
		    pass->events[op->fold->events[0]].block->id == block)
			mask |= 1 << pairs_find(pairs, &pass->events[op->fold->events[0]]);
	}
	return mask;
}

/*
 * A group that fills a block stops as soon as anyone takes one slot, so it is cut into
 * two pairs.  A ratio needs its events in one group, and only the spec's metrics say
 * which ratios are meant.  So there is no cut without metrics, or through one.
 */
static unsigned int series_pair(const struct builder *b, const struct plan_event *event)
{
	const struct plan_pass *pass = &b->plan->passes[b->pass];
	unsigned int block = event->block->id;
	struct pairs pairs = { };
	bool has_metric = false;

	if (pass->slots[block] != PAIRED_SLOTS ||
	    b->plan->target.blocks[block].slots != PAIRED_SLOTS)
		return 0;

	for_each(v, pass->values, pass->n_values) {
		unsigned int mask = pairs_of_value(&pairs, pass, v, block);

		if (mask & (mask - 1))
			return 0;
		has_metric |= mask && v->kind == PLAN_VALUE_METRIC;
	}
	/* With fewer counters than slots, some are accumulators, which need their neighbours. */
	return has_metric && pairs.n == PAIRED_SLOTS ? pairs_find(&pairs, event) : 0;
}

/* A counter stays in the first pass that has it.  Its other events join it there. */
static struct series_group *series_group_for(struct builder *b, const struct plan_event *event)
{
	struct series_group *group, *current = NULL;
	unsigned int siblings = 0, pair = series_pair(b, event);
	unsigned int flags = event->flags & GROUP_FLAGS;

	for (unsigned int i = 0; i < b->n_groups; i++) {
		group = &b->groups[i];
		if (group->block != event->block->id)
			continue;
		for (unsigned int j = 0; j < group->n_series; j++)
			if (series_counter(&group->series[j].event) == series_counter(event))
				return group;
		if (group->pass == b->pass && group->pair == pair && group->flags == flags)
			current = group;
		siblings++;
	}
	if (current)
		return current;

	group = POOL_PUSH(b->pool, b->groups, b->n_groups);
	group->name = siblings ? pool_printf(b->pool, "%s-%u", event->block->name, siblings + 1) :
				 event->block->name;
	group->pass = b->pass;
	group->pair = pair;
	group->block = event->block->id;
	group->flags = flags;
	return group;
}

static void series_name(char *name, size_t size, const struct plan_event *event, const char *label)
{
	static const char * const accums[] = { "", "_accum", "_accum_lores" };
	unsigned int stage = PLAN_FIELD(STAGE, event->config);
	char raw[32], stages[16] = "";

	snprintf(raw, sizeof(raw), "%s_event%u", event->block->name,
		 PLAN_FIELD(EVENT, event->config));
	if (stage)
		snprintf(stages, sizeof(stages), "_stage%u", stage);
	snprintf(name, size, "%s%s%s%s%s_total", event->desc ? event->desc->name : raw,
		 accums[PLAN_FIELD(ACCUM, event->config)], stages, label ? "_by_" : "", label ?: "");
	text_lower(name);
}

static void series_add(struct builder *b, const struct plan_event *event, const char *label,
		       unsigned int index)
{
	char name[SPEC_MAX_NAME + 64];
	struct series_group *group;

	series_name(name, sizeof(name), event, label);
	if (!map_add(&b->seen, "%s %u", name, index))
		return;

	group = series_group_for(b, event);
	*POOL_PUSH(b->pool, group->series, group->n_series) = (struct series){
		.event = *event,
		.name = pool_strdup(b->pool, name),
		.help = event->desc ? event->desc->description : "A selector that has no name.",
		.label = label,
		.index = index,
	};
}

/* Every counter gets a total, so that a query need not know how the spec asked for it. */
static void series_add_total(struct builder *b, const struct plan_event *event)
{
	const struct target *target = &b->plan->target;
	struct plan_event total = *event;

	total.config |= AMDGPU_PMC_FIELD(SUM, 1);
	total.config1 = AMDGPU_PMC_FIELD(XCC_MASK, target_xcc_mask(target, event->block->id));
	total.config2 = 0;
	series_add(b, &total, NULL, 0);
}

/* A plan also opens instances for formulas such as max(), which nobody asked to see. */
static bool series_is_indexed(const struct plan_pass *pass, const struct plan_event *event)
{
	return FIND(v, pass->values, pass->n_values,
		    (v->kind == PLAN_VALUE_INSTANCE || v->kind == PLAN_VALUE_UNIT) &&
		    v->block == event->block && v->desc == event->desc &&
		    v->accum == PLAN_FIELD(ACCUM, event->config));
}

struct series_group *series_groups(struct pool *pool, const struct plan *plan, unsigned int *n)
{
	struct builder b = { .pool = pool, .plan = plan };

	for (; b.pass < plan->n_passes; b.pass++) {
		const struct plan_pass *pass = &plan->passes[b.pass];

		for_each(event, pass->events, pass->n_events) {
			unsigned int units = PLAN_FIELD(UNIT_MASK, event->config2);

			series_add_total(&b, event);
			if (!series_is_indexed(pass, event))
				continue;
			if (!PLAN_FIELD(SUM, event->config))
				series_add(&b, event, "inst", PLAN_FIELD(INST, event->config1));
			else if (units)
				series_add(&b, event, "unit", __builtin_ctz(units));
		}
	}

	map_free(&b.seen);
	*n = b.n_groups;
	return b.groups;
}

bool series_inherit(struct series_group *group, const struct series_group *old)
{
	bool same = group->n_series == old->n_series;

	for (unsigned int i = 0; i < group->n_series; i++) {
		struct series *series = &group->series[i];
		unsigned int j = 0;

		while (j < old->n_series && (series->index != old->series[j].index ||
					     strcmp(series->name, old->series[j].name)))
			j++;
		if (j < old->n_series)
			series->count = old->series[j].count;
		same &= i == j;
	}
	return same;
}
