// SPDX-License-Identifier: GPL-2.0
#include <ctype.h>
#include <math.h>
#include <stdint.h>
#include <string.h>

#include "lib/text.h"
#include "part.h"

/* Results that name no part are read with the names of this one, which has most of them. */
#define STAND_IN	"gfx942"

const struct pmc_rating_desc *part_find_rating(const struct pmc_catalog *catalog, const char *name)
{
	const struct pmc_analysis *analysis = part_analysis(catalog);

	for (unsigned int i = 0; i < analysis->n_ratings; i++) {
		const char *rest = name;

		if (text_skip(&rest, analysis->ratings[i].product) && (!*rest || *rest == '_'))
			return &analysis->ratings[i];
	}
	return NULL;
}

static const struct pmc_product_desc *product_of(const struct pmc_catalog *catalog,
						 const struct pmc_rating_desc *rating)
{
	for (unsigned int i = 0; rating && i < catalog->n_products; i++)
		if (!strcmp(catalog->products[i].name, rating->product))
			return &catalog->products[i];
	return catalog->products;
}

/* Several products can share a PCI id, and several more their number of CUs. */
static unsigned int rating_fit(const struct part_facts *facts, const struct pmc_rating_desc *rating)
{
	unsigned int fit = product_of(facts->catalog, rating)->cus == facts->cus;

	for (unsigned int i = 0; facts->pci_id && i < PMC_MAX_PCI_IDS; i++)
		fit += 2 * (rating->pci_ids[i] == facts->pci_id);
	return fit;
}

static bool choose_rating(struct part_facts *facts)
{
	const struct pmc_analysis *analysis = part_analysis(facts->catalog);
	const struct pmc_rating_desc *best = analysis->ratings;
	bool assumed = false;

	for (const struct pmc_rating_desc *r = best + 1;
	     r < analysis->ratings + analysis->n_ratings; r++) {
		if (rating_fit(facts, r) > rating_fit(facts, best)) {
			best = r;
			assumed = false;
		} else if (rating_fit(facts, r) == rating_fit(facts, best)) {
			assumed |= r->mhz != best->mhz || r->memory_mb_s != best->memory_mb_s ||
				   (!facts->cus && product_of(facts->catalog, r)->cus !=
						   product_of(facts->catalog, best)->cus);
		}
	}
	facts->rating = analysis->n_ratings ? best : NULL;
	return assumed;
}

bool part_complete_facts(struct part_facts *facts)
{
	const struct pmc_product_desc *product;
	bool assumed;

	if (!facts->catalog) {
		*facts = (struct part_facts){ };
		return false;
	}
	assumed = !facts->rating && choose_rating(facts);
	product = product_of(facts->catalog, facts->rating);
	facts->pci_id = 0;
	facts->xccs = facts->xccs ?: product->xccs;
	facts->cus = facts->cus ?: product->cus * facts->xccs / product->xccs;
	if (!facts->mhz && facts->rating)
		facts->mhz = facts->rating->mhz;
	if (!facts->memory_share)
		facts->memory_share = MIN(1.0, (double)facts->xccs / product->xccs);
	return assumed;
}

static struct column *add_column(struct part *part, const char *name)
{
	struct column *column = POOL_PUSH(&part->pool, part->columns, part->n_columns);

	column->name = pool_strdup(&part->pool, name);
	column->list = -1;
	return column;
}

struct part *part_new(const struct part_facts *facts)
{
	static const char *const inputs[] = { PMC_ANALYSIS_INPUTS(PMC_INPUT_NAME) };
	static const struct pmc_analysis none;
	const struct pmc_catalog *catalog = facts->catalog ?: target_find_catalog(STAND_IN);
	struct pmc_product_desc product = *product_of(catalog, facts->rating);
	struct part *part = xcalloc(1, sizeof(*part));

	part->facts = *facts;
	part->analysis = facts->catalog ? part_analysis(catalog) : &none;
	part->top_clock = facts->rating ? facts->mhz * 1e6 : NAN;
	part->memory_peak = facts->rating ? facts->rating->memory_mb_s * 1e6 * facts->memory_share :
					    NAN;

	/* A partition is judged as a small GPU of its own. */
	product.xccs = facts->xccs ?: product.xccs;
	product.cus = facts->cus ?: product.cus;
	target_from_product(&part->target, catalog, &product);
	part->symbols = (struct symbols){
		.target = &part->target, .spec = &part->no_spec, .pool = &part->pool,
	};

	for (unsigned int i = 0; i < PMC_INPUT_COUNT; i++) {
		add_column(part, inputs[i])->total = i == PMC_INPUT_DURATION || i == PMC_INPUT_SPAN;
		symbols_add_input(&part->symbols, inputs[i], i);
	}
	for (unsigned int i = 0; i < part->analysis->n_figures; i++)
		symbols_add_input(&part->symbols, part->analysis->figures[i].name,
				  PMC_INPUT_COUNT + i);
	return part;
}

void part_free(struct part *part)
{
	symbols_free(&part->symbols);
	map_free(&part->by_name);
	pool_free(&part->pool);
	free(part);
}

/* A formula adds up over dispatches if twice the counts give twice the value. */
static bool is_total(const struct symbol *symbol)
{
	int degrees[FORMULA_MAX_OPS], top = 0;
	unsigned int depth = 0;

	for_each(op, symbol->ops, symbol->n_ops) {
		switch (op->code) {
		case OP_NEGATE:
			break;
		case OP_ADD:
		case OP_SUBTRACT:
			depth--;
			top = MAX(degrees[depth], top);
			break;
		case OP_MULTIPLY:
			top = degrees[--depth] + top;
			break;
		case OP_DIVIDE:
			top = degrees[--depth] - top;
			break;
		default:
			degrees[depth++] = top;
			top = op->code != OP_NUMBER;
		}
	}
	return top == 1;
}

static const struct symbol *find_symbol(struct part *part, const char *text)
{
	struct name name;

	if (strlen(text) > SPEC_MAX_NAME || !name_find(&part->target, NULL, text, &name))
		return NULL;
	/* symbols_get() would complain of these, but a column that we cannot use is no error. */
	if (name.kind == NAME_EVENT &&
	    name.term.index >= target_instances(&part->target, name.term.counter.block))
		return NULL;
	return symbols_get(&part->symbols, text, NULL);
}

/* The column that gathers the instances of the event in "EVENT[3]", or -1. */
static int find_list(struct part *part, const char *name)
{
	int len = strcspn(name, "[");
	char text[SPEC_MAX_NAME + 8];
	const struct symbol *symbol;
	int sum, max;
	void **slot;

	if (!name[len] || len > SPEC_MAX_NAME)
		return -1;
	sprintf(text, "%.*s", len, name);
	symbol = find_symbol(part, text);
	if (!symbol || symbol->name.kind != NAME_EVENT || symbol->name.folded)
		return -1;

	sprintf(text, "%.*s_sum", len, name);
	sum = part_column(part, text, false);
	sprintf(text, "%.*s_max", len, name);
	max = part_column(part, text, false);
	if (sum < 0 || max < 0)
		return -1;

	/* No cell of a file starts with a blank, so this name is ours. */
	sprintf(text, " %.*s", len, name);
	slot = map_slot(&part->by_name, text);
	if (!*slot) {
		struct column *list = add_column(part, text);

		list->instances = target_instances(&part->target, symbol->name.term.counter.block);
		list->sum = sum;
		list->max = max;
		*slot = (void *)(uintptr_t)part->n_columns;
	}
	return (uintptr_t)*slot - 1;
}

/* An event has one column, whatever was done to the case or the underscores of its name. */
static const char *key_of(struct part *part, const char *name, char key[SPEC_MAX_NAME + 1])
{
	struct name found;
	size_t len = strlen(name);

	if (len > SPEC_MAX_NAME || map_get(&part->by_name, name))
		return name;
	for (size_t i = 0; i <= len; i++)
		key[i] = name[i] == ' ' ? '_' : toupper((unsigned char)name[i]);
	return name_find(&part->target, NULL, key, &found) && found.kind == NAME_EVENT ? key : name;
}

int part_column(struct part *part, const char *name, bool any)
{
	char upper[SPEC_MAX_NAME + 1];
	const char *key = key_of(part, name, upper);
	uintptr_t known = (uintptr_t)map_get(&part->by_name, key);
	const struct symbol *symbol;
	struct column *column;
	int list;

	if (*name == ' ')
		return -1;
	if (known) {
		if (key != name)
			*map_slot(&part->by_name, name) = (void *)known;
		column = &part->columns[known - 1];
		return any || column->symbol || column->list >= 0 ? (int)known - 1 : -1;
	}

	symbol = find_symbol(part, key);
	list = find_list(part, name);
	if ((!symbol && list < 0 && !any) || part->n_columns >= PART_MAX_COLUMNS)
		return -1;

	column = add_column(part, name);
	column->symbol = symbol;
	column->list = list;
	column->total = symbol ? is_total(symbol) : list >= 0;
	if (symbol && symbol->name.metric)
		column->unit = symbol->name.metric->unit;
	/* Nothing tells whether the values of an unknown name add up. */
	if (!symbol && list < 0)
		column->unit = PART_UNIT_MEAN;
	*map_slot(&part->by_name, name) = (void *)(uintptr_t)part->n_columns;
	*map_slot(&part->by_name, key) = (void *)(uintptr_t)part->n_columns;
	return part->n_columns - 1;
}
