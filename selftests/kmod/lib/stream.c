// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>
#include <string.h>

#include "stream.h"

#define INDEX_ALL_INSTANCES	(1u << 30)
#define INDEX_ALL_SES		(1u << 31)
#define INDEX_INSTANCE(index)	((index) & 0xff)
#define INDEX_SE(index)		((index) >> 16 & 0xff)
#define MAX_XCCS		8

#define CONTROL(name)[BOARD_##name] = #name

static const char * const phases[STREAM_PHASES] = { "start", "read", "stop" };
static const char * const controls[BOARD_CONTROLS] = {
	CONTROL(GRBM_GFX_INDEX), CONTROL(CP_PERFMON_CNTL), CONTROL(RLC_PERFMON_CLK_CNTL),
	CONTROL(SQ_PERFCOUNTER_CTRL), CONTROL(SQ_PERFCOUNTER_MASK), CONTROL(SQ_PERFCOUNTER_CTRL2),
	CONTROL(RLC_PERFMON_CNTL), CONTROL(SRBM_PERFMON_CNTL),
};

struct player {
	const struct board *board;
	struct stream *stream;
	uint32_t index[MAX_XCCS];
};

struct row {
	int phase;
	char xcc[8], op[16], reg[48];
	uint32_t value;
};

const char *stream_control_name(enum board_control control)
{
	return controls[control];
}

static int find(const char * const *names, int n, const char *name)
{
	while (n-- && (!names[n] || strcmp(names[n], name)))
		;
	return n;
}

static void write_select(struct player *p, unsigned int xcc, const char *block, unsigned int slot,
			 uint32_t value)
{
	struct board_shape shape = board_shape(p->board, block);
	uint32_t index = p->index[xcc];

	for (unsigned int i = 0; i < shape.ses * shape.units; i++) {
		struct board_slot *target;

		if ((!(index & INDEX_ALL_SES) && INDEX_SE(index) != i / shape.units) ||
		    (!(index & INDEX_ALL_INSTANCES) && INDEX_INSTANCE(index) != i % shape.units))
			continue;
		target = &p->stream->slot[block_id(block)][xcc * shape.ses * shape.units + i][slot];
		target->select = value;
		target->written = true;
	}
}

static void read_counter(struct player *p, unsigned int xcc, const char *block, unsigned int slot,
			 bool hi)
{
	struct board_shape shape = board_shape(p->board, block);
	unsigned int se = INDEX_SE(p->index[xcc]), unit = INDEX_INSTANCE(p->index[xcc]);
	unsigned int inst = (xcc * shape.ses + se) * shape.units + unit;

	p->stream->reads++;
	if (se >= shape.ses || unit >= shape.units || !board_present(p->board, block, inst))
		p->stream->absent_reads++;
	else if (hi)
		p->stream->slot[block_id(block)][inst][slot].hi_read = true;
	else
		p->stream->slot[block_id(block)][inst][slot].lo_read = true;
}

static bool play_on(struct player *p, unsigned int xcc, const struct row *row)
{
	int control = find(controls, BOARD_CONTROLS, row->reg);
	char block[8], part[8];
	unsigned int slot;

	if (control == BOARD_GRBM_GFX_INDEX)
		p->index[xcc] = row->value;
	for (int phase = row->phase; control >= 0 && phase < STREAM_PHASES; phase++) {
		p->stream->control[phase][control].value = row->value;
		p->stream->control[phase][control].written = true;
	}
	if (control >= 0)
		return true;

	if (sscanf(row->reg, "%7[A-Z]_PERFCOUNTER%u_%7s", block, &slot, part) != 3 ||
	    !block_id(block) || block_id(block) > AMDGPU_PMC_BLOCK_TCA || slot >= STREAM_MAX_SLOTS)
		return false;
	if (!strcmp(row->op, "read"))
		read_counter(p, xcc, block, slot, !strcmp(part, "HI"));
	else if (!strcmp(part, "SELECT"))
		write_select(p, xcc, block, slot, row->value);
	else
		return false;
	return true;
}

static bool play(struct player *p, const char *line)
{
	struct row row = {};
	char phase[8];

	if (sscanf(line, "%7s %7s %15s %47s %*s %x", phase, row.xcc, row.op, row.reg, &row.value) < 4)
		return false;
	/* The header, waits, flushes and queue state are not register accesses. */
	if (strcmp(row.op, "read") && strcmp(row.op, "write"))
		return true;
	row.phase = find(phases, STREAM_PHASES, phase);
	if (row.phase < 0)
		return false;

	for (unsigned int xcc = 0; xcc < board_info(p->board)->xccs; xcc++)
		if ((!strcmp(row.xcc, "all") || atoi(row.xcc) == xcc) && !play_on(p, xcc, &row))
			return false;
	return true;
}

struct stream *stream_load(const struct board *board, const char *path)
{
	struct player p = { .board = board, .stream = calloc(1, sizeof(*p.stream)) };
	FILE *file = fopen(path, "re");
	bool good = file && p.stream;
	char line[256] = "\n";

	while (good && fgets(line, sizeof(line), file))
		good = play(&p, line);
	if (file)
		fclose(file);
	if (good)
		return p.stream;

	fprintf(stderr, "# cannot play %s: %s", path, line);
	free(p.stream);
	return NULL;
}
