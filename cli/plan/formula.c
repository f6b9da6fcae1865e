// SPDX-License-Identifier: GPL-2.0
/*
 * A recursive descent over the catalog's grammar, with a little more for users:
 *
 *	expr    = product { ("+" | "-") product }
 *	product = factor { ("*" | "/") factor }
 *	factor  = number | "-" factor | "(" expr ")" | "SECONDS" | fold | input [ "[" n "]" ]
 *	fold    = ("sum" | "avr" | "max" | "min") "(" input [ "," n ] ")"
 *		| "reduce" "(" input "," ("sum" | "avr" | "max" | "min") ")"
 *	input   = NAME | ("accum_hi" | "accum_lo") "(" NAME ")"
 *		| "accumulate" "(" NAME "," ("HIGH_RES" | "LOW_RES") ")"
 *
 * reduce() and accumulate() are rocprofv3's spellings.
 */
#include <ctype.h>
#include <math.h>
#include <string.h>

#include "formula.h"
#include "lib/text.h"

/* Of brackets, and of metrics within metrics. */
#define FORMULA_MAX_DEPTH	64

struct parser {
	struct symbols *symbols;
	struct symbol *symbol;
	const char *metric;
	const char *s;
	const struct place *at;
	char word[SPEC_MAX_NAME + 1];	/* the name last read */
};

static const struct symbol *symbols_find(struct symbols *symbols, bool of_user, const char *text,
					 const struct place *at);
static int parse_expr(struct parser *p);

enum amdgpu_pmc_accum formula_accumulator(const struct target *target,
					  const struct counter *counter)
{
	const struct pmc_block_desc *block = target_block_desc(target, counter->block);

	for (unsigned int accum = AMDGPU_PMC_ACCUM_HIRES; accum < ARRAY_SIZE(block->accum); accum++)
		if (block->accum[accum] && block->accum[accum] == counter->selector)
			return accum;
	return AMDGPU_PMC_ACCUM_NONE;
}

int formula_check_instance(const struct target *target, unsigned int block, unsigned int instance,
			   const char *text, const struct place *at)
{
	unsigned int n = target_instances(target, block);
	const char *owner = target->n_xccs < target->xccs ? "this partition" : "this GPU";

	if (instance < n)
		return 0;
	diag_error_at(at, "%s has no instance %u", text, instance);
	return diag_hint("%s has %u of %s, counted from 0; [*] lists them all",
			 target->product ?: owner, n,
			 text_upper(target_block_desc(target, block)->name).text);
}

static int parse_expected(const struct parser *p, const char *what)
{
	if (!*p->s)
		return diag_error_at(p->at, "%s: expected %s at the end", p->metric, what);
	return diag_error_at(p->at, "%s: expected %s at \"%.30s\"", p->metric, what, p->s);
}

static char parse_peek(struct parser *p)
{
	while (isspace((unsigned char)*p->s))
		p->s++;
	return *p->s;
}

static bool parse_take(struct parser *p, char c)
{
	if (parse_peek(p) != c)
		return false;
	p->s++;
	return true;
}

static int parse_close(struct parser *p)
{
	return parse_take(p, ')') ? 0 : parse_expected(p, "\")\"");
}

static int parse_word(struct parser *p)
{
	size_t len = parse_peek(p) ? text_word_len(p->s) : 0;

	if (!len || len > SPEC_MAX_NAME)
		return parse_expected(p, "a name, a number or \"(\"");
	*(char *)mempcpy(p->word, p->s, len) = '\0';
	p->s += len;
	return 0;
}

static int parse_count(struct parser *p, unsigned int *count)
{
	__u64 n;

	parse_peek(p);
	if (!text_scan_u64(&p->s, SPEC_MAX_INDEX, &n))
		return parse_expected(p, "a whole number");
	*count = n;
	return 0;
}

static int parse_emit(struct parser *p, struct formula_op op)
{
	struct symbol *symbol = p->symbol;

	if (symbol->n_ops == FORMULA_MAX_OPS)
		return diag_error_at(p->at, "%s has more than %d terms and operators, the limit",
				     p->metric, FORMULA_MAX_OPS);
	*POOL_PUSH(p->symbols->pool, symbol->ops, symbol->n_ops) = op;
	return 0;
}

/* The symbol of the word last read. */
static const struct symbol *parse_symbol(struct parser *p)
{
	const struct symbol *used = symbols_find(p->symbols, p->symbol->name.own, p->word, p->at);

	if (!used)
		return NULL;
	if (used->name.kind == NAME_EVENT &&
	    formula_accumulator(p->symbols->target, &used->name.term.counter)) {
		diag_error_at(p->at, "%s: %s has no slot before it in a formula", p->metric,
			      p->word);
		diag_hint("write accum_hi(LEVEL_EVENT) or accum_lo(LEVEL_EVENT)");
		return NULL;
	}
	p->symbol->lower_bound |= used->lower_bound;
	if (used->warning) {
		p->symbol->warning = used->warning;
		p->symbol->warned_name = used->warned_name;
	}
	return used;
}

static enum amdgpu_pmc_accum parse_accum(struct parser *p)
{
	if (!strcasecmp(p->word, "accum_hi") || !strcasecmp(p->word, "accumulate"))
		return AMDGPU_PMC_ACCUM_HIRES;
	if (!strcasecmp(p->word, "accum_lo"))
		return AMDGPU_PMC_ACCUM_LORES;
	return AMDGPU_PMC_ACCUM_NONE;
}

/* An event or its accumulator, whose first word has been read. */
static int parse_input(struct parser *p, struct term *term)
{
	enum amdgpu_pmc_accum accum = parse_accum(p);
	bool has_resolution = !strcasecmp(p->word, "accumulate");
	const struct symbol *used;

	if (accum && !parse_take(p, '('))
		return parse_expected(p, "\"(\"");
	if (accum && parse_word(p))
		return -1;

	used = parse_symbol(p);
	if (!used)
		return -1;
	if (used->name.kind != NAME_EVENT || used->name.folded)
		return diag_error_at(p->at, "%s: %s is one number, where an event belongs",
				     p->metric, p->word);
	*term = used->name.term;
	if (!accum)
		return 0;

	if (has_resolution) {
		bool comma = parse_take(p, ',') && parse_peek(p);

		if (comma && text_skip(&p->s, "LOW_RES"))
			accum = AMDGPU_PMC_ACCUM_LORES;
		else if (!comma || !text_skip(&p->s, "HIGH_RES"))
			return parse_expected(p, "HIGH_RES or LOW_RES");
	}
	if (term->counter.accum ||
	    !target_block_desc(p->symbols->target, term->counter.block)->accum[accum])
		return diag_error_at(p->at, "%s: %s cannot be accumulated on %s", p->metric,
				     p->word, p->symbols->target->catalog->arch->name);
	term->counter.accum = accum;
	return parse_close(p);
}

static int parse_no_dimensions(const struct parser *p)
{
	return diag_error_at(p->at,
			     "%s: rocprofv3's dimensions are not supported; pick an instance as EVENT[i], or reduce() over all",
			     p->metric);
}

static int parse_reduce(struct parser *p)
{
	struct formula_op op = { .code = OP_TERM };

	if (parse_word(p))
		return -1;
	if (!strcasecmp(p->word, "select"))
		return parse_no_dimensions(p);
	if (parse_input(p, &op.term))
		return -1;
	if (!parse_take(p, ','))
		return parse_expected(p, "\",\" after the one event of reduce()");
	if (parse_word(p))
		return -1;
	op.term.fold = name_fold(p->word);
	if (op.term.fold == FOLD_COUNT)
		return diag_error_at(p->at, "%s: reduce() takes sum, avr, max or min, not %s",
				     p->metric, p->word);
	return parse_take(p, ',') ? parse_no_dimensions(p) : parse_close(p) ?: parse_emit(p, op);
}

static int parse_fold(struct parser *p)
{
	struct formula_op op = { .code = OP_TERM };
	enum fold fold = name_fold(p->word);

	if (!strcasecmp(p->word, "reduce"))
		return parse_reduce(p);
	if (!strcasecmp(p->word, "select"))
		return parse_no_dimensions(p);
	if (fold == FOLD_COUNT) {
		diag_error_at(p->at, "%s: unknown function %s", p->metric, p->word);
		return diag_hint("the functions are sum, avr, max, min, accum_hi and accum_lo");
	}

	if (parse_word(p) || parse_input(p, &op.term))
		return -1;
	op.term.fold = fold;
	if (parse_take(p, ',')) {
		op.term.scope = TERM_UNITS;
		if (parse_count(p, &op.term.index))
			return -1;
	}
	return parse_close(p) ?: parse_emit(p, op);
}

static int parse_event(struct parser *p)
{
	struct formula_op op = { .code = OP_TERM };

	if (parse_input(p, &op.term))
		return -1;
	if (!parse_take(p, '['))
		return parse_emit(p, op);

	op.term.scope = TERM_INSTANCE;
	if (parse_count(p, &op.term.index) ||
	    formula_check_instance(p->symbols->target, op.term.counter.block, op.term.index,
				   p->word, p->at))
		return -1;
	return parse_take(p, ']') ? parse_emit(p, op) : parse_expected(p, "\"]\"");
}

static int parse_name(struct parser *p)
{
	const struct symbol *used;

	if (parse_word(p))
		return -1;
	if (parse_accum(p) || parse_peek(p) == '[')
		return parse_event(p);
	if (parse_take(p, '('))
		return parse_fold(p);
	if (!strcasecmp(p->word, "SECONDS"))
		return parse_emit(p, (struct formula_op){ .code = OP_SECONDS });

	used = parse_symbol(p);
	if (!used)
		return -1;
	for (unsigned int i = 0; i < used->n_ops; i++)
		if (parse_emit(p, used->ops[i]))
			return -1;
	return 0;
}

static int parse_number(struct parser *p)
{
	struct formula_op op = { .code = OP_NUMBER };
	char *end;

	op.number = strtod(p->s, &end);
	if (end == p->s || !isfinite(op.number))
		return parse_expected(p, "a number");
	p->s = end;
	return parse_emit(p, op);
}

static int parse_factor(struct parser *p)
{
	int err;

	if (p->symbols->depth == FORMULA_MAX_DEPTH)
		return diag_error_at(p->at, "%s: brackets and metrics nest more than %d deep",
				     p->metric, FORMULA_MAX_DEPTH);

	p->symbols->depth++;
	if (parse_take(p, '-'))
		err = parse_factor(p) ?: parse_emit(p, (struct formula_op){ .code = OP_NEGATE });
	else if (parse_take(p, '('))
		err = parse_expr(p) ?: parse_close(p);
	else if (isdigit((unsigned char)*p->s) || *p->s == '.')
		err = parse_number(p);
	else
		err = parse_name(p);
	p->symbols->depth--;
	return err;
}

static int parse_chain(struct parser *p, const char *operators, int (*operand)(struct parser *))
{
	if (operand(p))
		return -1;
	while (parse_peek(p) && strchr(operators, *p->s)) {
		struct formula_op op = { .code = *p->s++ };

		if (operand(p) || parse_emit(p, op))
			return -1;
	}
	return 0;
}

static int parse_product(struct parser *p)
{
	return parse_chain(p, "*/", parse_factor);
}

static int parse_expr(struct parser *p)
{
	return parse_chain(p, "+-", parse_product);
}

static int symbol_compile(struct symbols *symbols, struct symbol *symbol, const char *text,
			  const struct place *at)
{
	struct parser p = { .symbols = symbols, .symbol = symbol, .metric = text, .at = at };
	const struct name *name = &symbol->name;
	const struct term *term = &name->term;

	if (name->kind == NAME_CONSTANT)
		return parse_emit(&p, (struct formula_op){
			.code = OP_NUMBER,
			.number = name->constant ? (double)name->constant : NAN,
		});

	if (name->kind == NAME_EVENT) {
		if (!symbols->target->blocks[term->counter.block].slots)
			return diag_error_at(at, "%s: this GPU does not have its block", text);
		if (formula_check_instance(symbols->target, term->counter.block, term->index, text,
					   at))
			return -1;
		return parse_emit(&p, (struct formula_op){ .code = OP_TERM, .term = *term });
	}

	if (!name->own && !name->metric->formula)
		return parse_emit(&p, (struct formula_op){
			.code = OP_FIRMWARE,
			.figure = name->metric - firmware_names,
		});

	p.s = name->own ? name->own->formula : name->metric->formula;
	p.at = name->own ? &name->own->at : at;
	if (parse_expr(&p))
		return -1;
	return parse_peek(&p) ? parse_expected(&p, "an operator") : 0;
}

static const struct symbol *symbol_finish(struct symbols *symbols, struct symbol *symbol,
					  const char *text, const struct place *at)
{
	struct need *need = &symbol->need;

	symbol->lower_bound = symbol->name.metric && symbol->name.metric->lower_bound;
	if (symbol->name.warning) {
		symbol->warning = symbol->name.warning;
		symbol->warned_name = pool_strdup(symbols->pool, text);
	}
	if (symbol_compile(symbols, symbol, text, at)) {
		symbol->state = SYMBOL_FAILED;
		return NULL;
	}

	need->counters = pool_calloc(symbols->pool, symbol->n_ops, sizeof(*need->counters));
	for (unsigned int i = 0; i < symbol->n_ops; i++)
		if (symbol->ops[i].code == OP_TERM)
			need->counters[need->n++] = symbol->ops[i].term.counter;
	need_normalize(need);
	symbol->state = SYMBOL_READY;
	return symbol;
}

static const struct symbol *symbols_find(struct symbols *symbols, bool of_user, const char *text,
					 const struct place *at)
{
	const struct spec *spec = of_user && symbols->spec->n_metrics ? symbols->spec : NULL;
	struct map *map = spec ? &symbols->of_user : &symbols->of_catalog;
	struct symbol *symbol = map_record(map, sizeof(*symbol), "%s", text);

	if (symbol->state == SYMBOL_COMPILING) {
		diag_error_at(at, "%s is defined in terms of itself", text);
		return NULL;
	}
	if (symbol->state != SYMBOL_NEW)
		return symbol->state == SYMBOL_READY ? symbol : NULL;

	symbol->state = SYMBOL_COMPILING;
	if (name_find(symbols->target, spec, text, &symbol->name))
		return symbol_finish(symbols, symbol, text, at);

	symbol->state = SYMBOL_FAILED;
	name_complain(symbols->target, spec, text, at);
	return NULL;
}

const struct symbol *symbols_get(struct symbols *symbols, const char *text, const struct place *at)
{
	return symbols_find(symbols, true, text, at);
}

const struct symbol *symbols_get_raw(struct symbols *symbols, const char *block,
				     unsigned int selector, const struct place *at)
{
	struct symbol *symbol = pool_calloc(symbols->pool, 1, sizeof(*symbol));
	unsigned int max;

	if (!name_find_raw(symbols->target, block, selector, &symbol->name)) {
		name_complain_raw(symbols->target, block, at);
		return NULL;
	}

	max = target_block_desc(symbols->target, symbol->name.term.counter.block)->max_selector;
	if (selector > max) {
		diag_error_at(at, "%s:%u: the selectors of this block end at %u on %s", block,
			      selector, max, symbols->target->catalog->arch->name);
		return NULL;
	}
	return symbol_finish(symbols, symbol, block, at);
}

void symbols_add_input(struct symbols *symbols, const char *name, unsigned int input)
{
	struct symbol *symbol = map_record(&symbols->of_catalog, sizeof(*symbol), "%s", name);

	*symbol = (struct symbol){ .name.kind = NAME_CONSTANT, .state = SYMBOL_READY };
	*POOL_PUSH(symbols->pool, symbol->ops, symbol->n_ops) =
		(struct formula_op){ .code = OP_INPUT, .input = input };
}

const struct symbol *symbols_compile(struct symbols *symbols, const char *label,
				     const char *formula)
{
	struct pmc_metric_desc *metric = pool_calloc(symbols->pool, 1, sizeof(*metric));
	struct symbol *symbol = pool_calloc(symbols->pool, 1, sizeof(*symbol));

	metric->formula = formula;
	symbol->name = (struct name){ .kind = NAME_METRIC, .metric = metric };
	return symbol_finish(symbols, symbol, label, NULL);
}

void symbols_free(struct symbols *symbols)
{
	map_free(&symbols->of_user);
	map_free(&symbols->of_catalog);
}
