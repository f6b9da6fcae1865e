// SPDX-License-Identifier: GPL-2.0
/* Numbers as tools and spreadsheets of any country write them. */
#include <ctype.h>
#include <math.h>
#include <string.h>

#include "lib/text.h"
#include "sheet_state.h"

#define DIGITS		"0123456789"
#define MAX_LENGTH	64
/* A spreadsheet shows at most this many digits before an exponent, and saves what it shows. */
#define ROUNDED_DIGITS	6
/* Far above any count or time, and low enough that no sum or product overflows. */
#define MAX_VALUE	1e30L

/* Copies @cell without the blanks and apostrophes, in ASCII or UTF-8, that group its digits. */
static bool strip(const char *cell, char text[MAX_LENGTH])
{
	size_t len = 0;

	while (*cell && len < MAX_LENGTH - 1)
		if (!text_skip(&cell, " ") && !text_skip(&cell, "'") &&
		    !text_skip(&cell, "\xc2\xa0") && !text_skip(&cell, "\xe2\x80\xaf") &&
		    !text_skip(&cell, "\xe2\x80\x99"))
			text[len++] = *cell++;
	text[len] = '\0';
	return !*cell;
}

/* Which of "." and "," starts the fraction, if the number shows it; or else 0. */
static char shown_decimal_mark(const char *text)
{
	const char *first = strpbrk(text, ".,"), *last = first;
	size_t after;

	for (const char *s = first; s; s = strpbrk(s + 1, ".,"))
		last = s;
	after = strspn(last + 1, DIGITS);
	if (first != last)
		return *first != *last ? *last : *last == '.' ? ',' : '.';
	if (after != 3 || last[4] || first - text > 3 || first == text || *text == '0')
		return *last;
	/* What is left looks like 1.234, and may be a thousand times as much. */
	return 0;
}

/* Leaves only a point for the fraction.  False if a group does not have three digits. */
static bool drop_groups(char *text, char decimal_mark)
{
	char *to = text;

	for (const char *from = text; *from; from++) {
		if (*from == decimal_mark)
			*to++ = '.';
		else if (*from != '.' && *from != ',')
			*to++ = *from;
		else if (strspn(from + 1, DIGITS) != 3)
			return false;
	}
	*to = '\0';
	return true;
}

/*
 * Spreadsheets write a capital E, and the profilers a small one.  A number that came with an
 * exponent is shown with three digits, however small it is.
 */
static bool is_rounded(const char *text, long double value)
{
	size_t len = strcspn(text, "eE");

	return text[len] && len <= ROUNDED_DIGITS + 1 && (text[len] == 'E' ? value : value >= 1e6);
}

static int refuse(const struct sheet *sheet, unsigned int i)
{
	return diag_error_at(&sheet->at, "%.60s is \"%.40s\", where a count or a time belongs",
			     sheet->names[i], sheet->cells[i]);
}

int sheet_number(struct sheet *sheet, unsigned int i, long double *value, bool *rounded)
{
	const char *cell = sheet->cells[i];
	size_t digits = strspn(cell, DIGITS);
	char text[MAX_LENGTH], mark = '.', *end;

	if (rounded)
		*rounded = false;
	/* Nearly all cells are like this, and strtold() would take most of the time. */
	if (digits && digits < 20 && (!cell[digits] || (cell[digits] == '.' && digits > 3 &&
					!cell[digits + 1 + strspn(cell + digits + 1, "0")]))) {
		__u64 whole = 0;

		while (digits--)
			whole = whole * 10 + *cell++ - '0';
		*value = whole;
		return 0;
	}
	if (!*cell || !strcmp(cell, "-") ||
	    (!digits && sheet_name_is(cell, "none nan na null inf"))) {
		*value = NAN;
		return 0;
	}

	if (!strip(cell, text) || text[strspn(text, DIGITS ".,eE+-")])
		return refuse(sheet, i);
	if (strpbrk(text, ".,")) {
		mark = shown_decimal_mark(text) ?: sheet->state->decimal_mark;
		if (!mark && sheet->separator && sheet->separator != ',') {
			diag_error_at(&sheet->at,
				      "%.60s is \"%s\", which may be a fraction or thousands",
				      sheet->names[i], cell);
			return diag_hint("save the file without separators between thousands");
		}
		sheet->state->decimal_mark = mark;
	}
	if (!drop_groups(text, mark ?: '.'))
		return refuse(sheet, i);

	*value = strtold(text, &end);
	if (end == text || *end || fabsl(*value) > MAX_VALUE)
		return refuse(sheet, i);
	if (rounded)
		*rounded = is_rounded(text, *value);
	return 0;
}
