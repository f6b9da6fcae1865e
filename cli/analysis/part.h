/* SPDX-License-Identifier: GPL-2.0 */
/* The kind of device that results are from: its peaks, and what names mean on it. */
#ifndef PMCCTL_PART_H
#define PMCCTL_PART_H

#include "counters/analysis.h"
#include "plan/formula.h"

#define PART_MAX_COLUMNS	70000

/* Stands for the unit of a name that the part does not know. */
#define PART_UNIT_MEAN		"on average"

/* Beyond any real device, so that a damaged file is noticed. */
#define PART_MAX_CUS		4096
#define PART_MAX_XCCS		8
#define PART_MAX_MHZ		10000

/* What a file or a device says of itself.  Zero or NULL is unknown.  Start from { }. */
struct part_facts {
	const struct pmc_catalog *catalog;
	const struct pmc_rating_desc *rating;
	unsigned int pci_id;
	unsigned int cus, xccs;		/* of the partition, if it is one */
	unsigned int mhz;		/* the top clock */
	double memory_share;		/* of the GPU's bandwidth; below 1 for a partition */
};

/*
 * A name under which results hold values.  A part's first columns are the inputs of
 * counters/analysis.h, at their PMC_INPUT_* numbers.
 */
struct column {
	const char *name;
	const char *unit;		/* or NULL */
	const struct symbol *symbol;	/* NULL if the part has no such name */
	bool total;			/* it adds up over dispatches; other values are averaged */
	int list;			/* for NAME[i], the column that gathers them all; or -1 */

	/* Of a column that gathers instances: how many there are, and where their folds go. */
	unsigned int instances, sum, max;
};

struct part {
	/* All filled in.  Without a catalog, only times and raw counts can be given. */
	struct part_facts facts;
	bool assumed;			/* the product is one of several that fit */
	const struct pmc_analysis *analysis;
	double top_clock, memory_peak;	/* Hz, and bytes a second; NaN without a rating */

	struct column *columns;
	unsigned int n_columns;

	struct target target;
	struct symbols symbols;
	struct pool pool;
	struct map by_name;
	struct spec no_spec;
};

static inline const struct pmc_analysis *part_analysis(const struct pmc_catalog *catalog)
{
	return &pmc_analyses[catalog - pmc_catalogs];
}

/* The rating whose product's name starts @name, as in "MI300X_A1"; or NULL. */
const struct pmc_rating_desc *part_find_rating(const struct pmc_catalog *catalog, const char *name);

/* Fills in what @facts lacks.  Returns whether the product had to be assumed. */
bool part_complete_facts(struct part_facts *facts);

/* @facts are complete. */
struct part *part_new(const struct part_facts *facts);
void part_free(struct part *part);

/*
 * The column of @name, which is added if need be.  A name that the part does not know gets
 * one only with @any.  Returns -1 without it, and beyond PART_MAX_COLUMNS.
 */
int part_column(struct part *part, const char *name, bool any);

#endif /* PMCCTL_PART_H */
