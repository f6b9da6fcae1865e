/* SPDX-License-Identifier: GPL-2.0 */
/* Writes the saved profile that analysis/saved.h reads: a row for each dispatch. */
#ifndef PMCCTL_SAVE_H
#define PMCCTL_SAVE_H

#include "analysis/study.h"
#include "output.h"

struct save;

/* @pattern is as for output_open().  The study's parts must have all their columns. */
struct save *save_open(const char *pattern, const struct study *study);
/* Once this returns, the row would survive pmcctl's death. */
int save_put(struct save *save, const struct result *result);
/*
 * Ends the file with a row that has the @marks of the whole run, and frees @save.  If there
 * was no other row, a file that had the name stays as it was, unless the run was @complete.
 */
int save_close(struct save *save, __u32 marks, bool complete);

#endif /* PMCCTL_SAVE_H */
