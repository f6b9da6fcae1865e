// SPDX-License-Identifier: GPL-2.0
/* From a file as someone saved it to clean text. */
#include <iconv.h>
#include <string.h>

#include "lib/text.h"
#include "reader.h"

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
};

static void source_normalize(char *text)
{
	bool quoted = false;
	char *to = text;

	while (*text) {
		bool plain = *text >= ' ' && *text <= '~';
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

/* NULL if the text, which ends in a NUL, is UTF-8 already. */
static const char *source_encoding(const char *text, size_t len)
{
	if (len >= 2 && (!memcmp(text, "\xff\xfe", 2) || (text[0] && !text[1])))
		return "UTF-16LE";
	if (len >= 2 && (!memcmp(text, "\xfe\xff", 2) || (!text[0] && text[1])))
		return "UTF-16BE";
	for (unsigned int n; *text; text += n) {
		n = text_utf8_len(text);
		if (!n)
			return "WINDOWS-1252";
	}
	return NULL;
}

static char *source_convert(const char *encoding, char *from, size_t *len)
{
	iconv_t converter = iconv_open("UTF-8", encoding);
	size_t left = *len, room = 3 * *len;
	char *text, *to;

	if (converter == (iconv_t)-1)
		return NULL;

	text = xcalloc(room + 1, 1);
	to = text;
	iconv(converter, &from, &left, &to, &room);
	iconv_close(converter);
	*len = to - text;
	if (left) {
		free(text);
		return NULL;
	}
	return text;
}

char *source_decode(const char *file, const void *bytes, size_t len)
{
	struct place at = { .file = file };
	const char *encoding;
	char *text;

	if (len > SPEC_MAX_BYTES) {
		diag_error_at(&at, "larger than %d MiB, the limit for a spec",
			      SPEC_MAX_BYTES >> 20);
		diag_hint("is this the right file? NAME[*] stands for all of an event's instances");
		return NULL;
	}

	text = memcpy(xcalloc(len + 1, 1), bytes, len);
	encoding = source_encoding(text, len);
	if (encoding) {
		char *raw = text;

		text = source_convert(encoding, raw, &len);
		free(raw);
	}
	if (!text || strlen(text) != len) {
		diag_error_at(&at, "not a text file");
		diag_hint("save the spec as plain text, in UTF-8");
		free(text);
		return NULL;
	}

	source_normalize(text);
	source_comment_out(text);
	return text;
}

char *source_read(const char *path, const char *file)
{
	FILE *in = strcmp(path, "-") ? fopen(path, "re") : stdin;
	char *bytes, *text = NULL;
	size_t len;

	if (!in) {
		diag_error("cannot open %s: %m", file);
		return NULL;
	}

	bytes = xreallocarray(NULL, SPEC_MAX_BYTES + 1, 1);
	len = fread(bytes, 1, SPEC_MAX_BYTES + 1, in);
	if (ferror(in))
		diag_error("cannot read %s: %m", file);
	else
		text = source_decode(file, bytes, len);

	free(bytes);
	if (in != stdin)
		fclose(in);
	return text;
}
