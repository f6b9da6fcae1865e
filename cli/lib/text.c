// SPDX-License-Identifier: GPL-2.0
#include <ctype.h>
#include <limits.h>
#include <locale.h>
#include <wchar.h>

#include "alloc.h"
#include "text.h"

#define TEXT_MAX_WORD	128
#define TEXT_BLANKS	" \t\n\v\f\r"

bool text_scan_u64(const char **s, __u64 max, __u64 *value)
{
	const char *p = *s;
	__u64 n = 0;

	for (; *p >= '0' && *p <= '9'; p++)
		if (__builtin_mul_overflow(n, 10, &n) || __builtin_add_overflow(n, *p - '0', &n))
			return false;
	if (p == *s || n > max)
		return false;
	*s = p;
	*value = n;
	return true;
}

bool text_to_u64(const char *s, __u64 max, __u64 *value)
{
	return text_scan_u64(&s, max, value) && !*s;
}

size_t text_word_len(const char *s)
{
	return strspn(s, "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_");
}

char *text_trim(char *s)
{
	s += strspn(s, TEXT_BLANKS);
	for (size_t len = strlen(s); len && strchr(TEXT_BLANKS, s[len - 1]); len--)
		s[len - 1] = '\0';
	return s;
}

bool text_skip(const char **s, const char *prefix)
{
	size_t len = strlen(prefix);

	if (strncasecmp(*s, prefix, len))
		return false;
	*s += len;
	return true;
}

bool text_ends_with(const char *s, const char *suffix)
{
	size_t len = strlen(s), n = strlen(suffix);

	return len >= n && !strcasecmp(s + len - n, suffix);
}

unsigned int text_index(const char *s, const char * const *words, unsigned int n)
{
	unsigned int i = 0;

	while (i < n && (!words[i] || strcasecmp(s, words[i])))
		i++;
	return i;
}

struct text_word text_upper(const char *s)
{
	struct text_word word = { };

	for (size_t i = 0; s[i] && i < sizeof(word.text) - 1; i++)
		word.text[i] = toupper((unsigned char)s[i]);
	return word;
}

char *text_lower(char *s)
{
	for (char *c = s; *c; c++)
		*c = tolower((unsigned char)*c);
	return s;
}

/* JSON and Prometheus demand UTF-8, so this does not go by the user's locale. */
struct text_char text_char(const char *s)
{
	static locale_t utf8;
	mbstate_t state = { };
	locale_t before;
	wchar_t code;
	ssize_t len;
	int columns;

	if (isascii(*s))
		return (struct text_char){ 1, 1, true, isprint(*s) };

	utf8 = utf8 ?: newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL);
	before = uselocale(utf8);
	len = mbrtowc(&code, s, strnlen(s, MB_LEN_MAX), &state);
	columns = len > 0 ? wcwidth(code) : -1;
	uselocale(before);
	if (len <= 0 || code > 0x10ffff)
		return (struct text_char){ .len = 1 };
	return (struct text_char){ len, MAX(columns, 0), true, columns >= 0 };
}

unsigned int text_width(const char *s)
{
	unsigned int width = 0;

	for (struct text_char c; *s; s += c.len) {
		c = text_char(s);
		width += c.printable ? c.columns : c.len * strlen("\\xNN");
	}
	return width;
}

/* Each letter that only one word has takes an edit.  This rules most words out quickly. */
static unsigned int text_distance_floor(const char *a, size_t na, const char *b, size_t nb)
{
	unsigned char counts[32] = { };
	unsigned int shared = 0;

	for (size_t i = 0; i < na; i++)
		counts[a[i] & 31]++;
	for (size_t i = 0; i < nb; i++) {
		if (counts[b[i] & 31]) {
			counts[b[i] & 31]--;
			shared++;
		}
	}
	return MAX(na, nb) - shared;
}

/* Optimal string alignment: swapping two neighbours is one edit. */
unsigned int text_distance(const char *first, const char *second, unsigned int limit)
{
	size_t na = strlen(first), nb = strlen(second);
	unsigned int rows[3][TEXT_MAX_WORD + 1];
	char a[TEXT_MAX_WORD + 1], b[TEXT_MAX_WORD + 1];

	if (MAX(na, nb) > TEXT_MAX_WORD || MAX(na, nb) - MIN(na, nb) > limit ||
	    text_distance_floor(first, na, second, nb) > limit)
		return limit + 1;

	text_lower(strcpy(a, first));
	text_lower(strcpy(b, second));
	for (size_t j = 0; j <= nb; j++)
		rows[0][j] = j;

	for (size_t i = 1; i <= na; i++) {
		unsigned int *row = rows[i % 3], *up = rows[(i + 2) % 3], *up2 = rows[(i + 1) % 3];
		unsigned int least = i;

		row[0] = i;
		for (size_t j = 1; j <= nb; j++) {
			row[j] = MIN(up[j], row[j - 1]) + 1;
			row[j] = MIN(row[j], up[j - 1] + (a[i - 1] != b[j - 1]));
			if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
				row[j] = MIN(row[j], up2[j - 2] + 1);
			least = MIN(least, row[j]);
		}
		if (least > limit)
			return least;
	}
	return rows[na % 3][nb];
}

void text_put_printable(FILE *file, const char *s)
{
	while (*s) {
		struct text_char c = text_char(s);

		for (; c.len; c.len--, s++)
			if (c.printable)
				putc(*s, file);
			else
				fprintf(file, "\\x%02x", (unsigned char)*s);
	}
}

void text_put_csv(FILE *file, const char *s, bool always_quote)
{
	bool formula = *s && strchr("=+-@\t\r", *s);

	if (!always_quote && !formula && !strpbrk(s, ",\"\r\n")) {
		fputs(s, file);
		return;
	}

	fputs(formula ? "\"'" : "\"", file);
	for (; *s; s++) {
		if (*s == '"')
			putc('"', file);
		putc(*s, file);
	}
	putc('"', file);
}

void text_put_json(FILE *file, const char *s)
{
	if (!s) {
		fputs("null", file);
		return;
	}

	putc('"', file);
	while (*s) {
		struct text_char c = text_char(s);

		if (!c.valid)
			fputs("\\ufffd", file);
		else if (*s == '"' || *s == '\\')
			fprintf(file, "\\%c", *s);
		else if (c.len == 1 && !c.printable)
			fprintf(file, "\\u%04x", *s);
		else
			fwrite(s, 1, c.len, file);
		s += c.len;
	}
	putc('"', file);
}

void text_put_shell(FILE *file, const char *s)
{
	const char *p = s;

	while (isalnum((unsigned char)*p) || (*p && strchr("_./:,+-", *p)))
		p++;
	if (*s && !*p) {
		fputs(s, file);
		return;
	}

	putc('\'', file);
	for (; *s; s++)
		if (*s == '\'')
			fputs("'\\''", file);
		else
			putc(*s, file);
	putc('\'', file);
}

void text_put_wrapped(FILE *file, const char *s, unsigned int column, unsigned int indent,
		      unsigned int width)
{
	char *copy __free = xstrdup(s);
	bool first = true;

	for_each_word(word, copy, " ") {
		size_t len = text_width(word);

		if (column + !first + len > width && (!first || column > indent)) {
			fprintf(file, "\n%*s", indent, "");
			column = indent;
		} else if (!first) {
			putc(' ', file);
			column++;
		}
		text_put_printable(file, word);
		column += len;
		first = false;
	}
	putc('\n', file);
}

void text_add(char **s, const char *fmt, ...)
{
	char *more __free = NULL;
	size_t len = *s ? strlen(*s) : 0;
	va_list ap;

	va_start(ap, fmt);
	more = xvasprintf(fmt, ap);
	va_end(ap);
	*s = xreallocarray(*s, len + strlen(more) + 1, 1);
	strcpy(*s + len, more);
}

void text_begin(struct text_stream *stream)
{
	stream->file = xcheck(open_memstream(&stream->text, &stream->len));
}

char *text_end(struct text_stream *stream)
{
	return xcheck(fclose(stream->file) ? NULL : stream->text);
}
