// SPDX-License-Identifier: GPL-2.0
/* The DWARF of a module or of some of its objects.  A type's id is its entry's offset. */
#include <dwarf.h>
#include <elfutils/libdwfl.h>
#include <err.h>
#include <string.h>

#include "types.h"

static struct Dwarf *dwarf;

#define for_each_child(child, parent) \
	for (int end = dwarf_child(parent, child); !end; end = dwarf_siblingof(child, child))

/* Never look elsewhere, which could mean asking a debuginfod server. */
static int no_separate_file(Dwfl_Module *module, void **data, const char *name, Dwarf_Addr base,
			    const char *file, const char *link, GElf_Word crc, char **found)
{
	return -1;
}

/* libdwfl applies the relocations that an unlinked file's DWARF still needs. */
static void dwarf_open(const char *path, const char *base)
{
	static const Dwfl_Callbacks callbacks = {
		.find_debuginfo = no_separate_file,
		.section_address = dwfl_offline_section_address,
	};
	Dwfl *dwfl = dwfl_begin(&callbacks);
	Dwfl_Module *module;
	Dwarf_Addr bias;

	if (!section_read(path, ".debug_info"))
		errx(EXIT_NO_TYPES, "amdgpu has no DWARF");
	module = dwfl_report_offline(dwfl, "amdgpu", path, -1);
	dwfl_report_end(dwfl, NULL, NULL);
	dwarf = dwfl_module_getdwarf(module, &bias);
	if (!dwarf)
		errx(EXIT_NO_TYPES, "cannot read amdgpu's DWARF: %s", dwfl_errmsg(-1));
}

static bool is(Dwarf_Die *die, int tag, const char *name)
{
	return dwarf_tag(die) == tag && dwarf_diename(die) && !strcmp(dwarf_diename(die), name);
}

static Dwarf_Sword constant(Dwarf_Die *die, int name)
{
	Dwarf_Attribute attribute;
	Dwarf_Word value;

	/* A union's members have no offset. */
	if (!dwarf_attr(die, name, &attribute))
		return 0;
	if (dwarf_formudata(&attribute, &value))
		errx(1, "amdgpu's DWARF: %s", dwarf_errmsg(-1));
	return value;
}

/* Search the top level of every unit.  @die starts there and ends at the match. */
static bool search(bool (*match)(Dwarf_Die *die, const char *name), const char *name,
		   Dwarf_Die *die)
{
	Dwarf_CU *unit = NULL;
	Dwarf_Die top;

	while (!dwarf_get_units(dwarf, unit, &unit, NULL, NULL, &top, NULL))
		for_each_child(die, &top)
			if (match(die, name))
				return true;
	return false;
}

static bool match_struct(Dwarf_Die *die, const char *name)
{
	return is(die, DW_TAG_structure_type, name) && !dwarf_hasattr(die, DW_AT_declaration);
}

static bool match_enumerator(Dwarf_Die *die, const char *name)
{
	Dwarf_Die child;

	if (dwarf_tag(die) != DW_TAG_enumeration_type)
		return false;
	for_each_child(&child, die) {
		if (is(&child, DW_TAG_enumerator, name)) {
			*die = child;
			return true;
		}
	}
	return false;
}

static type_id dwarf_find_struct(const char *name)
{
	Dwarf_Die die;

	return search(match_struct, name, &die) ? dwarf_dieoffset(&die) : 0;
}

/* The type of a member, a parameter, a pointer's target or a function's result. */
static type_id type_of(Dwarf_Die *die)
{
	Dwarf_Attribute attribute;
	Dwarf_Die type;

	if (!dwarf_formref_die(dwarf_attr(die, DW_AT_type, &attribute), &type) ||
	    dwarf_peel_type(&type, &type))
		return 0;
	return dwarf_dieoffset(&type);
}

static Dwarf_Die die_of(type_id id)
{
	Dwarf_Die die;

	if (!dwarf_offdie(dwarf, id, &die))
		errx(1, "amdgpu's DWARF: %s", dwarf_errmsg(-1));
	return die;
}

static enum type_kind kind_of(Dwarf_Die *die)
{
	static const enum type_kind by_encoding[] = {
		[DW_ATE_boolean] = TYPE_BOOL,
		[DW_ATE_signed] = TYPE_SIGNED,
		[DW_ATE_signed_char] = TYPE_SIGNED,
		[DW_ATE_unsigned] = TYPE_UNSIGNED,
		[DW_ATE_unsigned_char] = TYPE_UNSIGNED,
	};
	Dwarf_Word encoding = constant(die, DW_AT_encoding);

	switch (dwarf_tag(die)) {
	case DW_TAG_base_type:
		return encoding <= DW_ATE_unsigned_char ? by_encoding[encoding] : TYPE_OTHER;
	case DW_TAG_enumeration_type:
		return TYPE_ENUM;
	case DW_TAG_structure_type:
		return TYPE_STRUCT;
	case DW_TAG_union_type:
		return TYPE_UNION;
	case DW_TAG_pointer_type:
		return TYPE_POINTER;
	case DW_TAG_subroutine_type:
		return TYPE_FUNCTION;
	default:
		return TYPE_OTHER;
	}
}

static struct type dwarf_describe(type_id id)
{
	Dwarf_Die die = die_of(id);
	struct type type = {
		.kind = kind_of(&die),
		.name = dwarf_diename(&die),
		.target = type_of(&die),
	};

	if (dwarf_aggregate_size(&die, &type.size))
		type.size = 0;
	return type;
}

static bool dwarf_find_member(type_id parent, const char *name, struct member *member)
{
	Dwarf_Die outer = die_of(parent), child;

	for_each_child(&child, &outer) {
		if (dwarf_tag(&child) != DW_TAG_member || !type_of(&child))
			continue;
		if (is(&child, DW_TAG_member, name))
			*member = (struct member){
				.type = type_of(&child),
				.bitfield = dwarf_hasattr(&child, DW_AT_bit_size),
			};
		else if (dwarf_diename(&child) || !dwarf_find_member(type_of(&child), name, member))
			continue;
		member->offset += constant(&child, DW_AT_data_member_location);
		return true;
	}
	return false;
}

static bool dwarf_find_enumerator(const char *name, int64_t *value)
{
	Dwarf_Die die;

	if (!search(match_enumerator, name, &die))
		return false;
	*value = constant(&die, DW_AT_const_value);
	return true;
}

static type_id dwarf_parameter(type_id function, unsigned int n)
{
	Dwarf_Die outer = die_of(function), child;

	for_each_child(&child, &outer)
		if (dwarf_tag(&child) == DW_TAG_formal_parameter && !n--)
			return type_of(&child);
	return 0;
}

const struct type_format dwarf_format = {
	.open = dwarf_open,
	.describe = dwarf_describe,
	.find_struct = dwarf_find_struct,
	.find_member = dwarf_find_member,
	.find_enumerator = dwarf_find_enumerator,
	.parameter = dwarf_parameter,
};
