// SPDX-License-Identifier: GPL-2.0
#include "model/counts.h"

#define WAVES_PER_UNIT	4096
/* Cycles for which each item of a level stays; AMD measured 80 to 130. */
#define LEVEL_RESIDENCE	100
/* A prime above every selector and instance number. */
#define RATE_MODULUS	2003

struct load load_of_work(const struct part *part, unsigned int board,
			 const struct board_work *work)
{
	unsigned int all = BIT(part_xccs(part)) - 1;

	return (struct load){
		.part = part,
		.board = board,
		.xcc_mask = work->xcc_mask ?: all,
		.stage = work->stage ?: STAGE_CS,
		.perfcount = !work->no_perfcount || !part->arch->has_queue_enable,
		.units = work->units,
	};
}

void load_make_dispatch(struct load *load, u64 grid, unsigned int group)
{
	unsigned int lanes = load->part->arch->rdna ? 32 : 64;

	load->groups = DIV_ROUND_UP(grid, group);
	load->waves = grid / group * DIV_ROUND_UP(group, lanes) + DIV_ROUND_UP(grid % group, lanes);
	load->units = DIV_ROUND_UP(load->waves, WAVES_PER_UNIT);
}

/* Changing any one argument changes the result, so that a mix-up shows in a count. */
static u64 rate(unsigned int board, enum block_id id, unsigned int selector, unsigned int inst)
{
	return 1 + (board * 709 + id * 173 + selector * 557 + inst * 37) % RATE_MODULUS;
}

static u64 cycles(const struct load *load, unsigned int xcc)
{
	return load->units * (UNIT_CYCLES + 8 * (load->board * MAX_XCCS + xcc));
}

/* Deal @total out evenly among the instances that the load runs on. */
static u64 share(const struct load *load, const struct block *block, unsigned int inst, u64 total)
{
	struct board_shape shape = part_shape(load->part, block);
	unsigned int takers = 0, rank = 0;

	for (unsigned int i = 0; i < shape.instances; i++) {
		struct place place = shape_place(&shape, i);

		if (i == inst)
			rank = takers;
		takers += load->xcc_mask & BIT(place.xcc) && part_has(load->part, block, place);
	}
	return takers ? total / takers + (rank < total % takers) : 0;
}

static u64 occurrences(const struct load *load, const struct block *block, unsigned int selector,
		       unsigned int inst, unsigned int xcc)
{
	const struct event *event = arch_event(load->part->arch, block->id, selector);
	u64 count = load->units * rate(load->board, block->id, selector, inst);

	if (event->kind == EVENT_CLOCK)
		count = cycles(load, xcc);
	else if (event->kind == EVENT_BUSY)
		count = cycles(load, xcc) / 8 * 7;
	else if (event->kind == EVENT_SUM)
		count = 0;
	else if (event->kind == EVENT_PER_WAVE && load->waves)
		count = share(load, block, inst, load->waves * event->per_wave);
	else if (event->kind == EVENT_PER_GROUP && load->waves)
		count = share(load, block, inst, load->groups);

	for (unsigned int i = 0; i < ARRAY_SIZE(event->includes) && event->includes[i]; i++)
		count += occurrences(load, block, event->includes[i], inst, xcc);
	return count;
}

u64 load_count(const struct load *load, const struct block *block, unsigned int selector,
	       unsigned int inst, enum board_accum accum)
{
	struct board_shape shape = part_shape(load->part, block);
	unsigned int xcc = shape_place(&shape, inst).xcc;
	u64 count;

	if (block->id == TIMER)
		return load->units * UNIT_TIMER_TICKS;
	if (!(load->xcc_mask & BIT(xcc)))
		return 0;

	count = occurrences(load, block, selector, inst, xcc);
	if (accum != BOARD_ACCUM_NONE)
		return count * LEVEL_RESIDENCE / (accum == BOARD_ACCUM_LORES ? 4 : 1);

	switch (arch_event(load->part->arch, block->id, selector)->kind) {
	case EVENT_RESIDENT:
	case EVENT_ACCUM_HIRES:
	case EVENT_ACCUM_LORES:
		return 0;
	default:
		return count;
	}
}

bool event_is_windowed(const struct arch *arch, enum block_id id, unsigned int selector)
{
	return (id == SQ || id == SQG || id == SPI || id == TA || id == TD || id == TCP) &&
	       arch_event(arch, id, selector)->kind != EVENT_CLOCK;
}

static bool in_mask(unsigned int mask, unsigned int bit)
{
	return !mask || mask & BIT(bit);
}

static bool event_covers(const struct board_event *event, unsigned int inst, struct place place)
{
	if (event->inst != BOARD_SUM)
		return inst == (unsigned int)event->inst;
	return in_mask(event->xcc_mask, place.xcc) && in_mask(event->se_mask, place.se) &&
	       in_mask(event->unit_mask, place.unit);
}

u64 load_expect(const struct load *load, const struct block *block,
		const struct board_event *event)
{
	struct board_shape shape = part_shape(load->part, block);
	u64 total = 0;

	if (!load->perfcount && event_is_windowed(load->part->arch, block->id, event->selector))
		return 0;

	for (unsigned int inst = 0; inst < shape.instances; inst++) {
		struct place place = shape_place(&shape, inst);

		if (event_covers(event, inst, place) && part_has(load->part, block, place))
			total += load_count(load, block, event->selector, inst, event->accum);
	}
	return total;
}
