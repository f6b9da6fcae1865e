// SPDX-License-Identifier: GPL-2.0
/* Every block, instance and slot of the parts that have a graphics pipeline counts exactly. */
#include "../kmod/lib/fixture.h"
#include "counters/hardware.h"

#define UNITS		7
#define SQ_WAVES	4

FIXTURE(part) {};

FIXTURE_VARIANT(part) {
	const char *name;
};

FIXTURE_VARIANT_ADD(part, tahiti) { "tahiti" };
FIXTURE_VARIANT_ADD(part, tahiti_harvested) { "tahiti-harvested" };
FIXTURE_VARIANT_ADD(part, pitcairn) { "pitcairn" };
FIXTURE_VARIANT_ADD(part, verde) { "verde" };
FIXTURE_VARIANT_ADD(part, oland) { "oland" };
FIXTURE_VARIANT_ADD(part, hainan) { "hainan" };
FIXTURE_VARIANT_ADD(part, vega10) { "vega10" };
FIXTURE_VARIANT_ADD(part, vega20) { "vega20" };

FIXTURE_SETUP(part)
{
	ASSERT_TRUE(rig_choose_part(variant->name));
	rig_setup(_metadata);
}

FIXTURE_TEARDOWN_PARENT(part)
{
	ASSERT_TRUE(rig_choose_part(variant->name));
	rig_teardown(_metadata);
}

/* These run on the first board only, which is a Tahiti. */
RIG_FIXTURE(tahiti);

/* The next block that has instances, or NULL. */
static const char *next_block(unsigned int *i)
{
	const char *block;

	do {
		block = board_block(rig.board, (*i)++);
	} while (block && !board_shape(rig.board, block).instances);
	return block;
}

#define for_each_block(block) \
	for (unsigned int block##_i = 0; ((block) = next_block(&block##_i));)

/* The clock has no select register: the board gives it no slots, and it takes only 0. */
static unsigned int slots_of(const char *block)
{
	return board_shape(rig.board, block).slots ?: 1;
}

static unsigned int selector_for(const char *block, unsigned int slot)
{
	return strcmp(block, "TIMER") ? plain(slot) : 0;
}

/*
 * A busy machine can leave a 32-bit counter unread for too long.  The module then
 * marks the time as lost, and another try is needed; a wrong count gets none.
 */
static bool counts(struct client *c, const struct board_work *work)
{
	for (int tries = 0; tries < 100; tries++) {
		if (client_read(c))
			return false;
		board_run(rig.board, work);
		if (client_read(c))
			return false;
		if (!c->lost)
			return client_rose_by(c, work);
	}
	return false;
}

static bool start_and_count(struct client *c)
{
	/* The clock then moves with the work, like everything else. */
	board_set(rig.board, "idle_timer", 0);
	return !client_start(c) && counts(c, &(struct board_work){ .units = UNITS });
}

TEST_F(part, every_slot_of_every_instance)
{
	struct client *c = client_new(&rig, 0);
	const char *block;

	for_each_block(block) {
		unsigned int slots = slots_of(block);

		for (unsigned int i = 0; i < board_shape(rig.board, block).instances * slots; i++) {
			unsigned int inst = i / slots, slot = i % slots;

			if (!board_present(rig.board, block, inst))
				continue;
			ASSERT_EQ(0, client_add(c, ONE(block, selector_for(block, slot), inst)))
				TH_LOG("%s[%u], slot %u", block, inst, slot);
		}
		EXPECT_TRUE(start_and_count(c))
			TH_LOG("in %s", block);
		client_close(c);
	}
}

TEST_F(part, absent_instances_are_refused)
{
	struct client *c = client_new(&rig, 0);
	const char *block;

	for_each_block(block) {
		unsigned int n = board_shape(rig.board, block).instances;

		for (unsigned int inst = 0; inst <= n; inst++) {
			if (inst < n && board_present(rig.board, block, inst))
				continue;
			EXPECT_EQ(-ENXIO, client_add(c, ONE(block, selector_for(block, 0), inst)))
				TH_LOG("%s[%u]", block, inst);
		}
	}

	/* This Oland has half the memory bus that its chip allows, and so no MC. */
	if (strcmp(variant->name, "oland"))
		return;
	EXPECT_EQ(-ENOENT, client_add(c, SUM("MC", 0)));
}

TEST_F(part, totals_of_all_blocks_in_one_sample)
{
	struct client *c = client_new(&rig, CLIENT_ON_REQUEST);
	const char *block;

	for_each_block(block) {
		for (unsigned int slot = 0; slot < slots_of(block); slot++) {
			ASSERT_EQ(0, client_add(c, SUM(block, selector_for(block, slot))))
				TH_LOG("%s, slot %u", block, slot);
		}
	}
	EXPECT_TRUE(start_and_count(c));
	EXPECT_GE(64, STAT(BURST_MAX));
}

static unsigned int table_flags(const char *block)
{
	for (const struct pmc_arch_desc *arch = pmc_archs; arch < pmc_archs + pmc_n_archs; arch++)
		for (unsigned int i = 0; i < arch->n_blocks; i++)
			if (!strcmp(arch->name, rig.info->arch) &&
			    arch->blocks[i].id == block_id(block))
				return arch->blocks[i].flags;
	return 0;
}

TEST_F(part, blocks_that_stay_at_zero_without_a_packet_are_marked)
{
	struct client *c = client_new(&rig, CLIENT_ON_REQUEST);
	const char *block;

	board_set(rig.board, "needs_packet", 1);
	for_each_block(block) {
		if (table_flags(block) & PMC_BLOCK_NEEDS_PACKET)
			continue;
		ASSERT_EQ(0, client_add(c, SUM(block, selector_for(block, 0))));
	}
	EXPECT_TRUE(start_and_count(c));
}

TEST_F(tahiti, stage_field_counts_that_stage_alone)
{
	struct client *c = client_new(&rig, 0);

	for (c->stage = AMDGPU_PMC_STAGE_PS; c->stage < AMDGPU_PMC_STAGE_ALL; c->stage <<= 1) {
		ASSERT_EQ(0, client_add(c, SUM("SQ", SQ_WAVES)));
		ASSERT_EQ(0, client_start(c));
		EXPECT_TRUE(counts(c, &(struct board_work){ .units = UNITS, .stage = c->stage }));

		for (unsigned int other = 1; other < AMDGPU_PMC_STAGE_ALL; other <<= 1)
			if (other != c->stage)
				board_run(rig.board, &(struct board_work){ .units = 1, .stage = other });
		ASSERT_EQ(0, client_read(c));
		EXPECT_EQ(0, c->rise[0]);
		client_close(c);
	}
}

static bool has_had_and_missed_turns(struct client *c)
{
	return !client_read(c) && c->group.running > 0 && group_lost(&c->group) > 200000000;
}

TEST_F(tahiti, groups_that_disagree_on_the_stage_take_turns)
{
	struct client *pixel = client_new(&rig, 0), *compute = client_new(&rig, 0);

	pixel->stage = AMDGPU_PMC_STAGE_PS;
	compute->stage = AMDGPU_PMC_STAGE_CS;
	ASSERT_EQ(0, client_add(pixel, SUM("SQ", SQ_WAVES)));
	ASSERT_EQ(0, client_add(compute, SUM("SQ", SQ_WAVES)));
	ASSERT_EQ(0, client_start(pixel));
	ASSERT_EQ(0, client_start(compute));

	/* All the work is compute work, whoever has the mask at the time. */
	EXPECT_TRUE(wait_until((board_work(rig.board, 1), has_had_and_missed_turns(pixel) &&
				has_had_and_missed_turns(compute) && compute->group.value[0])));
	EXPECT_EQ(0, pixel->group.value[0]);
}

TEST_F(tahiti, mc_selectors_split_across_two_registers)
{
	static const unsigned int selectors[] = { 21, 15, 16, 0 };
	struct client *c = client_new(&rig, 0);

	/* Each takes each slot in turn. */
	for (unsigned int first = 0; first < ARRAY_SIZE(selectors); first++) {
		for (unsigned int i = 0; i < ARRAY_SIZE(selectors); i++)
			ASSERT_EQ(0, client_add(c, SUM("MC", selectors[(first + i) % 4])));
		EXPECT_TRUE(start_and_count(c));
		client_close(c);
		EXPECT_STATE(IDLE);
	}
	EXPECT_EQ(-EINVAL, client_add(c, SUM("MC", 32)));
}

TEST_F(tahiti, mc_totals_pass_32_bits)
{
	struct client *c = client_new(&rig, 0);

	ASSERT_EQ(0, client_add(c, ONE("MC", 3, 7)));
	ASSERT_TRUE(start_and_count(c));
	EXPECT_TRUE(client_passes_32_bits(c));
}

TEST_F(tahiti, clock_leaves_the_other_counters_alone)
{
	struct client *c = client_new(&rig, 0);

	board_rival_start(rig.board, "TCC", plain(0));
	ASSERT_EQ(0, client_add(c, SUM("TIMER", 0)));
	EXPECT_TRUE(start_and_count(c));
	EXPECT_LT(0, board_rival_read(rig.board).total);
	EXPECT_EQ(0, board_rival_read(rig.board).wrong);
	board_rival_stop(rig.board);
}

TEST_HARNESS_MAIN
