/* SPDX-License-Identifier: GPL-2.0 */
/* The kernel's small idioms. */
#ifndef PMCCTL_UTIL_H
#define PMCCTL_UTIL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdlib.h>
#include <sys/param.h>	/* MIN(), MAX(), howmany() */

#include <linux/types.h>

#define ARRAY_SIZE(a)	(sizeof(a) / sizeof((a)[0]))
/* For qsort(): -1, 0 or 1. */
#define ORDER(a, b)	(((a) > (b)) - ((a) < (b)))
#define __printf(a, b)	__attribute__((__format__(__printf__, a, b)))

/* A pointer to the first element.  Without the cast, sparse takes it for as const as the array. */
#define first_of(array)	((typeof(&*(array)))(array))

/* Points @p at each of @n elements in turn.  An empty array may be NULL. */
#define for_each(p, array, n) \
	for (__auto_type p = first_of(array); p && p < (array) + (n); p++)
#define for_each_row(p, table)	for_each(p, table, ARRAY_SIZE(table))

/* The first element for which @condition holds while @p points at it, or NULL. */
#define FIND(p, array, n, condition) ({				\
	__auto_type p = first_of(array);			\
								\
	while (p && p < (array) + (n) && !(condition))		\
		p++;						\
	p && p < (array) + (n) ? p : NULL;			\
})

/* When the variable goes out of scope, @release gets its address.  Always initialize it. */
#define __cleanup(release)	__attribute__((__cleanup__(release)))
#define __free			__cleanup(free_pointer)

static inline void free_pointer(void *address)
{
	free(*(void **)address);
}

#endif /* PMCCTL_UTIL_H */
