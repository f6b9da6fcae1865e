// SPDX-License-Identifier: GPL-2.0
/*
 * What nobody knows about the silicon, under each answer that the board can
 * give.  The other programs run under the default ones.  selftest.c has the answers
 * that look like an idle GPU, and switches.sh walks them all.
 */
#include "lib/fixture.h"

#define UNITS	5

/* The module remembers some of what it has found, so it is loaded afresh for each answer. */
static int answer(const char *name, uint64_t value)
{
	board_set(rig.board, name, value);
	return module_reload(&rig, "");
}

static uint32_t features(void)
{
	struct gpu_info info = {};

	gpu_get(&rig.nl, rig.gpu, &info);
	return info.features;
}

/* Every kind of steering, on the last XCC. */
static struct client *varied_client(unsigned int flags, unsigned int n)
{
	static const char * const blocks[] = { "GRBM", "SPI", "SQ", "TCP", "TCC" };
	struct client *c = client_new(&rig, flags);
	int err = 0;

	for (size_t i = 0; i < ARRAY_SIZE(blocks) && !err; i++)
		err = client_add(c, SUM(blocks[i], plain(n), .xcc_mask = 1 << (rig.info->xccs - 1)));
	return err || client_start(c) ? NULL : c;
}

FIXTURE_VARIANT(answer) {
	const char *name;
	uint64_t value;
	uint32_t has, lacks;	/* features that the module must find, and must not */
};

RIG_FIXTURE(answer);

#define ANSWER(switch, n, ...) \
	FIXTURE_VARIANT_ADD(answer, switch##_##n) { .name = #switch, .value = n, __VA_ARGS__ }

ANSWER(readback, 0, .lacks = AMDGPU_PMC_FEATURE_READBACK);
ANSWER(readback, 1, .has = AMDGPU_PMC_FEATURE_READBACK);
ANSWER(broadcast_read, 0, .lacks = AMDGPU_PMC_FEATURE_BROADCAST_READ);
ANSWER(broadcast_read, 1, .has = AMDGPU_PMC_FEATURE_BROADCAST_READ);
ANSWER(shared_index, 1);
ANSWER(windowed, 0);
ANSWER(windowed, 2);
ANSWER(width, 64);
ANSWER(live_select, 1);
ANSWER(resume, 0);
ANSWER(absent_ones, 1);
ANSWER(perf_clock, 0);

TEST_F(answer, counts_are_exact)
{
	struct client *direct, *sampled;

	ASSERT_EQ(0, answer(variant->name, variant->value));
	direct = varied_client(0, 0);
	ASSERT_NE(NULL, direct);
	EXPECT_TRUE(client_counts(direct));

	/* New selects beside running ones, and a second start after a stop. */
	board_work(rig.board, UNITS);
	sampled = varied_client(CLIENT_ON_REQUEST, 1);
	ASSERT_NE(NULL, sampled);
	ASSERT_EQ(0, client_read(direct));
	EXPECT_TRUE(client_rose(direct, UNITS));
	ASSERT_EQ(0, gpu_pause(&rig.nl, rig.gpu, "test"));
	ASSERT_EQ(0, gpu_resume(&rig.nl, rig.gpu, "test"));
	EXPECT_TRUE(client_wait_counts(sampled));

	EXPECT_EQ(variant->has | AMDGPU_PMC_FEATURE_PROBED,
		  features() & (variant->has | variant->lacks | AMDGPU_PMC_FEATURE_PROBED));
}

FIXTURE_BOTH_WAYS(unknown);

FIXTURE_SETUP(unknown)
{
	rig_setup(_metadata);
}

FIXTURE_TEARDOWN_PARENT(unknown)
{
	rig_teardown(_metadata);
	EXPECT_EQ(0, module_reload(&rig, ""));
}

TEST_F(unknown, force_en_sees_every_queue_only_if_the_silicon_obeys)
{
	struct board_work blind = { .units = UNITS, .no_perfcount = true };
	struct client *c = client_new(&rig, variant->flags);

	for (int i = 0; i < 4; i++) {
		bool parameter = i & 1, obeyed = i & 2;

		board_set(rig.board, "force_en", obeyed);
		ASSERT_EQ(0, file_write_long(parameter, PARAMETER_DIR "/force_en"));
		ASSERT_EQ(0, client_add(c, ONE("SQ", plain(1), 1)));
		ASSERT_EQ(0, client_add(c, ONE("TCC", plain(1), 1)));
		ASSERT_EQ(0, client_start(c));
		board_run(rig.board, &blind);
		ASSERT_EQ(0, client_read(c));
		EXPECT_TRUE(parameter && obeyed ? client_rose(c, UNITS) : client_rose_by(c, &blind));
		EXPECT_EQ(parameter, !!(features() & AMDGPU_PMC_FEATURE_FORCE_EN));
		client_close(c);
		EXPECT_STATE(IDLE);
	}
}

TEST_F(unknown, a_slow_latch_is_waited_for_when_the_parameter_says_so)
{
	ASSERT_EQ(0, file_write("1000", PARAMETER_DIR "/latch_delay_us"));
	COUNTING_CLIENT(c, variant->flags, 0);
	board_set(rig.board, "latch_delay_us", 500);
	for (int i = 0; i < 5; i++)
		EXPECT_TRUE(client_counts(c));
}

TEST_F(unknown, a_counter_wider_than_48_bits_still_gives_true_differences)
{
	struct client *c = client_new(&rig, variant->flags);

	board_set(rig.board, "width", 64);
	ASSERT_EQ(0, client_add(c, ONE("TCC", 1000, 1)));
	ASSERT_EQ(0, client_start(c));
	for (uint64_t i = 1; i <= 6; i++) {
		board_leap(rig.board, (1ull << 46) + 1);
		ASSERT_EQ(0, client_read(c));
		EXPECT_EQ(i * ((1ull << 46) + 1), c->group.value[0]);
	}
	EXPECT_EQ(0, group_lost(&c->group));
}

TEST_F(unknown, a_narrow_counter_that_wraps_or_saturates_is_marked)
{
	for (int i = 0; i < 4; i++) {
		unsigned int width = i & 1 ? 40 : 32;
		struct client *c = client_new(&rig, variant->flags);

		board_set(rig.board, "width", width);
		board_set(rig.board, "saturate", !!(i & 2));
		ASSERT_EQ(0, client_add(c, ONE("TCC", 1000, 1)));
		ASSERT_EQ(0, client_start(c));
		board_leap(rig.board, 3ull << (width - 2));
		ASSERT_EQ(0, client_read(c));
		EXPECT_EQ(3ull << (width - 2), c->rise[0]);

		board_leap(rig.board, 1ull << (width - 1));
		ASSERT_EQ(0, client_read(c));
		EXPECT_TRUE(client_rose(c, 0));
		EXPECT_NE(0, c->lost);
		EXPECT_TRUE(client_wait_counts(c));
		client_close(c);
		EXPECT_STATE(IDLE);
	}
}

#define SLOW_ACCESS_US	500

TEST_F(unknown, a_slow_bus_skews_the_xccs_but_loses_no_event)
{
	struct client *c = client_new(&rig, variant->flags);
	static struct sample sample;
	struct loop busy;
	uint64_t units;

	ASSERT_EQ(0, client_add(c, SUM("TCC", plain(0), .unit_mask = 0x3)));
	ASSERT_EQ(0, client_start(c));
	board_set(rig.board, "access_us", SLOW_ACCESS_US);
	busy_start(&busy, rig.board);
	for (int i = 0; i < 5 || busy.steps < 5; i++)
		ASSERT_EQ(0, client_read(c));
	units = loop_stop(&busy);
	ASSERT_EQ(0, client_read(c));
	EXPECT_EQ(board_expect_event(rig.board, &c->event[0], &(struct board_work){ .units = units }),
		  c->group.value[0]);
	EXPECT_EQ(0, group_lost(&c->group));

	if (variant->flags & CLIENT_ON_REQUEST) {
		ASSERT_EQ(0, gpu_sample(&rig.nl, c->group.fd[0], &sample));
		EXPECT_LE((rig.info->xccs - 1) * SLOW_ACCESS_US * 1000,
			  sample.latch_last - sample.latch_first);
	}
}

TEST_F(unknown, an_index_that_firmware_moves_gives_no_wrong_count)
{
	struct client *c;

	board_set(rig.board, "shared_index", 1);
	ASSERT_EQ(0, answer("index_noise", 7));
	c = varied_client(variant->flags, 0);
	ASSERT_NE(NULL, c);
	/* The index moves between a counter's two words, so the upper ones must tell. */
	board_leap(rig.board, 1ull << 32);
	board_add(rig.board, "TCC", plain(0), (rig.info->xccs - 1) * rig.info->channels,
		  1ull << 32);
	ASSERT_EQ(0, client_read(c));
	for (int i = 0; i < 10; i++) {
		board_work(rig.board, UNITS);
		ASSERT_EQ(0, client_read(c));
		EXPECT_TRUE(client_exact(c, UNITS));
	}
	EXPECT_TRUE(features() & AMDGPU_PMC_FEATURE_SHARED_INDEX);
}

TEST_F(unknown, a_sleeping_gpu_that_reads_as_zero_gives_no_wrong_count)
{
	COUNTING_CLIENT(c, variant->flags, 0);

	board_set(rig.board, "idle_reads", 0);
	/* The board's GPU is asleep after 100 ms.  Whatever is read now is no baseline. */
	for (int i = 0; i < 2; i++) {
		sleep_ms(200);
		ASSERT_EQ(0, client_read(c));
		EXPECT_TRUE(client_rose(c, 0));
	}
	board_work(rig.board, UNITS);
	ASSERT_EQ(0, client_read(c));
	EXPECT_TRUE(client_exact_or_marked(c, UNITS));
}

TEST_HARNESS_MAIN
