/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The control device, through which the guest talks to the boards.
 *
 * A call takes a channel, writes its arguments to the first 64-bit words of
 * that channel's page, and then reads the word that names a board and an
 * operation.  The read does the work, gives the result and frees the channel.
 * So callers need no lock, and one that is killed halfway harms nobody.
 */
#ifndef BOARD_PROTOCOL_H
#define BOARD_PROTOCOL_H

#include "model/base.h"

#define CONTROL_PCI_SLOT	0x0f
#define FIRST_BOARD_PCI_SLOT	0x10
#define CONTROL_PCI_VENDOR	0x1234	/* which QEMU uses for made-up devices */
#define CONTROL_PCI_DEVICE	0x9bc0

/* The fields of a word's number in BAR 0.  Reading word 0 takes a channel. */
#define CONTROL_OP		GENMASK_ULL(5, 0)
#define CONTROL_BOARD		GENMASK_ULL(8, 6)
#define CONTROL_CHANNEL		GENMASK_ULL(17, 9)
#define CONTROL_CHANNELS	512
#define CONTROL_BAR_BYTES	MIB(2)
#define CONTROL_ARGS		4

#define CONTROL_ERROR		(~0ull)

enum control_op {
	OP_TAKE_CHANNEL,
	OP_PART,		/* its index in parts[] */
	OP_WORK,		/* units, XCC mask, stage, no_perfcount */
	OP_ADD,			/* amount, block, selector, instance; CONTROL_ANY for any */
	OP_SET,			/* switch, value */
	OP_GET,			/* switch */
	OP_DEFAULTS,
	OP_STAT,		/* statistic */
	OP_CONTROL,		/* XCC, enum board_control */
	OP_SLOT,		/* block, instance, slot: its select, and SLOT_* */
	OP_FORGET,
	OP_VIOLATIONS,
	OP_VIOLATION_TEXT,	/* word of the first one's text */
	OP_CLEAR_VIOLATIONS,
	OP_RIVAL_START,		/* block, selector */
	OP_RIVAL_READ,		/* gives the number of wrong instances */
	OP_RIVAL_TOTAL,
	OP_RIVAL_EXPECTED,
	OP_RIVAL_STOP,
};

#define CONTROL_ANY		(~0ull)
#define SLOT_WRITTEN		BIT_ULL(32)
#define SLOT_LO_READ		BIT_ULL(33)
#define SLOT_HI_READ		BIT_ULL(34)
#define VIOLATION_TEXT_BYTES	160

enum stat_id {
	STAT_READS, STAT_WRITES, STAT_INDEX_WRITES, STAT_COUNTER_READS, STAT_SELECT_WRITES,
	STAT_LATCHES, STAT_CLEARS, STAT_OTHER_ACCESSES, STAT_RESETS, STAT_SUSPENDS,
	STAT_METRICS_TABLES, STAT_DISPATCHES_BEGUN,
	STAT_DISPATCHES, STAT_UNITS, STAT_STEERED, STAT_POWERED_DOWN, STAT_PARTITION_XCCS,
	STAT_SLEEPS, STAT_ASLEEP, STAT_CLOCK_ON, STAT_SAFE_MODE,
	STAT_PREEMPTIONS,
	STAT_DOORBELLS,
	STATS
};

enum switch_id {
	SW_IDLE_CLOCKS, SW_CLOCK_MHZ, SW_IDLE_TIMER, SW_DISPATCH_US, SW_RESIDENT_WAVES,
	SW_POWER_WATTS, SW_HBM_PERCENT, SW_HBM_SCALE, SW_XGMI_KB, SW_THROTTLE, SW_METRICS_RESTART,
	SW_CPU_START, SW_CPU_LATCH, SW_FORCE_EN, SW_WINDOWED, SW_WIDTH, SW_SATURATE,
	SW_LATCH_DELAY_US, SW_SHARED_INDEX, SW_INDEX_NOISE, SW_LIVE_SELECT, SW_RESUME,
	SW_READBACK, SW_ABSENT_ONES, SW_PERF_CLOCK, SW_IDLE_READS, SW_MINOR_BLOCKS,
	SW_NEEDS_PACKET, SW_BROADCAST_READ, SW_ACCESS_US, SW_ALL_ONES, SW_GLITCHES,
	SW_GLITCH_AFTER, SW_STUCK_CLOCKS, SW_WRONG_RATIOS, SW_SAME_INSTANCES, SW_LOST_HITS,
	SW_FAULT_BLOCK,
	SW_PACKED_CUS, SW_DEAD_XCCS, SW_PACKET_CLOCKS, SW_QUEUE_STALLS, SW_STREAMING,
	SW_CLOCK_SENSE, SW_CLOCK_ENOUGH, SW_PACKED_CHANNELS, SW_CHANNELS_ALIAS, SW_STRAY_INDEX,
	SW_LO_CLEARS, SW_TCP_SLOTS, SW_WAKES, SW_SAFE_MODE,
	SWITCHES
};

enum { WINDOWED_SQ, WINDOWED_PER_WAVE, WINDOWED_TCC_TOO };
enum { PERF_CLOCK_FREE, PERF_CLOCK_RLC, PERF_CLOCK_OVERRIDE_TOO };

struct switch_info {
	const char *name;
	u64 initial, max;
	const char *help;
};

extern const char *const stat_names[STATS];
extern const struct switch_info switch_infos[SWITCHES];

/* Both give -1 for an unknown name. */
int stat_named(const char *name);
int switch_named(const char *name);
/* Take "name=value" apart.  Returns NULL, or what is wrong with it. */
const char *switch_parse(const char *setting, enum switch_id *id, u64 *value);
bool parse_u64(const char *text, u64 *value);

#endif /* BOARD_PROTOCOL_H */
