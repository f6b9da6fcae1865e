/* SPDX-License-Identifier: GPL-2.0 */
/* One measurement, made on every GPU at once so that the command runs only once for it. */
#ifndef PMCCTL_DOCTOR_TRIAL_H
#define PMCCTL_DOCTOR_TRIAL_H

#include "count/reading.h"
#include "doctor.h"

struct trial {
	struct doctor_gpu *gpu;
	const char *trouble;	/* why the counts are no good; or NULL */
	__u32 gaps;
	double seconds;
	double longest;		/* an upper bound on those, whatever held up the latches */

	/* Private. */
	struct spec spec;
	struct plan *plan;
	struct plan_pass pass;
	struct group *group;
	struct reading reading;	/* a copy of the counts, which outlives the group */
};

/* What goes on between the two samples. */
enum trial_load {
	TRIAL_WAIT,
	TRIAL_COMMAND,		/* as it is; without a command, a wait */
	TRIAL_OPTED_IN,		/* the same under pmcctl hold */
};

/* Names as for -e, separated by spaces.  Those that a GPU lacks are left out. */
void trial_open(struct trial *t, const char *names);

/*
 * An array with a trial for each GPU, and then one with none.  With no @names, they are left
 * for trial_open().  Give the variable __cleanup(trials_free).
 */
struct trial *trials_new(struct doctor *d, const char *names);
void trials_run(struct doctor *d, struct trial *trials, enum trial_load load, unsigned int wait_ms);
/* Both of those.  It gives the slots back, for the next. */
struct trial *trials_measure(struct doctor *d, const char *names, enum trial_load load,
			     unsigned int wait_ms);
void trials_free(struct trial **trials);

#define for_each_trial(t, trials)	for (struct trial *t = (trials); t && t->gpu; t++)

/* Whether the counts are good.  If not, reports that @check could not be made. */
bool trial_usable(struct doctor *d, const struct trial *t, const char *check);

/* The values of an event: its total, or each instance if it was named with [*]. */
#define trial_for_each(v, t, event)				\
	for_each(v, (t)->pass.values, (t)->pass.n_values)	\
		if (!strcmp(v->stem, event))

__u64 trial_count(const struct trial *t, const struct plan_value *value);
__u64 trial_total(const struct trial *t, const char *event);
/* The first value of an event, or the first @v of which a condition holds; or NULL. */
#define trial_find(t, event)	trial_find_if(v_, t, event, true)
#define trial_find_if(v, t, event, condition) \
	FIND(v, (t)->pass.values, (t)->pass.n_values, !strcmp(v->stem, event) && (condition))
/* The count of one instance in the first shader engine; 0 if there is none. */
__u64 trial_count_at(const struct trial *t, const char *event, unsigned int xcc, unsigned int unit);

/* Equal but for the little that is in flight, or that starts a cycle apart. */
static inline bool trial_near(__u64 a, __u64 b)
{
	return MAX(a, b) - MIN(a, b) <= 16 + MAX(a, b) / 1000;
}

#endif /* PMCCTL_DOCTOR_TRIAL_H */
