/* SPDX-License-Identifier: GPL-2.0 */
/*
 * How many compute queues the hook knows the process to have, the runtime's own
 * included.  pmcctl compares that with KFD's list, and so finds those that the hook missed.
 */
#ifndef PMCCTL_HOOK_CENSUS_H
#define PMCCTL_HOOK_CENSUS_H

#include "hsa.h"

void census_start(void);
void census_stop(void);

/* A queue is counted before it is made, so that KFD's list is never ahead. */
void census_expect(void);
/* That queue has been made, or could not be if @queue is NULL. */
void census_settle(struct rocr_queue *queue);
/*
 * After hsa_amd_queue_create(), which announces each of the program's queues as if it
 * were the runtime's own.  A queue too many would hide one that the hook has missed.
 */
void census_disown(const struct rocr_queue *queue);
/* After any queue has been destroyed. */
void census_remove(struct rocr_queue *queue);

#endif /* PMCCTL_HOOK_CENSUS_H */
