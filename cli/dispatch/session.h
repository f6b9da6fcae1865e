/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What a run does inside the programs that it starts: through the hook, it opts their
 * queues in and, per kernel, counts each dispatch.  Each pass goes like this:
 *
 *	session_begin_pass()
 *	child_start() with its variables, and wait with its waiter
 *	session_end_pass()
 */
#ifndef PMCCTL_SESSION_H
#define PMCCTL_SESSION_H

#include "choice.h"
#include "count/meters.h"

/* Set the first, and zero the rest. */
struct session {
	struct meters *meters;

	/* Of the pass.  A failure in the waiter is kept for its end, and the command runs on. */
	char **variables;
	struct waiter waiter;

	/* Private. */
	const struct dispatch_choice *choice;
	struct dispatches *dispatches;	/* if per kernel */
	struct server *server;		/* if this pass uses the hook */
};

/* Refuses devices on which dispatches cannot be counted. */
int session_check_per_kernel(const struct meters *meters);

/* Makes the run one per kernel.  Both must outlive the session. */
void session_count_dispatches(struct session *session, struct row_sink *sink,
			      const struct dispatch_choice *choice);
void session_release(struct session *session);

/* Passes count from 0. */
int session_begin_pass(struct session *session, unsigned int pass);
/*
 * May still read the meters.  @ending has the marks for how the command ended.  Fails if
 * the rows are not all that was asked for.
 */
int session_end_pass(struct session *session, const struct marks *ending);

#endif /* PMCCTL_SESSION_H */
