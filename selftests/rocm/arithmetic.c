// SPDX-License-Identifier: GPL-2.0
/* The arithmetic of per-kernel runs: which dispatches are chosen, and their cycles. */
#include "dispatch/choice.h"
#include "dispatch/cycles.h"
#include "plan/timed.h"

/* After those, since it defines some of the same macros unless they are there. */
#include <kselftest_harness.h>

/* Plays the hook for 20 dispatches of one kernel.  Returns a bit for each that is chosen. */
static unsigned int play(const struct dispatch_choice *choice, const struct filter *filter,
			 unsigned int *requests)
{
	struct kernel kernel = { .name = "copy(int*)", .full_name = "copy(int*) [clone .kd]" };
	struct hook_interest interest = { .end_index = ~0ULL };
	unsigned int chosen = 0;

	*requests = 0;
	for (__u64 i = 0; i < 20; i++) {
		struct hook_dispatch dispatch = { .index = i, .iteration = i + 1 };

		if (i < interest.first_index || i >= interest.end_index ||
		    i + 1 < interest.first_iteration)
			continue;
		++*requests;
		chosen |= choice_admits(choice, filter, &kernel, &dispatch, &interest) << i;
	}
	return chosen;
}

TEST(only_the_first_and_the_chosen_take_a_request)
{
	struct filter_span spans[] = { { 9, 10 }, { 3, 4 } };
	const char *word = "scale";
	const struct {
		struct dispatch_choice choice;
		struct filter filter;
		unsigned int chosen;
	} cases[] = {
		{ .chosen = 0xfffff },
		{ .choice = { .skip = 4 }, .chosen = 0xffff0 },
		{ .choice = { .count = 3 }, .chosen = 0x7 },
		{ .choice = { .skip = 4, .count = 2 }, .chosen = 0x30 },
		{ .filter = { .has_range = true, .range_begin = 8, .range_end = 12 },
		  .chosen = 0xf00 },
		{ .filter = { .iterations = spans, .n_iterations = 2 }, .chosen = 0x30c },
		{ .choice = { .skip = 3, .count = 6 },
		  .filter = { .iterations = spans, .n_iterations = 2 }, .chosen = 0x108 },
		{ .filter = { .kernels = &word, .n_kernels = 1 } },
	};

	for (unsigned int i = 0; i < ARRAY_SIZE(cases); i++) {
		unsigned int requests, chosen = play(&cases[i].choice, &cases[i].filter, &requests);

		EXPECT_EQ(cases[i].chosen, chosen);
		EXPECT_EQ((unsigned int)__builtin_popcount(cases[i].chosen | 1), requests);
	}
}

enum { CLOCK, ACTIVE, WAITS, WORK, TIMER, KINDS };

/* A dispatch of 10 us between samples 1 ms apart, on 8 XCCs whose top rate is 2 GHz. */
static struct reading fit(__u64 counts[KINDS], unsigned int first, unsigned int end)
{
	static const struct pmc_event_desc descs[KINDS] = {
		{ .name = "TCC_CYCLE" }, { .name = "GRBM_GUI_ACTIVE" },
		{ .name = "CPC_CPC_STAT_IDLE" }, { .name = "SQ_BUSY_CYCLES" },
		{ .name = "TIMER_CLOCK" },
	};
	struct plan_event events[KINDS];
	struct plan_pass pass = { .events = events + first, .n_events = end - first };
	struct reading reading = { .counts = counts + first, .covered = 1000000, .seconds = 10e-6 };

	for (unsigned int i = first; i < end; i++) {
		events[i] = (struct plan_event){ .reads = 8, .flags = timed_flag(&descs[i]) };
		pass.flags |= events[i].flags;
	}
	cycles_fit(&(struct cycles){ }, &pass, 2e9, &reading);
	return reading;
}

TEST(clocks_that_run_throughout_are_cut_at_their_own_rate)
{
	__u64 counts[KINDS] = { 8 * 1500000, 8 * 1500000, 1000000, 123456789, 100000 };

	EXPECT_EQ((__u32)MARK_ESTIMATE, fit(counts, CLOCK, KINDS).marks.flags);
	EXPECT_EQ(8 * 15000U, counts[CLOCK]);
	EXPECT_EQ(8 * 15000U, counts[ACTIVE]);
	EXPECT_EQ(10000U, counts[WAITS]);
	EXPECT_EQ(123456789U, counts[WORK]);
	EXPECT_EQ(1000U, counts[TIMER]);
}

TEST(activity_that_pauses_between_dispatches_is_kept)
{
	__u64 counts[KINDS] = { 8 * 1500000, 8 * 12000, 700 };

	fit(counts, CLOCK, KINDS);
	EXPECT_EQ(8 * 12000U, counts[ACTIVE]);
	EXPECT_EQ(700U, counts[WAITS]);
}

TEST(activity_gives_the_rate_where_no_clock_is_counted)
{
	__u64 counts[KINDS] = { 0, 8 * 1500000 };

	fit(counts, ACTIVE, KINDS);
	EXPECT_EQ(8 * 15000U, counts[ACTIVE]);
}

TEST(a_clock_that_stands_still_when_idle_is_only_bounded)
{
	__u64 counts[KINDS] = { 8 * 50000, 8 * 18000 };

	fit(counts, CLOCK, KINDS);
	EXPECT_EQ(8 * 20000U, counts[CLOCK]);
	EXPECT_EQ(8 * 18000U, counts[ACTIVE]);
}

TEST(a_pass_with_no_clock_is_exact)
{
	__u64 counts[KINDS] = { };

	EXPECT_EQ(0U, fit(counts, WORK, TIMER).marks.flags);
}

TEST_HARNESS_MAIN
