// SPDX-License-Identifier: GPL-2.0
/* Tells CSV from JSON, and reads CSV. */
#include <ctype.h>
#include <string.h>

#include "lib/text.h"
#include "sheet_state.h"

#define SEPARATORS	",;\t|"
#define BOM		"\xef\xbb\xbf"

bool sheet_name_is(const char *name, const char *names)
{
	while (*names) {
		const char *s = name;

		for (;; s++) {
			if (*s && !isalnum((unsigned char)*s) && *s != '[')
				continue;
			if (!*s || tolower((unsigned char)*s) != *names)
				break;
			names++;
		}
		if (!*s && (!*names || *names == ' '))
			return true;
		names += strcspn(names, " ");
		names += *names == ' ';
	}
	return false;
}

int sheet_add_column(struct sheet *sheet, const char *name)
{
	struct pool *pool = &sheet->state->pool;
	unsigned int n = sheet->n;

	if (n == SHEET_MAX_COLUMNS)
		return diag_error_at(&sheet->at, "more than %d columns, the limit",
				     SHEET_MAX_COLUMNS);
	*POOL_PUSH(pool, sheet->cells, n) = "";
	*POOL_PUSH(pool, sheet->names, sheet->n) = pool_strdup(pool, name);
	return 0;
}

/* Files that people take for results, and what to do with each. */
static int refuse_binary(const struct sheet *sheet)
{
	static const struct {
		const char *start, *what, *remedy;
	} kinds[] = {
		{ "\xff\xfe", "UTF-16", "convert it: iconv -f UTF-16 -t UTF-8 OLD >NEW" },
		{ "\xfe\xff", "UTF-16", "convert it: iconv -f UTF-16 -t UTF-8 OLD >NEW" },
		{ "PK", "a workbook or a zip file", "save or unpack it as CSV" },
		{ "\x1f\x8b", "compressed", "unpack it with gunzip" },
		{ "SQLite", "a database", "rocprofv3 writes CSV with --output-format csv" },
		{ "", "not text", "give a CSV or JSON file of results" },
	};
	struct place file = { .file = sheet->at.file };
	size_t i = 0;

	if (sheet->n)
		return diag_error_at(&sheet->at,
				     "this line has a zero byte, so the file is damaged");
	while (strncmp(sheet->state->line, kinds[i].start, strlen(kinds[i].start)))
		i++;
	diag_error_at(&file, "this file is %s", kinds[i].what);
	return diag_hint("%s", kinds[i].remedy);
}

static int append(struct sheet *sheet, char c)
{
	struct sheet_state *state = sheet->state;

	if (state->len + 1 == state->size) {
		if (state->size >= SHEET_MAX_ROW_BYTES) {
			diag_error_at(&sheet->at, "this row is longer than %d MiB, the limit",
				      SHEET_MAX_ROW_BYTES >> 20);
			return diag_hint("is a quote not closed?");
		}
		state->size *= 2;
		state->line = xreallocarray(state->line, state->size, 1);
	}
	state->line[state->len++] = c;
	return 0;
}

/* Below the header, a line break between quotes belongs to the cell.  Returns as sheet_next(). */
static int read_line(struct sheet *sheet)
{
	struct sheet_state *state = sheet->state;
	bool quoted = false, binary = false;
	int c;

	state->len = 0;
	sheet->at.line = state->lines + 1;
	while ((c = getc_unlocked(state->file)) != EOF) {
		if (c == '\r') {
			c = getc_unlocked(state->file);
			if (c != '\n')
				ungetc(c, state->file);
			c = '\n';
		}
		state->lines += c == '\n';
		binary = !c;
		if (binary || (c == '\n' && !quoted))
			break;
		quoted ^= c == '"' && sheet->n;
		if (append(sheet, c))
			return -1;
	}
	state->line[state->len] = '\0';
	state->ended = c == '\n';

	if (ferror(state->file))
		return diag_error("cannot read %s: %m", sheet->at.file);
	if (binary)
		return refuse_binary(sheet);
	if (quoted && strchr(state->line, '\n'))
		return diag_error_at(&sheet->at, "a quote on this line is never closed");
	sheet->cut |= quoted;
	return !quoted && (state->ended || state->len);
}

/* Cuts the next cell off *@rest, which is NULL after the last. */
static char *next_cell(char **rest, char separator)
{
	char *start = *rest + strspn(*rest, " "), *from = start, *to = start;
	bool quoted = *from == '"';

	for (from += quoted; *from && (quoted || *from != separator); from++) {
		if (quoted && *from == '"') {
			char next = from[1 + strspn(from + 1, " ")];

			/* rocprof v1 does not double the quotes in a kernel's name. */
			if (from[1] == '"') {
				from++;
			} else if (!next || next == separator) {
				quoted = false;
				continue;
			}
		}
		*to++ = *from;
	}
	*rest = *from ? from + 1 : NULL;
	while (to > start && to[-1] == ' ')
		to--;
	*to = '\0';
	return start + strspn(start, " ");
}

static bool is_header(const char *line, char separator, bool (*is_key)(const char *name))
{
	char *copy = xstrdup(line), *rest = copy;
	unsigned int filled = 0;
	bool found = false;

	while (rest) {
		const char *name = next_cell(&rest, separator);

		found |= is_key(name);
		filled += !!*name;
	}
	free(copy);
	return found && filled > 1;
}

static int read_header(struct sheet *sheet, bool (*is_key)(const char *name), const char *key)
{
	struct place file = { .file = sheet->at.file };
	int got = 1;

	while (sheet->at.line < SHEET_MAX_TITLE_LINES && (got = read_line(sheet)) > 0) {
		char *rest = sheet->state->line;

		for (const char *s = SEPARATORS; *s && !sheet->separator; s++)
			if (is_header(rest, *s, is_key))
				sheet->separator = *s;
		if (!sheet->separator)
			continue;
		while (rest)
			if (sheet_add_column(sheet, next_cell(&rest, sheet->separator)))
				return -1;
		return 0;
	}
	if (got < 0)
		return -1;
	diag_error_at(&file, "found no header with a column for %s", key);
	return diag_hint("give the file as the profiler wrote it, with its first line");
}

int sheet_open(struct sheet *sheet, FILE *file, const char *path,
	       bool (*is_key)(const char *name), const char *key)
{
	struct sheet_state *state = xcalloc(1, sizeof(*state));
	const char *bom = BOM;
	int c;

	*sheet = (struct sheet){ .at.file = path, .state = state };
	state->file = file;
	state->size = 256;
	state->line = xcalloc(state->size, 1);

	for (c = getc(file); *bom && c == (unsigned char)*bom; bom++)
		c = getc(file);
	for (; isspace(c); c = getc(file))
		state->lines += c == '\n';
	if (c == EOF)
		return ferror(file) ? diag_error("cannot read %s: %m", path) :
				      diag_error_at(&sheet->at, "this file is empty");
	ungetc(c, file);
	return c == '[' || c == '{' ? sheet_json_open(sheet) : read_header(sheet, is_key, key);
}

/* Returns whether the line is a row, and not blank, cut short or the header again; or -1. */
static int split_row(struct sheet *sheet)
{
	char *rest = sheet->state->line;
	bool blank = true, header = true;
	unsigned int n;

	text_skip((const char **)&rest, BOM);
	for (n = 0; rest; n++) {
		const char *cell = next_cell(&rest, sheet->separator);

		if (n >= sheet->n && *cell) {
			diag_error_at(&sheet->at, "this row has more cells than the header's %u",
				      sheet->n);
			return diag_hint("a cell that holds a \"%c\" needs quotes",
					 sheet->separator);
		}
		if (n >= sheet->n)
			continue;
		sheet->cells[n] = cell;
		blank = blank && !*cell;
		header = header && !strcmp(cell, sheet->names[n]);
	}
	if (blank || header)
		return 0;
	if (n < sheet->n && !sheet->state->ended) {
		sheet->cut = true;
		return 0;
	}
	sheet->unended = n == sheet->n && !sheet->state->ended;
	for (; n < sheet->n; n++)
		sheet->cells[n] = "";
	return 1;
}

int sheet_next(struct sheet *sheet)
{
	int got;

	if (!sheet->separator)
		return sheet_json_next(sheet);
	do {
		got = read_line(sheet);
		if (got <= 0)
			break;
		got = split_row(sheet);
	} while (!got);
	return got;
}

void sheet_close(struct sheet *sheet)
{
	struct sheet_state *state = sheet->state;

	if (state->parsing)
		yaml_parser_delete(&state->parser);
	map_free(&state->columns);
	pool_free(&state->row);
	pool_free(&state->pool);
	free(state->line);
	free(state);
}
