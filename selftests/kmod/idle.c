// SPDX-License-Identifier: GPL-2.0
/* With no event open there is no register access, timer, thread or power reference. */
#include <glob.h>

#include "lib/fixture.h"

/* Longer than any of the module's periods that could have been left running. */
#define QUIET_MS	1300

/* Each GPU that is awake has one. */
static long keeper_threads(void)
{
	long threads = 0;
	char name[32];
	glob_t found;

	if (glob("/proc/[0-9]*/comm", 0, NULL, &found))
		return -1;
	for (size_t i = 0; i < found.gl_pathc; i++)
		threads += !file_read(name, sizeof(name), "%s", found.gl_pathv[i]) &&
			   !strncmp(name, "amdgpu_pmc/", strlen("amdgpu_pmc/"));
	globfree(&found);
	return threads;
}

static long power_references(void)
{
	return file_read_long(PCI_DIR "/%s/power/runtime_usage", rig.info->address);
}

RIG_FIXTURE(idle);

TEST_F(idle, nothing_runs_after_the_last_close)
{
	uint64_t accesses, wakeups;
	struct client *clients[5];
	struct gpu_info info;

	/* More than fit, so that the rotation is running too. */
	for (unsigned int i = 0; i < ARRAY_SIZE(clients); i++) {
		clients[i] = client_simple(&rig, i ? 0 : CLIENT_ON_REQUEST, i);
		ASSERT_NE(NULL, clients[i]);
	}
	EXPECT_EQ(1, keeper_threads());
	for (unsigned int i = 0; i < ARRAY_SIZE(clients); i++)
		client_close(clients[i]);
	EXPECT_STATE(IDLE);
	/* The keeper goes last, after the counters have been stopped. */
	ASSERT_TRUE(wait_until(!keeper_threads()));

	accesses = rig_accesses(&rig);
	wakeups = STAT(WAKEUPS);
	sleep_ms(QUIET_MS);
	EXPECT_EQ(0, gpu_get(&rig.nl, rig.gpu, &info));
	EXPECT_EQ(0, gpu_get_claims(&rig.nl, rig.gpu, NULL));
	EXPECT_EQ(accesses, rig_accesses(&rig));
	EXPECT_EQ(wakeups, STAT(WAKEUPS));
}

TEST_F(idle, pausing_an_idle_gpu_touches_nothing)
{
	uint64_t accesses = rig_accesses(&rig);

	EXPECT_EQ(0, gpu_pause(&rig.nl, rig.gpu, "test"));
	EXPECT_EQ(0, gpu_resume(&rig.nl, rig.gpu, "test"));
	EXPECT_STATE(IDLE);
	EXPECT_EQ(accesses, rig_accesses(&rig));
}

TEST_F(idle, the_counters_are_left_stopped_and_the_clock_as_found)
{
	uint32_t clock = board_control(rig.board, 0, BOARD_RLC_PERFMON_CLK_CNTL);

	COUNTING_CLIENT(c, 0, 0);
	client_close(c);
	EXPECT_STATE(IDLE);
	for (unsigned int xcc = 0; xcc < rig.info->xccs; xcc++) {
		EXPECT_NE(1, board_control(rig.board, xcc, BOARD_CP_PERFMON_CNTL) & 0xf);
		EXPECT_EQ(clock, board_control(rig.board, xcc, BOARD_RLC_PERFMON_CLK_CNTL));
	}
}

TEST_F(idle, the_power_reference_lasts_from_first_open_to_last_close)
{
	long references = power_references();

	if (references < 0)
		SKIP(return, "the kernel lacks CONFIG_PM_ADVANCED_DEBUG");
	COUNTING_CLIENT(first, 0, 0);
	COUNTING_CLIENT(second, CLIENT_ON_REQUEST, 1);
	client_close(first);
	EXPECT_EQ(references + 1, power_references());
	client_close(second);
	EXPECT_TRUE(wait_until(power_references() == references));
}

TEST_F(idle, a_direct_read_touches_only_its_own_counter)
{
	struct client *c = client_new(&rig, 0), *large = client_new(&rig, CLIENT_ON_REQUEST);
	/* Its two words, and those of the witness before and after. */
	const uint64_t most = 6;
	uint64_t reads = UINT64_MAX;

	ASSERT_EQ(0, client_add_sums(large, "TCC", 0, 4));
	ASSERT_EQ(0, client_start(large));
	ASSERT_EQ(0, client_add(c, ONE("TCC", plain(0), 3)));
	ASSERT_EQ(0, client_start(c));

	/* The worker reads too, now and then, so one try in which it did not is enough. */
	for (int i = 0; i < 20 && reads > most; i++) {
		reads = board_stat(rig.board, "counter_reads");
		ASSERT_EQ(0, client_read(c));
		ASSERT_EQ(0, group_read(&large->group));
		reads = board_stat(rig.board, "counter_reads") - reads;
	}
	EXPECT_GE(most, reads);
}

TEST_HARNESS_MAIN
