/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Signals, caught so that an interrupted run can still write its results.
 *
 * HUP, INT, QUIT and TERM ask pmcctl to stop, and go on to the command if one runs.
 * USR1, USR2, XCPU and URG are how schedulers warn a job.  They only go on to the
 * command; without one, all but URG ask pmcctl to stop.  What was ignored stays ignored.
 */
#ifndef PMCCTL_SIGNALS_H
#define PMCCTL_SIGNALS_H

#include <sys/types.h>

#include "util.h"

/* As a shell reports a command that a signal ended. */
#define EXIT_SIGNAL(signal)	(128 + (signal))

/*
 * Starts catching signals, and makes a closed pipe a write error.  Returns an eventfd
 * that each signal makes readable, CHLD too.  Later calls return the same one.
 */
int signals_catch(void);

/* The first signal that asked pmcctl to stop, or 0. */
int signals_stop(void);
/* How many such signals pmcctl has had to pass on to a command. */
unsigned int signals_forwarded(void);
/* When pmcctl was last continued after being stopped, or 0. */
__u64 signals_continued(void);

/*
 * Once pmcctl is asked to stop, a system call that blocks, such as a write to a pipe
 * that nobody reads, fails with EINTR.  That begins two seconds after the signal, or
 * after the last call to this function.
 */
void signals_postpone_alarm(void);

/*
 * fork() for the command.  The child has the signal actions that pmcctl was started
 * with, and signals go on to it until signals_forget_command().  Fails with EINTR if
 * pmcctl has been asked to stop.
 */
pid_t signals_fork_command(void);
void signals_forget_command(void);

#endif /* PMCCTL_SIGNALS_H */
