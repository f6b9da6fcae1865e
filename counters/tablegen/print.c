// SPDX-License-Identifier: GPL-2.0
/* Prints what was read. */
#include <stdio.h>

#include "tablegen.h"

/* @text as a C expression. */
const char *quote(const char *text)
{
	char *quoted = NULL;
	size_t size;
	FILE *out;

	if (!text)
		return "0";
	out = open_memstream(&quoted, &size);
	if (!out)
		die((struct place){ .file = "tablegen" }, "out of memory");
	fputc('"', out);
	for (const unsigned char *c = (const void *)text; *c; c++) {
		if (*c < ' ' || *c > '~' || *c == '"' || *c == '\\' || *c == '?')
			fprintf(out, "\\%03o", *c);
		else
			fputc(*c, out);
	}
	fputc('"', out);
	fclose(out);
	return quoted;
}

static void print_domains(const struct arch *arch)
{
	const char *id = arch->entry.name;
	const struct pmc_setup_desc *setup;
	const struct domain *domain;

	list_each(domain, &arch->domains) {
		printf("static const struct pmc_setup_desc %s_%s_setup[] = {\n",
		       id, domain->entry.name);
		list_each(setup, &domain->setup)
			printf("\t{ .reg = %#x, .value = %#x, .rest = %#x, .kind = %u },\n",
			       setup->reg, setup->value, setup->rest, setup->kind);
		printf(END_ARRAY);
	}

	printf("static const struct pmc_domain_desc %s_domains[] = {\n", id);
	list_each(domain, &arch->domains) {
		const struct pmc_domain_desc *desc = &domain->desc;
		const char *name = domain->entry.name;

		printf("\t{ .name = \"%s\", .setup = %s_%s_setup, .n_setup = %u, .flags = %#x,\n",
		       name, id, name, domain->setup.n, desc->flags);
		printf("\t  .reg = %#x, .state_mask = %#x, .reset = %#x, .start = %#x,\n",
		       desc->reg, desc->state_mask, desc->reset, desc->start);
		printf("\t  .latch = %#x, .stream_mask = %#x },\n", desc->latch, desc->stream_mask);
	}
	printf(END_ARRAY);
}

static void print_slots(const char *id, const struct block *block)
{
	const struct pmc_slot_desc *slot;

	printf("static const struct pmc_slot_desc %s_%s_slots[] = {\n", id, block->entry.name);
	list_each(slot, &block->slots) {
		printf("\t{ .select = %#x, .select_mask = %#x, .select_or = %#x,\n",
		       slot->select, slot->select_mask, slot->select_or);
		printf("\t  .select_high = %#x, .select_high_mask = %#x, .lo = %#x, .hi = %#x },\n",
		       slot->select_high, slot->select_high_mask, slot->lo, slot->hi);
	}
	printf(END_ARRAY);
}

static void print_banks(const char *id, const struct block *block)
{
	const struct pmc_bank_desc *bank;

	printf("static const struct pmc_bank_desc %s_%s_banks[] = {\n", id, block->entry.name);
	list_each(bank, &block->banks)
		printf("\t{ .reg = %#x, .mask = %#x, .units = %u },\n",
		       bank->reg, bank->mask, bank->units);
	printf(END_ARRAY);
}

static void print_chips(const char *id, const struct block *block)
{
	const struct pmc_chip_desc *chip;

	printf("static const struct pmc_chip_desc %s_%s_chips[] = {\n", id, block->entry.name);
	list_each(chip, &block->chips)
		printf("\t{ .gc_version = %#x, .units = %u },\n", chip->gc_version, chip->units);
	printf(END_ARRAY);
}

static void print_events(const char *id, const struct block *block, bool user)
{
	const struct event *event;

	printf("static const struct pmc_event_desc %s_%s_events[] = {\n", id, block->entry.name);
	list_each(event, &block->events) {
		const struct pmc_event_desc *desc = &event->desc;

		printf("\t{ .alias = \"%s\", .selector = %u, .flags = %#x, .per_cycle = %u",
		       desc->alias, desc->selector, desc->flags, desc->per_cycle);
		if (user)
			printf(",\n\t  .name = \"%s\", .description = %s",
			       desc->name, quote(desc->description));
		printf(" },\n");
	}
	printf(END_ARRAY);
}

static void print_block(const char *id, const struct block *block)
{
	const struct pmc_block_desc *desc = &block->desc;
	const char *name = block->entry.name;

	printf("\t{ .name = \"%s\", .id = AMDGPU_PMC_BLOCK_%s, .flags = %#x,\n",
	       lower(name), name, desc->flags);
	printf("\t  .slots = %s_%s_slots, .n_slots = %u, .n_rows = %u,\n",
	       id, name, desc->n_slots, desc->n_rows);
	printf("\t  .events = %s_%s_events, .n_events = %u, .max_selector = %u,\n",
	       id, name, block->events.n, desc->max_selector);
	printf("\t  .banks = %s_%s_banks, .n_banks = %u,\n", id, name, block->banks.n);
	printf("\t  .chips = %s_%s_chips, .n_chips = %u, .per_cycle = %u,\n",
	       id, name, block->chips.n, desc->per_cycle);
	printf("\t  .clock = %u, .has_clock = %u, .unproven = %u,\n",
	       desc->clock, desc->has_clock, desc->unproven);
	printf("\t  .accum = { %u, %u, %u },\n", desc->accum[0], desc->accum[1], desc->accum[2]);
	printf("\t  .domain = %u, .scope = %u, .units = %u, .width = %u },\n",
	       desc->domain, desc->scope, desc->units, desc->width);
}

static void print_arch_arrays(const struct arch *arch, bool user)
{
	const char *id = arch->entry.name;
	const struct block *block;
	const __u32 *version;

	printf("static const __u32 %s_versions[] = { ", id);
	list_each(version, &arch->versions)
		printf("%#x, ", *version);
	printf("0 };\n\n");

	print_domains(arch);
	list_each(block, &arch->blocks) {
		print_slots(id, block);
		print_banks(id, block);
		print_chips(id, block);
		print_events(id, block, user);
	}
	printf("static const struct pmc_block_desc %s_blocks[] = {\n", id);
	list_each(block, &arch->blocks)
		print_block(id, block);
	printf(END_ARRAY);
}

static void print_hardware(const struct list *archs, bool user)
{
	const struct arch *arch;

	printf("/* Generated by tablegen from the text files in counters/.  Do not edit. */\n");
	printf("#include \"%s.h\"\n\n", user ? "catalog" : "hardware");
	list_each(arch, archs)
		print_arch_arrays(arch, user);

	printf("const struct pmc_arch_desc pmc_archs[] = {\n");
	list_each(arch, archs) {
		const struct pmc_arch_desc *desc = &arch->desc;
		const char *id = arch->entry.name;

		printf("\t{ .name = \"%s\", .gc_versions = %s_versions, .family = %u,\n",
		       id, id, desc->family);
		printf("\t  .domains = %s_domains, .n_domains = %u,\n", id, arch->domains.n);
		printf("\t  .blocks = %s_blocks, .n_blocks = %u,\n", id, arch->blocks.n);
		printf("\t  .clock = { .reg = %#x, .mask = %#x, .safe_mode = %#x,\n",
		       desc->clock.reg, desc->clock.mask, desc->clock.safe_mode);
		printf("\t\t     .in_profile = %u, .either_sense = %u },\n",
		       desc->clock.in_profile, desc->clock.either_sense);
		printf("\t  .stages = %#x, .simds = %u, .lanes = %u, .flags = %#x,\n",
		       desc->stages, desc->simds, desc->lanes, desc->flags);
		printf("\t  .write_only = %#x, .channel_bits = %u,\n", desc->write_only,
		       desc->channel_bits);
		printf("\t  .index_reg = %#x, .max_mhz = %u, .cu_map = %u },\n",
		       desc->index_reg, desc->max_mhz, desc->cu_map);
	}
	printf("};\n\nconst unsigned int pmc_n_archs = %u;\n\n", archs->n);
}

void print_kernel(const struct list *archs)
{
	print_hardware(archs, false);
}

static void print_products(const struct arch *arch)
{
	const struct product *product;

	printf("static const struct pmc_product_desc %s_products[] = {\n", arch->entry.name);
	list_each(product, &arch->products) {
		const struct pmc_product_desc *desc = &product->desc;

		printf("\t{ .name = \"%s\", .xccs = %u, .ses = %u, .shs = %u, .cu_positions = %u,\n",
		       product->entry.name, desc->xccs, desc->ses, desc->shs, desc->cu_positions);
		printf("\t  .cus = %u, .rbs = %u, .channels = %u, .clock_khz = %u },\n",
		       desc->cus, desc->rbs, desc->channels, desc->clock_khz);
	}
	printf(END_ARRAY);
}

static void print_names(const struct arch *arch)
{
	const char *id = arch->entry.name;
	const struct meaning *meaning;
	const struct metric *metric;

	printf("static const struct pmc_metric_desc %s_metrics[] = {\n", id);
	list_each(metric, &arch->metrics) {
		const struct pmc_metric_desc *desc = &metric->desc;

		printf("\t{ .name = \"%s\", .unit = %s,\n\t  .formula = %s,\n",
		       metric->entry.name, quote(desc->unit), quote(desc->formula));
		printf("\t  .description = %s,\n\t  .note = %s, .lower_bound = %u },\n",
		       quote(desc->description), quote(desc->note), desc->lower_bound);
	}
	printf(END_ARRAY);

	printf("static const struct pmc_spelling_desc %s_spellings[] = {\n", id);
	list_each(meaning, &arch->spellings)
		printf("\t{ .name = \"%s\", .event = \"%s\", .warning = %s },\n",
		       meaning->entry.name, meaning->synonym, quote(meaning->warning));
	printf(END_ARRAY);
}

static void print_texts(const struct arch *arch)
{
	const char *id = arch->entry.name;
	const struct text *text;

	printf("static const struct pmc_preset_desc %s_presets[] = {\n", id);
	list_each(text, &arch->presets)
		printf("\t{ .name = %s, .description = %s,\n\t  .text = %s },\n",
		       quote(text->entry.name), quote(text->summary), quote(text->body));
	printf(END_ARRAY);

	printf("static const struct pmc_unsupported_desc %s_unsupported[] = {\n", id);
	list_each(text, &arch->unsupported)
		printf("\t{ .name = \"%s\", .missing = %s },\n",
		       text->entry.name, quote(text->summary));
	printf(END_ARRAY);
}

void print_member(const struct arch *arch, const char *name, const struct list *list)
{
	printf("\t  .%s = %s_%s, .n_%s = %u,\n", name, arch->entry.name, name, name, list->n);
}

void print_user(const struct list *archs)
{
	const struct block *block;
	const struct arch *arch;

	print_hardware(archs, true);
	list_each(arch, archs) {
		print_products(arch);
		print_names(arch);
		print_texts(arch);
	}

	printf("const struct pmc_catalog pmc_catalogs[] = {\n");
	list_each(arch, archs) {
		printf("\t{ .arch = &pmc_archs[%u], .description = %s,\n", arch_i, quote(arch->about));
		print_member(arch, "products", &arch->products);
		print_member(arch, "metrics", &arch->metrics);
		print_member(arch, "spellings", &arch->spellings);
		print_member(arch, "presets", &arch->presets);
		print_member(arch, "unsupported", &arch->unsupported);
		list_each(block, &arch->blocks)
			printf("\t  .block_descriptions[AMDGPU_PMC_BLOCK_%s] = %s,\n",
			       block->entry.name, quote(block->about));
		printf("\t},\n");
	}
	printf("};\n");
	analysis_print(archs);
}

/* Architecture, name, base (- if absolute) and offset, to compare with a header. */
void print_registers(const struct list *archs)
{
	const struct arch *arch;
	const struct reg *reg;

	list_each(arch, archs) {
		list_each(reg, &arch->regs) {
			__u32 base = PMC_REG_BASE(reg->address);

			printf("%s\t%s\t%s\t0x%04x\n", arch->entry.name, reg->entry.name,
			       base == PMC_REG_ABSOLUTE ? "-" : format("%u", base),
			       PMC_REG_OFFSET(reg->address));
		}
	}
}
