// SPDX-License-Identifier: GPL-2.0
/* From counts to values.  NaN stands for "not available", and spreads by itself. */
#include <math.h>

#include "formula.h"
#include "plan.h"

static __u64 evaluate_fold(const struct formula_fold *fold, const __u64 *counts)
{
	__u64 result = counts[fold->events[0]];

	for (unsigned int i = 1; i < fold->n; i++) {
		__u64 count = counts[fold->events[i]];

		if (fold->kind == FOLD_SUM)
			result += count;
		else if (fold->kind == FOLD_MAX ? count > result : count < result)
			result = count;
	}
	return result;
}

long double formula_operate(enum formula_code code, long double a, long double b)
{
	switch (code) {
	case OP_ADD:
		return a + b;
	case OP_SUBTRACT:
		return a - b;
	case OP_MULTIPLY:
		return a * b;
	default:
		/* Not infinity, which a later division would turn into a plausible 0. */
		return b ? a / b : NAN;
	}
}

/* long double holds a 64-bit count exactly, so that differences lose nothing. */
static long double evaluate_ops(const struct formula_op *ops, unsigned int n, const __u64 *counts,
				double seconds, const double *firmware)
{
	long double stack[FORMULA_MAX_OPS], top = NAN;
	unsigned int depth = 0;

	for_each(op, ops, n) {
		switch (op->code) {
		case OP_FOLD:
			stack[depth++] = top;
			top = op->fold->n ? (long double)evaluate_fold(op->fold, counts) /
					    op->fold->divisor : NAN;
			break;
		case OP_NUMBER:
		case OP_SECONDS:
			stack[depth++] = top;
			top = op->code == OP_NUMBER ? op->number : seconds;
			break;
		case OP_FIRMWARE:
			stack[depth++] = top;
			top = firmware ? firmware[op->figure] : NAN;
			break;
		case OP_NEGATE:
			top = -top;
			break;
		default:
			top = formula_operate(op->code, stack[--depth], top);
		}
	}
	return top;
}

struct number plan_evaluate(const struct plan_value *value, const __u64 *counts, double seconds,
			    const double *firmware)
{
	const struct formula_op *op = value->ops;

	if (value->integer && op->code == OP_FOLD && op->fold->n)
		return number_integer(evaluate_fold(op->fold, counts));
	if (value->integer && op->code == OP_NUMBER && !isnan(op->number))
		return number_integer(op->number);
	return number_real(evaluate_ops(op, value->n_ops, counts, seconds, firmware));
}

bool plan_value_has_counts(const struct plan_value *value)
{
	return FIND(op, value->ops, value->n_ops, op->code == OP_FOLD);
}
