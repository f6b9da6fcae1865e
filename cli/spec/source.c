// SPDX-License-Identifier: GPL-2.0
/* From a file as someone saved it to clean text.  Bytes that are not syntax stay as they are. */
#include <string.h>

#include "reader.h"

#define STDIN_NAME	"<stdin>"

/* What editors, web pages and slides put in place of ASCII.  None grows. */
static const struct {
	const char *from, *to;
} lookalikes[] = {
	{ "\r\n", "\n" },
	{ "\r", "\n" },
	{ "\f", " " },
	{ "\v", " " },
	{ "\x1a", "" },			/* DOS end of file */
	{ "\xc2\xa0", " " },		/* no-break space */
	{ "\xe2\x80\x87", " " },	/* figure space */
	{ "\xe2\x80\xaf", " " },	/* narrow no-break space */
	{ "\xe2\x80\x89", " " },	/* thin space */
	{ "\xe3\x80\x80", " " },	/* ideographic space */
	{ "\xe2\x80\x8b", "" },		/* zero-width space */
	{ "\xef\xbb\xbf", "" },		/* byte order mark */
	{ "\xe2\x80\x93", "-" },	/* en dash */
	{ "\xe2\x88\x92", "-" },	/* minus sign */
	{ "\xe2\x80\x98", "'" },	/* curly quotes */
	{ "\xe2\x80\x99", "'" },
	{ "\xe2\x80\x9c", "\"" },
	{ "\xe2\x80\x9d", "\"" },
	{ "\xef\xbc\x8c", "," },	/* full-width comma */
	{ "\xef\xbc\x9a", ":" },	/* full-width colon */
	/* The same in Windows-1252.  After an ASCII character, none of these bytes can be UTF-8. */
	{ "\xa0", " " }, { "\x96", "-" }, { "\x91", "'" }, { "\x92", "'" }, { "\x93", "\"" },
	{ "\x94", "\"" },
};

static void source_normalize(char *text)
{
	bool quoted = false;
	char *start = text, *to = text;

	while (*text) {
		bool within = (*text & 0xc0) == 0x80 && to > start && to[-1] & 0x80;
		bool plain = within || (*text >= ' ' && *text <= '~');
		size_t i = plain ? ARRAY_SIZE(lookalikes) : 0;

		while (i < ARRAY_SIZE(lookalikes) &&
		       strncmp(text, lookalikes[i].from, strlen(lookalikes[i].from)))
			i++;

		if (*text == '"' || *text == '\n' || *text == '\r')
			quoted = *text == '"' && !quoted;
		if (quoted && *text == '\\' && (text[1] == '"' || text[1] == '\\'))
			*to++ = *text++;
		/* Inside a JSON string, a straight quote would end it. */
		if (i == ARRAY_SIZE(lookalikes) || (quoted && *lookalikes[i].to == '"')) {
			*to++ = *text++;
			continue;
		}
		text += strlen(lookalikes[i].from);
		to = mempcpy(to, lookalikes[i].to, strlen(lookalikes[i].to));
	}
	*to = '\0';
}

/* Markdown's fences, and the comments that people give JSON, become comments. */
static void source_comment_out(char *line)
{
	for (; *line; line = strchrnul(line, '\n')) {
		line += strspn(line, " \t\n");
		if (!strncmp(line, "```", 3) || !strncmp(line, "//", 2))
			*line = '#';
	}
}

/* Windows PowerShell writes UTF-16 by default, so that gets the command that mends it. */
static void source_refuse(const char *file, const char *text, size_t len)
{
	bool marked = len >= 2 && (!memcmp(text, "\xff\xfe", 2) || !memcmp(text, "\xfe\xff", 2));
	struct place at = { .file = file };
	struct text_stream name;

	if (!marked &&
	    !(len >= 4 && !text[0] == !text[2] && !text[1] == !text[3] && !text[0] != !text[1])) {
		diag_error_at(&at, "not a text file");
		return;
	}
	text_begin(&name);
	text_put_shell(name.file, strcmp(file, STDIN_NAME) ? file : "FILE");
	text_end(&name);
	diag_error_at(&at,
		      "this is UTF-16; convert it with: iconv -f UTF-16%s -t UTF-8 <%s >%s.utf8",
		      marked ? "" : *text ? "LE" : "BE", name.text, name.text);
	free(name.text);
}

char *source_clean(const char *file, const void *bytes, size_t len)
{
	struct place at = { .file = file };
	char *text;

	if (len > SPEC_MAX_BYTES) {
		diag_error_at(&at, "larger than %d MiB, the limit for a spec",
			      SPEC_MAX_BYTES >> 20);
		diag_hint("is this the right file? NAME[*] stands for all of an event's instances");
		return NULL;
	}

	text = memcpy(xcalloc(len + 1, 1), bytes, len);
	if (strlen(text) != len) {
		source_refuse(file, text, len);
		free(text);
		return NULL;
	}

	source_normalize(text);
	source_comment_out(text);
	return text;
}

int source_read(struct spec *spec, const char *path,
		int (*read)(struct spec *spec, const char *file, const void *bytes, size_t len))
{
	char *bytes __free = NULL;
	FILE *in = strcmp(path, "-") ? fopen(path, "re") : stdin;
	const char *file = in == stdin ? STDIN_NAME : path;
	size_t len;
	int err;

	if (!in)
		return diag_error("cannot open %s: %m", file);
	bytes = xreallocarray(NULL, SPEC_MAX_BYTES + 1, 1);
	len = fread(bytes, 1, SPEC_MAX_BYTES + 1, in);
	err = ferror(in) ? diag_error("cannot read %s: %m", file) : read(spec, file, bytes, len);
	if (in != stdin)
		fclose(in);
	return err;
}
