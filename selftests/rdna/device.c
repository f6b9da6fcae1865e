// SPDX-License-Identifier: GPL-2.0
/*
 * A reset, a suspend and an unbind during a count.  The board objects to any access while
 * the core is off or halted, and every test ends by waiting for it to go off again.
 */
#include "fixture.h"

/* Counting resumes, under a hold that lasts until the close and no longer. */
static void expect_recovery(struct __test_metadata *_metadata, struct client *c)
{
	uint64_t sleeps;

	ASSERT_EQ(0, client_read(c));
	EXPECT_LT(0, c->lost);
	EXPECT_TRUE(client_wait_counts(c));

	/* Three times as long as amdgpu waits before it allows GFXOFF. */
	sleeps = board_stat(rig.board, "sleeps");
	sleep_ms(300);
	EXPECT_EQ(sleeps, board_stat(rig.board, "sleeps"));
	EXPECT_TRUE(clock_on());
	EXPECT_TRUE(client_counts(c));

	client_close(c);
	EXPECT_TRUE(wait_until(asleep()));
}

PARTS_FIXTURE(reset);
PART(reset, navi21, "navi21");
PART(reset, navi31, "navi31");
PART(reset, strix_halo, "strix-halo");
PART(reset, navi48, "navi48");

static void read_step(void *client)
{
	client_read(client);
}

TEST_F(reset, keeps_the_hold_and_gets_the_clock_back)
{
	uint64_t resets = board_stat(rig.board, "resets");
	struct loop reader = { .step = read_step, .cpu = -1, .rest_us = 5000 };

	COUNTING_CLIENT(c, CLIENT_ON_REQUEST, 0);
	COUNTING_CLIENT(eager, 0, 0);
	reader.arg = eager;
	loop_start(&reader);
	ASSERT_EQ(0, amdgpu_reset(rig.info->address));
	loop_stop(&reader);
	client_close(eager);

	EXPECT_LT(resets, board_stat(rig.board, "resets"));
	expect_recovery(_metadata, c);
}

struct closer {
	struct client *client;
	uint64_t resets;
};

static void close_once_reset(void *arg)
{
	struct closer *closer = arg;

	if (closer->client->group.n && board_stat(rig.board, "resets") > closer->resets)
		client_close(closer->client);
}

TEST_F(reset, a_last_close_in_the_middle_ends_the_hold)
{
	struct closer closer = { .resets = board_stat(rig.board, "resets") };
	struct loop loop = { .step = close_once_reset, .arg = &closer, .cpu = -1, .rest_us = 5000 };

	/* The same report comes with no module loaded; see safety.rst. */
	if (file_exists("/proc/lockdep"))
		SKIP(return, "lockdep reports amdgpu's own GFXOFF work during a reset");
	COUNTING_CLIENT(c, 0, 0);
	closer.client = c;
	loop_start(&loop);
	ASSERT_EQ(0, amdgpu_reset(rig.info->address));
	EXPECT_TRUE(wait_until(!c->group.n));
	loop_stop(&loop);

	EXPECT_STATE(IDLE);
	EXPECT_TRUE(wait_until(asleep()));
}

PARTS_FIXTURE(suspend);
PART(suspend, navi21, "navi21");
PART(suspend, navi31, "navi31");

/* This level of the kernel's test powers the devices down, and needs nothing to wake it. */
TEST_F(suspend, the_hold_and_the_clock_are_taken_again)
{
	uint64_t suspends = board_stat(rig.board, "suspends");

	if (!file_exists("/sys/power/pm_test"))
		SKIP(return, "the kernel lacks CONFIG_PM_DEBUG");
	COUNTING_CLIENT(c, CLIENT_ON_REQUEST, 0);
	ASSERT_EQ(0, system_suspend("platform"));
	EXPECT_LT(suspends, board_stat(rig.board, "suspends"));
	expect_recovery(_metadata, c);
}

PARTS_FIXTURE(unbind);
PART(unbind, navi21, "navi21");
PART(unbind, navi31, "navi31");

TEST_F(unbind, leaves_the_core_as_found_and_takes_a_new_hold)
{
	uint32_t ctrl2 = board_control(rig.board, 0, BOARD_SQ_PERFCOUNTER_CTRL2);
	uint64_t accesses;

	/* Under this sense gfx10's clock is stopped at rest, so the module has to change it. */
	board_set(rig.board, "clock_sense", 0);
	board_set(rig.board, "idle_clocks", 1);
	ASSERT_EQ(0, module_reload(&rig, ""));
	COUNTING_CLIENT(c, CLIENT_ON_REQUEST, 0);
	ASSERT_EQ(0, amdgpu_unbind(rig.info->address));
	EXPECT_STATE(UNBOUND);
	EXPECT_EQ(0, board_control(rig.board, 0, BOARD_CP_PERFMON_CNTL));
	EXPECT_EQ(ctrl2, board_control(rig.board, 0, BOARD_SQ_PERFCOUNTER_CTRL2));
	/* From gfx11 on, amdgpu starts the clock itself when it ends clock gating. */
	EXPECT_FALSE(!strcmp(rig.info->arch, "gfx1030") && clock_on());

	accesses = rig_accesses(&rig);
	ASSERT_EQ(0, client_read(c));
	EXPECT_TRUE(client_stalls(c));
	EXPECT_GAP(c, UNBOUND);
	EXPECT_EQ(accesses, rig_accesses(&rig));

	ASSERT_EQ(0, amdgpu_bind(rig.info->address));
	expect_recovery(_metadata, c);

	/* Later tests have the usual sense. */
	ASSERT_EQ(0, module_reload(&rig, ""));
}

TEST_HARNESS_MAIN
