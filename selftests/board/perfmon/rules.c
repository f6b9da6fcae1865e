// SPDX-License-Identifier: GPL-2.0
/* The record of violations, and the rules that do not belong to one register. */
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "perfmon/perfmon.h"

/*
 * Nothing marks the end of a burst but the silence after it.  Ticks are counted
 * instead of time, so that a host that stalls does not look like one.
 */
#define STEERING_PATIENCE	(3000 / TICK_MS)

void violation(struct perfmon *pm, const char *format, ...)
{
	char text[VIOLATION_TEXT_BYTES] = { };
	va_list args;

	va_start(args, format);
	vsnprintf(text, sizeof(text), format, args);
	va_end(args);

	if (!pm->violations++)
		memcpy(pm->first_violation, text, sizeof(text));
	if (pm->report)
		pm->report(pm, text);
}

/* For an access by the CPU to a perfmon register that amdgpu does not use itself. */
void rules_check_access(struct perfmon *pm, unsigned int xcc, u32 reg)
{
	if (pm->part->virtual_function)
		violation(pm, "access to register %#x of a virtual function", reg);
	else if (pm->xccs[xcc].stopped)
		violation(pm, "access to register %#x on XCC %u, which is in reset or halted",
			  reg, xcc);
	pm->xccs[xcc].index_used = true;
}

static bool sq_is_selected(const struct perfmon *pm)
{
	const struct bank *sq = &pm->banks[SQ];

	for (unsigned int i = 0; i < sq->shape.instances * sq->shape.slots; i++)
		if (sq->counters[i].selector)
			return true;
	return false;
}

/* For a write by the CPU to a control register of an RDNA part. */
void rules_check_control(struct perfmon *pm, enum board_control id, u32 value)
{
	if (id == BOARD_CP_PERFMON_CNTL && FIELD_GET(PERFMON_STATE, value) == STATE_STOP &&
	    pm->part->arch->stop_kills_sq && sq_is_selected(pm))
		violation(pm, "state 2 written while an SQ counter is selected");
	/* Each engine or WGP has a copy of these, on gfx12 even of CP_PERFMON_CNTL. */
	if (id != BOARD_RLC_PERFMON_CLK_CNTL && steering_mask(pm) && !pm->switches[SW_SHARED_INDEX])
		violation(pm, "%s written at index %#010x, not at broadcast", control_names[id],
			  pm->xccs[0].controls[BOARD_GRBM_GFX_INDEX]);
}

/* amdgpu steers so to reset a graphics queue, takes no lock for it, and does not steer back. */
static void stray(struct perfmon *pm)
{
	if (pm->switches[SW_STRAY_INDEX] && pm->part->arch->rdna && !steering_mask(pm)) {
		pm->xccs[0].controls[BOARD_GRBM_GFX_INDEX] = INDEX_SE_BROADCAST;
		pm->xccs[0].index_used = false;
	}
}

void perfmon_tick(struct perfmon *pm)
{
	if (pm->quiet_ticks)
		stray(pm);
	if (++pm->quiet_ticks != STEERING_PATIENCE)
		return;

	if (mc_is_steered(pm))
		violation(pm, "steering left behind in the memory controller, at %#x",
			  pm->mc.config);
	for (unsigned int xcc = 0; xcc < part_xccs(pm->part); xcc++) {
		struct xcc_state *state = &pm->xccs[xcc];

		if (steering_mask(pm) & BIT(xcc) && state->index_used)
			violation(pm, "steering left behind on XCC %u, at index %#010x", xcc,
				  state->controls[BOARD_GRBM_GFX_INDEX]);
		state->index_used = false;
	}
}
