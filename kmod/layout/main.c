// SPDX-License-Identifier: GPL-2.0
/*
 * Print amdgpu_layout.h: where one build of amdgpu keeps the fields that the
 * module's *.fields files list, and that build's id.  A line of such a file is:
 *
 *   field NAME STRUCT[.MEMBER...]...	LAYOUT_NAME_OFFSET and LAYOUT_NAME_SIZE
 *   call NAME STRUCT.MEMBER PROTOTYPE	the same, for a function pointer of just that type
 *   enum NAME ENUMERATOR...		LAYOUT_NAME
 *
 * Of several alternatives, the first that exists is taken.  With "?" after the
 * first word it may be absent; then its size is 0, or its value -1.  prototype.c
 * says how a prototype is spelled.
 */
#include <err.h>
#include <gelf.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "types.h"

#define BLANKS	" \t\r\n"

static const struct type_format *format;

/* Follow "struct.member.member...".  A structure by itself is a field at offset 0. */
static bool find_field(const char *path, struct member *field)
{
	char *rest = strdupa(path), *name;

	*field = (struct member){ .type = format->find_struct(strsep(&rest, ".")) };
	if (!field->type)
		return false;

	while ((name = strsep(&rest, "."))) {
		uint64_t outer = field->offset;

		if (!format->find_member(field->type, name, field))
			return false;
		field->offset += outer;
	}
	if (field->bitfield)
		errx(1, "%s is a bit field, which has no offset", path);
	return true;
}

/* With no @path, these print that there is none. */
static bool print_field(const char *name, const char *path)
{
	struct member field = {};

	if (path && !find_field(path, &field))
		return false;
	printf("#define LAYOUT_%s_OFFSET %ju\t/* %s */\n", name, field.offset, path ?: "absent");
	printf("#define LAYOUT_%s_SIZE %ju\n", name, path ? format->describe(field.type).size : 0);
	return true;
}

static bool print_enum(const char *name, const char *path)
{
	int64_t value = -1;

	if (path && !format->find_enumerator(path, &value))
		return false;
	printf(value < 0 ? "#define LAYOUT_%s (%jd)\n" : "#define LAYOUT_%s %jd\n", name, value);
	return true;
}

/* A function pointer with another prototype is as good as absent: calling it would be a bug. */
static bool print_call(const char *name, const char *path, const char *wanted, bool optional,
		       const char *place)
{
	struct member field;
	char *found = NULL;
	bool fits;

	if (find_field(path, &field))
		found = prototype_spell(format, field.type);
	fits = found && prototype_equal(found, wanted);

	if (found)
		printf("/* %s is %s */\n", name, found);
	if (!fits && !optional)
		warnx("%s: this amdgpu's %s is %s, where the module needs %s", place, path,
		      found ?: "missing", wanted);
	free(found);
	return (fits || optional) && print_field(name, fits ? path : NULL);
}

static bool print_line(char *line, const char *place)
{
	char *kind = strtok(line, BLANKS), *name = strtok(NULL, BLANKS);
	char *first = strtok(NULL, BLANKS);
	bool (*print)(const char *name, const char *path) = NULL;
	bool optional;

	if (!kind)
		return true;
	optional = kind[strlen(kind) - 1] == '?';
	kind[strlen(kind) - optional] = '\0';

	if (!strcmp(kind, "call") && first) {
		char *prototype = strtok(NULL, "\r\n");

		if (prototype && strchr(prototype, '('))
			return print_call(name, first, prototype, optional, place);
	}
	if (!strcmp(kind, "field"))
		print = print_field;
	if (!strcmp(kind, "enum"))
		print = print_enum;
	if (!print || !first)
		errx(1, "%s: expected field or enum with a name and its alternatives, %s", place,
		     "or call with a name, a member and a prototype");

	for (char *path = first; path; path = strtok(NULL, BLANKS))
		if (print(name, path))
			return true;
	if (optional)
		return print(name, NULL);
	warnx("%s: this amdgpu has no %s; add its present name to that line", place, first);
	return false;
}

static bool print_fields(const char *path)
{
	FILE *file = fopen(path, "r");
	bool complete = true;
	char *line = NULL;
	size_t size;

	if (!file)
		err(1, "%s", path);
	for (int number = 1; getline(&line, &size, file) > 0; number++) {
		char place[PATH_MAX];

		snprintf(place, sizeof(place), "%s:%d", path, number);
		line[strcspn(line, "#")] = '\0';
		complete &= print_line(line, place);
	}
	free(line);
	fclose(file);
	return complete;
}

static void print_build_id(const char *module)
{
	Elf_Data *data = (Elf_Data *)section_read(module, ".note.gnu.build-id");
	const unsigned char *bytes;
	size_t name, id;
	GElf_Nhdr note;

	if (!data || !gelf_getnote(data, 0, &note, &name, &id) || note.n_type != NT_GNU_BUILD_ID)
		errx(1, "amdgpu has no build id, so the module could never recognise it");
	bytes = (unsigned char *)data->d_buf + id;

	printf("#define LAYOUT_BUILD_ID");
	for (size_t i = 0; i < note.n_descsz; i++)
		printf("%s 0x%02x", i ? "," : "", bytes[i]);
	printf("\n#define LAYOUT_BUILD_ID_HEX \"");
	for (size_t i = 0; i < note.n_descsz; i++)
		printf("%02x", bytes[i]);
	printf("\"\n");
}

int main(int argc, char **argv)
{
	const char *source = argc > 4 ? argv[1] : "";
	bool complete = true;

	if (!strcmp(source, "btf")) {
		format = &btf_format;
		format->open(argv[2], *argv[3] ? argv[3] : NULL);
		source = "BTF";
	} else if (!strcmp(source, "dwarf")) {
		format = &dwarf_format;
		format->open(argv[3], NULL);
		source = strcmp(argv[2], argv[3]) ? "source (inferred)" : "DWARF";
	} else {
		errx(2, "usage: extract btf MODULE KERNEL-BTF|'' FIELDS...\n"
			"       extract dwarf MODULE MODULE|OBJECT FIELDS...");
	}
	if (!format->find_struct("amdgpu_device"))
		errx(EXIT_NO_TYPES, "amdgpu's %s does not describe struct amdgpu_device", source);

	printf("/* Generated from the module's lists of fields, for one build of amdgpu. */\n");
	printf("#define LAYOUT_SOURCE \"%s\"\n", source);
	print_build_id(argv[2]);
	for (int i = 4; i < argc; i++)
		complete &= print_fields(argv[i]);
	if (fclose(stdout))
		err(1, "standard output");
	return !complete;
}
