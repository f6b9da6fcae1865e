/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Connections to pmcctl.  Once one fails, all do, and the program runs on
 * uncounted.  A forked child has none: its parent's ROCm does not work there.
 */
#ifndef PMCCTL_HOOK_LINK_H
#define PMCCTL_HOOK_LINK_H

#include <stdbool.h>

#include "lib/util.h"
#include "protocol.h"

struct link;

/* Opens the process's own link.  Returns an enum hook_mode, or -1. */
int link_start(void);
/* Another link, for requests that wait.  NULL if pmcctl has gone. */
struct link *link_open(void);
void link_stop(void);

bool link_is_up(void);
/* True in such a child, which has none of the hook's threads and may find its locks held. */
bool link_is_forked(void);

/* These return the reply, or -1.  Any thread may call; NULL is the process's link. */
long link_ask(struct link *link, enum hook_request_type type, const struct hook_dispatch *dispatch);
long link_name_kernel(const char *symbol, const char *demangled);

/* Whether pmcctl wants @dispatch counted. */
bool link_choose(const struct hook_dispatch *dispatch, struct hook_interest *interest);
void link_report_census(unsigned int queues);
/* For HOOK_FAILED and HOOK_UNSEEN. */
void link_report(enum hook_request_type type, const char *fmt, ...) __printf(2, 3);

#endif /* PMCCTL_HOOK_LINK_H */
