/* SPDX-License-Identifier: GPL-2.0 */
/* perf events and groups, opened by the names in sysfs.  Errors are negative errno values. */
#ifndef KMOD_TEST_EVENT_H
#define KMOD_TEST_EVENT_H

#include <linux/perf_event.h>

#include "util.h"

#define PMU_DIR		"/sys/bus/event_source/devices"
#define GROUP_MAX	1024

struct event {
	struct perf_event_attr attr;
	int cpu;
};

/*
 * Looks up "amdgpu_tcc_0/miss,inst=73/" as perf does; a final D pins it.
 * -ENOENT: no such PMU, alias or field.  -ERANGE: a value is too wide.
 * -EDOM: the alias demands a field that was not given.
 */
__printf(2, 3) int event_parse(struct event *event, const char *fmt, ...);

/* A PERF_COUNT_SW_* event on the CPU of @pmu. */
struct event event_software(const char *pmu, unsigned int config);

/* Opens it CPU-wide, exactly as it stands, and returns the descriptor. */
int event_open(const struct event *event, int leader);

/* Starts as all zeros.  The leader is opened disabled, and read with its times. */
struct group {
	unsigned int n;
	int fd[GROUP_MAX];
	/* As of the last group_read(). */
	uint64_t enabled, running;
	uint64_t value[GROUP_MAX];
};

int group_add_event(struct group *group, const struct event *event);
/* event_parse(), then group_add_event(). */
__printf(2, 3) int group_add(struct group *group, const char *fmt, ...);
int group_enable(struct group *group);
int group_disable(struct group *group);
int group_read(struct group *group);
/* Disables and then reads, as perf stat does. */
int group_stop(struct group *group);
void group_close(struct group *group);

/* The time that the counts did not cover, as of the last group_read(). */
static inline uint64_t group_lost(const struct group *group)
{
	return group->enabled - group->running;
}

#endif
