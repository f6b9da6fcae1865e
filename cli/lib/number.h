/* SPDX-License-Identifier: GPL-2.0 */
/* A result: an exact count, a real number, or nothing. */
#ifndef PMCCTL_NUMBER_H
#define PMCCTL_NUMBER_H

#include "util.h"

enum number_kind {
	NUMBER_NONE,		/* not available */
	NUMBER_INTEGER,
	NUMBER_REAL,
};

struct number {
	enum number_kind kind;
	__u64 integer;
	double real;		/* set for integers too */
};

#define NUMBER_TEXT_SIZE	48

/* As in number_plain(n).text, for one statement. */
struct number_text {
	char text[NUMBER_TEXT_SIZE];
};

static inline struct number number_integer(__u64 n)
{
	return (struct number){ .kind = NUMBER_INTEGER, .integer = n, .real = n };
}

/* Infinity and NaN are not available. */
struct number number_real(double x);

/* A long double holds any count exactly, so these two lose nothing.  NaN is "not available". */
struct number number_whole_or_real(long double x);
long double number_exact(struct number n);

/* For programs: all the digits that mean something; "" for nothing. */
struct number_text number_plain(struct number n);
/* For people: "1,048,576", "33.33" or "n/a". */
struct number_text number_grouped(struct number n);
/* For little room: "1.05M". */
struct number_text number_short(double x);

#endif /* PMCCTL_NUMBER_H */
