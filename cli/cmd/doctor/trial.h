/* SPDX-License-Identifier: GPL-2.0 */
/* One measurement, made on every GPU at once so that the command runs only once for it. */
#ifndef PMCCTL_DOCTOR_TRIAL_H
#define PMCCTL_DOCTOR_TRIAL_H

#include <string.h>

#include "count/reading.h"
#include "doctor.h"

struct trial {
	struct doctor_gpu *gpu;
	const char *trouble;	/* why the counts are no good; or NULL */
	__u32 gaps;
	double seconds;
	double longest;		/* an upper bound on those, whatever held up the latches */

	/* Private. */
	struct spec *spec;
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
void trial_open(struct trial *t, struct doctor_gpu *gpu, const char *names);

/* An array with a trial for each GPU.  With no @names, they are left for trial_open(). */
struct trial *trials_new(struct doctor *d, const char *names);
void trials_run(struct doctor *d, struct trial *trials, enum trial_load load, unsigned int wait_ms);
/* Gives the slots back.  The counts last until trials_free(). */
void trials_stop(struct doctor *d, struct trial *trials);
void trials_free(struct doctor *d, struct trial *trials);

/* Whether the counts are good.  If not, reports that @check could not be made. */
bool trial_usable(struct doctor *d, const struct trial *t, const char *check);

/* The values of an event: its total, or each instance if it was named with [*]. */
#define trial_for_each(v, t, event)							\
	for (const struct plan_value *v = (t)->pass.values;				\
	     v < (t)->pass.values + (t)->pass.n_values; v++)				\
		if (!strcmp(v->stem, event))

__u64 trial_count(const struct trial *t, const struct plan_value *value);
__u64 trial_total(const struct trial *t, const char *event);
/* The first value of an event, or NULL if the GPU has no such event. */
const struct plan_value *trial_find(const struct trial *t, const char *event);
/* The same for one instance. */
const struct plan_value *trial_find_at(const struct trial *t, const char *event, unsigned int xcc,
				       unsigned int se, unsigned int unit);

/* Equal but for the little that is in flight, or that starts a cycle apart. */
static inline bool trial_near(__u64 a, __u64 b)
{
	return MAX(a, b) - MIN(a, b) <= 16 + MAX(a, b) / 1000;
}

#endif /* PMCCTL_DOCTOR_TRIAL_H */
