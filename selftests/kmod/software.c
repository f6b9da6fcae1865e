// SPDX-License-Identifier: GPL-2.0
/* Groups that mix GPU events with a software event, which may lead them and sample them. */
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <time.h>

#include "lib/fixture.h"

#define UNITS	7
#define GAP_MS	100

static struct event software_event(unsigned int config)
{
	return event_software(rig_pmu(&rig, "PMC"), config);
}

/* @leader, and TCC's instances 0 and 1. */
static struct client *led_by(struct event leader)
{
	struct client *c = client_new(&rig, 0);
	int err;

	err = group_add_event(&c->group, &leader) ?: client_add(c, ONE("TCC", plain(0), 0)) ?:
	      client_add(c, ONE("TCC", plain(1), 1));
	return err ? NULL : c;
}

#define LED_CLIENT(c)							\
	struct client *c = led_by(software_event(PERF_COUNT_SW_DUMMY));	\
	ASSERT_NE(NULL, c);						\
	ASSERT_EQ(0, client_start(c))

/* Returns the least that it can have lasted on perf's clock, or 0. */
static uint64_t make_gap(void)
{
	if (gpu_pause(&rig.nl, rig.gpu, "test"))
		return 0;
	sleep_ms(GAP_MS);
	return gpu_resume(&rig.nl, rig.gpu, "test") ? 0 : (GAP_MS - 2) * NSEC_PER_MSEC;
}

RIG_FIXTURE(leader);

TEST_F(leader, counts_are_exact)
{
	LED_CLIENT(c);

	board_work(rig.board, UNITS);
	ASSERT_EQ(0, client_stop(c));
	EXPECT_EQ(board_expect(rig.board, "TCC", plain(0), 0, UNITS), c->rise[1]);
	EXPECT_EQ(board_expect(rig.board, "TCC", plain(1), 1, UNITS), c->rise[2]);
	EXPECT_EQ(0, c->lost);
}

TEST_F(leader, may_not_be_exclusive)
{
	struct event leader = software_event(PERF_COUNT_SW_DUMMY);
	struct client *c = client_new(&rig, 0);

	leader.attr.exclusive = 1;
	ASSERT_EQ(0, group_add_event(&c->group, &leader));
	EXPECT_EQ(-EINVAL, client_add(c, ONE("TCC", plain(0), 0)));
}

TEST_F(leader, stands_still_through_a_gap)
{
	LED_CLIENT(c);

	ASSERT_EQ(0, gpu_pause(&rig.nl, rig.gpu, "test"));
	ASSERT_EQ(0, client_read(c));
	sleep_ms(10);
	ASSERT_EQ(0, client_read(c));
	EXPECT_EQ(0, c->covered);
	ASSERT_EQ(0, client_stop(c));
	EXPECT_EQ(0, c->covered);
}

TEST_F(leader, loses_a_gap_once_when_a_member_is_closed)
{
	ASSERT_EQ(0, gpu_pause(&rig.nl, rig.gpu, "test"));
	LED_CLIENT(c);

	sleep_ms(GAP_MS);
	close(c->group.fd[1]);
	c->group.fd[1] = c->group.fd[--c->group.n];
	ASSERT_EQ(0, client_read(c));
	EXPECT_EQ(0, c->group.running);
}

TEST_F(leader, shows_a_gap_of_any_member)
{
	LED_CLIENT(c);
	uint64_t gap;

	ASSERT_EQ(0, ioctl(c->group.fd[1], PERF_EVENT_IOC_DISABLE, 0));
	gap = make_gap();
	ASSERT_NE(0, gap);
	ASSERT_EQ(0, client_read(c));
	EXPECT_LE(gap, c->lost);

	/* Even of one that no later read reaches. */
	ASSERT_EQ(gap, make_gap());
	ASSERT_EQ(0, ioctl(c->group.fd[2], PERF_EVENT_IOC_DISABLE, 0));
	ASSERT_EQ(0, client_read(c));
	EXPECT_LE(gap, c->lost);
}

/* The leader samples its group at each page fault on its CPU, so the test can say when. */
FIXTURE(sampled) {
	struct client *client;
	struct perf_event_mmap_page *ring;
	int home;
};

#define RING_PAGES	256

FIXTURE_SETUP(sampled)
{
	struct event leader;

	if (cpu_count() == 1)
		SKIP(return, "the guest has one CPU");
	rig_setup(_metadata);
	leader = software_event(PERF_COUNT_SW_PAGE_FAULTS);
	leader.attr.sample_period = 1;
	leader.attr.sample_type = PERF_SAMPLE_READ;
	self->home = leader.cpu;
	ASSERT_EQ(0, cpu_pin((self->home + 1) % cpu_count()));

	self->client = led_by(leader);
	ASSERT_NE(NULL, self->client);
	self->ring = mmap(NULL, (1 + RING_PAGES) * getpagesize(), PROT_READ | PROT_WRITE, MAP_SHARED,
			  self->client->group.fd[0], 0);
	ASSERT_NE(MAP_FAILED, self->ring);
}

FIXTURE_TEARDOWN_PARENT(sampled)
{
	rig_teardown(_metadata);
}

static int take_sample(int home)
{
	char *page = mmap(NULL, 1, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	if (page == MAP_FAILED || cpu_pin(home))
		return -1;
	*page = 1;
	return cpu_pin((home + 1) % cpu_count());
}

TEST_F(sampled, a_sample_is_one_latch_for_all_members)
{
	struct client *c = self->client;
	uint64_t latches, samples;
	time_t began;

	for (int i = 0; i < 30; i++)
		ASSERT_EQ(0, client_add(c, ONE("TCC", plain(0), i % 4)));
	ASSERT_EQ(0, client_start(c));
	latches = board_stat(rig.board, "latches");
	began = time(NULL);
	ASSERT_EQ(0, take_sample(self->home));
	board_work(rig.board, UNITS);
	ASSERT_EQ(0, take_sample(self->home));
	ASSERT_EQ(0, client_stop(c));

	samples = c->group.value[0];
	EXPECT_LE(2, samples);
	EXPECT_NE(0, self->ring->data_head);
	/* With the stop, and the worker's guard against wraps, which comes once a second at most. */
	latches = board_stat(rig.board, "latches") - latches;
	EXPECT_GE(samples + 2 + time(NULL) - began, latches);
	EXPECT_EQ(board_expect(rig.board, "TCC", plain(0), 1, UNITS), c->rise[c->group.n - 1]);
}

TEST_F(sampled, a_sample_hides_no_gap_from_the_next_read)
{
	struct client *c = self->client;
	uint64_t gap;

	ASSERT_EQ(0, client_start(c));
	/* Enabling another makes perf update our times, with no read. */
	ASSERT_NE(NULL, client_simple(&rig, 0, 0));
	gap = make_gap();
	ASSERT_NE(0, gap);
	ASSERT_EQ(0, take_sample(self->home));
	ASSERT_EQ(0, client_read(c));
	EXPECT_LE(gap, c->lost);
}

/* perf goes on calling the GPU's PMU for a software event that was once in its group. */
FIXTURE_VARIANT(stray) {
	bool leads;
};

RIG_FIXTURE(stray);
FIXTURE_VARIANT_ADD(stray, leader) { true };
FIXTURE_VARIANT_ADD(stray, member) { false };

TEST_F(stray, pins_the_module_until_it_is_closed)
{
	struct event software = software_event(PERF_COUNT_SW_CPU_CLOCK);
	struct client *c = client_new(&rig, 0);
	int stray;

	ASSERT_EQ(0, variant->leads ? group_add_event(&c->group, &software) : 0);
	ASSERT_EQ(0, client_add(c, ONE("TCC", plain(0), 0)));
	ASSERT_EQ(0, variant->leads ? 0 : group_add_event(&c->group, &software));
	ASSERT_EQ(0, client_start(c));
	stray = c->group.fd[!variant->leads];
	close(c->group.fd[variant->leads]);
	EXPECT_STATE(IDLE);

	for (int i = 0; i < 3; i++) {
		ASSERT_EQ(-EWOULDBLOCK, module_unload());
		sleep_ms(GAP_MS);
	}
	EXPECT_EQ(0, ioctl(stray, PERF_EVENT_IOC_DISABLE, 0));
	close(stray);
	EXPECT_TRUE(wait_until(!module_unload()));
}

TEST_HARNESS_MAIN
