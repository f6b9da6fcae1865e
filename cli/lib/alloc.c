// SPDX-License-Identifier: GPL-2.0
#include <stdio.h>

#include "alloc.h"

/* Each allocation is one of malloc()'s, so that sanitizers see its bounds. */
struct pool_block {
	struct pool_block *next, *previous;
	char data[] __attribute__((aligned));
};

void *xcheck(void *ptr)
{
	if (!ptr) {
		fputs("pmcctl: out of memory\n", stderr);
		exit(EXIT_FAILURE);
	}
	return ptr;
}

void *xcalloc(size_t n, size_t size)
{
	return xcheck(calloc(MAX(n, 1), size));
}

void *xreallocarray(void *ptr, size_t n, size_t size)
{
	return xcheck(reallocarray(ptr, MAX(n, 1), size));
}

char *xstrdup(const char *s)
{
	return xcheck(strdup(s));
}

char *xvasprintf(const char *fmt, va_list ap)
{
	char *text;

	return xcheck(vasprintf(&text, fmt, ap) < 0 ? NULL : text);
}

char *xasprintf(const char *fmt, ...)
{
	va_list ap;
	char *text;

	va_start(ap, fmt);
	text = xvasprintf(fmt, ap);
	va_end(ap);
	return text;
}

/* Moves @block, or makes one if it is NULL.  New bytes are not cleared. */
static void *pool_resize(struct pool *pool, struct pool_block *block, size_t n, size_t size)
{
	struct pool_block links = block ? *block : (struct pool_block){ .next = pool->blocks };
	size_t bytes;

	if (__builtin_mul_overflow(n, size, &bytes) ||
	    __builtin_add_overflow(bytes, sizeof(*block), &bytes))
		return xcheck(NULL);

	block = xcheck(realloc(block, bytes));
	*block = links;
	if (block->next)
		block->next->previous = block;
	if (block->previous)
		block->previous->next = block;
	else
		pool->blocks = block;
	return block->data;
}

void *pool_calloc(struct pool *pool, size_t n, size_t size)
{
	return memset(pool_resize(pool, NULL, n, size), 0, n * size);
}

char *pool_strndup(struct pool *pool, const char *s, size_t len)
{
	return memcpy(pool_calloc(pool, len + 1, 1), s, len);
}

char *pool_strdup(struct pool *pool, const char *s)
{
	return pool_strndup(pool, s, strlen(s));
}

char *pool_printf(struct pool *pool, const char *fmt, ...)
{
	char *text __free = NULL;
	va_list ap;

	va_start(ap, fmt);
	text = xvasprintf(fmt, ap);
	va_end(ap);
	return pool_strdup(pool, text);
}

/* The capacity is @n rounded up to a power of two, so it need not be stored. */
void *pool_grow(struct pool *pool, void *array, size_t n, size_t size)
{
	if (!n)
		array = pool_resize(pool, NULL, 1, size);
	else if (!(n & (n - 1)))
		array = pool_resize(pool, (struct pool_block *)array - 1, 2 * n, size);
	memset((char *)array + n * size, 0, size);
	return array;
}

void pool_free(struct pool *pool)
{
	while (pool->blocks) {
		struct pool_block *block = pool->blocks;

		pool->blocks = block->next;
		free(block);
	}
}
