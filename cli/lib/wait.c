// SPDX-License-Identifier: GPL-2.0
#include <poll.h>
#include <sys/eventfd.h>

#include "wait.h"

#define STOP_GRACE_MS		3000
#define SURVIVOR_GRACE_MS	500

static void wait_once(__u64 deadline, const struct waiter *waiter, struct child *child)
{
	struct pollfd fds[] = {
		{ .fd = signals_catch(), .events = POLLIN },
		{ .fd = waiter ? waiter->fd : -1, .events = POLLIN },
	};
	__u64 left = deadline - MIN(clock_now(), deadline);
	struct timespec timeout = { .tv_nsec = MIN(left, WAIT_TICK_MS * NSEC_PER_MSEC) };
	eventfd_t signals;

	ppoll(fds, ARRAY_SIZE(fds), &timeout, NULL);
	signals_postpone_alarm();
	if (fds[0].revents)
		eventfd_read(fds[0].fd, &signals);
	if (child && (fds[0].revents || !fds[1].revents))
		child_reap(child);
	if (waiter)
		waiter->serve(waiter->data);
}

static bool grace_is_over(void)
{
	static __u64 end;

	if (!end && signals_forwarded())
		end = clock_now() + STOP_GRACE_MS * NSEC_PER_MSEC;
	return end && clock_now() >= end;
}

bool wait_until(__u64 deadline, const struct waiter *waiter, struct child *child)
{
	do {
		wait_once(deadline, waiter, child);
		if (child ? !child->pid || grace_is_over() : signals_stop())
			return false;
	} while (clock_now() < deadline);
	return true;
}

bool wait_for_survivors(struct child *child, const struct waiter *waiter)
{
	__u64 deadline = clock_now() + SURVIVOR_GRACE_MS * NSEC_PER_MSEC;

	while (child_has_survivors(child)) {
		if (signals_stop() || clock_now() >= deadline)
			return false;
		wait_once(deadline, waiter, child);
	}
	return true;
}

int wait_for_child(struct child *child, const struct waiter *waiter)
{
	while (child->pid && signals_forwarded() < 2)
		wait_once(WAIT_FOR_EVER, waiter, child);
	return child->pid ? EXIT_SIGNAL(signals_stop()) : child->status;
}
