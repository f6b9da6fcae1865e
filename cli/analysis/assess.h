/* SPDX-License-Identifier: GPL-2.0 */
/* All that a report says of each kernel of a study.  Nothing here reads or prints. */
#ifndef PMCCTL_ASSESS_H
#define PMCCTL_ASSESS_H

#include "count/reading.h"
#include "model.h"
#include "study.h"

#define ASSESS_MAX_FINDINGS	3

enum verdict {
	VERDICT_WITHHELD,
	VERDICT_MEMORY,
	VERDICT_COMPUTE,
	VERDICT_BALANCED,
	VERDICT_LATENCY,
	VERDICT_GRID,
};

/* Why a verdict is withheld. */
enum doubt {
	DOUBT_NONE,
	DOUBT_PART,		/* the part is unknown, or the tables have no figures for it */
	DOUBT_IDLE,		/* the GPU had no work */
	DOUBT_TIME,		/* no unit is busy, but the dispatches' times are unknown */
	DOUBT_UNITS,		/* no unit is saturated, and some could not be judged */
};

/* A value that a report lists, and that a condition of diff can name. */
struct entry {
	const char *name;
	const char *unit;		/* or NULL */
	struct figure figure;		/* counted is the share of the dispatches behind it */
};

struct finding {
	const struct pmc_advice_desc *advice;
	double gain;			/* the greatest speed-up; NaN if it is not known */
	__u32 marks;
};

/* Where a kernel stands under the roof that it comes nearest to. */
struct roofline {
	const struct pmc_figure_desc *type;	/* NULL if no operation was counted */
	struct figure rate, intensity;		/* operations a second, and for each byte */
	double peak;
};

/* The time that one process of one file spent in a kernel. */
struct rank {
	const struct origin *origin;
	double seconds;
};

struct assessment {
	const struct study_kernel *kernel;
	const struct pmc_analysis *analysis;
	__u64 dispatches;
	struct figure time;		/* in seconds, of all of them */
	bool timed;			/* by timestamps, and not from cycles */
	unsigned int n_ranks;
	struct rank fastest, slowest;

	struct figure *figures;		/* one for each of the analysis's */
	struct roofline roofline;

	enum verdict verdict;
	enum doubt doubt;
	__u32 marks;			/* of what the verdict rests on */
	/* Figures of units, or -1: the busiest, and if balanced the busiest on the other side. */
	int limit, second;
	struct finding findings[ASSESS_MAX_FINDINGS];
	unsigned int n_findings;

	struct entry *entries;
	unsigned int n_entries;
	unsigned int first_count;	/* from this entry on, they are the results' own */
};

/* One for each of the study's kernels, the longest first.  They last as long as the study. */
struct assessment *assess(struct study *study);

/* -1 if the part has no figure of this name. */
int assess_find(const struct pmc_analysis *analysis, const char *name);

/* NaN if it is not known. */
double figure_value(const struct figure *figure);
double assess_value(const struct assessment *assessment, const char *name);

/* Whether figure @i is a unit that was not counted, or whose counts may have missed work. */
bool verdict_unjudged(const struct assessment *assessment, unsigned int i);

/* Fills in the verdict and the findings.  @scope holds the assessment's figures. */
void verdict_give(struct assessment *assessment, const struct model *model,
		  const struct scope *scope);

#endif /* PMCCTL_ASSESS_H */
