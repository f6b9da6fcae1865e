// SPDX-License-Identifier: GPL-2.0
/* What happens to a GPU, with events open and work running. */
#include "lib/fixture.h"

#define UNITS	5

/* A reset or a rebind is slow, so each serves both ways of reading at once. */
struct witnesses {
	struct client *client[2];
	struct loop busy;
};

#define for_each_witness(c, w) \
	for (struct client **__c = (w)->client, *c; __c < (w)->client + 2 && (c = *__c); __c++)

static void witnesses_start(struct __test_metadata *_metadata, struct witnesses *w)
{
	COUNTING_CLIENT(direct, 0, 0);
	COUNTING_CLIENT(sampled, CLIENT_ON_REQUEST, 1);

	w->client[0] = direct;
	w->client[1] = sampled;
	ASSERT_EQ(0, client_read(direct));
	busy_start(&w->busy, rig.board);
}

/* No count fell or outran the work, and the gap shows. */
static void witnesses_saw_gap(struct __test_metadata *_metadata, struct witnesses *w)
{
	uint64_t units = loop_stop(&w->busy);

	for_each_witness(c, w) {
		ASSERT_EQ(0, client_read(c));
		EXPECT_TRUE(client_exact_or_marked(c, units));
		EXPECT_NE(0, c->lost);
	}
}

static void witnesses_count_again(struct __test_metadata *_metadata, struct witnesses *w)
{
	for_each_witness(c, w)
		EXPECT_TRUE(client_wait_counts(c));
}

/* While amdgpu is away: no access, no front PMUs, no new events, and the old ones stand still. */
static void witnesses_are_unbound(struct __test_metadata *_metadata, struct witnesses *w)
{
	uint64_t accesses = rig_accesses(&rig);
	struct group group = {};

	EXPECT_STATE(UNBOUND);
	EXPECT_FALSE(file_exists(PMU_DIR "/%s", rig_pmu(&rig, "TCC")));
	EXPECT_EQ(-ENODEV, group_add(&group, "%s/block=%u,event=3/", rig_pmu(&rig, "PMC"),
				     AMDGPU_PMC_BLOCK_TCC));
	for_each_witness(c, w) {
		EXPECT_TRUE(client_stalls(c));
		EXPECT_GAP(c, UNBOUND);
	}
	EXPECT_EQ(accesses, rig_accesses(&rig));
}

RIG_FIXTURE(reset);

static void read_step(void *client)
{
	struct client *c = client;

	/* A client that has failed stays failed: it has no group. */
	if (c->group.n && client_read(c))
		client_close(c);
}

TEST_F(reset, is_marked_and_counting_resumes)
{
	uint64_t resets = board_stat(rig.board, "resets");
	struct loop reader = { .step = read_step, .cpu = -1, .rest_us = 5000 };
	struct witnesses w;

	/* The board objects to any read that gets through while the GPU is in reset. */
	COUNTING_CLIENT(eager, 0, 0);
	reader.arg = eager;
	witnesses_start(_metadata, &w);
	loop_start(&reader);
	ASSERT_EQ(0, amdgpu_reset(rig.info->address));
	loop_stop(&reader);

	/* With no security processor to ask, an MI100's reset never reaches the board. */
	if (strcmp(rig.info->arch, "gfx908"))
		EXPECT_LT(resets, board_stat(rig.board, "resets"));
	witnesses_saw_gap(_metadata, &w);
	witnesses_count_again(_metadata, &w);
	EXPECT_GAP(w.client[1], RESET);
	EXPECT_TRUE(client_counts(eager));
}

TEST_F(reset, has_the_whole_chip_tested_again)
{
	struct client *c = client_simple(&rig, CLIENT_ON_REQUEST, 0);

	ASSERT_NE(NULL, c);
	client_close(c);
	board_set(rig.board, "dead_xccs", 1 << (rig.info->xccs - 1));
	ASSERT_EQ(0, amdgpu_reset(rig.info->address));
	EXPECT_EQ(-EREMOTEIO, client_add(c, ONE("TCC", plain(0), 0)));
}

RIG_FIXTURE(partition);

TEST_F(partition, a_switch_is_marked_and_keeps_the_numbering)
{
	struct gpu_info info;
	struct witnesses w;

	if (rig.info->xccs == 1)
		SKIP(return, "%s has no partitions", rig.info->part);
	witnesses_start(_metadata, &w);
	ASSERT_EQ(0, amdgpu_set_partition(rig.info->address, "CPX"));
	ASSERT_EQ(1, board_stat(rig.board, "partition_xccs"));
	witnesses_saw_gap(_metadata, &w);
	witnesses_count_again(_metadata, &w);
	EXPECT_GAP(w.client[1], PARTITION);

	ASSERT_EQ(0, gpu_get(&rig.nl, rig.gpu, &info));
	EXPECT_EQ(1, info.partition_xccs);
	EXPECT_EQ(rig.info->xccs, info.xccs);
}

RIG_FIXTURE(unbind);

TEST_F(unbind, events_wait_for_a_rebind)
{
	struct witnesses w;

	witnesses_start(_metadata, &w);
	ASSERT_EQ(0, amdgpu_unbind(rig.info->address));
	witnesses_saw_gap(_metadata, &w);
	witnesses_are_unbound(_metadata, &w);

	ASSERT_EQ(0, amdgpu_bind(rig.info->address));
	witnesses_count_again(_metadata, &w);
	COUNTING_CLIENT(later, 0, 2);
}

RIG_FIXTURE(unplug);

TEST_F(unplug, a_gpu_that_vanishes_returns_under_its_number)
{
	struct witnesses w;

	witnesses_start(_metadata, &w);
	/* After a surprise removal, reads fail before any notifier runs. */
	board_set(rig.board, "all_ones", 1);
	ASSERT_EQ(0, file_write("1", PCI_DIR "/%s/remove", rig.info->address));
	witnesses_saw_gap(_metadata, &w);
	witnesses_are_unbound(_metadata, &w);
	client_close(w.client[1]);
	w.client[1] = NULL;

	board_set(rig.board, "all_ones", 0);
	ASSERT_EQ(0, file_write("1", "/sys/bus/pci/rescan"));
	witnesses_count_again(_metadata, &w);
	COUNTING_CLIENT(later, 0, 2);
	EXPECT_FALSE(file_exists(PMU_DIR "/amdgpu_pmc_%u", board_count()));
}

RIG_FIXTURE(rmmod);

TEST_F(rmmod, amdgpu_can_leave_and_load_after_the_module)
{
	struct witnesses w;

	witnesses_start(_metadata, &w);
	ASSERT_EQ(0, amdgpu_unload());
	witnesses_saw_gap(_metadata, &w);
	witnesses_are_unbound(_metadata, &w);
	for_each_witness(c, &w)
		client_close(c);

	ASSERT_EQ(0, module_reload(&rig, ""));
	EXPECT_STATE(UNBOUND);
	ASSERT_EQ(0, amdgpu_load());
	EXPECT_STATE(IDLE);
	COUNTING_CLIENT(later, 0, 0);
}

RIG_FIXTURE(suspend);

TEST_F(suspend, is_marked_and_counting_resumes)
{
	uint64_t suspends = board_stat(rig.board, "suspends");
	struct witnesses w;

	if (!file_exists("/sys/power/pm_test"))
		SKIP(return, "the kernel lacks CONFIG_PM_DEBUG");
	witnesses_start(_metadata, &w);
	board_work(rig.board, 10000);
	w.busy.steps += 10000;

	/* This level of the test powers the devices down, and needs nothing to wake it. */
	ASSERT_EQ(0, system_suspend("platform"));
	EXPECT_LT(suspends, board_stat(rig.board, "suspends"));

	witnesses_saw_gap(_metadata, &w);
	/* What was counted before the GPU went down is kept. */
	for_each_witness(c, &w)
		EXPECT_LE(board_expect(rig.board, "TCC", c->event[0].selector, c->event[0].inst,
				       10000), c->rise[0]);
	witnesses_count_again(_metadata, &w);
	EXPECT_GAP(w.client[1], SUSPEND);
}

RIG_FIXTURE(runtime_pm);

static bool asleep(void)
{
	char status[16];

	/* The board goes down in two steps, and the kernel knows when both are done. */
	file_read(status, sizeof(status), PCI_DIR "/%s/power/runtime_status", rig.info->address);
	return !strcmp(status, "suspended") && board_stat(rig.board, "powered_down");
}

TEST_F(runtime_pm, is_held_off_only_while_events_are_open)
{
	struct group refused = {};
	uint64_t suspends;

	ASSERT_EQ(0, file_write("100", PCI_DIR "/%s/power/autosuspend_delay_ms", rig.info->address));
	ASSERT_TRUE(wait_until(asleep()));

	/* Neither a question nor a bad event wakes it. */
	suspends = board_stat(rig.board, "suspends");
	EXPECT_STATE(IDLE);
	EXPECT_EQ(-ENXIO, group_add(&refused, "%s/event=3,inst=999/", rig_pmu(&rig, "TCC")));
	EXPECT_TRUE(asleep());
	EXPECT_EQ(suspends, board_stat(rig.board, "suspends"));

	for (int flags = 0; flags <= CLIENT_ON_REQUEST; flags++) {
		struct client *c = client_simple(&rig, flags, 0);

		ASSERT_NE(NULL, c);
		suspends = board_stat(rig.board, "suspends");
		board_work(rig.board, UNITS);
		sleep_ms(1000);
		ASSERT_EQ(0, client_read(c));
		EXPECT_TRUE(client_exact(c, UNITS));
		EXPECT_EQ(suspends, board_stat(rig.board, "suspends"));
		client_close(c);
		ASSERT_TRUE(wait_until(asleep()));
	}
}

TEST_HARNESS_MAIN
