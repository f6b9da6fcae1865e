/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What "pmcctl report" knows about an architecture: its peaks, the figures that it
 * derives from counts, and its advice.  The rows are generated from the text files
 * in common/analysis/, whose comments describe the syntax.
 */
#ifndef PMC_COUNTERS_ANALYSIS_H
#define PMC_COUNTERS_ANALYSIS_H

#include <linux/types.h>

/*
 * Besides the names of a metric's formula, a figure's may use the figures above it
 * and these, which come from the part or from the dispatch.
 */
#define PMC_ANALYSIS_INPUTS(X)								\
	X(TOP_CLOCK)		/* Hz */						\
	X(MEMORY_PEAK)		/* bytes a second; a partition has its share */		\
	X(DISPATCHES)		/* that the counts are of; unknown with SPAN */		\
	X(DURATION)		/* seconds, by the dispatch's timestamps */		\
	X(SPAN)			/* seconds, where a stretch of time was counted instead */ \
	X(GRID)			/* work-items */					\
	X(WORKGROUP)		/* work-items */					\
	X(LDS_BYTES)		/* for each workgroup */				\
	X(SCRATCH_BYTES)	/* for each work-item */				\
	X(VGPRS)		/* with the accumulation registers */			\
	X(THROTTLED_POWER)	/* percent of the time, by the firmware */		\
	X(THROTTLED_HEAT)

enum pmc_input {
#define PMC_INPUT_ENUM(name)	PMC_INPUT_##name,
	PMC_ANALYSIS_INPUTS(PMC_INPUT_ENUM)
	PMC_INPUT_COUNT
};

#define PMC_INPUT_NAME(name)	#name,

#define PMC_MAX_PCI_IDS		4

/* The data sheet of a product. */
struct pmc_rating_desc {
	const char *product;
	__u32 mhz;			/* the top clock */
	__u32 memory_mb_s;
	__u16 pci_ids[PMC_MAX_PCI_IDS];	/* unused ones are 0 */
};

/* Which way a formula may err.  One that may err both ways is an estimate. */
#define PMC_MAY_BE_LOW		0x1
#define PMC_MAY_BE_HIGH		0x2

struct pmc_formula_desc {
	const char *text;
	unsigned int errs;
};

#define PMC_FIGURE_HIDDEN	0x01	/* only a step towards other figures */
#define PMC_FIGURE_TOTAL	0x02	/* adds up over dispatches */
#define PMC_FIGURE_SMALLEST	0x04	/* its later formulas are ceilings of the first */
#define PMC_FIGURE_WHOLE	0x08	/* is rounded down */
/* The next two make it the load of a unit, in percent of that unit's peak. */
#define PMC_FIGURE_COMPUTE	0x10
#define PMC_FIGURE_MEMORY	0x20
#define PMC_FIGURE_OPTIONAL	0x40	/* a unit that "latency" need not rule out */
#define PMC_FIGURE_WAITS	0x80	/* a unit that is also busy while it waits for others */
#define PMC_FIGURE_FRACTION	0x100	/* a part of a whole, and so from 0 to 100 percent */

struct pmc_figure_desc {
	const char *name;		/* "vector_busy" */
	const char *unit;		/* "percent" */
	const char *description;	/* "vector ALU" */
	const char *peak;		/* formula of its roof, in operations a second; or NULL */
	const struct pmc_formula_desc *formulas;	/* the best first; there may be none */
	unsigned int n_formulas;
	unsigned int flags;
};

#define PMC_ADVICE_GENERAL	0x1	/* comes after advice that is more specific */
#define PMC_ADVICE_ALL_UNITS	0x2	/* helps every unit, so no other one caps its gain */

struct pmc_advice_desc {
	const char *name;
	const char *const *limits;	/* names of units, "latency" or "grid"; ends in NULL */
	const char *const *conditions;	/* formulas that must all be above 0; ends in NULL */
	const char *gain;		/* formula of the greatest speed-up; or NULL */
	const char *finding;		/* {name} stands for the value of a figure */
	const char *remedy;
	unsigned int flags;
};

/* An architecture that cannot be judged has no rows. */
struct pmc_analysis {
	const struct pmc_rating_desc *ratings;
	const struct pmc_figure_desc *figures;	/* each uses only those before it */
	const struct pmc_advice_desc *advice;
	unsigned int n_ratings;
	unsigned int n_figures;
	unsigned int n_advice;
};

/* In the order of pmc_archs[]. */
extern const struct pmc_analysis pmc_analyses[];

#endif /* PMC_COUNTERS_ANALYSIS_H */
