// SPDX-License-Identifier: GPL-2.0
/* Splits an architecture's files into lines, and hands each to its keyword's reader. */
#include <string.h>

#include "tablegen.h"

#define MAX_INCLUDE_DEPTH 8

static void read_file(struct arch *arch, struct place from, const char *name);

static void read_include(struct arch *arch, struct line *line)
{
	static unsigned int depth;

	if (++depth > MAX_INCLUDE_DEPTH)
		die(line->place, "includes nest too deeply; does a file include itself?");
	read_file(arch, line->place, line_word(line, "the file"));
	depth--;
}

static void read_about(struct arch *arch, struct line *line)
{
	const char *text = line_text(line, "the description");

	if (arch->metric)
		arch->metric->desc.description = text;
	else if (arch->block)
		arch->block->about = text;
	else if (!arch->about)
		arch->about = text;
	else
		die(line->place, "about must follow an arch, block or metric line");
}

static const struct keyword {
	const char *name;
	void (*read)(struct arch *arch, struct line *line);
	bool continues;		/* it adds to the definition above it */
} keywords[] = {
	{ "about", read_about, true },
	{ "advice", analysis_read_advice, false },
	{ "amend-block", hardware_amend_block, false },
	{ "amend-metric", metrics_amend_metric, false },
	{ "arch", hardware_read_arch, false },
	{ "bank", hardware_read_bank, true },
	{ "block", hardware_read_block, false },
	{ "chips", hardware_read_chips, true },
	{ "clock", hardware_read_clock, false },
	{ "constant", analysis_read_constant, false },
	{ "describe", events_read_meaning, false },
	{ "domain", hardware_read_domain, false },
	{ "event", events_read_event, false },
	{ "figure", analysis_read_figure, false },
	{ "formula", metrics_read_formula, true },
	{ "gain", analysis_read_gain, true },
	{ "include", read_include, false },
	{ "is", analysis_read_is, true },
	{ "label", analysis_read_label, true },
	{ "lower-bound", metrics_read_lower_bound, true },
	{ "metric", metrics_read_metric, false },
	{ "note", metrics_read_note, true },
	{ "peak", analysis_read_peak, true },
	{ "preset", catalog_read_preset, false },
	{ "product", catalog_read_product, false },
	{ "rating", analysis_read_rating, false },
	{ "say", analysis_read_say, true },
	{ "setup", hardware_read_setup, true },
	{ "slot", hardware_read_slot, true },
	{ "synonym", events_read_synonym, false },
	{ "try", analysis_read_try, true },
	{ "unsupported", catalog_read_unsupported, false },
	{ "warn", events_read_warning, false },
	{ "when", analysis_read_when, true },
};

static void end_definition(struct arch *arch)
{
	arch->domain = NULL;
	arch->block = NULL;
	arch->metric = NULL;
	arch->figure = NULL;
	arch->piece = NULL;
}

static void read_line(struct arch *arch, struct line *line)
{
	const char *word = line_next(line);
	const struct keyword *keyword = keywords;

	if (!word || *word == '#')
		return;
	while (strcmp(word, keyword->name))
		if (++keyword == keywords + ARRAY_SIZE(keywords))
			die(line->place, "unknown keyword '%s'; see Documentation/hardware.rst", word);

	if (!keyword->continues)
		end_definition(arch);
	keyword->read(arch, line);
	word = line_next(line);
	if (word)
		die(line->place, "unexpected '%s' at the end of the line", word);
}

/* Cuts off one line and those that backslashes join to it, and counts them. */
static char *next_line(char **text, unsigned int *number)
{
	char *start = *text, *c, *last = NULL;

	for (c = start; *c; c++) {
		if (*c == '\r') {
			*c = ' ';
		} else if (*c == '\n') {
			++*number;
			if (!last || *last != '\\')
				break;
			*last = *c = ' ';
		} else if (*c != ' ' && *c != '\t') {
			last = c;
		}
	}
	*text = *c ? c + 1 : NULL;
	*c = '\0';
	return start;
}

static void read_file(struct arch *arch, struct place from, const char *name)
{
	const char *path = format("%s/%s", arch->root, name);
	char *text = load(from, path);
	unsigned int number = 1;

	while (text) {
		struct line line = { .place = { path, number } };

		line.rest = next_line(&text, &number);
		read_line(arch, &line);
	}
	end_definition(arch);
}

struct arch *read_arch(const char *root, const char *name)
{
	struct arch *arch = allocate(sizeof(*arch));

	arch->root = root;
	arch->entry.name = name;
	arch->entry.place.file = format("%s/%s/arch.txt", root, name);
	read_file(arch, arch->entry.place, format("%s/arch.txt", name));

	hardware_finish(arch);
	events_finish(arch);
	analysis_finish(arch);
	metrics_finish(arch);
	catalog_finish(arch);
	return arch;
}
