// SPDX-License-Identifier: GPL-2.0
#include <math.h>

#include "count/marks.h"
#include "model.h"

/* Counts that were not taken at one instant can put a fraction this many points out of range. */
#define FRACTION_SLACK	1

/* A column that holds what the operations up to @op work out. */
struct binding {
	unsigned int op, column;
};

struct program {
	const struct symbol *symbol;	/* NULL if there is no formula */
	struct binding *bindings;	/* in the order of their operations */
	unsigned int n_bindings;
};

/* A figure's formulas and its peak, or a piece of advice's conditions and its gain. */
struct programs {
	struct program *list, extra;
	unsigned int n;
};

struct model {
	const struct pmc_analysis *analysis;
	struct programs *figures, *advice;
};

static bool op_equal(const struct formula_op *a, const struct formula_op *b)
{
	if (a->code != b->code)
		return false;
	if (a->code == OP_NUMBER)
		return a->number == b->number;
	return a->code != OP_TERM ||
	       (!counter_compare(&a->term.counter, &b->term.counter) &&
		a->term.fold == b->term.fold && a->term.scope == b->term.scope &&
		a->term.index == b->term.index);
}

/*
 * A metric is compiled by copying its operations, so they turn up unchanged in every formula
 * that uses it.  That is how a column of FETCH_SIZE stands in for the events behind it.  An
 * event is the case of a single operation.
 */
static bool ends_at(const struct symbol *whole, unsigned int op, const struct symbol *piece)
{
	if (piece->n_ops > op + 1)
		return false;
	for (unsigned int back = 0; back < piece->n_ops; back++)
		if (!op_equal(&whole->ops[op - back], &piece->ops[piece->n_ops - 1 - back]))
			return false;
	return true;
}

static struct program compile(struct part *part, const char *name, const char *formula)
{
	struct program program = { };

	if (formula)
		program.symbol = symbols_compile(&part->symbols, name, formula);
	for (unsigned int op = 0; program.symbol && op < program.symbol->n_ops; op++)
		for (unsigned int i = 0; i < part->n_columns; i++)
			if (part->columns[i].symbol &&
			    ends_at(program.symbol, op, part->columns[i].symbol))
				*POOL_PUSH(&part->pool, program.bindings, program.n_bindings) =
					(struct binding){ op, i };
	return program;
}

static void add_program(struct part *part, struct programs *to, const char *name,
			const char *formula)
{
	*POOL_PUSH(&part->pool, to->list, to->n) = compile(part, name, formula);
}

struct model *model_new(struct part *part)
{
	const struct pmc_analysis *analysis = part->analysis;
	struct model *model = pool_calloc(&part->pool, 1, sizeof(*model));

	model->analysis = analysis;
	model->figures = pool_calloc(&part->pool, analysis->n_figures, sizeof(*model->figures));
	model->advice = pool_calloc(&part->pool, analysis->n_advice, sizeof(*model->advice));
	for (unsigned int i = 0; i < analysis->n_figures; i++) {
		const struct pmc_figure_desc *figure = &analysis->figures[i];

		for (unsigned int f = 0; f < figure->n_formulas; f++)
			add_program(part, &model->figures[i], figure->name,
				    figure->formulas[f].text);
		model->figures[i].extra = compile(part, figure->name, figure->peak);
	}
	for (unsigned int i = 0; i < analysis->n_advice; i++) {
		const struct pmc_advice_desc *advice = &analysis->advice[i];

		for (const char *const *condition = advice->conditions; *condition; condition++)
			add_program(part, &model->advice[i], advice->name, *condition);
		model->advice[i].extra = compile(part, advice->name, advice->gain);
	}
	return model;
}

__u32 model_quotient_marks(__u32 dividend, __u32 divisor)
{
	__u32 bounds = divisor & MARKS_BOUNDS;

	return dividend | (bounds && bounds != MARKS_BOUNDS ? divisor ^ MARKS_BOUNDS : divisor);
}

static struct quantity operand(const struct formula_op *op, const struct scope *scope)
{
	if (op->code == OP_NUMBER)
		return (struct quantity){ .value = op->number };
	if (op->code != OP_INPUT)
		return (struct quantity){ .value = NAN };
	if (op->input < PMC_INPUT_COUNT)
		return scope->columns[op->input];
	return scope->figures[op->input - PMC_INPUT_COUNT];
}

static struct quantity run(const struct program *program, const struct scope *scope)
{
	const struct binding *binding = program->bindings;
	struct quantity stack[FORMULA_MAX_OPS], top = { .value = NAN }, left;
	unsigned int depth = 0, unbound = program->n_bindings;

	for (unsigned int i = 0; program->symbol && i < program->symbol->n_ops; i++) {
		const struct formula_op *op = &program->symbol->ops[i];

		switch (op->code) {
		case OP_NEGATE:
			top.value = -top.value;
			top.marks = model_quotient_marks(0, top.marks);
			break;
		case OP_ADD:
		case OP_MULTIPLY:
		case OP_SUBTRACT:
		case OP_DIVIDE:
			left = stack[--depth];
			top.value = formula_operate(op->code, left.value, top.value);
			top.marks = op->code == OP_ADD || op->code == OP_MULTIPLY ?
					    left.marks | top.marks :
					    model_quotient_marks(left.marks, top.marks);
			break;
		default:
			stack[depth++] = top;
			top = operand(op, scope);
		}
		for (; unbound && binding->op == i; binding++, unbound--)
			if (isnan(top.value))
				top = scope->columns[binding->column];
	}
	return top;
}

/* Far out of range, the counts do not mean what the formula takes them to, so there is no value. */
static void confine_fraction(struct quantity *percent)
{
	long double nearest = fminl(fmaxl(percent->value, 0), 100);

	if (isnan(percent->value) || percent->value == nearest)
		return;
	percent->value = fabsl(percent->value - nearest) <= FRACTION_SLACK ? nearest : NAN;
	percent->marks |= MARK_APPROXIMATE;
}

static struct quantity evaluate_figure(const struct pmc_figure_desc *desc,
				       const struct programs *formulas, const struct scope *scope)
{
	struct quantity result = { .value = NAN };

	for (unsigned int i = 0; i < formulas->n; i++) {
		struct quantity next = run(&formulas->list[i], scope);
		unsigned int errs = desc->formulas[i].errs;

		next.formula = i;
		next.marks |= (errs & PMC_MAY_BE_LOW ? MARK_LOWER_BOUND : 0) |
			      (errs & PMC_MAY_BE_HIGH ? MARK_UPPER_BOUND : 0);
		if (!i || !(desc->flags & PMC_FIGURE_SMALLEST)) {
			result = next;
		} else if (next.value < result.value) {
			result.value = next.value;
			result.marks |= next.marks;
		}
		if (!(desc->flags & PMC_FIGURE_SMALLEST) && !isnan(result.value))
			break;
	}
	if (desc->flags & PMC_FIGURE_FRACTION)
		confine_fraction(&result);
	if (desc->flags & PMC_FIGURE_WHOLE)
		result.value = floorl(result.value + 1e-9L);
	/* Bounds are off by a factor, which leaves zero as it is. */
	if (!result.value)
		result.marks &= ~MARKS_BOUNDS;
	return result;
}

void model_evaluate(const struct model *model, struct scope *scope)
{
	for (unsigned int i = 0; i < model->analysis->n_figures; i++)
		scope->figures[i] = evaluate_figure(&model->analysis->figures[i],
						    &model->figures[i], scope);
}

double model_peak(const struct model *model, const struct scope *scope, unsigned int i)
{
	return run(&model->figures[i].extra, scope).value;
}

bool model_advice_holds(const struct model *model, const struct scope *scope, unsigned int i,
			__u32 *marks)
{
	for (unsigned int c = 0; c < model->advice[i].n; c++) {
		struct quantity margin = run(&model->advice[i].list[c], scope);

		if (!(margin.value > 0))
			return false;
		*marks |= margin.marks & ~MARKS_BOUNDS;
	}
	return true;
}

double model_advice_gain(const struct model *model, const struct scope *scope, unsigned int i)
{
	return run(&model->advice[i].extra, scope).value;
}
