/* SPDX-License-Identifier: GPL-2.0 */
/* Two studies kernel by kernel, and conditions on how a value changed. */
#ifndef PMCCTL_COMPARE_H
#define PMCCTL_COMPARE_H

#include "assess.h"

/* One kernel.  It came if there is no old one, and went if there is no new one. */
struct pair {
	const struct assessment *old, *new;
};

struct comparison {
	struct pair *pairs;		/* the largest change of time first */
	unsigned int n;
};

/* It lasts as long as the studies. */
struct comparison compare(struct study *old, struct study *new);

static inline const struct assessment *pair_either(const struct pair *pair)
{
	return pair->new ?: pair->old;
}

/* NULL if @assessment is, or has no such value.  Case matters only where it must. */
const struct entry *compare_find(const struct assessment *assessment, const char *name);

/* In percent of @old.  From zero, any change is infinite. */
double compare_change(double old, double new);

/* As in "time>+5%". */
struct condition {
	long double bound;
	const char *text;
	char name[SPEC_MAX_NAME + 1];
	enum { OF_VALUE, OF_DIFFERENCE, OF_PERCENT } subject;
	bool above, or_equal;
};

/* @text must outlive the condition. */
int condition_parse(struct condition *condition, const char *text);

enum outcome {
	OUTCOME_FALSE,
	OUTCOME_TRUE,
	OUTCOME_MISSING,
	OUTCOME_MARKED,
};

/* Gives the entries that it looked at; either may be NULL. */
enum outcome condition_test(const struct condition *condition, const struct pair *pair,
			    const struct entry **old, const struct entry **new);

#endif /* PMCCTL_COMPARE_H */
