// SPDX-License-Identifier: GPL-2.0
/* amdgpu's own steered reads stay right beside the module's, and counts stay exact or marked. */
#include <sys/ioctl.h>

#include "lib/fixture.h"
#include "lib/hammer.h"

#define WINDOWS		64
#define ATTEMPTS	200
#define SIGHTINGS	5

FIXTURE_VARIANT(hammer) {
	unsigned int locks;
	bool last_xcc;
};

RIG_FIXTURE(hammer);
FIXTURE_VARIANT_ADD(hammer, grbm) { STEER_GRBM };
FIXTURE_VARIANT_ADD(hammer, srbm) { STEER_SRBM };
/* On the largest parts, that XCC is beyond the register BAR. */
FIXTURE_VARIANT_ADD(hammer, both_on_the_last_xcc) { STEER_GRBM | STEER_SRBM, true };

TEST_F(hammer, amdgpu_reads_what_it_steered_to)
{
	struct steerer steerer = {
		.locks = variant->locks, .last_xcc = variant->last_xcc, .dwords = 8,
	};
	struct loop loop = { .step = steerer_step, .arg = &steerer, .cpu = -1, .rest_us = 2000 };
	uint64_t refusals = STAT(LOCK_REFUSALS), handovers = STAT(HANDOVERS);
	struct hammer_result result;

	ASSERT_EQ(0, steerer_open(&steerer, rig.info));
	loop_start(&loop);
	result = hammer_run(&rig, &loop, atoi(getenv("WINDOWS") ?: "0") ?: WINDOWS);
	loop_stop(&loop);

	TH_LOG("amdgpu: %lu reads, %lu wrong; windows: %lu exact, %lu marked, %lu wrong",
	       steerer.reads + 0, steerer.wrong + 0, result.exact, result.marked, result.wrong);
	TH_LOG("%ju refusals, %ju hand-overs", STAT(LOCK_REFUSALS) - refusals,
	       STAT(HANDOVERS) - handovers);
	EXPECT_EQ(0, steerer.wrong + 0);
	EXPECT_EQ(0, steerer.errors + 0);
	EXPECT_EQ(0, result.wrong);
	EXPECT_NE(0, result.exact);
}

/*
 * A callback that interrupts amdgpu in mid-read cannot have the locks, however
 * long it tries.  So amdgpu makes long reads on the events' CPU, and the test
 * calls from another.
 */
FIXTURE(refusal) {
	struct steerer steerer;
	struct loop loop;
};

FIXTURE_VARIANT(refusal) {
	unsigned int locks;
};

FIXTURE_VARIANT_ADD(refusal, grbm) { STEER_GRBM };
FIXTURE_VARIANT_ADD(refusal, srbm) { STEER_SRBM };

FIXTURE_SETUP(refusal)
{
	long home;

	if (cpu_count() == 1)
		SKIP(return, "the guest has one CPU");
	rig_setup(_metadata);
	home = file_read_long(PMU_DIR "/%s/cpumask", rig_pmu(&rig, "TCC"));
	ASSERT_EQ(0, cpu_pin((home + 1) % cpu_count()));

	self->steerer = (struct steerer){ .locks = variant->locks, .dwords = 512 };
	self->loop = (struct loop){ .step = steerer_step, .arg = &self->steerer, .cpu = home };
	ASSERT_EQ(0, steerer_open(&self->steerer, rig.info));
}

FIXTURE_TEARDOWN_PARENT(refusal)
{
	EXPECT_EQ(0, self->steerer.wrong + 0);
	rig_teardown(_metadata);
}

/* Makes the call beside amdgpu's reads, and tells whether it was refused the locks. */
static bool refused(struct loop *loop, int (*call)(struct group *group), struct group *group)
{
	uint64_t refusals = STAT(LOCK_REFUSALS);
	int err;

	loop_start(loop);
	err = call(group);
	/* Before amdgpu lets go, so that no second try can see the GPU as it was. */
	board_work(rig.board, 100);
	loop_stop(loop);
	return !err && STAT(LOCK_REFUSALS) > refusals;
}

TEST_F(refusal, a_refused_start_keeps_no_stale_baseline)
{
	struct client *c = client_simple(&rig, 0, 0);
	bool seen = false;

	ASSERT_NE(NULL, c);
	for (int i = 0; i < ATTEMPTS && !seen; i++) {
		ASSERT_EQ(0, client_stop(c));
		board_work(rig.board, 1000);
		seen = refused(&self->loop, group_enable, &c->group);
		ASSERT_EQ(0, client_read(c));
		ASSERT_TRUE(client_exact_or_marked(c, 100));
	}
	ASSERT_TRUE(seen);
	EXPECT_NE(0, c->lost);
	EXPECT_TRUE(client_wait_counts(c));
}

/* A refused start calls the worker, which then waits for the locks with its list already made. */
TEST_F(refusal, a_start_behind_the_workers_back_keeps_no_stale_baseline)
{
	struct client *first = client_simple(&rig, 0, 0), *c = client_simple(&rig, 0, 1);
	unsigned int seen = 0;

	ASSERT_TRUE(first && c);
	for (int i = 0; i < ATTEMPTS && seen < SIGHTINGS; i++) {
		uint64_t refusals = STAT(LOCK_REFUSALS);

		ASSERT_EQ(0, client_stop(first) ?: client_stop(c));
		board_work(rig.board, 1000);
		loop_start(&self->loop);
		ASSERT_EQ(0, group_enable(&first->group));
		sleep_ms(1);
		ASSERT_EQ(0, group_enable(&c->group));
		loop_stop(&self->loop);
		seen += STAT(LOCK_REFUSALS) >= refusals + 2;

		ASSERT_EQ(0, client_read(c));
		ASSERT_TRUE(client_rose(c, 0));
	}
	ASSERT_EQ(SIGHTINGS, seen);
}

TEST_F(refusal, a_refused_stop_is_marked)
{
	struct client *c = client_simple(&rig, 0, 0);
	bool seen = false;

	ASSERT_NE(NULL, c);
	for (int i = 0; i < ATTEMPTS && !seen; i++) {
		ASSERT_EQ(0, client_start(c));
		ASSERT_TRUE(client_wait_counts(c));
		board_work(rig.board, 5);
		seen = refused(&self->loop, group_disable, &c->group);
		ASSERT_EQ(0, client_read(c));
		ASSERT_TRUE(client_exact_or_marked(c, 5));
	}
	ASSERT_TRUE(seen);
	EXPECT_NE(0, c->lost);

	/* Nothing is added behind the reader's back. */
	sleep_ms(200);
	ASSERT_EQ(0, client_read(c));
	EXPECT_TRUE(client_exact(c, 0));
}

TEST_F(refusal, a_refused_read_is_marked)
{
	COUNTING_CLIENT(c, 0, 0);
	static struct group peek;
	bool seen = false;

	for (int i = 0; i < ATTEMPTS && !seen; i++) {
		ASSERT_TRUE(client_wait_counts(c));
		board_work(rig.board, 5);
		peek = c->group;
		seen = refused(&self->loop, group_read, &peek);
	}
	ASSERT_TRUE(seen);
	EXPECT_GT(group_lost(&peek), group_lost(&c->group));

	ASSERT_EQ(0, client_read(c));
	EXPECT_TRUE(client_exact_or_marked(c, 105));
	EXPECT_TRUE(client_wait_counts(c));
}

TEST_F(refusal, a_refused_stop_moves_no_member_without_its_leader)
{
	struct client *c = client_new(&rig, 0), *other = client_new(&rig, 0);
	bool seen = false;

	ASSERT_EQ(0, client_add(c, ONE("TCC", plain(0), 0)));
	ASSERT_EQ(0, client_add(c, ONE("TCC", plain(0), 1)));
	ASSERT_EQ(0, client_add(other, c->event[1]));
	ASSERT_EQ(0, client_start(c) ?: client_start(other));
	for (int i = 0; i < ATTEMPTS && !seen; i++) {
		ASSERT_TRUE(client_wait_counts(c));
		ASSERT_TRUE(client_wait_counts(other));
		seen = refused(&self->loop, group_disable, &c->group);
		ASSERT_EQ(0, client_read(c) ?: client_start(c));
	}
	ASSERT_TRUE(seen);
	EXPECT_TRUE(c->covered || client_rose(c, 0));
}

static int reset(struct group *group)
{
	return ioctl(group->fd[0], PERF_EVENT_IOC_RESET, PERF_IOC_FLAG_GROUP);
}

TEST_F(refusal, a_refused_reset_keeps_no_earlier_work)
{
	COUNTING_CLIENT(c, 0, 0);

	for (int from_zero = 0; from_zero <= 1; from_zero++) {
		bool seen = false;

		for (int i = 0; i < ATTEMPTS && !seen; i++) {
			ASSERT_TRUE(client_wait_counts(c));
			ASSERT_EQ(0, from_zero ? reset(&c->group) : 0);
			board_work(rig.board, 1000);
			seen = refused(&self->loop, reset, &c->group);
			memset(c->group.value, 0, sizeof(c->group.value));
		}
		ASSERT_TRUE(seen);
		ASSERT_EQ(0, client_read(c));
		EXPECT_TRUE(client_exact_or_marked(c, 100));
	}
	EXPECT_TRUE(client_wait_counts(c));
}

TEST_F(refusal, a_sample_waits_for_the_locks)
{
	COUNTING_CLIENT(c, CLIENT_ON_REQUEST, 0);

	self->loop.rest_us = 1000;
	self->steerer.dwords = 64;
	loop_start(&self->loop);
	for (int i = 0; i < 3; i++)
		EXPECT_TRUE(client_counts(c));
	loop_stop(&self->loop);
}

TEST_HARNESS_MAIN
