// SPDX-License-Identifier: GPL-2.0
/* From figures to a verdict and findings.  The thresholds are in counters/common/analysis/. */
#include <math.h>
#include <string.h>

#include "assess.h"

#define UNITS		(PMC_FIGURE_COMPUTE | PMC_FIGURE_MEMORY)
/* A finding that could gain less than this is not worth its lines. */
#define LEAST_GAIN	1.02

static unsigned int flags_of(const struct assessment *a, int unit)
{
	return unit < 0 ? 0 : a->analysis->figures[unit].flags;
}

static double load(const struct assessment *a, int unit)
{
	return unit < 0 ? -1 : figure_value(&a->figures[unit]);
}

/* Missed work can only lower a load, so a unit that is saturated all the same is judged. */
bool verdict_unjudged(const struct assessment *a, unsigned int i)
{
	if (!(flags_of(a, i) & UNITS) || !a->analysis->figures[i].n_formulas)
		return false;
	if (a->figures[i].marks.flags & MARKS_MISSED)
		return !(load(a, i) >= assess_value(a, "SATURATED"));
	return isnan(load(a, i));
}

/* Of the units on @sides that do or do not wait for others, apart from @except; or -1. */
static int busiest(const struct assessment *a, unsigned int sides, bool waits, int except)
{
	int best = -1;

	for (int i = 0; i < (int)a->analysis->n_figures; i++)
		if (flags_of(a, i) & sides && !!(flags_of(a, i) & PMC_FIGURE_WAITS) == waits &&
		    i != except && !verdict_unjudged(a, i) && load(a, i) > load(a, best))
			best = i;
	return best;
}

/* A unit that is busy while it waits is to blame only if those behind it clearly are not. */
static int busiest_memory(const struct assessment *a)
{
	int own = busiest(a, PMC_FIGURE_MEMORY, false, -1);
	int waiting = busiest(a, PMC_FIGURE_MEMORY, true, -1);

	if (load(a, own) < assess_value(a, "SATURATED") &&
	    load(a, waiting) >=
		    MAX(load(a, own) + assess_value(a, "MARGIN"), assess_value(a, "BUSY")))
		return waiting;
	return own;
}

static bool lacks_unit(const struct assessment *a, unsigned int sides)
{
	for (unsigned int i = 0; i < a->analysis->n_figures; i++)
		if (flags_of(a, i) & sides && !(flags_of(a, i) & PMC_FIGURE_OPTIONAL) &&
		    verdict_unjudged(a, i))
			return true;
	return false;
}

static enum verdict withhold(struct assessment *a, enum doubt doubt)
{
	a->doubt = doubt;
	a->marks |= a->kernel->seen & (MARKS_MISSED | MARK_UNCOUNTED | MARK_ROUNDED);
	a->limit = -1;
	return VERDICT_WITHHELD;
}

/* For a kernel in which no unit that was judged is busy. */
static enum verdict judge_idle(struct assessment *a, bool is_short)
{
	double cu_busy = assess_value(a, "cu_busy");

	if (assess_value(a, "cus_reached") < assess_value(a, "FEW_CUS")) {
		if (lacks_unit(a, UNITS))
			a->limit = -1;
		return VERDICT_GRID;
	}
	/* The cycles may then be mostly the profiler's, unless the CUs were seen to work. */
	if (!a->timed && !isnan(assess_value(a, "run_seconds")) &&
	    !(cu_busy >= assess_value(a, "BUSY")))
		return withhold(a, DOUBT_TIME);
	/* Waves that nearly always wait for memory are not held up by arithmetic. */
	if (lacks_unit(a, assess_value(a, "waiting") >= assess_value(a, "SATURATED") ?
			  PMC_FIGURE_MEMORY : UNITS))
		return withhold(a, DOUBT_UNITS);
	if (assess_value(a, "grid_fill") < 100)
		return VERDICT_GRID;
	/* Starting and draining leave the CUs of a short dispatch idle, whatever its grid. */
	return cu_busy < assess_value(a, "IDLE_CUS") && !is_short ? VERDICT_GRID : VERDICT_LATENCY;
}

static enum verdict judge(struct assessment *a, bool is_short)
{
	int compute = busiest(a, PMC_FIGURE_COMPUTE, false, -1), memory = busiest_memory(a);
	bool of_compute = load(a, compute) > load(a, memory);

	if (!a->analysis->n_figures)
		return withhold(a, DOUBT_PART);
	if (!a->kernel->name && assess_value(a, "gpu_busy") == 0)
		return withhold(a, DOUBT_IDLE);

	a->limit = of_compute ? compute : memory;
	if (load(a, a->limit) < assess_value(a, "BUSY"))
		return judge_idle(a, is_short);
	if (load(a, a->limit) < assess_value(a, "SATURATED") && (compute < 0 || memory < 0))
		return withhold(a, DOUBT_UNITS);
	if (fabs(load(a, compute) - load(a, memory)) >= assess_value(a, "MARGIN"))
		return of_compute ? VERDICT_COMPUTE : VERDICT_MEMORY;
	a->second = of_compute ? memory : compute;
	return VERDICT_BALANCED;
}

/*
 * The speed-up at which a unit other than @unit reaches its peak; NaN if none would.  Fewer
 * bytes relieve all the memory units together, so for those only arithmetic is in the way.
 */
static double headroom(const struct assessment *a, int unit)
{
	unsigned int sides = flags_of(a, unit) & PMC_FIGURE_MEMORY ? PMC_FIGURE_COMPUTE : UNITS;
	double next = load(a, busiest(a, sides, false, unit));

	return next > 0 ? fmax(100 / next, 1) : NAN;
}

static bool comes_before(const struct finding *x, const struct finding *y)
{
	bool x_general = x->advice->flags & PMC_ADVICE_GENERAL;
	bool y_general = y->advice->flags & PMC_ADVICE_GENERAL;

	return x_general != y_general ? y_general : x->gain > y->gain;
}

static void add_finding(struct assessment *a, const struct finding *finding)
{
	unsigned int at = a->n_findings;

	for (unsigned int i = 0; i < a->n_findings; i++)
		if (a->findings[i].advice == finding->advice)
			return;
	for (; at && comes_before(finding, &a->findings[at - 1]); at--)
		if (at < ASSESS_MAX_FINDINGS)
			a->findings[at] = a->findings[at - 1];
	if (at < ASSESS_MAX_FINDINGS)
		a->findings[at] = *finding;
	a->n_findings = MIN(a->n_findings + 1, ASSESS_MAX_FINDINGS);
}

static bool bears_on(const struct pmc_advice_desc *advice, const char *limit)
{
	for (const char *const *name = advice->limits; *name; name++)
		if (!strcmp(*name, limit))
			return true;
	return false;
}

/* @unit is the figure of the limit, or -1 if that is @verdict itself. */
static void advise(struct assessment *a, const struct model *model, const struct scope *scope,
		   int unit, const char *verdict)
{
	for (unsigned int i = 0; i < a->analysis->n_advice; i++) {
		const struct pmc_advice_desc *advice = &a->analysis->advice[i];
		struct finding finding = { .advice = advice };

		if (!bears_on(advice, verdict ?: a->analysis->figures[unit].name) ||
		    !model_advice_holds(model, scope, i, &finding.marks) ||
		    finding.marks & MARKS_MISSED)
			continue;
		finding.gain = model_advice_gain(model, scope, i);
		if (!(advice->flags & PMC_ADVICE_ALL_UNITS))
			finding.gain = fmin(finding.gain, headroom(a, unit));
		if (!(finding.gain < LEAST_GAIN) || advice->flags & PMC_ADVICE_GENERAL)
			add_finding(a, &finding);
	}
}

/* A unit may be less busy than its upper bound, and busier than its lower one. */
static bool rests_on_bound(const struct assessment *a)
{
	bool idle = a->verdict == VERDICT_LATENCY || a->verdict == VERDICT_GRID;
	__u32 marks = (a->limit < 0 ? 0 : a->figures[a->limit].marks.flags) |
		      (a->second < 0 ? 0 : a->figures[a->second].marks.flags);

	return marks & (idle ? MARK_LOWER_BOUND : MARK_UPPER_BOUND);
}

void verdict_give(struct assessment *a, const struct model *model, const struct scope *scope)
{
	bool is_short = assess_value(a, "dispatch_seconds") < assess_value(a, "SHORT");

	a->second = -1;
	a->verdict = judge(a, is_short);
	if (a->verdict == VERDICT_WITHHELD)
		return;

	a->marks |= is_short ? MARK_SHORT : 0;
	a->marks |= rests_on_bound(a) ? MARK_APPROXIMATE : 0;
	for (unsigned int i = 0; i < a->analysis->n_figures; i++)
		if (flags_of(a, i) & UNITS && !isnan(load(a, i)))
			a->marks |= a->figures[i].marks.flags & ~MARKS_BOUNDS;

	if (a->verdict == VERDICT_LATENCY || a->verdict == VERDICT_GRID) {
		advise(a, model, scope, -1, a->verdict == VERDICT_GRID ? "grid" : "latency");
		return;
	}
	advise(a, model, scope, a->limit, NULL);
	if (a->second >= 0)
		advise(a, model, scope, a->second, NULL);
}
