// SPDX-License-Identifier: GPL-2.0
/*
 * GFXOFF and the perfmon clock.  The board objects to any access while the core is off,
 * and every test here ends by waiting for it to go off again.
 */
#include <fcntl.h>

#include "fixture.h"

static int try_open(void)
{
	struct client *c = client_new(&rig, CLIENT_ON_REQUEST);
	int err = client_add(c, SUM("GL2C", plain(0)));

	client_close(c);
	free(c);
	return err;
}

PARTS_FIXTURE(hold);
PART(hold, navi21, "navi21");
PART(hold, navi31, "navi31");
PART(hold, strix_halo, "strix-halo");
PART(hold, navi48, "navi48");

TEST_F(hold, lasts_from_the_first_open_to_the_last_close_but_for_pauses)
{
	uint64_t sleeps = board_stat(rig.board, "sleeps");

	COUNTING_CLIENT(first, 0, 0);
	COUNTING_CLIENT(second, CLIENT_ON_REQUEST, 1);
	client_close(first);
	/* Three times as long as amdgpu waits before it allows GFXOFF. */
	sleep_ms(300);
	EXPECT_TRUE(client_wait_counts(second));
	EXPECT_EQ(sleeps, board_stat(rig.board, "sleeps"));
	EXPECT_EQ(0, board_stat(rig.board, "safe_mode"));

	ASSERT_EQ(0, gpu_pause(&rig.nl, rig.gpu, "test"));
	EXPECT_TRUE(wait_until(asleep()));
	EXPECT_TRUE(client_wait_stalls(second));
	ASSERT_EQ(0, gpu_resume(&rig.nl, rig.gpu, "test"));
	EXPECT_TRUE(client_wait_counts(second));
}

PARTS_FIXTURE(level);
PART(level, navi21, "navi21");
PART(level, navi31, "navi31");
PART(level, navi48, "navi48");

/* amdgpu stops gfx10's clock for a profile level, and the others' when the level ends. */
TEST_F(level, set_and_ended_during_a_count)
{
	static const char *const levels[] = { "profile_standard", "auto" };
	bool gfx10 = !strcmp(rig.info->arch, "gfx1030");

	COUNTING_CLIENT(c, CLIENT_ON_REQUEST, 0);
	for (unsigned int i = 0; i < ARRAY_SIZE(levels); i++) {
		ASSERT_EQ(0, set_level(levels[i]));
		board_work(rig.board, UNITS);
		ASSERT_EQ(0, client_read(c));
		EXPECT_TRUE(client_exact_or_marked(c, UNITS));
		EXPECT_EQ(gfx10 || i, !!c->lost);
		EXPECT_TRUE(client_wait_counts(c));
	}
	EXPECT_GAP(c, POWER);
}

TEST_F(level, is_left_as_it_was_found)
{
	bool found;

	ASSERT_EQ(0, set_level("profile_standard"));
	found = clock_on();
	COUNTING_CLIENT(c, 0, 0);
	client_close(c);
	EXPECT_STATE(IDLE);

	sleep_ms(300);
	EXPECT_FALSE(asleep());
	EXPECT_EQ(found, clock_on());
	EXPECT_EQ(1, board_stat(rig.board, "safe_mode"));
	EXPECT_EQ(strcmp(rig.info->arch, "gfx1030") ? 0x1fffe : 0,
		  board_control(rig.board, 0, BOARD_SQ_PERFCOUNTER_CTRL2));
}

/* GFXOFF would put the clock back too, so amdgpu's debugfs file holds that off here. */
TEST_F(level, without_one_the_clock_is_put_back)
{
	int fd = amdgpu_debugfs_open(rig.info->address, "amdgpu_gfxoff", O_WRONLY);
	bool found = clock_on();

	ASSERT_EQ(4, write(fd, &(uint32_t){ 0 }, 4));
	COUNTING_CLIENT(c, 0, 0);
	client_close(c);
	EXPECT_STATE(IDLE);
	EXPECT_EQ(found, clock_on());
	ASSERT_EQ(4, write(fd, &(uint32_t){ 1 }, 4));
}

PARTS_FIXTURE(gfx10);
PART(gfx10, navi21, "navi21");

TEST_F(gfx10, the_clocks_sense_is_found)
{
	for (int sense = 0; sense < 2; sense++) {
		board_set(rig.board, "clock_sense", sense);
		board_set(rig.board, "idle_clocks", 1);
		ASSERT_EQ(0, module_reload(&rig, ""));
		COUNTING_CLIENT(c, 0, 0);
		client_close(c);
	}
}

PARTS_FIXTURE(refusal);
PART(refusal, navi31, "navi31");

/* Returns how often the log gave @reason. */
static unsigned int refused_for(const char *name, const char *reason)
{
	int log = kmsg_open(), err;

	board_set(rig.board, "idle_clocks", 1);
	board_set(rig.board, name, 0);
	err = module_reload(&rig, "") ?: try_open();
	board_set(rig.board, name, 1);
	if (err != -EREMOTEIO || module_reload(&rig, ""))
		return 0;
	return kmsg_count(log, "amdgpu_pmc", reason);
}

TEST_F(refusal, a_core_that_does_not_wake)
{
	uint64_t accesses = rig_accesses(&rig);

	EXPECT_EQ(1, refused_for("wakes", "GFXOFF"));
	EXPECT_EQ(accesses, rig_accesses(&rig));
	COUNTING_CLIENT(c, 0, 0);
}

TEST_F(refusal, an_rlc_that_does_not_enter_safe_mode)
{
	EXPECT_EQ(1, refused_for("safe_mode", "safe mode"));
}

TEST_F(refusal, a_clock_that_is_not_enough_without_a_profile_level)
{
	EXPECT_EQ(1, refused_for("clock_enough", "profile_standard"));

	board_set(rig.board, "clock_enough", 0);
	ASSERT_EQ(0, set_level("profile_standard"));
	COUNTING_CLIENT(c, 0, 0);
}

PARTS_FIXTURE(suspend);
PART(suspend, strix_halo, "strix-halo");

/* This level of the kernel's test calls the notifiers, waits, and suspends no device. */
#define NOTIFIERS_ONLY	"freezer"

TEST_F(suspend, the_hold_ends_before_a_suspend)
{
	uint64_t sleeps = board_stat(rig.board, "sleeps");
	int err;

	if (!file_exists("/sys/power/pm_test"))
		SKIP(return, "the kernel lacks CONFIG_PM_DEBUG");
	COUNTING_CLIENT(c, CLIENT_ON_REQUEST, 0);
	wait_until((err = system_suspend(NOTIFIERS_ONLY)) ||
		   board_stat(rig.board, "sleeps") > sleeps);
	ASSERT_EQ(0, err);

	EXPECT_LT(sleeps, board_stat(rig.board, "sleeps"));
	EXPECT_TRUE(client_wait_counts(c));
	EXPECT_GAP(c, SUSPEND);
}

/*
 * No process runs during a suspend, so the clock has to stay as the module left it.
 * amdgpu's debugfs file keeps GFXOFF from changing it, and the wait for another
 * profiler to return keeps the module from setting it again.
 */
TEST_F(suspend, the_clock_is_put_back_before_a_suspend)
{
	int fd = amdgpu_debugfs_open(rig.info->address, "amdgpu_gfxoff", O_WRONLY);

	if (!file_exists("/sys/power/pm_test"))
		SKIP(return, "the kernel lacks CONFIG_PM_DEBUG");
	ASSERT_FALSE(clock_on());
	ASSERT_EQ(0, file_write("600000", PARAMETER_DIR "/foreign_quiet_ms"));
	COUNTING_CLIENT(c, CLIENT_ON_REQUEST, 0);
	board_rival_start(rig.board, "GL2C", plain(1));
	EXPECT_STATE(FOREIGN);
	board_rival_stop(rig.board);
	EXPECT_TRUE(clock_on());

	ASSERT_EQ(4, write(fd, &(uint32_t){ 0 }, 4));
	EXPECT_EQ(0, system_suspend(NOTIFIERS_ONLY));
	EXPECT_FALSE(clock_on());
	ASSERT_EQ(4, write(fd, &(uint32_t){ 1 }, 4));
}

TEST_HARNESS_MAIN
