/* SPDX-License-Identifier: GPL-2.0 */
/* A part's figures and advice, compiled against the columns that its results have. */
#ifndef PMCCTL_MODEL_H
#define PMCCTL_MODEL_H

#include "part.h"

struct quantity {
	long double value;		/* NaN if it is not known */
	__u32 marks;			/* enum mark; both bounds together mean an estimate */
	unsigned int formula;		/* of a figure: which of its formulas gave it */
};

/* What formulas are evaluated in. */
struct scope {
	struct quantity *columns;	/* one for each of the part's */
	struct quantity *figures;	/* one for each of its analysis's */
};

struct model;

/* Call it when the part has all its columns.  The model lasts as long as the part. */
struct model *model_new(struct part *part);

/* Works out the scope's figures from its columns. */
void model_evaluate(const struct model *model, struct scope *scope);

/* The roof of figure @i, in operations a second. */
double model_peak(const struct model *model, const struct scope *scope, unsigned int i);

/* Whether the conditions of advice @i hold.  They add their marks to @marks. */
bool model_advice_holds(const struct model *model, const struct scope *scope, unsigned int i,
			__u32 *marks);
/* NaN if it has no formula, or that cannot be evaluated. */
double model_advice_gain(const struct model *model, const struct scope *scope, unsigned int i);

/* The marks of a quotient, in which a bound of the divisor turns round. */
__u32 model_quotient_marks(__u32 dividend, __u32 divisor);

#endif /* PMCCTL_MODEL_H */
