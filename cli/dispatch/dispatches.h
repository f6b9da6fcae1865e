/* SPDX-License-Identifier: GPL-2.0 */
/* A per-kernel run: chooses the dispatches that the hook reports, and counts each. */
#ifndef PMCCTL_DISPATCHES_H
#define PMCCTL_DISPATCHES_H

#include "count/meters.h"
#include "row.h"
#include "server.h"

struct dispatches;

struct dispatches *dispatches_new(struct meters *meters, struct row_sink *sink,
				  const struct dispatch_choice *choice);
void dispatches_free(struct dispatches *dispatches);

/* Gives the handler for the pass's server. */
struct server_handler dispatches_begin_pass(struct dispatches *dispatches, unsigned int pass);
/* After that server is freed.  Says what the user should know about the rows. */
int dispatches_end_pass(struct dispatches *dispatches, const struct marks *ending, bool quietly);

#endif /* PMCCTL_DISPATCHES_H */
