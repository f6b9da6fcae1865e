// SPDX-License-Identifier: GPL-2.0
/*
 * Writing the control and select registers.
 *
 * The order is that of AMD's aqlprofile (pmc_builder.h).  The "stop" state is never
 * used, and selects change only in reset unless the self-test has shown that they
 * may change live.  Every setting that we change is noted in held[] until undone.
 */
#include <linux/moduleparam.h>

#include "domain.h"
#include "owner.h"

static bool force_en;
module_param(force_en, bool, 0644);
MODULE_PARM_DESC(force_en, "Set SQ's FORCE_EN, which may make it count the waves of every queue");

struct progress {
	unsigned int xcc;
	unsigned int next;	/* select */
	bool live;		/* the counters are running */
};

static void reset_domain(struct pmc_hw *hw, unsigned int xcc, unsigned int d)
{
	pmc_write(hw, xcc, pmc_domain(hw, d)->reg, pmc_domain(hw, d)->reset);
}

/* A register that may not be read is taken to be 0, which is how AMD's library leaves it. */
static u32 read_setting(struct pmc_hw *hw, unsigned int xcc, const struct pmc_setup_desc *setup)
{
	return setup->reg == hw->shape.arch->write_only ? 0 : pmc_read(hw, xcc, setup->reg);
}

/* Switch the counters' clock on, and put them in reset. */
void pmc_perfmon_halt(struct pmc_hw *hw, unsigned int xcc, unsigned int d)
{
	const struct pmc_domain_desc *domain = pmc_domain(hw, d);
	unsigned int i;

	for (i = 0; i < domain->n_setup; i++) {
		const struct pmc_setup_desc *setup = &domain->setup[i];
		u32 value;

		if (setup->kind != PMC_SETUP_HOLD)
			continue;
		value = read_setting(hw, xcc, setup);
		if ((value & setup->value) == setup->value)
			continue;
		pmc_write(hw, xcc, setup->reg, value | setup->value);
		hw->perfmon.held[xcc][d] |= BIT(i);
	}
	reset_domain(hw, xcc, d);
}

static void set_up_domain(struct pmc_hw *hw, unsigned int xcc, unsigned int d)
{
	const struct pmc_domain_desc *domain = pmc_domain(hw, d);
	unsigned int i;

	for (i = 0; i < domain->n_setup; i++) {
		const struct pmc_setup_desc *setup = &domain->setup[i];
		u32 value = setup->value;

		if (setup->kind == PMC_SETUP_STAGES)
			value |= hw->perfmon.selection.stage & hw->shape.arch->stages;
		if (setup->kind == PMC_SETUP_FORCE_EN && !hw->perfmon.force_en)
			value = 0;
		else if (setup->kind == PMC_SETUP_FORCE_EN || setup->kind == PMC_SETUP_LEND)
			hw->perfmon.held[xcc][d] |= BIT(i);
		if (setup->kind != PMC_SETUP_HOLD)
			pmc_write(hw, xcc, setup->reg, value);
	}
}

/* Undo what the next profiler would not set for itself.  Selects can stay. */
static void undo_settings(struct pmc_hw *hw, unsigned int xcc, unsigned int d)
{
	const struct pmc_domain_desc *domain = pmc_domain(hw, d);
	unsigned long held = hw->perfmon.held[xcc][d];
	unsigned int i;

	for_each_set_bit(i, &held, domain->n_setup) {
		const struct pmc_setup_desc *setup = &domain->setup[i];
		u32 value = setup->rest;

		if (setup->kind == PMC_SETUP_HOLD) {
			value = read_setting(hw, xcc, setup);
			if (value == U32_MAX)
				return;
			value &= ~setup->value;
		}
		pmc_write(hw, xcc, setup->reg, value);
	}
	if (!pmc_flush(hw))
		hw->perfmon.held[xcc][d] = 0;
}

static void release_domain(struct pmc_hw *hw, unsigned int xcc, unsigned int d)
{
	if (!(pmc_domain(hw, d)->flags & PMC_DOMAIN_RESTS_RUNNING))
		reset_domain(hw, xcc, d);
	undo_settings(hw, xcc, d);
}

/* Fields of one register become one write. */
static void add_field(struct pmc_perfmon *perfmon, struct pmc_select field)
{
	struct pmc_select *select = perfmon->selects, *end = select + perfmon->n_selects;

	while (select < end && select->reg != field.reg)
		select++;
	if (select < end) {
		select->mask |= field.mask;
		select->value |= field.value;
		select->slots |= field.slots;
	} else if (!WARN_ON_ONCE(perfmon->n_selects == PMC_MAX_SELECTS)) {
		perfmon->selects[perfmon->n_selects++] = field;
	}
}

static void add_select(struct pmc_perfmon *perfmon, const struct pmc_block_desc *desc,
		       unsigned int row, u16 selector, u32 constant)
{
	struct pmc_select field = { .block = desc->id, .slots = BIT(row % desc->n_slots) };
	const struct pmc_slot_desc *slot = &desc->slots[row];

	field.reg = slot->select;
	field.mask = slot->select_mask;
	field.value = pmc_field(field.mask, selector) | constant;
	if (field.reg)
		add_field(perfmon, field);

	field.reg = slot->select_high;
	field.mask = slot->select_high_mask;
	field.value = pmc_field(field.mask, selector >> hweight32(slot->select_mask));
	if (field.reg)
		add_field(perfmon, field);
}

/* An engine that is harvested takes its own registers with it, and they do not read back. */
static bool has_row(const struct pmc_block *block, unsigned int row)
{
	return !(block->desc->flags & PMC_BLOCK_OWN_REGS) ||
	       test_bit(row / block->desc->n_slots * block->banks, block->present);
}

static void list_selects(struct pmc_hw *hw)
{
	struct pmc_perfmon *perfmon = &hw->perfmon;
	const struct pmc_selection *selection = &perfmon->selection;
	const struct pmc_block_desc *clock = hw->witness.desc;
	const struct pmc_block *block;

	perfmon->n_selects = 0;
	pmc_for_each_block(block, hw->blocks) {
		const struct pmc_block_desc *desc = block->desc;
		unsigned int end = pmc_topology_first_row(block, pmc_block_per_xcc(block) - 1);
		unsigned int row;

		for (row = 0; row < end + desc->n_slots && row < desc->n_rows; row++)
			if (row % desc->n_slots < selection->used[desc->id] && has_row(block, row))
				add_select(perfmon, desc, row,
					   selection->selector[desc->id][row % desc->n_slots],
					   desc->slots[row].select_or);
	}
	if (clock)
		add_select(perfmon, clock, hw->witness.slot, clock->clock,
			   clock->slots[hw->witness.slot].select_or);
	perfmon->n_used = perfmon->n_selects;

	/* A profiler fills a block from slot 0, so clear that where we want to see it come. */
	pmc_for_each_block(block, hw->blocks)
		if (!selection->used[block->desc->id] &&
		    (perfmon->domains & BIT(block->desc->domain)))
			add_select(perfmon, block->desc, 0, 0, 0);
}

static void adopt_layout(struct pmc_hw *hw, const struct pmc_selection *selection)
{
	struct pmc_perfmon *perfmon = &hw->perfmon;

	perfmon->selection = *selection;
	perfmon->selection.stage = selection->stage ?: AMDGPU_PMC_STAGE_ALL;
	perfmon->domains = pmc_domains_of(hw, selection);
	memset(perfmon->changing, 0, sizeof(perfmon->changing));
	perfmon->force_en = READ_ONCE(force_en);
	pmc_witness_choose(hw, selection);
	list_selects(hw);
	hw->burst.needs_clock = pmc_domains_with(hw, perfmon->domains, PMC_DOMAIN_CLOCK_LOCK);
}

/* Reset every XCC in one burst, so that none is left counting with selects we forgot. */
static u32 halt_burst(struct pmc_hw *hw, void *selection)
{
	unsigned long wanted = pmc_domains_switched(hw, pmc_domains_of(hw, selection));
	unsigned long unwanted = hw->perfmon.started & ~wanted;
	unsigned int xcc, d;
	u32 gap;

	gap = pmc_owner_check(hw, PMC_ALL_XCCS, wanted);
	if (gap)
		return gap;

	pmc_hw_interrupt(hw, AMDGPU_PMC_GAP_REPROGRAM);
	for (xcc = 0; xcc < hw->shape.xccs; xcc++) {
		pmc_for_each_domain(d, unwanted)
			release_domain(hw, xcc, d);
		pmc_for_each_domain(d, wanted)
			pmc_perfmon_halt(hw, xcc, d);
	}
	gap = pmc_flush(hw);
	if (gap)
		return gap;

	hw->perfmon.started = 0;
	adopt_layout(hw, selection);
	return 0;
}

/* One write under broadcast reaches every instance. */
static u32 select_burst(struct pmc_hw *hw, void *arg)
{
	struct pmc_perfmon *perfmon = &hw->perfmon;
	struct progress *progress = arg;
	unsigned int xcc = progress->xcc, d;
	u32 gap;

	if (progress->live && !hw->counting)
		return hw->trouble;

	/* Each burst checks again, since another profiler may start between two. */
	gap = pmc_owner_check(hw, BIT(xcc), perfmon->domains);
	if (gap)
		return gap;

	/* Whoever steered last may not have tidied up. */
	pmc_steer_afresh(hw, xcc, PMC_INDEX_BROADCAST);

	if (!progress->next && !progress->live)
		pmc_for_each_domain(d, perfmon->domains)
			set_up_domain(hw, xcc, d);

	while (progress->next < perfmon->n_selects && pmc_has_room(hw, xcc, 0, 1)) {
		const struct pmc_select *select = &perfmon->selects[progress->next++];

		if (xcc < hw->blocks[select->block].xccs &&
		    (!progress->live || (select->slots & perfmon->changing[select->block])))
			pmc_write(hw, xcc, select->reg, select->value);
	}
	return 0;
}

static u32 write_selects(struct pmc_hw *hw, bool live)
{
	struct progress progress = { .live = live };
	u32 gap = 0;

	for (; !gap && progress.xcc < hw->shape.xccs; progress.xcc++) {
		progress.next = 0;
		do {
			gap = pmc_burst(hw, select_burst, &progress);
		} while (!gap && progress.next < hw->perfmon.n_selects);
	}
	return gap;
}

/* Leave nothing of a programming that has failed half way. */
static u32 undo_if(struct pmc_hw *hw, u32 gap)
{
	if (gap)
		pmc_hw_stop(hw);
	return gap;
}

/**
 * pmc_hw_program() - reset the counters and give them new selects
 * @hw: awake, with its mutex held
 * @selection: the selects
 *
 * What the counters held is lost.  pmc_hw_start() comes next.
 *
 * Return: 0 or an AMDGPU_PMC_GAP_*.
 */
u32 pmc_hw_program(struct pmc_hw *hw, struct pmc_selection *selection)
{
	bool needs_test = pmc_domains_switched(hw, pmc_domains_of(hw, selection));

	return (needs_test ? pmc_hw_test(hw) : 0) ?:
	       undo_if(hw, pmc_burst(hw, halt_burst, selection) ?: pmc_core_set_clock(hw) ?:
			   write_selects(hw, false));
}

/* Can the counters go on running while the selects become @next? */
bool pmc_hw_can_reselect(const struct pmc_hw *hw, const struct pmc_selection *next)
{
	return READ_ONCE(hw->counting) &&
	       (READ_ONCE(hw->findings.features) & AMDGPU_PMC_FEATURE_LIVE_SELECT) &&
	       pmc_domains_of(hw, next) == hw->perfmon.domains &&
	       (next->stage ?: hw->perfmon.selection.stage) == hw->perfmon.selection.stage &&
	       pmc_witness_fits(hw, next);
}

static u8 changed_slots(const struct pmc_hw *hw, const struct pmc_selection *next, u8 id)
{
	const struct pmc_selection *now = &hw->perfmon.selection;
	unsigned int slot;
	u8 slots = 0;

	for (slot = 0; slot < max(now->used[id], next->used[id]); slot++)
		if (slot >= min(now->used[id], next->used[id]) ||
		    now->selector[id][slot] != next->selector[id][slot])
			slots |= BIT(slot);
	return slots;
}

/**
 * pmc_hw_reselect() - change some selects while the other counters run on
 * @hw: with its mutex held
 * @next: a selection for which pmc_hw_can_reselect() is true
 *
 * The slots that change have no baseline afterwards.  The caller has already taken
 * them away from the events that had them.
 *
 * Return: 0, or the AMDGPU_PMC_GAP_* for which the GPU is not counting.
 */
u32 pmc_hw_reselect(struct pmc_hw *hw, const struct pmc_selection *next)
{
	struct pmc_perfmon *perfmon = &hw->perfmon;
	u8 stage = perfmon->selection.stage, id;
	unsigned long flags;
	u32 gap;

	flags = pmc_hw_lock(hw);
	for (id = 0; id < PMC_N_BLOCKS; id++)
		perfmon->changing[id] = changed_slots(hw, next, id);
	perfmon->selection = *next;
	perfmon->selection.stage = stage;
	list_selects(hw);
	pmc_cells_reselect(hw);
	pmc_hw_unlock(hw, flags);

	gap = undo_if(hw, write_selects(hw, true));

	flags = pmc_hw_lock(hw);
	pmc_cells_reselect(hw);
	/* Selects that were never written must not look like another profiler's. */
	if (!gap)
		memset(perfmon->changing, 0, sizeof(perfmon->changing));
	pmc_hw_unlock(hw, flags);
	return gap;
}

struct start {
	pmc_hw_started_fn started;
	void *arg;
};

static u32 start_burst(struct pmc_hw *hw, void *arg)
{
	unsigned long domains = pmc_domains_switched(hw, hw->perfmon.domains);
	const struct start *start = arg;
	unsigned int xcc, d;
	u64 stamp;
	u32 gap;

	pmc_hw_watch_rings(hw);
	stamp = pmc_stamp(hw);
	gap = pmc_owner_check(hw, PMC_ALL_XCCS, domains);
	if (gap)
		return gap;

	pmc_for_each_domain(d, domains) {
		const struct pmc_domain_desc *domain = pmc_domain(hw, d);

		for (xcc = 0; xcc < hw->shape.xccs; xcc++) {
			reset_domain(hw, xcc, d);
			pmc_write(hw, xcc, domain->reg, domain->start);
			/* For pmc_owner_learn(). */
			pmc_write(hw, xcc, domain->reg, domain->latch);
		}
		gap = gap ?: pmc_owner_learn(hw, d);
	}
	hw->perfmon.started = domains;
	gap = gap ?: pmc_flush(hw);
	if (gap)
		return gap;

	pmc_cells_restart(hw, stamp);
	hw->counting = true;
	hw->stats[AMDGPU_PMC_STAT_PROGRAMS]++;
	start->started(start->arg, stamp);
	return 0;
}

/**
 * pmc_hw_start() - start the counters, after pmc_hw_program()
 * @hw: awake, with its mutex held
 * @started: called on success, in the hold of hw_lock in which they start
 * @arg: for @started
 *
 * Return: 0 or an AMDGPU_PMC_GAP_*.
 */
u32 pmc_hw_start(struct pmc_hw *hw, pmc_hw_started_fn started, void *arg)
{
	struct start start = { started, arg };

	return undo_if(hw, pmc_burst(hw, start_burst, &start));
}

void pmc_perfmon_latch(struct pmc_hw *hw, unsigned int xcc)
{
	/* A free-running clock belongs to the whole device, and is read on its first XCC. */
	unsigned long domains = xcc ? hw->perfmon.started : hw->perfmon.domains;
	unsigned int d;

	pmc_for_each_domain(d, domains) {
		const struct pmc_domain_desc *domain = pmc_domain(hw, d);

		if (domain->flags & PMC_DOMAIN_FREE_RUNNING)
			pmc_cpu_write(hw, xcc, domain->reg, domain->latch);
		else
			pmc_write(hw, xcc, domain->reg, domain->latch);
	}
}

static u32 seize_burst(struct pmc_hw *hw, void *unused)
{
	unsigned long domains = pmc_domains_switched(hw, BIT(hw->shape.arch->n_domains) - 1);
	unsigned int xcc, d;

	/* These never look taken, and their block may be absent. */
	domains &= ~pmc_domains_with(hw, domains, PMC_DOMAIN_RESTS_RUNNING);

	for (xcc = 0; xcc < hw->shape.xccs; xcc++) {
		pmc_for_each_domain(d, domains) {
			const struct pmc_domain_desc *domain = pmc_domain(hw, d);

			if (pmc_domain_counts(domain, pmc_read(hw, xcc, domain->reg)))
				reset_domain(hw, xcc, d);
		}
	}
	pmc_hw_interrupt(hw, AMDGPU_PMC_GAP_REPROGRAM);
	return 0;
}

/* Reset whatever counts, whoever started it. */
void pmc_hw_seize(struct pmc_hw *hw)
{
	pmc_burst(hw, seize_burst, NULL);
}

static unsigned long domains_to_stop(const struct pmc_hw *hw, unsigned int xcc)
{
	unsigned long domains = hw->perfmon.started;
	unsigned int d;

	for (d = 0; d < PMC_MAX_DOMAINS; d++)
		if (hw->perfmon.held[xcc][d])
			domains |= BIT(d);
	return domains;
}

/* A profiler that has stopped may not have read its counts yet, and a reset would clear them. */
static u32 stop_burst(struct pmc_hw *hw, void *arg)
{
	const unsigned int *xcc = arg;
	unsigned long domains = domains_to_stop(hw, *xcc);
	unsigned int d;

	pmc_for_each_domain(d, domains) {
		const struct pmc_domain_desc *domain = pmc_domain(hw, d);
		u32 state = pmc_read(hw, *xcc, domain->reg);

		if (state == U32_MAX)
			return AMDGPU_PMC_GAP_FAULT;
		if (pmc_owner_signed(hw, d, state))
			release_domain(hw, *xcc, d);
		else if ((state & domain->state_mask) == domain->reset &&
			 !pmc_domain_streams(domain, state))
			undo_settings(hw, *xcc, d);
	}
	return 0;
}

/*
 * Stop each XCC that is still ours, and undo our settings; a profiler on one
 * partition leaves us the others.  What cannot be done now is left for next time.
 */
void pmc_hw_stop(struct pmc_hw *hw)
{
	unsigned long flags;
	unsigned int xcc;
	u32 gap;

	for (xcc = 0; xcc < hw->shape.xccs; xcc++) {
		if (!domains_to_stop(hw, xcc))
			continue;
		gap = hw->perfmon.started ? pmc_owner_audit_xcc(hw, xcc, 0) : 0;
		gap = gap ?: pmc_burst(hw, stop_burst, &xcc);
		if (gap && gap != AMDGPU_PMC_GAP_FOREIGN)
			return;
	}

	flags = pmc_hw_lock(hw);
	hw->perfmon.started = 0;
	pmc_hw_unlock(hw, flags);
}
