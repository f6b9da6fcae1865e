// SPDX-License-Identifier: GPL-2.0
#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "model/arch.h"
#include "model/protocol.h"

const char *const stat_names[STATS] = {
	[STAT_READS] = "reads",
	[STAT_WRITES] = "writes",
	[STAT_INDEX_WRITES] = "index_writes",
	[STAT_COUNTER_READS] = "counter_reads",
	[STAT_SELECT_WRITES] = "select_writes",
	[STAT_LATCHES] = "latches",
	[STAT_CLEARS] = "clears",
	[STAT_OTHER_ACCESSES] = "other_accesses",
	[STAT_RESETS] = "resets",
	[STAT_SUSPENDS] = "suspends",
	[STAT_METRICS_TABLES] = "metrics_tables",
	[STAT_DISPATCHES_BEGUN] = "dispatches_begun",
	[STAT_DISPATCHES] = "dispatches",
	[STAT_UNITS] = "units",
	[STAT_STEERED] = "steered",
	[STAT_POWERED_DOWN] = "powered_down",
	[STAT_DOORBELLS] = "doorbells",
	[STAT_PARTITION_XCCS] = "partition_xccs",
	[STAT_SLEEPS] = "sleeps",
	[STAT_ASLEEP] = "asleep",
	[STAT_CLOCK_ON] = "clock_on",
	[STAT_SAFE_MODE] = "safe_mode",
	[STAT_PREEMPTIONS] = "preemptions",
};

#define MANY	UINT32_MAX

const struct switch_info switch_infos[SWITCHES] = {
	[SW_IDLE_CLOCKS] = { "idle_clocks", 1, 1, "clock events advance with time too" },
	[SW_CLOCK_MHZ] = { "clock_mhz", 800, 100000, "how fast they do" },
	[SW_IDLE_TIMER] = { "idle_timer", 1, 1, "TIMER advances with time; 0: with work" },
	[SW_DISPATCH_US] = { "dispatch_us", 0, MANY, "how long an AQL dispatch runs" },
	[SW_RESIDENT_WAVES] = { "resident_waves", 0, MANY, "what SQ_LEVEL_WAVES reads" },
	[SW_POWER_WATTS] = { "power_watts", 150, 60000, "the power that firmware measures" },
	[SW_HBM_PERCENT] = { "hbm_percent", 0, 100, "HBM activity beside that of the work" },
	[SW_HBM_SCALE] = { "hbm_scale", 100, 100,
		"the percentage of the L2's traffic that shows as HBM activity" },
	[SW_XGMI_KB] = { "xgmi_kb", 0, MANY,
		"in a millisecond, link N reads N + 1 times this, and writes N + 9 times" },
	[SW_THROTTLE] = { "throttle", 0, 31,
		"limits in force: 1 power; heat of 2 chip, 4 HBM, 8 regulator; 16 PROCHOT" },
	[SW_METRICS_RESTART] = { "metrics_restart", 1, 1, "a reset clears firmware's totals" },
	[SW_CPU_START] = { "cpu_start", 1, 1, "a write by the CPU starts the counters" },
	[SW_CPU_LATCH] = { "cpu_latch", 1, 1, "a write by the CPU latches them" },
	[SW_FORCE_EN] = { "force_en", 0, 1, "FORCE_EN overrides the queues' enable bits" },
	[SW_WINDOWED] = { "windowed", WINDOWED_PER_WAVE, WINDOWED_TCC_TOO,
		"blocks that need the enable bit: 0 SQ; 1 SPI, TA, TD and TCP too; 2 TCC too" },
	[SW_WIDTH] = { "width", 48, 64, "bits in a counter" },
	[SW_SATURATE] = { "saturate", 0, 1, "a full counter stays full instead of wrapping" },
	[SW_LATCH_DELAY_US] = { "latch_delay_us", 0, MANY,
		"a read this soon after a latch gives the value of the one before" },
	[SW_SHARED_INDEX] = { "shared_index", 0, 1, "the CP steers with the CPU's GRBM_GFX_INDEX" },
	[SW_INDEX_NOISE] = { "index_noise", 0, MANY,
		"firmware sets the index to broadcast after every Nth counter read" },
	[SW_LIVE_SELECT] = { "live_select", 0, 1, "a select may change outside state 0" },
	[SW_RESUME] = { "resume", 1, 1, "a start after a stop keeps the counts" },
	[SW_READBACK] = { "readback", 1, 1, "selects and controls read back; 0: they read as 0" },
	[SW_ABSENT_ONES] = { "absent_ones", 0, 1, "an absent unit reads as all ones, not 0" },
	[SW_PERF_CLOCK] = { "perf_clock", PERF_CLOCK_RLC, PERF_CLOCK_OVERRIDE_TOO,
		"counting needs: 0 nothing; 1 RLC_PERFMON_CLK_CNTL; 2 GFXIP_PERF_CLK_EN too" },
	[SW_IDLE_READS] = { "idle_reads", 1, 1, "0: counters read as 0 after 100 ms without work" },
	[SW_MINOR_BLOCKS] = { "minor_blocks", 1, 1,
		"SPI slots 4 and 5, SX, GDS, GRBMSE and the second TCA count" },
	[SW_NEEDS_PACKET] = { "needs_packet", 0, 1,
		"blocks whose window is opened by an event packet stay at 0" },
	[SW_BROADCAST_READ] = { "broadcast_read", 0, 1,
		"a read obeys an index field whose broadcast bit is set" },
	[SW_ACCESS_US] = { "access_us", 0, 10000, "each perfmon access by the CPU takes this longer" },
	[SW_ALL_ONES] = { "all_ones", 0, 1, "every perfmon register reads as all ones" },
	[SW_GLITCHES] = { "glitches", 0, MANY, "this many counter reads give all ones" },
	[SW_GLITCH_AFTER] = { "glitch_after", 0, MANY, "once this many more have been good" },
	[SW_STUCK_CLOCKS] = { "stuck_clocks", 0, 1, "clock events never advance" },
	[SW_WRONG_RATIOS] = { "wrong_ratios", 0, 1, "clocks outside GRBM run at half speed" },
	[SW_SAME_INSTANCES] = { "same_instances", 0, 1, "every read goes to the first instance" },
	[SW_LOST_HITS] = { "lost_hits", 0, 1, "TCC_REQ is an eighth more than hits and misses" },
	[SW_PACKED_CUS] = { "packed_cus", 0, 1,
		"before RDNA, the index numbers an array's CUs from 0 with no holes" },
	[SW_DEAD_XCCS] = { "dead_xccs", 0, 0xff, "a mask of XCCs whose counters never count" },
	[SW_PACKET_CLOCKS] = { "packet_clocks", 1, 1,
		"a packet that stores a block of memory wakes the GPU, and moves its clocks" },
	[SW_QUEUE_STALLS] = { "queue_stalls", 0, 1, "the kernel's queues wait until this is 0" },
	[SW_STREAMING] = { "streaming", 0, 1, "another profiler is using the streaming counters" },
	[SW_FAULT_BLOCK] = { "fault_block", 0, BLOCK_IDS,
		"the one block that cpu_start, cpu_latch, same_instances and wrong_ratios affect" },
	[SW_CLOCK_SENSE] = { "clock_sense", 1, 1,
		"gfx10: the value of RLC_PERFMON_CLK_CNTL that keeps the clock on" },
	[SW_CLOCK_ENOUGH] = { "clock_enough", 1, 1,
		"RDNA: the perfmon clock is enough; 0: all but GRBM need a profile level too" },
	[SW_PACKED_CHANNELS] = { "packed_channels", 0, 1,
		"RDNA: the GL2Cs that are present are numbered from 0, not by position" },
	[SW_CHANNELS_ALIAS] = { "channels_alias", 0, 1,
		"RDNA: a read of an absent GL2C is answered by one that is present" },
	[SW_STRAY_INDEX] = { "stray_index", 0, 1,
		"RDNA: in every lull the index is left as after a graphics queue's reset" },
	[SW_LO_CLEARS] = { "lo_clears", 1, 1, "RDNA: a write of 0 clears a 32-bit SQ counter" },
	[SW_TCP_SLOTS] = { "tcp_slots", 1, 1, "gfx1151: TCP slots other than the first count" },
	[SW_WAKES] = { "wakes", 1, 1, "RDNA: the power controller ends GFXOFF when it is told to" },
	[SW_SAFE_MODE] = { "safe_mode", 1, 1, "RDNA: the RLC enters safe mode when it is told to" },
};

int stat_named(const char *name)
{
	for (int id = 0; id < STATS; id++)
		if (!strcasecmp(stat_names[id], name))
			return id;
	return -1;
}

int switch_named(const char *name)
{
	for (int id = 0; id < SWITCHES; id++)
		if (!strcasecmp(switch_infos[id].name, name))
			return id;
	return -1;
}

bool parse_u64(const char *text, u64 *value)
{
	char *end;

	errno = 0;
	*value = strtoull(text, &end, strncasecmp(text, "0x", 2) ? 10 : 16);
	return isdigit((unsigned char)*text) && !*end && !errno;
}

static bool parse_fault_block(const char *text, u64 *value)
{
	for (*value = BLOCK_IDS; *value; --*value)
		if (!strcasecmp(block_names[*value - 1], text))
			return true;
	return false;
}

const char *switch_parse(const char *setting, enum switch_id *id, u64 *value)
{
	const char *equals = strchr(setting, '=');
	char name[32];
	int found;

	if (!equals)
		return "write it as NAME=VALUE";
	snprintf(name, sizeof(name), "%.*s", (int)(equals - setting), setting);
	found = switch_named(name);
	if (found < 0)
		return "there is no such switch; `gpuwork switches` lists them";
	*id = found;
	if (*id == SW_FAULT_BLOCK && parse_fault_block(equals + 1, value))
		return NULL;
	if (!parse_u64(equals + 1, value) || *value > switch_infos[*id].max)
		return "the value is out of range; `gpuwork switches` gives the limits";
	return NULL;
}
