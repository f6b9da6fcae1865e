// SPDX-License-Identifier: GPL-2.0
/*
 * A module's BTF, which is only a supplement to its kernel's: its type numbers
 * and string offsets go on where the kernel's end.  The format is in Linux's
 * Documentation/bpf/btf.rst.
 *
 * libbpf is not used, because a distribution's is often older than the kernel
 * that it runs, and cannot read that kernel's types.  For the same reason the
 * format is declared here and not taken from <linux/btf.h>.
 */
#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "types.h"

#define MAGIC		0xeb9f
#define INT_SIGNED	(1 << 24)
#define INT_BOOL	(1 << 26)

/* Typedefs, qualifiers and arrays that nest deeper than this go in a circle. */
#define MAX_DEPTH	64

enum kind {
	KIND_INT = 1, KIND_PTR, KIND_ARRAY, KIND_STRUCT, KIND_UNION, KIND_ENUM, KIND_FWD,
	KIND_TYPEDEF, KIND_VOLATILE, KIND_CONST, KIND_RESTRICT, KIND_FUNC, KIND_FUNC_PROTO,
	KIND_VAR, KIND_DATASEC, KIND_FLOAT, KIND_DECL_TAG, KIND_TYPE_TAG, KIND_ENUM64, N_KINDS
};

struct header {
	uint16_t magic;
	uint8_t version;
	uint8_t flags;
	uint32_t size;
	uint32_t types_offset;		/* both offsets are from the header's end */
	uint32_t types_size;
	uint32_t strings_offset;
	uint32_t strings_size;
};

struct record {
	uint32_t name;
	uint32_t info;
	union {
		uint32_t size;
		uint32_t type;
	};
	uint32_t words[];
};

/* The words that follow a record: some once, and some for each of its items. */
static const struct {
	uint8_t once;
	uint8_t each;
} words_of[N_KINDS] = {
	[KIND_INT]		= { .once = 1 },	/* encoding */
	[KIND_ARRAY]		= { .once = 3 },	/* element type, index type, length */
	[KIND_STRUCT]		= { .each = 3 },	/* name, type, offset in bits */
	[KIND_UNION]		= { .each = 3 },
	[KIND_ENUM]		= { .each = 2 },	/* name, value */
	[KIND_FUNC_PROTO]	= { .each = 2 },	/* name, type */
	[KIND_VAR]		= { .once = 1 },
	[KIND_DATASEC]		= { .each = 3 },
	[KIND_DECL_TAG]		= { .once = 1 },
	[KIND_ENUM64]		= { .each = 3 },	/* name, low half, high half */
};

/* The kernel's and then the module's.  A type's id is its index plus one. */
static const struct record **records;
static size_t n_records, n_base_records;
static char *strings;
static size_t strings_size;

static unsigned int kind_of(const struct record *record)
{
	return record->info >> 24 & 0x7f;
}

static unsigned int n_items(const struct record *record)
{
	return record->info & 0xffffff;
}

static bool has_flag(const struct record *record)
{
	return record->info >> 31;
}

static const uint32_t *item(const struct record *record, unsigned int i)
{
	return record->words + i * words_of[kind_of(record)].each;
}

static void *resize(void *old, size_t n, size_t size)
{
	void *new = reallocarray(old, n + 1, size);

	if (!new)
		err(1, "out of memory");
	return new;
}

static void add_records(const char *whose, const uint32_t *words, size_t n_words)
{
	const size_t least = sizeof(struct record) / sizeof(*words);

	records = resize(records, n_records + n_words / least, sizeof(*records));
	while (n_words >= least) {
		const struct record *record = (const void *)words;
		unsigned int kind = kind_of(record);
		size_t length;

		if (!kind || kind >= N_KINDS)
			errx(EXIT_NO_TYPES, "%s BTF has the unknown kind %u", whose, kind);
		length = least + words_of[kind].once + words_of[kind].each * n_items(record);
		if (length > n_words)
			break;
		records[n_records++] = record;
		words += length;
		n_words -= length;
	}
	if (n_words)
		errx(EXIT_NO_TYPES, "%s BTF ends in the middle of a type", whose);
}

static void add_btf(const char *whose, const Elf_Data *data)
{
	struct header header = {};
	const char *body;
	uint32_t *words;

	if (data && data->d_size >= sizeof(header))
		memcpy(&header, data->d_buf, sizeof(header));
	if (header.magic != MAGIC || header.version != 1)
		errx(EXIT_NO_TYPES, "%s BTF is missing, or of an unknown version", whose);
	if ((uint64_t)header.size + header.types_offset + header.types_size > data->d_size ||
	    (uint64_t)header.size + header.strings_offset + header.strings_size > data->d_size)
		errx(EXIT_NO_TYPES, "%s BTF is cut short", whose);
	body = (const char *)data->d_buf + header.size;

	strings = resize(strings, strings_size + header.strings_size, 1);
	memcpy(strings + strings_size, body + header.strings_offset, header.strings_size);
	strings_size += header.strings_size;
	strings[strings_size] = '\0';

	/* A copy, because the section need not be aligned in its file. */
	words = resize(NULL, header.types_size, 1);
	memcpy(words, body + header.types_offset, header.types_size);
	add_records(whose, words, header.types_size / sizeof(*words));
}

/* @path is a vmlinux, or bare BTF such as /sys/kernel/btf/vmlinux. */
static const Elf_Data *read_kernel_btf(const char *path)
{
	static Elf_Data bare;
	FILE *file = fopen(path, "r");
	uint16_t magic;

	if (!file)
		err(EXIT_NO_TYPES, "cannot read the kernel's BTF: %s", path);
	if (fread(&magic, sizeof(magic), 1, file) != 1 || magic != MAGIC)
		return section_read(path, ".BTF");

	/* libelf cannot read it, since a file in sysfs may not allow mmap(). */
	if (fseek(file, 0, SEEK_END))
		err(EXIT_NO_TYPES, "cannot read the kernel's BTF: %s", path);
	bare.d_size = ftell(file);
	bare.d_buf = resize(NULL, bare.d_size, 1);
	rewind(file);
	bare.d_size = fread(bare.d_buf, 1, bare.d_size, file);
	return &bare;
}

static void btf_open(const char *path, const char *base_path)
{
	/* Since Linux 6.11, an out-of-tree module brings a base of its own. */
	const Elf_Data *own_base = section_read(path, ".BTF.base");
	const Elf_Data *own = section_read(path, ".BTF");

	if (!own)
		errx(EXIT_NO_TYPES, "amdgpu has no BTF");
	if (!own_base && !base_path)
		errx(EXIT_NO_TYPES, "amdgpu has BTF, but its kernel's BTF was not found");

	add_btf("the kernel's", own_base ?: read_kernel_btf(base_path));
	n_base_records = n_records;
	add_btf("amdgpu's", own);
}

static _Noreturn void mismatch(void)
{
	errx(1, "amdgpu's BTF is damaged, or does not belong to this kernel");
}

static const struct record *record_of(type_id id)
{
	if (!id || id > n_records)
		mismatch();
	return records[id - 1];
}

static const char *string_at(uint32_t offset)
{
	return offset < strings_size ? strings + offset : "";
}

/* Leave out typedefs and qualifiers. */
static type_id peel(type_id id)
{
	for (int depth = 0; depth < MAX_DEPTH; depth++) {
		switch (id ? kind_of(record_of(id)) : 0) {
		case KIND_TYPEDEF:
		case KIND_VOLATILE:
		case KIND_CONST:
		case KIND_RESTRICT:
		case KIND_TYPE_TAG:
			id = record_of(id)->type;
			break;
		default:
			return id;
		}
	}
	mismatch();
}

static uint64_t size_of(type_id id)
{
	uint64_t elements = 1;

	for (int depth = 0; depth < MAX_DEPTH; depth++) {
		const struct record *record = record_of(id);

		switch (kind_of(record)) {
		case KIND_ARRAY:
			elements *= record->words[2];
			id = peel(record->words[0]);
			break;
		case KIND_PTR:
			/* BTF does not say.  The module is built only for 64-bit kernels. */
			return elements * sizeof(uint64_t);
		case KIND_FWD:
		case KIND_FUNC_PROTO:
			return 0;
		default:
			return elements * record->size;
		}
	}
	mismatch();
}

static struct type btf_describe(type_id id)
{
	static const enum type_kind kinds[N_KINDS] = {
		[KIND_INT] = TYPE_UNSIGNED,
		[KIND_PTR] = TYPE_POINTER,
		[KIND_STRUCT] = TYPE_STRUCT,
		[KIND_UNION] = TYPE_UNION,
		[KIND_ENUM] = TYPE_ENUM,
		[KIND_ENUM64] = TYPE_ENUM,
		[KIND_FUNC_PROTO] = TYPE_FUNCTION,
	};
	const struct record *record = record_of(id);
	struct type type = {
		.kind = kinds[kind_of(record)],
		.name = record->name ? string_at(record->name) : NULL,
		.size = size_of(id),
	};

	if (kind_of(record) == KIND_FWD)
		type.kind = has_flag(record) ? TYPE_UNION : TYPE_STRUCT;
	if (kind_of(record) == KIND_INT && (record->words[0] & (INT_SIGNED | INT_BOOL)))
		type.kind = record->words[0] & INT_BOOL ? TYPE_BOOL : TYPE_SIGNED;
	if (type.kind == TYPE_POINTER || type.kind == TYPE_FUNCTION)
		type.target = peel(record->type);
	return type;
}

/* The @n-th type to search.  amdgpu's come first, since the kernel may use the same name. */
static type_id nth_type(size_t n)
{
	return (n_base_records + n) % n_records + 1;
}

static type_id btf_find_struct(const char *name)
{
	for (size_t n = 0; n < n_records; n++) {
		const struct record *record = record_of(nth_type(n));

		if (kind_of(record) == KIND_STRUCT && !strcmp(string_at(record->name), name))
			return nth_type(n);
	}
	return 0;
}

static bool find_member(type_id parent, const char *name, struct member *member, int depth)
{
	const struct record *record = record_of(parent);

	if (depth == MAX_DEPTH)
		mismatch();
	if (kind_of(record) != KIND_STRUCT && kind_of(record) != KIND_UNION)
		return false;

	for (unsigned int i = 0; i < n_items(record); i++) {
		const uint32_t *words = item(record, i);
		type_id type = peel(words[1]);
		/* With the flag, the top byte of the offset is a bit field's width. */
		uint32_t width = has_flag(record) ? words[2] >> 24 : 0;

		if (!strcmp(string_at(words[0]), name))
			*member = (struct member){ .type = type, .bitfield = width };
		else if (words[0] || !find_member(type, name, member, depth + 1))
			continue;
		member->offset += (words[2] - (width << 24)) / 8;
		return true;
	}
	return false;
}

static bool btf_find_member(type_id parent, const char *name, struct member *member)
{
	return find_member(parent, name, member, 0);
}

static bool btf_find_enumerator(const char *name, int64_t *value)
{
	for (size_t n = 0; n < n_records; n++) {
		const struct record *record = record_of(nth_type(n));

		if (kind_of(record) != KIND_ENUM && kind_of(record) != KIND_ENUM64)
			continue;
		for (unsigned int i = 0; i < n_items(record); i++) {
			const uint32_t *words = item(record, i);

			if (strcmp(string_at(words[0]), name))
				continue;
			if (kind_of(record) == KIND_ENUM64)
				*value = (uint64_t)words[2] << 32 | words[1];
			else
				*value = (int32_t)words[1];
			return true;
		}
	}
	return false;
}

static type_id btf_parameter(type_id function, unsigned int n)
{
	const struct record *record = record_of(function);

	return n < n_items(record) ? peel(item(record, n)[1]) : 0;
}

const struct type_format btf_format = {
	.open = btf_open,
	.describe = btf_describe,
	.find_struct = btf_find_struct,
	.find_member = btf_find_member,
	.find_enumerator = btf_find_enumerator,
	.parameter = btf_parameter,
};
