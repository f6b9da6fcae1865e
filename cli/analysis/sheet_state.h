/* SPDX-License-Identifier: GPL-2.0 */
/* What the files behind sheet.h share. */
#ifndef PMCCTL_SHEET_STATE_H
#define PMCCTL_SHEET_STATE_H

#include <yaml.h>

#include "lib/alloc.h"
#include "lib/map.h"
#include "sheet.h"

struct sheet_state {
	FILE *file;
	struct pool pool;		/* for the names */
	char decimal_mark;		/* that a number has shown; or 0 */

	/* CSV. */
	char *line;
	size_t len, size;
	bool ended;			/* a line break followed it */
	unsigned int lines;

	/* JSON, which libyaml reads. */
	yaml_parser_t parser;
	bool parsing, done;
	struct map columns;		/* from a name to its index, plus 1 */
	struct pool row;
};

int sheet_add_column(struct sheet *sheet, const char *name);

int sheet_json_open(struct sheet *sheet);
int sheet_json_next(struct sheet *sheet);

#endif /* PMCCTL_SHEET_STATE_H */
