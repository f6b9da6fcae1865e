// SPDX-License-Identifier: GPL-2.0
/*
 * What Instinct and Radeon GPUs call the same thing.  A counterpart is only ever
 * suggested, never put in a name's place, since the two need not count quite alike.
 */
#include <string.h>

#include "counterpart.h"
#include "lib/diag.h"
#include "lib/text.h"
#include "names.h"

enum family { GFX9, RDNA, FAMILIES };

static const char *const blocks[][FAMILIES] = {
	{ "TCC", "GL2C" },
	{ "TCA", "GL2A" },
	{ "GRBMSE", "GRBMH" },
};

/* The beginnings of names.  The rest of a name, such as _sum or _32B, stays. */
static const char *const stems[][FAMILIES] = {
	{ "TCC_EA0_", "GL2C_EA_" },
	{ "TCC_EA0_", "GL2C_MC_" },
	{ "SQ_LDS_", "SQC_LDS_" },
	{ "SQ_INSTS_VMEM_RD", "SQ_INSTS_TEX_LOAD" },
	{ "SQ_INSTS_VMEM_WR", "SQ_INSTS_TEX_STORE" },
	{ "SQ_INSTS_VMEM", "SQ_INSTS_TEX" },
	{ "SQ_INSTS", "SQ_INSTS_ALL" },
	{ "SQ_THREAD_CYCLES_VALU", "SQ_ITEM_CYCLES_VALU" },
	{ "SQ_ACTIVE_INST_VALU", "SQ_INST_CYCLES_VALU" },
	{ "SQ_VALU_MFMA_BUSY_CYCLES", "SQ_INST_CYCLES_VALU_WMMA" },
	{ "TA_FLAT_READ_", "TA_FLAT_LOAD_" },
	{ "TA_FLAT_WRITE_", "TA_FLAT_STORE_" },
	{ "TA_BUFFER_READ_", "TA_BUFFER_LOAD_" },
	{ "TA_BUFFER_WRITE_", "TA_BUFFER_STORE_" },
	{ "TCP_TOTAL_CACHE_ACCESSES", "TCP_REQ" },
	{ "TCP_TCC_READ_REQ", "TCP_GL1_REQ_READ" },
	{ "TCP_TCC_WRITE_REQ", "TCP_GL1_REQ_WRITE" },
	{ "TCP_READ_TAGCONFLICT_STALL_CYCLES", "TCP_READ_TAGCONFLICT_STALL" },
	{ "TCP_WRITE_TAGCONFLICT_STALL_CYCLES", "TCP_WRITE_TAGCONFLICT_STALL" },
	{ "TCP_ATOMIC_TAGCONFLICT_STALL_CYCLES", "TCP_ATOMIC_TAGCONFLICT_STALL" },
	{ "GRBM_TC_BUSY", "GRBM_GL2CC_BUSY" },
	{ "GpuUtil", "GPU_UTIL" },
	{ "CpUtil", "CP_UTIL" },
	{ "SpiUtil", "SPI_UTIL" },
	{ "TaUtil", "TA_UTIL" },
	{ "EaUtil", "EA_UTIL" },
	{ "WaveDepWait", "WAVE_DEP_WAIT" },
	{ "WaveIssueWait", "WAVE_ISSUE_WAIT" },
	{ "L2CacheHitRate", "L2CacheHit" },
};

/* Try @name with its beginning exchanged for the other of @pair, whichever it has. */
static bool hint_exchanged(const struct target *target, const char *name,
			   const char *const pair[FAMILIES])
{
	for (enum family from = 0; from < FAMILIES; from++) {
		char *other __free = NULL;
		const char *rest = name;

		if (!text_skip(&rest, pair[from]))
			continue;
		other = xasprintf("%s%s", pair[!from], rest);
		if (name_find(target, NULL, other, &(struct name){ })) {
			diag_hint("its counterpart there is %s", other);
			return true;
		}
	}
	return false;
}

/* The block of @target that stands where the one at the start of @name does, or NULL. */
static const char *other_block(const struct target *target, const char *name)
{
	struct name ignored;

	for (size_t i = 0; i < ARRAY_SIZE(blocks); i++)
		for (enum family from = 0; from < FAMILIES; from++) {
			const char *rest = name;

			if (text_skip(&rest, blocks[i][from]) && (!*rest || *rest == '_') &&
			    name_find_raw(target, blocks[i][!from], 0, &ignored))
				return blocks[i][!from];
		}
	return NULL;
}

bool counterpart_hint_name(const struct target *target, const char *name)
{
	const char *block = other_block(target, name);

	for (size_t i = 0; i < ARRAY_SIZE(blocks); i++)
		if (hint_exchanged(target, name, blocks[i]))
			return true;
	for (size_t i = 0; i < ARRAY_SIZE(stems); i++)
		if (hint_exchanged(target, name, stems[i]))
			return true;

	if (block)
		diag_hint("that block's counterpart there is %s; see \"pmcctl list --arch %s %s_\"",
			  block, target->catalog->arch->name, block);
	return block;
}

bool counterpart_hint_block(const struct target *target, const char *block)
{
	const char *other = other_block(target, block);

	if (other)
		diag_hint("its counterpart there is %s, whose selectors have other numbers", other);
	return other;
}
