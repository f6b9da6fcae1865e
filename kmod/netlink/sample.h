/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMC_SAMPLE_H
#define PMC_SAMPLE_H

#include "uapi/amdgpu_pmc.h"

/* The attributes of a reply to AMDGPU_PMC_CMD_SAMPLE. */
struct pmc_sample {
	u64 *values;		/* the caller frees it, with kvfree() */
	unsigned int n_values;
	unsigned int gpu;
	enum amdgpu_pmc_state state;
	u64 latch_first;
	u64 latch_last;
	u64 elapsed;
	u64 covered;
	u32 gaps;
	bool rings_ran;
};

int pmc_sample_take(unsigned int fd, struct pmc_sample *sample);

#endif /* PMC_SAMPLE_H */
