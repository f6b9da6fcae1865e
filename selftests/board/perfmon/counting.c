// SPDX-License-Identifier: GPL-2.0
/* When a counter counts, and by how much. */
#include "perfmon/perfmon.h"

/* One counter, and where it is. */
struct cursor {
	const struct bank *bank;
	unsigned int xcc, inst, slot;
	struct counter *counter;
};

typedef void visit_fn(struct perfmon *pm, const struct cursor *at, const void *arg);

static void visit_counters(struct perfmon *pm, unsigned int xcc, visit_fn *visit, const void *arg)
{
	struct cursor at = { .xcc = xcc };

	for (at.bank = pm->banks; at.bank < pm->banks + BLOCK_IDS; at.bank++) {
		const struct board_shape *shape = &at.bank->shape;
		unsigned int per_xcc = shape->ses * shape->units;

		for (at.inst = xcc * per_xcc; at.inst < (xcc + 1) * per_xcc; at.inst++)
			for (at.slot = 0; at.slot < shape->slots; at.slot++) {
				at.counter = bank_counter(at.bank, at.inst, at.slot);
				visit(pm, &at, arg);
			}
	}
}

bool fault_applies(const struct perfmon *pm, const struct block *block)
{
	return !pm->switches[SW_FAULT_BLOCK] || pm->switches[SW_FAULT_BLOCK] == block->id + 1;
}

static const struct event *event_at(const struct perfmon *pm, const struct cursor *at)
{
	return arch_event(pm->part->arch, at->bank->block->id, at->counter->selector);
}

static bool has_clock(const struct perfmon *pm, const struct cursor *at)
{
	const struct xcc_state *xcc = &pm->xccs[at->xcc];
	const struct arch *arch = pm->part->arch;
	u64 needs = pm->switches[SW_PERF_CLOCK];

	if (arch->rdna)
		return power_reaches(pm, at->bank->block, at->counter->selector);
	if (needs == PERF_CLOCK_OVERRIDE_TOO && arch->perf_clk_override && !xcc->perf_clk_en)
		return false;
	return needs == PERF_CLOCK_FREE || !arch->controls[BOARD_RLC_PERFMON_CLK_CNTL] ||
	       xcc->controls[BOARD_RLC_PERFMON_CLK_CNTL] & PERFMON_CLOCK_ON;
}

/* The counters that no source shows at work on an Instinct part. */
static bool is_minor(const struct cursor *at)
{
	enum block_id id = at->bank->block->id;

	return id == SX || id == GDS || id == GRBMSE || (id == SPI && at->slot >= 4) ||
	       (id == TCA && at->inst % 2);
}

/* On gfx6 that may be every block inside a shader engine; later, the graphics blocks. */
static bool needs_packet(const struct perfmon *pm, const struct block *block)
{
	if (block->id == CB || block->id == DB || block->id == PA_SU || block->id == PA_SC ||
	    block->id == VGT || block->id == IA || block->id == WD)
		return true;
	return !pm->part->arch->has_queue_enable &&
	       (block->scope == PER_SE || block->scope == PER_SH || block->scope == PER_CU ||
		block->id == GDS);
}

static bool slot_works(const struct perfmon *pm, const struct cursor *at)
{
	const struct block *block = at->bank->block;

	if (block->last_odd_event && at->slot % 2)
		return at->counter->selector <= block->last_odd_event;
	return pm->switches[SW_TCP_SLOTS] || pm->part->arch != &arch_gfx1151 || block->id != TCP ||
	       !at->slot;
}

static bool is_running(const struct perfmon *pm, const struct cursor *at)
{
	const struct block *block = at->bank->block;
	const struct xcc_state *xcc = &pm->xccs[at->xcc];
	const struct domain_state *domain = &xcc->domains[block->domain];

	if (domain->state != STATE_COUNT || !has_clock(pm, at) || !slot_works(pm, at))
		return false;
	if (pm->switches[SW_DEAD_XCCS] & BIT(at->xcc))
		return false;
	if (domain->starter == BY_CPU && !pm->switches[SW_CPU_START] && fault_applies(pm, block))
		return false;
	if (!pm->switches[SW_MINOR_BLOCKS] && !pm->part->arch->rdna && is_minor(at))
		return false;
	if (pm->switches[SW_NEEDS_PACKET] && needs_packet(pm, block))
		return false;
	return (at->counter->select & block->select_needs) == block->select_needs;
}

static bool is_windowed(const struct perfmon *pm, enum block_id id, unsigned int selector)
{
	const struct arch *arch = pm->part->arch;

	if ((id == TCC || id == GL2C) && arch_event(arch, id, selector)->kind != EVENT_CLOCK)
		return pm->switches[SW_WINDOWED] == WINDOWED_TCC_TOO;
	return event_is_windowed(arch, id, selector) &&
	       (id == SQ || id == SQG || pm->switches[SW_WINDOWED] != WINDOWED_SQ);
}

static bool rdna_window_is_open(const struct perfmon *pm, enum block_id id, const struct load *load)
{
	const struct arch *arch = pm->part->arch;
	const u32 *controls = pm->xccs[0].controls;
	u32 ctrl = controls[id == SQG ? BOARD_SQG_PERFCOUNTER_CTRL : BOARD_SQ_PERFCOUNTER_CTRL];
	u32 ctrl2 = controls[id == SQG ? BOARD_SQG_PERFCOUNTER_CTRL2 : BOARD_SQ_PERFCOUNTER_CTRL2];
	/* AMD saw a desktop's waves in SQ on a gfx1152.  Nobody has shown more than that. */
	bool forces = pm->switches[SW_FORCE_EN] || (arch->has_vmid_enables && id == SQ);

	if (!(ctrl & load->stage) || ctrl & SQ_CTRL_PIPES_OFF)
		return false;
	if (arch->has_vmid_enables && (ctrl2 & SQ_CTRL2_VMIDS) != SQ_CTRL2_VMIDS)
		return false;
	return load->perfcount || (forces && ctrl2 & SQ_CTRL2_FORCE_EN);
}

static bool window_is_open(const struct perfmon *pm, const struct cursor *at,
			   const struct load *load)
{
	const struct arch *arch = pm->part->arch;
	const u32 *controls = pm->xccs[at->xcc].controls;
	u32 ctrl = controls[BOARD_SQ_PERFCOUNTER_CTRL], all_cus = BIT(pm->part->cus) - 1;

	if (arch->rdna)
		return rdna_window_is_open(pm, at->bank->block->id, load);
	if (!(ctrl & load->stage))
		return false;
	if (arch->has_vmid_mask && (ctrl & SQ_CTRL_VMIDS) != SQ_CTRL_VMIDS)
		return false;
	if (at->bank->block->id == SQ && arch->controls[BOARD_SQ_PERFCOUNTER_MASK] &&
	    (controls[BOARD_SQ_PERFCOUNTER_MASK] & all_cus) != all_cus)
		return false;
	return load->perfcount || (pm->switches[SW_FORCE_EN] &&
				   controls[BOARD_SQ_PERFCOUNTER_CTRL2] & SQ_CTRL2_FORCE_EN);
}

static void raise_by(const struct perfmon *pm, const struct cursor *at, u64 amount)
{
	unsigned int width = pm->switches[SW_WIDTH], built = at->bank->block->width ?: 64;
	u64 full, *value = &at->counter->value;

	width = width < built ? width : built;
	full = width ? GENMASK_ULL(width - 1, 0) : 0;
	*value &= full;
	if (pm->switches[SW_SATURATE] && amount > full - *value)
		*value = full;
	else
		*value = (*value + amount) & full;
}

static u64 with_faults(const struct perfmon *pm, const struct cursor *at,
		       const struct event *event, u64 amount)
{
	const struct block *block = at->bank->block;

	if (event->kind == EVENT_CLOCK && pm->switches[SW_STUCK_CLOCKS])
		return 0;
	if (event->kind == EVENT_CLOCK && pm->switches[SW_WRONG_RATIOS] && block->id != GRBM &&
	    fault_applies(pm, block))
		return amount / 2;
	if (event->kind == EVENT_SUM && block->scope == PER_CHANNEL && pm->switches[SW_LOST_HITS])
		return amount + amount / 8;
	return amount;
}

static void count_idle(struct perfmon *pm, const struct cursor *at, const void *cycles)
{
	const struct event *event;

	/* Every clock event but SQG's has a low selector, and this runs at each latch. */
	if ((at->counter->selector > 2 && at->bank->block->id != SQG) || !is_running(pm, at))
		return;
	event = event_at(pm, at);
	if (event->kind == EVENT_CLOCK)
		raise_by(pm, at, with_faults(pm, at, event, *(const u64 *)cycles));
}

/* Count the cycles since the last call.  Call it before anything that changes what counts. */
void counting_catch_up(struct perfmon *pm, unsigned int xcc)
{
	u64 *since = &pm->xccs[xcc].clock_time;
	u64 cycles = (pm->now / NSEC_PER_USEC - *since / NSEC_PER_USEC) *
		     pm->switches[SW_CLOCK_MHZ];

	*since = pm->now;
	if (cycles && pm->switches[SW_IDLE_CLOCKS])
		visit_counters(pm, xcc, count_idle, &cycles);
}

/*
 * In AMD's published results, GRBM_GUI_ACTIVE is at least 3,000 cycles more than a dispatch
 * lasts, and GRBM_COUNT equals it.  Clocks that run while idle have counted that time already.
 */
static u64 dispatch_cycles(const struct perfmon *pm, const struct load *load,
			   const struct event *event)
{
	if (event->kind == EVENT_CLOCK && pm->switches[SW_IDLE_CLOCKS])
		return 0;
	return load->nsec * pm->switches[SW_CLOCK_MHZ] / NSEC_PER_USEC + 3000;
}

/* The command processor of @xcc is busy for some cycles, in which nothing else happens. */
void perfmon_wake(struct perfmon *pm, unsigned int xcc, u64 cycles)
{
	if (!pm->switches[SW_PACKET_CLOCKS])
		return;
	visit_counters(pm, xcc, count_idle, &cycles);
	pm->last_work = pm->now;
}

static void count_load(struct perfmon *pm, const struct cursor *at, const void *arg)
{
	const struct block *block = at->bank->block;
	unsigned int selector = at->counter->selector;
	enum board_accum accum = BOARD_ACCUM_NONE;
	const struct load *load = arg;
	const struct event *event;
	u64 amount;

	if (!is_running(pm, at))
		return;

	event = event_at(pm, at);
	if (event->kind == EVENT_ACCUM_HIRES || event->kind == EVENT_ACCUM_LORES) {
		if (!at->slot)
			return;
		accum = event->kind == EVENT_ACCUM_HIRES ? BOARD_ACCUM_HIRES : BOARD_ACCUM_LORES;
		selector = at->counter[-1].selector;
	}
	if (is_windowed(pm, block->id, selector) && !window_is_open(pm, at, load))
		return;
	if (load->nsec && (event->kind == EVENT_CLOCK || event->kind == EVENT_BUSY))
		amount = dispatch_cycles(pm, load, event);
	else
		amount = load_count(load, block, selector, at->inst, accum);
	raise_by(pm, at, with_faults(pm, at, event, amount));
}

static bool any_counting(const struct xcc_state *xcc)
{
	for (enum domain domain = 0; domain < DOMAINS; domain++)
		if (xcc->domains[domain].state == STATE_COUNT)
			return true;
	return false;
}

void perfmon_run(struct perfmon *pm, const struct load *load)
{
	for (unsigned int xcc = 0; xcc < part_xccs(pm->part); xcc++)
		if (load->xcc_mask & BIT(xcc) && any_counting(&pm->xccs[xcc]))
			visit_counters(pm, xcc, count_load, load);

	if (!pm->switches[SW_IDLE_TIMER])
		pm->timer_ticks += load_count(load, &timer_block, 0, 0, BOARD_ACCUM_NONE);
	pm->stats[STAT_UNITS] += load->units;
	pm->fabric_bytes += load_fabric_bytes(load);
	pm->last_work = pm->now;
	rival_notice(pm, load);
}

struct addition {
	u64 amount, block, selector, inst;
};

static bool matches(u64 wanted, u64 value)
{
	return wanted == CONTROL_ANY || wanted == value;
}

static void count_addition(struct perfmon *pm, const struct cursor *at, const void *arg)
{
	const struct addition *add = arg;

	if (matches(add->block, at->bank->block->id) && matches(add->inst, at->inst) &&
	    matches(add->selector, at->counter->selector) && is_running(pm, at))
		raise_by(pm, at, add->amount);
}

void perfmon_add(struct perfmon *pm, u64 amount, u64 block, u64 selector, u64 inst)
{
	struct addition add = { amount, block, selector, inst };

	for (unsigned int xcc = 0; xcc < part_xccs(pm->part); xcc++)
		visit_counters(pm, xcc, count_addition, &add);
	if (matches(block, TIMER))
		pm->timer_ticks += amount;
}

u64 perfmon_timer(struct perfmon *pm)
{
	if (pm->switches[SW_IDLE_TIMER])
		pm->timer_ticks += pm->now / TIMER_NSEC_PER_TICK -
				   pm->timer_time / TIMER_NSEC_PER_TICK;
	pm->timer_time = pm->now;
	return pm->timer_ticks;
}

struct command {
	enum agent who;
	enum domain domain;
};

static void clear(struct perfmon *pm, const struct cursor *at, const void *arg)
{
	const struct command *command = arg;

	if (at->bank->block->domain != command->domain)
		return;
	if (at->counter->pending)
		at->counter->selector = at->counter->select &
					block_event_mask(at->bank->block, at->slot);
	at->counter->pending = false;
	at->counter->value = 0;
	at->counter->latched = 0;
	at->counter->latched_before = 0;
}

static void latch(struct perfmon *pm, const struct cursor *at, const void *arg)
{
	const struct block *block = at->bank->block;
	const struct command *command = arg;
	struct counter *counter = at->counter;

	if (block->domain != command->domain ||
	    (command->who == BY_CPU && !pm->switches[SW_CPU_LATCH] && fault_applies(pm, block)))
		return;

	counter->latched_before = counter->latched;
	counter->latched = counter->value;
	if (pm->switches[SW_RESIDENT_WAVES] && event_at(pm, at)->kind == EVENT_RESIDENT)
		counter->latched += pm->switches[SW_RESIDENT_WAVES];
}

/* A write of @value to the state register of @domain. */
void counting_command(struct perfmon *pm, enum agent who, unsigned int xcc, enum domain domain,
		      u32 value)
{
	struct domain_state *now = &pm->xccs[xcc].domains[domain];
	unsigned int state = FIELD_GET(PERFMON_STATE, value);
	struct command command = { who, domain };
	bool starts = state == STATE_COUNT && now->state != STATE_COUNT;

	if (state == STATE_RESET || (starts && now->state == STATE_STOP && !pm->switches[SW_RESUME]))
		visit_counters(pm, xcc, clear, &command);
	if (starts)
		now->starter = who;
	now->state = state;

	if (value & PERFMON_SAMPLE) {
		visit_counters(pm, xcc, latch, &command);
		now->latch_time = pm->now;
	}
	if (who != BY_CPU)
		return;

	now->cpu_holds_reset = state == STATE_RESET;
	now->cpu_latched = value & PERFMON_SAMPLE || (now->cpu_latched && state != STATE_RESET);
	pm->stats[STAT_LATCHES] += !!(value & PERFMON_SAMPLE);
	pm->stats[STAT_CLEARS] += state == STATE_RESET;
}
