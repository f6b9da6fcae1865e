// SPDX-License-Identifier: GPL-2.0
/* Each switch has the effect that it claims. */
#include "tests/fixture.h"

#define SET(id, value)	perfmon_set(&self->gpu->pm, SW_##id, value)

/* What one unit of work gives. */
static u64 measure(struct gpu *gpu, enum block_id id, unsigned int selector, unsigned int inst)
{
	rig_count(gpu, id, selector);
	rig_run(gpu, WORK(1));
	return rig_sample(gpu, id, inst);
}

static bool counts(struct gpu *gpu, enum block_id id, unsigned int selector, unsigned int inst)
{
	return measure(gpu, id, selector, inst) == rig_expect(gpu, id, selector, inst);
}

static bool sees_any_queue(struct gpu *gpu, enum block_id id, unsigned int selector)
{
	rig_count(gpu, id, selector);
	rig_run(gpu, WORK(1, .no_perfcount = true));
	return rig_sample(gpu, id, 0);
}

static u64 read_timer(struct gpu *gpu)
{
	rig_write(gpu, 0, gpu->part->arch->clock_capture, 1);
	return rig_read(gpu, 0, gpu->part->arch->clock_lsb) |
	       (u64)rig_read(gpu, 0, gpu->part->arch->clock_msb) << 32;
}

TEST_F(board, idle_clocks_and_clock_mhz)
{
	rig_count(self->gpu, GRBM, GRBM_COUNT);
	self->gpu->pm.now += NSEC_PER_SEC;
	SET(IDLE_CLOCKS, 1);
	EXPECT_EQ(0, rig_sample(self->gpu, GRBM, 0));
	SET(CLOCK_MHZ, 2100);
	self->gpu->pm.now += 3 * NSEC_PER_SEC;
	EXPECT_EQ(6300000000, rig_sample(self->gpu, GRBM, 0));
}

TEST_F(board, idle_timer)
{
	self->gpu->pm.now += 60 * NSEC_PER_SEC;
	rig_run(self->gpu, WORK(1));
	EXPECT_EQ(6000000000, read_timer(self->gpu));
	SET(IDLE_TIMER, 0);
	self->gpu->pm.now += NSEC_PER_SEC;
	rig_run(self->gpu, WORK(1));
	EXPECT_EQ(6000000000 + rig_expect(self->gpu, TIMER, 0, 0), read_timer(self->gpu));
}

TEST_F(board, resident_waves)
{
	SET(RESIDENT_WAVES, 40);
	EXPECT_EQ(40, measure(self->gpu, SQ, SQ_LEVEL_WAVES, 0));
	SET(RESIDENT_WAVES, 3);
	EXPECT_EQ(3, rig_sample(self->gpu, SQ, 0));
}

TEST_F(board, cpu_start_and_fault_block)
{
	SET(CPU_START, 0);
	EXPECT_EQ(0, measure(self->gpu, TCC, TCC_MISS, 0));
	SET(FAULT_BLOCK, SQ + 1);
	EXPECT_TRUE(counts(self->gpu, TCC, TCC_MISS, 0));
	EXPECT_EQ(0, measure(self->gpu, SQ, SQ_WAVES, 0));
}

TEST_F(board, cpu_latch)
{
	SET(CPU_LATCH, 0);
	EXPECT_EQ(0, measure(self->gpu, TCC, TCC_MISS, 0));
	SET(CPU_LATCH, 1);
	EXPECT_EQ(rig_expect(self->gpu, TCC, TCC_MISS, 0), rig_sample(self->gpu, TCC, 0));
}

TEST_F(board, force_en)
{
	SET(FORCE_EN, 1);
	EXPECT_FALSE(sees_any_queue(self->gpu, SQ, SQ_WAVES));
	rig_control(self->gpu, BOARD_SQ_PERFCOUNTER_CTRL2, SQ_CTRL2_FORCE_EN);
	EXPECT_TRUE(sees_any_queue(self->gpu, SQ, SQ_WAVES));
	SET(FORCE_EN, 0);
	EXPECT_FALSE(sees_any_queue(self->gpu, SQ, SQ_WAVES));
}

TEST_F(board, windowed)
{
	for (int setting = WINDOWED_SQ; setting <= WINDOWED_TCC_TOO; setting++) {
		SET(WINDOWED, setting);
		EXPECT_FALSE(sees_any_queue(self->gpu, SQ, SQ_WAVES));
		EXPECT_TRUE(sees_any_queue(self->gpu, SQ, SQ_CYCLES));
		EXPECT_EQ(setting == WINDOWED_SQ, sees_any_queue(self->gpu, TA, 29));
		EXPECT_EQ(setting != WINDOWED_TCC_TOO, sees_any_queue(self->gpu, TCC, TCC_MISS));
	}
}

TEST_F(board, width_and_saturate)
{
	struct perfmon *pm = &self->gpu->pm;

	rig_count(self->gpu, TCC, TCC_MISS);
	perfmon_add(pm, BIT_ULL(49) - 1, TCC, TCC_MISS, 0);
	EXPECT_EQ(BIT_ULL(48) - 1, rig_sample(self->gpu, TCC, 0));
	SET(WIDTH, 32);
	perfmon_add(pm, 8, TCC, TCC_MISS, 0);
	EXPECT_EQ(7, rig_sample(self->gpu, TCC, 0));
	SET(SATURATE, 1);
	perfmon_add(pm, BIT_ULL(33), TCC, TCC_MISS, 0);
	EXPECT_EQ(UINT32_MAX, rig_sample(self->gpu, TCC, 0));
	EXPECT_EQ(0, rig_sample(self->gpu, TCC, 1));
}

TEST_F(board, latch_delay_us)
{
	SET(LATCH_DELAY_US, 5);
	EXPECT_EQ(0, measure(self->gpu, TCC, TCC_MISS, 0));
	self->gpu->pm.now += 5 * NSEC_PER_USEC;
	EXPECT_EQ(rig_expect(self->gpu, TCC, TCC_MISS, 0), rig_value(self->gpu, TCC, 0, 0));
}

TEST_F(board, access_us)
{
	u64 before = self->gpu->pm.now;

	SET(ACCESS_US, 5);
	rig_read(self->gpu, 0, 0xc200);
	EXPECT_EQ(before + 5 * NSEC_PER_USEC, self->gpu->pm.now);
}

TEST_F(board, shared_index)
{
	for (int shared = 0; shared <= 1; shared++) {
		SET(SHARED_INDEX, shared);
		rig_write(self->gpu, 0, 0xc200, 0xa0000003);
		rival_start(&self->gpu->pm, TCC, TCC_HIT);
		EXPECT_EQ(shared ? INDEX_BROADCAST : 0xa0000003, rig_read(self->gpu, 0, 0xc200));
	}
}

TEST_F(board, index_noise)
{
	SET(INDEX_NOISE, 2);
	rig_latch(self->gpu);
	rig_write(self->gpu, 0, 0xc200, 0xa0000003);
	rig_read(self->gpu, 0, 0xd380);
	EXPECT_EQ(0xa0000003, rig_read(self->gpu, 0, 0xc200));
	rig_read(self->gpu, 0, 0xd380);
	EXPECT_EQ(INDEX_BROADCAST, rig_read(self->gpu, 0, 0xc200));
}

TEST_F(board, live_select)
{
	SET(LIVE_SELECT, 1);
	rig_count(self->gpu, TCC, TCC_MISS);
	rig_select(self->gpu, TCC, 0, TCC_HIT);
	rig_run(self->gpu, WORK(1));
	EXPECT_EQ(rig_expect(self->gpu, TCC, TCC_HIT, 0), rig_sample(self->gpu, TCC, 0));
}

TEST_F(board, without_live_select_a_select_waits_for_the_reset)
{
	rig_count(self->gpu, TCC, TCC_MISS);
	rig_select(self->gpu, TCC, 0, TCC_CYCLE);
	rig_run(self->gpu, WORK(1));
	EXPECT_EQ(rig_expect(self->gpu, TCC, TCC_MISS, 0), rig_sample(self->gpu, TCC, 0));

	rig_state(self->gpu, STATE_RESET);
	rig_start(self->gpu);
	rig_run(self->gpu, WORK(1));
	EXPECT_EQ(rig_expect(self->gpu, TCC, TCC_CYCLE, 0), rig_sample(self->gpu, TCC, 0));
}

TEST_F(board, dead_xccs)
{
	SET(DEAD_XCCS, BIT(1));
	EXPECT_TRUE(counts(self->gpu, GRBM, GRBM_COUNT, 0));
	EXPECT_EQ(0, measure(self->gpu, GRBM, GRBM_COUNT, 1));
}

TEST_F(board, packet_clocks)
{
	rig_count(self->gpu, GRBM, GRBM_COUNT);
	perfmon_wake(&self->gpu->pm, 0, 32);
	SET(PACKET_CLOCKS, 0);
	perfmon_wake(&self->gpu->pm, 0, 32);
	EXPECT_EQ(32, rig_sample(self->gpu, GRBM, 0));
	EXPECT_EQ(0, rig_sample(self->gpu, GRBM, 1));
}

/* The first engine of this part lacks its first CU. */
TEST_F(board, packed_cus)
{
	struct gpu *gpu = use_part(&self->gpu, "mi200-harvested");
	const struct place second = { .unit = 1 };

	EXPECT_EQ(1, steering_to(&gpu->pm, &gpu->pm.banks[TA], second) & INDEX_INSTANCE);
	SET(PACKED_CUS, 1);
	EXPECT_EQ(0, steering_to(&gpu->pm, &gpu->pm.banks[TA], second) & INDEX_INSTANCE);
	EXPECT_TRUE(counts(gpu, TA, 15, 1));
}

TEST_F(board, resume)
{
	for (int resumes = 0; resumes <= 1; resumes++) {
		u64 before = measure(self->gpu, TCC, TCC_MISS, 0);

		SET(RESUME, resumes);
		rig_state(self->gpu, STATE_STOP);
		rig_run(self->gpu, WORK(1));
		EXPECT_EQ(resumes ? before : 0, rig_sample(self->gpu, TCC, 0));
	}
}

TEST_F(board, readback)
{
	rig_count(self->gpu, TCC, TCC_MISS);
	EXPECT_EQ(TCC_MISS, rig_read(self->gpu, 0, 0xdb80));
	EXPECT_EQ(STATE_COUNT, rig_read(self->gpu, 0, 0xd808));
	SET(READBACK, 0);
	EXPECT_EQ(0, rig_read(self->gpu, 0, 0xdb80));
	EXPECT_EQ(0, rig_read(self->gpu, 0, 0xd808));
}

TEST_F(board, absent_ones)
{
	EXPECT_EQ(0, measure(self->gpu, TA, 29, 19));
	SET(ABSENT_ONES, 1);
	EXPECT_EQ(~0ull, measure(self->gpu, TA, 29, 19));
	self->gpu->pm.violations = 0;
}

TEST_F(board, perf_clock)
{
	for (int needs = PERF_CLOCK_FREE; needs <= PERF_CLOCK_OVERRIDE_TOO; needs++) {
		SET(PERF_CLOCK, needs);
		EXPECT_EQ(needs != PERF_CLOCK_OVERRIDE_TOO, counts(self->gpu, TCC, TCC_MISS, 0));
		rig_count(self->gpu, TCC, TCC_MISS);
		rig_control(self->gpu, BOARD_RLC_PERFMON_CLK_CNTL, 0);
		rig_run(self->gpu, WORK(1));
		EXPECT_EQ(needs == PERF_CLOCK_FREE, rig_sample(self->gpu, TCC, 0) != 0);
	}
	rig_write(self->gpu, 0, GC1(0x4c48), GFXIP_PERF_CLK_EN);
	EXPECT_TRUE(counts(self->gpu, TCC, TCC_MISS, 0));
}

TEST_F(board, idle_reads)
{
	SET(IDLE_READS, 0);
	EXPECT_TRUE(counts(self->gpu, TCC, TCC_MISS, 0));
	self->gpu->pm.now += NSEC_PER_SEC;
	EXPECT_EQ(0, rig_sample(self->gpu, TCC, 0));
}

TEST_F(board, minor_blocks)
{
	SET(MINOR_BLOCKS, 0);
	EXPECT_EQ(0, measure(self->gpu, GDS, 9, 0));
	EXPECT_EQ(0, measure(self->gpu, TCA, 9, 1));
	EXPECT_TRUE(counts(self->gpu, SPI, 9, 0));
	EXPECT_EQ(0, rig_value(self->gpu, SPI, 0, 4));
}

TEST_F(board, needs_packet)
{
	use_part(&self->gpu, "tahiti");
	SET(NEEDS_PACKET, 1);
	EXPECT_EQ(0, measure(self->gpu, SQ, SQ_WAVES, 0));
	EXPECT_EQ(0, measure(self->gpu, CB, 7, 0));
	EXPECT_TRUE(counts(self->gpu, TCC, 11, 0));
}

TEST_F(board, broadcast_read)
{
	measure(self->gpu, TCC, TCC_MISS, 0);
	rig_write(self->gpu, 0, 0xc200, INDEX_BROADCAST | 7);
	EXPECT_EQ(rig_expect(self->gpu, TCC, TCC_MISS, 0), rig_read(self->gpu, 0, 0xd380));
	SET(BROADCAST_READ, 1);
	EXPECT_EQ(rig_expect(self->gpu, TCC, TCC_MISS, 7), rig_read(self->gpu, 0, 0xd380));
}

TEST_F(board, all_ones)
{
	SET(ALL_ONES, 1);
	EXPECT_EQ(~0ull, measure(self->gpu, TCC, TCC_MISS, 0));
	EXPECT_EQ(~0u, rig_read(self->gpu, 0, 0xd808));
}

TEST_F(board, glitches_and_glitch_after)
{
	SET(GLITCHES, 2);
	SET(GLITCH_AFTER, 2);
	EXPECT_TRUE(counts(self->gpu, TCC, TCC_MISS, 0));
	EXPECT_EQ(~0ull, rig_sample(self->gpu, TCC, 0));
	EXPECT_TRUE(counts(self->gpu, TCC, TCC_MISS, 0));
}

TEST_F(board, stuck_clocks)
{
	SET(STUCK_CLOCKS, 1);
	EXPECT_EQ(0, measure(self->gpu, GRBM, GRBM_COUNT, 0));
	EXPECT_TRUE(counts(self->gpu, TCC, TCC_MISS, 0));
}

TEST_F(board, wrong_ratios)
{
	SET(WRONG_RATIOS, 1);
	EXPECT_EQ(measure(self->gpu, GRBM, GRBM_COUNT, 0), 2 * measure(self->gpu, TCC, TCC_CYCLE, 0));
}

TEST_F(board, same_instances)
{
	SET(SAME_INSTANCES, 1);
	EXPECT_EQ(rig_expect(self->gpu, TCC, TCC_MISS, 64), measure(self->gpu, TCC, TCC_MISS, 73));
}

TEST_F(board, lost_hits)
{
	SET(LOST_HITS, 1);
	EXPECT_GT(measure(self->gpu, TCC, TCC_REQ, 0),
		  measure(self->gpu, TCC, TCC_HIT, 0) + measure(self->gpu, TCC, TCC_MISS, 0));
}

TEST_HARNESS_MAIN
