// SPDX-License-Identifier: GPL-2.0
#include <poll.h>

#include "count/group.h"
#include "dispatch/session.h"
#include "signals.h"
#include "text.h"
#include "wait.h"

#define PACE_MAX_SECONDS	(366 * 24 * 3600ULL)

int pace_parse_interval(const char *command, const char *text, __u64 *interval)
{
	if (!text_to_u64(text, PACE_MAX_SECONDS * 1000, interval) || !*interval)
		return diag_usage(command, "-I takes whole milliseconds, from 1 to a year, not \"%s\"",
				  text);
	*interval *= NSEC_PER_MSEC;
	return 0;
}

int pace_parse_duration(const char *command, const char *text, __u64 *duration)
{
	char *end;
	double seconds = strtod(text, &end);

	if (*end || !(seconds >= 0.001 && seconds <= PACE_MAX_SECONDS))
		return diag_usage(command, "--duration takes seconds, from 0.001 to a year, not \"%s\"",
				  text);
	*duration = (__u64)(seconds * 1000 + 0.5) * NSEC_PER_MSEC;
	return 0;
}

__u64 pace_next(__u64 start, __u64 interval)
{
	return start + ((group_now() - start) / interval + 1) * interval;
}

bool pace_wait(__u64 deadline, struct session *session, struct child *child)
{
	struct pollfd fds[] = {
		{ .fd = signals_catch(), .events = POLLIN },
		{ .fd = session ? session_fd(session) : -1, .events = POLLIN },
	};
	struct child none = { };

	do {
		__u64 left = deadline - MIN(group_now(), deadline);
		struct timespec timeout = { .tv_nsec = MIN(left, COVERAGE_LOOK_MS * NSEC_PER_MSEC) };

		ppoll(fds, ARRAY_SIZE(fds), &timeout, NULL);
		if (session)
			session_serve(session);
		if (fds[0].revents)
			child_tend(child ?: &none);
		if (child ? !child->pid : signals_stop())
			return false;
	} while (group_now() < deadline);
	return true;
}
