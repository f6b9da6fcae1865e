// SPDX-License-Identifier: GPL-2.0
/*
 * Whose are the counters?  Other profilers program them through the command
 * processor and tell nobody, so we read an XCC back before we write to it.
 *
 * While we count, its state and selects must be as we left them.  Otherwise it
 * is enough that they are stopped, or that it was we who left them running.
 */
#include <linux/delay.h>

#include "domain.h"
#include "owner.h"

/* Long enough for a sample bit that clears itself to have done so. */
#define SIGNATURE_SETTLE_US	50

/* Selects that are read back in one burst. */
#define AUDIT_STEP		48

struct audit {
	unsigned long wanted;
	unsigned int xcc;
	unsigned int next;	/* select */
};

/*
 * aqlprofile starts the counters with the sample bit clear, and we always leave
 * it set.  If it reads back, it shows that they have been restarted, even with
 * the same selects.  Call this just after starting domain @d.
 */
u32 pmc_owner_learn(struct pmc_hw *hw, unsigned int d)
{
	struct pmc_signature *signature = &hw->perfmon.signatures[d];
	const struct pmc_domain_desc *domain = pmc_domain(hw, d);
	u32 state;

	if (signature->mask)
		return 0;

	pmc_flush(hw);
	udelay(SIGNATURE_SETTLE_US);
	state = pmc_read(hw, 0, domain->reg);
	if (state == U32_MAX)
		return AMDGPU_PMC_GAP_FAULT;

	signature->mask = domain->state_mask | (state & domain->latch);
	signature->value = state & signature->mask;
	return 0;
}

/* Is @state what domain @d reads as after we have started it? */
bool pmc_owner_signed(const struct pmc_hw *hw, unsigned int d, u32 state)
{
	const struct pmc_signature *signature = &hw->perfmon.signatures[d];

	return (hw->perfmon.started & BIT(d)) && (state & signature->mask) == signature->value &&
	       !pmc_domain_streams(pmc_domain(hw, d), state);
}

/* The registers may read differently from now on, as they can on another path. */
void pmc_owner_forget(struct pmc_hw *hw)
{
	if (!hw->perfmon.started)
		memset(hw->perfmon.signatures, 0, sizeof(hw->perfmon.signatures));
}

static unsigned long domains_to_check(const struct pmc_hw *hw, unsigned long wanted)
{
	return pmc_domains_switched(hw, wanted) | hw->perfmon.started;
}

static void fetch_states(struct pmc_hw *hw, unsigned int xcc, unsigned long domains, u32 *states)
{
	unsigned int d;

	pmc_steer(hw, xcc, PMC_INDEX_BROADCAST);
	pmc_for_each_domain(d, domains)
		pmc_fetch(hw, xcc, pmc_domain(hw, d)->reg, &states[d]);
}

/* Sets @ours if any domain looks as we left it, in which case the selects should too. */
static u32 judge_states(const struct pmc_hw *hw, unsigned long domains, const u32 *states,
			bool *ours)
{
	unsigned int d;

	*ours = false;
	pmc_for_each_domain(d, domains) {
		if (states[d] == U32_MAX)
			return AMDGPU_PMC_GAP_FAULT;

		if (pmc_owner_signed(hw, d, states[d]))
			*ours = true;
		else if (pmc_domain_counts(pmc_domain(hw, d), states[d]) ||
			 (hw->counting && (hw->perfmon.started & BIT(d))))
			return AMDGPU_PMC_GAP_FOREIGN;
	}
	return 0;
}

static bool can_read_back(const struct pmc_hw *hw, unsigned int xcc,
			  const struct pmc_select *select)
{
	const struct pmc_block *block = &hw->blocks[select->block];

	return hw->perfmon.started && (hw->findings.features & AMDGPU_PMC_FEATURE_READBACK) &&
	       !hw->perfmon.changing[select->block] && pmc_block_answers_unsteered(block, xcc) &&
	       pmc_hw_can_count(hw, block->desc);
}

static u32 judge_select(const struct pmc_select *select, u32 value)
{
	if (value == U32_MAX)
		return AMDGPU_PMC_GAP_FAULT;
	return (value ^ select->value) & select->mask ? AMDGPU_PMC_GAP_FOREIGN : 0;
}

/* One select in use, a different one each time; or NULL. */
static const struct pmc_select *next_select(struct pmc_hw *hw, unsigned int xcc)
{
	struct pmc_perfmon *perfmon = &hw->perfmon;
	unsigned int tries;

	for (tries = perfmon->n_used; tries; tries--) {
		unsigned int i = perfmon->next_check[xcc]++ % perfmon->n_used;

		if (can_read_back(hw, xcc, &perfmon->selects[i]))
			return &perfmon->selects[i];
	}
	return NULL;
}

/**
 * pmc_owner_check() - read back the states, and one select in use
 * @hw: in a burst
 * @xccs: which
 * @wanted: domains to look at besides those that we have started
 *
 * Return: 0 if we may write to those XCCs, or an AMDGPU_PMC_GAP_*.
 */
u32 pmc_owner_check(struct pmc_hw *hw, unsigned long xccs, unsigned long wanted)
{
	u32 states[PMC_MAX_XCCS][PMC_MAX_DOMAINS], values[PMC_MAX_XCCS], gap;
	unsigned long domains = domains_to_check(hw, wanted);
	const struct pmc_select *selects[PMC_MAX_XCCS];
	unsigned int xcc;
	bool ours;

	for_each_set_bit(xcc, &xccs, hw->shape.xccs) {
		fetch_states(hw, xcc, domains, states[xcc]);
		selects[xcc] = next_select(hw, xcc);
		if (selects[xcc])
			pmc_fetch(hw, xcc, selects[xcc]->reg, &values[xcc]);
	}
	gap = pmc_flush(hw);

	for_each_set_bit(xcc, &xccs, hw->shape.xccs) {
		gap = gap ?: judge_states(hw, domains, states[xcc], &ours);
		if (!gap && ours && selects[xcc])
			gap = judge_select(selects[xcc], values[xcc]);
	}
	return gap;
}

/*
 * A counter of @xcc has an impossible value.  Whose doing is that?  If registers
 * do not read back, nothing else would show another profiler, so assume one.
 */
u32 pmc_owner_blame(struct pmc_hw *hw, unsigned int xcc)
{
	if (!(hw->findings.features & AMDGPU_PMC_FEATURE_READBACK))
		return AMDGPU_PMC_GAP_FOREIGN;
	return pmc_owner_check(hw, BIT(xcc), 0) ?: AMDGPU_PMC_GAP_FAULT;
}

static u32 audit_burst(struct pmc_hw *hw, void *arg)
{
	struct audit *audit = arg;
	const struct pmc_select *selects = &hw->perfmon.selects[audit->next];
	unsigned int n = min_t(unsigned int, hw->perfmon.n_selects - audit->next, AUDIT_STEP), i;
	unsigned long domains = domains_to_check(hw, audit->wanted);
	u32 states[PMC_MAX_DOMAINS], values[AUDIT_STEP], gap;
	bool ours;

	fetch_states(hw, audit->xcc, domains, states);
	gap = pmc_flush(hw) ?: judge_states(hw, domains, states, &ours);
	if (gap || !ours) {
		audit->next = hw->perfmon.n_selects;
		return gap;
	}

	for (i = 0; i < n; i++)
		if (can_read_back(hw, audit->xcc, &selects[i]))
			pmc_fetch(hw, audit->xcc, selects[i].reg, &values[i]);
	gap = pmc_flush(hw);

	for (i = 0; i < n && !gap; i++)
		if (can_read_back(hw, audit->xcc, &selects[i]))
			gap = judge_select(&selects[i], values[i]);
	audit->next += n;
	return gap;
}

/* As pmc_owner_check(), with every select. */
u32 pmc_owner_audit_xcc(struct pmc_hw *hw, unsigned int xcc, unsigned long wanted)
{
	struct audit audit = { .wanted = wanted, .xcc = xcc };
	u32 gap;

	do {
		gap = pmc_burst(hw, audit_burst, &audit);
	} while (!gap && audit.next < hw->perfmon.n_selects);
	return gap;
}

/*
 * If counters had only 32 bits, one could go all the way round between two reads
 * and look as if it had hardly moved.  The clock would be seen to fall.
 */
static u32 width_burst(struct pmc_hw *hw, void *unused)
{
	return hw->counting ? pmc_witness_latch(hw, pmc_witness_young(hw)) : 0;
}

/**
 * pmc_hw_check() - read every XCC back
 * @hw: awake, with its mutex held
 * @next: a selection that is about to be programmed, or NULL
 *
 * While they count, call this without @next every second in which nobody reads.
 *
 * Return: 0 if the counters are ours or free, or an AMDGPU_PMC_GAP_*.
 */
u32 pmc_hw_check(struct pmc_hw *hw, const struct pmc_selection *next)
{
	unsigned long wanted = next ? pmc_domains_of(hw, next) : 0;
	unsigned int xcc;
	u32 gap = 0;

	for (xcc = 0; xcc < hw->shape.xccs && !gap; xcc++)
		gap = pmc_owner_audit_xcc(hw, xcc, wanted);
	if (!gap && !next && READ_ONCE(hw->counting) && pmc_witness_young(hw))
		gap = pmc_burst(hw, width_burst, NULL);
	return gap;
}
