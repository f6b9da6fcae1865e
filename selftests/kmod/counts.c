// SPDX-License-Identifier: GPL-2.0
/* Counts are exact on every block and instance that the board has. */
#include <sys/ioctl.h>

#include "lib/fixture.h"

#define UNITS	7

static const char * const compute_blocks[] = {
	"GRBM", "CPC", "CPF", "SPI", "SQ", "TA", "TD", "TCP", "TCC", "TCA",
};

#define for_each_block(block) \
	for (const char * const *block = compute_blocks; \
	     block < compute_blocks + ARRAY_SIZE(compute_blocks); block++)

static bool start_and_count(struct client *c)
{
	return !client_start(c) && client_counts(c);
}

/* The selector of one of a block's aliases, or -1. */
static int selector_of(const char *block, const char *alias)
{
	struct event event;

	if (event_parse(&event, "%s/%s/", rig_pmu(&rig, block), alias))
		return -1;
	return event.attr.config & ((1 << AMDGPU_PMC_EVENT_BITS) - 1);
}

RIG_FIXTURE_BOTH_WAYS(counts);

TEST_F(counts, every_instance_of_every_block)
{
	struct client *c = client_new(&rig, variant->flags);

	for_each_block(block) {
		for (unsigned int i = 0; i < board_shape(rig.board, *block).instances; i++) {
			if (!board_present(rig.board, *block, i))
				continue;
			ASSERT_EQ(0, client_add(c, ONE(*block, plain(0), i)))
				TH_LOG("%s[%u]", *block, i);
		}
		EXPECT_TRUE(start_and_count(c));
		client_close(c);
	}
}

TEST_F(counts, every_slot_of_every_block)
{
	struct client *c = client_new(&rig, variant->flags);

	for_each_block(block) {
		struct board_shape shape = board_shape(rig.board, *block);

		for (unsigned int slot = 0; slot < shape.slots; slot++) {
			ASSERT_EQ(0, client_add(c, SUM(*block, plain(slot),
						       .xcc_mask = 1 << slot % shape.xccs)))
				TH_LOG("%s slot %u", *block, slot);
		}
		EXPECT_TRUE(start_and_count(c));
		client_close(c);
	}
}

TEST_F(counts, total_of_every_block)
{
	struct client *c = client_new(&rig, variant->flags);

	for_each_block(block) {
		ASSERT_EQ(0, client_add(c, SUM(*block, plain(1))));
		EXPECT_TRUE(start_and_count(c));
		client_close(c);
	}
}

TEST_F(counts, masks_narrow_a_total)
{
	unsigned int last_xcc = 1 << (rig.info->xccs - 1), last_se = 1 << (rig.info->ses - 1);
	const struct board_event events[] = {
		SUM("TCC", plain(0), .xcc_mask = last_xcc | 1),
		SUM("TCC", plain(0), .unit_mask = 1u << (rig.info->channels - 1) | 0x4),
		SUM("TCC", plain(0), .xcc_mask = last_xcc, .unit_mask = 0x30),
		SUM("SQ", plain(0), .se_mask = last_se | 0x2),
		SUM("SQ", plain(0), .xcc_mask = last_xcc, .se_mask = 0x1),
		SUM("TCP", plain(0), .se_mask = 0x2, .xcc_mask = 1),
		SUM("TCP", plain(0), .unit_mask = 0x3 << (rig.info->cu_positions - 2)),
		SUM("TCP", plain(0), .xcc_mask = last_xcc, .se_mask = last_se, .unit_mask = 0xe),
		SUM("GRBM", plain(0), .xcc_mask = last_xcc),
	};
	struct client *c = client_new(&rig, variant->flags);

	for (size_t i = 0; i < ARRAY_SIZE(events); i++)
		ASSERT_EQ(0, client_add(c, events[i]));
	EXPECT_TRUE(start_and_count(c));
}

TEST_F(counts, work_shows_on_its_own_xcc_only)
{
	struct client *c = client_new(&rig, variant->flags);

	for (unsigned int xcc = 0; xcc < rig.info->xccs; xcc++)
		ASSERT_EQ(0, client_add(c, SUM("SQ", plain(1), .xcc_mask = 1 << xcc)));
	ASSERT_EQ(0, client_start(c));
	for (unsigned int xcc = 0; xcc < rig.info->xccs; xcc++) {
		struct board_work work = { .units = UNITS, .xcc_mask = 1 << xcc };

		board_run(rig.board, &work);
		ASSERT_EQ(0, client_read(c));
		EXPECT_TRUE(client_rose_by(c, &work));
		EXPECT_NE(0, c->rise[xcc]);
	}
}

TEST_F(counts, a_group_spans_all_blocks)
{
	struct client *c = client_new(&rig, variant->flags);

	for_each_block(block) {
		ASSERT_EQ(0, client_add(c, SUM(*block, plain(2), .xcc_mask = 1)));
		ASSERT_EQ(0, client_add(c, SUM(*block, plain(3), .xcc_mask = 1, .se_mask = 1)));
	}
	EXPECT_TRUE(start_and_count(c));
}

TEST_F(counts, the_same_event_twice_counts_twice)
{
	struct client *c = client_new(&rig, variant->flags);

	for (int i = 0; i < 6; i++)
		ASSERT_EQ(0, client_add(c, ONE("TCC", plain(0), i % 2)));
	EXPECT_TRUE(start_and_count(c));
}

TEST_F(counts, the_widest_selectors_reach_the_hardware)
{
	struct client *c = client_new(&rig, variant->flags);

	ASSERT_EQ(0, client_add(c, ONE("TCC", 1023, 1)));
	ASSERT_EQ(0, client_add(c, ONE("SQ", 511, 1)));
	ASSERT_EQ(0, client_add(c, ONE("GRBM", 63, 0)));
	EXPECT_TRUE(start_and_count(c));
}

TEST_F(counts, work_before_the_start_is_left_out)
{
	struct client *c = client_new(&rig, variant->flags);

	ASSERT_EQ(0, client_add(c, ONE("TCC", plain(0), 0)));
	board_work(rig.board, 100);
	ASSERT_EQ(0, client_start(c));
	board_work(rig.board, UNITS);
	ASSERT_EQ(0, client_stop(c));
	EXPECT_TRUE(client_exact(c, UNITS));
}

TEST_F(counts, an_idle_gpu_counts_zero_and_is_covered)
{
	COUNTING_CLIENT(c, variant->flags, 0);

	ASSERT_EQ(0, client_read(c));
	EXPECT_TRUE(client_exact(c, 0));
	EXPECT_NE(0, c->covered);
}

TEST_F(counts, the_gpu_clock)
{
	struct client *c = client_new(&rig, variant->flags);

	board_set(rig.board, "idle_timer", 0);
	ASSERT_EQ(0, client_add(c, SUM("TIMER", 0)));
	ASSERT_EQ(0, client_add(c, SUM("GRBM", 0)));
	EXPECT_TRUE(start_and_count(c));
	EXPECT_NE(0, c->rise[0]);
}

TEST_F(counts, an_accumulator_integrates_its_level)
{
	int level = selector_of("SQ", "inst_level_vmem");
	struct client *c = client_new(&rig, variant->flags);

	if (level < 0)
		SKIP(return, "%s has no named level", rig.info->arch);
	/* One plain event first, so that neither pair starts at slot 0. */
	ASSERT_EQ(0, client_add(c, SUM("SQ", plain(1))));
	ASSERT_EQ(0, client_add(c, SUM("SQ", level, .accum = BOARD_ACCUM_HIRES)));
	ASSERT_EQ(0, client_add(c, SUM("SQ", level, .accum = BOARD_ACCUM_LORES)));
	EXPECT_TRUE(start_and_count(c));
	EXPECT_GT(c->rise[1], c->rise[2]);
	EXPECT_NE(0, c->rise[2]);
}

TEST_F(counts, a_level_shares_a_slot_with_its_accumulator)
{
	int level = selector_of("SQ", "inst_level_vmem");
	struct client *c = client_new(&rig, variant->flags);

	if (level < 0)
		SKIP(return, "%s has no named level", rig.info->arch);
	/* Nine slots' worth, with others opened between the two that share. */
	ASSERT_EQ(0, client_add(c, SUM("SQ", level)));
	ASSERT_EQ(0, client_add_sums(c, "SQ", 0, 6));
	ASSERT_EQ(0, client_add(c, SUM("SQ", level, .accum = BOARD_ACCUM_HIRES)));
	EXPECT_TRUE(start_and_count(c));
}

TEST_F(counts, a_level_that_falls_is_no_wrap_and_no_fault)
{
	int level = selector_of("SQ", "level_waves");
	struct client *c = client_new(&rig, variant->flags);
	uint64_t faults = STAT(FAULTS);

	if (level < 0)
		SKIP(return, "%s has no named level", rig.info->arch);
	ASSERT_EQ(0, client_add(c, ONE("SQ", level, 1)));
	board_set(rig.board, "resident_waves", 10);
	ASSERT_EQ(0, client_start(c));

	board_set(rig.board, "resident_waves", 40);
	ASSERT_EQ(0, client_read(c));
	EXPECT_EQ(30, c->rise[0]);

	board_set(rig.board, "resident_waves", 0);
	ASSERT_EQ(0, client_read(c));
	EXPECT_EQ(0, c->rise[0]);
	EXPECT_EQ(0, c->lost);
	EXPECT_EQ(faults, STAT(FAULTS));
}

TEST_F(counts, the_stage_field_narrows_sq)
{
	struct board_work compute = { .units = UNITS };
	struct board_work pixel = { .units = 3, .stage = AMDGPU_PMC_STAGE_PS };
	struct client *c = client_new(&rig, variant->flags);

	c->stage = AMDGPU_PMC_STAGE_PS;
	ASSERT_EQ(0, client_add(c, SUM("SQ", plain(1))));
	ASSERT_EQ(0, client_start(c));
	board_run(rig.board, &compute);
	board_run(rig.board, &pixel);
	ASSERT_EQ(0, client_read(c));
	EXPECT_TRUE(client_rose_by(c, &pixel));
}

TEST_F(counts, by_default_every_stage_counts)
{
	struct client *c = client_new(&rig, variant->flags);

	ASSERT_EQ(0, client_add(c, ONE("SQ", plain(1), 1)));
	ASSERT_EQ(0, client_start(c));
	for (unsigned int stage = 1; stage & AMDGPU_PMC_STAGE_ALL; stage <<= 1) {
		struct board_work work = { .units = UNITS, .stage = stage };

		board_run(rig.board, &work);
		ASSERT_EQ(0, client_read(c));
		EXPECT_TRUE(client_rose_by(c, &work));
		EXPECT_NE(0, c->rise[0]);
	}
}

/* A selector with no name has no known rate, so the board may raise it by any amount. */
#define UNNAMED		1000

TEST_F(counts, totals_outgrow_32_and_48_bits)
{
	static const uint64_t leaps[] = {
		0xfffffff0, 0x20, 1ull << 32, (1ull << 46) + 1, (1ull << 46) + 2, (1ull << 46) + 3,
		(1ull << 46) + 4, (1ull << 47) - 1, 5,
	};
	struct client *c = client_new(&rig, variant->flags);
	uint64_t total = 0;

	ASSERT_EQ(0, client_add(c, ONE("TCC", UNNAMED, 3)));
	ASSERT_EQ(0, client_add(c, SUM("TCC", UNNAMED, .xcc_mask = 1, .unit_mask = 0x7)));
	/* SPI alone has HI below LO. */
	ASSERT_EQ(0, client_add(c, ONE("SPI", 250, 1)));
	ASSERT_EQ(0, client_start(c));
	for (size_t i = 0; i < ARRAY_SIZE(leaps); i++) {
		board_leap(rig.board, leaps[i]);
		total += leaps[i];
		ASSERT_EQ(0, client_read(c));
		EXPECT_EQ(total, c->group.value[0]);
		EXPECT_EQ(3 * total, c->group.value[1]);
		EXPECT_EQ(total, c->group.value[2]);
	}
	EXPECT_EQ(0, group_lost(&c->group));
}

TEST_F(counts, a_named_event_survives_a_wrap_of_its_low_word)
{
	struct client *c = client_new(&rig, variant->flags);
	uint64_t leap = 0x70000001, before;

	ASSERT_EQ(0, client_add(c, ONE("GRBM", 0, 0)));
	ASSERT_EQ(0, client_start(c));
	for (int i = 1; i <= 3; i++) {
		board_leap(rig.board, leap);
		ASSERT_EQ(0, client_read(c));
		EXPECT_EQ(i * leap, c->group.value[0]);
	}

	/* In this time a clock can really gain more than LO holds. */
	before = c->group.value[0];
	sleep_ms(3000);
	board_leap(rig.board, (1ull << 32) + 9);
	ASSERT_EQ(0, client_read(c));
	EXPECT_EQ(before + (1ull << 32) + 9, c->group.value[0]);
	EXPECT_EQ(0, group_lost(&c->group));
}

/* What perf does with an event, from wherever the caller runs. */
FIXTURE_VARIANT(calls) {
	bool other_cpu;
	bool one_cpu;
};

FIXTURE(calls) {};
FIXTURE_VARIANT_ADD(calls, on_its_cpu) {};
FIXTURE_VARIANT_ADD(calls, from_another_cpu) { .other_cpu = true };
FIXTURE_VARIANT_ADD(calls, with_one_cpu_online) { .one_cpu = true };

FIXTURE_SETUP(calls)
{
	long home;

	if (variant->other_cpu && cpu_count() == 1)
		SKIP(return, "the guest has one CPU");
	rig_setup(_metadata);
	for (int cpu = 1; variant->one_cpu && cpu < cpu_count(); cpu++)
		ASSERT_EQ(0, cpu_set_online(cpu, false));
	home = file_read_long(PMU_DIR "/%s/cpumask", rig_pmu(&rig, "TCC"));
	ASSERT_EQ(0, cpu_pin((home + variant->other_cpu) % cpu_count()));
}

FIXTURE_TEARDOWN_PARENT(calls)
{
	rig_teardown(_metadata);
}

TEST_F(calls, only_enabled_time_counts_to_the_last_event)
{
	struct client *c = client_new(&rig, 0);

	ASSERT_EQ(0, client_add(c, SUM("SQ", plain(0))));
	ASSERT_EQ(0, client_add(c, ONE("TCC", plain(0), 9)));
	for (int units = 1; units <= 10; units++) {
		board_work(rig.board, 100);
		ASSERT_EQ(0, client_start(c));
		board_work(rig.board, units);
		ASSERT_EQ(0, group_disable(&c->group));
		board_work(rig.board, 200);
		ASSERT_EQ(0, client_read(c));
		ASSERT_TRUE(client_exact(c, units));
	}
}

TEST_F(calls, ungrouped_events_are_exact_while_others_are_enabled)
{
	struct client *c[8];

	for (size_t i = 0; i < ARRAY_SIZE(c); i++) {
		c[i] = client_new(&rig, 0);
		ASSERT_EQ(0, client_add(c[i], ONE("TCC", plain(i % 3), i)));
	}
	/* Each enable takes every running event through del and add. */
	for (size_t i = 0; i < ARRAY_SIZE(c); i++) {
		ASSERT_EQ(0, client_start(c[i]));
		board_work(rig.board, 1);
	}
	/* Event i missed i of those units, and sees 2 more for each that stops before it. */
	for (size_t i = 0; i < ARRAY_SIZE(c); i++) {
		ASSERT_EQ(0, client_stop(c[i]));
		EXPECT_TRUE(client_exact(c[i], ARRAY_SIZE(c) + i));
		board_work(rig.board, 2);
	}
}

TEST_F(calls, the_reset_ioctl_starts_again_from_zero)
{
	COUNTING_CLIENT(c, 0, 0);

	board_work(rig.board, 100);
	ASSERT_EQ(0, ioctl(c->group.fd[0], PERF_EVENT_IOC_RESET, PERF_IOC_FLAG_GROUP));
	memset(c->group.value, 0, sizeof(c->group.value));
	board_work(rig.board, UNITS);
	ASSERT_EQ(0, client_read(c));
	EXPECT_TRUE(client_exact(c, UNITS));
}

TEST_F(calls, an_event_outside_any_group_is_read_exactly)
{
	struct event event;
	uint64_t count;
	int fd;

	ASSERT_EQ(0, event_parse(&event, "amdgpu_pmc_%u/block=%u,event=%u,inst=2/", rig.gpu,
				 AMDGPU_PMC_BLOCK_TCC, plain(0)));
	fd = event_open(&event, -1);
	ASSERT_LE(0, fd);
	for (int i = 1; i <= 3; i++) {
		board_work(rig.board, UNITS);
		ASSERT_EQ(sizeof(count), read(fd, &count, sizeof(count)));
		EXPECT_EQ(board_expect(rig.board, "TCC", plain(0), 2, i * UNITS), count);
	}
}

RIG_FIXTURE(members);

TEST_F(members, a_sibling_joins_a_running_group)
{
	COUNTING_CLIENT(c, 0, 0);

	board_work(rig.board, 100);
	ASSERT_EQ(0, client_add(c, ONE("SQ", plain(0), 1)));
	ASSERT_EQ(0, client_read(c));
	EXPECT_EQ(board_expect(rig.board, "TCC", plain(0), c->event[0].inst, 100), c->rise[0]);
	EXPECT_EQ(0, c->rise[2]);
	EXPECT_TRUE(client_counts(c));
}

TEST_F(members, a_disabled_sibling_stands_still)
{
	COUNTING_CLIENT(c, 0, 0);

	ASSERT_EQ(0, ioctl(c->group.fd[1], PERF_EVENT_IOC_DISABLE, 0));
	board_work(rig.board, UNITS);
	ASSERT_EQ(0, ioctl(c->group.fd[1], PERF_EVENT_IOC_ENABLE, 0));
	ASSERT_EQ(0, client_read(c));
	EXPECT_EQ(board_expect(rig.board, "TCC", plain(0), c->event[0].inst, UNITS), c->rise[0]);
	EXPECT_EQ(0, c->rise[1]);
	EXPECT_TRUE(client_counts(c));
}

TEST_F(members, a_group_outlives_a_sibling)
{
	COUNTING_CLIENT(c, 0, 0);

	board_work(rig.board, UNITS);
	close(c->group.fd[--c->group.n]);
	ASSERT_EQ(0, client_read(c));
	EXPECT_TRUE(client_exact(c, UNITS));
	EXPECT_TRUE(client_counts(c));
}

TEST_F(members, a_sibling_outlives_its_leader)
{
	COUNTING_CLIENT(c, 0, 0);

	/* perf makes the orphan a group of its own, with the times that it had. */
	close(c->group.fd[0]);
	c->group = (struct group){ .n = 1, .fd = { c->group.fd[1] } };
	c->event[0] = c->event[1];
	EXPECT_TRUE(client_wait_counts(c));
}

TEST_HARNESS_MAIN
