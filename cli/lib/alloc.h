/* SPDX-License-Identifier: GPL-2.0 */
/* Allocation that cannot fail: with no memory left, pmcctl says so and exits. */
#ifndef PMCCTL_ALLOC_H
#define PMCCTL_ALLOC_H

#include <stdarg.h>
#include <string.h>

#include "util.h"

/* Returns @ptr, the result of some allocator, unless it is NULL. */
void *xcheck(void *ptr);
void *xcalloc(size_t n, size_t size);
void *xreallocarray(void *ptr, size_t n, size_t size);
char *xstrdup(const char *s);
char *xasprintf(const char *fmt, ...) __printf(1, 2);
char *xvasprintf(const char *fmt, va_list ap) __printf(1, 0);

/* As POOL_PUSH() below, for a short array that free() will take. */
#define PUSH(array, n) \
	((array) = xreallocarray(array, (n) + 1, sizeof(*(array))), \
	 (typeof(array))memset(&(array)[(n)++], 0, sizeof(*(array))))

/* Drops the elements for which @condition holds while @p points at them.  The order stays. */
#define REMOVE_IF(p, array, n, condition)		\
	do {						\
		unsigned int kept_ = 0;			\
							\
		for_each(p, array, n)			\
			if (!(condition))		\
				(array)[kept_++] = *p;	\
		(n) = kept_;				\
	} while (0)

/* Memory that is freed all at once.  Start from { }. */
struct pool {
	struct pool_block *blocks;
};

void *pool_calloc(struct pool *pool, size_t n, size_t size);
char *pool_strndup(struct pool *pool, const char *s, size_t len);
char *pool_strdup(struct pool *pool, const char *s);
char *pool_printf(struct pool *pool, const char *fmt, ...) __printf(2, 3);
void *pool_grow(struct pool *pool, void *array, size_t n, size_t size);
void pool_free(struct pool *pool);

/*
 * Appends a zeroed element to @array, which starts as NULL with @n 0, and gives
 * its address.  The array may move, which ends all pointers into it.
 */
#define POOL_PUSH(pool, array, n) \
	((array) = pool_grow(pool, array, n, sizeof(*(array))), &(array)[(n)++])

#endif /* PMCCTL_ALLOC_H */
