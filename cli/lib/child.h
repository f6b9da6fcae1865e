/* SPDX-License-Identifier: GPL-2.0 */
/* The command.  It starts with the limits, signals and privileges that the user has. */
#ifndef PMCCTL_CHILD_H
#define PMCCTL_CHILD_H

#include <sys/types.h>

#include "util.h"

struct session;

/* As a shell reports a command that a signal ended. */
#define EXIT_SIGNAL(signal)	(128 + (signal))

struct child {
	pid_t pid;		/* 0 unless it runs */
	int status;		/* afterwards: an exit status, as a shell would give it */
	int signal;		/* afterwards: what ended it, or 0 */
};

/*
 * Runs @argv with the variables of @session, which may be NULL, in its environment.
 * If that fails, the status is 127 for a command that was not found, or else 126.
 */
int child_start(struct child *child, char * const *argv, const struct session *session);

/*
 * Call it when the descriptor of signals_catch() is readable.  Passes on the signals
 * that the command did not get itself, and returns whether it still runs.
 */
bool child_tend(struct child *child);

/* Serves @session, which may be NULL, until the command ends.  Returns its status. */
int child_wait(struct child *child, struct session *session);

/* Lifts pmcctl's own limit on descriptors as far as it goes, and returns that. */
unsigned long child_raise_file_limit(void);

#endif /* PMCCTL_CHILD_H */
