/* SPDX-License-Identifier: GPL-2.0 */
/* Reading numbers, and writing anyone's text so that it stays text. */
#ifndef PMCCTL_TEXT_H
#define PMCCTL_TEXT_H

#include <stdio.h>

#include "alloc.h"

/* Takes the decimal digits at *@s.  False, with *@s kept, if none or above @max. */
bool text_scan_u64(const char **s, __u64 max, __u64 *value);
/* The same for a string that holds nothing else. */
bool text_to_u64(const char *s, __u64 max, __u64 *value);

/* The length of the letters, digits and underscores that @s starts with. */
size_t text_word_len(const char *s);

/* Cuts blanks off both ends, in place. */
char *text_trim(char *s);

/* Cuts @s, in place, into the words between runs of @separators. */
#define for_each_word(word, s, separators)				\
	for (char *rest_, *word = strtok_r(s, separators, &rest_); word;	\
	     word = strtok_r(NULL, separators, &rest_))

/* If *@s starts with @prefix, in any case, steps past it. */
bool text_skip(const char **s, const char *prefix);
/* In any case. */
bool text_ends_with(const char *s, const char *suffix);

/* Which of the @n @words @s is, in any case; or @n.  They may have holes. */
unsigned int text_index(const char *s, const char * const *words, unsigned int n);
#define text_is_among(s, table)	(text_index(s, table, ARRAY_SIZE(table)) < ARRAY_SIZE(table))

/* A short name in capitals, as in text_upper(block->name).text, for one statement. */
struct text_word {
	char text[16];
};

struct text_word text_upper(const char *s);

/* The UTF-8 character at @s.  A byte that starts none stands for itself, and is not valid. */
struct text_char {
	unsigned int len, columns;
	bool valid, printable;
};

struct text_char text_char(const char *s);
/* The columns that text_put_printable() takes for @s. */
unsigned int text_width(const char *s);

/* Changes @s to lower case, and returns it. */
char *text_lower(char *s);

/* Edits between two words, ignoring case; above @limit, just some larger number. */
unsigned int text_distance(const char *a, const char *b, unsigned int limit);

/* For a terminal: control characters and malformed UTF-8 become \xNN. */
void text_put_printable(FILE *file, const char *s);
/* An RFC 4180 field, with ' before anything that a spreadsheet would run. */
void text_put_csv(FILE *file, const char *s, bool always_quote);
/* A JSON string with its quotes, or null. */
void text_put_json(FILE *file, const char *s);
/* One word of a POSIX shell. */
void text_put_shell(FILE *file, const char *s);

/*
 * Writes @s from column @column on, and a newline.  Lines break between words to
 * stay within @width, and go on at column @indent.
 */
void text_put_wrapped(FILE *file, const char *s, unsigned int column, unsigned int indent,
		      unsigned int width);

static inline const char *text_plural(unsigned long long n, const char *ending)
{
	return n == 1 ? "" : ending;
}

/* Appends to *@s, which is NULL or was allocated.  Each call takes time for all of it. */
void text_add(char **s, const char *fmt, ...) __printf(2, 3);

/* A long string, or one that is built with stdio.  text_end() gives it, to be freed. */
struct text_stream {
	FILE *file;
	char *text;
	size_t len;
};

void text_begin(struct text_stream *stream);
char *text_end(struct text_stream *stream);

#endif /* PMCCTL_TEXT_H */
