// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "number.h"

struct number number_real(double x)
{
	if (!isfinite(x))
		return (struct number){ .kind = NUMBER_NONE };
	/* Adding 0 turns -0 into 0. */
	return (struct number){ .kind = NUMBER_REAL, .real = x + 0.0 };
}

struct number number_whole_or_real(long double x)
{
	return x >= 0 && x < 0x1p64L && x == floorl(x) ? number_integer(x) : number_real(x);
}

long double number_exact(struct number n)
{
	if (n.kind == NUMBER_NONE)
		return NAN;
	return n.kind == NUMBER_INTEGER ? (long double)n.integer : n.real;
}

struct number_text number_plain(struct number n)
{
	struct number_text out = { };

	if (n.kind == NUMBER_INTEGER)
		snprintf(out.text, sizeof(out), "%llu", n.integer);
	else if (n.kind == NUMBER_REAL)
		snprintf(out.text, sizeof(out), "%.15g", n.real);
	return out;
}

struct number_text number_grouped(struct number n)
{
	struct number_text plain = number_plain(n), out;
	const char *from = plain.text;
	double size = fabs(n.real);
	char *to = out.text;

	if (n.kind == NUMBER_NONE)
		return (struct number_text){ "n/a" };
	if (n.kind == NUMBER_REAL && (size >= 1e20 || (size && size < 1)))
		snprintf(plain.text, sizeof(plain), "%.3g", n.real);
	else if (n.kind == NUMBER_REAL)
		snprintf(plain.text, sizeof(plain), "%.*f", size < 1e6 ? 2 : 0, n.real);

	if (*from == '-')
		*to++ = *from++;
	for (size_t left = strspn(from, "0123456789"); left; left--) {
		*to++ = *from++;
		if (left % 3 == 1 && left > 1)
			*to++ = ',';
	}
	strcpy(to, from);
	return out;
}

struct number_text number_short(double x)
{
	static const char * const prefixes[] = { "", "k", "M", "G", "T", "P", "E" };
	struct number_text out;
	unsigned int i = 0;

	for (; fabs(x) >= 999.5 && i < ARRAY_SIZE(prefixes) - 1; i++)
		x /= 1000;
	snprintf(out.text, sizeof(out), "%.3g%s", x, prefixes[i]);
	return out;
}
