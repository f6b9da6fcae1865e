/* SPDX-License-Identifier: GPL-2.0 */
/* The command.  It starts with the limits, signals and privileges that the user has. */
#ifndef PMCCTL_CHILD_H
#define PMCCTL_CHILD_H

#include "signals.h"

struct child {
	pid_t pid;		/* 0 unless it runs */
	int status;		/* afterwards: an exit status, as a shell would give it */
	int signal;		/* afterwards: what ended it, or 0 */

	/* Private. */
	char others[512];	/* the children that pmcctl had before it, each between blanks */
};

/*
 * Runs @argv, with @variables added to its environment.  They are NAME=VALUE and end
 * in NULL, or are NULL.  After a failure the status is 127 for a command that was not
 * found, and 126 for one that could not be run.
 */
int child_start(struct child *child, char * const *argv, char * const *variables);

/* Collects the command if it has ended.  Never waits.  Returns whether any child is left. */
bool child_reap(struct child *child);

/* Whether the command, or any process that it has started, still runs. */
bool child_has_survivors(struct child *child);

/* Whether @pid is a descendant of pmcctl.  One whose parent has ended still is. */
bool child_is_descendant(pid_t pid);

/* Lifts pmcctl's own limit on descriptors as far as it goes, and returns that. */
unsigned long child_raise_file_limit(void);

#endif /* PMCCTL_CHILD_H */
