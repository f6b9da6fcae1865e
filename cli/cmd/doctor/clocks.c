// SPDX-License-Identifier: GPL-2.0
/*
 * Cycle events need no workload, and have a known answer: in AMD's published
 * results for MI100 to MI300X, every TCC channel and every SQ counts the cycles
 * that its XCC's GRBM does, to within one.  So they show whether a write by the
 * CPU starts and latches each block, and how soon after it a read is good.
 */
#include "parameter.h"
#include "trial.h"

#define CLOCK_NAMES	"TIMER_CLOCK GRBM_COUNT[*] TCC_CYCLE[*] SQ_CYCLES[*] TCA_CYCLE[*]"
#define CLOCK_WAIT_MS	50
/* Long enough for a GPU that was busy to gate its clocks. */
#define IDLE_WAIT_MS	300
/* A read that comes too early need not do so every time. */
#define CLOCK_ROUNDS	3

static const char * const followers[] = { "TCC_CYCLE", "SQ_CYCLES" };
static const unsigned int latch_delays_us[] = { 10, 100, 1000 };

static __u64 cycles_of_xcc(const struct trial *t, unsigned int xcc)
{
	return trial_count(t, trial_find_at(t, "GRBM_COUNT", xcc, 0, 0));
}

static const struct plan_value *first_stopped(const struct trial *t, const char *event)
{
	trial_for_each(v, t, event)
		if (!trial_count(t, v))
			return v;
	return NULL;
}

static const struct plan_value *first_astray(const struct trial *t)
{
	for (size_t i = 0; i < ARRAY_SIZE(followers); i++)
		trial_for_each(v, t, followers[i])
			if (!trial_near(trial_count(t, v), cycles_of_xcc(t, v->xcc)))
				return v;
	return NULL;
}

static bool any_trouble(const struct doctor *d, const struct trial *trials)
{
	for (const struct trial *t = trials; t < trials + d->n_gpus; t++)
		if (t->trouble)
			return true;
	return false;
}

/* Stops, and returns false, at the first round that shows something wrong. */
static bool measure(struct doctor *d, struct trial **trials)
{
	trials_free(d, *trials);
	*trials = trials_new(d, CLOCK_NAMES);
	for (int i = 0; i < CLOCK_ROUNDS; i++) {
		trials_run(d, *trials, TRIAL_WAIT, CLOCK_WAIT_MS);
		for (const struct trial *t = *trials; t < *trials + d->n_gpus; t++)
			if (t->trouble || first_stopped(t, "GRBM_COUNT") || first_astray(t))
				return false;
	}
	return true;
}

/* A delay that helps stays set, so that the later checks mean something. */
static struct trial *check_latch(struct doctor *d)
{
	unsigned int found = parameter_get(PARAMETER_LATCH_DELAY);
	struct trial *trials = NULL;
	size_t i;

	/* The module loses one sample when it first sees firmware move the index. */
	if (measure(d, &trials) || (any_trouble(d, trials) && measure(d, &trials))) {
		report(d, NULL, VERDICT_OK, "latch", "reads are good with latch_delay_us=%u", found);
		return trials;
	}
	if (any_trouble(d, trials))
		return trials;

	for (i = 0; i < ARRAY_SIZE(latch_delays_us); i++) {
		struct trial *delayed = NULL;

		if (latch_delays_us[i] <= found)
			continue;
		if (!parameter_set(PARAMETER_LATCH_DELAY, latch_delays_us[i]))
			break;

		trials_stop(d, trials);
		if (measure(d, &delayed)) {
			report(d, NULL, VERDICT_FAIL, "latch",
			       "reads are stale %u us after a latch, and good after %u us", found,
			       latch_delays_us[i]);
			report_cure(d, "load amdgpu_pmc with latch_delay_us=%u", latch_delays_us[i]);
			trials_free(d, trials);
			return delayed;
		}
		trials_free(d, delayed);
	}

	parameter_restore(PARAMETER_LATCH_DELAY);
	report(d, NULL, VERDICT_SKIP, "latch", "%s", i < ARRAY_SIZE(latch_delays_us) ?
	       "only root can try whether a longer latch_delay_us cures what follows" :
	       "no latch_delay_us cures what follows");
	return trials;
}

static bool check_advance(struct doctor *d, const struct trial *t)
{
	const struct plan_value *stopped = first_stopped(t, "GRBM_COUNT");
	unsigned int max_mhz = t->gpu->target->catalog->arch->max_mhz;
	double least = 1e18, most = 0;

	if (stopped) {
		report(d, t->gpu, VERDICT_FAIL, "clocks", "%s did not advance", stopped->name);
		if (d->command)
			report_bug(d);
		else
			report_cure(d, "an idle GPU may gate its clocks: give doctor a command");
		return false;
	}

	trial_for_each(v, t, "GRBM_COUNT") {
		least = MIN(least, trial_count(t, v) / t->seconds / 1e6);
		most = MAX(most, trial_count(t, v) / t->seconds / 1e6);
	}
	if (most * t->seconds / t->longest > max_mhz) {
		report(d, t->gpu, VERDICT_FAIL, "clocks",
		       "GRBM_COUNT ran at %.0f MHz, and the module relies on %u at most", most,
		       max_mhz);
		report_bug(d);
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

	if (!trial_find(t, "TCC_CYCLE")) {
		report(d, t->gpu, VERDICT_SKIP, "ratios", "%s has no published cycle events",
		       t->gpu->target->catalog->arch->name);
	} else if (astray) {
		report(d, t->gpu, VERDICT_FAIL, "ratios", "%s is %llu where GRBM_COUNT is %llu",
		       astray->name, trial_count(t, astray), cycles_of_xcc(t, astray->xcc));
		report_bug(d);
	} else {
		report(d, t->gpu, VERDICT_OK, "ratios",
		       "TCC_CYCLE is %.3f and SQ_CYCLES %.3f times GRBM_COUNT",
		       trial_total(t, "TCC_CYCLE") / cycles, trial_total(t, "SQ_CYCLES") / cycles);
	}
}

static void check_tca(struct doctor *d, const struct trial *t)
{
	const struct plan_value *stopped = first_stopped(t, "TCA_CYCLE");

	if (stopped) {
		report(d, t->gpu, VERDICT_FAIL, "tca", "%s did not advance", stopped->name);
		report_cure(d, "count only the TCA instances that do, and file a bug");
	} else if (trial_find(t, "TCA_CYCLE")) {
		report(d, t->gpu, VERDICT_OK, "tca", "every TCA counts cycles");
	}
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

/* Returns whether the clocks run. */
static bool judge(struct doctor *d, const struct trial *t)
{
	if (!trial_usable(d, t, "clocks") || !check_advance(d, t))
		return false;
	check_ratios(d, t);
	check_tca(d, t);
	check_timer(d, t);
	return true;
}

static bool seems_gated(const struct doctor *d, const struct trial *t)
{
	return d->command && !t->trouble && first_stopped(t, "GRBM_COUNT");
}

/* Clocks that stood still may only have been gated: try them under load, then at rest again. */
static void judge_under_load(struct doctor *d, const struct trial *idle)
{
	struct trial *busy = trials_new(d, CLOCK_NAMES);
	bool *gated = xcalloc(d->n_gpus, sizeof(*gated));

	trials_run(d, busy, TRIAL_COMMAND, 0);
	for (unsigned int i = 0; i < d->n_gpus; i++)
		gated[i] = seems_gated(d, &idle[i]) && judge(d, &busy[i]);

	trials_run(d, busy, TRIAL_WAIT, IDLE_WAIT_MS);
	for (unsigned int i = 0; i < d->n_gpus; i++) {
		if (gated[i] && busy[i].gaps & AMDGPU_PMC_GAP_FAULT) {
			report(d, busy[i].gpu, VERDICT_FAIL, "idle",
			       "counters cannot be read while the GPU is idle");
			report_bug(d);
		} else if (gated[i]) {
			report(d, busy[i].gpu, VERDICT_WARN, "idle",
			       "the clocks stop while the GPU is idle");
			report_cure(d, "divide by seconds, not by GRBM_COUNT: GPUBusy reads too high");
		}
	}
	free(gated);
	trials_free(d, busy);
}

void doctor_clocks(struct doctor *d)
{
	struct trial *trials = check_latch(d);
	bool again = false;

	trials_stop(d, trials);
	for (const struct trial *t = trials; t < trials + d->n_gpus; t++) {
		if (seems_gated(d, t))
			again = true;
		else
			judge(d, t);
	}
	if (again)
		judge_under_load(d, trials);
	trials_free(d, trials);
}
