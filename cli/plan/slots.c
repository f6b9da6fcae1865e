// SPDX-License-Identifier: GPL-2.0
#include "slots.h"

/* The accumulators of a level sort right after it. */
static __u64 counter_key(const struct counter *c)
{
	return (__u64)c->block << 32 | (__u64)c->stage << 24 | c->selector << 8 | c->accum;
}

int counter_compare(const void *a, const void *b)
{
	return ORDER(counter_key(a), counter_key(b));
}

static bool counter_same_event(const struct counter *a, const struct counter *b)
{
	return counter_key(a) >> 8 == counter_key(b) >> 8;
}

int need_compare(const struct need *a, const struct need *b)
{
	int order = ORDER(a->n, b->n);

	for (unsigned int i = 0; i < a->n && !order; i++)
		order = counter_compare(&a->counters[i], &b->counters[i]);
	return order;
}

void need_normalize(struct need *need)
{
	unsigned int kept = 1;

	if (need->n < 2)
		return;
	qsort(need->counters, need->n, sizeof(*need->counters), counter_compare);
	for (unsigned int i = 1; i < need->n; i++)
		if (counter_compare(&need->counters[i], &need->counters[kept - 1]))
			need->counters[kept++] = need->counters[i];
	need->n = kept;
}

/*
 * The slots that @counter adds to @held.  An accumulator takes two, and the first
 * of them serves the level event as well.
 */
static unsigned int counter_cost(const struct counter *counter, const struct counter *held,
				 unsigned int n)
{
	bool level = false, accumulated = false;

	for (unsigned int i = 0; i < n; i++) {
		if (!counter_same_event(counter, &held[i]))
			continue;
		if (!counter->accum || counter->accum == held[i].accum)
			return 0;
		level |= !held[i].accum;
		accumulated |= held[i].accum;
	}
	return !counter->accum || (level && !accumulated) ? 1 : 2;
}

unsigned int need_slots(const struct need *need, unsigned int block)
{
	unsigned int used = 0;

	for (unsigned int i = 0; i < need->n; i++)
		if (need->counters[i].block == block)
			used += counter_cost(&need->counters[i], need->counters, i);
	return used;
}

const struct pmc_block_desc *need_overflow(const struct need *need, const struct target *target)
{
	for (unsigned int block = 0; block < ARRAY_SIZE(target->blocks); block++)
		if (need_slots(need, block) > target->blocks[block].slots)
			return target_block_desc(target, block);
	return NULL;
}

int slots_add(struct slots *slots, const struct target *target, const struct need *need)
{
	struct slots_use use = slots->use;
	int added = 0;

	for_each(c, need->counters, need->n) {
		unsigned int cost = counter_cost(c, slots->counters[c->block], use.n[c->block]);

		if (!cost)
			continue;
		if (c->stage && use.stage && c->stage != use.stage)
			return -1;
		if (use.used[c->block] + cost > MIN(target->blocks[c->block].slots, PMC_MAX_SLOTS))
			return -1;

		slots->counters[c->block][use.n[c->block]++] = *c;
		use.used[c->block] += cost;
		use.stage = c->stage ?: use.stage;
		added += cost;
	}
	slots->use = use;
	return added;
}
