/* SPDX-License-Identifier: GPL-2.0 */
/* How much of each event a piece of work causes.  The board and its clients both use this. */
#ifndef BOARD_COUNTS_H
#define BOARD_COUNTS_H

#include "model/part.h"

#define STAGE_CS		BIT(6)
#define UNIT_CYCLES		8192	/* on XCC 0 of board 0; a few more on the others */
#define UNIT_TIMER_TICKS	1000
#define TIMER_NSEC_PER_TICK	10

struct load {
	const struct part *part;
	unsigned int board;
	unsigned int xcc_mask;	/* never 0 */
	unsigned int stage;	/* never 0 */
	bool perfcount;		/* its queue has the enable bit */
	u64 units;
	u64 waves, groups;	/* 0 unless it is a dispatch */
	u64 nsec;		/* how long a dispatch ran; 0 for other work */
};

struct load load_of_work(const struct part *part, unsigned int board,
			 const struct board_work *work);
void load_make_dispatch(struct load *load, u64 grid, unsigned int group);

/* What happens in an instance that is present, whether or not anything counts it. */
u64 load_count(const struct load *load, const struct block *block, unsigned int selector,
	       unsigned int inst, enum board_accum accum);
/* Whether an event is taken to see only the queues that opted in. */
bool event_is_windowed(const struct arch *arch, enum block_id id, unsigned int selector);
/* What a correct driver reports for @event. */
u64 load_expect(const struct load *load, const struct block *block,
		const struct board_event *event);
/* What it moves between the L2 and memory.  Work that is no dispatch moves none before gfx90a. */
u64 load_fabric_bytes(const struct load *load);

#endif /* BOARD_COUNTS_H */
