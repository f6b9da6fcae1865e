/* SPDX-License-Identifier: GPL-2.0 */
/* A per-kernel run: chooses the dispatches that the hook reports, and counts each. */
#ifndef PMCCTL_DISPATCHES_H
#define PMCCTL_DISPATCHES_H

#include "server.h"
#include "session.h"

struct dispatches;

struct dispatches *dispatches_new(const struct session_setup *setup);
int dispatches_close(struct dispatches *dispatches, bool complete);

/* Gives the handler for the pass's server. */
struct server_handler dispatches_begin_pass(struct dispatches *dispatches, unsigned int pass,
					    struct coverage *coverage);
/* After that server is freed.  Says what the user should know about the rows. */
int dispatches_end_pass(struct dispatches *dispatches, bool quietly);

#endif /* PMCCTL_DISPATCHES_H */
