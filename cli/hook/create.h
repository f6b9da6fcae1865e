/* SPDX-License-Identifier: GPL-2.0 */
/* The ways in which a program gets a queue, and gives it back. */
#ifndef PMCCTL_HOOK_CREATE_H
#define PMCCTL_HOOK_CREATE_H

#include "link.h"

/* Takes the places of those functions in the runtime's table. */
void create_install(enum hook_mode mode);

#endif /* PMCCTL_HOOK_CREATE_H */
