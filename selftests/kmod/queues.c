// SPDX-License-Identifier: GPL-2.0
/* Per-wave events count the waves of every KFD queue, with no help from the program. */
#include "lib/fixture.h"
#include "lib/program.h"

#define SQ_WAVES	4

#define PROGRAM(p, partition, queues)	\
	struct program p;		\
	ASSERT_EQ(0, program_start(&p, rig.info->address, partition, queues))

#define WAVES_CLIENT(c, flags)						\
	struct client *c = client_new(&rig, flags);			\
	ASSERT_EQ(0, client_add(c, SUM("SQ", SQ_WAVES)));		\
	ASSERT_EQ(0, client_start(c))

/* Runs a dispatch on each of the program's queues.  No time may be lost since the last read. */
#define EXPECT_COUNTED(c, p, queues) do {				\
	ASSERT_EQ(0, program_do(&(p), PROGRAM_DISPATCH));		\
	ASSERT_EQ(0, client_read(c));					\
	EXPECT_EQ((queues) * PROGRAM_WAVES, (c)->rise[0]);		\
	EXPECT_GE(0, (c)->lost);					\
} while (0)

static uint64_t preemptions(void)
{
	return board_stat(rig.board, "preemptions");
}

/* Waits until the client loses no more time. */
static bool recovers(struct client *c)
{
	return wait_until(!client_read(c) && c->covered && c->lost <= 0);
}

/* Whether the program's queues have the bit, as another profiler finds with no event open. */
static bool rival_sees(struct program *p)
{
	uint64_t waves;

	board_rival_start(rig.board, "SQ", SQ_WAVES);
	program_do(p, PROGRAM_DISPATCH);
	waves = board_rival_read(rig.board).total;
	board_rival_stop(rig.board);
	gpu_resume(&rig.nl, rig.gpu, NULL);
	return waves;
}

RIG_FIXTURE_BOTH_WAYS(waves);

TEST_F(waves, of_old_and_new_queues_count_after_one_preemption)
{
	struct client *c = client_new(&rig, variant->flags);
	uint64_t on_board, in_module;

	PROGRAM(p, 0, 3);
	on_board = preemptions();
	in_module = STAT(PREEMPTIONS);
	ASSERT_EQ(0, client_add(c, SUM("SQ", SQ_WAVES)));
	ASSERT_EQ(0, client_add(c, SUM("TA", plain(0))));
	ASSERT_EQ(0, client_start(c));
	WAVES_CLIENT(second, variant->flags);
	if (getenv("NO_SCHEDULER")) {
		EXPECT_EQ(3, STAT(PREEMPTIONS) - in_module);
	} else {
		EXPECT_EQ(1, STAT(PREEMPTIONS) - in_module);
		EXPECT_EQ(1, preemptions() - on_board);
	}

	ASSERT_EQ(0, client_read(c));
	EXPECT_COUNTED(c, p, 3);
	client_close(second);
	ASSERT_EQ(0, program_do(&p, PROGRAM_ADD_QUEUE));
	EXPECT_COUNTED(c, p, 4);
	program_kill(&p);
}

RIG_FIXTURE(queues);

TEST_F(queues, count_from_the_first_instant_until_kfd_is_put_back)
{
	PROGRAM(old, 0, 1);
	ASSERT_EQ(0, program_do(&old, PROGRAM_END_FIRST_THREAD));
	EXPECT_FALSE(rival_sees(&old));

	WAVES_CLIENT(c, 0);
	EXPECT_COUNTED(c, old, 1);
	PROGRAM(new, 0, 2);
	EXPECT_COUNTED(c, new, 2);
	EXPECT_EQ(0, group_lost(&c->group));
	program_kill(&old);

	/* An event that needs no bit keeps the GPU awake, and does not keep KFD wrapped. */
	struct client *clock = client_new(&rig, 0);

	ASSERT_EQ(0, client_add(clock, SUM("GRBM", 0)));
	client_close(c);
	ASSERT_EQ(0, program_do(&new, PROGRAM_REMOVE_QUEUE));
	ASSERT_EQ(0, program_do(&new, PROGRAM_REMOVE_QUEUE));
	ASSERT_EQ(0, program_do(&new, PROGRAM_ADD_QUEUE));
	client_close(clock);
	EXPECT_FALSE(rival_sees(&new));
	program_kill(&new);
}

TEST_F(queues, that_cleared_their_bit_get_it_back)
{
	PROGRAM(p, 0, 1);
	WAVES_CLIENT(c, CLIENT_ON_REQUEST);

	/* As when rocprof has come and gone.  The descriptor still shows the bit. */
	ASSERT_EQ(0, gpu_pause(&rig.nl, rig.gpu, "test"));
	ASSERT_EQ(0, program_do(&p, PROGRAM_CLEAR_PERFCOUNT));
	ASSERT_EQ(0, gpu_resume(&rig.nl, rig.gpu, "test"));
	ASSERT_TRUE(recovers(c));
	EXPECT_COUNTED(c, p, 1);

	/* Unannounced, it shows once the queue has been saved.  That time is lost. */
	if (!getenv("NO_SCHEDULER")) {
		ASSERT_EQ(0, program_do(&p, PROGRAM_CLEAR_PERFCOUNT));
		c->gaps = 0;
		ASSERT_EQ(0, program_do(&p, PROGRAM_ADD_QUEUE));
		ASSERT_TRUE(wait_until(!client_read(c) && c->gaps));
		EXPECT_GAP(c, QUEUES);
		ASSERT_TRUE(recovers(c));
		EXPECT_COUNTED(c, p, 2);
	}
	program_kill(&p);
}

TEST_F(queues, out_of_reach_are_a_gap_for_per_wave_events_alone)
{
	int err;

	PROGRAM(p, 0, 1);
	err = program_do(&p, PROGRAM_STALL);
	if (err == -EOPNOTSUPP) {
		program_kill(&p);
		SKIP(return, "the kernel lacks CONFIG_USERFAULTFD");
	}
	ASSERT_EQ(0, err);

	WAVES_CLIENT(direct, 0);
	WAVES_CLIENT(sampled, CLIENT_ON_REQUEST);
	COUNTING_CLIENT(l2, 0, 0);

	/* perf shows the leader's times for both, so the L2's event has to wait too. */
	struct client *mixed = client_new(&rig, 0);

	ASSERT_EQ(0, client_add(mixed, ONE("TCC", plain(0), 0)));
	ASSERT_EQ(0, client_add(mixed, SUM("SQ", SQ_WAVES)));
	ASSERT_EQ(0, client_start(mixed));
	EXPECT_TRUE(client_stalls(mixed));

	EXPECT_TRUE(client_stalls(direct));
	EXPECT_TRUE(client_stalls(sampled));
	EXPECT_GAP(sampled, QUEUES);
	EXPECT_EQ(0, direct->group.running);

	ASSERT_EQ(0, program_do(&p, PROGRAM_GO_ON));
	ASSERT_TRUE(recovers(direct));
	EXPECT_COUNTED(direct, p, 1);
	EXPECT_TRUE(recovers(mixed));
	program_kill(&p);
}

/* No source says that the L2 cache's events do not need the bit. */
TEST_F(queues, count_in_the_l2_cache_even_if_that_needs_the_bit)
{
	struct client *c = client_new(&rig, 0);

	board_set(rig.board, "windowed", 2);
	PROGRAM(p, 0, 1);
	ASSERT_EQ(0, client_add(c, SUM("TCC", plain(0))));
	ASSERT_EQ(0, client_start(c));
	ASSERT_EQ(0, program_do(&p, PROGRAM_DISPATCH));
	ASSERT_EQ(0, client_read(c));
	EXPECT_NE(0, c->rise[0]);
	EXPECT_EQ(board_expect_dispatch(rig.board, &c->event[0], &(struct board_work){ },
					PROGRAM_WAVES * 64, 64), c->rise[0]);
	program_kill(&p);
}

RIG_FIXTURE(partitions);

TEST_F(partitions, all_count_and_a_switch_does_not_stop_that)
{
	if (rig.info->xccs == 1)
		SKIP(return, "%s has no partitions", rig.info->part);
	WAVES_CLIENT(c, 0);
	ASSERT_EQ(0, amdgpu_set_partition(rig.info->address, "CPX"));
	ASSERT_TRUE(recovers(c));
	PROGRAM(first, 0, 1);
	EXPECT_COUNTED(c, first, 1);
	client_close(c);

	PROGRAM(last, rig.info->xccs - 1, 2);
	WAVES_CLIENT(later, 0);
	EXPECT_COUNTED(later, last, 2);
	EXPECT_COUNTED(later, first, 1);
	program_kill(&first);
	program_kill(&last);

	ASSERT_EQ(0, amdgpu_set_partition(rig.info->address, "QPX"));
	ASSERT_TRUE(recovers(later));
	PROGRAM(pair, 2, 1);
	EXPECT_COUNTED(later, pair, 1);
	program_kill(&pair);
}

RIG_FIXTURE(reset);

TEST_F(reset, later_programs_count)
{
	PROGRAM(victim, 0, 1);
	WAVES_CLIENT(c, 0);
	ASSERT_EQ(0, amdgpu_reset(rig.info->address));
	program_kill(&victim);
	ASSERT_TRUE(recovers(c));
	PROGRAM(p, 0, 1);
	EXPECT_COUNTED(c, p, 1);
	program_kill(&p);
}

RIG_FIXTURE(parameter);

TEST_F(parameter, all_queues_off_leaves_kfd_alone_and_marks_the_events)
{
	struct gpu_info info;
	uint64_t before;

	ASSERT_EQ(0, gpu_get(&rig.nl, rig.gpu, &info));
	EXPECT_NE(0, info.features & AMDGPU_PMC_FEATURE_ALL_QUEUES);
	EXPECT_FALSE(file_exists(PMU_DIR "/%s/events/waves.unit", rig_pmu(&rig, "SQ")));

	ASSERT_EQ(0, module_reload(&rig, "all_queues=0"));
	ASSERT_EQ(0, gpu_get(&rig.nl, rig.gpu, &info));
	EXPECT_EQ(0, info.features & AMDGPU_PMC_FEATURE_ALL_QUEUES);
	EXPECT_TRUE(file_exists(PMU_DIR "/%s/events/waves.unit", rig_pmu(&rig, "SQ")));

	PROGRAM(p, 0, 1);
	before = preemptions();
	WAVES_CLIENT(c, 0);
	EXPECT_EQ(before, preemptions());
	EXPECT_COUNTED(c, p, 0);
	program_kill(&p);
}

TEST_HARNESS_MAIN
