// SPDX-License-Identifier: GPL-2.0
#include <search.h>

#include "alloc.h"
#include "map.h"

struct map_entry {
	const char *key;
	void *value;
	char record[] __attribute__((aligned));
};

static int map_compare(const void *a, const void *b)
{
	return strcmp(((const struct map_entry *)a)->key, ((const struct map_entry *)b)->key);
}

void *map_get(const struct map *map, const char *key)
{
	struct map_entry wanted = { .key = key };
	struct map_entry **found = tfind(&wanted, &map->root, map_compare);

	return found ? (*found)->value : NULL;
}

static struct map_entry *map_enter(struct map *map, const char *key, size_t size)
{
	struct map_entry *entry = xcalloc(1, sizeof(*entry) + size + strlen(key) + 1);
	struct map_entry **found;

	entry->key = strcpy(entry->record + size, key);
	entry->value = size ? entry->record : NULL;
	found = xcheck(tsearch(entry, &map->root, map_compare));
	if (*found != entry)
		free(entry);
	return *found;
}

void **map_slot(struct map *map, const char *key)
{
	return &map_enter(map, key, 0)->value;
}

void *map_record(struct map *map, size_t size, const char *fmt, ...)
{
	char *key __free = NULL;
	va_list ap;

	va_start(ap, fmt);
	key = xvasprintf(fmt, ap);
	va_end(ap);
	return map_enter(map, key, size)->record;
}

void map_free(struct map *map)
{
	tdestroy(map->root, free);
	map->root = NULL;
}
