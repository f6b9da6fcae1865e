/* SPDX-License-Identifier: GPL-2.0 */
/* The performance counters of one GPU.  XCC numbers here are logical. */
#ifndef BOARD_PERFMON_H
#define BOARD_PERFMON_H

#include "model/counts.h"
#include "model/protocol.h"

#define XCC_REGISTERS		0x10000
#define MAX_INSTANCES		512

/* GRBM_GFX_INDEX */
#define INDEX_INSTANCE		GENMASK_ULL(7, 0)
#define INDEX_SH		GENMASK_ULL(15, 8)
#define INDEX_SE		GENMASK_ULL(23, 16)
#define INDEX_SH_BROADCAST	BIT(29)
#define INDEX_INSTANCE_BROADCAST BIT(30)
#define INDEX_SE_BROADCAST	BIT(31)
#define INDEX_BROADCAST		(INDEX_SH_BROADCAST | INDEX_INSTANCE_BROADCAST | INDEX_SE_BROADCAST)

/* CP_PERFMON_CNTL, RLC_PERFMON_CNTL and SRBM_PERFMON_CNTL */
#define PERFMON_STATE		GENMASK_ULL(3, 0)
#define PERFMON_STREAMS		BIT(4)
#define PERFMON_SAMPLE		BIT(10)
enum { STATE_RESET, STATE_COUNT, STATE_STOP };

/* SQ_PERFCOUNTER_CTRL, SQ_PERFCOUNTER_CTRL2, RLC_PERFMON_CLK_CNTL, RLC_CGTT_MGCG_OVERRIDE */
#define SQ_CTRL_STAGES		0x0000007f
#define SQ_CTRL_VMIDS		0xffff0000
#define SQ_CTRL_PIPES_OFF	0x000fc000	/* RDNA's, where gfx9 has VMIDs */
#define SQ_CTRL2_FORCE_EN	BIT(0)
#define SQ_CTRL2_VMIDS		0x0001fffe
#define PERFMON_CLOCK_ON	BIT(0)
#define GFXIP_PERF_CLK_EN	BIT(10)

/* Only the CPU is held to the rules, and only its accesses are counted. */
enum agent { BY_CPU, BY_CP };

struct counter {
	u32 select;
	unsigned int selector;
	bool pending;		/* @select takes effect at the next reset */
	u64 value;
	u64 latched, latched_before;
	u64 marks;		/* SLOT_* */
};

/* The counters of all instances of a block. */
struct bank {
	const struct block *block;	/* NULL if the part has none */
	struct board_shape shape;
	struct counter *counters;
};

struct domain_state {
	unsigned int state;
	enum agent starter;
	u64 latch_time;
	/* The CPU's own view, so that it is not blamed for what the CP did meanwhile. */
	bool cpu_holds_reset;
	bool cpu_latched;
};

struct xcc_state {
	u32 controls[BOARD_CONTROLS];
	u32 cp_index;		/* the CP's GRBM_GFX_INDEX, unless it is shared */
	bool index_used;	/* the CPU has made a perfmon access since it last steered */
	bool perf_clk_en;
	u32 clock_override;	/* RDNA's RLC_CGTT_MGCG_OVERRIDE */
	bool in_safe_mode;
	bool stopped;		/* amdgpu has not started the core, or has halted it */
	struct domain_state domains[DOMAINS];
	u64 clock_time;		/* up to which idle cycles have been counted */
	u64 clock_captured;
};

enum role_kind {
	ROLE_NONE, ROLE_CONTROL, ROLE_SELECT, ROLE_LO, ROLE_HI, ROLE_MC,
	ROLE_CLOCK_CAPTURE, ROLE_CLOCK_LSB, ROLE_CLOCK_MSB,
};

struct role {
	u8 kind;
	u8 block;
	u8 set;			/* index into the block's regs, or an enum board_control */
};

/* The memory controller's registers that are not in its bank. */
struct mc_state {
	u32 config, cntl;
	u32 seq_ctl[MAX_MC_TILES], cntl_1[MAX_MC_TILES];
};

struct rival {
	const struct bank *bank;	/* NULL until it starts */
	unsigned int selector;
	bool counting;
	u64 expected[MAX_INSTANCES];
	struct board_rival_result result;
};

struct perfmon {
	const struct part *part;
	unsigned int board;
	u64 now;		/* nanoseconds; the caller keeps it up to date */
	u64 switches[SWITCHES];
	u64 stats[STATS];
	struct role roles[XCC_REGISTERS];
	struct bank banks[BLOCK_IDS];
	struct xcc_state xccs[MAX_XCCS];
	bool asleep;		/* in GFXOFF */
	bool flushing;		/* this read is amdgpu's, to flush a write beyond the BAR */
	u64 last_work;
	u64 fabric_bytes;
	u64 timer_ticks, timer_time;
	unsigned int quiet_ticks;	/* calls of perfmon_tick() since the CPU's last access */
	unsigned int violations;
	char first_violation[VIOLATION_TEXT_BYTES];
	void (*report)(const struct perfmon *pm, const char *violation);
	struct mc_state mc;
	struct rival rival;
};

static inline struct counter *bank_counter(const struct bank *bank, unsigned int inst,
					   unsigned int slot)
{
	return &bank->counters[inst * bank->shape.slots + slot];
}

/* setup.c */
void perfmon_init(struct perfmon *pm, const struct part *part, unsigned int board);
void perfmon_free(struct perfmon *pm);
void perfmon_power_on(struct perfmon *pm);
void perfmon_set(struct perfmon *pm, enum switch_id id, u64 value);
void perfmon_defaults(struct perfmon *pm);
void perfmon_forget(struct perfmon *pm);

/* access.c: both return false for a register that is not the perfmon hardware's. */
bool perfmon_read(struct perfmon *pm, enum agent who, unsigned int xcc, u32 reg, u32 *value);
bool perfmon_write(struct perfmon *pm, enum agent who, unsigned int xcc, u32 reg, u32 value);

/* steering.c */
struct target {
	unsigned int se, sh, instance;
};

u32 *steering_index(struct perfmon *pm, enum agent who, unsigned int xcc);
struct target steering_read_target(const struct perfmon *pm, u32 index);
int steering_read_instance(const struct perfmon *pm, const struct bank *bank, unsigned int xcc,
			   u32 index, unsigned int set);
bool steering_write_reaches(const struct perfmon *pm, const struct bank *bank, struct place place,
			    u32 index, unsigned int set);
int steering_alias(const struct perfmon *pm, const struct bank *bank, u32 index);
u32 steering_to(const struct perfmon *pm, const struct bank *bank, struct place place);
unsigned int steering_mask(const struct perfmon *pm);

/* counting.c */
bool fault_applies(const struct perfmon *pm, const struct block *block);
void counting_catch_up(struct perfmon *pm, unsigned int xcc);
void counting_command(struct perfmon *pm, enum agent who, unsigned int xcc, enum domain domain,
		      u32 value);
void perfmon_wake(struct perfmon *pm, unsigned int xcc, u64 cycles);
void perfmon_run(struct perfmon *pm, const struct load *load);
void perfmon_add(struct perfmon *pm, u64 amount, u64 block, u64 selector, u64 inst);
u64 perfmon_timer(struct perfmon *pm);

/* mc.c */
bool mc_owns(const struct part *part, u32 reg);
void mc_power_on(struct perfmon *pm);
bool mc_is_steered(const struct perfmon *pm);
u32 mc_read(struct perfmon *pm, u32 reg);
void mc_write(struct perfmon *pm, u32 reg, u32 value);

/* power.c */
void power_allow_gfxoff(struct perfmon *pm, bool allow);
bool power_swallows(struct perfmon *pm, enum agent who, u32 reg);
bool power_read(const struct perfmon *pm, u32 reg, u32 *value);
bool power_write(struct perfmon *pm, enum agent who, u32 reg, u32 value);
bool power_clock_is_on(const struct perfmon *pm);
bool power_reaches(const struct perfmon *pm, const struct block *block, unsigned int selector);

/* rules.c */
#define TICK_MS		100

void violation(struct perfmon *pm, const char *format, ...) __printf(2, 3);
void rules_check_access(struct perfmon *pm, unsigned int xcc, u32 reg);
void rules_check_control(struct perfmon *pm, enum board_control id, u32 value);
void perfmon_tick(struct perfmon *pm);

/* rival.c */
bool rival_start(struct perfmon *pm, u64 block, u64 selector);
void rival_notice(struct perfmon *pm, const struct load *load);
void rival_read(struct perfmon *pm);
void rival_stop(struct perfmon *pm);

#endif /* BOARD_PERFMON_H */
