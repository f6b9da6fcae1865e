// SPDX-License-Identifier: GPL-2.0
#include "lib/text.h"
#include "row.h"

#define LDS_GRANULE		512
#define RDNA_SGPRS		128	/* every wave gets them all */
#define RSRC1_VGPRS(rsrc1)	((rsrc1) & 0x3f)
#define RSRC1_SGPRS(rsrc1)	((rsrc1) >> 6 & 0xf)
#define RSRC3_ACCUM_OFFSET(r)	((r) & 0x3f)

/*
 * Where accumulation registers are, from LLVM's AMDGPU manual, "compute_pgm_rsrc1": in a second
 * file of which a wave gets as many, or in the one file from ACCUM_OFFSET on.
 */
static const char * const accum_beside[] = { "gfx908" };
static const char * const accum_unified[] = { "gfx90a", "gfx942", "gfx950" };

struct resources row_resources(const struct row *row)
{
	const struct hook_dispatch *dispatch = row->dispatch;
	unsigned int granules = RSRC1_VGPRS(dispatch->rsrc1) + 1;
	const struct pmc_arch_desc *arch = row->plan->target.catalog->arch;
	bool wave32 = dispatch->flags & HOOK_DISPATCH_WAVE32;
	struct resources used = {
		.lds = roundup(dispatch->lds, LDS_GRANULE),
		.arch_vgprs = granules * (wave32 ? 8 : 4),
		.sgprs = arch->lanes == 32 ? RDNA_SGPRS : (RSRC1_SGPRS(dispatch->rsrc1) / 2 + 1) * 16,
		.wave_size = wave32 ? 32 : 64,
	};

	if (text_is_among(arch->name, accum_beside)) {
		used.accum_vgprs = used.arch_vgprs;
	} else if (text_is_among(arch->name, accum_unified)) {
		used.arch_vgprs = (RSRC3_ACCUM_OFFSET(dispatch->rsrc3) + 1) * 4;
		used.accum_vgprs = granules * 8 - MIN(used.arch_vgprs, granules * 8);
	}
	return used;
}
