// SPDX-License-Identifier: GPL-2.0
/*
 * Pauses.  They belong to names and not to processes, since a job's prolog and
 * epilog are different ones, and jobs on two partitions of a GPU may overlap.
 */
#include "pause.h"
#include "sched.h"

static unsigned int find_holder(const struct pmc_sched *sched, const char *holder)
{
	unsigned int i;

	for (i = 0; i < sched->n_holders; i++)
		if (!strcmp(sched->holders[i], holder))
			break;
	return i;
}

int pmc_pause(struct pmc_sched *sched, const char *holder)
{
	if (find_holder(sched, holder) < sched->n_holders)
		return 0;
	if (sched->n_holders == ARRAY_SIZE(sched->holders))
		return -ENOSPC;

	strscpy(sched->holders[sched->n_holders++], holder, sizeof(sched->holders[0]));
	pmc_sched_bar(sched, AMDGPU_PMC_GAP_PAUSE);
	return 0;
}

int pmc_resume(struct pmc_sched *sched, const char *holder)
{
	unsigned int i = find_holder(sched, holder);

	if (i == sched->n_holders)
		return -ENOENT;

	sched->n_holders--;
	memmove(sched->holders + i, sched->holders + i + 1,
		(sched->n_holders - i) * sizeof(sched->holders[0]));
	if (!sched->n_holders)
		pmc_sched_unbar(sched, AMDGPU_PMC_GAP_PAUSE);
	return 0;
}

/* A profiler that was killed leaves its counters running, and we would wait for ever. */
int pmc_resume_by_force(struct pmc_sched *sched)
{
	int err = pmc_sched_seize(sched);

	if (err)
		return err;

	sched->n_holders = 0;
	pmc_sched_unbar(sched, AMDGPU_PMC_GAP_PAUSE);
	return 0;
}
