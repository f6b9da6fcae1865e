// SPDX-License-Identifier: GPL-2.0
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "clock.h"
#include "diag.h"
#include "text.h"

#define DIAG_MAX_LEN	1024

const char *diag_command = "pmcctl";

/*
 * What is said about an input must fit on a screen of 80 by 24, with room kept for errors.
 * After a second's silence the count starts again, for the commands that run for long.
 */
#define SCREEN_COLUMNS		80
#define SCREEN_ROWS_REMARKS	12
#define SCREEN_ROWS		20

static struct {
	__u64 last;
	unsigned int rows;
	bool has_error, told;
	/* Hints share the fate of the message before them. */
	enum { SCREEN_OTHER, SCREEN_SHOWN, SCREEN_HIDDEN } message;
} screen;

/* @kind is NULL for a hint, and empty for an error. */
static bool screen_admits(const struct place *at, const char *kind, size_t len)
{
	unsigned int rows = howmany(len, SCREEN_COLUMNS);

	if (kind && !at)
		screen.message = SCREEN_OTHER;
	if (kind && at) {
		if (clock_now() - screen.last > NSEC_PER_SEC)
			memset(&screen, 0, sizeof(screen));
		screen.last = clock_now();
		screen.message = !screen.rows || (!*kind && !screen.has_error) ||
				 screen.rows + rows <= (*kind ? SCREEN_ROWS_REMARKS : SCREEN_ROWS) ?
				 SCREEN_SHOWN : SCREEN_HIDDEN;
		screen.has_error |= !*kind;
	}

	if (screen.message == SCREEN_SHOWN)
		screen.rows += rows;
	if (screen.message == SCREEN_HIDDEN && !screen.told)
		fputs("pmcctl: note: more messages about the input are left out\n", stderr);
	screen.told |= screen.message == SCREEN_HIDDEN;
	return screen.message != SCREEN_HIDDEN;
}

static void __printf(4, 0) diag_print(const char *lead, const struct place *at, const char *kind,
				      const char *fmt, va_list ap)
{
	struct text_stream line;
	char text[DIAG_MAX_LEN];

	if (vsnprintf(text, sizeof(text), fmt, ap) >= DIAG_MAX_LEN)
		memcpy(text + DIAG_MAX_LEN - sizeof("..."), "...", sizeof("..."));

	/* One write, so that the lines of MPI ranks do not mix. */
	text_begin(&line);
	fputs(lead, line.file);
	if (at && at->file) {
		text_put_printable(line.file, at->file);
		if (at->line)
			fprintf(line.file, ":%u", at->line);
		fputs(": ", line.file);
	}
	fputs(kind ?: "", line.file);
	text_put_printable(line.file, text);
	fputc('\n', line.file);
	text_end(&line);
	if (screen_admits(at, kind, line.len - 1))
		fputs(line.text, stderr);
	free(line.text);
}

#define DIAG_PRINT(lead, at, kind, fmt)			\
	do {						\
		va_list ap;				\
							\
		va_start(ap, fmt);			\
		diag_print(lead, at, kind, fmt, ap);	\
		va_end(ap);				\
	} while (0)

int diag_error_at(const struct place *at, const char *fmt, ...)
{
	DIAG_PRINT("pmcctl: ", at, "", fmt);
	return -1;
}

void diag_warn_at(const struct place *at, const char *fmt, ...)
{
	DIAG_PRINT("pmcctl: ", at, "warning: ", fmt);
}

void diag_note_at(const struct place *at, const char *fmt, ...)
{
	DIAG_PRINT("pmcctl: ", at, "note: ", fmt);
}

int diag_hint(const char *fmt, ...)
{
	DIAG_PRINT("        ", NULL, NULL, fmt);
	return -1;
}

int diag_usage(const char *fmt, ...)
{
	DIAG_PRINT("pmcctl: ", NULL, "", fmt);
	diag_hint("see \"%s --help\"", diag_command);
	return EXIT_USAGE;
}
