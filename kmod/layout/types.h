/* SPDX-License-Identifier: GPL-2.0 */
/* The questions that the layout extractor asks of a format of type information. */
#ifndef PMC_LAYOUT_TYPES_H
#define PMC_LAYOUT_TYPES_H

#include <libelf.h>
#include <stdbool.h>
#include <stdint.h>

/* The file lacks this format, so the caller may try another. */
#define EXIT_NO_TYPES	3

/*
 * Means something only to the format that gave it, and never stands for a
 * typedef or a qualifier.  0 is no type, or void.
 */
typedef uint64_t type_id;

enum type_kind {
	TYPE_OTHER,
	TYPE_BOOL,
	TYPE_SIGNED,
	TYPE_UNSIGNED,
	TYPE_ENUM,
	TYPE_STRUCT,
	TYPE_UNION,
	TYPE_POINTER,
	TYPE_FUNCTION,
};

struct type {
	enum type_kind kind;
	const char *name;	/* may be NULL */
	uint64_t size;		/* in bytes; 0 if the type is incomplete */
	type_id target;		/* what a pointer points to, or a function returns */
};

struct member {
	type_id type;
	uint64_t offset;	/* in bytes */
	bool bitfield;
};

/* All of these exit on a damaged file. */
struct type_format {
	void (*open)(const char *path, const char *base);
	struct type (*describe)(type_id id);
	type_id (*find_struct)(const char *name);
	/* Looks inside anonymous members too, as C does. */
	bool (*find_member)(type_id parent, const char *name, struct member *member);
	bool (*find_enumerator)(const char *name, int64_t *value);
	/* Parameter @n of a function, counted from 0; or 0 past the last. */
	type_id (*parameter)(type_id function, unsigned int n);
};

extern const struct type_format btf_format, dwarf_format;

/* The contents of the ELF file's section, or NULL.  They are never freed. */
const Elf_Data *section_read(const char *path, const char *name);

/* Spell a function pointer's prototype as "s32 (struct a *, u64)".  The caller frees it. */
char *prototype_spell(const struct type_format *format, type_id pointer);
bool prototype_equal(const char *a, const char *b);

#endif
