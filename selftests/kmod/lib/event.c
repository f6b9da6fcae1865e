// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "event.h"

struct parser {
	struct perf_event_attr *attr;
	const char *pmu;
	const char *typed;	/* the terms between the slashes */
};

/* format is a file of the format directory, as "config1:0-15". */
static int set_field(struct perf_event_attr *attr, const char *format, uint64_t value)
{
	unsigned int first, last;
	char word[8];
	int n;

	n = sscanf(format, "%7[^:]:%u-%u", word, &first, &last);
	if (n < 2)
		return -EPROTO;
	if (n == 2)
		last = first;
	if (value >> (last - first) > 1)
		return -ERANGE;

	if (!strcmp(word, "config"))
		attr->config |= value << first;
	else if (!strcmp(word, "config1"))
		attr->config1 |= value << first;
	else if (!strcmp(word, "config2"))
		attr->config2 |= value << first;
	else
		return -EPROTO;
	return 0;
}

static int parse_terms(const struct parser *p, const char *terms);

static int parse_term(const struct parser *p, char *value)
{
	const char *name = strsep(&value, "=");
	char text[256];

	if (value && !strcmp(value, "?")) {
		snprintf(text, sizeof(text), "%s=", name);
		return strstr(p->typed, text) ? 0 : -EDOM;
	}
	if (!file_read(text, sizeof(text), PMU_DIR "/%s/format/%s", p->pmu, name))
		return set_field(p->attr, text, value ? strtoull(value, NULL, 0) : 1);
	if (!value && !file_read(text, sizeof(text), PMU_DIR "/%s/events/%s", p->pmu, name))
		return parse_terms(p, text);
	return -ENOENT;
}

static int parse_terms(const struct parser *p, const char *terms)
{
	char copy[256], *rest = copy;
	int err = 0;

	snprintf(copy, sizeof(copy), "%s", terms);
	while (rest && *rest && !err)
		err = parse_term(p, strsep(&rest, ","));
	return err;
}

int event_parse(struct event *event, const char *fmt, ...)
{
	struct parser p = { .attr = &event->attr };
	char spec[256], *rest = spec;
	long type, cpu;

	format_args(spec, fmt);
	p.pmu = strsep(&rest, "/");
	p.typed = strsep(&rest, "/");
	if (!rest)
		return -EPROTO;

	type = file_read_long(PMU_DIR "/%s/type", p.pmu);
	cpu = file_read_long(PMU_DIR "/%s/cpumask", p.pmu);
	if (type < 0 || cpu < 0)
		return -ENOENT;

	*event = (struct event){
		.attr = { .size = sizeof(event->attr), .type = type, .pinned = *rest == 'D' },
		.cpu = cpu,
	};
	return parse_terms(&p, p.typed);
}

struct event event_software(const char *pmu, unsigned int config)
{
	return (struct event){
		.attr = { .size = sizeof(struct perf_event_attr), .type = PERF_TYPE_SOFTWARE,
			  .config = config },
		.cpu = file_read_long(PMU_DIR "/%s/cpumask", pmu),
	};
}

int event_open(const struct event *event, int leader)
{
	int fd = syscall(SYS_perf_event_open, &event->attr, -1, event->cpu, leader,
			 PERF_FLAG_FD_CLOEXEC);

	return fd < 0 ? -errno : fd;
}

int group_add_event(struct group *group, const struct event *event)
{
	struct event member = *event;
	int fd;

	if (group->n == GROUP_MAX)
		return -EMFILE;

	member.attr.disabled = !group->n;
	member.attr.pinned &= !group->n;
	member.attr.read_format = PERF_FORMAT_GROUP | PERF_FORMAT_TOTAL_TIME_ENABLED |
				  PERF_FORMAT_TOTAL_TIME_RUNNING;
	fd = event_open(&member, group->n ? group->fd[0] : -1);
	if (fd < 0)
		return fd;
	group->fd[group->n++] = fd;
	return 0;
}

int group_add(struct group *group, const char *fmt, ...)
{
	struct event event;
	char spec[256];

	format_args(spec, fmt);
	return event_parse(&event, "%s", spec) ?: group_add_event(group, &event);
}

static int group_ioctl(struct group *group, unsigned long request)
{
	if (!group->n)
		return -EBADF;
	return ioctl(group->fd[0], request, 0) ? -errno : 0;
}

int group_enable(struct group *group)
{
	return group_ioctl(group, PERF_EVENT_IOC_ENABLE);
}

int group_disable(struct group *group)
{
	return group_ioctl(group, PERF_EVENT_IOC_DISABLE);
}

int group_read(struct group *group)
{
	struct {
		uint64_t n, enabled, running;
		uint64_t value[GROUP_MAX];
	} data;
	ssize_t size;

	if (!group->n)
		return -EBADF;
	size = read(group->fd[0], &data, sizeof(data));
	if (size < 0)
		return -errno;
	if (!size || data.n != group->n)
		return -ENODATA;

	group->enabled = data.enabled;
	group->running = data.running;
	memcpy(group->value, data.value, data.n * sizeof(data.value[0]));
	return 0;
}

int group_stop(struct group *group)
{
	return group_disable(group) ?: group_read(group);
}

void group_close(struct group *group)
{
	/* Leader last, or perf makes each sibling a group of its own. */
	while (group->n)
		close(group->fd[--group->n]);
}
