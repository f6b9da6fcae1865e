// SPDX-License-Identifier: GPL-2.0
#include <errno.h>

#include "count/group.h"
#include "lib/signals.h"
#include "plan/names.h"
#include "trial.h"

void trial_open(struct trial *t, const char *names)
{
	char *copy __free = xstrdup(names);
	int err;

	for_each_word(word, copy, " ") {
		char *stem __free = xasprintf("%.*s", (int)text_word_len(word), word);

		if (strchr(word, ':') || name_find(t->gpu->target, NULL, stem, &(struct name){ }))
			spec_read_names(&t->spec, word);
	}
	t->plan = t->spec.n_passes ? plan_new(&t->spec, t->gpu->target) : NULL;
	if (!t->plan || t->plan->n_passes > 1) {
		t->trouble = "this GPU lacks the counters for it";
		return;
	}

	t->pass = t->plan->passes[0];
	t->reading.counts = xcalloc(t->pass.n_events, sizeof(*t->reading.counts));
	err = group_open(&t->group, t->gpu->gpu, t->pass.events, t->pass.n_events,
			 AMDGPU_PMC_CLASS_PINNED);
	if (err == -EREMOTEIO)
		t->trouble = "it needs a block that has failed the self-test";
	else if (err)
		t->trouble = err == -EBUSY ? "another client holds the slots" : strerror(-err);
}

struct trial *trials_new(struct doctor *d, const char *names)
{
	struct trial *trials = xcalloc(d->n_gpus + 1, sizeof(*trials));

	for (unsigned int i = 0; i < d->n_gpus; i++) {
		trials[i].gpu = &d->gpus[i];
		if (names)
			trial_open(&trials[i], names);
	}
	return trials;
}

/* Gaps add up over a trial's runs: what fell between two of them is a finding too. */
static void trial_sample(struct doctor *d, struct trial *t)
{
	const struct group *group = t->group;
	__u64 skew;
	int err;

	if (!group)
		return;
	err = group_sample(t->group, d->machine.netlink);
	if (err) {
		t->trouble = strerror(-err);
		return;
	}

	memcpy(t->reading.counts, group->reading.counts, group->reading.n * sizeof(__u64));
	t->seconds = group->reading.elapsed / 1e9;
	t->longest = t->seconds + (clock_now() - group->latched) / 1e9;
	t->gaps |= group->reading.marks.gaps;
	if (group->reading.marks.gaps) {
		t->trouble = t->gaps == AMDGPU_PMC_GAP_UNPROVEN ?
			     "the GPU is idle: give doctor a command" :
			     "counting was interrupted; run doctor again when the GPU is free";
		return;
	}

	skew = group->latched_last - group->latched;
	if (skew && (!t->gpu->skew || skew < t->gpu->skew))
		t->gpu->skew = skew;
}

void trials_run(struct doctor *d, struct trial *trials, enum trial_load load, unsigned int wait_ms)
{
	char *self __free = realpath("/proc/self/exe", NULL);
	const char * const hold[] = { self ?: "pmcctl", "hold", "--", NULL };
	bool ran = true;

	for_each_trial(t, trials)
		trial_sample(d, t);
	if (load == TRIAL_WAIT || !d->command)
		doctor_wait(wait_ms);
	else
		ran = doctor_run(d, load == TRIAL_OPTED_IN ? hold : (const char *[]){ NULL });

	for_each_trial(t, trials) {
		trial_sample(d, t);
		if (signals_stop() || !ran)
			t->trouble = signals_stop() ? "doctor was interrupted" :
				     "the command failed";
	}
}

struct trial *trials_measure(struct doctor *d, const char *names, enum trial_load load,
			     unsigned int wait_ms)
{
	struct trial *trials = trials_new(d, names);

	trials_run(d, trials, load, wait_ms);
	for_each_trial(t, trials) {
		group_close(t->group);
		t->group = NULL;
	}
	return trials;
}

void trials_free(struct trial **trials)
{
	for_each_trial(t, *trials) {
		group_close(t->group);
		plan_free(t->plan);
		spec_release(&t->spec);
		free(t->reading.counts);
	}
	free(*trials);
}

bool trial_usable(struct doctor *d, const struct trial *t, const char *check)
{
	if (t->gaps & AMDGPU_PMC_GAP_FAULT)
		report(d, t->gpu, VERDICT_BUG, check, "the GPU gave impossible values");
	else if (t->trouble)
		report(d, t->gpu, VERDICT_SKIP, check, "%s", t->trouble);
	return !t->trouble;
}

__u64 trial_count(const struct trial *t, const struct plan_value *value)
{
	return value ? reading_evaluate(&t->reading, value).number.integer : 0;
}

__u64 trial_total(const struct trial *t, const char *event)
{
	__u64 total = 0;

	trial_for_each(v, t, event)
		total += trial_count(t, v);
	return total;
}

__u64 trial_count_at(const struct trial *t, const char *event, unsigned int xcc, unsigned int unit)
{
	return trial_count(t, trial_find_if(v, t, event,
					    v->xcc == xcc && !v->se && v->unit == unit));
}
