// SPDX-License-Identifier: GPL-2.0
#include <string.h>

#include "row.h"

#define LDS_GRANULE		512
#define RDNA_SGPRS		128	/* every wave gets them all */
#define RSRC1_VGPRS(rsrc1)	((rsrc1) & 0x3f)
#define RSRC1_SGPRS(rsrc1)	((rsrc1) >> 6 & 0xf)
#define RSRC3_ACCUM_OFFSET(r)	((r) & 0x3f)

enum accum_file {
	ACCUM_NONE,
	ACCUM_BESIDE,		/* a second file, of which a wave gets as many registers */
	ACCUM_UNIFIED,		/* one file, divided at ACCUM_OFFSET */
};

/* From LLVM's AMDGPU manual, "compute_pgm_rsrc1".  Earlier parts have none. */
static const struct {
	const char *arch;
	enum accum_file file;
} accum_files[] = {
	{ "gfx908", ACCUM_BESIDE },
	{ "gfx90a", ACCUM_UNIFIED },
	{ "gfx942", ACCUM_UNIFIED },
	{ "gfx950", ACCUM_UNIFIED },
};

struct resources row_resources(const struct row *row)
{
	const struct hook_dispatch *dispatch = row->dispatch;
	unsigned int granules = RSRC1_VGPRS(dispatch->rsrc1) + 1;
	const struct pmc_arch_desc *arch = row->plan->target.catalog->arch;
	bool wave32 = dispatch->flags & HOOK_DISPATCH_WAVE32;
	enum accum_file file = ACCUM_NONE;
	struct resources used = {
		.lds = roundup(dispatch->lds, LDS_GRANULE),
		.arch_vgprs = granules * (wave32 ? 8 : 4),
		.sgprs = arch->lanes == 32 ? RDNA_SGPRS : (RSRC1_SGPRS(dispatch->rsrc1) / 2 + 1) * 16,
		.wave_size = wave32 ? 32 : 64,
	};

	for (unsigned int i = 0; i < ARRAY_SIZE(accum_files); i++) {
		if (!strcmp(accum_files[i].arch, arch->name))
			file = accum_files[i].file;
	}
	if (file == ACCUM_BESIDE) {
		used.accum_vgprs = used.arch_vgprs;
	} else if (file == ACCUM_UNIFIED) {
		used.arch_vgprs = (RSRC3_ACCUM_OFFSET(dispatch->rsrc3) + 1) * 4;
		used.accum_vgprs = granules * 8 - MIN(used.arch_vgprs, granules * 8);
	}
	return used;
}
