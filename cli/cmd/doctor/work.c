// SPDX-License-Identifier: GPL-2.0
/*
 * Checks that need waves.  The command runs as it is, with its queues opted in,
 * and with FORCE_EN instead.  Runs of a real program differ, so only gross
 * differences between them count.
 */
#include <fcntl.h>

#include "lib/file.h"
#include "trial.h"

#define PARAMETERS	"/sys/module/amdgpu_pmc/parameters/"
#define WORK_WAIT_MS	1000

#define WORK_NAMES	"GRBM_GUI_ACTIVE TCC_HIT[*] TCC_MISS[*] TCC_REQ[*] SQ_WAVES SQ_INSTS_VALU "\
			"SPI_CSN_WAVE TA_TOTAL_WAVEFRONTS TD_LOAD_WAVEFRONT TCP_TOTAL_ACCESSES " \
			"GL2C_HIT[*] GL2C_MISS[*] GL2C_REQ[*]"

static const char * const per_block[] = {
	"TCC_REQ", "SQ_WAVES", "SPI_CSN_WAVE", "TA_TOTAL_WAVEFRONTS", "TD_LOAD_WAVEFRONT",
	"TCP_TOTAL_ACCESSES", "GL2C_REQ",
};

static const struct l2_events {
	const char *requests;
	const char *hits;
	const char *misses;
} tcc = { "TCC_REQ", "TCC_HIT", "TCC_MISS" }, gl2c = { "GL2C_REQ", "GL2C_HIT", "GL2C_MISS" };

static bool parameter_is_on(const char *name)
{
	char text[4];

	file_read(text, sizeof(text), PARAMETERS "%s", name);
	return *text == 'Y';
}

/* False, in silence, without the right to. */
static bool set_force_en(bool on)
{
	int fd __cleanup(close_fd) = open(PARAMETERS "force_en", O_WRONLY | O_CLOEXEC);

	return on == parameter_is_on("force_en") || write(fd, on ? "Y" : "N", 1) > 0;
}

static bool far_below(__u64 a, __u64 b)
{
	return a * 10 < b;
}

static bool saw_work(const struct trial *t)
{
	return !t->trouble && trial_total(t, "GRBM_GUI_ACTIVE");
}

static bool has_gate(const struct trial *t)
{
	const struct plan_value *waves = trial_find(t, "SQ_WAVES");

	return waves && waves->flags & PLAN_GATED;
}

static void check_hits(struct doctor *d, const struct trial *t)
{
	const struct l2_events *l2 = trial_find(t, gl2c.requests) ? &gl2c : &tcc;

	if (!trial_total(t, l2->requests)) {
		report(d, t->gpu, VERDICT_SKIP, "hits", "%s", trial_find(t, l2->requests) ?
		       "the L2 had no requests" : "no event for L2 requests is published");
		return;
	}

	trial_for_each(v, t, l2->requests) {
		__u64 hits = trial_count_at(t, l2->hits, v->xcc, v->unit);
		__u64 misses = trial_count_at(t, l2->misses, v->xcc, v->unit);

		if (trial_near(hits + misses, trial_count(t, v)))
			continue;
		report(d, t->gpu, VERDICT_BUG, "hits", "%s is %llu, with %llu hits and %llu misses",
		       v->name, trial_count(t, v), hits, misses);
		return;
	}
	report(d, t->gpu, VERDICT_OK, "hits",
	       "hits and misses add up to the requests, %llu in all, on every channel",
	       trial_total(t, l2->requests));
}

static void check_gates(struct doctor *d, const struct trial *plain, const struct trial *opted)
{
	for (size_t i = 0; i < ARRAY_SIZE(per_block); i++) {
		const struct plan_value *v = trial_find(opted, per_block[i]);
		__u64 with = trial_total(opted, per_block[i]);
		__u64 without = trial_total(plain, per_block[i]);
		bool gated = far_below(without, with), marked = v && v->flags & PLAN_GATED;

		if (!with)
			continue;
		report(d, opted->gpu, gated == marked ? VERDICT_OK :
				      marked ? VERDICT_INFO : VERDICT_FAIL, "gating",
		       "%s counts %s: %llu with opt-in, %llu without", per_block[i],
		       gated ? "only queues that opt in" : "every queue", with, without);
		if (gated && !marked)
			report_cure(d, "pmcctl does not mark it blind: use pmcctl hold, and file a bug");
	}
}

/* Returns whether the waves of the opted-in run are a standard to measure others by. */
static bool check_opt_in(struct doctor *d, const struct trial *plain, const struct trial *opted)
{
	if (!trial_total(opted, "SQ_WAVES")) {
		report(d, opted->gpu, VERDICT_FAIL, "opt-in",
		       "the GPU was busy, but SQ_WAVES stayed at 0 under pmcctl hold");
		report_cure(d, "give a ROCm program that launches kernels; if it is one, file a bug");
		return false;
	}

	report(d, opted->gpu, VERDICT_OK, "opt-in", "SQ_WAVES counts under pmcctl hold");
	if (parameter_is_on("all_queues") &&
	    !far_below(trial_total(plain, "SQ_WAVES"), trial_total(opted, "SQ_WAVES")))
		report(d, opted->gpu, VERDICT_SKIP, "gating", "the module opts every queue in");
	else if (trial_usable(d, plain, "gating"))
		check_gates(d, plain, opted);
	return true;
}

static void check_force_en(struct doctor *d, const struct trial *plain, const struct trial *opted,
			   const struct trial *forced, bool in_use)
{
	__u64 all = trial_total(opted, "SQ_WAVES");
	__u64 seen;

	if (!forced) {
		report(d, opted->gpu, VERDICT_SKIP, "force_en", "only root can change the parameter");
		return;
	}
	if (plain->trouble || !far_below(trial_total(plain, "SQ_WAVES"), all)) {
		report(d, opted->gpu, VERDICT_SKIP, "force_en", "no run was without opt-in");
		return;
	}
	if (!trial_usable(d, forced, "force_en"))
		return;

	seen = trial_total(forced, "SQ_WAVES");
	if (seen >= all * 0.9) {
		report(d, opted->gpu, VERDICT_INFO, "force_en",
		       "works: %llu of %llu waves counted without opt-in", seen, all);
		return;
	}
	report(d, opted->gpu, in_use ? VERDICT_FAIL : VERDICT_INFO, "force_en",
	       "does not work: %llu of %llu waves counted without opt-in", seen, all);
	if (in_use)
		report_cure(d, "load amdgpu_pmc without force_en, and use pmcctl hold");
}

static void check_traffic(struct doctor *d, const struct trial *t)
{
	if (saw_work(t))
		check_hits(d, t);
	else if (trial_usable(d, t, "work"))
		report(d, t->gpu, VERDICT_SKIP, "work", "%s", d->command ?
		       "the command did not use this GPU" : "the GPU is idle: give doctor a command");
}

static void keep_for_comparison(struct doctor *d, struct trial *trials)
{
	d->compared_known = true;
	for_each_trial(t, trials) {
		d->compared_known &= !t->trouble;
		for (int i = 0; i < COMPARED_COUNT; i++)
			d->compared[i] += trial_total(t, compared_names[i].ours);
	}
}

/* @plain ran with force_en off if @can_force.  Before that, it was on if @in_use. */
static void check_waves(struct doctor *d, const struct trial *plain, bool can_force, bool in_use)
{
	struct trial *opted __cleanup(trials_free) = NULL, *forced __cleanup(trials_free) = NULL;

	/* The parameter applies when selects change, so each run has some that the last lacked. */
	if (can_force && set_force_en(true)) {
		forced = trials_measure(d, "SQ_WAVES SQ_INSTS_SALU", TRIAL_COMMAND, WORK_WAIT_MS);
		set_force_en(false);
	}
	opted = trials_measure(d, WORK_NAMES, TRIAL_OPTED_IN, WORK_WAIT_MS);

	for (unsigned int i = 0; i < d->n_gpus; i++) {
		check_traffic(d, &opted[i]);
		if (saw_work(&opted[i]) && has_gate(&opted[i]) &&
		    check_opt_in(d, &plain[i], &opted[i]))
			check_force_en(d, &plain[i], &opted[i], forced ? &forced[i] : NULL, in_use);
	}
	keep_for_comparison(d, opted);
}

void doctor_work(struct doctor *d)
{
	bool in_use = parameter_is_on("force_en"), gates = false;
	bool can_force = d->command && set_force_en(false);
	struct trial *plain __cleanup(trials_free) = trials_measure(d, WORK_NAMES, TRIAL_COMMAND,
								    WORK_WAIT_MS);

	for_each_trial(t, plain)
		gates |= has_gate(t);
	if (d->command && gates)
		check_waves(d, plain, can_force, in_use);
	else
		for_each_trial(t, plain)
			check_traffic(d, t);
	if (can_force)
		set_force_en(in_use);
}
