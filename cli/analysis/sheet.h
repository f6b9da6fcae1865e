/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A file of rows with named cells: CSV as tools and spreadsheets write it, or a JSON list
 * of flat objects.  Only one row is in memory at a time.
 */
#ifndef PMCCTL_SHEET_H
#define PMCCTL_SHEET_H

#include <stdio.h>

#include "lib/diag.h"

#define SHEET_MAX_ROW_BYTES	(4 << 20)
#define SHEET_MAX_COLUMNS	65536
#define SHEET_MAX_TITLE_LINES	50

struct sheet {
	struct place at;		/* of the row */
	const char **names;		/* in JSON, later rows may add some */
	const char **cells;		/* one for each name; "" if the row has none */
	unsigned int n;
	char separator;			/* 0 for JSON */
	bool cut;			/* the file ended inside a row, which was left out */
	bool unended;			/* the file ends with this row's last cell */

	struct sheet_state *state;	/* private */
};

/*
 * In CSV, the header is the first line with a name that @is_key accepts.  @key says what
 * such a column holds, for the message if there is none.  The caller closes @file.
 */
int sheet_open(struct sheet *sheet, FILE *file, const char *path,
	       bool (*is_key)(const char *name), const char *key);
/* Returns 1 with a row, 0 at the end, or -1. */
int sheet_next(struct sheet *sheet);
/* Call it even if sheet_open() failed. */
void sheet_close(struct sheet *sheet);

/* Whether @name is one of the blank-separated @names, ignoring case and punctuation. */
bool sheet_name_is(const char *name, const char *names);

/*
 * Cell @i as a number, whichever marks group its digits and start its
 * fraction.  An empty cell, or one that says "None" or the like, gives NaN.  @rounded may be
 * NULL, and says whether a spreadsheet cut the number to a few digits.
 */
int sheet_number(struct sheet *sheet, unsigned int i, long double *value, bool *rounded);

#endif /* PMCCTL_SHEET_H */
