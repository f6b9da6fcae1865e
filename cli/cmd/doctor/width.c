// SPDX-License-Identifier: GPL-2.0
/*
 * The module takes counters to have 48 bits; how many are built is not published.
 * Let the cycle events run well past 2^32 unread, and see whether they keep pace.
 */
#include <math.h>

#include "trial.h"

#define WIDTH_NAMES		"GRBM_COUNT[0] TCC_CYCLE[0] GL2C_CYCLE[0] SQ_CYCLES[0]"
#define WIDTH_PACE_MS		200
#define WIDTH_MAX_SECONDS	10
/* Far enough past 2^32 that no drift of the clock explains a count below that. */
#define WIDTH_CYCLES		(1.5 * 0x1p32)

static const char * const events[] = { "GRBM_COUNT", "TCC_CYCLE", "GL2C_CYCLE", "SQ_CYCLES" };

struct width {
	bool done;		/* it has had its line in the report */
	double pace;		/* of GRBM_COUNT, per second, at least */
	double seconds;
	__u64 counts[ARRAY_SIZE(events)];
};

static double seconds_needed(const struct width *w)
{
	return WIDTH_CYCLES / w->pace;
}

static void width_begin(struct doctor *d, const struct trial *t, struct width *w)
{
	w->done = true;
	if (!trial_usable(d, t, "width"))
		return;

	w->pace = trial_total(t, "GRBM_COUNT") / t->longest;
	if (!w->pace)
		report(d, t->gpu, VERDICT_SKIP, "width", "the clock is not running");
	else if (seconds_needed(w) > (d->soak ?: WIDTH_MAX_SECONDS))
		report(d, t->gpu, VERDICT_SKIP, "width", "at %.0f MHz this needs --soak %.0f",
		       w->pace / 1e6, ceil(seconds_needed(w) * 1.1));
	else
		w->done = false;
}

static bool width_can_judge(struct doctor *d, const struct trial *t, struct width *w)
{
	bool fault = t->gaps & AMDGPU_PMC_GAP_FAULT;

	if (!w->done && fault)
		report(d, t->gpu, VERDICT_BUG, "width", "a counter fell back or filled up");
	w->done = w->done || fault || !trial_usable(d, t, "width");
	return !w->done;
}

static void width_keep(const struct trial *t, struct width *w)
{
	w->seconds = t->seconds;
	for (size_t i = 0; i < ARRAY_SIZE(events); i++)
		w->counts[i] = trial_total(t, events[i]);
}

static bool falls_short(__u64 count, double expected)
{
	return count < expected / 2 || (!(count >> 32) && expected > 1.2 * 0x1p32);
}

/* @t is a short trial after the long one.  A counter that saturated stands still in it. */
static void width_judge(struct doctor *d, const struct trial *t, const struct width *w)
{
	__u64 least = ~0ULL;

	for (size_t i = 0; i < ARRAY_SIZE(events); i++) {
		double pace = MIN(w->pace, trial_total(t, events[i]) / t->longest);

		/* One that never counted has failed the ratios. */
		if (!w->counts[i])
			continue;
		if (!pace || falls_short(w->counts[i], pace * w->seconds)) {
			report(d, t->gpu, VERDICT_BUG, "width",
			       "%s %s: it counted %llu of about %.0f", events[i],
			       pace ? "wrapped" : "saturated", w->counts[i], w->pace * w->seconds);
			return;
		}
		least = MIN(least, w->counts[i]);
	}

	if (least == ~0ULL || !(least >> 32))
		report(d, t->gpu, VERDICT_SKIP, "width", "the clock slowed; try a longer --soak");
	else
		report(d, t->gpu, VERDICT_OK, "width", "counters have at least %d bits",
		       64 - __builtin_clzll(least));
}

void doctor_width(struct doctor *d)
{
	struct width *widths __free = xcalloc(d->n_gpus, sizeof(*widths));
	struct trial *trials __cleanup(trials_free) = trials_new(d, WIDTH_NAMES);
	double seconds = 0;

	trials_run(d, trials, TRIAL_WAIT, WIDTH_PACE_MS);
	for (unsigned int i = 0; i < d->n_gpus; i++) {
		width_begin(d, &trials[i], &widths[i]);
		if (!widths[i].done)
			seconds = MAX(seconds, d->soak ?: seconds_needed(&widths[i]));
	}

	trials_run(d, trials, TRIAL_WAIT, seconds * 1000);
	for (unsigned int i = 0; i < d->n_gpus; i++)
		if (width_can_judge(d, &trials[i], &widths[i]))
			width_keep(&trials[i], &widths[i]);

	trials_run(d, trials, TRIAL_WAIT, WIDTH_PACE_MS);
	for (unsigned int i = 0; i < d->n_gpus; i++)
		if (width_can_judge(d, &trials[i], &widths[i]))
			width_judge(d, &trials[i], &widths[i]);
}
