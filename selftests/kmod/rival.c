// SPDX-License-Identifier: GPL-2.0
/* The module gives way to another profiler, by noticing it or by being paused. */
#include "lib/fixture.h"

#define UNITS		5
#define RIVAL_SELECTOR	plain(7)
/* Longer than the module leaves between two looks at the registers. */
#define LOOK_MS		1200

static bool rival_is_right(void)
{
	struct board_rival_result result;

	board_work(rig.board, UNITS);
	result = board_rival_read(rig.board);
	if (result.wrong)
		fprintf(stderr, "# the other profiler read %ju instead of %ju\n",
			(uintmax_t)result.total, (uintmax_t)result.expected);
	return result.expected && !result.wrong;
}

static uint64_t writes(void)
{
	return board_stat(rig.board, "writes");
}

FIXTURE_BOTH_WAYS(rival);

FIXTURE_SETUP(rival)
{
	rig_setup(_metadata);
	ASSERT_EQ(0, file_write("200", PARAMETER_DIR "/foreign_quiet_ms"));
}

FIXTURE_TEARDOWN_PARENT(rival)
{
	board_rival_stop(board_open(atoi(getenv("GPU") ?: "0")));
	rig_teardown(_metadata);
}

TEST_F(rival, is_noticed_left_alone_and_waited_out)
{
	COUNTING_CLIENT(c, variant->flags, 0);
	uint64_t found = STAT(FOREIGN), before;

	board_rival_start(rig.board, "TCC", RIVAL_SELECTOR);
	board_work(rig.board, 100);
	ASSERT_EQ(0, client_read(c));
	EXPECT_TRUE(client_rose(c, 0));
	EXPECT_NE(0, c->lost);
	EXPECT_STATE(FOREIGN);
	EXPECT_EQ(found + 1, STAT(FOREIGN));

	before = writes();
	EXPECT_TRUE(client_stalls(c));
	EXPECT_GAP(c, FOREIGN);
	ASSERT_NE(NULL, client_simple(&rig, CLIENT_PINNED, 1));
	sleep_ms(LOOK_MS);
	EXPECT_EQ(before, writes());
	EXPECT_TRUE(rival_is_right());

	board_rival_stop(rig.board);
	EXPECT_TRUE(client_wait_counts(c));
}

TEST_F(rival, is_waited_out_by_the_next_client_too)
{
	COUNTING_CLIENT(c, variant->flags, 0);
	uint64_t before;

	ASSERT_EQ(0, file_write("3600000", PARAMETER_DIR "/foreign_quiet_ms"));
	board_rival_start(rig.board, "TCC", RIVAL_SELECTOR);
	EXPECT_TRUE(client_wait_stalls(c));
	client_close(c);
	board_rival_stop(rig.board);
	before = writes();

	c = client_simple(&rig, variant->flags, 0);
	ASSERT_NE(NULL, c);
	EXPECT_TRUE(client_stalls(c));
	EXPECT_GAP(c, FOREIGN);
	ASSERT_EQ(0, gpu_pause(&rig.nl, rig.gpu, "test"));
	ASSERT_EQ(0, gpu_resume(&rig.nl, rig.gpu, "test"));
	EXPECT_TRUE(client_stalls(c));
	EXPECT_STATE(FOREIGN);
	EXPECT_EQ(before, writes());

	ASSERT_EQ(0, file_write("200", PARAMETER_DIR "/foreign_quiet_ms"));
	EXPECT_TRUE(client_wait_counts(c));
}

TEST_F(rival, is_noticed_when_nobody_reads)
{
	COUNTING_CLIENT(c, variant->flags, 0);

	board_rival_start(rig.board, "TCC", RIVAL_SELECTOR);
	EXPECT_STATE(FOREIGN);
	EXPECT_TRUE(rival_is_right());
}

/* The module's own select and state stay as they were: only its counter falls. */
TEST_F(rival, is_noticed_in_another_block)
{
	COUNTING_CLIENT(c, variant->flags, 0);

	board_rival_start(rig.board, "SQ", RIVAL_SELECTOR);
	board_work(rig.board, 1);
	ASSERT_EQ(0, client_read(c));
	EXPECT_TRUE(client_exact_or_marked(c, 1));
	sleep_ms(LOOK_MS);
	EXPECT_TRUE(rival_is_right());
}

TEST_F(rival, that_was_there_first_is_never_written_to)
{
	uint64_t before = writes();
	struct client *c;

	board_rival_start(rig.board, "SQ", RIVAL_SELECTOR);
	board_work(rig.board, UNITS);
	c = client_simple(&rig, variant->flags, 0);
	ASSERT_NE(NULL, c);
	EXPECT_TRUE(client_stalls(c));
	EXPECT_STATE(FOREIGN);
	client_close(c);
	EXPECT_TRUE(rival_is_right());
	EXPECT_EQ(before, writes());
}

TEST_F(rival, is_not_stopped_by_a_close_that_comes_before_any_read)
{
	COUNTING_CLIENT(c, variant->flags, 0);

	board_rival_start(rig.board, "TCC", RIVAL_SELECTOR);
	board_work(rig.board, UNITS);
	client_close(c);
	sleep_ms(200);
	EXPECT_TRUE(rival_is_right());
}

TEST_F(rival, is_not_reset_by_a_new_client)
{
	COUNTING_CLIENT(c, variant->flags, 0);

	board_rival_start(rig.board, "TCC", RIVAL_SELECTOR);
	board_work(rig.board, UNITS);
	ASSERT_NE(NULL, client_simple(&rig, variant->flags, 1));
	EXPECT_TRUE(rival_is_right());
}

TEST_F(rival, that_came_and_went_between_two_reads_is_marked)
{
	COUNTING_CLIENT(c, variant->flags, 0);

	board_rival_start(rig.board, "TCC", RIVAL_SELECTOR);
	board_work(rig.board, 100);
	board_rival_stop(rig.board);
	ASSERT_EQ(0, client_read(c));
	EXPECT_TRUE(client_rose(c, 0));
	EXPECT_NE(0, c->lost);
	EXPECT_TRUE(client_wait_counts(c));
}

TEST_F(rival, that_never_stops_yields_to_a_forced_resume)
{
	COUNTING_CLIENT(c, variant->flags, 0);

	board_rival_start(rig.board, "TCC", RIVAL_SELECTOR);
	EXPECT_TRUE(client_wait_stalls(c));
	ASSERT_EQ(0, gpu_resume(&rig.nl, rig.gpu, NULL));
	EXPECT_TRUE(client_wait_counts(c));
}

TEST_F(rival, is_certain_of_its_counts_under_a_pause)
{
	COUNTING_CLIENT(c, variant->flags, 0);
	uint64_t accesses;

	board_work(rig.board, UNITS);
	ASSERT_EQ(0, gpu_pause(&rig.nl, rig.gpu, "rocprof"));
	accesses = rig_accesses(&rig);
	/* With the module's own selector, which nothing could tell from no profiler at all. */
	board_rival_start(rig.board, "TCC", plain(0));
	board_work(rig.board, 100);

	ASSERT_EQ(0, client_read(c));
	EXPECT_TRUE(client_rose(c, UNITS));
	EXPECT_TRUE(client_stalls(c));
	EXPECT_GAP(c, PAUSE);
	client_close(client_simple(&rig, CLIENT_PINNED, 1));
	sleep_ms(LOOK_MS);
	EXPECT_STATE(PAUSED);
	EXPECT_EQ(accesses, rig_accesses(&rig));
	EXPECT_TRUE(rival_is_right());

	board_rival_stop(rig.board);
	ASSERT_EQ(0, gpu_resume(&rig.nl, rig.gpu, "rocprof"));
	EXPECT_TRUE(client_wait_counts(c));
}

RIG_FIXTURE(pause);

TEST_F(pause, lasts_until_every_holder_has_resumed)
{
	COUNTING_CLIENT(c, 0, 0);
	struct gpu_info info;

	ASSERT_EQ(0, gpu_pause(&rig.nl, rig.gpu, "job 1"));
	ASSERT_EQ(0, gpu_pause(&rig.nl, rig.gpu, "job 12"));
	ASSERT_EQ(0, gpu_pause(&rig.nl, rig.gpu, "job 1"));
	ASSERT_EQ(0, gpu_get(&rig.nl, rig.gpu, &info));
	EXPECT_EQ(2, info.n_holders);

	ASSERT_EQ(0, gpu_resume(&rig.nl, rig.gpu, "job 1"));
	EXPECT_EQ(-ENOENT, gpu_resume(&rig.nl, rig.gpu, "job 1"));
	EXPECT_STRNE("", rig.nl.ack);
	ASSERT_EQ(0, gpu_get(&rig.nl, rig.gpu, &info));
	EXPECT_EQ(AMDGPU_PMC_STATE_PAUSED, info.state);
	EXPECT_EQ(1, info.n_holders);
	EXPECT_STREQ("job 12", info.holder[0]);
	EXPECT_TRUE(client_stalls(c));

	ASSERT_EQ(0, gpu_resume(&rig.nl, rig.gpu, "job 12"));
	EXPECT_TRUE(client_wait_counts(c));
}

TEST_F(pause, holders_are_limited_and_force_ends_them_all)
{
	char name[16];

	COUNTING_CLIENT(c, 0, 0);
	for (int i = 0; i <= AMDGPU_PMC_MAX_HOLDERS; i++) {
		snprintf(name, sizeof(name), "job %d", i);
		EXPECT_EQ(i < AMDGPU_PMC_MAX_HOLDERS ? 0 : -ENOSPC, gpu_pause(&rig.nl, rig.gpu, name));
	}
	EXPECT_STRNE("", rig.nl.ack);
	EXPECT_EQ(0, gpu_pause(&rig.nl, rig.gpu, "job 0"));
	ASSERT_EQ(0, gpu_resume(&rig.nl, rig.gpu, NULL));
	EXPECT_TRUE(client_wait_counts(c));
}

TEST_F(pause, the_last_close_touches_nothing)
{
	COUNTING_CLIENT(c, 0, 0);
	uint64_t accesses;

	ASSERT_EQ(0, gpu_pause(&rig.nl, rig.gpu, "test"));
	accesses = rig_accesses(&rig);
	client_close(c);
	sleep_ms(200);
	EXPECT_STATE(PAUSED);
	EXPECT_EQ(accesses, rig_accesses(&rig));
}

TEST_HARNESS_MAIN
