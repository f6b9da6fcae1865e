// SPDX-License-Identifier: GPL-2.0
/*
 * Vega to MI350.  Offsets are those of Linux's gc_9_0_offset.h, which the later
 * parts keep, and the counts of slots and instances are those of AMD's PAL and
 * aqlprofile.
 */
#include "model/events.h"

#define SLOT(select, lo, hi, ...)	{ GC1(select), GC1(lo), GC1(hi), __VA_ARGS__ }

static const struct block cpc = {
	.id = CPC, .scope = PER_XCC, .event_mask = 0x3ff,
	.regs = {
		SLOT(0x3809, 0x3006, 0x3007), SLOT(0x3803, 0x3004, 0x3005),
	},
};

static const struct block cpf = {
	.id = CPF, .scope = PER_XCC, .event_mask = 0x3ff,
	.regs = {
		SLOT(0x3807, 0x300a, 0x300b), SLOT(0x3805, 0x3008, 0x3009),
	},
};

static const struct block cpg = {
	.id = CPG, .scope = PER_XCC, .event_mask = 0x3ff,
	.regs = {
		SLOT(0x3802, 0x3002, 0x3003), SLOT(0x3800, 0x3000, 0x3001),
	},
};

static const struct block grbm = {
	.id = GRBM, .scope = PER_XCC, .event_mask = 0x3f,
	.regs = {
		SLOT(0x3840, 0x3040, 0x3041), SLOT(0x3841, 0x3043, 0x3044),
	},
};

static const struct block grbmse = {
	.id = GRBMSE, .scope = PER_SE_REGISTER, .event_mask = 0x3f,
	.regs = {
		SLOT(0x3842, 0x3045, 0x3046), SLOT(0x3843, 0x3047, 0x3048),
		SLOT(0x3844, 0x3049, 0x304a), SLOT(0x3845, 0x304b, 0x304c),
	},
};

static const struct block spi = {
	.id = SPI, .scope = PER_SE, .event_mask = 0x3ff,
	.regs = {
		SLOT(0x3980, 0x3181, 0x3180), SLOT(0x3981, 0x3183, 0x3182),
		SLOT(0x3982, 0x3185, 0x3184), SLOT(0x3983, 0x3187, 0x3186),
		SLOT(0x3988, 0x3189, 0x3188, 0xff), SLOT(0x3989, 0x318b, 0x318a, 0xff),
	},
};

static const struct block sq = {
	.id = SQ, .scope = PER_SE, .event_mask = 0x1ff, .select_needs = 0x0f0ff000,
	.regs = {
		SLOT(0x39c0, 0x31c0, 0x31c1), SLOT(0x39c1, 0x31c2, 0x31c3),
		SLOT(0x39c2, 0x31c4, 0x31c5), SLOT(0x39c3, 0x31c6, 0x31c7),
		SLOT(0x39c4, 0x31c8, 0x31c9), SLOT(0x39c5, 0x31ca, 0x31cb),
		SLOT(0x39c6, 0x31cc, 0x31cd), SLOT(0x39c7, 0x31ce, 0x31cf),
	},
};

static const struct block sx = {
	.id = SX, .scope = PER_SE, .event_mask = 0x3ff,
	.regs = {
		SLOT(0x3a40, 0x3240, 0x3241), SLOT(0x3a41, 0x3242, 0x3243),
		SLOT(0x3a42, 0x3244, 0x3245), SLOT(0x3a43, 0x3246, 0x3247),
	},
};

static const struct block ta = {
	.id = TA, .scope = PER_CU, .event_mask = 0xff,
	.regs = {
		SLOT(0x3ac0, 0x32c0, 0x32c1), SLOT(0x3ac2, 0x32c2, 0x32c3),
	},
};

static const struct block td = {
	.id = TD, .scope = PER_CU, .event_mask = 0xff,
	.regs = {
		SLOT(0x3b00, 0x3300, 0x3301), SLOT(0x3b02, 0x3302, 0x3303),
	},
};

static const struct block tcp = {
	.id = TCP, .scope = PER_CU, .event_mask = 0x3ff,
	.regs = {
		SLOT(0x3b40, 0x3340, 0x3341), SLOT(0x3b42, 0x3342, 0x3343),
		SLOT(0x3b44, 0x3344, 0x3345), SLOT(0x3b45, 0x3346, 0x3347),
	},
};

static const struct block tcc = {
	.id = TCC, .scope = PER_CHANNEL, .event_mask = 0x3ff,
	.regs = {
		SLOT(0x3b80, 0x3380, 0x3381), SLOT(0x3b82, 0x3382, 0x3383),
		SLOT(0x3b84, 0x3384, 0x3385), SLOT(0x3b85, 0x3386, 0x3387),
	},
};

static const struct block tca = {
	.id = TCA, .scope = TWO_PER_XCC, .event_mask = 0x3ff,
	.regs = {
		SLOT(0x3b90, 0x3390, 0x3391), SLOT(0x3b92, 0x3392, 0x3393),
		SLOT(0x3b94, 0x3394, 0x3395), SLOT(0x3b95, 0x3396, 0x3397),
	},
};

static const struct block gds = {
	.id = GDS, .scope = PER_XCC, .event_mask = 0x3ff,
	.regs = {
		SLOT(0x3a80, 0x3280, 0x3281), SLOT(0x3a81, 0x3282, 0x3283),
		SLOT(0x3a82, 0x3284, 0x3285), SLOT(0x3a83, 0x3286, 0x3287),
	},
};

static const struct block cb = {
	.id = CB, .scope = PER_RB, .event_mask = 0x1ff,
	.regs = {
		SLOT(0x3c01, 0x3406, 0x3407), SLOT(0x3c03, 0x3408, 0x3409),
		SLOT(0x3c04, 0x340a, 0x340b), SLOT(0x3c05, 0x340c, 0x340d),
	},
};

static const struct block db = {
	.id = DB, .scope = PER_RB, .event_mask = 0x3ff,
	.regs = {
		SLOT(0x3c40, 0x3440, 0x3441), SLOT(0x3c42, 0x3442, 0x3443),
		SLOT(0x3c44, 0x3444, 0x3445), SLOT(0x3c46, 0x3446, 0x3447),
	},
};

static const struct block pa_su = {
	.id = PA_SU, .scope = PER_SE, .event_mask = 0x3ff, .width = 48,
	.regs = {
		SLOT(0x3900, 0x3100, 0x3101), SLOT(0x3902, 0x3102, 0x3103),
		SLOT(0x3904, 0x3104, 0x3105), SLOT(0x3905, 0x3106, 0x3107),
	},
};

static const struct block pa_sc = {
	.id = PA_SC, .scope = PER_SE, .event_mask = 0x3ff,
	.regs = {
		SLOT(0x3940, 0x3140, 0x3141), SLOT(0x3942, 0x3142, 0x3143),
		SLOT(0x3943, 0x3144, 0x3145), SLOT(0x3944, 0x3146, 0x3147),
		SLOT(0x3945, 0x3148, 0x3149), SLOT(0x3946, 0x314a, 0x314b),
		SLOT(0x3947, 0x314c, 0x314d), SLOT(0x3948, 0x314e, 0x314f),
	},
};

static const struct block vgt = {
	.id = VGT, .scope = PER_SE, .event_mask = 0x3ff,
	.regs = {
		SLOT(0x388c, 0x3090, 0x3091), SLOT(0x388d, 0x3092, 0x3093),
		SLOT(0x388e, 0x3094, 0x3095, 0xff), SLOT(0x388f, 0x3096, 0x3097, 0xff),
	},
};

static const struct block ia = {
	.id = IA, .scope = TWO_PER_XCC, .event_mask = 0x3ff,
	.regs = {
		SLOT(0x3884, 0x3088, 0x3089), SLOT(0x3885, 0x308a, 0x308b, 0xff),
		SLOT(0x3886, 0x308c, 0x308d, 0xff), SLOT(0x3887, 0x308e, 0x308f, 0xff),
	},
};

static const struct block wd = {
	.id = WD, .scope = PER_XCC, .event_mask = 0xff,
	.regs = {
		SLOT(0x3880, 0x3080, 0x3081), SLOT(0x3881, 0x3082, 0x3083),
		SLOT(0x3882, 0x3084, 0x3085), SLOT(0x3883, 0x3086, 0x3087),
	},
};

static const struct block rlc = {
	.id = RLC, .scope = PER_XCC, .event_mask = 0xff, .domain = DOMAIN_RLC,
	.regs = {
		SLOT(0x3cc1, 0x3480, 0x3481), SLOT(0x3cc2, 0x3482, 0x3483),
	},
};

/* gfx942 narrows three select fields. */
static const struct block narrow_ta = {
	.id = TA, .scope = PER_CU, .event_mask = 0x7f,
	.regs = {
		SLOT(0x3ac0, 0x32c0, 0x32c1), SLOT(0x3ac2, 0x32c2, 0x32c3),
	},
};

static const struct block narrow_td = {
	.id = TD, .scope = PER_CU, .event_mask = 0x3f,
	.regs = {
		SLOT(0x3b00, 0x3300, 0x3301), SLOT(0x3b02, 0x3302, 0x3303),
	},
};

static const struct block narrow_tcp = {
	.id = TCP, .scope = PER_CU, .event_mask = 0x7f,
	.regs = {
		SLOT(0x3b40, 0x3340, 0x3341), SLOT(0x3b42, 0x3342, 0x3343),
		SLOT(0x3b44, 0x3344, 0x3345), SLOT(0x3b45, 0x3346, 0x3347),
	},
};

#define COMPUTE_BLOCKS	&cpc, &cpf, &grbm, &grbmse, &spi, &sq, &sx, &tcc, &tca, &gds, &timer_block

static const struct block *const vega_blocks[] = {
	COMPUTE_BLOCKS, &ta, &td, &tcp, &cpg, &cb, &db, &pa_su, &pa_sc, &vgt, &ia, &wd, &rlc, NULL
};

static const struct block *const mi100_blocks[] = { COMPUTE_BLOCKS, &ta, &td, &tcp, NULL };

static const struct block *const mi300_blocks[] = {
	COMPUTE_BLOCKS, &narrow_ta, &narrow_td, &narrow_tcp, NULL
};

static const u32 controls[BOARD_CONTROLS] = {
	[BOARD_GRBM_GFX_INDEX]		= GC1(0x2200),
	[BOARD_CP_PERFMON_CNTL]		= GC1(0x3808),
	[BOARD_RLC_PERFMON_CLK_CNTL]	= GC1(0x3cbf),
	[BOARD_SQ_PERFCOUNTER_CTRL]	= GC1(0x39e0),
	[BOARD_SQ_PERFCOUNTER_MASK]	= GC1(0x39e1),
	[BOARD_SQ_PERFCOUNTER_CTRL2]	= GC1(0x39e2),
	[BOARD_RLC_PERFMON_CNTL]	= GC1(0x3cc0),
};

#define RLC_CGTT_MGCG_OVERRIDE	GC1(0x4c48)

#define GFX9 .controls = controls, .has_queue_enable = true, \
	.clock_capture = GC1(0x4c26), .clock_lsb = GC1(0x4c24), .clock_msb = GC1(0x4c25)

const struct arch arch_gfx900 = {
	.name = "gfx900", .blocks = vega_blocks, .events = vega_events, GFX9,
	.rlc_perfmon_clk_reset = 1,
};

const struct arch arch_gfx906 = {
	.name = "gfx906", .blocks = vega_blocks, .events = vega_events, GFX9,
};

const struct arch arch_gfx908 = {
	.name = "gfx908", .blocks = mi100_blocks, .events = gfx908_events, GFX9,
};

const struct arch arch_gfx90a = {
	.name = "gfx90a", .blocks = mi100_blocks, .events = gfx90a_events, GFX9,
	.has_vmid_mask = true,
};

const struct arch arch_gfx942 = {
	.name = "gfx942", .blocks = mi300_blocks, .events = gfx942_events, GFX9,
	.has_vmid_mask = true, .perf_clk_override = RLC_CGTT_MGCG_OVERRIDE,
	.rlc_perfmon_clk_hidden = true,
};

const struct arch arch_gfx950 = {
	.name = "gfx950", .blocks = mi300_blocks, .events = gfx950_events, GFX9,
	.has_vmid_mask = true, .perf_clk_override = RLC_CGTT_MGCG_OVERRIDE,
	.rlc_perfmon_clk_hidden = true,
};
