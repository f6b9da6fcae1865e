/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A plan is made in three steps: resolve.c resolves the spec's items, plan.c
 * gives each a pass, and values.c and events.c turn a pass's mentions into
 * values and perf events.
 */
#ifndef PMCCTL_PLANNER_H
#define PMCCTL_PLANNER_H

#include "formula.h"
#include "plan.h"

/* One mention of a name in the spec: an item, resolved. */
struct mention {
	const struct spec_item *item;
	const struct symbol *symbol;
	const struct spec_item *level;	/* what an accumulator integrates */
	struct term term;		/* of an event; the item has its indices */
	struct need need;
	unsigned int line;		/* index of its pass in the spec */
};

struct planner {
	struct plan *plan;
	const struct target *target;
	struct spec *spec;		/* the caller's */
	const struct spec *source;	/* only its passes, with presets written out */
	struct pool scratch;		/* freed when the plan is made */
	struct symbols symbols;
	struct mention *mentions;	/* in the order of the spec */
	unsigned int n_mentions;
	unsigned int n_values;
	unsigned long size;		/* operations and event references so far */
};

/* Whether no plan of this spec has been here yet.  The key is formatted. */
#define planner_first_time(planner, ...)	map_add(&(planner)->spec->said, __VA_ARGS__)

int mentions_resolve(struct planner *planner);

/* Adds the values of @mentions to @pass, with their terms unresolved. */
int values_build(struct planner *planner, struct plan_pass *pass, struct mention * const *mentions,
		 unsigned int n);
/* Gives @pass the events that its values need, and points their terms at these. */
int events_build(struct planner *planner, struct plan_pass *pass);

/* Adds to the plan's size, and reports if that passes the limit. */
int planner_grow(struct planner *planner, unsigned long size, const struct place *at);

#endif /* PMCCTL_PLANNER_H */
