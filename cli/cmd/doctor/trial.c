// SPDX-License-Identifier: GPL-2.0
#include <errno.h>

#include "count/group.h"
#include "lib/signals.h"
#include "plan/names.h"
#include "trial.h"

static void trial_add_names(struct trial *t, const char *names)
{
	char *copy = xstrdup(names), *rest = copy, *word;

	while ((word = strsep(&rest, " "))) {
		char *stem = xcheck(strndup(word, strcspn(word, "[")));
		struct name name;

		if (strchr(word, ':') || name_find(t->gpu->target, NULL, stem, &name))
			spec_read_names(t->spec, word);
		free(stem);
	}
	free(copy);
}

void trial_open(struct trial *t, struct doctor_gpu *gpu, const char *names)
{
	int err;

	*t = (struct trial){ .gpu = gpu, .spec = spec_new() };
	trial_add_names(t, names);
	t->plan = t->spec->n_passes ? plan_new(t->spec, gpu->target) : NULL;
	if (!t->plan || t->plan->n_passes > 1) {
		t->trouble = "this GPU lacks the counters for it";
		return;
	}

	t->pass = t->plan->passes[0];
	t->reading.counts = xcalloc(t->pass.n_events + 1, sizeof(*t->reading.counts));
	err = group_open(&t->group, gpu->gpu, t->pass.events, t->pass.n_events,
			 AMDGPU_PMC_CLASS_PINNED);
	if (err == -EREMOTEIO)
		t->trouble = "it needs a block that has failed the self-test";
	else if (err)
		t->trouble = err == -EBUSY ? "another client holds the slots" : strerror(-err);
}

static void trial_close(struct trial *t)
{
	group_close(t->group);
	plan_free(t->plan);
	spec_free(t->spec);
	free(t->reading.counts);
}

struct trial *trials_new(struct doctor *d, const char *names)
{
	struct trial *trials = xcalloc(d->n_gpus, sizeof(*trials));

	for (unsigned int i = 0; names && i < d->n_gpus; i++)
		trial_open(&trials[i], &d->gpus[i], names);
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

static bool trials_load(struct doctor *d, enum trial_load load, unsigned int wait_ms)
{
	char *self;
	bool ran;

	if (load == TRIAL_WAIT || !d->command) {
		doctor_wait(wait_ms);
		return true;
	}
	if (load == TRIAL_COMMAND)
		return doctor_run(d, (const char *[]){ NULL });

	self = realpath("/proc/self/exe", NULL);
	ran = doctor_run(d, (const char *[]){ self ?: "pmcctl", "hold", "--", NULL });
	free(self);
	return ran;
}

void trials_run(struct doctor *d, struct trial *trials, enum trial_load load, unsigned int wait_ms)
{
	bool ran;

	for (unsigned int i = 0; i < d->n_gpus; i++)
		trial_sample(d, &trials[i]);
	ran = trials_load(d, load, wait_ms);

	for (unsigned int i = 0; i < d->n_gpus; i++) {
		trial_sample(d, &trials[i]);
		if (signals_stop())
			trials[i].trouble = "doctor was interrupted";
		else if (!ran)
			trials[i].trouble = "the command failed";
	}
}

void trials_stop(struct doctor *d, struct trial *trials)
{
	for (unsigned int i = 0; i < d->n_gpus; i++) {
		group_close(trials[i].group);
		trials[i].group = NULL;
	}
}

void trials_free(struct doctor *d, struct trial *trials)
{
	for (unsigned int i = 0; trials && i < d->n_gpus; i++)
		trial_close(&trials[i]);
	free(trials);
}

bool trial_usable(struct doctor *d, const struct trial *t, const char *check)
{
	if (t->gaps & AMDGPU_PMC_GAP_FAULT) {
		report(d, t->gpu, VERDICT_FAIL, check, "the GPU gave impossible values");
		report_bug(d);
	} else if (t->trouble) {
		report(d, t->gpu, VERDICT_SKIP, check, "%s", t->trouble);
	}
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

const struct plan_value *trial_find(const struct trial *t, const char *event)
{
	trial_for_each(v, t, event)
		return v;
	return NULL;
}

const struct plan_value *trial_find_at(const struct trial *t, const char *event, unsigned int xcc,
				       unsigned int se, unsigned int unit)
{
	trial_for_each(v, t, event)
		if (v->xcc == xcc && v->se == se && v->unit == unit)
			return v;
	return NULL;
}
