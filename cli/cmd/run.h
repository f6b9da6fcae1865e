/* SPDX-License-Identifier: GPL-2.0 */
/* Counting a command, or a stretch of time, once for each pass. */
#ifndef PMCCTL_RUN_H
#define PMCCTL_RUN_H

#include "dispatch/session.h"
#include "filter_options.h"
#include "output/output.h"

#define RUN_DEFAULT_WAIT	60	/* seconds */

/* Times are nanoseconds. */
struct run {
	struct meters meters;		/* open */
	char **command;			/* or else NULL, and a duration */
	__u64 duration, interval;	/* 0 if not given */
	__u64 patience;			/* for slots that others hold */
	struct dispatch_choice choice;	/* per kernel */

	/* One of these takes the results.  The caller closes it. */
	struct output *output;
	struct row_sink *sink;		/* per kernel */

	/* Private. */
	struct session session;
	struct child child;
	bool broken;			/* a sample or a write failed, and has been reported */
};

#define RUN_OPTIONS(run)								\
	OPT_SECONDS("wait", &(run)->patience, 0,					\
		    "Wait up to S seconds for counters that others hold; by default 60"),	\
	FILTER_OPTIONS(&(run)->choice),							\
	OPT_COMMAND(&(run)->command)

/* Both return an exit status. */
int run_passes(struct run *run);
/*
 * Call it last, when the results are closed.  A command that was told to stop may still be
 * running, and a scheduler would kill it once pmcctl had ended, so this waits for it.
 */
int run_finish(struct run *run, int status);

#endif /* PMCCTL_RUN_H */
