/* SPDX-License-Identifier: GPL-2.0 */
/* Names compiled to postfix programs. */
#ifndef PMCCTL_FORMULA_H
#define PMCCTL_FORMULA_H

#include "names.h"

/* With the metrics that it uses written out. */
#define FORMULA_MAX_OPS		1024

enum formula_code {
	OP_TERM,	/* until a pass's events are known; then it is an OP_FOLD */
	OP_FOLD,
	OP_NUMBER,	/* NaN if it is not known */
	OP_SECONDS,
	OP_FIRMWARE,
	OP_INPUT,	/* see symbols_add_input(); no plan has one */
	OP_NEGATE,
	OP_ADD = '+',
	OP_SUBTRACT = '-',
	OP_MULTIPLY = '*',
	OP_DIVIDE = '/',
};

/* A fold of a pass's counts, divided by a number.  With no events it is not available. */
struct formula_fold {
	unsigned int *events;
	unsigned int n;
	unsigned int divisor;
	enum fold kind;			/* never FOLD_AVR */
};

struct formula_op {
	enum formula_code code;
	union {
		struct term term;
		const struct formula_fold *fold;
		double number;
		enum firmware_name figure;
		unsigned int input;
	};
};

/* A name, and the program that gives its value. */
struct symbol {
	struct name name;
	struct formula_op *ops;
	unsigned int n_ops;
	struct need need;
	const char *warning;		/* of a name that it rests on, which is warned_name */
	const char *warned_name;
	bool lower_bound;		/* it is one, or rests on one */
	enum { SYMBOL_NEW, SYMBOL_COMPILING, SYMBOL_FAILED, SYMBOL_READY } state;
};

/* The symbols of one plan.  Set the first three, and zero the rest. */
struct symbols {
	const struct target *target;
	const struct spec *spec;
	struct pool *pool;
	/* The catalog's formulas do not see the user's metrics. */
	struct map of_user, of_catalog;
	unsigned int depth;
};

/* A name that is unknown, or whose formula is wrong, is reported the first time only. */
const struct symbol *symbols_get(struct symbols *symbols, const char *text, const struct place *at);
/* The symbol of BLOCK:selector. */
const struct symbol *symbols_get_raw(struct symbols *symbols, const char *block,
				     unsigned int selector, const struct place *at);
/* Makes @name stand for a value that whoever evaluates the formulas supplies. */
void symbols_add_input(struct symbols *symbols, const char *name, unsigned int input);
/* Compiles a formula that no other can name.  @label is for messages. */
const struct symbol *symbols_compile(struct symbols *symbols, const char *label,
				     const char *formula);
void symbols_free(struct symbols *symbols);

/* One of the four operators.  A division by zero gives NaN. */
long double formula_operate(enum formula_code code, long double a, long double b);

/* Which accumulator the counter's selector is, if any: these count the slot before them. */
enum amdgpu_pmc_accum formula_accumulator(const struct target *target,
					  const struct counter *counter);
/* Reports an instance that the target does not have. */
int formula_check_instance(const struct target *target, unsigned int block, unsigned int instance,
			   const char *text, const struct place *at);

#endif /* PMCCTL_FORMULA_H */
