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

char *number_plain(struct number n, char text[NUMBER_TEXT_SIZE])
{
	if (n.kind == NUMBER_INTEGER)
		snprintf(text, NUMBER_TEXT_SIZE, "%llu", (unsigned long long)n.integer);
	else if (n.kind == NUMBER_REAL)
		snprintf(text, NUMBER_TEXT_SIZE, "%.15g", n.real);
	else
		*text = '\0';
	return text;
}

char *number_grouped(struct number n, char text[NUMBER_TEXT_SIZE])
{
	double size = fabs(n.real);
	char plain[NUMBER_TEXT_SIZE];
	const char *from = plain;
	char *to = text;

	if (n.kind == NUMBER_NONE)
		snprintf(plain, sizeof(plain), "n/a");
	else if (n.kind == NUMBER_INTEGER)
		number_plain(n, plain);
	else if (size >= 1e20 || (size && size < 1))
		snprintf(plain, sizeof(plain), "%.3g", n.real);
	else
		snprintf(plain, sizeof(plain), "%.*f", size < 1e6 ? 2 : 0, n.real);

	if (*from == '-')
		*to++ = *from++;
	for (size_t left = strspn(from, "0123456789"); left; left--) {
		*to++ = *from++;
		if (left % 3 == 1 && left > 1)
			*to++ = ',';
	}
	memcpy(to, from, strlen(from) + 1);
	return text;
}

char *number_short(double x, char text[NUMBER_TEXT_SIZE])
{
	static const char * const prefixes[] = { "", "k", "M", "G", "T", "P", "E" };
	unsigned int i = 0;

	for (; fabs(x) >= 999.5 && i < ARRAY_SIZE(prefixes) - 1; i++)
		x /= 1000;
	snprintf(text, NUMBER_TEXT_SIZE, "%.3g%s", x, prefixes[i]);
	return text;
}
