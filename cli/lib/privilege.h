/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A site may give pmcctl file capabilities, so that users can count and do nothing
 * else.  They are in effect only between privilege_raise() and privilege_lower():
 * specs, output files and whatever the environment names are opened as the user.
 * Without file capabilities these functions change nothing.
 */
#ifndef PMCCTL_PRIVILEGE_H
#define PMCCTL_PRIVILEGE_H

#include "util.h"

/* Call it first, with main()'s own arguments.  Refuses to run set-user-ID or set-group-ID. */
int privilege_init(int argc, char **argv);

/* Whether pmcctl has capabilities that its user lacks. */
bool privilege_is_lent(void);

/* These keep errno, and do not nest. */
void privilege_raise(void);
void privilege_lower(void);

/* Before exec: gives them up for good, and brings back the environment as the user had it. */
void privilege_leave(void);

#endif /* PMCCTL_PRIVILEGE_H */
