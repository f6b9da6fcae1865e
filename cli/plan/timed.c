// SPDX-License-Identifier: GPL-2.0
#include <fnmatch.h>

#include "timed.h"

/* AMD gives these the same names on every architecture. */
static const struct {
	const char *pattern;
	unsigned int flag;
} timed_events[] = {
	{ "GRBM_COUNT", PLAN_CLOCK },
	{ "@(SQ|SQG)_CYCLES", PLAN_CLOCK },
	{ "@(TCC|TCA|GL[12][AC]|CHC)_CYCLE", PLAN_CLOCK },
	{ "CPC_ALWAYS_COUNT", PLAN_CLOCK },
	{ "GRBM_@(GUI_ACTIVE|CP_BUSY)", PLAN_ACTIVE },
	{ "TIMER_CLOCK", PLAN_TIMER },
	/* The command processor polls the barriers around a dispatch. */
	{ "GRBM_CP[CF]_BUSY", PLAN_WAITS },
	{ "CP[CF]_CP[CF]_@(STAT|TCIU|UTCL2IU)_*", PLAN_WAITS },
	{ "CPC_ME1_BUSY_FOR_PACKET_DECODE", PLAN_WAITS },
};

unsigned int timed_flag(const struct pmc_event_desc *desc)
{
	for (unsigned int i = 0; desc && i < ARRAY_SIZE(timed_events); i++)
		if (!fnmatch(timed_events[i].pattern, desc->name, FNM_EXTMATCH))
			return timed_events[i].flag;
	return 0;
}
