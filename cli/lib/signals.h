/* SPDX-License-Identifier: GPL-2.0 */
/* Signals as something to poll, so that an interrupted run can still write its results. */
#ifndef PMCCTL_SIGNALS_H
#define PMCCTL_SIGNALS_H

#include <sys/signalfd.h>

#include "util.h"

/*
 * From now on HUP, INT, QUIT, TERM, CHLD and WINCH make the returned descriptor
 * readable, and a closed pipe is a write error.  What was ignored stays ignored.
 * Later calls return the same descriptor.
 */
int signals_catch(void);

/* Never waits.  False if no signal is pending. */
bool signals_next(struct signalfd_siginfo *info);
/* The first signal that signals_next() saw and that asks pmcctl to stop, or 0. */
int signals_stop(void);
bool signals_is_stop(int signal);

/* Before exec: puts the mask and the actions back as pmcctl found them. */
void signals_restore(void);

#endif /* PMCCTL_SIGNALS_H */
