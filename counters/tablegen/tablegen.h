/* SPDX-License-Identifier: GPL-2.0 */
/*
 * tablegen reads the text tables, checks them, and prints them as C.  It runs
 * for a moment and stops at the first error, so nothing is ever freed.
 */
#ifndef PMC_TABLEGEN_H
#define PMC_TABLEGEN_H

#include <stdbool.h>
#include <stddef.h>

#include "../catalog.h"

#define ARRAY_SIZE(array)	(sizeof(array) / sizeof((array)[0]))
#ifndef __printf
#define __printf(format, first)	__attribute__((__format__(printf, format, first)))
#endif

/* A growing array of pointers. */
struct list {
	void **at;
	unsigned int n;
};

#define list_each(item, list) \
	for (unsigned int item##_i = 0; \
	     item##_i < (list)->n && ((item) = (list)->at[item##_i]); item##_i++)

struct place {
	const char *file;
	unsigned int line;
};

/* The first member of all that a line defines, so that one search serves them all. */
struct entry {
	const char *name;
	struct place place;
};

struct line {
	struct place place;
	char *rest;		/* what has not been read yet */
};

struct setting {
	const char *key;
	const char *value;	/* NULL for a flag */
};

struct reg {
	struct entry entry;	/* named as in the kernel's headers */
	__u32 address;
};

struct domain {
	struct entry entry;
	struct pmc_domain_desc desc;
	struct list setup;	/* of struct pmc_setup_desc */
};

struct block {
	struct entry entry;
	struct pmc_block_desc desc;
	const char *about;
	const char *prefix;	/* of events' names, besides the block's own */
	struct list slots;	/* of struct pmc_slot_desc */
	struct list banks;	/* of struct pmc_bank_desc */
	struct list chips;	/* of struct pmc_chip_desc */
	struct list events;
	__u32 select_or;
	__u16 last;		/* selector, if the field holds greater ones than can be used */
	__u8 usable;		/* slots, if fewer than it has rows for */
	bool unbounded;
};

/* What an event means, on every architecture that has it. */
struct meaning {
	struct entry entry;
	const char *text;
	const char *synonym;
	const char *warning;
	__u8 per_cycle;
	__u8 accum;
	bool level;
	bool ungated;
};

struct event {
	struct entry entry;
	struct pmc_event_desc desc;
	const struct meaning *meaning;
};

enum metric_state {
	METRIC_UNSEEN,
	METRIC_VISITING,
	METRIC_PRESENT,
	METRIC_ABSENT,		/* the architecture lacks one of its events */
};

struct metric {
	struct entry entry;
	struct pmc_metric_desc desc;
	struct place formula_place;
	enum metric_state state;
};

struct product {
	struct entry entry;
	struct pmc_product_desc desc;
};

/* A preset, or an unsupported block. */
struct text {
	struct entry entry;
	const char *summary;
	const char *body;
};

struct arch {
	struct entry entry;
	struct pmc_arch_desc desc;
	const char *about;
	const char *root;
	struct list versions;	/* of __u32 */
	struct list regs, domains, blocks, meanings, events;
	struct list metrics, products, presets, unsupported;
	struct list ratings, figures, advice;
	struct list spellings;	/* meanings that only a synonym gives an event */

	/* What the lines that follow belong to: at most one of these. */
	struct domain *domain;
	struct block *block;
	struct metric *metric;
	struct figure *figure;
	struct advice *piece;
};

/* util.c */
_Noreturn void die(struct place place, const char *format, ...) __printf(2, 3);
void *allocate(size_t size);
char *format(const char *format, ...) __printf(1, 2);
char *lower(const char *text);
char *load(struct place from, const char *path);
bool is_among(const char *word, const char *const *words);
void list_add(struct list *list, void *item);
void list_sort_by_name(struct list *list);
void *list_find(const struct list *list, const char *name);
void *list_define(struct list *list, size_t size, const struct line *line, const char *name);

/* line.c */
char *line_next(struct line *line);
char *line_word(struct line *line, const char *what);
char *line_name(struct line *line);
char *line_text(struct line *line, const char *what);
__u32 line_number(const struct line *line, const char *text, __u32 max);
unsigned int line_choice(const struct line *line, const char *text, const char *const *names);
bool line_setting(struct line *line, struct setting *setting);
bool setting_has(const struct setting *setting, const char *key);
bool setting_is(const struct setting *setting, const char *flag);
_Noreturn void setting_refuse(const struct line *line, const struct setting *setting);

/* read.c */
struct arch *read_arch(const char *root, const char *name);

/* hardware.c */
void hardware_read_arch(struct arch *arch, struct line *line);
void hardware_read_clock(struct arch *arch, struct line *line);
void hardware_read_domain(struct arch *arch, struct line *line);
void hardware_read_setup(struct arch *arch, struct line *line);
void hardware_read_block(struct arch *arch, struct line *line);
void hardware_amend_block(struct arch *arch, struct line *line);
void hardware_read_slot(struct arch *arch, struct line *line);
void hardware_read_bank(struct arch *arch, struct line *line);
void hardware_read_chips(struct arch *arch, struct line *line);
void hardware_finish(struct arch *arch);

/* events.c */
void events_read_meaning(struct arch *arch, struct line *line);
void events_read_synonym(struct arch *arch, struct line *line);
void events_read_warning(struct arch *arch, struct line *line);
void events_read_event(struct arch *arch, struct line *line);
const struct event *events_find(const struct arch *arch, const char *name);
void events_finish(struct arch *arch);

/* metrics.c */
void metrics_read_metric(struct arch *arch, struct line *line);
void metrics_amend_metric(struct arch *arch, struct line *line);
void metrics_read_formula(struct arch *arch, struct line *line);
void metrics_read_note(struct arch *arch, struct line *line);
void metrics_read_lower_bound(struct arch *arch, struct line *line);
const char *metrics_resolve(struct arch *arch, struct place place, const char *formula,
			    bool (*is_own)(const struct arch *arch, const char *name));
void metrics_finish(struct arch *arch);

/* analysis.c */
void analysis_read_rating(struct arch *arch, struct line *line);
void analysis_read_constant(struct arch *arch, struct line *line);
void analysis_read_figure(struct arch *arch, struct line *line);
void analysis_read_label(struct arch *arch, struct line *line);
void analysis_read_is(struct arch *arch, struct line *line);
void analysis_read_peak(struct arch *arch, struct line *line);
void analysis_read_advice(struct arch *arch, struct line *line);
void analysis_read_when(struct arch *arch, struct line *line);
void analysis_read_gain(struct arch *arch, struct line *line);
void analysis_read_say(struct arch *arch, struct line *line);
void analysis_read_try(struct arch *arch, struct line *line);
void analysis_finish(struct arch *arch);
void analysis_print(const struct list *archs);

/* catalog.c */
void catalog_read_product(struct arch *arch, struct line *line);
void catalog_read_preset(struct arch *arch, struct line *line);
void catalog_read_unsupported(struct arch *arch, struct line *line);
void catalog_finish(struct arch *arch);

/* print.c.  Every array ends in an empty row, so that none is empty. */
#define END_ARRAY "\t{ 0 }\n};\n\n"

const char *quote(const char *text);
void print_member(const struct arch *arch, const char *name, const struct list *list);
void print_kernel(const struct list *archs);
void print_user(const struct list *archs);
void print_registers(const struct list *archs);

#endif /* PMC_TABLEGEN_H */
