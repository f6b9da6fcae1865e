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

	return (hw->perfmon.started & BIT(d)) && (state & signature->mask) == signature->value;
}

/* Sets @ours if any domain looks as we left it, in which case the selects should too. */
static u32 check_states(struct pmc_hw *hw, unsigned int xcc, unsigned long wanted, bool *ours)
{
	unsigned long started = hw->perfmon.started;
	unsigned long domains = pmc_domains_switched(hw, wanted) | started;
	unsigned int d;

	*ours = false;
	pmc_for_each_domain(d, domains) {
		u32 state = pmc_read(hw, xcc, pmc_domain(hw, d)->reg);

		if (state == U32_MAX)
			return AMDGPU_PMC_GAP_FAULT;

		if (pmc_owner_signed(hw, d, state))
			*ours = true;
		else if (pmc_domain_counts(pmc_domain(hw, d), state) ||
			 (hw->counting && (started & BIT(d))))
			return AMDGPU_PMC_GAP_FOREIGN;
	}
	return 0;
}

/* With no steering an XCC's first instance answers, which may be harvested. */
static bool can_read_back(const struct pmc_hw *hw, unsigned int xcc, unsigned int i)
{
	const struct pmc_block *block = &hw->blocks[hw->perfmon.selects[i].block];

	return (hw->perfmon.features & AMDGPU_PMC_FEATURE_READBACK) && xcc < block->xccs &&
	       test_bit(xcc * pmc_block_per_xcc(block), block->present);
}

static u32 check_select(struct pmc_hw *hw, unsigned int xcc, unsigned int i)
{
	const struct pmc_select *select = &hw->perfmon.selects[i];
	u32 value = pmc_read(hw, xcc, select->reg);

	if (value == U32_MAX)
		return AMDGPU_PMC_GAP_FAULT;
	if ((value ^ select->value) & select->mask)
		return AMDGPU_PMC_GAP_FOREIGN;
	return 0;
}

/**
 * pmc_owner_check() - read back the states, and one select in use
 * @hw: in a burst
 * @xcc: which
 * @wanted: domains to look at besides those that we have started
 *
 * The select is a different one each time.
 *
 * Return: 0 if we may write to the XCC, or an AMDGPU_PMC_GAP_*.
 */
u32 pmc_owner_check(struct pmc_hw *hw, unsigned int xcc, unsigned long wanted)
{
	struct pmc_perfmon *perfmon = &hw->perfmon;
	unsigned int tries;
	bool ours;
	u32 gap;

	gap = check_states(hw, xcc, wanted, &ours);
	if (gap || !ours)
		return gap;

	for (tries = perfmon->n_used; tries; tries--) {
		unsigned int i = perfmon->witness[xcc]++ % perfmon->n_used;

		if (can_read_back(hw, xcc, i))
			return check_select(hw, xcc, i);
	}
	return 0;
}

u32 pmc_owner_check_xccs(struct pmc_hw *hw, unsigned long xccs, unsigned long wanted)
{
	unsigned int xcc;
	u32 gap;

	for_each_set_bit(xcc, &xccs, hw->shape.xccs) {
		gap = pmc_owner_check(hw, xcc, wanted);
		if (gap)
			return gap;
	}
	return 0;
}

static u32 audit_burst(struct pmc_hw *hw, void *arg)
{
	unsigned int n = hw->perfmon.n_selects;
	struct audit *audit = arg;
	bool ours;
	u32 gap;

	gap = check_states(hw, audit->xcc, audit->wanted, &ours);
	if (!ours)
		audit->next = n;

	for (; !gap && audit->next < n && hw->burst.accesses < PMC_BURST_BUDGET; audit->next++)
		if (can_read_back(hw, audit->xcc, audit->next))
			gap = check_select(hw, audit->xcc, audit->next);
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

/**
 * pmc_hw_check() - read every XCC back
 * @hw: awake, with its mutex held
 * @next: a selection that is about to be programmed, or NULL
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
	return gap;
}
