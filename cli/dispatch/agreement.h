/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Whether the passes of a run had the same dispatches.  Values of different passes can be
 * combined only if they did.  Threads and ranks dispatch in any order, so passes are
 * compared by how many dispatches and work-items each kernel had on each device.
 */
#ifndef PMCCTL_AGREEMENT_H
#define PMCCTL_AGREEMENT_H

#include "row.h"

/* Start from { }. */
struct agreement {
	bool rotates;		/* passes share one run, so they are meant to differ */
	struct pool pool;
	struct map by_key;
	struct kernel_tally **tallies;
	unsigned int n_tallies;
};

/* Marks @row if its kernel has now run more than it did in an earlier pass. */
void agreement_add(struct agreement *agreement, struct row *row);

/* Warns of kernels that differ, and gives @sink that mark and @ending for each kernel. */
int agreement_end_pass(struct agreement *agreement, unsigned int pass, const struct marks *ending,
		       struct row_sink *sink);

void agreement_free(struct agreement *agreement);

/* For a rotation: the pass of the next dispatch of @row's kernel on its device. */
unsigned int agreement_next_pass(struct agreement *agreement, const struct row *row);
/* Warns of kernels that had too few dispatches to go through all passes. */
void agreement_warn_of_short_rotations(const struct agreement *agreement);

#endif /* PMCCTL_AGREEMENT_H */
