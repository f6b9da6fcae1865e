// SPDX-License-Identifier: GPL-2.0
/*
 * The events that are more than a rate.  Selectors are from AMD's
 * counter_defs.yaml and Linux's vega10_enum.h.  The counts per wave are those
 * that AMD published for a kernel that copies one double per work-item
 * (rocprofiler-compute, tests/workloads/vcopy), rounded to whole numbers.
 */
#include "model/events.h"

#define PER_WAVE(block, selector, n, ...) { block, selector, EVENT_PER_WAVE, n, { __VA_ARGS__ } }
#define SUM(block, selector, ...)	  { block, selector, EVENT_SUM, 0, { __VA_ARGS__ } }

#define GRBM_EVENTS							\
	{ GRBM, 0, EVENT_CLOCK },		/* COUNT */		\
	{ GRBM, 2, EVENT_BUSY }			/* GUI_ACTIVE */

#define GFX9_EVENTS							\
	GRBM_EVENTS,							\
	{ TCC, 1, EVENT_CLOCK },		/* CYCLE */		\
	{ TCA, 1, EVENT_CLOCK },		/* CYCLE */		\
	{ SQ, 1, EVENT_ACCUM_LORES },		/* ACCUM_PREV */	\
	{ SQ, 2, EVENT_CLOCK },			/* CYCLES */		\
	PER_WAVE(SQ, 4, 1),			/* WAVES */		\
	{ SQ, 5, EVENT_RESIDENT }		/* LEVEL_WAVES */

#define INSTINCT_EVENTS							\
	GFX9_EVENTS,							\
	{ SPI, 49, EVENT_PER_GROUP },		/* CSN_NUM_THREADGROUPS */ \
	PER_WAVE(SPI, 52, 1)			/* CSN_WAVE */

#define SQ_EVENTS(valu_per_wave, vmem_wr, vmem_rd, vmem, lds, accum_prev_hires)	\
	PER_WAVE(SQ, 26, valu_per_wave),	/* INSTS_VALU */		\
	PER_WAVE(SQ, vmem_wr, 1),						\
	PER_WAVE(SQ, vmem_rd, 1),						\
	SUM(SQ, vmem, vmem_wr, vmem_rd),					\
	PER_WAVE(SQ, lds, 0),							\
	{ SQ, accum_prev_hires, EVENT_ACCUM_HIRES }

#define TEXTURE_EVENTS(ta_total_wavefronts, tcp_total_read, tcp_total_write)	\
	PER_WAVE(TA, ta_total_wavefronts, 2),					\
	PER_WAVE(TCP, tcp_total_read, 64),					\
	PER_WAVE(TCP, tcp_total_write, 64)

#define TCC_EVENTS(req, read, write, atomic, hit, miss, wrreq, wrreq_64b)	\
	SUM(TCC, req, hit, miss),						\
	PER_WAVE(TCC, read, 4),							\
	PER_WAVE(TCC, write, 8),						\
	PER_WAVE(TCC, atomic, 0),						\
	PER_WAVE(TCC, hit, 4),							\
	PER_WAVE(TCC, miss, 8),							\
	PER_WAVE(TCC, wrreq, 0, wrreq_64b),					\
	PER_WAVE(TCC, wrreq_64b, 8)

const struct event gfx6_events[] = {
	GRBM_EVENTS,
	{ }
};

const struct event vega_events[] = {
	GFX9_EVENTS,
	SUM(TCC, 3, 20, 22),		/* REQ: HIT, MISS */
	PER_WAVE(TCC, 20, 4),
	PER_WAVE(TCC, 22, 8),
	PER_WAVE(TCC, 29, 0, 30),	/* EA_WRREQ: EA_WRREQ_64B */
	PER_WAVE(TCC, 30, 8),
	PER_WAVE(TCC, 41, 8, 42),	/* EA_RDREQ: EA_RDREQ_32B */
	PER_WAVE(TCC, 42, 0),
	{ }
};

const struct event gfx908_events[] = {
	INSTINCT_EVENTS,
	SQ_EVENTS(10, 28, 29, 30, 35, 158),
	TEXTURE_EVENTS(32, 30, 32),
	TCC_EVENTS(3, 12, 13, 14, 17, 19, 26, 27),
	PER_WAVE(TCC, 38, 8, 39),	/* EA_RDREQ: EA_RDREQ_32B */
	PER_WAVE(TCC, 39, 0),
	{ }
};

const struct event gfx90a_events[] = {
	INSTINCT_EVENTS,
	SQ_EVENTS(10, 53, 54, 55, 60, 185),
	TEXTURE_EVENTS(32, 30, 32),
	TCC_EVENTS(3, 12, 13, 14, 17, 19, 26, 27),
	PER_WAVE(TCC, 38, 8, 39),	/* EA_RDREQ: EA_RDREQ_32B */
	PER_WAVE(TCC, 39, 0),
	{ }
};

const struct event gfx942_events[] = {
	INSTINCT_EVENTS,
	SQ_EVENTS(6, 57, 58, 59, 65, 184),
	TEXTURE_EVENTS(29, 28, 30),
	TCC_EVENTS(3, 12, 13, 14, 17, 19, 26, 27),
	PER_WAVE(TCC, 38, 0, 39, 56),	/* EA0_RDREQ: EA0_RDREQ_32B, BUBBLE */
	PER_WAVE(TCC, 39, 0),
	PER_WAVE(TCC, 56, 4),
	{ }
};

const struct event gfx950_events[] = {
	INSTINCT_EVENTS,
	SQ_EVENTS(6, 59, 60, 61, 67, 200),
	TEXTURE_EVENTS(29, 28, 30),
	TCC_EVENTS(6, 16, 17, 18, 21, 23, 30, 31),
	SUM(TCC, 42, 43, 44, 45),	/* EA0_RDREQ: its _32B, _64B and _128B */
	PER_WAVE(TCC, 43, 0),
	PER_WAVE(TCC, 44, 0),
	PER_WAVE(TCC, 45, 4),
	PER_WAVE(TCC, 62, 0),		/* BUBBLE */
	{ }
};

/*
 * RDNA's selectors are from PAL.  AMD has published no such run on RDNA, so the counts
 * are those of the same kernel in waves of 32, with reads of 128 bytes and writes of 64.
 */
#define RDNA_EVENTS(csn_groups, csn_wave, valu, lds)				\
	GRBM_EVENTS,								\
	{ GL2C, 1, EVENT_CLOCK },		/* CYCLE */			\
	{ GL2A, 1, EVENT_CLOCK },		/* CYCLE */			\
	{ GL1C, 0, EVENT_CLOCK },		/* CYCLE */			\
	{ CHC, 0, EVENT_CLOCK },		/* CYCLE */			\
	{ SQ, 1, EVENT_ACCUM_HIRES },		/* ACCUM_PREV */		\
	{ SQ, 2, EVENT_CLOCK },			/* CYCLES */			\
	PER_WAVE(SQ, RDNA_SQ_WAVES, 1),						\
	PER_WAVE(SQ, 5, 1),			/* WAVES_32 */			\
	{ SQ, 7, EVENT_RESIDENT },		/* LEVEL_WAVES */		\
	PER_WAVE(SQ, 8, 32),			/* ITEMS */			\
	PER_WAVE(SQ, valu, 6),							\
	PER_WAVE(SQ, lds, 0),							\
	{ SPI, csn_groups, EVENT_PER_GROUP },					\
	PER_WAVE(SPI, csn_wave, 1)

#define GL2C_EVENTS(hit, miss, wrreq, wrreq_64b, rdreq_32b, rdreq_64b, rdreq_128b)	\
	SUM(GL2C, 3, hit, miss),		/* REQ */				\
	PER_WAVE(GL2C, hit, 2),								\
	PER_WAVE(GL2C, miss, 4),							\
	PER_WAVE(GL2C, wrreq, 0, wrreq_64b),						\
	PER_WAVE(GL2C, wrreq_64b, 4),							\
	PER_WAVE(GL2C, rdreq_32b, 0),							\
	PER_WAVE(GL2C, rdreq_64b, 0),							\
	PER_WAVE(GL2C, rdreq_128b, 2)

const struct event gfx1030_events[] = {
	RDNA_EVENTS(52, 55, 64, 59),
	GL2C_EVENTS(42, 43, 83, 85, 99, 100, 102),
	PER_WAVE(GL2C, 101, 0),		/* EA_RDREQ_96B */
	PER_WAVE(GL2C, 96, 0, 102),	/* MC_RDREQ */
	{ }
};

const struct event gfx1100_events[] = {
	RDNA_EVENTS(47, 50, 62, 57),
	GL2C_EVENTS(42, 43, 83, 85, 99, 100, 102),
	PER_WAVE(GL2C, 101, 0),		/* EA_RDREQ_96B */
	PER_WAVE(GL2C, 96, 0, 102),	/* MC_RDREQ */
	{ SQG, 14, EVENT_ACCUM_HIRES },	/* ACCUM_PREV */
	{ SQG, 15, EVENT_CLOCK },	/* CYCLES */
	{ SQG, 23, EVENT_RESIDENT },	/* LEVEL_WAVES */
	PER_WAVE(SQG, 20, 1),		/* WAVES */
	{ }
};

const struct event gfx1201_events[] = {
	RDNA_EVENTS(47, 50, 50, 45),
	GL2C_EVENTS(41, 42, 108, 114, 146, 147, 148),
	PER_WAVE(GL2C, 113, 0),		/* EA_WRREQ_32B, and then _128B and _256B */
	PER_WAVE(GL2C, 115, 0),
	PER_WAVE(GL2C, 116, 0),
	PER_WAVE(GL2C, 149, 0),		/* EA_RDREQ_256B */
	PER_WAVE(GL2C, 140, 0, 148),	/* EA_RDREQ */
	{ SQG, 13, EVENT_ACCUM_HIRES },	/* ACCUM_PREV */
	{ SQG, 14, EVENT_CLOCK },	/* CYCLES */
	PER_WAVE(SQG, 19, 1),		/* WAVES */
	{ }
};
