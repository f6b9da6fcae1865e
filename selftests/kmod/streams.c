// SPDX-License-Identifier: GPL-2.0
/*
 * For the same events, the module leaves in the registers what AMD's library
 * does, and reads the same counters.  Each difference that is allowed here is
 * in "Differences from AMD's library" in Documentation/hardware.rst.
 */
#include <limits.h>

#include "lib/fixture.h"
#include "lib/stream.h"

#define SELECTOR(select)	((select) & 0x3ff)
#define STATE_RESET		0

#define for_each_stream_block(id) \
	for (unsigned int id = AMDGPU_PMC_BLOCK_GRBM; id <= AMDGPU_PMC_BLOCK_TCA; id++)

FIXTURE_VARIANT(amd) {
	const char *arch, *file;
	unsigned int hires;	/* SQ_ACCUM_PREV_HIRES */
};

RIG_FIXTURE(amd);

#define STREAM(a, number, accum) \
	FIXTURE_VARIANT_ADD(amd, a##_##number) { #a, #a "-" #number ".tsv", accum }

STREAM(gfx908, 002, 158);
STREAM(gfx908, 003, 158);
STREAM(gfx90a, 002, 185);
STREAM(gfx90a, 003, 185);
STREAM(gfx942, 000, 184);
STREAM(gfx942, 001, 184);
STREAM(gfx950, 000, 200);

/* Opens what the stream reads from one slot: a total if that is the same on every instance. */
static int add_slot(struct client *c, const struct stream *amd, unsigned int id, unsigned int slot,
		    unsigned int hires)
{
	const char *block = block_name(id);
	unsigned int instances = board_shape(rig.board, block).instances;
	const struct board_slot *first = NULL;
	bool uniform = true;
	int err = 0;

	for (unsigned int i = 0; i < instances; i++) {
		if (!board_present(rig.board, block, i))
			continue;
		first = first ?: &amd->slot[id][i][slot];
		uniform &= amd->slot[id][i][slot].lo_read &&
			   amd->slot[id][i][slot].select == first->select;
	}

	for (unsigned int i = 0; i < instances && !err; i++) {
		const struct board_slot *slots = amd->slot[id][i];
		struct board_event event = ONE(block, SELECTOR(slots[slot].select), i);

		if (!slots[slot].lo_read)
			continue;
		if (id == AMDGPU_PMC_BLOCK_SQ && event.selector == hires && slot) {
			event.selector = SELECTOR(slots[slot - 1].select);
			event.accum = BOARD_ACCUM_HIRES;
		}
		if (uniform) {
			event.inst = BOARD_SUM;
			return client_add(c, event);
		}
		err = client_add(c, event);
	}
	return err;
}

static int find_select(const struct board_slot *slots, uint32_t select)
{
	for (int slot = 0; slot < STREAM_MAX_SLOTS; slot++)
		if (slots[slot].lo_read && slots[slot].select == select)
			return slot;
	return -1;
}

/* Slot numbers are a free choice, but an accumulator follows its level. */
static bool instance_agrees(const struct board_slot *amd, const struct board_slot *ours,
			    unsigned int hires, uint32_t clock)
{
	for (int slot = 0; slot < STREAM_MAX_SLOTS; slot++) {
		int mine = find_select(ours, amd[slot].select);

		/* Beyond AMD's counters the module reads a clock, as its witness. */
		if (ours[slot].lo_read && find_select(amd, ours[slot].select) < 0 &&
		    ours[slot].select != clock)
			return false;
		if (ours[slot].hi_read && !ours[slot].lo_read)
			return false;
		if (!amd[slot].lo_read)
			continue;
		if (mine < 0)
			return false;
		if (hires && SELECTOR(amd[slot].select) == hires &&
		    (!mine || !slot || ours[mine - 1].select != amd[slot - 1].select))
			return false;
	}
	return true;
}

/* GRBM_COUNT, TCC_CYCLE or TCA_CYCLE. */
static uint32_t clock_select(unsigned int id)
{
	if (id == AMDGPU_PMC_BLOCK_TCC || id == AMDGPU_PMC_BLOCK_TCA)
		return 1;
	return id == AMDGPU_PMC_BLOCK_GRBM ? 0 : UINT32_MAX;
}

/* Returns how many instances differ. */
static unsigned int compare_block(const struct stream *amd, unsigned int id, unsigned int hires)
{
	struct board_shape shape = board_shape(rig.board, block_name(id));
	unsigned int wrong = 0;

	for (unsigned int i = 0; i < shape.instances; i++) {
		struct board_slot ours[STREAM_MAX_SLOTS] = {};

		if (!board_present(rig.board, block_name(id), i))
			continue;
		for (unsigned int slot = 0; slot < shape.slots; slot++)
			ours[slot] = board_slot(rig.board, block_name(id), i, slot);
		if (instance_agrees(amd->slot[id][i], ours, id == AMDGPU_PMC_BLOCK_SQ ? hires : 0,
				    clock_select(id)) ||
		    wrong++)
			continue;
		for (unsigned int slot = 0; slot < shape.slots; slot++)
			fprintf(stderr, "# %s[%u] slot %u: AMD %#x, read %d; module %#x, read %d\n",
				block_name(id), i, slot, amd->slot[id][i][slot].select,
				amd->slot[id][i][slot].lo_read, ours[slot].select, ours[slot].lo_read);
	}
	return wrong;
}

/* What the module should have in a control register.  found is what was there before it. */
static uint32_t expected_control(const struct stream *amd, enum stream_phase phase,
				 enum board_control control, uint32_t found)
{
	uint32_t value = amd->control[phase][control].value;

	switch (control) {
	case BOARD_SQ_PERFCOUNTER_CTRL:
		return value | AMDGPU_PMC_STAGE_ES | AMDGPU_PMC_STAGE_LS;
	case BOARD_SQ_PERFCOUNTER_MASK:
		return amd->control[phase][control].written ? value : UINT32_MAX;
	case BOARD_RLC_PERFMON_CLK_CNTL:
		return phase == STREAM_STOP ? found : value;
	case BOARD_CP_PERFMON_CNTL:
		return phase == STREAM_STOP ? STATE_RESET : value;
	default:
		return value;
	}
}

static unsigned int compare_controls(const struct stream *amd, enum stream_phase phase,
				     uint32_t clock_found)
{
	unsigned int wrong = 0;

	for (unsigned int xcc = 0; xcc < rig.info->xccs; xcc++) {
		for (enum board_control reg = 0; reg <= BOARD_SQ_PERFCOUNTER_CTRL2; reg++) {
			uint32_t expected = expected_control(amd, phase, reg, clock_found);
			uint32_t value;

			/* The module's own look at the registers may be steering just now. */
			if (reg == BOARD_GRBM_GFX_INDEX)
				wait_until(board_control(rig.board, xcc, reg) == expected);
			value = board_control(rig.board, xcc, reg);
			if (value != expected && !wrong++)
				fprintf(stderr, "# XCC %u: %s is %#x, not %#x\n", xcc,
					stream_control_name(reg), value, expected);
		}
	}
	return wrong;
}

static void log_cost(struct __test_metadata *_metadata, const struct stream *amd,
		     struct client *c)
{
	/* The witness takes two reads in each burst of at most 64. */
	uint64_t most = (amd->reads - amd->absent_reads) * 11 / 10 + 4 * rig.info->xccs;
	uint64_t reads = UINT64_MAX;

	/* The worker reads too, now and then, so one try in which it did not is enough. */
	for (int i = 0; i < 20 && reads > most; i++) {
		reads = board_stat(rig.board, "counter_reads");
		ASSERT_EQ(0, client_read(c));
		reads = board_stat(rig.board, "counter_reads") - reads;
	}
	TH_LOG("%u events; AMD reads %u registers, %u of absent units; the module read %ju",
	       c->group.n, amd->reads, amd->absent_reads, (uintmax_t)reads);
	EXPECT_GE(most, reads);
}

TEST_F(amd, same_selects_controls_and_reads)
{
	uint32_t clock_found = board_control(rig.board, 0, BOARD_RLC_PERFMON_CLK_CNTL);
	struct client *c = client_new(&rig, CLIENT_ON_REQUEST);
	struct stream *amd;
	char path[PATH_MAX];

	snprintf(path, sizeof(path), "%s/reference/streams/%s", getenv("SHARED") ?: "",
		 variant->file);
	if (!file_exists("%s", path))
		SKIP(return, "no reference material; set SHARED");
	ASSERT_STREQ(variant->arch, rig.info->arch);
	amd = stream_load(rig.board, path);
	ASSERT_NE(NULL, amd);

	for_each_stream_block(id)
		for (unsigned int slot = 0; slot < STREAM_MAX_SLOTS; slot++)
			ASSERT_EQ(0, add_slot(c, amd, id, slot, variant->hires));
	ASSERT_EQ(0, client_start(c));

	board_forget(rig.board);
	board_work(rig.board, 5);
	log_cost(_metadata, amd, c);
	EXPECT_TRUE(client_exact(c, 5));
	for_each_stream_block(id)
		EXPECT_EQ(0, compare_block(amd, id, variant->hires));
	EXPECT_EQ(0, compare_controls(amd, STREAM_READ, clock_found));

	client_close(c);
	EXPECT_STATE(IDLE);
	EXPECT_EQ(0, compare_controls(amd, STREAM_STOP, clock_found));
}

TEST_HARNESS_MAIN
