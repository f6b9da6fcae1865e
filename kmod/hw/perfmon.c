// SPDX-License-Identifier: GPL-2.0
/*
 * Writing the control and select registers.
 *
 * The order is that of AMD's aqlprofile (pmc_builder.h).  Selects change only in
 * reset, and the "stop" state is never used, so neither has to be safe.
 */
#include <linux/moduleparam.h>

#include "domain.h"
#include "owner.h"
#include "probe.h"

#define ALL_XCCS	(~0UL)

static bool force_en;
module_param(force_en, bool, 0644);
MODULE_PARM_DESC(force_en, "Set SQ's FORCE_EN, which may make it count the waves of every queue");

struct progress {
	unsigned int xcc;
	unsigned int next;	/* select */
};

static bool forcing(const struct pmc_hw *hw)
{
	return hw->perfmon.features & AMDGPU_PMC_FEATURE_FORCE_EN;
}

static void reset_domain(struct pmc_hw *hw, unsigned int xcc, unsigned int d)
{
	pmc_write(hw, xcc, pmc_domain(hw, d)->reg, pmc_domain(hw, d)->reset);
}

static void hold_domain(struct pmc_hw *hw, unsigned int xcc, unsigned int d)
{
	const struct pmc_domain_desc *domain = pmc_domain(hw, d);
	unsigned int i;

	for (i = 0; i < domain->n_setup; i++) {
		const struct pmc_setup_desc *setup = &domain->setup[i];
		u32 value;

		if (setup->kind != PMC_SETUP_HOLD)
			continue;
		value = pmc_read(hw, xcc, setup->reg);
		if ((value & setup->value) == setup->value)
			continue;
		pmc_write(hw, xcc, setup->reg, value | setup->value);
		hw->perfmon.held[xcc][d] |= BIT(i);
	}
}

static void set_up_domain(struct pmc_hw *hw, unsigned int xcc, unsigned int d)
{
	const struct pmc_domain_desc *domain = pmc_domain(hw, d);
	const struct pmc_setup_desc *setup;

	for (setup = domain->setup; setup < domain->setup + domain->n_setup; setup++) {
		u32 value = setup->value;

		if (setup->kind == PMC_SETUP_STAGES)
			value |= hw->perfmon.selection.stage;
		if (setup->kind == PMC_SETUP_FORCE_EN && !forcing(hw))
			value = 0;
		if (setup->kind != PMC_SETUP_HOLD)
			pmc_write(hw, xcc, setup->reg, value);
	}
}

/* Undo what the next profiler would not set for itself.  Selects can stay. */
static void release_domain(struct pmc_hw *hw, unsigned int xcc, unsigned int d)
{
	const struct pmc_domain_desc *domain = pmc_domain(hw, d);
	unsigned int i;

	if (!(domain->flags & PMC_DOMAIN_RESTS_RUNNING))
		reset_domain(hw, xcc, d);
	for (i = 0; i < domain->n_setup; i++) {
		const struct pmc_setup_desc *setup = &domain->setup[i];
		u32 reg = setup->reg;

		if (hw->perfmon.held[xcc][d] & BIT(i))
			pmc_write(hw, xcc, reg, pmc_read(hw, xcc, reg) & ~setup->value);
		if (setup->kind == PMC_SETUP_FORCE_EN && forcing(hw))
			pmc_write(hw, xcc, reg, 0);
	}
	hw->perfmon.held[xcc][d] = 0;
}

/* Fields of one register become one write. */
static void add_field(struct pmc_perfmon *perfmon, u8 block, u32 reg, u32 mask, u32 value)
{
	struct pmc_select *select = perfmon->selects, *end = select + perfmon->n_selects;

	while (select < end && select->reg != reg)
		select++;
	if (select == end) {
		if (WARN_ON_ONCE(perfmon->n_selects == PMC_MAX_SELECTS))
			return;
		*select = (struct pmc_select){ .reg = reg, .block = block };
		perfmon->n_selects++;
	}
	select->mask |= mask;
	select->value |= value;
}

static void add_select(struct pmc_perfmon *perfmon, u8 block, const struct pmc_slot_desc *slot,
		       u16 selector, u32 constant)
{
	if (slot->select)
		add_field(perfmon, block, slot->select, slot->select_mask,
			  pmc_field(slot->select_mask, selector) | constant);
	if (slot->select_high)
		add_field(perfmon, block, slot->select_high, slot->select_high_mask,
			  pmc_field(slot->select_high_mask,
				    selector >> hweight32(slot->select_mask)));
}

static void list_selects(struct pmc_hw *hw)
{
	struct pmc_perfmon *perfmon = &hw->perfmon;
	const struct pmc_selection *selection = &perfmon->selection;
	const struct pmc_block *block;

	perfmon->n_selects = 0;
	pmc_for_each_block(block, hw->blocks) {
		const struct pmc_block_desc *desc = block->desc;
		unsigned int end = pmc_topology_first_row(block, pmc_block_per_xcc(block) - 1);
		unsigned int row;

		for (row = 0; row < end + desc->n_slots && row < desc->n_rows; row++)
			if (row % desc->n_slots < selection->used[desc->id])
				add_select(perfmon, desc->id, &desc->slots[row],
					   selection->selector[desc->id][row % desc->n_slots],
					   desc->slots[row].select_or);
	}
	perfmon->n_used = perfmon->n_selects;

	/* A profiler fills a block from slot 0, so clear that where we want to see it come. */
	pmc_for_each_block(block, hw->blocks)
		if (!selection->used[block->desc->id] &&
		    (perfmon->domains & BIT(block->desc->domain)))
			add_select(perfmon, block->desc->id, block->desc->slots, 0, 0);
}

static void adopt_layout(struct pmc_hw *hw, const struct pmc_selection *selection)
{
	struct pmc_perfmon *perfmon = &hw->perfmon;

	perfmon->selection = *selection;
	perfmon->selection.stage = selection->stage ?: AMDGPU_PMC_STAGE_ALL;
	perfmon->domains = pmc_domains_of(hw, selection);
	list_selects(hw);

	perfmon->features &= ~AMDGPU_PMC_FEATURE_FORCE_EN;
	if (READ_ONCE(force_en))
		perfmon->features |= AMDGPU_PMC_FEATURE_FORCE_EN;
	hw->burst.needs_clock = pmc_domains_with(hw, perfmon->domains, PMC_DOMAIN_CLOCK_LOCK);
}

/* Reset every XCC in one burst, so that none is left counting with selects we forgot. */
static u32 halt_burst(struct pmc_hw *hw, void *selection)
{
	unsigned long wanted = pmc_domains_switched(hw, pmc_domains_of(hw, selection));
	unsigned long unwanted = hw->perfmon.started & ~wanted;
	unsigned int xcc, d;
	u32 gap;

	gap = pmc_owner_check_xccs(hw, ALL_XCCS, wanted);
	if (gap)
		return gap;

	pmc_hw_interrupt(hw, AMDGPU_PMC_GAP_REPROGRAM);
	for (xcc = 0; xcc < hw->shape.xccs; xcc++) {
		pmc_for_each_domain(d, unwanted)
			release_domain(hw, xcc, d);
		pmc_for_each_domain(d, wanted) {
			hold_domain(hw, xcc, d);
			reset_domain(hw, xcc, d);
		}
	}
	hw->perfmon.started = 0;
	adopt_layout(hw, selection);
	return 0;
}

/* Each burst checks again, since another profiler may start between two. */
static u32 probe_burst(struct pmc_hw *hw, void *unused)
{
	u32 gap = pmc_owner_check(hw, 0, hw->perfmon.domains);

	if (!gap)
		hw->perfmon.features |= pmc_probe(hw, hw->perfmon.domains);
	return gap;
}

/* One write under broadcast reaches every instance. */
static u32 select_burst(struct pmc_hw *hw, void *arg)
{
	struct pmc_perfmon *perfmon = &hw->perfmon;
	struct progress *progress = arg;
	unsigned int xcc = progress->xcc, d;
	u32 gap;

	gap = pmc_owner_check(hw, xcc, perfmon->domains);
	if (gap)
		return gap;

	/* Whoever steered last may not have tidied up. */
	pmc_steer(hw, xcc, PMC_INDEX_BROADCAST);
	pmc_steer_again(hw);

	if (!progress->next)
		pmc_for_each_domain(d, perfmon->domains)
			set_up_domain(hw, xcc, d);

	while (progress->next < perfmon->n_selects && hw->burst.accesses < PMC_BURST_BUDGET) {
		const struct pmc_select *select = &perfmon->selects[progress->next++];

		if (xcc < hw->blocks[select->block].xccs)
			pmc_write(hw, xcc, select->reg, select->value);
	}
	return 0;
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
	struct progress progress;
	u32 gap;

	gap = pmc_burst(hw, halt_burst, selection);
	if (!gap && !(hw->perfmon.features & AMDGPU_PMC_FEATURE_PROBED))
		gap = pmc_burst(hw, probe_burst, NULL);

	for (progress.xcc = 0; !gap && progress.xcc < hw->shape.xccs; progress.xcc++) {
		progress.next = 0;
		do {
			gap = pmc_burst(hw, select_burst, &progress);
		} while (!gap && progress.next < hw->perfmon.n_selects);
	}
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
	u64 stamp = pmc_stamp(hw);
	unsigned int xcc, d;
	u32 gap;

	gap = pmc_owner_check_xccs(hw, ALL_XCCS, domains);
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
	if (gap)
		return gap;

	pmc_cells_restart(hw, stamp);
	hw->counting = true;
	hw->suspect = false;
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

	return pmc_burst(hw, start_burst, &start);
}

void pmc_perfmon_latch(struct pmc_hw *hw, unsigned int xcc)
{
	/* A free-running clock belongs to the whole device, and is read on its first XCC. */
	unsigned long domains = xcc ? hw->perfmon.started : hw->perfmon.domains;
	unsigned int d;

	pmc_for_each_domain(d, domains)
		pmc_write(hw, xcc, pmc_domain(hw, d)->reg, pmc_domain(hw, d)->latch);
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

/* A profiler that has stopped may not have read its counts yet, and a reset would clear them. */
static u32 stop_burst(struct pmc_hw *hw, void *arg)
{
	const struct progress *progress = arg;
	unsigned int d;

	pmc_for_each_domain(d, hw->perfmon.started)
		if (pmc_owner_signed(hw, d, pmc_read(hw, progress->xcc, pmc_domain(hw, d)->reg)))
			release_domain(hw, progress->xcc, d);
	return 0;
}

/*
 * Stop each XCC that is still ours; a profiler on one partition leaves us the
 * others.  If the GPU cannot be reached, remember what we left running.
 */
void pmc_hw_stop(struct pmc_hw *hw)
{
	struct progress progress;
	unsigned long flags;
	u32 gap;

	if (!hw->perfmon.started)
		return;

	for (progress.xcc = 0; progress.xcc < hw->shape.xccs; progress.xcc++) {
		gap = pmc_owner_audit_xcc(hw, progress.xcc, 0) ?:
		      pmc_burst(hw, stop_burst, &progress);
		if (gap && gap != AMDGPU_PMC_GAP_FOREIGN)
			return;
	}

	flags = pmc_hw_lock(hw);
	memset(hw->perfmon.held, 0, sizeof(hw->perfmon.held));
	hw->perfmon.started = 0;
	pmc_hw_unlock(hw, flags);
}
