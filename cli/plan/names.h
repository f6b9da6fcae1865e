/* SPDX-License-Identifier: GPL-2.0 */
/* What a name means on one target. */
#ifndef PMCCTL_NAMES_H
#define PMCCTL_NAMES_H

#include "firmware_names.h"
#include "slots.h"
#include "spec/spec.h"

enum fold {
	FOLD_SUM,
	FOLD_AVR,
	FOLD_MAX,
	FOLD_MIN,
	FOLD_COUNT,
};

extern const char * const fold_names[FOLD_COUNT];
/* The fold of that name, or FOLD_COUNT. */
enum fold name_fold(const char *word);

enum term_scope {
	TERM_ALL,		/* fold over every instance */
	TERM_INSTANCE,		/* instance index */
	TERM_UNIT,		/* unit index, summed over XCCs and engines */
	TERM_UNITS,		/* fold over the first index of those sums */
};

/* One number that is had from one counter. */
struct term {
	struct counter counter;
	enum fold fold;
	enum term_scope scope;
	unsigned int index;
};

enum name_kind {
	NAME_EVENT,
	NAME_METRIC,
	NAME_CONSTANT,
};

struct name {
	enum name_kind kind;
	const char *description;
	const char *warning;		/* for whoever spells it this way */

	struct term term;		/* of an event */
	bool folded;			/* it has a suffix, or its instance, in its spelling */

	const struct pmc_metric_desc *metric;
	const struct spec_metric *own;	/* instead, if it is the user's */

	__u64 constant;			/* 0 if unknown */
};

/* Metrics that follow from the clock, on every architecture that has one. */
extern const struct pmc_metric_desc name_clock_metrics[];
unsigned int name_count_clock_metrics(const struct target *target);

/* @spec brings the user's metrics, and may be NULL.  These fail in silence. */
bool name_find(const struct target *target, const struct spec *spec, const char *text,
	       struct name *name);
/* The user's definition that holds on @target, or NULL.  Unless @exact, case does not matter. */
const struct spec_metric *name_own(const struct target *target, const struct spec *spec,
				   const char *text, bool exact);
/* BLOCK:selector.  The caller checks the selector's width. */
bool name_find_raw(const struct target *target, const char *block, unsigned int selector,
		   struct name *name);

/* The event that has this selector, or NULL. */
const struct pmc_event_desc *name_event_desc(const struct pmc_block_desc *block,
					     unsigned int selector);

/* Says that @text is unknown, what is near it, and where it exists.  Returns -1. */
int name_complain(const struct target *target, const struct spec *spec, const char *text,
		  const struct place *at);
int name_complain_raw(const struct target *target, const char *block, const struct place *at);

#endif /* PMCCTL_NAMES_H */
