// SPDX-License-Identifier: GPL-2.0
#include <ctype.h>
#include <string.h>

#include "series.h"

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

/* A counter stays in the first pass that has it.  Its other events join it there. */
static struct series_group *series_group_for(struct builder *b, const struct plan_event *event)
{
	struct series_group *group, *current = NULL;
	unsigned int siblings = 0;

	for (unsigned int i = 0; i < b->n_groups; i++) {
		group = &b->groups[i];
		if (group->block != event->block->id)
			continue;
		for (unsigned int j = 0; j < group->n_series; j++)
			if (series_counter(&group->series[j].event) == series_counter(event))
				return group;
		if (group->pass == b->pass && group->flags == event->flags)
			current = group;
		siblings++;
	}
	if (current)
		return current;

	group = POOL_PUSH(b->pool, b->groups, b->n_groups);
	group->name = siblings ? pool_printf(b->pool, "%s-%u", event->block->name, siblings + 1) :
				 event->block->name;
	group->pass = b->pass;
	group->block = event->block->id;
	group->flags = event->flags;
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
	for (; *name; name++)
		*name = tolower((unsigned char)*name);
}

static void series_add(struct builder *b, const struct plan_event *event, const char *label,
		       unsigned int index)
{
	char name[SPEC_MAX_NAME + 64], key[sizeof(name) + 16];
	struct series_group *group;
	void **seen;

	series_name(name, sizeof(name), event, label);
	snprintf(key, sizeof(key), "%s %u", name, index);
	seen = map_slot(&b->seen, key);
	if (*seen)
		return;
	*seen = b;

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
	for (const struct plan_value *v = pass->values; v < pass->values + pass->n_values; v++)
		if ((v->kind == PLAN_VALUE_INSTANCE || v->kind == PLAN_VALUE_UNIT) &&
		    v->block == event->block && v->desc == event->desc &&
		    v->accum == PLAN_FIELD(ACCUM, event->config))
			return true;
	return false;
}

struct series_group *series_groups(struct pool *pool, const struct plan *plan, unsigned int *n)
{
	struct builder b = { .pool = pool, .plan = plan };

	for (; b.pass < plan->n_passes; b.pass++) {
		const struct plan_pass *pass = &plan->passes[b.pass];

		for (unsigned int i = 0; i < pass->n_events; i++) {
			const struct plan_event *event = &pass->events[i];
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
