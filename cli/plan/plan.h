/* SPDX-License-Identifier: GPL-2.0 */
/* A spec made concrete for one target: what to open, and what the counts then mean. */
#ifndef PMCCTL_PLAN_H
#define PMCCTL_PLAN_H

#include "firmware_names.h"
#include "lib/number.h"
#include "spec/spec.h"
#include "target.h"

#define PLAN_MAX_VALUES		65536

/* Of an event, and of any value that rests on it. */
#define PLAN_GATED		0x1	/* sees only queues that opted in */
#define PLAN_NEEDS_PACKET	0x2	/* its block may stay at zero */
#define PLAN_LEVEL		0x4	/* a level's net rise, which is no monotonic count */
#define PLAN_CLOCK		0x8	/* counts every cycle of the engine's clock */
#define PLAN_ACTIVE		0x10	/* counts every cycle of a dispatch, and maybe others */
#define PLAN_WAITS		0x20	/* counts cycles, maybe also while a queue waits */
#define PLAN_TIMER		0x40	/* counts at a fixed rate of its own */
#define PLAN_TIMED		(PLAN_CLOCK | PLAN_ACTIVE | PLAN_WAITS | PLAN_TIMER)
/* Of a value that rests on firmware's figures, and of its pass. */
#define PLAN_FIRMWARE		0x80
/* Of one that is PLAN_GATED, unless its block sees the work that does not pass through KFD. */
#define PLAN_KFD_ONLY		0x400

/* Of a metric. */
#define PLAN_LOWER_BOUND	0x100
#define PLAN_APPROXIMATE	0x200	/* a user's formula, which may divide by a lower bound */

/*
 * An event of the PMU amdgpu_pmc_<n>.  XCCs are already the whole GPU's.  Add
 * on_request and background to config as needed.
 */
struct plan_event {
	__u64 config, config1, config2;
	const struct pmc_block_desc *block;
	const struct pmc_event_desc *desc;	/* NULL if the selector has no name */
	unsigned int reads;			/* instances behind it */
	unsigned int flags;
};

/* The opposite of AMDGPU_PMC_FIELD(), as in PLAN_FIELD(INST, event->config1). */
#define PLAN_FIELD(name, config) \
	((unsigned int)((config) >> AMDGPU_PMC_##name##_SHIFT & \
			((1ULL << AMDGPU_PMC_##name##_BITS) - 1)))

enum plan_value_kind {
	PLAN_VALUE_TOTAL,	/* an event over all instances */
	PLAN_VALUE_INSTANCE,	/* an event at xcc, se and unit */
	PLAN_VALUE_UNIT,	/* an event at unit, summed over XCCs and engines */
	PLAN_VALUE_METRIC,	/* a formula; also _avr, _max and _min */
};

/* One row of the results. */
struct plan_value {
	const char *name;	/* as it was asked for: "TCC_MISS[73]" */
	const char *stem;	/* the same without the index */
	const char *unit_name;	/* "KiB"; NULL for a plain count */
	const char *note;	/* belongs in every record of it; or NULL */
	enum plan_value_kind kind;
	bool integer;
	unsigned int flags;

	/* Unless it is a metric. */
	const struct pmc_block_desc *block;
	const struct pmc_event_desc *desc;	/* NULL if the selector has no name */
	unsigned int accum;			/* enum amdgpu_pmc_accum */

	/* For an instance or a unit.  xcc is the whole GPU's, and index the one in name. */
	unsigned int index, xcc, se, unit;
	unsigned int ses, units;		/* the block's */

	/* Private. */
	struct formula_op *ops;
	unsigned int n_ops;
};

/* One perf group, and one run of the command.  It may have no events. */
struct plan_pass {
	unsigned int number;			/* as users see it, from 1 */
	struct plan_event *events;
	struct plan_value *values;
	unsigned int n_events, n_values;
	const struct filter *filter;		/* never NULL */
	struct place at;			/* of its first name */
	struct spec_item *items;		/* the words of the spec that it serves */
	unsigned int n_items;
	unsigned int flags;			/* of all its events */
	unsigned int slots[__AMDGPU_PMC_BLOCK_COUNT];	/* in use */
};

struct plan {
	struct target target;
	struct plan_pass *passes;
	unsigned int n_passes;			/* at least 1; differs between parts */
	unsigned int n_written;			/* passes in the spec */
	unsigned int lower_bound;		/* on passes, from slot counts */
	bool minimal;				/* packed, and proven to need them all */
	enum spec_indexing indexing;		/* if it does not follow from the names alone */
	bool has_units;				/* some NAME[i] is a sum over XCCs or engines */

	/* Private. */
	struct pool pool;
	struct spec presets;
};

/*
 * @spec must outlive the plan; @target is copied.  Of the plans of one spec, only
 * the first gives each warning.  After NULL, exit with EXIT_USAGE.
 */
struct plan *plan_new(struct spec *spec, const struct target *target);
void plan_free(struct plan *plan);

/*
 * @counts are those of the value's pass, in the order of its events, and were
 * gathered over @seconds.  @firmware is by enum firmware_name, or NULL if unknown.
 */
struct number plan_evaluate(const struct plan_value *value, const __u64 *counts, double seconds,
			    const double *firmware);
/* Whether it rests on any counter. */
bool plan_value_has_counts(const struct plan_value *value);

/* Prints perf stat commands for GPU @gpu.  The plan's spec must be literal. */
void plan_print_perf(const struct plan *plan, unsigned int gpu, FILE *file);

#endif /* PMCCTL_PLAN_H */
