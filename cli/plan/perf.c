// SPDX-License-Identifier: GPL-2.0
/*
 * A plan as a shell script of perf stat commands.  Each event is named after the
 * value that it is, and since perf cannot be given formulas, a comment says how to
 * work out the others.
 */
#include <math.h>
#include <string.h>

#include "formula.h"
#include "lib/text.h"
#include "plan.h"

/*
 * perf's lexer takes a group as one token, and perf 6.1 crashes on a token of more
 * than 16 KiB.  This leaves room for the event that passes the mark.
 */
#define SCRIPT_GROUP_BYTES	15000

struct script {
	FILE *file;
	struct pool pool;
	const struct plan_pass *pass;
	unsigned int gpu;
	const char **labels;		/* by event */
};

/* The event that gives the value by itself, or -1. */
static int value_event(const struct plan_value *value)
{
	const struct formula_op *op = value->ops;

	if (value->n_ops != 1 || op->code != OP_FOLD || op->fold->n != 1 || op->fold->divisor != 1)
		return -1;
	return op->fold->events[0];
}

/* For an event that only feeds formulas: TCC_HIT_sum, TCC_HIT[3], TA_TA_BUSY_unit2. */
static const char *script_make_label(struct script *script, const struct plan_event *event)
{
	static const char * const accums[] = { "", "_ACCUM", "_ACCUM_LORES" };
	unsigned int units = PLAN_FIELD(UNIT_MASK, event->config2);
	struct pool *pool = &script->pool;
	const char *stem;

	if (event->desc)
		stem = event->desc->name;
	else
		stem = pool_printf(pool, "%s_%03u", text_upper(event->block->name).text,
				   PLAN_FIELD(EVENT, event->config));
	stem = pool_printf(pool, "%s%s", stem, accums[PLAN_FIELD(ACCUM, event->config)]);

	if (units)
		return pool_printf(pool, "%s_unit%d", stem, ffs(units) - 1);
	if (PLAN_FIELD(SUM, event->config))
		return pool_printf(pool, "%s_sum", stem);
	return pool_printf(pool, "%s[%u]", stem, PLAN_FIELD(INST, event->config1));
}

/* Takes @wanted, or if another event has that name, a numbered form of it. */
static void script_set_label(struct script *script, struct map *taken, unsigned int event,
			     const char *wanted)
{
	if (!script->labels[event])
		script->labels[event] = map_add(taken, "%s", wanted) ? wanted :
					pool_printf(&script->pool, "%s.%u", wanted, event);
}

static void script_label(struct script *script)
{
	const struct plan_pass *pass = script->pass;
	struct map taken __cleanup(map_free) = { };

	script->labels = pool_calloc(&script->pool, pass->n_events, sizeof(*script->labels));
	for (unsigned int i = 0; i < pass->n_values; i++)
		if (value_event(&pass->values[i]) >= 0)
			script_set_label(script, &taken, value_event(&pass->values[i]),
					 pass->values[i].name);
	for (unsigned int i = 0; i < pass->n_events; i++)
		if (!script->labels[i])
			script_set_label(script, &taken, i,
					 script_make_label(script, &pass->events[i]));
}

static void script_put_fold(const struct script *script, const struct formula_fold *fold,
			    FILE *file)
{
	bool call = fold->n > 1 && fold->kind != FOLD_SUM;

	if (!fold->n) {
		fputs("absent", file);
		return;
	}
	fputs(fold->divisor > 1 ? "(" : "", file);
	fprintf(file, "%s%s", call ? fold_names[fold->kind] : "", fold->n > 1 ? "(" : "");
	for (unsigned int i = 0; i < fold->n; i++)
		fprintf(file, "%s%s", !i ? "" : call ? ", " : " + ",
			script->labels[fold->events[i]]);
	fputs(fold->n > 1 ? ")" : "", file);
	if (fold->divisor > 1)
		fprintf(file, " / %u)", fold->divisor);
}

static unsigned int op_operands(const struct formula_op *op)
{
	return op->code < OP_NEGATE ? 0 : op->code == OP_NEGATE ? 1 : 2;
}

static unsigned int op_rank(const struct formula_op *op)
{
	if (op_operands(op) < 2)
		return 3;
	return op->code == OP_ADD || op->code == OP_SUBTRACT ? 1 : 2;
}

/* Writes the expression that ends at @op, in brackets if it ranks below @rank. */
static void script_put_op(const struct script *script, const struct formula_op *op,
			  unsigned int rank, FILE *file)
{
	const struct formula_op *left = op - 1;

	fputs(op_rank(op) < rank ? "(" : "", file);
	if (op->code == OP_FOLD) {
		script_put_fold(script, op->fold, file);
	} else if (op->code == OP_SECONDS) {
		fputs("SECONDS", file);
	} else if (op->code == OP_FIRMWARE) {
		fprintf(file, "(firmware's %s, which perf lacks)", firmware_names[op->figure].name);
	} else if (op->code == OP_NUMBER) {
		fprintf(file, isnan(op->number) ? "unknown" : "%.15g", op->number);
	} else if (op->code == OP_NEGATE) {
		fputs("- ", file);
		script_put_op(script, op - 1, 3, file);
	} else {
		/* Step back over the right operand. */
		for (unsigned int wanted = 1; wanted; left--)
			wanted += op_operands(left) - 1;
		script_put_op(script, left, op_rank(op), file);
		fprintf(file, " %c ", op->code);
		script_put_op(script, op - 1, op_rank(op) + 1, file);
	}
	fputs(op_rank(op) < rank ? ")" : "", file);
}

static void script_put_formulas(const struct script *script)
{
	for_each(value, script->pass->values, script->pass->n_values) {
		int event = value_event(value);

		if (event >= 0 && !strcmp(script->labels[event], value->name))
			continue;
		fprintf(script->file, "# %s = ", value->name);
		script_put_op(script, &value->ops[value->n_ops - 1], 0, script->file);
		fputc('\n', script->file);
	}
}

/*
 * Returns the length.  Selectors are raw, since not all that a spec can say has an
 * alias.  The PMU is the GPU's own, since a newer perf splits a group that names two.
 */
static unsigned int script_put_event(const struct script *script, unsigned int i)
{
	const struct plan_event *event = &script->pass->events[i];
	const struct {
		const char *name;
		unsigned int value;
	} terms[] = {
		{ "sum", PLAN_FIELD(SUM, event->config) },
		{ "accum", PLAN_FIELD(ACCUM, event->config) },
		{ "stage", PLAN_FIELD(STAGE, event->config) },
		{ "xcc_mask", PLAN_FIELD(XCC_MASK, event->config1) },
		{ "unit_mask", PLAN_FIELD(UNIT_MASK, event->config2) },
	};
	unsigned int len;

	len = fprintf(script->file, "amdgpu_pmc_%u/block=%u,event=%u", script->gpu,
		      event->block->id, PLAN_FIELD(EVENT, event->config));
	if (!PLAN_FIELD(SUM, event->config))
		len += fprintf(script->file, ",inst=%u", PLAN_FIELD(INST, event->config1));
	for (size_t t = 0; t < ARRAY_SIZE(terms); t++)
		if (terms[t].value)
			len += fprintf(script->file, terms[t].value > 9 ? ",%s=%#x" : ",%s=%u",
				       terms[t].name, terms[t].value);
	return len + fprintf(script->file, ",name='%s'/", script->labels[i]);
}

/* What an event costs of AMDGPU_PMC_DIRECT_VALUES.  An accumulator has two slots. */
static unsigned int event_reads(const struct plan_event *event)
{
	return event->reads * (PLAN_FIELD(ACCUM, event->config) ? 2 : 1);
}

/*
 * All of a pass's groups fit on the hardware together.  Labels hold only letters,
 * digits and _[]:. so double quotes keep the shell out of them.
 */
static void script_put_command(const struct script *script)
{
	const struct plan_pass *pass = script->pass;
	unsigned int reads = 0, bytes = 0;

	fprintf(script->file, "perf stat -a $PERF_FLAGS");
	for (unsigned int i = 0; i < pass->n_events; i++) {
		if (i && bytes < SCRIPT_GROUP_BYTES &&
		    reads + event_reads(&pass->events[i]) <= AMDGPU_PMC_DIRECT_VALUES) {
			fputs(",\\\n", script->file);
		} else {
			fputs(i ? "}\" \\\n-e \"{" : " \\\n-e \"{", script->file);
			reads = 0;
			bytes = 0;
		}
		reads += event_reads(&pass->events[i]);
		bytes += script_put_event(script, i) + 1;
	}
	fputs("}\" \\\n-- \"$@\"\n", script->file);
}

void plan_print_perf(const struct plan *plan, unsigned int gpu, FILE *file)
{
	for (unsigned int p = 0; p < plan->n_passes; p++) {
		struct script script = { .file = file, .pass = &plan->passes[p], .gpu = gpu };

		fprintf(file, "\n# Pass %u of %u, GPU %u (%s)%s\n", p + 1, plan->n_passes, gpu,
			plan->target.catalog->arch->name,
			script.pass->n_events ? "" : ": nothing to count");
		script_label(&script);
		script_put_formulas(&script);
		if (script.pass->n_events)
			script_put_command(&script);
		pool_free(&script.pool);
	}
}
