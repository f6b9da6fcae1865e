// SPDX-License-Identifier: GPL-2.0
/* perf_event_open() refuses what the uapi header says, with its errno, and touches nothing. */
#include <sys/syscall.h>

#include "lib/fixture.h"

#define FIELD_MASK(name)	AMDGPU_PMC_FIELD(name, (1ull << AMDGPU_PMC_##name##_BITS) - 1)
/* No errno, and so no test's expectation. */
#define TOUCHED			1

/* The errno of an open, or 0.  A refusal must not reach the hardware. */
static int try_event(const struct event *event)
{
	uint64_t accesses = rig_accesses(&rig);
	int fd = event_open(event, -1);

	if (fd < 0)
		return rig_accesses(&rig) == accesses ? fd : TOUCHED;
	close(fd);
	gpu_wait_state(&rig.nl, rig.gpu, AMDGPU_PMC_STATE_IDLE);
	return 0;
}

static __printf(2, 3) int try(const char *block, const char *fmt, ...)
{
	struct event event;
	char terms[128];

	format_args(terms, fmt);
	return event_parse(&event, "%s/%s/", rig_pmu(&rig, block), terms) ?: try_event(&event);
}

static struct event good_event(void)
{
	struct event event = {};

	event_parse(&event, "%s/event=3,inst=1/", rig_pmu(&rig, "TCC"));
	return event;
}

RIG_FIXTURE(open);

TEST_F(open, undefined_bits)
{
	const uint64_t defined[] = {
		FIELD_MASK(EVENT) | FIELD_MASK(BLOCK) | FIELD_MASK(SUM) | FIELD_MASK(ACCUM) |
		FIELD_MASK(ON_REQUEST) | FIELD_MASK(BACKGROUND) | FIELD_MASK(STAGE) |
		FIELD_MASK(NEEDS_INST) | FIELD_MASK(HAS_INST),
		FIELD_MASK(INST) | FIELD_MASK(XCC_MASK) | FIELD_MASK(SE_MASK),
		FIELD_MASK(UNIT_MASK),
	};
	const struct event good = good_event();

	ASSERT_EQ(0, try_event(&good));
	for (unsigned int bit = 0; bit < 3 * 64; bit++) {
		struct event event = good;
		__u64 *words[] = { &event.attr.config, &event.attr.config1, &event.attr.config2 };

		if (defined[bit / 64] >> bit % 64 & 1)
			continue;
		*words[bit / 64] |= 1ull << bit % 64;
		EXPECT_EQ(-EINVAL, try_event(&event))
			TH_LOG("word %u, bit %u", bit / 64, bit % 64);
	}
}

TEST_F(open, fields_that_contradict_each_other)
{
	EXPECT_EQ(-EINVAL, try("TCC", "event=3,sum,inst=1"));
	EXPECT_EQ(-EINVAL, try("TCC", "event=3,inst=1,xcc_mask=1"));
	EXPECT_EQ(-EINVAL, try("TCC", "event=3,unit_mask=1"));
	EXPECT_EQ(-EINVAL, try("TCP", "event=3,se_mask=1"));
	EXPECT_EQ(-EINVAL, try("PMC", "block=%u,event=3,accum=1", AMDGPU_PMC_BLOCK_TCC));
	EXPECT_EQ(-EINVAL, try("PMC", "block=%u,event=3,stage=1", AMDGPU_PMC_BLOCK_TCC));
	EXPECT_EQ(-EINVAL, try("SQ", "event=5,sum,accum=3"));
	/* SQ_ACCUM_PREV by itself would add up whatever another client has in the slot before. */
	EXPECT_EQ(-EINVAL, try("SQ", "event=1,sum"));
}

TEST_F(open, a_block_field_on_a_front)
{
	struct event event = good_event();

	event.attr.config |= AMDGPU_PMC_FIELD(BLOCK, AMDGPU_PMC_BLOCK_SQ);
	EXPECT_EQ(-EINVAL, try_event(&event));
}

TEST_F(open, a_selector_wider_than_its_field)
{
	static const struct {
		const char *block;
		unsigned int widest;
	} fields[] = { { "GRBM", 63 }, { "SPI", 255 }, { "SQ", 511 }, { "TCC", 1023 } };

	for (size_t i = 0; i < ARRAY_SIZE(fields); i++) {
		EXPECT_EQ(0, try(fields[i].block, "event=%u", fields[i].widest));
		EXPECT_EQ(-EINVAL, try(fields[i].block, "event=%u", fields[i].widest + 1));
	}
}

TEST_F(open, sampling_and_exclude_bits)
{
	struct event events[8];

	for (size_t i = 0; i < ARRAY_SIZE(events); i++)
		events[i] = good_event();
	events[0].attr.sample_period = 1000;
	events[1].attr.exclude_user = 1;
	events[2].attr.exclude_kernel = 1;
	events[3].attr.exclude_hv = 1;
	events[4].attr.exclude_idle = 1;
	events[5].attr.exclude_host = 1;
	events[6].attr.exclude_guest = 1;
	events[7].attr.exclusive = 1;
	for (size_t i = 0; i < ARRAY_SIZE(events); i++) {
		EXPECT_EQ(-EINVAL, try_event(&events[i]))
			TH_LOG("case %zu", i);
	}
}

TEST_F(open, a_per_task_event)
{
	uint64_t accesses = rig_accesses(&rig);
	struct event event = good_event();

	for (int cpu = -1; cpu <= 0; cpu++) {
		EXPECT_EQ(-1, syscall(SYS_perf_event_open, &event.attr, 0, cpu, -1, 0));
		EXPECT_EQ(EINVAL, errno);
	}
	EXPECT_EQ(accesses, rig_accesses(&rig));
}

/* Unlike try_event(), this does not expect the GPU to go idle. */
static int try_beside_others(const struct event *event)
{
	int fd = event_open(event, -1);

	return fd < 0 ? fd : close(fd);
}

TEST_F(open, one_event_through_two_cpus)
{
	struct event event = good_event(), other = event, elsewhere = event;
	int fd;

	if (cpu_count() < 2)
		SKIP(return, "there is one CPU");
	elsewhere.cpu = !event.cpu;
	other.cpu = elsewhere.cpu;
	other.attr.config++;

	fd = event_open(&event, -1);
	ASSERT_LE(0, fd);
	EXPECT_EQ(0, try_beside_others(&event));
	EXPECT_EQ(-EINVAL, try_beside_others(&elsewhere));
	EXPECT_EQ(0, try_beside_others(&other));
	close(fd);

	ASSERT_LE(0, event_open(&elsewhere, -1));
	EXPECT_EQ(0, try_beside_others(&elsewhere));
	EXPECT_EQ(-EINVAL, try_beside_others(&event));
}

/* As PCP's agent reads an alias: terms with no number are left out. */
TEST_F(open, an_alias_whose_instance_was_never_filled_in)
{
	struct event event;

	ASSERT_EQ(0, event_parse(&event, "%s/miss,inst=0/", rig_pmu(&rig, "TCC")));
	EXPECT_EQ(0, try_event(&event));
	event.attr.config &= ~FIELD_MASK(HAS_INST);
	EXPECT_EQ(-EINVAL, try_event(&event));
	event.attr.config1 |= AMDGPU_PMC_FIELD(INST, 1);
	EXPECT_EQ(0, try_event(&event));
}

TEST_F(open, absent_and_harvested_instances)
{
	static const char * const blocks[] = { "GRBM", "SQ", "TA", "TCC", "TCA" };

	for (size_t b = 0; b < ARRAY_SIZE(blocks); b++) {
		unsigned int instances = board_shape(rig.board, blocks[b]).instances;

		for (unsigned int i = 0; i <= instances; i++) {
			if (i < instances && board_present(rig.board, blocks[b], i))
				continue;
			EXPECT_EQ(-ENXIO, try(blocks[b], "event=3,inst=%u", i))
				TH_LOG("%s[%u]", blocks[b], i);
		}
		EXPECT_EQ(-ENXIO, try(blocks[b], "event=3,inst=0xffff"));
	}
}

TEST_F(open, masks_that_select_nothing)
{
	EXPECT_EQ(-ENXIO, try("TCC", "event=3,sum,xcc_mask=%u", 1 << rig.info->xccs));
	EXPECT_EQ(-ENXIO, try("SQ", "event=3,sum,se_mask=%u", 1 << rig.info->ses));
	EXPECT_EQ(-ENXIO, try("TCP", "event=3,sum,unit_mask=%u", 1 << rig.info->cu_positions));
}

TEST_F(open, an_absent_block)
{
	int err;

	EXPECT_EQ(-ENXIO, try("PMC", "block=%u,event=3", AMDGPU_PMC_BLOCK_DRMDMA));
	/* The header allows either errno for a number that is no block. */
	err = try("PMC", "event=3");
	EXPECT_TRUE(err == -ENXIO || err == -EINVAL);
	err = try("PMC", "block=255,event=3");
	EXPECT_TRUE(err == -ENXIO || err == -EINVAL);
}

TEST_F(open, more_selectors_than_slots_leaves_the_group_whole)
{
	static const char * const blocks[] = { "GRBM", "SQ", "TCC" };
	struct client *c = client_new(&rig, 0);

	for (size_t b = 0; b < ARRAY_SIZE(blocks); b++) {
		unsigned int slots = board_shape(rig.board, blocks[b]).slots;

		for (unsigned int slot = 0; slot < slots; slot++)
			ASSERT_EQ(0, client_add(c, ONE(blocks[b], plain(slot), 0)));
		EXPECT_EQ(-EINVAL, client_add(c, ONE(blocks[b], plain(slots), 0)));
	}
	ASSERT_EQ(0, client_start(c));
	EXPECT_TRUE(client_counts(c));
}

TEST_F(open, an_accumulator_with_one_slot_left)
{
	struct client *c = client_new(&rig, 0);

	ASSERT_EQ(0, client_add_sums(c, "SQ", 0, 7));
	EXPECT_EQ(-EINVAL, client_add(c, SUM("SQ", 5, .accum = BOARD_ACCUM_LORES)));
}

TEST_F(open, a_group_that_disagrees_with_itself)
{
	static const unsigned int flags[] = { CLIENT_ON_REQUEST, CLIENT_BACKGROUND };
	struct client *c = client_new(&rig, 0);

	for (size_t i = 0; i < 2 * ARRAY_SIZE(flags); i++) {
		c->flags = i % 2 ? flags[i / 2] : 0;
		ASSERT_EQ(0, client_add(c, ONE("TCC", plain(0), 0)));
		c->flags ^= flags[i / 2];
		EXPECT_EQ(-EINVAL, client_add(c, ONE("TCC", plain(0), 1)));
		client_close(c);
	}

	c->flags = CLIENT_PINNED | CLIENT_BACKGROUND;
	EXPECT_EQ(-EINVAL, client_add(c, ONE("TCC", plain(0), 0)));

	c->flags = 0;
	c->stage = AMDGPU_PMC_STAGE_CS;
	ASSERT_EQ(0, client_add(c, ONE("SQ", plain(0), 0)));
	EXPECT_EQ(-EINVAL, client_add(c, ONE("TA", plain(0), 0)));
	c->stage = AMDGPU_PMC_STAGE_PS;
	EXPECT_EQ(-EINVAL, client_add(c, ONE("SQ", plain(1), 0)));
}

/* Adds distinct counters of TCC, then of TCP, and returns how many were accepted. */
static unsigned int add_counters(struct client *c, unsigned int n, int *err)
{
	static const char * const blocks[] = { "TCC", "TCP", "TA" };

	*err = 0;
	for (size_t b = 0; b < ARRAY_SIZE(blocks); b++) {
		struct board_shape shape = board_shape(rig.board, blocks[b]);

		for (unsigned int i = 0; i < shape.slots * shape.instances; i++) {
			if (*err || c->group.n == n)
				return c->group.n;
			if (board_present(rig.board, blocks[b], i % shape.instances))
				*err = client_add(c, ONE(blocks[b], plain(i / shape.instances),
							 i % shape.instances));
		}
	}
	return c->group.n;
}

TEST_F(open, a_direct_group_beyond_its_budget)
{
	struct client *c = client_new(&rig, 0);
	int err;

	EXPECT_EQ(AMDGPU_PMC_DIRECT_VALUES, add_counters(c, AMDGPU_PMC_DIRECT_VALUES + 1, &err));
	EXPECT_EQ(-E2BIG, err);
	/* A counter that the group reads already is free. */
	EXPECT_EQ(0, client_add(c, SUM("TCC", plain(0))));
	ASSERT_EQ(0, client_start(c));
	EXPECT_TRUE(client_counts(c));
}

TEST_F(open, an_on_request_group_has_no_budget)
{
	struct client *c = client_new(&rig, CLIENT_ON_REQUEST);

	ASSERT_EQ(0, client_add_sums(c, "TCC", 0, 4));
	ASSERT_EQ(0, client_add_sums(c, "TCP", 0, 4));
	ASSERT_EQ(0, client_add_sums(c, "TA", 0, 2));
	ASSERT_EQ(0, client_start(c));
	EXPECT_TRUE(client_counts(c));
}

TEST_F(open, a_sibling_after_the_first_sample)
{
	COUNTING_CLIENT(c, CLIENT_ON_REQUEST, 0);

	EXPECT_EQ(-EBUSY, client_add(c, ONE("TCC", plain(0), 0)));
	EXPECT_TRUE(client_counts(c));
}

TEST_F(open, one_event_too_many)
{
	struct event event = good_event();
	int fd = -1;

	event.attr.disabled = 1;
	event.attr.config |= AMDGPU_PMC_FIELD(ON_REQUEST, 1);
	for (int i = 0; i < AMDGPU_PMC_MAX_EVENTS; i++) {
		fd = event_open(&event, -1);
		ASSERT_LE(0, fd)
			TH_LOG("event %d", i);
	}
	EXPECT_EQ(-ENOSPC, event_open(&event, -1));
	close(fd);
	EXPECT_LE(0, event_open(&event, -1));
}

TEST_F(open, refusals_stay_out_of_the_log)
{
	int log = kmsg_open();

	ASSERT_LE(0, log);
	EXPECT_EQ(-EINVAL, try("TCC", "event=3,sum,inst=1"));
	EXPECT_EQ(-ENXIO, try("TCC", "event=3,inst=0xffff"));
	EXPECT_EQ(0, kmsg_count(log, "amdgpu_pmc", ""));
}

TEST_HARNESS_MAIN
