/* SPDX-License-Identifier: GPL-2.0 */
/* The one loop in which pmcctl waits.  Call signals_catch() first. */
#ifndef PMCCTL_WAIT_H
#define PMCCTL_WAIT_H

#include "child.h"
#include "clock.h"

#define WAIT_FOR_EVER	(~0ULL)
#define WAIT_TICK_MS	100

/* Work to do meanwhile: serve() is called when @fd is readable, and at least every tick. */
struct waiter {
	int fd;				/* or -1 */
	void (*serve)(void *data);
	void *data;
};

/* In all of these, @waiter may be NULL. */

/*
 * Returns true at @deadline, and false if the wait was cut short.  Without a @child, a
 * signal that asks pmcctl to stop does that.  With one, the child's end does, or its
 * having outlived such a signal by three seconds.
 */
bool wait_until(__u64 deadline, const struct waiter *waiter, struct child *child);

/* Gives what the command left running half a second to end.  Returns whether it did. */
bool wait_for_survivors(struct child *child, const struct waiter *waiter);

/* Waits until the command ends, or has been told to stop twice.  Returns an exit status. */
int wait_for_child(struct child *child, const struct waiter *waiter);

#endif /* PMCCTL_WAIT_H */
