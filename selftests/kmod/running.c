// SPDX-License-Identifier: GPL-2.0
/*
 * Uncovered time is missing from time_running.  The module writes a field that
 * perf's core owns, so this runs on every kernel.  A pause makes the gaps.
 */
#include <sys/mman.h>
#include <sys/syscall.h>

#include "lib/fixture.h"

#define UNITS	5
#define GAP_MS	100

static int pause_gpu(void)
{
	return gpu_pause(&rig.nl, rig.gpu, "test");
}

static int resume_gpu(void)
{
	return gpu_resume(&rig.nl, rig.gpu, "test");
}

RIG_FIXTURE(running);

TEST_F(running, equals_enabled_when_nothing_intervenes)
{
	COUNTING_CLIENT(c, 0, 0);

	/* Long enough for the module's own periodic checks. */
	sleep_ms(1200);
	ASSERT_EQ(0, client_stop(c));
	EXPECT_LT(NSEC_PER_SEC, c->group.enabled);
	EXPECT_EQ(c->group.enabled, c->group.running);
}

TEST_F(running, is_zero_when_nothing_was_covered)
{
	struct client *c;

	ASSERT_EQ(0, pause_gpu());
	c = client_simple(&rig, 0, 0);
	ASSERT_NE(NULL, c);
	for (int i = 0; i < 3; i++) {
		EXPECT_TRUE(client_stalls(c));
		ASSERT_EQ(0, client_stop(c));
		EXPECT_EQ(0, c->group.running);
		ASSERT_EQ(0, client_start(c));
	}
}

TEST_F(running, stands_still_through_a_gap)
{
	COUNTING_CLIENT(c, 0, 0);

	ASSERT_EQ(0, pause_gpu());
	for (int i = 0; i < 20; i++)
		ASSERT_TRUE(client_stalls(c));
}

/* perf's clock is not CLOCK_MONOTONIC, and the two may drift. */
static uint64_t nearly(uint64_t ns)
{
	return ns - ns / 50;
}

TEST_F(running, lacks_the_gap_and_keeps_the_rest)
{
	COUNTING_CLIENT(c, 0, 0);
	uint64_t start = now_ns(), pausing, paused, resuming, resumed, end;

	board_work(rig.board, UNITS);
	sleep_ms(GAP_MS);
	pausing = now_ns();
	ASSERT_EQ(0, pause_gpu());
	paused = now_ns();
	board_work(rig.board, 100);
	sleep_ms(GAP_MS);
	resuming = now_ns();
	ASSERT_EQ(0, resume_gpu());
	EXPECT_STATE(COUNTING);
	resumed = now_ns();
	board_work(rig.board, UNITS);
	sleep_ms(GAP_MS);
	end = now_ns();

	ASSERT_EQ(0, client_stop(c));
	EXPECT_TRUE(client_rose(c, 2 * UNITS));
	EXPECT_LE(nearly(resuming - paused), c->lost);
	EXPECT_LE(nearly(pausing - start + end - resumed), c->covered);
}

TEST_F(running, a_gap_while_disabled_costs_nothing)
{
	COUNTING_CLIENT(c, 0, 0);

	ASSERT_EQ(0, client_stop(c));
	ASSERT_EQ(0, pause_gpu());
	sleep_ms(GAP_MS);
	ASSERT_EQ(0, resume_gpu());
	EXPECT_STATE(COUNTING);
	ASSERT_EQ(0, client_start(c));
	board_work(rig.board, UNITS);
	ASSERT_EQ(0, client_stop(c));
	EXPECT_TRUE(client_exact(c, UNITS));
}

TEST_F(running, a_gap_survives_rescheduling_by_other_events)
{
	COUNTING_CLIENT(c, 0, 0);
	COUNTING_CLIENT(other, 0, 0);

	ASSERT_EQ(0, pause_gpu());
	ASSERT_EQ(0, client_read(c));
	for (int i = 0; i < 10; i++) {
		ASSERT_EQ(0, client_stop(other));
		ASSERT_EQ(0, client_start(other));
	}
	ASSERT_EQ(0, client_read(c));
	EXPECT_EQ(0, c->covered);
}

struct single {
	uint64_t value, enabled, running;
};

static int open_single(const struct event *what, int leader)
{
	struct event event = *what;

	event.attr.read_format = PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING;
	return event_open(&event, leader);
}

TEST_F(running, each_member_that_is_read_alone_shows_the_gap)
{
	struct single before, after;
	struct event event;
	int fds[3];

	ASSERT_EQ(0, event_parse(&event, "%s/event=3,inst=1/", rig_pmu(&rig, "TCC")));
	for (int i = 0; i < 3; i++) {
		fds[i] = open_single(&event, i == 2 ? fds[1] : -1);
		ASSERT_LE(0, fds[i]);
	}
	ASSERT_EQ(0, pause_gpu());
	for (int i = 0; i < 3; i++) {
		ASSERT_EQ(sizeof(before), read(fds[i], &before, sizeof(before)));
		sleep_ms(10);
		ASSERT_EQ(sizeof(after), read(fds[i], &after, sizeof(after)));
		EXPECT_LT(before.enabled, after.enabled);
		EXPECT_EQ(before.running, after.running);
	}
}

TEST_F(running, other_events_keep_their_own_time)
{
	struct event clock = event_software(rig_pmu(&rig, "PMC"), PERF_COUNT_SW_CPU_CLOCK);
	int fd = open_single(&clock, -1);
	struct single times;

	COUNTING_CLIENT(c, 0, 0);
	ASSERT_EQ(0, pause_gpu());
	EXPECT_TRUE(client_stalls(c));
	ASSERT_EQ(sizeof(times), read(fd, &times, sizeof(times)));
	EXPECT_EQ(times.enabled, times.running);
}

/* A task's pinned event makes perf take every CPU event off and on at each of its switches. */
TEST_F(running, is_whole_across_context_switches)
{
	struct event event = event_software(rig_pmu(&rig, "PMC"), PERF_COUNT_SW_TASK_CLOCK);

	COUNTING_CLIENT(c, 0, 0);
	event.attr.pinned = 1;
	ASSERT_EQ(0, cpu_pin(event.cpu));
	ASSERT_LE(0, syscall(SYS_perf_event_open, &event.attr, 0, -1, -1, 0));
	for (int i = 0; i < 20; i++) {
		board_work(rig.board, 1);
		sleep_ms(1);
	}
	ASSERT_EQ(0, client_stop(c));
	EXPECT_TRUE(client_exact(c, 20));
}

TEST_HARNESS_MAIN
