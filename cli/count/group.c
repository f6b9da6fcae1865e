// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <linux/perf_event.h>

#include "group.h"
#include "lib/child.h"
#include "lib/privilege.h"

/* The values come by netlink, so perf's 16 KiB limit on a group's read() does not apply. */
#define CHUNK_EVENTS	AMDGPU_PMC_MAX_GROUP

struct member {
	int fd;
	unsigned int block, flags;
	__u64 total;		/* since the first sample */
};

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

	group->reading.counts = xcalloc(n + 1, sizeof(*group->reading.counts));
	group->members = xcalloc(n + 1, sizeof(*group->members));
	group->chunks = xcalloc(n / CHUNK_EVENTS + 1, sizeof(*group->chunks));

	child_raise_file_limit();
	privilege_raise();
	for (unsigned int i = 0; i < n && !err; i++) {
		int leader = i % CHUNK_EVENTS ? group->members[i - i % CHUNK_EVENTS].fd : -1;

		group->members[i] = (struct member){
			.fd = open_event(gpu, &events[i], class, leader),
			.block = PLAN_FIELD(BLOCK, events[i].config),
			.flags = events[i].flags,
		};
		if (group->members[i].fd < 0)
			err = -errno;
		else
			group->reading.n++;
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
	while (group->reading.n)
		close(group->members[--group->reading.n].fd);
	free(group->reading.counts);
	free(group->members);
	free(group->chunks);
	free(group);
}

/* The group's times are those of its first chunk, less the most that any chunk lost. */
static int sample_chunk(struct group *group, struct netlink *netlink, unsigned int first)
{
	struct sample *before = &group->chunks[first / CHUNK_EVENTS], now;
	struct reading *reading = &group->reading;
	unsigned int n = MIN(reading->n - first, CHUNK_EVENTS);
	__u64 covered;
	int err;

	err = netlink_sample(netlink, group->members[first].fd, &now, reading->counts + first, n);
	if (err)
		return err;

	for (unsigned int i = first; i < first + n; i++) {
		reading->counts[i] -= group->members[i].total;
		group->members[i].total += reading->counts[i];
	}

	covered = now.covered - before->covered;
	if (!first) {
		reading->elapsed = now.elapsed - before->elapsed;
		reading->covered = covered;
		group->latched = now.latch_first;
	} else if (now.gaps) {
		reading->covered = MIN(reading->covered, covered);
	}
	reading->marks.gaps |= now.gaps;
	group->rings_ran = now.rings_ran || (first && group->rings_ran);
	group->state = now.state;
	group->latched_last = now.latch_last;
	*before = now;
	return 0;
}

static void group_mark(struct group *group)
{
	struct reading *reading = &group->reading;
	__u64 doubted = 0, counted = 0;

	if (reading->marks.gaps || reading->covered != reading->elapsed)
		reading->marks.flags |= reading->covered ? MARK_PARTIAL : MARK_UNCOUNTED;

	for_each(m, group->members, reading->n) {
		if (m->flags & PLAN_NEEDS_PACKET)
			doubted |= 1ULL << m->block;
		if (m->total)
			counted |= 1ULL << m->block;
		group->saw_waves |= m->total && m->flags & PLAN_GATED;
	}
	reading->silent = doubted & ~counted;
}

int group_sample(struct group *group, struct netlink *netlink)
{
	struct reading *reading = &group->reading;
	int err = 0;

	reading->marks = (struct marks){ };
	if (!reading->n) {
		__u64 now = clock_now();

		reading->elapsed = group->latched ? now - group->latched : 0;
		reading->covered = reading->elapsed;
		group->latched = now;
	}
	for (unsigned int first = 0; first < reading->n && !err; first += CHUNK_EVENTS)
		err = sample_chunk(group, netlink, first);
	reading->seconds = reading->covered / NSEC_PER_SEC;
	group_mark(group);
	return err;
}
