/* SPDX-License-Identifier: GPL-2.0 */
/* Marks in words.  No other code spells a mark. */
#ifndef PMCCTL_NOTES_H
#define PMCCTL_NOTES_H

#include "count/reading.h"

/* For people: "partial: 62.5% of the time was counted, as ...; shared: ...", or NULL.  Free it. */
char *notes_text(const struct figure *figure);

/* For programs: a word for each kind of mark, with blanks between; or NULL.  Free it. */
char *notes_words(__u32 flags);
/* The first mark that has this word, or 0. */
__u32 notes_parse_word(const char *word);
/* Keeps one mark for each word. */
__u32 notes_by_kind(__u32 flags);

#endif /* PMCCTL_NOTES_H */
