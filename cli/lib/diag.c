// SPDX-License-Identifier: GPL-2.0
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "diag.h"
#include "text.h"

#define DIAG_MAX_LEN	1024

const char *diag_command = "pmcctl";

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
	fputs(kind, line.file);
	text_put_printable(line.file, text);
	fputc('\n', line.file);
	fputs(text_end(&line), stderr);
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
	DIAG_PRINT("        ", NULL, "", fmt);
	return -1;
}

int diag_usage(const char *fmt, ...)
{
	DIAG_PRINT("pmcctl: ", NULL, "", fmt);
	diag_hint("see \"%s --help\"", diag_command);
	return EXIT_USAGE;
}
