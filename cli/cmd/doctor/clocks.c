// SPDX-License-Identifier: GPL-2.0
/*
 * Cycle events need no workload, and have a known answer: in AMD's published
 * results for MI100 to MI300X, every TCC channel and every SQ counts the cycles
 * that its XCC's GRBM does, to within one.  The module's self-test has seen
 * them move; this checks that they move at the right speed.
 */
#include "trial.h"

#define CLOCK_NAMES	"TIMER_CLOCK GRBM_COUNT[*] TCC_CYCLE[*] SQ_CYCLES[*]"
#define CLOCK_WAIT_MS	50

static const char * const followers[] = { "TCC_CYCLE", "SQ_CYCLES" };

static const struct plan_value *first_stopped(const struct trial *t, const char *event)
{
	return trial_find_if(v, t, event, !trial_count(t, v));
}

static const struct plan_value *first_astray(const struct trial *t)
{
	for (size_t i = 0; i < ARRAY_SIZE(followers); i++)
		trial_for_each(v, t, followers[i])
			if (!trial_near(trial_count(t, v),
					trial_count_at(t, "GRBM_COUNT", v->xcc, 0)))
				return v;
	return NULL;
}

static bool check_advance(struct doctor *d, const struct trial *t)
{
	const struct plan_value *stopped = first_stopped(t, "GRBM_COUNT");
	unsigned int max_mhz = t->gpu->target->catalog->arch->max_mhz;
	double least = 1e18, most = 0;

	if (stopped) {
		report(d, t->gpu, VERDICT_SKIP, "clocks", "%s stood still: %s", stopped->name,
		       d->command ? "the command did not use that XCC" : "give doctor a command");
		return false;
	}

	trial_for_each(v, t, "GRBM_COUNT") {
		least = MIN(least, trial_count(t, v) / t->seconds / 1e6);
		most = MAX(most, trial_count(t, v) / t->seconds / 1e6);
	}
	if (most * t->seconds / t->longest > max_mhz) {
		report(d, t->gpu, VERDICT_BUG, "clocks",
		       "GRBM_COUNT ran at %.0f MHz, and the module relies on %u at most", most,
		       max_mhz);
		return false;
	}
	report(d, t->gpu, VERDICT_OK, "clocks", "GRBM_COUNT advances at %.0f to %.0f MHz", least,
	       most);
	return true;
}

static void check_ratios(struct doctor *d, const struct trial *t)
{
	const struct plan_value *astray = first_astray(t);
	double cycles = trial_total(t, "GRBM_COUNT");

	if (!trial_find(t, "TCC_CYCLE"))
		report(d, t->gpu, VERDICT_SKIP, "ratios", "%s has no published ratios",
		       t->gpu->target->catalog->arch->name);
	else if (astray)
		report(d, t->gpu, VERDICT_BUG, "ratios", "%s is %llu where GRBM_COUNT is %llu",
		       astray->name, trial_count(t, astray),
		       trial_count_at(t, "GRBM_COUNT", astray->xcc, 0));
	else
		report(d, t->gpu, VERDICT_OK, "ratios",
		       "TCC_CYCLE is %.3f and SQ_CYCLES %.3f times GRBM_COUNT",
		       trial_total(t, "TCC_CYCLE") / cycles, trial_total(t, "SQ_CYCLES") / cycles);
}

static void check_timer(struct doctor *d, const struct trial *t)
{
	if (first_stopped(t, "TIMER_CLOCK")) {
		report(d, t->gpu, VERDICT_FAIL, "timer", "TIMER_CLOCK did not advance");
		report_cure(d, "do not use GPUTime, and file a bug");
	} else if (trial_find(t, "TIMER_CLOCK")) {
		report(d, t->gpu, VERDICT_OK, "timer", "TIMER_CLOCK advances at %.1f MHz",
		       trial_total(t, "TIMER_CLOCK") / t->seconds / 1e6);
	}
}

/* A clock that stops on an idle GPU has nothing to show without a command. */
void doctor_clocks(struct doctor *d)
{
	struct trial *idle __cleanup(trials_free) = trials_measure(d, CLOCK_NAMES, TRIAL_WAIT,
								   CLOCK_WAIT_MS);
	struct trial *busy __cleanup(trials_free) = NULL;

	for_each_trial(t, idle)
		if (d->command && !busy && (t->gaps == AMDGPU_PMC_GAP_UNPROVEN ||
					    (!t->trouble && first_stopped(t, "GRBM_COUNT"))))
			busy = trials_measure(d, CLOCK_NAMES, TRIAL_COMMAND, 0);

	for_each_trial(t, busy ?: idle) {
		if (!trial_usable(d, t, "clocks") || !check_advance(d, t))
			continue;
		check_ratios(d, t);
		check_timer(d, t);
	}
}
