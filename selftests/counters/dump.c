// SPDX-License-Identifier: GPL-2.0
/* Prints the generated tables, one row a line, with its kind and architecture first. */
#include <ctype.h>
#include <stdio.h>

#include "counters/catalog.h"

static void begin(const char *kind, const struct pmc_arch_desc *arch,
		  const struct pmc_block_desc *block)
{
	printf("%s\t%s\t", kind, arch->name);
	for (const char *c = block->name; *c; c++)
		putchar(toupper(*c));
}

static void print_reg(__u32 reg)
{
	if (!reg)
		printf("\t-");
	else if (PMC_REG_BASE(reg) == PMC_REG_ABSOLUTE)
		printf("\t-:0x%04x", PMC_REG_OFFSET(reg));
	else
		printf("\t%u:0x%04x", PMC_REG_BASE(reg), PMC_REG_OFFSET(reg));
}

static void print_field(const struct pmc_arch_desc *arch, const struct pmc_block_desc *block,
			__u32 reg, __u32 mask)
{
	if (!reg)
		return;
	begin("field", arch, block);
	print_reg(reg);
	printf("\t%u\n", mask);
}

static void print_slots(const struct pmc_arch_desc *arch, const struct pmc_block_desc *block)
{
	for (unsigned int i = 0; i < block->n_rows; i++) {
		const struct pmc_slot_desc *slot = &block->slots[i];

		begin("slot", arch, block);
		printf("\t%u", i);
		print_reg(slot->select);
		print_reg(slot->lo);
		print_reg(slot->hi);
		printf("\t0x%08x\n", slot->select_or);

		print_field(arch, block, slot->select, slot->select_mask);
		print_field(arch, block, slot->select_high, slot->select_high_mask);
	}
	for (unsigned int i = 0; i < block->n_banks; i++)
		print_field(arch, block, block->banks[i].reg, block->banks[i].mask);
}

static void print_block(const struct pmc_arch_desc *arch, const struct pmc_block_desc *block)
{
	static const char *const scopes[] = {
		[PMC_SCOPE_DEVICE] = "device",
		[PMC_SCOPE_XCC] = "global",
		[PMC_SCOPE_CHANNEL] = "channel",
		[PMC_SCOPE_SE] = "se",
		[PMC_SCOPE_SH] = "sh",
		[PMC_SCOPE_WGP] = "wgp",
		[PMC_SCOPE_CU] = "cu",
		[PMC_SCOPE_RB] = "rb",
	};

	begin("block", arch, block);
	printf("\t%s\t%u\t%u\t%u\n", scopes[block->scope], block->units, block->n_slots,
	       block->max_selector);
	print_slots(arch, block);

	for (unsigned int i = 0; i < block->n_events; i++) {
		const struct pmc_event_desc *event = &block->events[i];

		begin("event", arch, block);
		printf("\t%s\t%u\t%s\n", event->name, event->selector, event->description);
	}
}

int main(void)
{
	for (const struct pmc_catalog *c = pmc_catalogs; c < pmc_catalogs + pmc_n_archs; c++) {
		const char *arch = c->arch->name;

		for (unsigned int i = 0; i < c->arch->n_blocks; i++)
			print_block(c->arch, &c->arch->blocks[i]);
		for (unsigned int i = 0; i < c->n_unsupported; i++)
			printf("unsupported\t%s\t%s\n", arch, c->unsupported[i].name);
		for (unsigned int i = 0; i < c->n_metrics; i++)
			printf("metric\t%s\t%s\t%s\t%s\n", arch, c->metrics[i].name,
			       c->metrics[i].formula, c->metrics[i].note ?: "-");
		for (unsigned int i = 0; i < c->n_presets; i++)
			printf("preset\t%s\t%s\n", arch, c->presets[i].name);
	}
	return 0;
}
