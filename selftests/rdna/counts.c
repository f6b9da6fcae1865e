// SPDX-License-Identifier: GPL-2.0
/* RDNA's counts are exact or marked, whatever is harvested and however the silicon answers. */
#include "fixture.h"

enum { SQ_WAVES = 4, SQ_LEVEL_WAVES = 7, GL2C_REQ = 3 };

/* Where the selectors start that are ordinary events in every block. */
#define FIRST_PLAIN	24

static int read_around(struct client *c, const struct board_work *work)
{
	int err = client_read(c);

	board_run(rig.board, work);
	return err ?: client_read(c);
}

/*
 * A busy machine can leave a 32-bit counter unread for too long.  The module then marks
 * the time as lost, and another try is needed.  A wrong count gets none.
 */
static bool counts(struct client *c, const struct board_work *work)
{
	int err;

	return wait_until((err = read_around(c, work)) || !c->lost) && !err &&
	       client_rose_by(c, work);
}

static bool start_and_count(struct client *c)
{
	return !client_start(c) && counts(c, &(struct board_work){ .units = UNITS });
}

static unsigned int slots_of(const char *block)
{
	static struct gpu_info info;

	return gpu_get(&rig.nl, rig.gpu, &info) ? 0 : info.block[block_id(block)].slots;
}

/* In SQ, events that rise slowly, so that a busy machine reads them in time. */
static unsigned int selector_for(const char *block, unsigned int slot)
{
	static const unsigned char slow[] = { 3, 4, 5, 6, 14, 15, 16, 17 };

	return strcmp(block, "SQ") ? FIRST_PLAIN + slot : slow[slot];
}

/* Adds slot after slot of each instance that is present, and tries each that is not. */
static void add_instances(struct __test_metadata *_metadata, struct client *c, const char *block)
{
	unsigned int n = board_shape(rig.board, block).instances, slots = slots_of(block);

	ASSERT_NE(0, slots)
		TH_LOG("there is no %s", block);
	for (unsigned int i = 0; i < (n + 1) * slots; i++) {
		unsigned int inst = i / slots;
		int err = inst < n && board_present(rig.board, block, inst) ? 0 : -ENXIO;

		ASSERT_EQ(err, client_add(c, ONE(block, selector_for(block, i % slots), inst)))
			TH_LOG("%s[%u], slot %u", block, inst, i % slots);
	}
}

PARTS_FIXTURE(blocks);
PART(blocks, navi21, "navi21");
PART(blocks, navi31, "navi31");
PART(blocks, strix_halo, "strix-halo");
PART(blocks, navi48, "navi48");
PART(blocks, navi31_harvested, "navi31-harvested");

TEST_F(blocks, every_slot_of_every_instance)
{
	struct client *c = client_new(&rig, CLIENT_ON_REQUEST);
	const char *block;

	/* The answers that are worst for a driver which takes all slots, or trusts the index. */
	board_set(rig.board, "tcp_slots", 0);
	board_set(rig.board, "stray_index", 1);
	for (unsigned int i = 0; (block = board_block(rig.board, i)); i++) {
		add_instances(_metadata, c, block);
		ASSERT_TRUE(start_and_count(c))
			TH_LOG("in %s", block);
		client_close(c);
	}
	EXPECT_GE(64, STAT(BURST_MAX));
}

PARTS_FIXTURE(channels);
PART(channels, navi31_harvested, "navi31-harvested");
PART(channels, navi48_harvested, "navi48-harvested");

TEST_F(channels, total_is_exact_however_they_are_numbered)
{
	struct client *c = client_new(&rig, 0);

	for (unsigned int answer = 0; answer < 4; answer++) {
		board_set(rig.board, "packed_channels", answer & 1);
		board_set(rig.board, "channels_alias", answer >> 1);
		ASSERT_EQ(0, module_reload(&rig, ""));
		ASSERT_EQ(0, client_add(c, SUM("GL2C", GL2C_REQ)));
		EXPECT_TRUE(start_and_count(c))
			TH_LOG("packed_channels=%u channels_alias=%u", answer & 1, answer >> 1);
		client_close(c);
	}
}

PARTS_FIXTURE(latch);
PART(latch, navi31, "navi31");

/* With no queue to give the GPU work through, the self-test takes this for an idle one. */
TEST_F(latch, that_shows_too_late_gives_no_unmarked_count)
{
	struct client *c = client_new(&rig, 0);

	board_set(rig.board, "latch_delay_us", 100000);
	ASSERT_EQ(0, client_add(c, SUM("GL2C", GL2C_REQ)));
	ASSERT_EQ(0, client_start(c));
	for (int i = 0; i < 4; i++) {
		sleep_ms(150);
		board_work(rig.board, UNITS + i);
		ASSERT_EQ(0, client_read(c));
		EXPECT_EQ(0, c->covered);
	}
}

/* Each of these reads would show the latch before it, and so a clock that has risen. */
TEST_F(latch, that_shows_too_late_fails_the_self_test_if_the_clock_runs)
{
	struct client *c = client_new(&rig, CLIENT_ON_REQUEST);

	board_defaults(rig.board);
	board_set(rig.board, "latch_delay_us", 100000);
	EXPECT_EQ(-EREMOTEIO, client_add(c, SUM("GL2C", GL2C_REQ)));
}

PARTS_FIXTURE(sq);
PART(sq, navi31_harvested, "navi31-harvested");
PART(sq, navi48, "navi48");

TEST_F(sq, totals_pass_32_bits)
{
	struct client *c = client_new(&rig, 0);

	ASSERT_EQ(0, client_add(c, ONE("SQ", SQ_WAVES, 1)));
	ASSERT_TRUE(start_and_count(c));
	EXPECT_TRUE(client_passes_32_bits(c));
}

/* 6 million units are 50 billion cycles, in which each WGP's count wraps more than once. */
TEST_F(sq, a_wrap_between_two_reads_is_not_missed)
{
	const struct board_work work = { .units = 6000000 };
	struct client *c = client_new(&rig, 0);

	if (!atoi(getenv("FULL") ?: "0"))
		SKIP(return, "it takes 25 s; make check-full runs it");
	ASSERT_EQ(0, client_add(c, SUM("SQ", SQ_WAVES)));
	ASSERT_TRUE(start_and_count(c));
	board_run(rig.board, &work);
	ASSERT_EQ(0, client_read(c));
	EXPECT_TRUE(client_exact_or_marked(c, work.units));
	EXPECT_LT(c->lost, c->covered);
}

TEST_F(sq, a_full_counter_is_lost_time)
{
	struct client *c = client_new(&rig, CLIENT_ON_REQUEST);

	board_set(rig.board, "saturate", 1);
	ASSERT_EQ(0, client_add(c, SUM("SQ", SQ_WAVES)));
	ASSERT_TRUE(start_and_count(c));
	board_add(rig.board, "SQ", SQ_WAVES, 1, UINT32_MAX);
	ASSERT_EQ(0, client_read(c));
	EXPECT_EQ(0, c->rise[0]);
	EXPECT_LT(0, c->lost);
	EXPECT_TRUE(counts(c, &(struct board_work){ .units = UNITS }));
}

TEST_F(sq, sees_queues_that_did_not_opt_in)
{
	const struct board_work work = { .units = UNITS, .no_perfcount = true };
	struct client *c = client_new(&rig, 0);

	ASSERT_EQ(0, client_add(c, SUM("SQ", SQ_WAVES)));
	ASSERT_TRUE(start_and_count(c));
	ASSERT_TRUE(wait_until(!read_around(c, &work) && !c->lost));
	EXPECT_TRUE(client_rose(c, UNITS));
}

TEST_F(sq, integrates_a_level)
{
	struct client *c = client_new(&rig, 0);

	ASSERT_EQ(0, client_add(c, SUM("SQ", SQ_LEVEL_WAVES, .accum = BOARD_ACCUM_HIRES)));
	EXPECT_TRUE(start_and_count(c));
	EXPECT_LT(0, c->rise[0]);
}

TEST_F(sq, takes_only_the_stages_and_selectors_that_it_has)
{
	struct client *c = client_new(&rig, 0);

	EXPECT_EQ(-EINVAL, client_add(c, SUM("SQ", 474)));
	c->stage = AMDGPU_PMC_STAGE_VS;
	EXPECT_EQ(-EINVAL, client_add(c, SUM("SQ", SQ_WAVES)));

	c->stage = AMDGPU_PMC_STAGE_PS;
	ASSERT_EQ(0, client_add(c, SUM("SQ", SQ_WAVES)));
	ASSERT_EQ(0, client_start(c));
	EXPECT_TRUE(counts(c, &(struct board_work){ .units = UNITS, .stage = c->stage }));
	EXPECT_EQ(AMDGPU_PMC_STAGE_PS, board_control(rig.board, 0, BOARD_SQ_PERFCOUNTER_CTRL));
}

TEST_HARNESS_MAIN
