// SPDX-License-Identifier: GPL-2.0
/* What RDNA does to save power: GFXOFF, and a perfmon clock that changes in the RLC's safe mode. */
#include "perfmon/perfmon.h"

/* RLC_SAFE_MODE */
#define SAFE_MODE_COMMAND	BIT(0)
#define SAFE_MODE_ENTER		BIT(1)

/* Real firmware waits for the core to be idle.  The board's always is, and goes off at once. */
void power_allow_gfxoff(struct perfmon *pm, bool allow)
{
	bool stopped = pm->xccs[0].stopped;

	if (allow && !pm->asleep) {
		pm->stats[STAT_SLEEPS]++;
		perfmon_power_on(pm);
		pm->xccs[0].stopped = stopped;
	}
	pm->asleep = allow;
}

static bool is_watched(const struct perfmon *pm, u32 reg)
{
	const struct arch *arch = pm->part->arch;

	return reg < XCC_REGISTERS &&
	       (pm->roles[reg].kind != ROLE_NONE || reg == arch->safe_mode ||
		(reg && reg == arch->perf_clk_override));
}

/* Returns whether the CPU's access goes nowhere.  On a real machine it may also freeze it. */
bool power_swallows(struct perfmon *pm, enum agent who, u32 reg)
{
	if (!pm->asleep || who != BY_CPU || !is_watched(pm, reg))
		return false;
	violation(pm, "access to register %#x while GFXOFF is allowed", reg);
	return true;
}

/* Both return false for any register but RLC_SAFE_MODE and the one with the perfmon clock. */
bool power_read(const struct perfmon *pm, u32 reg, u32 *value)
{
	const struct arch *arch = pm->part->arch;

	if (!arch->safe_mode || !reg)
		return false;
	/* The RLC acknowledges a command by clearing it. */
	if (reg == arch->safe_mode)
		*value = pm->switches[SW_SAFE_MODE] ? 0 : SAFE_MODE_COMMAND;
	else if (reg == arch->perf_clk_override)
		*value = pm->xccs[0].clock_override;
	else
		return false;
	return true;
}

bool power_write(struct perfmon *pm, enum agent who, u32 reg, u32 value)
{
	const struct arch *arch = pm->part->arch;
	struct xcc_state *xcc = &pm->xccs[0];

	if (!arch->safe_mode || !reg || (reg != arch->safe_mode && reg != arch->perf_clk_override))
		return false;
	/* Command streams cannot write either. */
	if (who != BY_CPU)
		return true;

	counting_catch_up(pm, 0);
	if (reg == arch->safe_mode) {
		xcc->in_safe_mode = value & SAFE_MODE_ENTER && pm->switches[SW_SAFE_MODE];
		return true;
	}
	if ((value ^ xcc->clock_override) & GFXIP_PERF_CLK_EN && !xcc->in_safe_mode &&
	    !xcc->stopped)
		violation(pm, "the perfmon clock was changed outside the RLC's safe mode");
	xcc->clock_override = value;
	return true;
}

bool power_clock_is_on(const struct perfmon *pm)
{
	const struct xcc_state *xcc = &pm->xccs[0];

	if (pm->part->arch->perf_clk_override)
		return xcc->clock_override & GFXIP_PERF_CLK_EN;
	return (xcc->controls[BOARD_RLC_PERFMON_CLK_CNTL] & PERFMON_CLOCK_ON) ==
	       pm->switches[SW_CLOCK_SENSE];
}

/* Does a counter of @block that has @selector get a clock? */
bool power_reaches(const struct perfmon *pm, const struct block *block, unsigned int selector)
{
	if (pm->asleep)
		return false;
	/* Owners of gfx11 parts report that SQ_WAVES alone still counts without one. */
	if (pm->switches[SW_PERF_CLOCK] == PERF_CLOCK_FREE ||
	    (block->scope == PER_WGP && selector == RDNA_SQ_WAVES))
		return true;
	/* Safe mode is how the board knows of a profile level: amdgpu stays in it throughout. */
	if (!pm->switches[SW_CLOCK_ENOUGH] && !pm->xccs[0].in_safe_mode && block->id != GRBM)
		return false;
	return power_clock_is_on(pm);
}
