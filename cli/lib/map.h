/* SPDX-License-Identifier: GPL-2.0 */
/* A map from strings to pointers, on libc's balanced tree.  Start from { }. */
#ifndef PMCCTL_MAP_H
#define PMCCTL_MAP_H

#include "util.h"

struct map {
	void *root;
};

/* NULL if @key is not there. */
void *map_get(const struct map *map, const char *key);
/* Where @key's value is kept.  A new key is copied, and its value is NULL. */
void **map_slot(struct map *map, const char *key);
/* The record of a formatted key.  A new key gets one of @size zero bytes, which the map owns. */
void *map_record(struct map *map, size_t size, const char *key, ...) __printf(3, 4);
/* For a map that is a set.  Adds a formatted key, and says whether it is new. */
#define map_add(map, ...)	(!(*(__u64 *)map_record(map, sizeof(__u64), __VA_ARGS__))++)
/* Frees the keys and the records, but nothing that was put in a slot. */
void map_free(struct map *map);

#endif /* PMCCTL_MAP_H */
