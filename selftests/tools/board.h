/* SPDX-License-Identifier: GPL-2.0 */
/*
 * libboard: control the simulated boards from inside the guest.
 *
 * Requests go to a PCI device of their own.  So they work whatever state amdgpu
 * and the GPU are in, and are never counted as register traffic.  A handle may
 * be shared by threads and survives fork().
 *
 * Blocks are named as in rocprof ("TCC", "PA_SU", "TIMER"), in any letter case.
 * Instances are numbered as perf's inst is.  An unknown block, switch or
 * statistic is a bug in the caller: it is reported, and the process aborts.
 */
#ifndef LIBBOARD_H
#define LIBBOARD_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct board;

/* Board n is GPU n in the PMUs' names.  NULL, with errno, if there is none. */
struct board *board_open(unsigned int n);
/* A part without a device, for its topology and expected counts alone. */
struct board *board_open_part(const char *part, unsigned int n);
void board_close(struct board *b);
unsigned int board_count(void);

/* Topology */

struct board_info {
	const char *part;	/* "mi300x" */
	const char *arch;	/* "gfx942" */
	char address[16];	/* "0000:00:10.0" */
	unsigned int xccs;
	unsigned int ses;	/* per XCC */
	unsigned int shs;	/* per SE */
	unsigned int cu_positions;	/* per SH, harvested ones included */
	unsigned int cus;	/* active, in the whole GPU */
	unsigned int rbs;	/* per SE */
	unsigned int channels;	/* per XCC */
};

/* Instance (xcc * ses + se) * units + unit, of xccs * ses * units. */
struct board_shape {
	unsigned int xccs, ses, units, instances, slots;
};

const struct board_info *board_info(const struct board *b);
/* The name of the part's block number @i, or NULL past the last. */
const char *board_block(const struct board *b, unsigned int i);
struct board_shape board_shape(const struct board *b, const char *block);
bool board_present(const struct board *b, const char *block, unsigned int inst);

/* Work.  One unit is about 8,200 cycles, and up to a few thousand of each event. */

struct board_work {
	uint64_t units;
	unsigned int xcc_mask;	/* logical XCCs; 0 is all */
	unsigned int stage;	/* one bit of SQ_PERFCOUNTER_CTRL; 0 is compute */
	bool no_perfcount;	/* from a queue without COMPUTE_PERFCOUNT_ENABLE */
};

/* Up to BOARD_ATOMIC_UNITS happen in one instant.  More take the time they would on a GPU. */
#define BOARD_ATOMIC_UNITS	65536
void board_run(struct board *b, const struct board_work *work);
/* The same on every XCC, from a compute queue that has the enable bit. */
void board_work(struct board *b, uint64_t units);

/*
 * Raise every running counter by @amount at once, to reach a wrap.  No GPU is
 * that fast: for 2^32 or more, leave 3 s since the last read, or use an event
 * whose rate has no bound.
 */
void board_leap(struct board *b, uint64_t amount);
/* The same for the counters that have one event selected.  @inst may be BOARD_SUM: all. */
void board_add(struct board *b, const char *block, unsigned int selector, int inst,
	       uint64_t amount);

/* What a correct driver counts.  Clock events need the switch idle_clocks=0. */

#define BOARD_SUM	(-1)

enum board_accum { BOARD_ACCUM_NONE, BOARD_ACCUM_HIRES, BOARD_ACCUM_LORES };

struct board_event {
	const char *block;
	unsigned int selector;
	int inst;		/* or BOARD_SUM, which the masks narrow; 0 is all */
	unsigned int xcc_mask, se_mask, unit_mask;
	enum board_accum accum;	/* the integral of @selector */
};

uint64_t board_expect_event(const struct board *b, const struct board_event *event,
			    const struct board_work *work);
/* For board_work(b, units).  @inst may be BOARD_SUM. */
uint64_t board_expect(const struct board *b, const char *block, unsigned int selector, int inst,
		      uint64_t units);
/* For one AQL dispatch of @grid work-items on the XCCs in @work, whose units are ignored. */
uint64_t board_expect_dispatch(const struct board *b, const struct board_event *event,
			       const struct board_work *work, uint64_t grid, unsigned int group);

/* Switches: `gpuwork switches` and Documentation/board.rst list them. */

void board_set(struct board *b, const char *name, uint64_t value);
uint64_t board_get(struct board *b, const char *name);
/* Confine the faults that take a block to @block; NULL is all. */
void board_fault_block(struct board *b, const char *block);
void board_defaults(struct board *b);
/* The defaults, but idle_clocks=0: every count is then a function of the work. */
void board_exact(struct board *b);

/*
 * Statistics since power-on.  An access through the index and data pair counts
 * once, as its target.
 *
 * reads, writes	by the CPU: perfmon registers, the clock counter, GRBM_GFX_INDEX
 * index_writes		the part of the writes that went to GRBM_GFX_INDEX
 * counter_reads	the part of the reads that went to LO and HI registers
 * select_writes, latches, clears	writes of a select, the sample bit, state 0
 * other_accesses	to any other register
 * resets, suspends	chip resets, and entries to D3hot
 * dispatches_begun, dispatches	AQL kernel dispatches that have begun, and ended
 * units		of work done
 * steered		now: the mask of XCCs whose index is not at broadcast
 * powered_down		now: 1 in D3hot
 * partition_xccs	now: XCCs per partition
 * sleeps, asleep	RDNA: entries to GFXOFF, and 1 while it lasts
 * clock_on, safe_mode	RDNA, now: 1 while the perfmon clock runs, and in the RLC's safe mode
 */
uint64_t board_stat(struct board *b, const char *name);

/* What the registers hold, whatever a read of them would return. */

enum board_control {
	BOARD_GRBM_GFX_INDEX,
	BOARD_CP_PERFMON_CNTL,
	BOARD_RLC_PERFMON_CLK_CNTL,
	BOARD_SQ_PERFCOUNTER_CTRL,
	BOARD_SQ_PERFCOUNTER_MASK,
	BOARD_SQ_PERFCOUNTER_CTRL2,
	BOARD_RLC_PERFMON_CNTL,
	BOARD_SRBM_PERFMON_CNTL,
	BOARD_SQG_PERFCOUNTER_CTRL,
	BOARD_SQG_PERFCOUNTER_CTRL2,
	BOARD_CONTROLS
};

struct board_slot {
	uint32_t select;
	bool written;		/* these three: since board_forget() */
	bool lo_read, hi_read;
};

uint32_t board_control(struct board *b, unsigned int xcc, enum board_control reg);
struct board_slot board_slot(struct board *b, const char *block, unsigned int inst,
			     unsigned int slot);
void board_forget(struct board *b);

/*
 * A steered register, for tests of amdgpu's own reads: TA_SCRATCH says which
 * instance answered.  The offset is in dwords, on the first XCC.
 */
#define BOARD_STEERED_REG	0x2564
#define BOARD_STEERED_VALUE(se, sh, instance) (0x5a000000 | (se) << 16 | (sh) << 8 | (instance))

/* Violations.  One that is not cleared fails the whole run when QEMU exits. */

/* Returns how many there are, and describes the first in @text, which may be NULL. */
unsigned int board_violations(struct board *b, char *text, size_t size);
void board_clear_violations(struct board *b);

/* A second profiler, which works through the command processor as rocprof does. */

struct board_rival_result {
	uint64_t total;		/* what it read, over all instances */
	uint64_t expected;	/* what the work since its start should have given */
	unsigned int wrong;	/* instances on which the two differ */
};

/* Reset all counters, put @selector in slot 0 of @block on every XCC, and start. */
void board_rival_start(struct board *b, const char *block, unsigned int selector);
struct board_rival_result board_rival_read(struct board *b);
void board_rival_stop(struct board *b);

#endif /* LIBBOARD_H */
