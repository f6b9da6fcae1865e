// SPDX-License-Identifier: GPL-2.0
/*
 * One spelling for a function's type, whichever compiler and format described it.
 * Integers go by their size, and typedefs and qualifiers are left out.
 */
#include <ctype.h>
#include <err.h>
#include <stdio.h>

#include "types.h"

static void print_type(FILE *out, const struct type_format *format, type_id id)
{
	static const char *const keywords[] = {
		[TYPE_ENUM] = "enum", [TYPE_STRUCT] = "struct", [TYPE_UNION] = "union",
	};
	struct type type;

	if (!id) {
		fputs("void", out);
		return;
	}

	type = format->describe(id);
	switch (type.kind) {
	case TYPE_BOOL:
		fputs("bool", out);
		break;
	case TYPE_SIGNED:
	case TYPE_UNSIGNED:
		fprintf(out, "%c%ju", type.kind == TYPE_SIGNED ? 's' : 'u', type.size * 8);
		break;
	case TYPE_ENUM:
	case TYPE_STRUCT:
	case TYPE_UNION:
		fprintf(out, "%s %s", keywords[type.kind], type.name ?: "{}");
		break;
	case TYPE_POINTER:
		print_type(out, format, type.target);
		if (!type.target || format->describe(type.target).kind != TYPE_POINTER)
			fputs(" ", out);
		fputs("*", out);
		break;
	case TYPE_FUNCTION:
		print_type(out, format, type.target);
		fputs(" (", out);
		for (unsigned int n = 0; format->parameter(id, n); n++) {
			fputs(n ? ", " : "", out);
			print_type(out, format, format->parameter(id, n));
		}
		fputs(")", out);
		break;
	default:
		fputs("?", out);
	}
}

char *prototype_spell(const struct type_format *format, type_id pointer)
{
	struct type type = format->describe(pointer);
	bool callable = type.kind == TYPE_POINTER && type.target &&
			format->describe(type.target).kind == TYPE_FUNCTION;
	char *text;
	size_t size;
	FILE *out = open_memstream(&text, &size);

	if (!out)
		err(1, "out of memory");
	print_type(out, format, callable ? type.target : pointer);
	fclose(out);
	return text;
}

/* Blanks make no difference. */
bool prototype_equal(const char *a, const char *b)
{
	do {
		while (isspace((unsigned char)*a))
			a++;
		while (isspace((unsigned char)*b))
			b++;
		if (*a != *b++)
			return false;
	} while (*a++);
	return true;
}
