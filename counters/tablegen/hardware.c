// SPDX-License-Identifier: GPL-2.0
/* The lines that describe registers: arch, clock, domain, setup, block, slot, bank and chips. */
#include <stdint.h>
#include <stdio.h>
#include <string.h>

#include "tablegen.h"

#define DEFAULT_WIDTH	48
#define DEFAULT_SIMDS	4
#define DEFAULT_LANES	64
#define MAX_UNITS	AMDGPU_PMC_UNIT_MASK_BITS
#define MAX_BITS	AMDGPU_PMC_EVENT_BITS

/* NAME@BASE:OFFSET, NAME@OFFSET for an absolute one, or - for none. */
static __u32 parse_reg(struct arch *arch, const struct line *line, const char *word)
{
	char *name = format("%s", word), *offset = strchr(name, '@'), *colon;
	__u32 base = PMC_REG_ABSOLUTE, address;
	struct reg *reg;

	if (!strcmp(word, "-"))
		return 0;
	if (!offset)
		die(line->place, "'%s' is not a register: write NAME@BASE:OFFSET or NAME@OFFSET",
		    word);
	*offset++ = '\0';
	colon = strchr(offset, ':');
	if (colon) {
		*colon = '\0';
		base = line_number(line, offset, PMC_REG_ABSOLUTE - 1);
		offset = colon + 1;
	}
	address = PMC_REG(base, line_number(line, offset, PMC_REG_OFFSET(UINT32_MAX)));

	list_each(reg, &arch->regs) {
		bool same_name = !strcmp(reg->entry.name, name);

		if (same_name && reg->address == address)
			return address;
		if (same_name || reg->address == address)
			die(line->place, "%s contradicts %s at %s:%u", word, reg->entry.name,
			    reg->entry.place.file, reg->entry.place.line);
	}
	reg = list_define(&arch->regs, sizeof(*reg), line, name);
	reg->address = address;
	return address;
}

static __u32 read_reg(struct arch *arch, struct line *line)
{
	return parse_reg(arch, line, line_word(line, "a register"));
}

/* REGISTER/MASK.  Without the second part, @mask is 0. */
static __u32 parse_field(struct arch *arch, const struct line *line, const char *word, __u32 *mask)
{
	char *reg = format("%s", word), *slash = strchr(reg, '/');

	*mask = 0;
	if (slash) {
		*slash++ = '\0';
		*mask = line_number(line, slash, UINT32_MAX);
		/* Adding the lowest bit of one unbroken run clears all of it. */
		if (!*mask || ((*mask + (*mask & -*mask)) & *mask))
			die(line->place, "the mask %s is not one run of bits", slash);
	}
	return parse_reg(arch, line, reg);
}

static __u32 parse_version(const struct line *line, const char *text)
{
	unsigned int major, minor, rev;
	char extra;

	if (sscanf(text, "%2u.%2u.%2u%c", &major, &minor, &rev, &extra) != 3)
		die(line->place, "'%s' is not a version such as 9.4.3", text);
	return PMC_IP_VERSION(major, minor, rev);
}

static void add_version(struct arch *arch, const struct line *line, const char *text)
{
	__u32 *version = allocate(sizeof(*version));

	*version = parse_version(line, text);
	list_add(&arch->versions, version);
}

void hardware_read_arch(struct arch *arch, struct line *line)
{
	static const char *const maps[] = {
		[PMC_CU_MAP_PLAIN] = "plain",
		[PMC_CU_MAP_FOLDED] = "folded",
		[PMC_CU_MAP_WGP] = "wgp",
		NULL
	};
	struct setting set;

	while (line_setting(line, &set)) {
		if (setting_has(&set, "gc"))
			add_version(arch, line, set.value);
		else if (setting_has(&set, "family"))
			arch->desc.family = line_number(line, set.value, UINT32_MAX);
		else if (setting_has(&set, "index"))
			arch->desc.index_reg = parse_reg(arch, line, set.value);
		else if (setting_has(&set, "max_mhz"))
			arch->desc.max_mhz = line_number(line, set.value, UINT16_MAX);
		else if (setting_has(&set, "cu_map"))
			arch->desc.cu_map = line_choice(line, set.value, maps);
		else if (setting_has(&set, "stages"))
			arch->desc.stages = line_number(line, set.value, AMDGPU_PMC_STAGE_ALL);
		else if (setting_has(&set, "simds"))
			arch->desc.simds = line_number(line, set.value, UINT8_MAX);
		else if (setting_has(&set, "lanes"))
			arch->desc.lanes = line_number(line, set.value, UINT8_MAX);
		else if (setting_has(&set, "write_only"))
			arch->desc.write_only = parse_reg(arch, line, set.value);
		else if (setting_is(&set, "queue"))
			arch->desc.flags |= PMC_ARCH_QUEUE;
		else if (setting_is(&set, "gfxoff"))
			arch->desc.flags |= PMC_ARCH_GFXOFF;
		else if (setting_is(&set, "strict_index"))
			arch->desc.flags |= PMC_ARCH_STRICT_INDEX;
		else if (setting_has(&set, "channel_bits"))
			arch->desc.channel_bits = line_number(line, set.value, UINT8_MAX);
		else
			setting_refuse(line, &set);
	}
}

void hardware_read_clock(struct arch *arch, struct line *line)
{
	struct pmc_clock_desc *clock = &arch->desc.clock;
	struct setting set;

	clock->reg = parse_field(arch, line, line_word(line, "a register"), &clock->mask);
	if (__builtin_popcount(clock->mask) != 1)
		die(line->place, "the clock is one bit: write REGISTER/MASK");
	while (line_setting(line, &set)) {
		if (setting_has(&set, "safe_mode"))
			clock->safe_mode = parse_reg(arch, line, set.value);
		else if (setting_has(&set, "profile"))
			clock->in_profile = line_number(line, set.value, 1);
		else if (setting_is(&set, "either_sense"))
			clock->either_sense = 1;
		else
			setting_refuse(line, &set);
	}
}

void hardware_read_domain(struct arch *arch, struct line *line)
{
	struct domain *domain = list_define(&arch->domains, sizeof(*domain), line, line_name(line));
	struct pmc_domain_desc *desc = &domain->desc;
	struct setting set;

	if (arch->domains.n > PMC_MAX_DOMAINS)
		die(line->place, "more than %d domains; raise PMC_MAX_DOMAINS", PMC_MAX_DOMAINS);
	arch->domain = domain;
	desc->reg = read_reg(arch, line);
	while (line_setting(line, &set)) {
		if (setting_has(&set, "state"))
			desc->state_mask = line_number(line, set.value, UINT32_MAX);
		else if (setting_has(&set, "stream"))
			desc->stream_mask = line_number(line, set.value, UINT32_MAX);
		else if (setting_has(&set, "reset"))
			desc->reset = line_number(line, set.value, UINT32_MAX);
		else if (setting_has(&set, "start"))
			desc->start = line_number(line, set.value, UINT32_MAX);
		else if (setting_has(&set, "latch"))
			desc->latch = line_number(line, set.value, UINT32_MAX);
		else if (setting_is(&set, "free_running"))
			desc->flags |= PMC_DOMAIN_FREE_RUNNING;
		else if (setting_is(&set, "clock_lock"))
			desc->flags |= PMC_DOMAIN_CLOCK_LOCK;
		else if (setting_is(&set, "rests_running"))
			desc->flags |= PMC_DOMAIN_RESTS_RUNNING;
		else
			setting_refuse(line, &set);
	}
}

void hardware_read_setup(struct arch *arch, struct line *line)
{
	static const char *const kinds[] = {
		[PMC_SETUP_WRITE] = "write",
		[PMC_SETUP_STAGES] = "stages",
		[PMC_SETUP_FORCE_EN] = "force_en",
		[PMC_SETUP_HOLD] = "hold",
		[PMC_SETUP_LEND] = "lend",
		NULL
	};
	struct pmc_setup_desc *setup = allocate(sizeof(*setup));
	struct setting set;

	if (!arch->domain)
		die(line->place, "setup must follow a domain line");
	setup->kind = line_choice(line, line_word(line, "the kind"), kinds);
	setup->reg = read_reg(arch, line);
	setup->value = line_number(line, line_word(line, "the value"), UINT32_MAX);
	while (setup->kind == PMC_SETUP_LEND && line_setting(line, &set)) {
		if (!setting_has(&set, "rest"))
			setting_refuse(line, &set);
		setup->rest = line_number(line, set.value, UINT32_MAX);
	}
	list_add(&arch->domain->setup, setup);
}

static __u8 domain_index(const struct arch *arch, const struct line *line, const char *name)
{
	const struct domain *domain;

	list_each(domain, &arch->domains)
		if (!strcmp(domain->entry.name, name))
			return domain_i;
	die(line->place, "no domain %s is defined above", name);
}

static bool read_block_flag(struct block *block, const struct setting *set)
{
	static const struct {
		const char *name;
		__u8 flag;
	} flags[] = {
		{ "indexed", PMC_BLOCK_INDEXED },
		{ "stages", PMC_BLOCK_STAGES },
		{ "windowed", PMC_BLOCK_WINDOWED },
		{ "needs_packet", PMC_BLOCK_NEEDS_PACKET },
		{ "whole_bus", PMC_BLOCK_WHOLE_BUS },
		{ "gated", PMC_BLOCK_GATED },
		{ "forced", PMC_BLOCK_FORCED },
	};

	for (size_t i = 0; i < ARRAY_SIZE(flags); i++) {
		if (setting_is(set, flags[i].name)) {
			block->desc.flags |= flags[i].flag;
			return true;
		}
	}
	return false;
}

static void read_block_settings(struct arch *arch, struct line *line)
{
	static const char *const scopes[] = {
		[PMC_SCOPE_DEVICE] = "device",
		[PMC_SCOPE_XCC] = "xcc",
		[PMC_SCOPE_CHANNEL] = "channel",
		[PMC_SCOPE_SE] = "se",
		[PMC_SCOPE_SH] = "sh",
		[PMC_SCOPE_WGP] = "wgp",
		[PMC_SCOPE_CU] = "cu",
		[PMC_SCOPE_RB] = "rb",
		NULL
	};
	struct block *block = arch->block;
	struct pmc_block_desc *desc = &block->desc;
	struct setting set;

	while (line_setting(line, &set)) {
		if (setting_has(&set, "scope"))
			desc->scope = line_choice(line, set.value, scopes);
		else if (setting_has(&set, "domain"))
			desc->domain = domain_index(arch, line, set.value);
		else if (setting_has(&set, "units"))
			desc->units = line_number(line, set.value, MAX_UNITS);
		else if (setting_has(&set, "bits"))
			desc->max_selector = (1 << line_number(line, set.value, MAX_BITS)) - 1;
		else if (setting_has(&set, "last"))
			block->last = line_number(line, set.value, UINT16_MAX);
		else if (setting_has(&set, "slots"))
			block->usable = line_number(line, set.value, PMC_MAX_SLOTS);
		else if (setting_has(&set, "max"))
			desc->per_cycle = line_number(line, set.value, UINT8_MAX);
		else if (setting_has(&set, "or"))
			block->select_or = line_number(line, set.value, UINT32_MAX);
		else if (setting_has(&set, "width"))
			desc->width = line_number(line, set.value, 64);
		else if (setting_has(&set, "own_slots"))
			desc->n_slots = line_number(line, set.value, PMC_MAX_SLOTS);
		else if (setting_has(&set, "unproven"))
			desc->unproven = line_number(line, set.value, PMC_MAX_SLOTS);
		else if (setting_has(&set, "cycles"))
			desc->clock = line_number(line, set.value, UINT16_MAX);
		else if (setting_has(&set, "prefix"))
			block->prefix = set.value;
		else if (setting_is(&set, "witness"))
			desc->has_clock = true;
		else if (setting_is(&set, "unbounded"))
			block->unbounded = true;
		else if (!read_block_flag(block, &set))
			setting_refuse(line, &set);
	}
}

void hardware_read_block(struct arch *arch, struct line *line)
{
	arch->block = list_define(&arch->blocks, sizeof(*arch->block), line, line_name(line));
	arch->block->desc.scope = PMC_SCOPE_XCC;
	arch->block->desc.units = 1;
	arch->block->desc.width = DEFAULT_WIDTH;
	read_block_settings(arch, line);
}

void hardware_amend_block(struct arch *arch, struct line *line)
{
	const char *name = line_name(line);

	arch->block = list_find(&arch->blocks, name);
	if (!arch->block)
		die(line->place, "no block %s is defined above", name);
	read_block_settings(arch, line);
}

void hardware_read_slot(struct arch *arch, struct line *line)
{
	struct pmc_slot_desc *slot = allocate(sizeof(*slot));
	struct setting set;

	if (!arch->block)
		die(line->place, "slot must follow a block line");
	slot->select = parse_field(arch, line, line_word(line, "a register"), &slot->select_mask);
	slot->lo = read_reg(arch, line);
	slot->hi = read_reg(arch, line);
	while (line_setting(line, &set)) {
		if (!setting_has(&set, "high"))
			setting_refuse(line, &set);
		slot->select_high = parse_field(arch, line, set.value, &slot->select_high_mask);
	}
	list_add(&arch->block->slots, slot);
}

void hardware_read_bank(struct arch *arch, struct line *line)
{
	struct pmc_bank_desc *bank = allocate(sizeof(*bank));
	struct setting set;

	if (!arch->block || !arch->block->desc.n_slots)
		die(line->place, "bank must follow a block line that has own_slots");
	bank->reg = parse_field(arch, line, line_word(line, "a register"), &bank->mask);
	if (!bank->mask)
		die(line->place, "the field is missing: write REGISTER/MASK");
	while (line_setting(line, &set)) {
		if (!setting_has(&set, "units"))
			setting_refuse(line, &set);
		bank->units = line_number(line, set.value, MAX_UNITS);
	}
	list_add(&arch->block->banks, bank);
}

void hardware_read_chips(struct arch *arch, struct line *line)
{
	struct pmc_chip_desc *chip;
	struct setting set;
	__u8 units = 0;

	if (!arch->block)
		die(line->place, "chips must follow a block line");
	while (line_setting(line, &set)) {
		if (setting_has(&set, "units")) {
			units = line_number(line, set.value, MAX_UNITS);
			continue;
		}
		if (!setting_has(&set, "gc"))
			setting_refuse(line, &set);
		if (!units)
			die(line->place, "units= must come before gc=");
		chip = allocate(sizeof(*chip));
		*chip = (struct pmc_chip_desc){ parse_version(line, set.value), units };
		list_add(&arch->block->chips, chip);
	}
}

static void finish_slot(const struct block *block, struct pmc_slot_desc *slot)
{
	const struct pmc_block_desc *desc = &block->desc;
	struct place place = block->entry.place;
	const char *name = block->entry.name;

	slot->select_mask = slot->select_mask ?: desc->max_selector;
	slot->select_or = block->select_or;

	if (!slot->lo || !slot->hi != (desc->width <= 32))
		die(place, "%s's slots need a low register, and a high one if width > 32", name);
	if (slot->select_or & slot->select_mask)
		die(place, "%s's or= overlaps its selector field", name);
	if (__builtin_popcount(slot->select_mask) + __builtin_popcount(slot->select_high_mask) !=
	    __builtin_popcount(desc->max_selector))
		die(place, "the masks of one of %s's slots do not add up to its bits=", name);
}

static void finish_block(struct block *block)
{
	struct pmc_block_desc *desc = &block->desc;
	struct place place = block->entry.place;
	const char *name = block->entry.name;
	struct pmc_slot_desc *slot;

	if (!block->about || !block->slots.n)
		die(place, "%s needs an about line and at least one slot", name);
	if (block->usable && block->usable < block->slots.n)
		block->slots.n = block->usable;
	if (desc->n_slots)
		desc->flags |= PMC_BLOCK_OWN_REGS;
	else if (block->slots.n > PMC_MAX_SLOTS)
		die(place, "%s has more than %d slots; raise PMC_MAX_SLOTS", name, PMC_MAX_SLOTS);
	else
		desc->n_slots = block->slots.n;
	desc->n_rows = block->slots.n;
	if (desc->unproven > desc->n_slots)
		die(place, "%s has fewer slots than its unproven= says", name);
	if (desc->n_rows % desc->n_slots)
		die(place, "%s needs %u slot lines for each instance", name, desc->n_slots);
	list_each(slot, &block->slots)
		finish_slot(block, slot);
	if (block->last > desc->max_selector)
		die(place, "%s's last= does not fit its bits=", name);
	desc->max_selector = block->last ?: desc->max_selector;
}

void hardware_finish(struct arch *arch)
{
	struct block *block;

	if (!arch->about || !arch->desc.index_reg || !arch->desc.max_mhz ||
	    !(arch->versions.n || arch->desc.family))
		die(arch->entry.place, "needs about, and arch with index, max_mhz and gc or family");
	if (!arch->domains.n || !arch->blocks.n)
		die(arch->entry.place, "needs a domain and a block");
	arch->desc.stages = arch->desc.stages ?: AMDGPU_PMC_STAGE_ALL;
	arch->desc.simds = arch->desc.simds ?: DEFAULT_SIMDS;
	arch->desc.lanes = arch->desc.lanes ?: DEFAULT_LANES;
	list_each(block, &arch->blocks)
		finish_block(block);
}
