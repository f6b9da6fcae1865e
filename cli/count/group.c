// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <math.h>
#include <string.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include <linux/perf_event.h>

#include "group.h"
#include "lib/child.h"
#include "lib/privilege.h"

/* The values come by netlink, so perf's 16 KiB limit on a group's read() does not apply. */
#define PART_EVENTS	AMDGPU_PMC_MAX_GROUP

static const struct {
	__u32 gap;
	const char *cause;
} causes[] = {
	{ AMDGPU_PMC_GAP_RESET, "the GPU was reset" },
	{ AMDGPU_PMC_GAP_SUSPEND, "the GPU was suspended" },
	{ AMDGPU_PMC_GAP_UNBOUND, "amdgpu was unbound" },
	{ AMDGPU_PMC_GAP_PARTITION, "the partition mode changed" },
	{ AMDGPU_PMC_GAP_PAUSE, "counting was paused" },
	{ AMDGPU_PMC_GAP_FOREIGN, "another profiler had the counters" },
	{ AMDGPU_PMC_GAP_FAULT, "the GPU gave impossible values" },
	{ AMDGPU_PMC_GAP_SLOTS, "other clients had the slots" },
	{ AMDGPU_PMC_GAP_REPROGRAM, "counters were set up for another client" },
	{ AMDGPU_PMC_GAP_LOCK, "amdgpu held its locks" },
};

__u64 group_now(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * 1000000000ULL + now.tv_nsec;
}

/* The leader is never enabled, so perf has nothing to schedule as siblings join. */
static int open_event(const struct gpu *gpu, const struct plan_event *event,
		      enum amdgpu_pmc_class class, int leader)
{
	struct perf_event_attr attr = {
		.type = gpu->pmu_type,
		.size = sizeof(attr),
		.config = event->config | AMDGPU_PMC_FIELD(ON_REQUEST, 1) |
			  AMDGPU_PMC_FIELD(BACKGROUND, class == AMDGPU_PMC_CLASS_BACKGROUND),
		.config1 = event->config1,
		.config2 = event->config2,
		.disabled = leader < 0,
		.pinned = leader < 0 && class == AMDGPU_PMC_CLASS_PINNED,
	};

	return syscall(SYS_perf_event_open, &attr, -1, gpu->pmu_cpu, leader, PERF_FLAG_FD_CLOEXEC);
}

int group_open(struct group **result, const struct gpu *gpu, const struct plan_event *events,
	       unsigned int n, enum amdgpu_pmc_class class)
{
	struct group *group = xcalloc(1, sizeof(*group));
	int err = 0;

	group->counts = xcalloc(n + 1, sizeof(*group->counts));
	group->totals = xcalloc(n + 1, sizeof(*group->totals));
	group->fds = xcalloc(n + 1, sizeof(*group->fds));
	group->parts = xcalloc(n / PART_EVENTS + 1, sizeof(*group->parts));

	child_raise_file_limit();
	privilege_raise();
	for (unsigned int i = 0; i < n && !err; i++) {
		int leader = i % PART_EVENTS ? group->fds[i - i % PART_EVENTS] : -1;

		group->fds[i] = open_event(gpu, &events[i], class, leader);
		if (group->fds[i] < 0)
			err = -errno;
		else
			group->n_events++;
	}
	privilege_lower();

	if (err)
		group_close(group);
	*result = err ? NULL : group;
	return err;
}

void group_close(struct group *group)
{
	if (!group)
		return;
	/* Leaders last: perf makes a group of each sibling that outlives its leader. */
	while (group->n_events)
		close(group->fds[--group->n_events]);
	free(group->counts);
	free(group->totals);
	free(group->fds);
	free(group->parts);
	free(group);
}

/* The group's times are those of its first part, less the most that any part lost. */
static int sample_part(struct group *group, struct client *client, unsigned int first)
{
	unsigned int n = MIN(group->n_events - first, PART_EVENTS);
	struct sample *before = &group->parts[first / PART_EVENTS], now;
	__u64 covered;
	int err;

	err = client_sample(client, group->fds[first], &now, group->counts + first, n);
	if (err)
		return err;

	for (unsigned int i = first; i < first + n; i++) {
		group->counts[i] -= group->totals[i];
		group->totals[i] += group->counts[i];
	}

	covered = now.covered - before->covered;
	if (!first) {
		group->elapsed = now.elapsed - before->elapsed;
		group->covered = covered;
		group->gaps = 0;
		group->latched = now.latch_first;
	} else if (now.gaps) {
		group->covered = MIN(group->covered, covered);
	}
	group->gaps |= now.gaps;
	group->state = now.state;
	group->latched_last = now.latch_last;
	*before = now;
	return 0;
}

int group_sample(struct group *group, struct client *client)
{
	int err = 0;

	if (!group->n_events) {
		__u64 now = group_now();

		group->elapsed = group->latched ? now - group->latched : 0;
		group->covered = group->elapsed;
		group->latched = now;
	}
	for (unsigned int first = 0; first < group->n_events && !err; first += PART_EVENTS)
		err = sample_part(group, client, first);
	return err;
}

bool group_has_counted(const struct group *group)
{
	return group->covered || (!group->gaps && !group->elapsed);
}

const char *group_note(const struct group *group, char note[GROUP_NOTE_SIZE])
{
	const char *separator = group_has_counted(group) ? ", as" : ":";
	size_t len;

	if (!group->gaps && group->covered == group->elapsed)
		return NULL;

	if (group_has_counted(group)) {
		/* Rounded down, so that a short gap does not read as 100%. */
		double permille = floor(1000.0 * group->covered / group->elapsed);

		len = sprintf(note, "partial: %.1f%% of the time was counted", MIN(permille, 999) / 10);
	} else {
		len = sprintf(note, "not counted");
	}

	for (size_t i = 0; i < ARRAY_SIZE(causes) && len < GROUP_NOTE_SIZE; i++) {
		if (!(group->gaps & causes[i].gap))
			continue;
		len += snprintf(note + len, GROUP_NOTE_SIZE - len, "%s %s", separator, causes[i].cause);
		separator = " and";
	}
	return note;
}
