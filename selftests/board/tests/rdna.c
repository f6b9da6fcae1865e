// SPDX-License-Identifier: GPL-2.0
/* What RDNA parts do differently, and the switches that only they heed. */
#include "chip/rdna.h"
#include "tests/fixture.h"

#define SET(id, value)	perfmon_set(&self->gpu->pm, SW_##id, value)

/* gfx1030 and gfx1100 selectors */
enum { GL2C_HIT = 42, TA_BUSY = 15, TCP_REQ = 9, SQ_BUSY_CYCLES = 3 };

static bool counts(struct gpu *gpu, enum block_id id, unsigned int selector, struct board_work work)
{
	rig_count(gpu, id, selector);
	rig_run(gpu, work);
	return rig_sample(gpu, id, 1) == rig_expect(gpu, id, selector, 1);
}

/* What one more unit of work adds to slot 0 of instance 1. */
static u64 rise(struct gpu *gpu, enum block_id id)
{
	u64 before = rig_sample(gpu, id, 1);

	rig_run(gpu, WORK(1));
	return rig_sample(gpu, id, 1) - before;
}

static u32 read_at(struct gpu *gpu, u32 index, u32 reg)
{
	u32 value;

	rig_control(gpu, BOARD_GRBM_GFX_INDEX, index);
	value = rig_read(gpu, 0, reg);
	rig_control(gpu, BOARD_GRBM_GFX_INDEX, INDEX_BROADCAST);
	return value;
}

static u32 count_at(struct gpu *gpu, u32 index, enum block_id id)
{
	return read_at(gpu, index, gpu->pm.banks[id].block->regs[0].lo);
}

static void count_one_unit(struct gpu *gpu, enum block_id id, unsigned int selector)
{
	rig_count(gpu, id, selector);
	rig_run(gpu, WORK(1));
	rig_latch(gpu);
}

/* Returns whether there was a violation with @text in it, and forgets them all. */
static bool broke(struct gpu *gpu, const char *text)
{
	bool found = gpu->pm.violations && strstr(gpu->pm.first_violation, text);

	gpu->pm.violations = 0;
	return found;
}

TEST_F(board, gfxoff_loses_the_state_and_forbids_access)
{
	struct gpu *gpu = use_part(&self->gpu, "navi31");

	count_one_unit(gpu, GL2C, GL2C_HIT);
	rig_write(gpu, 0, SMU_MESSAGE, gpu->chip->smu->allow_gfxoff);
	EXPECT_EQ(~0u, rig_read(gpu, 0, gpu->part->arch->controls[BOARD_CP_PERFMON_CNTL]));
	EXPECT_TRUE(broke(gpu, "GFXOFF"));
	rig_write(gpu, 0, gpu->part->arch->safe_mode, 3);
	EXPECT_TRUE(broke(gpu, "GFXOFF"));

	SET(WAKES, 0);
	rig_write(gpu, 0, SMU_MESSAGE, gpu->chip->smu->disallow_gfxoff);
	EXPECT_TRUE(gpu->pm.asleep);
	EXPECT_EQ(SMU_FAILED, rig_read(gpu, 0, SMU_RESPONSE));

	SET(WAKES, 1);
	rig_write(gpu, 0, SMU_MESSAGE, gpu->chip->smu->disallow_gfxoff);
	EXPECT_EQ(0, rig_read(gpu, 0, gpu->pm.banks[GL2C].block->regs[0].select));
	EXPECT_FALSE(power_clock_is_on(&gpu->pm));
	EXPECT_EQ(0, rig_sample(gpu, GL2C, 1));
}

TEST_F(board, without_the_clock_only_sq_waves_counts)
{
	struct gpu *gpu = use_part(&self->gpu, "navi31");

	rig_prepare(gpu);
	rig_select(gpu, SQ, 0, SQ_WAVES);
	rig_select(gpu, GL2C, 0, GL2C_HIT);
	rig_start(gpu);
	rig_clock(gpu, false);
	EXPECT_EQ(0, rise(gpu, GL2C));
	EXPECT_EQ(rig_expect(gpu, SQ, SQ_WAVES, 1), rise(gpu, SQ));
}

TEST_F(board, the_clock_changes_in_safe_mode)
{
	struct gpu *gpu = use_part(&self->gpu, "navi48");

	rig_write(gpu, 0, gpu->part->arch->perf_clk_override, GFXIP_PERF_CLK_EN);
	EXPECT_TRUE(broke(gpu, "safe mode"));
	SET(SAFE_MODE, 0);
	rig_clock(gpu, false);
	EXPECT_EQ(1, rig_read(gpu, 0, gpu->part->arch->safe_mode));
	EXPECT_TRUE(broke(gpu, "safe mode"));
}

TEST_F(board, clock_sense_and_clock_enough)
{
	struct gpu *gpu = use_part(&self->gpu, "navi21");

	SET(CLOCK_SENSE, 0);
	EXPECT_FALSE(counts(gpu, GL2C, GL2C_HIT, WORK(1)));
	rig_clock(gpu, false);
	EXPECT_NE(0, rise(gpu, GL2C));

	SET(CLOCK_ENOUGH, 0);
	EXPECT_EQ(0, rise(gpu, GL2C));
	rig_write(gpu, 0, gpu->part->arch->safe_mode, 3);
	EXPECT_NE(0, rise(gpu, GL2C));
}

TEST_F(board, state_2_is_forbidden_on_gfx10_alone)
{
	rig_count(use_part(&self->gpu, "navi21"), SQ, SQ_WAVES);
	rig_state(self->gpu, STATE_STOP);
	EXPECT_TRUE(broke(self->gpu, "state 2"));
	rig_count(use_part(&self->gpu, "navi31"), SQ, SQ_WAVES);
	rig_state(self->gpu, STATE_STOP);
}

TEST_F(board, cus_are_steered_by_wgp_and_an_absent_one_is_answered_for)
{
	struct gpu *gpu = use_part(&self->gpu, "navi48");

	/* The second CU of WGP 2 is the sixth of its array, and each engine has 16. */
	count_one_unit(gpu, TA, TA_BUSY);
	EXPECT_EQ(rig_expect(gpu, TA, TA_BUSY, 2 * 16 + 8 + 5), count_at(gpu, 0x020109, TA));

	count_one_unit(gpu, SQ, SQ_WAVES);
	EXPECT_EQ(rig_expect(gpu, SQ, SQ_WAVES, 9), count_at(gpu, 0x010004, SQ));
	EXPECT_EQ(rig_expect(gpu, SQ, SQ_WAVES, 9), count_at(gpu, 0x010000, SQ));
	EXPECT_TRUE(broke(gpu, "absent SQ"));
}

TEST_F(board, packed_channels_and_channels_alias)
{
	struct gpu *gpu = use_part(&self->gpu, "navi31-harvested");

	count_one_unit(gpu, GL2C, GL2C_HIT);
	EXPECT_EQ(0, count_at(gpu, 0xa0000004, GL2C));
	SET(CHANNELS_ALIAS, 1);
	EXPECT_EQ(rig_expect(gpu, GL2C, GL2C_HIT, 0), count_at(gpu, 0xa0000004, GL2C));
	EXPECT_TRUE(broke(gpu, "absent GL2C"));
	SET(PACKED_CHANNELS, 1);
	EXPECT_EQ(rig_expect(gpu, GL2C, GL2C_HIT, 8), count_at(gpu, 0xa0000004, GL2C));
}

TEST_F(board, sq_has_32_bits_from_gfx11)
{
	struct gpu *gpu = use_part(&self->gpu, "navi31");

	rig_count(gpu, SQ, SQ_WAVES);
	perfmon_add(&gpu->pm, BIT_ULL(32) + 7, SQ, SQ_WAVES, CONTROL_ANY);
	EXPECT_EQ(7, rig_sample(gpu, SQ, 1));
	SET(SATURATE, 1);
	perfmon_add(&gpu->pm, BIT_ULL(32), SQ, SQ_WAVES, CONTROL_ANY);
	EXPECT_EQ(~0u, rig_sample(gpu, SQ, 1));

	SET(LO_CLEARS, 0);
	rig_write(gpu, 0, gpu->pm.banks[SQ].block->regs[0].lo, 0);
	EXPECT_EQ(~0u, rig_sample(gpu, SQ, 1));
	SET(LO_CLEARS, 1);
	rig_write(gpu, 0, gpu->pm.banks[SQ].block->regs[0].lo, 0);
	EXPECT_EQ(0, rig_sample(gpu, SQ, 1));
}

TEST_F(board, some_slots_do_not_count)
{
	struct gpu *gpu = use_part(&self->gpu, "strix-halo");

	SET(TCP_SLOTS, 0);
	rig_prepare(gpu);
	for (unsigned int slot = 0; slot < 2; slot++) {
		rig_select(gpu, SQ, slot, 474);
		rig_select(gpu, TCP, slot, TCP_REQ);
	}
	rig_start(gpu);
	EXPECT_NE(0, rise(gpu, SQ));
	EXPECT_NE(0, rise(gpu, TCP));
	EXPECT_EQ(0, rig_value(gpu, SQ, 1, 1));
	EXPECT_EQ(0, rig_value(gpu, TCP, 1, 1));
}

TEST_F(board, force_en_is_known_to_open_only_sq_from_gfx11)
{
	struct board_work unseen = WORK(1, .no_perfcount = true);
	struct gpu *gpu = use_part(&self->gpu, "navi31");

	EXPECT_FALSE(counts(gpu, SQ, SQ_BUSY_CYCLES, unseen));
	rig_control(gpu, BOARD_SQ_PERFCOUNTER_CTRL2, SQ_CTRL2_VMIDS | SQ_CTRL2_FORCE_EN);
	EXPECT_TRUE(counts(gpu, SQ, SQ_BUSY_CYCLES, unseen));
	EXPECT_FALSE(counts(gpu, TA, TA_BUSY, unseen));
	rig_control(gpu, BOARD_SQ_PERFCOUNTER_CTRL2, SQ_CTRL2_FORCE_EN);
	EXPECT_FALSE(counts(gpu, SQ, SQ_BUSY_CYCLES, WORK(1)));

	gpu = use_part(&self->gpu, "navi21");
	rig_control(gpu, BOARD_SQ_PERFCOUNTER_CTRL2, SQ_CTRL2_FORCE_EN);
	EXPECT_FALSE(counts(gpu, SQ, SQ_BUSY_CYCLES, unseen));
	SET(FORCE_EN, 1);
	EXPECT_TRUE(counts(gpu, SQ, SQ_BUSY_CYCLES, unseen));
}

TEST_F(board, the_vmids_of_gfx9_switch_the_pipes_off)
{
	rig_count(use_part(&self->gpu, "navi21"), SQ, SQ_WAVES);
	rig_control(self->gpu, BOARD_SQ_PERFCOUNTER_CTRL, SQ_CTRL_VMIDS | SQ_CTRL_STAGES);
	EXPECT_EQ(0, rise(self->gpu, SQ));
}

TEST_F(board, stray_index)
{
	struct gpu *gpu = use_part(&self->gpu, "navi31");

	SET(STRAY_INDEX, 1);
	rig_count(gpu, GL2C, GL2C_HIT);
	for (int ms = 0; ms < 5000; ms += TICK_MS)
		perfmon_tick(&gpu->pm);
	EXPECT_EQ(0, gpu->pm.violations);
	rig_latch(gpu);
	EXPECT_TRUE(broke(gpu, "at index 0x80000000"));
}

TEST_HARNESS_MAIN
