/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What a run does inside the programs that it starts: through the hook, it opts their
 * queues in and, per kernel, counts each dispatch.  Each pass goes like this:
 *
 *	session_begin_pass()
 *	child_start() with session_variables(), and wait with session_waiter()
 *	session_end_pass()
 */
#ifndef PMCCTL_SESSION_H
#define PMCCTL_SESSION_H

#include "choice.h"
#include "count/meters.h"

struct session;

/* Refuses devices on which dispatches cannot be counted. */
int session_check_per_kernel(const struct meters *meters);

/* With a @sink, the run is per kernel.  All must outlive the session. */
struct session *session_new(struct meters *meters, struct row_sink *sink,
			    const struct dispatch_choice *choice);
void session_free(struct session *session);

/* Passes count from 0. */
int session_begin_pass(struct session *session, unsigned int pass);
/*
 * May still read the meters.  @ending has the marks for how the command ended.  Fails if
 * the rows are not all that was asked for.
 */
int session_end_pass(struct session *session, const struct marks *ending);

char * const *session_variables(const struct session *session);
/* Failures in it are kept for session_end_pass(), and the command runs on. */
struct waiter session_waiter(struct session *session);

#endif /* PMCCTL_SESSION_H */
