// SPDX-License-Identifier: GPL-2.0
/* What the board counts with its switches at their defaults. */
#include "tests/fixture.h"

static bool has_plain_registers(const struct bank *bank)
{
	return bank->block && block_register_sets(bank->block);
}

/* Returns how many counters were wrong. */
static unsigned int check_bank(struct gpu *gpu, const struct bank *bank)
{
	enum block_id id = bank->block->id;
	/* The selectors from here on are not accumulators or levels. */
	unsigned int first = id == SQG ? 24 : 8, wrong = 0;

	rig_prepare(gpu);
	for (unsigned int slot = 0; slot < bank->shape.slots; slot++)
		rig_select(gpu, id, slot, first + slot);
	rig_start(gpu);
	rig_run(gpu, WORK(3));
	rig_latch(gpu);

	for (unsigned int i = 0; i < bank->shape.instances * bank->shape.slots; i++) {
		unsigned int inst = i / bank->shape.slots, slot = i % bank->shape.slots;
		u64 expected = 3 * rig_expect(gpu, id, first + slot, inst);

		if (part_has(gpu->part, bank->block, shape_place(&bank->shape, inst)))
			wrong += !expected || rig_value(gpu, id, inst, slot) != expected;
	}
	return wrong;
}

TEST_F(board, every_counter_of_every_part)
{
	for (const struct part *part = parts; part->name; part++) {
		struct gpu *gpu = use_part(&self->gpu, part->name);

		for (enum block_id id = 0; id < BLOCK_IDS && !part->virtual_function; id++) {
			if (!has_plain_registers(&gpu->pm.banks[id]))
				continue;
			EXPECT_EQ(0, check_bank(gpu, &gpu->pm.banks[id]))
				TH_LOG("%s of %s", block_names[id], part->name);
		}
		EXPECT_EQ(0, gpu->pm.violations);
	}
}

TEST_F(board, a_mix_up_changes_the_count)
{
	u64 miss = rig_expect(self->gpu, TCC, TCC_MISS, 73);

	for (int inst = 0; inst < 128; inst++)
		EXPECT_EQ(inst == 73, rig_expect(self->gpu, TCC, TCC_MISS, inst) == miss);
	for (unsigned int selector = 0; selector < 1024; selector++)
		EXPECT_EQ(selector == TCC_MISS, rig_expect(self->gpu, TCC, selector, 73) == miss);
	EXPECT_NE(miss, rig_expect(self->gpu, TCP, TCC_MISS, 73));
}

TEST_F(board, published_relations_hold)
{
	struct gpu *gpu = self->gpu;
	u64 cycles = rig_expect(gpu, GRBM, GRBM_COUNT, BOARD_SUM);

	EXPECT_EQ(16 * cycles, rig_expect(gpu, TCC, TCC_CYCLE, BOARD_SUM));
	EXPECT_EQ(4 * cycles, rig_expect(gpu, SQ, SQ_CYCLES, BOARD_SUM));
	EXPECT_EQ(rig_expect(gpu, TCC, TCC_HIT, 9) + rig_expect(gpu, TCC, TCC_MISS, 9),
		  rig_expect(gpu, TCC, TCC_REQ, 9));
}

TEST_F(board, a_read_gives_the_latched_value)
{
	rig_count(self->gpu, TCC, TCC_MISS);
	rig_run(self->gpu, WORK(2));
	rig_latch(self->gpu);
	rig_run(self->gpu, WORK(5));
	EXPECT_EQ(2 * rig_expect(self->gpu, TCC, TCC_MISS, 73), rig_value(self->gpu, TCC, 73, 0));
	EXPECT_EQ(7 * rig_expect(self->gpu, TCC, TCC_MISS, 73), rig_sample(self->gpu, TCC, 73));
}

TEST_F(board, work_stays_on_its_xccs)
{
	rig_count(self->gpu, TCC, TCC_MISS);
	rig_run(self->gpu, WORK(1, .xcc_mask = BIT(4)));
	EXPECT_EQ(rig_expect(self->gpu, TCC, TCC_MISS, 64), rig_sample(self->gpu, TCC, 64));
	EXPECT_EQ(0, rig_sample(self->gpu, TCC, 63));
}

TEST_F(board, waves_need_the_whole_window)
{
	static const struct {
		enum board_control id;
		u32 value;
	} shut[] = {
		{ BOARD_SQ_PERFCOUNTER_CTRL, 0xffff003f },
		{ BOARD_SQ_PERFCOUNTER_CTRL, 0x0000007f },
		{ BOARD_SQ_PERFCOUNTER_MASK, 0 },
	};

	for (unsigned int i = 0; i < ARRAY_SIZE(shut); i++) {
		rig_count(self->gpu, SQ, SQ_WAVES);
		rig_control(self->gpu, shut[i].id, shut[i].value);
		rig_run(self->gpu, WORK(1));
		EXPECT_EQ(0, rig_sample(self->gpu, SQ, 0));
	}
}

TEST_F(board, an_accumulator_integrates_the_slot_before_it)
{
	struct gpu *gpu = self->gpu;

	rig_prepare(gpu);
	rig_select(gpu, SQ, 0, SQ_LEVEL_WAVES);
	rig_select(gpu, SQ, 1, SQ_HIRES);
	rig_select(gpu, SQ, 2, SQ_LEVEL_WAVES);
	rig_select(gpu, SQ, 3, SQ_ACCUM_PREV);
	rig_select(gpu, SQ, 4, SQ_HIRES);
	rig_start(gpu);
	rig_run(gpu, WORK(1));

	EXPECT_EQ(0, rig_sample(gpu, SQ, 5));
	EXPECT_NE(0, rig_value(gpu, SQ, 5, 3));
	EXPECT_EQ(4 * rig_value(gpu, SQ, 5, 3), rig_value(gpu, SQ, 5, 1));
	EXPECT_NE(rig_value(gpu, SQ, 5, 1), rig_value(gpu, SQ, 5, 4));
}

TEST_F(board, an_indirect_access_counts_once)
{
	const u64 *stats = self->gpu->pm.stats;
	u64 others = stats[STAT_OTHER_ACCESSES];

	rig_write(self->gpu, 7, 0xd808, STATE_COUNT | PERFMON_SAMPLE);
	rig_value(self->gpu, TCC, 127, 0);
	EXPECT_EQ(2, stats[STAT_READS]);
	EXPECT_EQ(3, stats[STAT_WRITES]);
	EXPECT_EQ(2, stats[STAT_INDEX_WRITES]);
	EXPECT_EQ(others, stats[STAT_OTHER_ACCESSES]);
}

TEST_F(board, memory_controller)
{
	struct gpu *gpu = use_part(&self->gpu, "tahiti");

	/* Event 21 in counter C of channel 1, which on tile 4 is instance 10. */
	rig_write(gpu, 0, 0xa78, 5 << 24);
	rig_write(gpu, 0, 0xafd, BIT(14));
	rig_write(gpu, 0, 0xa77, 0);
	rig_run(gpu, WORK(2));
	rig_write(gpu, 0, 0x828, 0x43f);
	EXPECT_EQ(2 * rig_expect(gpu, MC, 21, 10), rig_read(gpu, 0, 0xada));
	rig_write(gpu, 0, 0xa77, 2u << 30);
	EXPECT_EQ(0, rig_read(gpu, 0, 0xada));
}

TEST_F(board, the_rival_is_right_unless_it_is_disturbed)
{
	struct perfmon *pm = &self->gpu->pm;

	ASSERT_TRUE(rival_start(pm, TCC, TCC_MISS));
	rig_run(self->gpu, WORK(4));
	rival_read(pm);
	EXPECT_EQ(4 * rig_expect(self->gpu, TCC, TCC_MISS, BOARD_SUM), pm->rival.result.total);
	EXPECT_EQ(0, pm->rival.result.wrong);
	EXPECT_EQ(0, pm->stats[STAT_READS] + pm->stats[STAT_WRITES]);

	rig_write(self->gpu, 2, 0xd808, STATE_RESET);
	rival_read(pm);
	EXPECT_EQ(16, pm->rival.result.wrong);
}

TEST_HARNESS_MAIN
