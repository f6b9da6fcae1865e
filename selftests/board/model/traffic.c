// SPDX-License-Identifier: GPL-2.0
/* The bytes that a piece of work moves between the L2 and memory, by AMD's formulas. */
#include "model/counts.h"

/* A dispatch reads one double and writes one for each of a wave's 64 work-items. */
#define BYTES_PER_WAVE	(2 * 8 * 64)

static const struct {
	const struct arch *arch;
	struct {
		unsigned int selector;
		int bytes;
	} terms[5];
} formulas[] = {
	/* RDREQ, RDREQ_32B, WRREQ, WRREQ_64B and, on gfx942, BUBBLE */
	{ &arch_gfx90a, { { 38, 64 }, { 39, -32 }, { 26, 32 }, { 27, 32 } } },
	{ &arch_gfx942, { { 38, 64 }, { 39, -32 }, { 26, 32 }, { 27, 32 }, { 56, 64 } } },
	/* RDREQ_DRAM_32B and WRREQ_WRITE_DRAM_32B */
	{ &arch_gfx950, { { 112, 32 }, { 115, 32 } } },
};

u64 load_fabric_bytes(const struct load *load)
{
	const struct arch *arch = load->part->arch;
	u64 bytes = load->waves * BYTES_PER_WAVE;

	for (unsigned int i = 0; i < ARRAY_SIZE(formulas) && !load->waves; i++) {
		if (formulas[i].arch != arch)
			continue;
		for (unsigned int j = 0; j < ARRAY_SIZE(formulas[i].terms); j++) {
			struct board_event event = {
				.selector = formulas[i].terms[j].selector, .inst = BOARD_SUM,
			};

			bytes += formulas[i].terms[j].bytes *
				 load_expect(load, arch_block(arch, TCC), &event);
		}
	}
	return bytes;
}
