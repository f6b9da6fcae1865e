// SPDX-License-Identifier: GPL-2.0
#include <getopt.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "diag.h"
#include "text.h"

#define DIAG_MAX_LEN	1024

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

int diag_usage(const char *command, const char *fmt, ...)
{
	DIAG_PRINT("pmcctl: ", NULL, "", fmt);
	diag_hint("see \"pmcctl %s --help\"", command);
	return EXIT_USAGE;
}

int diag_bad_option(const char *command, int opt, char **argv)
{
	const char *word = argv[optind - 1];

	if (opt == ':')
		return diag_usage(command, "%s needs a value", word);
	/*
	 * Amid a word such as -gpu, optind has not moved on, so that @word is the one before.
	 * A long option sets optopt to its own value if it is given a value that it does not take.
	 */
	if (optopt && optopt != 'h' && optopt <= UCHAR_MAX)
		return diag_usage(command, "unknown option -%c", optopt);
	return diag_usage(command, "unknown option %s", word);
}
