// SPDX-License-Identifier: GPL-2.0
/* The module finds out what the chip does, and wants evidence for every window. */
#include "lib/fixture.h"

#define UNITS		5
#define FEATURE(name)	AMDGPU_PMC_FEATURE_##name

static struct gpu_info described(void)
{
	struct gpu_info info = {};

	gpu_get(&rig.nl, rig.gpu, &info);
	return info;
}

static int try_open(const char *block)
{
	struct client *c = client_new(&rig, CLIENT_ON_REQUEST);
	int err = client_add(c, SUM(block, plain(0)));

	client_close(c);
	return err;
}

/* Has every XCC its counters in reset, and their clock as @clock? */
static bool left_alone(uint32_t clock)
{
	for (unsigned int xcc = 0; xcc < rig.info->xccs; xcc++)
		if (board_control(rig.board, xcc, BOARD_CP_PERFMON_CNTL) ||
		    board_control(rig.board, xcc, BOARD_RLC_PERFMON_CLK_CNTL) != clock)
			return false;
	return true;
}

FIXTURE_VARIANT(finding) {
	const char *name;
	uint64_t value;
	uint32_t has, lacks;
};

RIG_FIXTURE(finding);

#define FINDING(switch, n, ...) \
	FIXTURE_VARIANT_ADD(finding, switch##_##n) { .name = #switch, .value = n, __VA_ARGS__ }

FINDING(cpu_start, 0, .has = FEATURE(QUEUE));
FINDING(cpu_latch, 0, .has = FEATURE(QUEUE));
FINDING(index_noise, 1, .has = FEATURE(QUEUE));
FINDING(idle_clocks, 0, .has = FEATURE(CLOCK_STOPS), .lacks = FEATURE(QUEUE));
FINDING(idle_clocks, 1, .lacks = FEATURE(CLOCK_STOPS) | FEATURE(QUEUE));
FINDING(live_select, 0, .lacks = FEATURE(LIVE_SELECT));
FINDING(live_select, 1, .has = FEATURE(LIVE_SELECT));

TEST_F(finding, is_made_and_counts_are_exact)
{
	uint32_t has = variant->has | FEATURE(PROBED) | FEATURE(COUNTS);

	board_set(rig.board, variant->name, variant->value);
	COUNTING_CLIENT(c, 0, 0);
	EXPECT_EQ(has, described().features & (has | variant->lacks));
}

RIG_FIXTURE(selftest);

TEST_F(selftest, the_l2_must_count_as_well_as_the_grbm)
{
	board_fault_block(rig.board, "TCC");
	board_set(rig.board, "cpu_start", 0);
	COUNTING_CLIENT(c, 0, 0);
	EXPECT_TRUE(described().features & FEATURE(QUEUE));
}

TEST_F(selftest, a_slow_latch_is_timed_and_waited_for)
{
	/* Well within the module's limit, since a guest's udelay() can be badly calibrated. */
	board_set(rig.board, "idle_clocks", 1);
	board_set(rig.board, "latch_delay_us", 300);
	COUNTING_CLIENT(c, 0, 0);

	/* On a busy host the reads can all come late enough without waiting. */
	for (int i = 0; i < 200 && !described().latch_time; i++)
		ASSERT_TRUE(client_counts(c));
	EXPECT_TRUE(client_counts(c));
	EXPECT_FALSE(described().features & FEATURE(QUEUE));
}

TEST_F(selftest, totals_are_right_under_either_numbering_of_cus)
{
	unsigned int units = board_shape(rig.board, "TA").units;
	bool holes = false;

	for (unsigned int i = 1; i < board_shape(rig.board, "TA").instances; i++)
		holes |= i % units && board_present(rig.board, "TA", i) &&
			 !board_present(rig.board, "TA", i - 1);
	if (!holes)
		SKIP(return, "both numberings are the same on this part");

	for (int packed = 1; packed >= 0; packed--) {
		struct client *c = client_new(&rig, 0);

		board_set(rig.board, "packed_cus", packed);
		ASSERT_EQ(0, client_add(c, SUM("TA", plain(0))));
		ASSERT_EQ(0, client_add(c, SUM("TCP", plain(0), .unit_mask = 1 << (units - 2))));
		ASSERT_EQ(0, client_start(c));
		EXPECT_TRUE(client_counts(c));
		EXPECT_EQ(packed, !!(described().features & FEATURE(PACKED_CUS)));
		client_close(c);
	}
}

TEST_F(selftest, a_gpu_that_no_path_starts_is_refused_and_left_as_found)
{
	uint32_t clock = board_control(rig.board, 0, BOARD_RLC_PERFMON_CLK_CNTL);
	int log = kmsg_open();

	board_set(rig.board, "stuck_clocks", 1);
	EXPECT_EQ(-EREMOTEIO, try_open("TCC"));
	EXPECT_EQ(-EREMOTEIO, try_open("SQ"));
	EXPECT_NE(NULL, strstr(described().self_test, "grbm on XCC 0 does not count"));
	EXPECT_EQ(1, kmsg_count(log, rig.info->address, "failed its self-test"));
	EXPECT_TRUE(left_alone(clock));

	board_set(rig.board, "stuck_clocks", 0);
	COUNTING_CLIENT(c, 0, 0);
	EXPECT_STREQ("", described().self_test);
}

TEST_F(selftest, one_dead_xcc_gives_no_unmarked_total)
{
	COUNTING_CLIENT(c, 0, 0);

	board_set(rig.board, "idle_clocks", 1);
	client_close(c);
	board_set(rig.board, "dead_xccs", 1 << (rig.info->xccs - 1));
	c = client_new(&rig, 0);
	if (!client_add(c, SUM("TCC", plain(0)))) {
		ASSERT_EQ(0, client_start(c));
		EXPECT_TRUE(client_stalls(c));
		client_close(c);
	}
	EXPECT_EQ(-EREMOTEIO, try_open("TCC"));
}

TEST_F(selftest, a_block_that_cannot_be_steered_is_refused_alone)
{
	board_fault_block(rig.board, "TD");
	board_set(rig.board, "same_instances", 1);
	EXPECT_EQ(-EREMOTEIO, try_open("TD"));
	EXPECT_NE(NULL, strstr(described().self_test, "td on XCC 0"));
	COUNTING_CLIENT(c, 0, 0);
}

TEST_F(selftest, a_block_that_fails_after_the_open_is_a_gap)
{
	struct client *c = client_new(&rig, CLIENT_ON_REQUEST);

	/* A pause puts the test off, so the open goes by the last verdict. */
	ASSERT_EQ(0, try_open("TD"));
	ASSERT_EQ(0, gpu_pause(&rig.nl, rig.gpu, "test"));
	ASSERT_EQ(0, client_add(c, SUM("TD", plain(0))));
	board_fault_block(rig.board, "TD");
	board_set(rig.board, "same_instances", 1);
	ASSERT_EQ(0, gpu_resume(&rig.nl, rig.gpu, "test"));

	ASSERT_EQ(0, client_start(c));
	EXPECT_TRUE(client_stalls(c));
	EXPECT_GAP(c, FAULT);
}

TEST_F(selftest, steering_is_tested_even_if_selects_do_not_read_back)
{
	board_set(rig.board, "readback", 0);
	board_set(rig.board, "same_instances", 1);
	EXPECT_EQ(-EREMOTEIO, try_open("TA"));
}

/* The self-test can refuse TCA, which has a clock.  SPI has none, so its events open. */
static bool work_with_dead_spi(struct client *c)
{
	board_set(rig.board, "minor_blocks", 0);
	if (try_open("TCA") != -EREMOTEIO || client_add_sums(c, "SPI", 0, 6) || client_start(c))
		return false;
	board_work(rig.board, UNITS);
	return !client_read(c);
}

TEST_F(selftest, a_slot_that_has_never_counted_gives_no_unmarked_zero)
{
	struct client *c = client_new(&rig, CLIENT_ON_REQUEST);

	ASSERT_TRUE(work_with_dead_spi(c));
	EXPECT_EQ(0, c->covered);
	EXPECT_GAP(c, UNPROVEN);

	board_set(rig.board, "minor_blocks", 1);
	EXPECT_TRUE(client_counts(c));
}

/* The leader has a slot that the clock speaks for, and a group read has only its times. */
TEST_F(selftest, a_leader_shows_the_gap_of_an_unproven_member)
{
	struct client *c = client_new(&rig, 0);

	ASSERT_TRUE(work_with_dead_spi(c));
	EXPECT_LT(0, c->lost);

	board_set(rig.board, "minor_blocks", 1);
	EXPECT_TRUE(client_counts(c));

	/* The last read of "perf stat" comes after the stop, and must not find time gone back. */
	ASSERT_EQ(0, client_stop(c));
	EXPECT_EQ(0, c->lost);
}

TEST_F(selftest, access_cpu_sends_no_packet_and_believes_no_zero)
{
	uint64_t doorbells = board_stat(rig.board, "doorbells");
	struct client *c;

	ASSERT_EQ(-EINVAL, file_write("gpu", PARAMETER_DIR "/access"));
	ASSERT_EQ(0, file_write("cpu", PARAMETER_DIR "/access"));
	board_set(rig.board, "cpu_start", 0);
	c = client_simple(&rig, 0, 0);
	ASSERT_NE(NULL, c);
	EXPECT_TRUE(client_stalls(c));
	client_close(c);

	board_set(rig.board, "cpu_start", 1);
	COUNTING_CLIENT(healthy, 0, 0);
	EXPECT_EQ(doorbells, board_stat(rig.board, "doorbells"));
}

TEST_F(selftest, streaming_counters_are_another_profilers)
{
	uint64_t writes = board_stat(rig.board, "writes");
	struct client *c;

	ASSERT_EQ(0, file_write("200", PARAMETER_DIR "/foreign_quiet_ms"));
	board_set(rig.board, "streaming", 1);
	c = client_simple(&rig, 0, 0);
	ASSERT_NE(NULL, c);
	EXPECT_TRUE(client_stalls(c));
	EXPECT_STATE(FOREIGN);
	EXPECT_EQ(writes, board_stat(rig.board, "writes"));

	board_set(rig.board, "streaming", 0);
	EXPECT_TRUE(client_wait_counts(c));
}

RIG_FIXTURE_BOTH_WAYS(witness);

TEST_F(witness, counters_that_stop_are_marked_and_then_count_through_the_queue)
{
	board_set(rig.board, "idle_clocks", 1);
	COUNTING_CLIENT(c, variant->flags, 0);

	/* The clock has run on since the last read, so only the next shows that it stands. */
	board_set(rig.board, "cpu_start", 0);
	ASSERT_EQ(0, client_read(c));
	board_work(rig.board, UNITS);
	ASSERT_EQ(0, client_read(c));
	EXPECT_TRUE(client_exact_or_marked(c, UNITS));
	EXPECT_TRUE(client_wait_counts(c));
	EXPECT_TRUE(described().features & FEATURE(QUEUE));
}

TEST_F(witness, needs_none_of_the_grbms_slots)
{
	struct client *c = client_new(&rig, variant->flags);

	board_set(rig.board, "idle_clocks", 1);
	ASSERT_EQ(0, client_add_sums(c, "GRBM", 0, 2));
	ASSERT_EQ(0, client_start(c));
	ASSERT_TRUE(client_counts(c));

	board_set(rig.board, "cpu_latch", 0);
	board_work(rig.board, UNITS);
	ASSERT_EQ(0, client_read(c));
	EXPECT_TRUE(client_exact_or_marked(c, UNITS));
}

TEST_F(witness, what_a_sleeping_gpu_reads_as_is_no_count_and_no_baseline)
{
	struct client *first, *c;

	board_set(rig.board, "idle_reads", 0);
	first = client_simple(&rig, variant->flags, 0);
	ASSERT_NE(NULL, first);
	board_work(rig.board, 1000);

	/* The board's GPU is asleep after 100 ms. */
	sleep_ms(200);
	c = client_simple(&rig, variant->flags, 0);
	ASSERT_NE(NULL, c);
	board_work(rig.board, UNITS);
	sleep_ms(200);
	ASSERT_EQ(0, client_read(c) ?: client_read(first));
	EXPECT_TRUE(client_exact_or_marked(c, UNITS));
	EXPECT_TRUE(client_exact_or_marked(first, 1000 + UNITS));
}

TEST_F(witness, a_narrow_counter_that_goes_right_round_is_marked)
{
	COUNTING_CLIENT(c, variant->flags, 0);
	uint64_t latches, wakeups = STAT(WAKEUPS);

	board_set(rig.board, "width", 32);
	board_leap(rig.board, 1ull << 31);
	latches = board_stat(rig.board, "latches") + rig.info->xccs;
	ASSERT_TRUE(wait_until(board_stat(rig.board, "latches") >= latches));
	/* The worker wakes ten times a second, and would read any counter after thirty. */
	EXPECT_GT(wakeups + 100, STAT(WAKEUPS));
	board_leap(rig.board, 1ull << 31);
	board_work(rig.board, UNITS);
	ASSERT_EQ(0, client_read(c));
	EXPECT_NE(0, c->lost);
}

TEST_F(witness, a_total_has_its_high_word_whatever_the_events_bound)
{
	struct client *c = client_new(&rig, variant->flags);

	ASSERT_EQ(0, client_add(c, ONE("TCC", 1, 3)));
	ASSERT_EQ(0, client_start(c));
	board_add(rig.board, "TCC", 1, 3, (1ull << 32) + 7);
	ASSERT_EQ(0, client_stop(c));
	EXPECT_EQ((1ull << 32) + 7, c->group.value[0]);
	EXPECT_EQ(0, c->lost);
}

TEST_HARNESS_MAIN
