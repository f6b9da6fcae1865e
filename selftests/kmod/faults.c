// SPDX-License-Identifier: GPL-2.0
/* Impossible reads, CPUs that go offline and clients that are killed. */
#include <signal.h>

#include "lib/fixture.h"

#define UNITS	5

RIG_FIXTURE_BOTH_WAYS(fault);

TEST_F(fault, all_ones_are_never_counted)
{
	COUNTING_CLIENT(c, variant->flags, 0);
	uint64_t faults = STAT(FAULTS), found = STAT(FOREIGN);

	board_set(rig.board, "all_ones", 1);
	board_work(rig.board, UNITS);
	ASSERT_EQ(0, client_read(c));
	EXPECT_TRUE(client_rose(c, 0));
	EXPECT_NE(0, c->lost);
	EXPECT_STATE(FAULT);
	EXPECT_TRUE(client_stalls(c));
	EXPECT_GAP(c, FAULT);
	EXPECT_LT(faults, STAT(FAULTS));
	EXPECT_EQ(found, STAT(FOREIGN));

	board_set(rig.board, "all_ones", 0);
	EXPECT_TRUE(client_wait_counts(c));
}

TEST_F(fault, a_group_opened_on_a_dead_gpu_counts_when_it_returns)
{
	struct client *c;

	board_set(rig.board, "all_ones", 1);
	c = client_simple(&rig, variant->flags, 0);
	ASSERT_NE(NULL, c);
	EXPECT_TRUE(client_stalls(c));
	board_set(rig.board, "all_ones", 0);
	EXPECT_TRUE(client_wait_counts(c));
}

TEST_F(fault, a_glitch_in_a_read_is_exact_or_marked)
{
	COUNTING_CLIENT(c, variant->flags, 0);

	/* LO alone, then LO and HI, and so on into the next counter. */
	for (int glitches = 1; glitches <= 3; glitches++) {
		board_work(rig.board, UNITS);
		board_set(rig.board, "glitches", glitches);
		ASSERT_EQ(0, client_read(c));
		EXPECT_TRUE(client_exact_or_marked(c, UNITS));
		board_set(rig.board, "glitches", 0);
		EXPECT_TRUE(client_wait_counts(c));
	}
}

/* With a HI of 0, or of all ones, the value would be taken for a saturated counter's anyway. */
TEST_F(fault, a_glitch_in_the_low_word_of_a_large_count_is_exact_or_marked)
{
	struct client *c = client_new(&rig, variant->flags);

	/* An event with no name has no bound per cycle, so its HI is always read. */
	ASSERT_EQ(0, client_add(c, ONE("TCC", 1000, 0)));
	ASSERT_EQ(0, client_start(c));
	ASSERT_TRUE(client_wait_counts(c));
	board_leap(rig.board, 2ull << 32);
	ASSERT_TRUE(client_counts(c));

	board_work(rig.board, UNITS);
	board_set(rig.board, "glitches", 1);
	ASSERT_EQ(0, client_read(c));
	EXPECT_TRUE(client_exact_or_marked(c, UNITS));
	EXPECT_TRUE(client_wait_counts(c));
}

TEST_F(fault, a_glitch_in_a_baseline_is_exact_or_marked)
{
	COUNTING_CLIENT(first, 0, 0);
	struct client *c = client_new(&rig, variant->flags);

	ASSERT_EQ(0, client_add(c, ONE("TCC", plain(0), 0)));
	board_set(rig.board, "glitches", 2);
	ASSERT_EQ(0, client_start(c));
	board_work(rig.board, UNITS);
	ASSERT_EQ(0, client_stop(c));
	EXPECT_TRUE(client_exact_or_marked(c, UNITS));
}

TEST_F(fault, a_counter_that_runs_backwards_is_not_a_huge_count)
{
	struct client *c = client_new(&rig, variant->flags);

	ASSERT_EQ(0, client_add(c, ONE("TCC", 1000, 0)));
	ASSERT_EQ(0, file_write("200", PARAMETER_DIR "/foreign_quiet_ms"));
	ASSERT_EQ(0, client_start(c));
	ASSERT_TRUE(client_counts(c));
	board_leap(rig.board, (1ull << 48) - 1);
	ASSERT_EQ(0, client_read(c));
	EXPECT_TRUE(client_rose(c, 0));
	EXPECT_NE(0, c->lost);
}

RIG_FIXTURE_BOTH_WAYS(cpu);

static long home_cpu(const char *block)
{
	return file_read_long(PMU_DIR "/%s/cpumask", rig_pmu(&rig, block));
}

TEST_F(cpu, events_follow_when_their_cpu_goes_offline)
{
	struct gpu_info info;
	struct loop busy;
	uint64_t units;
	long home;

	if (cpu_count() == 1)
		SKIP(return, "the guest has one CPU");
	/* x86 keeps CPU 0 online. */
	ASSERT_EQ(0, module_reload(&rig, "cpu=1"));
	home = home_cpu("PMC");
	ASSERT_EQ(1, home);
	COUNTING_CLIENT(c, variant->flags, 0);

	busy_start(&busy, rig.board);
	ASSERT_EQ(0, cpu_set_online(home, false));
	units = loop_stop(&busy);
	ASSERT_EQ(0, client_read(c));
	EXPECT_TRUE(client_exact_or_marked(c, units));
	EXPECT_TRUE(client_wait_counts(c));

	ASSERT_EQ(0, gpu_get(&rig.nl, rig.gpu, &info));
	EXPECT_NE(home, info.pmu_cpu);
	EXPECT_EQ(info.pmu_cpu, home_cpu("PMC"));
	EXPECT_EQ(info.pmu_cpu, home_cpu("SQ"));
	COUNTING_CLIENT(later, variant->flags, 0);

	ASSERT_EQ(0, cpu_set_online(home, true));
	EXPECT_TRUE(client_counts(c));
}

TEST_F(cpu, an_event_opened_on_any_cpu_joins_the_group)
{
	struct client *c = client_new(&rig, variant->flags);
	struct event event;

	ASSERT_EQ(0, event_parse(&event, "%s/event=%u,on_request=%u/", rig_pmu(&rig, "TCC"),
				 plain(0), variant->flags & CLIENT_ON_REQUEST));
	for (event.cpu = 0; event.cpu < cpu_count(); event.cpu++) {
		/* The same event through a second CPU would be refused. */
		event.attr.config1 = AMDGPU_PMC_FIELD(INST, event.cpu);
		ASSERT_EQ(0, group_add_event(&c->group, &event));
		c->event[event.cpu] = ONE("TCC", plain(0), event.cpu);
	}
	ASSERT_EQ(0, client_start(c));
	EXPECT_TRUE(client_counts(c));
}

RIG_FIXTURE_BOTH_WAYS(kill);

static void __attribute__((noreturn)) churn(unsigned int flags)
{
	struct client *c = client_new(&rig, flags);

	if (genl_open(&rig.nl))
		_exit(1);
	for (;;) {
		if (client_add_sums(c, "SQ", 0, 2) || client_add(c, ONE("TCC", plain(1), 0)) ||
		    client_start(c) || client_read(c) || client_stop(c))
			_exit(1);
		client_close(c);
	}
}

TEST_F(kill, a_client_killed_at_any_point_leaves_nothing_behind)
{
	static struct claim claims[AMDGPU_PMC_MAX_CLAIMS];
	int status;

	COUNTING_CLIENT(survivor, CLIENT_PINNED, 0);
	for (int i = 0; i < 16; i++) {
		uint64_t accesses = rig_accesses(&rig) + i * i * rig.info->xccs;
		pid_t pid = fork();

		ASSERT_LE(0, pid);
		if (!pid)
			churn(variant->flags | (i % 2 ? CLIENT_PINNED : 0));
		/* The board's count of accesses tells how far it has come, at any speed. */
		while (rig_accesses(&rig) < accesses)
			usleep(100);
		kill(pid, SIGKILL);
		ASSERT_EQ(pid, waitpid(pid, &status, 0));
		EXPECT_TRUE(WIFSIGNALED(status));

		EXPECT_EQ(1, gpu_get_claims(&rig.nl, rig.gpu, claims));
		EXPECT_TRUE(client_wait_counts(survivor));
	}
}

TEST_HARNESS_MAIN
