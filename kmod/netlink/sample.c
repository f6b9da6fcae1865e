// SPDX-License-Identifier: GPL-2.0
/* Sampling on request: reading a group of any size with interrupts mostly on. */
#include <linux/file.h>
#include <linux/mm.h>
#include <linux/slab.h>

#include "hw/reading.h"
#include "perf/event.h"
#include "perf/gpu.h"
#include "perf/leaders.h"
#include "sample.h"

static void switch_on(struct pmc_gpu *gpu, struct pmc_perf_group *group, u64 arrival)
{
	unsigned long flags = pmc_hw_lock(&gpu->hw);
	struct pmc_event *event;

	pmc_for_each_event(event, group) {
		pmc_window_switch(&event->claim, true);
		event->claim.window.on_since = arrival;
	}
	pmc_hw_unlock(&gpu->hw, flags);
}

static void read_group(struct pmc_gpu *gpu, struct pmc_perf_group *group, u64 arrival)
{
	struct pmc_event *event;
	struct pmc_reading reading;
	unsigned long flags;

	if (!READ_ONCE(gpu->hw.counting))
		return;

	pmc_reading_begin(&gpu->hw, &reading, arrival, false);
	flags = pmc_hw_lock(&gpu->hw);
	pmc_for_each_event(event, group)
		pmc_reading_add(&gpu->hw, &reading, &event->claim.counters);
	pmc_hw_unlock(&gpu->hw, flags);

	pmc_reading_run(&gpu->hw, &reading);
}

/* Returns the time covered since the sample before: the least of any event. */
static u64 publish(struct pmc_gpu *gpu, struct pmc_perf_group *group, struct pmc_sample *sample)
{
	unsigned long flags = pmc_hw_lock(&gpu->hw);
	u64 first = U64_MAX, last = 0, covered = U64_MAX;
	struct pmc_event *event;
	bool all_read = true;

	pmc_for_each_event(event, group) {
		struct pmc_harvest harvest;

		all_read &= pmc_window_advance(&event->claim, 0);
		first = min(first, event->claim.window.first);
		last = max(last, event->claim.window.last);

		harvest = pmc_window_harvest(&event->claim);
		if (group->baseline_at) {
			local64_add(harvest.count, &event->perf->count);
			sample->gaps |= harvest.gaps;
		} else {
			sample->gaps |= event->claim.window.harvest.gaps;
		}
		covered = min(covered, harvest.covered);
		sample->values[sample->n_values++] = local64_read(&event->perf->count);
	}

	sample->rings_ran = group->baseline_at && gpu->hw.rings_ran >= group->sampled_at;
	if (!all_read) {
		first = pmc_stamp(&gpu->hw);
		last = first;
	}
	pmc_hw_unlock(&gpu->hw, flags);

	sample->latch_first = max(first, group->sampled_at);
	sample->latch_last = max(last, sample->latch_first);
	return covered;
}

static void account_time(struct pmc_perf_group *group, struct pmc_sample *sample, u64 covered)
{
	u64 interval = sample->latch_first - group->sampled_at;

	if (!group->baseline_at)
		group->baseline_at = sample->latch_first;
	else if (!sample->gaps)
		group->covered += interval;
	else if (interval)
		group->covered += min(covered, interval - 1);

	group->sampled_at = sample->latch_first;
	sample->elapsed = group->sampled_at - group->baseline_at;
	sample->covered = group->covered;
}

static int sample_group(struct pmc_perf_group *group, struct pmc_sample *sample)
{
	struct pmc_gpu *gpu = group->gpu;
	unsigned long flags;
	u64 arrival;
	int err = 0;

	/* Any later latch serves us, so requests that queue up here can share one reading. */
	flags = pmc_hw_lock(&gpu->hw);
	gpu->hw.stats[AMDGPU_PMC_STAT_SAMPLES]++;
	arrival = gpu->hw.stamp;
	pmc_hw_unlock(&gpu->hw, flags);

	if (mutex_lock_killable(&gpu->hw.mutex))
		return -EINTR;

	*sample = (struct pmc_sample){ .gpu = gpu->hw.id };
	sample->values = kvmalloc_array(group->base.n_claims, sizeof(u64), GFP_KERNEL);
	if (!sample->values) {
		err = -ENOMEM;
		goto out_unlock;
	}

	if (!group->baseline_at)
		switch_on(gpu, group, arrival);
	pmc_sched_place(&gpu->sched, &group->base);
	read_group(gpu, group, arrival);
	account_time(group, sample, publish(gpu, group, sample));
	sample->state = pmc_gpu_state(gpu);

out_unlock:
	mutex_unlock(&gpu->hw.mutex);
	return err;
}

/* Holding the descriptor is the permission, as it is for read(). */
int pmc_sample_take(unsigned int fd, struct pmc_sample *sample)
{
	struct file *file = fget(fd);
	struct pmc_perf_group *group;
	int err;

	if (!file)
		return -EBADF;

	group = pmc_leaders_find(file);
	err = group ? sample_group(group, sample) : -EBADF;
	fput(file);
	return err;
}
