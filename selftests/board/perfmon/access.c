// SPDX-License-Identifier: GPL-2.0
/* Reads and writes of the perfmon registers. */
#include <unistd.h>

#include "perfmon/perfmon.h"

#define ALL_ONES	(~0u)
#define IDLE_AFTER	(100 * NSEC_PER_MSEC)

struct access {
	enum agent who;
	unsigned int xcc;
	struct role role;
	const struct bank *bank;
	u32 index;
};

static unsigned int slot_of(const struct access *a)
{
	return a->bank->block->scope == PER_SE_REGISTER ? 0 : a->role.set;
}

static struct domain_state *domain_of(struct perfmon *pm, const struct access *a)
{
	return &pm->xccs[a->xcc].domains[a->bank->block->domain];
}

/* amdgpu uses these itself, also while the core is stopped. */
static bool amdgpu_uses(struct role role)
{
	return (role.kind == ROLE_CONTROL && role.set == BOARD_GRBM_GFX_INDEX) ||
	       role.kind >= ROLE_CLOCK_CAPTURE;
}

/* gfx_v6_0_constants_init() writes 0 to these before it starts the core. */
static bool amdgpu_clears(const struct arch *arch, struct role role)
{
	return arch == &arch_gfx6 &&
	       ((role.kind == ROLE_CONTROL && role.set == BOARD_CP_PERFMON_CNTL) ||
		(role.kind == ROLE_SELECT && role.block == CB));
}

/* gfx10's golden registers include SQ's selects, which amdgpu reads and clears likewise. */
static bool is_golden(const struct perfmon *pm, struct role role)
{
	return pm->part->arch == &arch_gfx1030 && pm->xccs[0].stopped &&
	       role.kind == ROLE_SELECT && role.block == SQ;
}

static struct counter *read_counter_at(struct perfmon *pm, const struct access *a)
{
	int inst = steering_read_instance(pm, a->bank, a->xcc, a->index, a->role.set);

	if (inst >= 0)
		return bank_counter(a->bank, inst, slot_of(a));

	/*
	 * A driver may probe what a read under the broadcast bits does, and it
	 * cannot help it if the CP moves the index.
	 */
	if (a->who == BY_CPU && !pm->switches[SW_INDEX_NOISE] && !pm->switches[SW_SHARED_INDEX] &&
	    (a->role.kind != ROLE_SELECT || (a->index & INDEX_BROADCAST) != INDEX_BROADCAST) &&
	    /* Nothing but their selects can tell a driver which GL2Cs a gfx12 part has. */
	    (a->role.kind != ROLE_SELECT || a->role.block != GL2C) &&
	    /* Or how an older part numbers its CUs.  aqlprofile reads every position there. */
	    (a->role.kind != ROLE_SELECT || a->bank->block->scope != PER_CU ||
	     pm->part->arch->rdna))
		violation(pm, "read of an absent %s on XCC %u, at index %#010x",
			  block_names[a->role.block], a->xcc, a->index);

	inst = steering_alias(pm, a->bank, a->index);
	return inst < 0 ? NULL : bank_counter(a->bank, inst, slot_of(a));
}

static u32 absent_value(const struct perfmon *pm)
{
	return pm->switches[SW_ABSENT_ONES] ? ALL_ONES : 0;
}

static bool glitches(struct perfmon *pm)
{
	if (!pm->switches[SW_GLITCHES])
		return false;
	if (pm->switches[SW_GLITCH_AFTER]) {
		pm->switches[SW_GLITCH_AFTER]--;
		return false;
	}
	pm->switches[SW_GLITCHES]--;
	return true;
}

static u64 value_for_cpu(struct perfmon *pm, const struct access *a, struct counter *counter)
{
	const struct domain_state *domain = domain_of(pm, a);
	u64 noise = pm->switches[SW_INDEX_NOISE];

	if (!domain->cpu_latched)
		violation(pm, "read of %s slot %u on XCC %u, not latched since its reset",
			  block_names[a->role.block], slot_of(a), a->xcc);
	counter->marks |= a->role.kind == ROLE_LO ? SLOT_LO_READ : SLOT_HI_READ;

	if (noise && pm->stats[STAT_COUNTER_READS] % noise == 0)
		*steering_index(pm, BY_CPU, a->xcc) = INDEX_BROADCAST;
	if (glitches(pm))
		return ~0ull;
	if (!pm->switches[SW_IDLE_READS] && pm->now - pm->last_work > IDLE_AFTER)
		return 0;
	if (pm->now - domain->latch_time < pm->switches[SW_LATCH_DELAY_US] * NSEC_PER_USEC)
		return counter->latched_before;
	return counter->latched;
}

static u32 read_count(struct perfmon *pm, const struct access *a)
{
	struct counter *counter = read_counter_at(pm, a);
	u64 value;

	pm->stats[STAT_COUNTER_READS] += a->who == BY_CPU;
	if (!counter)
		return absent_value(pm);
	value = a->who == BY_CPU ? value_for_cpu(pm, a, counter) : counter->latched;
	return a->role.kind == ROLE_HI ? value >> 32 : value;
}

static u32 read_select(struct perfmon *pm, const struct access *a)
{
	const struct counter *counter = read_counter_at(pm, a);

	if (!counter)
		return absent_value(pm);
	return pm->switches[SW_READBACK] ? counter->select : 0;
}

static u32 read_register(struct perfmon *pm, const struct access *a, u32 reg)
{
	const struct xcc_state *xcc = &pm->xccs[a->xcc];

	switch (a->role.kind) {
	case ROLE_CONTROL:
		if (a->role.set == BOARD_GRBM_GFX_INDEX)
			return a->index;
		if (a->role.set == BOARD_RLC_PERFMON_CLK_CNTL && !pm->flushing &&
		    pm->part->arch->rlc_perfmon_clk_hidden)
			violation(pm, "read of register %#x, which this chip's header lacks", reg);
		if (a->role.set == BOARD_CP_PERFMON_CNTL && pm->switches[SW_STREAMING] &&
		    pm->switches[SW_READBACK])
			return PERFMON_STREAMS;
		return pm->switches[SW_READBACK] ? xcc->controls[a->role.set] : 0;
	case ROLE_SELECT:
		return read_select(pm, a);
	case ROLE_LO:
	case ROLE_HI:
		return read_count(pm, a);
	case ROLE_CLOCK_LSB:
		return xcc->clock_captured;
	case ROLE_CLOCK_MSB:
		return xcc->clock_captured >> 32;
	case ROLE_MC:
		return mc_read(pm, reg);
	default:
		return 0;
	}
}

static void write_select(struct perfmon *pm, const struct access *a, u32 value)
{
	const struct domain_state *domain = domain_of(pm, a);
	const struct board_shape *shape = &a->bank->shape;
	unsigned int selector = value & block_event_mask(a->bank->block, a->role.set);
	bool too_late = domain->state != STATE_RESET && !pm->switches[SW_LIVE_SELECT];
	unsigned int per_xcc = shape->ses * shape->units;

	if (a->who == BY_CPU) {
		pm->stats[STAT_SELECT_WRITES]++;
		/* Selecting a clock is how a driver finds out whether this works. */
		if (too_late && !domain->cpu_holds_reset &&
		    arch_event(pm->part->arch, a->role.block, selector)->kind != EVENT_CLOCK)
			violation(pm, "select of %s slot %u on XCC %u written in state %u",
				  block_names[a->role.block], slot_of(a), a->xcc, domain->state);
	}

	for (unsigned int inst = a->xcc * per_xcc; inst < (a->xcc + 1) * per_xcc; inst++) {
		struct counter *counter = bank_counter(a->bank, inst, slot_of(a));

		if (!steering_write_reaches(pm, a->bank, shape_place(shape, inst), a->index,
					    a->role.set))
			continue;
		counter->select = value;
		counter->pending = too_late;
		if (!too_late)
			counter->selector = selector;
		if (a->who == BY_CPU)
			counter->marks |= SLOT_WRITTEN;
	}
}

/* PAL clears each 32-bit SQ counter so when it selects it. */
static void write_count(struct perfmon *pm, const struct access *a, u32 value)
{
	const struct board_shape *shape = &a->bank->shape;

	if (a->bank->block->scope != PER_WGP || !pm->switches[SW_LO_CLEARS])
		return;
	for (unsigned int inst = 0; inst < shape->instances; inst++)
		if (steering_write_reaches(pm, a->bank, shape_place(shape, inst), a->index,
					   a->role.set))
			bank_counter(a->bank, inst, slot_of(a))->value = value;
}

static void write_control(struct perfmon *pm, const struct access *a, u32 value)
{
	if (a->who == BY_CPU && pm->part->arch->rdna)
		rules_check_control(pm, a->role.set, value);
	if (a->role.set == BOARD_CP_PERFMON_CNTL && pm->switches[SW_STREAMING] &&
	    pm->switches[SW_READBACK])
		violation(pm, "write of the state of XCC %u, whose counters stream", a->xcc);
	pm->xccs[a->xcc].controls[a->role.set] = value;
	if (a->role.set == BOARD_CP_PERFMON_CNTL)
		counting_command(pm, a->who, a->xcc, DOMAIN_CP, value);
	else if (a->role.set == BOARD_RLC_PERFMON_CNTL)
		counting_command(pm, a->who, a->xcc, DOMAIN_RLC, value);
	else if (a->role.set == BOARD_SRBM_PERFMON_CNTL)
		counting_command(pm, a->who, a->xcc, DOMAIN_SRBM, value);
}

static void write_index(struct perfmon *pm, const struct access *a, u32 value)
{
	*steering_index(pm, a->who, a->xcc) = value;
	if (a->who == BY_CPU) {
		pm->stats[STAT_INDEX_WRITES]++;
		pm->xccs[a->xcc].index_used = false;
	}
}

static void take_time(struct perfmon *pm)
{
	if (pm->switches[SW_ACCESS_US])
		usleep(pm->switches[SW_ACCESS_US]);
	pm->now += pm->switches[SW_ACCESS_US] * NSEC_PER_USEC;
}

static bool begin(struct perfmon *pm, struct access *a, u32 reg, enum stat_id stat)
{
	if (reg >= XCC_REGISTERS || pm->roles[reg].kind == ROLE_NONE)
		return false;

	a->role = pm->roles[reg];
	a->bank = &pm->banks[a->role.block];
	a->index = *steering_index(pm, a->who, a->xcc);
	if (a->who == BY_CPU) {
		pm->stats[stat]++;
		pm->quiet_ticks = 0;
		take_time(pm);
	}
	return true;
}

bool perfmon_read(struct perfmon *pm, enum agent who, unsigned int xcc, u32 reg, u32 *value)
{
	struct access a = { who, xcc };

	if (power_swallows(pm, who, reg)) {
		*value = ALL_ONES;
		return true;
	}
	if (!begin(pm, &a, reg, STAT_READS))
		return power_read(pm, reg, value);
	if (who == BY_CPU && !amdgpu_uses(a.role) && !is_golden(pm, a.role))
		rules_check_access(pm, xcc, reg);

	*value = read_register(pm, &a, reg);
	if (pm->switches[SW_ALL_ONES])
		*value = ALL_ONES;
	return true;
}

bool perfmon_write(struct perfmon *pm, enum agent who, unsigned int xcc, u32 reg, u32 value)
{
	const struct arch *arch = pm->part->arch;
	struct access a = { who, xcc };

	if (power_swallows(pm, who, reg) || power_write(pm, who, reg, value))
		return true;

	/* The rest of this register is amdgpu's. */
	if (reg && reg == arch->perf_clk_override) {
		counting_catch_up(pm, xcc);
		pm->xccs[xcc].perf_clk_en = value & GFXIP_PERF_CLK_EN;
	}
	if (!begin(pm, &a, reg, STAT_WRITES))
		return false;

	if (a.role.kind == ROLE_CLOCK_CAPTURE)
		pm->xccs[xcc].clock_captured = perfmon_timer(pm);
	if (a.role.kind == ROLE_CONTROL && a.role.set == BOARD_GRBM_GFX_INDEX)
		write_index(pm, &a, value);
	if (amdgpu_uses(a.role))
		return true;

	if (who == BY_CPU && (value || !(amdgpu_clears(arch, a.role) || is_golden(pm, a.role))))
		rules_check_access(pm, xcc, reg);

	counting_catch_up(pm, xcc);
	if (a.role.kind == ROLE_CONTROL)
		write_control(pm, &a, value);
	else if (a.role.kind == ROLE_SELECT)
		write_select(pm, &a, value);
	else if (a.role.kind == ROLE_LO)
		write_count(pm, &a, value);
	else if (a.role.kind == ROLE_MC)
		mc_write(pm, reg, value);
	return true;
}
