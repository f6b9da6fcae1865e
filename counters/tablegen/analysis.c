// SPDX-License-Identifier: GPL-2.0
/* Ratings, figures and advice: reads them, checks their names, and prints them. */
#include <stdint.h>
#include <stdio.h>
#include <string.h>

#include "../analysis.h"
#include "tablegen.h"

struct rating {
	struct entry entry;
	struct pmc_rating_desc desc;
};

/* A formula, or the name of a limit. */
struct phrase {
	struct place place;
	const char *text;	/* NULL once it is known that the architecture lacks an event */
	unsigned int errs;
};

struct figure {
	struct entry entry;
	struct pmc_figure_desc desc;
	struct list formulas;
	struct phrase *peak;
	bool resolved;		/* so the figures below it may use it */
};

struct advice {
	struct entry entry;
	struct pmc_advice_desc desc;
	struct list limits, conditions;
	struct phrase *gain;
};

static struct phrase *phrase_new(const struct line *line, const char *text)
{
	struct phrase *phrase = allocate(sizeof(*phrase));

	phrase->place = line->place;
	phrase->text = text;
	return phrase;
}

void analysis_read_rating(struct arch *arch, struct line *line)
{
	struct rating *rating = list_define(&arch->ratings, sizeof(*rating), line, line_name(line));
	const char *id;

	rating->desc.mhz = line_number(line, line_word(line, "the top clock"), UINT16_MAX);
	rating->desc.memory_mb_s = line_number(line, line_word(line, "the bandwidth"), UINT32_MAX);
	for (unsigned int i = 0; i < PMC_MAX_PCI_IDS && (id = line_next(line)); i++)
		rating->desc.pci_ids[i] = line_number(line, id, UINT16_MAX);
}

void analysis_read_constant(struct arch *arch, struct line *line)
{
	struct figure *figure = list_define(&arch->figures, sizeof(*figure), line, line_name(line));

	figure->desc.flags = PMC_FIGURE_HIDDEN;
	list_add(&figure->formulas, phrase_new(line, line_text(line, "the value")));
}

void analysis_read_figure(struct arch *arch, struct line *line)
{
	/* In the order of the PMC_FIGURE_* bits. */
	static const char *const traits[] = {
		"hidden", "total", "smallest", "whole",
		"compute", "memory", "optional", "waits", "fraction", NULL
	};
	const char *word;

	arch->figure = list_define(&arch->figures, sizeof(*arch->figure), line, line_name(line));
	arch->figure->desc.unit = line_word(line, "the unit");
	while ((word = line_next(line)))
		arch->figure->desc.flags |= 1u << line_choice(line, word, traits);
}

static struct figure *current_figure(const struct arch *arch, const struct line *line)
{
	if (!arch->figure)
		die(line->place, "this must follow a figure line");
	return arch->figure;
}

void analysis_read_label(struct arch *arch, struct line *line)
{
	current_figure(arch, line)->desc.description = line_text(line, "the label");
}

void analysis_read_is(struct arch *arch, struct line *line)
{
	/* A word's index is its PMC_MAY_BE_* bits. */
	static const char *const how[] = { "exactly", "at-least", "at-most", "about", NULL };
	unsigned int errs = line_choice(line, line_word(line, "the kind of formula"), how);
	struct phrase *formula = phrase_new(line, line_text(line, "the formula"));

	formula->errs = errs;
	list_add(&current_figure(arch, line)->formulas, formula);
}

void analysis_read_peak(struct arch *arch, struct line *line)
{
	current_figure(arch, line)->peak = phrase_new(line, line_text(line, "the formula"));
}

void analysis_read_advice(struct arch *arch, struct line *line)
{
	const char *word;

	arch->piece = list_define(&arch->advice, sizeof(*arch->piece), line, line_name(line));
	while ((word = line_next(line))) {
		if (!strcmp(word, "general"))
			arch->piece->desc.flags |= PMC_ADVICE_GENERAL;
		else if (!strcmp(word, "all-units"))
			arch->piece->desc.flags |= PMC_ADVICE_ALL_UNITS;
		else
			list_add(&arch->piece->limits, phrase_new(line, word));
	}
}

static struct advice *current_advice(const struct arch *arch, const struct line *line)
{
	if (!arch->piece)
		die(line->place, "this must follow an advice line");
	return arch->piece;
}

/* "A > B" becomes "(A) - (B)", which pmcctl's formulas can say. */
void analysis_read_when(struct arch *arch, struct line *line)
{
	char *left = line_text(line, "the condition"), *right = strpbrk(left, "<>");
	bool above;

	if (!right)
		die(line->place, "a condition is two formulas with < or > between them");
	above = *right == '>';
	*right++ = '\0';
	left = format("(%s) - (%s)", above ? left : right, above ? right : left);
	list_add(&current_advice(arch, line)->conditions, phrase_new(line, left));
}

void analysis_read_gain(struct arch *arch, struct line *line)
{
	current_advice(arch, line)->gain = phrase_new(line, line_text(line, "the formula"));
}

void analysis_read_say(struct arch *arch, struct line *line)
{
	current_advice(arch, line)->desc.finding = line_text(line, "the finding");
}

void analysis_read_try(struct arch *arch, struct line *line)
{
	current_advice(arch, line)->desc.remedy = line_text(line, "the remedy");
}

static bool is_own_name(const struct arch *arch, const char *name)
{
	static const char *const inputs[] = { PMC_ANALYSIS_INPUTS(PMC_INPUT_NAME) NULL };
	const struct figure *figure = list_find(&arch->figures, name);

	return figure ? figure->resolved : is_among(name, inputs);
}

static const char *resolve(struct arch *arch, struct phrase *phrase)
{
	if (!phrase)
		return NULL;
	phrase->text = metrics_resolve(arch, phrase->place, phrase->text, is_own_name);
	return phrase->text;
}

static void finish_figure(struct arch *arch, struct figure *figure)
{
	struct list present = { 0 };
	struct phrase *formula;

	if (!figure->formulas.n ||
	    (!figure->desc.description && !(figure->desc.flags & PMC_FIGURE_HIDDEN)))
		die(figure->entry.place, "%s needs label and is lines", figure->entry.name);
	list_each(formula, &figure->formulas)
		if (resolve(arch, formula))
			list_add(&present, formula);
	figure->formulas = present;
	figure->desc.peak = resolve(arch, figure->peak);
	figure->resolved = true;
}

static void finish_advice(struct arch *arch, struct advice *advice)
{
	static const char *const verdicts[] = { "latency", "grid", NULL };
	const char *text = advice->desc.finding;
	struct phrase *phrase;

	if (!advice->limits.n || !text || !strchr(text, '{') || !advice->desc.remedy)
		die(advice->entry.place, "%s needs a limit, say with a {figure}, and try",
		    advice->entry.name);
	list_each(phrase, &advice->limits) {
		const struct figure *unit = list_find(&arch->figures, phrase->text);

		if (unit ? !(unit->desc.flags & (PMC_FIGURE_COMPUTE | PMC_FIGURE_MEMORY)) :
			   !is_among(phrase->text, verdicts))
			die(phrase->place, "%s is not a unit, latency or grid", phrase->text);
	}
	while ((text = strchr(text, '{'))) {
		int length = strcspn(++text, "}");

		if (!text[length] || !list_find(&arch->figures, format("%.*s", length, text)))
			die(advice->entry.place, "{%.*s} is not a figure", length, text);
	}
	list_each(phrase, &advice->conditions)
		if (!resolve(arch, phrase))
			die(phrase->place, "a condition must use figures, not events");
	advice->desc.gain = resolve(arch, advice->gain);
}

/* Comes before metrics_finish(), which forgets the metrics that the architecture lacks. */
void analysis_finish(struct arch *arch)
{
	const struct product *product;
	const struct rating *rating;
	struct figure *figure;
	struct advice *advice;

	list_each(rating, &arch->ratings)
		if (!list_find(&arch->products, rating->entry.name))
			die(rating->entry.place, "%s is not a product", rating->entry.name);
	list_each(product, &arch->products)
		if (arch->figures.n && !list_find(&arch->ratings, product->entry.name))
			die(product->entry.place, "%s needs a rating line", product->entry.name);
	list_each(figure, &arch->figures)
		finish_figure(arch, figure);
	list_each(advice, &arch->advice)
		finish_advice(arch, advice);
}

static void print_ratings(const struct arch *arch)
{
	const struct rating *rating;

	printf("static const struct pmc_rating_desc %s_ratings[] = {\n", arch->entry.name);
	list_each(rating, &arch->ratings) {
		printf("\t{ .product = \"%s\", .mhz = %u, .memory_mb_s = %u, .pci_ids = { ",
		       rating->entry.name, rating->desc.mhz, rating->desc.memory_mb_s);
		for (unsigned int i = 0; i < PMC_MAX_PCI_IDS; i++)
			printf("%#x, ", rating->desc.pci_ids[i]);
		printf("} },\n");
	}
	printf(END_ARRAY);
}

static void print_figures(const struct arch *arch)
{
	const struct phrase *formula;
	const struct figure *figure;

	printf("static const struct pmc_figure_desc %s_figures[] = {\n", arch->entry.name);
	list_each(figure, &arch->figures) {
		const struct pmc_figure_desc *desc = &figure->desc;

		printf("\t{ .name = \"%s\", .unit = %s, .flags = %#x, .n_formulas = %u,\n",
		       figure->entry.name, quote(desc->unit), desc->flags, figure->formulas.n);
		printf("\t  .description = %s, .peak = %s,\n", quote(desc->description),
		       quote(desc->peak));
		printf("\t  .formulas = (const struct pmc_formula_desc[]){\n");
		list_each(formula, &figure->formulas)
			printf("\t\t{ %s, %u },\n", quote(formula->text), formula->errs);
		printf("\t\t{ 0 } } },\n");
	}
	printf(END_ARRAY);
}

static void print_phrases(const char *member, const struct list *phrases)
{
	const struct phrase *phrase;

	printf("\t  .%s = (const char *const[]){ ", member);
	list_each(phrase, phrases)
		printf("%s, ", quote(phrase->text));
	printf("0 },\n");
}

static void print_advice(const struct arch *arch)
{
	const struct advice *advice;

	printf("static const struct pmc_advice_desc %s_advice[] = {\n", arch->entry.name);
	list_each(advice, &arch->advice) {
		printf("\t{ .name = \"%s\", .flags = %#x, .gain = %s,\n", advice->entry.name,
		       advice->desc.flags, quote(advice->desc.gain));
		print_phrases("limits", &advice->limits);
		print_phrases("conditions", &advice->conditions);
		printf("\t  .finding = %s,\n\t  .remedy = %s },\n", quote(advice->desc.finding),
		       quote(advice->desc.remedy));
	}
	printf(END_ARRAY);
}

void analysis_print(const struct list *archs)
{
	const struct arch *arch;

	printf("\n#include \"analysis.h\"\n\n");
	list_each(arch, archs) {
		print_ratings(arch);
		print_figures(arch);
		print_advice(arch);
	}
	printf("const struct pmc_analysis pmc_analyses[] = {\n");
	list_each(arch, archs) {
		printf("\t{\n");
		print_member(arch, "ratings", &arch->ratings);
		print_member(arch, "figures", &arch->figures);
		print_member(arch, "advice", &arch->advice);
		printf("\t},\n");
	}
	printf("};\n");
}
