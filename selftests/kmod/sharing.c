// SPDX-License-Identifier: GPL-2.0
/* Clients share counters, take turns, and give way, and lose only time that is marked. */
#include "lib/fixture.h"

#define UNITS	5

/* A started client with n of TCC's four slots, on a few channels. */
static struct client *tcc_client(unsigned int flags, unsigned int first, unsigned int n)
{
	struct client *c = client_new(&rig, flags);
	int err = 0;

	while (n-- && !err)
		err = client_add(c, SUM("TCC", plain(first++), .xcc_mask = 1, .unit_mask = 0x3));
	return err || client_start(c) ? NULL : c;
}

#define TCC_CLIENT(c, flags, first, n)				\
	struct client *c = tcc_client(flags, first, n);		\
	ASSERT_NE(NULL, c)

/* One interval of work.  Counts the clients for which it was exact, and those that were off. */
struct turns {
	unsigned int all, on, off, wrong;
};

static void take_turn(struct client **clients, struct turns *turns, unsigned int n)
{
	for (unsigned int i = 0; i < n; i++)
		turns[i].wrong += !!client_read(clients[i]);
	board_work(rig.board, UNITS);
	for (unsigned int i = 0; i < n; i++) {
		struct client *c = clients[i];

		if (client_read(c) || !client_exact_or_marked(c, UNITS) ||
		    (!c->covered && !client_rose(c, 0)))
			turns[i].wrong++;
		turns[i].all++;
		turns[i].on += !c->lost;
		turns[i].off += !c->covered;
	}
}

/* True once each has been seen both on the hardware and off it, several times. */
static bool all_took_turns(struct client **clients, struct turns *turns, unsigned int n)
{
	take_turn(clients, turns, n);
	for (unsigned int i = 0; i < n; i++)
		if (turns[i].on < 3 || turns[i].off < 3)
			return false;
	return true;
}

RIG_FIXTURE_BOTH_WAYS(share);

TEST_F(share, equal_events_use_one_counter)
{
	TCC_CLIENT(first, variant->flags, 0, 4);
	uint64_t writes = board_stat(rig.board, "select_writes");
	uint64_t clears = board_stat(rig.board, "clears");

	board_work(rig.board, 100);
	TCC_CLIENT(second, 0, 1, 3);
	TCC_CLIENT(third, CLIENT_ON_REQUEST, 0, 4);

	board_work(rig.board, UNITS);
	ASSERT_EQ(0, client_read(second));
	EXPECT_TRUE(client_exact(second, UNITS));
	client_close(second);
	ASSERT_EQ(0, client_read(third));
	EXPECT_TRUE(client_exact(third, UNITS));
	client_close(third);

	board_work(rig.board, 20);
	ASSERT_EQ(0, client_read(first));
	EXPECT_TRUE(client_exact(first, 120 + UNITS));
	EXPECT_EQ(writes, board_stat(rig.board, "select_writes"));
	EXPECT_EQ(clears, board_stat(rig.board, "clears"));
}

TEST_F(share, another_instance_of_an_open_event_starts_from_zero)
{
	TCC_CLIENT(first, 0, 0, 1);
	struct client *c = client_new(&rig, variant->flags);

	board_work(rig.board, 100);
	ASSERT_EQ(0, client_add(c, SUM("TCC", plain(0))));
	ASSERT_EQ(0, client_start(c));
	board_work(rig.board, UNITS);
	ASSERT_EQ(0, client_read(c));
	EXPECT_TRUE(client_exact(c, UNITS));
}

TEST_F(share, a_new_select_costs_others_marked_time_and_no_counts)
{
	COUNTING_CLIENT(c, variant->flags, 0);
	uint64_t blind = STAT(BLIND_TIME);
	struct client *other = client_new(&rig, 0);

	board_work(rig.board, 100);
	ASSERT_EQ(0, client_add(other, SUM("SQ", plain(0))));
	ASSERT_EQ(0, client_start(other));
	board_work(rig.board, UNITS);

	ASSERT_EQ(0, client_read(c));
	EXPECT_TRUE(client_rose(c, 100 + UNITS));
	EXPECT_NE(0, c->lost);
	EXPECT_GAP(c, REPROGRAM);
	EXPECT_LT(blind, STAT(BLIND_TIME));
	ASSERT_EQ(0, client_read(other));
	EXPECT_TRUE(client_exact(other, UNITS));
}

TEST_F(share, a_client_that_leaves_costs_others_nothing)
{
	TCC_CLIENT(other, 0, 1, 2);
	COUNTING_CLIENT(c, variant->flags, 0);

	board_work(rig.board, UNITS);
	client_close(other);
	sleep_ms(250);
	board_work(rig.board, UNITS);
	ASSERT_EQ(0, client_read(c));
	EXPECT_TRUE(client_exact(c, 2 * UNITS));
}

TEST_F(share, ordinary_groups_take_turns)
{
	struct client *clients[3];
	struct turns turns[3] = {};

	for (int i = 0; i < 3; i++) {
		clients[i] = tcc_client(i ? variant->flags : 0, 3 * i, 3);
		ASSERT_NE(NULL, clients[i]);
	}
	EXPECT_TRUE(wait_until(all_took_turns(clients, turns, 3)));
	EXPECT_EQ(0, turns[0].wrong + turns[1].wrong + turns[2].wrong);
	EXPECT_GAP(clients[1], SLOTS);

	client_close(clients[0]);
	client_close(clients[2]);
	EXPECT_TRUE(client_wait_counts(clients[1]));
}

TEST_F(share, groups_that_disagree_on_stages_take_turns)
{
	struct client *clients[2];
	struct turns turns[2] = {};

	for (int i = 0; i < 2; i++) {
		clients[i] = client_new(&rig, variant->flags);
		clients[i]->stage = AMDGPU_PMC_STAGE_CS | (i ? AMDGPU_PMC_STAGE_PS : 0);
		ASSERT_EQ(0, client_add(clients[i], ONE("SQ", plain(0), 1)));
		ASSERT_EQ(0, client_start(clients[i]));
	}
	EXPECT_TRUE(wait_until(all_took_turns(clients, turns, 2)));
	EXPECT_EQ(0, turns[0].wrong + turns[1].wrong);
}

TEST_F(share, a_pinned_group_never_gives_way)
{
	TCC_CLIENT(pinned, variant->flags | CLIENT_PINNED, 0, 4);
	TCC_CLIENT(ordinary, 0, 4, 1);

	sleep_ms(350);
	board_work(rig.board, UNITS);
	ASSERT_EQ(0, client_read(pinned));
	EXPECT_TRUE(client_exact(pinned, UNITS));
	ASSERT_EQ(0, client_read(ordinary));
	EXPECT_TRUE(client_rose(ordinary, 0));
	EXPECT_EQ(0, ordinary->group.running);

	client_close(pinned);
	EXPECT_TRUE(client_wait_counts(ordinary));
}

TEST_F(share, a_pinned_group_counts_at_once_and_evicts_others)
{
	TCC_CLIENT(ordinary, 0, 4, 4);
	board_work(rig.board, 100);
	TCC_CLIENT(pinned, variant->flags | CLIENT_PINNED, 0, 1);

	board_work(rig.board, UNITS);
	ASSERT_EQ(0, client_read(pinned));
	EXPECT_TRUE(client_exact(pinned, UNITS));
	ASSERT_EQ(0, client_read(ordinary));
	EXPECT_TRUE(client_rose(ordinary, 100));
	EXPECT_TRUE(client_stalls(ordinary));
}

TEST_F(share, a_pinned_group_that_cannot_be_placed_is_refused)
{
	TCC_CLIENT(first, variant->flags | CLIENT_PINNED, 0, 3);
	struct client *second = client_new(&rig, variant->flags | CLIENT_PINNED);

	ASSERT_EQ(0, client_add(second, ONE("TCC", plain(0), 5)));
	ASSERT_EQ(0, client_add(second, ONE("TCC", plain(3), 5)));
	EXPECT_EQ(-EBUSY, client_add(second, ONE("TCC", plain(4), 5)));
	ASSERT_EQ(0, client_start(second));
	EXPECT_TRUE(client_counts(first));
	EXPECT_TRUE(client_counts(second));
}

/* Long enough for several turns, had there been any. */
static bool worker_has_run(uint64_t since)
{
	return STAT(WAKEUPS) >= since + 4;
}

TEST_F(share, turns_wait_while_a_pinned_group_counts)
{
	TCC_CLIENT(first, 0, 2, 2);
	TCC_CLIENT(second, 0, 4, 2);
	TCC_CLIENT(pinned, variant->flags | CLIENT_PINNED, 0, 2);
	uint64_t wakeups = STAT(WAKEUPS);

	board_work(rig.board, UNITS);
	EXPECT_TRUE(wait_until(worker_has_run(wakeups)));

	/* Nor is it restarted to hand on the slots of those that have left. */
	TCC_CLIENT(last, 0, 6, 2);
	client_close(first);
	client_close(second);
	wakeups = STAT(WAKEUPS);
	EXPECT_TRUE(wait_until(worker_has_run(wakeups)));
	board_work(rig.board, UNITS);
	ASSERT_EQ(0, client_read(pinned));
	EXPECT_TRUE(client_exact(pinned, 2 * UNITS));

	client_close(pinned);
	EXPECT_TRUE(client_wait_counts(last));
}

TEST_F(share, the_slots_of_a_closed_pinned_group_can_be_pinned_again)
{
	TCC_CLIENT(stays, variant->flags | CLIENT_PINNED, 0, 1);

	for (int i = 1; i <= 7; i += 3) {
		TCC_CLIENT(c, variant->flags | CLIENT_PINNED, i, 3);
		EXPECT_EQ(NULL, tcc_client(CLIENT_PINNED, 11, 1));
		EXPECT_TRUE(client_counts(c));
		client_close(c);
	}
}

TEST_F(share, a_background_group_gives_way_and_comes_back)
{
	static struct claim claims[AMDGPU_PMC_MAX_CLAIMS];
	int off = 0;

	TCC_CLIENT(monitor, variant->flags | CLIENT_BACKGROUND, 0, 3);
	ASSERT_TRUE(client_wait_counts(monitor));
	board_work(rig.board, 100);
	TCC_CLIENT(developer, 0, 3, 2);

	board_work(rig.board, UNITS);
	sleep_ms(350);
	ASSERT_EQ(0, client_read(developer));
	EXPECT_TRUE(client_exact(developer, UNITS));
	ASSERT_EQ(0, client_read(monitor));
	EXPECT_TRUE(client_rose(monitor, 100));
	EXPECT_TRUE(client_stalls(monitor));
	EXPECT_GAP(monitor, SLOTS);

	ASSERT_EQ(5, gpu_get_claims(&rig.nl, rig.gpu, claims));
	for (int i = 0; i < 5; i++)
		off += claims[i].slot < 0 && claims[i].class == AMDGPU_PMC_CLASS_BACKGROUND;
	EXPECT_EQ(3, off);

	client_close(developer);
	EXPECT_TRUE(client_wait_counts(monitor));
}

TEST_F(share, a_background_group_counts_beside_others_when_it_fits)
{
	TCC_CLIENT(developer, 0, 0, 3);
	TCC_CLIENT(monitor, variant->flags | CLIENT_BACKGROUND, 2, 2);

	EXPECT_TRUE(client_wait_counts(monitor));
	EXPECT_TRUE(client_counts(developer));
}

TEST_F(share, an_accumulator_finds_adjacent_slots_among_holes)
{
	struct client *singles[8], *c = client_new(&rig, variant->flags | CLIENT_PINNED);

	for (int i = 0; i < 8; i++) {
		singles[i] = client_new(&rig, CLIENT_PINNED);
		ASSERT_EQ(0, client_add(singles[i], ONE("SQ", plain(i), 1)));
		ASSERT_EQ(0, client_start(singles[i]));
	}
	client_close(singles[2]);
	client_close(singles[5]);
	board_work(rig.board, 100);

	ASSERT_EQ(0, client_add(c, ONE("SQ", 5, 1)));
	ASSERT_EQ(0, client_add(c, SUM("SQ", 5, .accum = BOARD_ACCUM_LORES)));
	ASSERT_EQ(0, client_start(c));
	EXPECT_TRUE(client_counts(c));
	for (int i = 0; i < 8; i++) {
		if (!singles[i]->group.n)
			continue;
		ASSERT_EQ(0, client_read(singles[i]));
		EXPECT_TRUE(client_rose(singles[i], 113));
	}
}

/* A GPU on which a select may change while the counters run, as its self-test finds. */
FIXTURE(live) {};
FIXTURE_VARIANT(live) { const char *parameters; };
FIXTURE_VARIANT_ADD(live, cpu) { "access=cpu" };
FIXTURE_VARIANT_ADD(live, queue) { "access=queue" };

FIXTURE_SETUP(live)
{
	rig_setup(_metadata);
	board_set(rig.board, "live_select", 1);
	ASSERT_EQ(0, module_reload(&rig, variant->parameters));
}

FIXTURE_TEARDOWN_PARENT(live)
{
	rig_teardown(_metadata);
	ASSERT_EQ(0, module_reload(&rig, ""));
}

/* A started client with n of SQ's eight slots, and two more for an accumulator. */
static struct client *sq_client(unsigned int flags, unsigned int first, unsigned int n, int accum)
{
	struct client *c = client_new(&rig, flags);
	int err = accum ? client_add(c, SUM("SQ", 5, .accum = accum, .xcc_mask = 1)) : 0;

	while (n-- && !err)
		err = client_add(c, ONE("SQ", plain(first++), 1));
	return err || client_start(c) ? NULL : c;
}

TEST_F(live, neither_arrivals_nor_turns_cost_a_pinned_group_anything)
{
	/* It leaves before the others come, so that the pinned selects are not the first. */
	TCC_CLIENT(earlier, 0, 11, 1);
	TCC_CLIENT(direct, CLIENT_PINNED, 0, 1);
	TCC_CLIENT(sampled, CLIENT_PINNED | CLIENT_ON_REQUEST, 0, 2);
	struct client *sq = sq_client(CLIENT_PINNED, 0, 2, 0);
	uint64_t clears = board_stat(rig.board, "clears");
	struct turns turns[5] = {};

	ASSERT_NE(NULL, sq);
	client_close(earlier);
	struct client *others[] = {
		tcc_client(0, 2, 2),
		tcc_client(CLIENT_ON_REQUEST, 4, 2),
		sq_client(0, 2, 3, BOARD_ACCUM_HIRES),
		sq_client(CLIENT_ON_REQUEST, 4, 6, 0),
		sq_client(0, 8, 4, BOARD_ACCUM_LORES),
	};
	struct client *pinned[] = { direct, sampled, sq };

	ASSERT_TRUE(others[0] && others[1] && others[2] && others[3] && others[4]);
	EXPECT_TRUE(wait_until(all_took_turns(others, turns, 5)));
	EXPECT_EQ(0, turns[0].wrong + turns[1].wrong);
	EXPECT_EQ(0, turns[2].wrong + turns[3].wrong + turns[4].wrong);
	for (int i = 0; i < 3; i++) {
		ASSERT_EQ(0, client_read(pinned[i]));
		EXPECT_TRUE(client_exact(pinned[i], turns[0].all * UNITS));
	}
	EXPECT_EQ(clears, board_stat(rig.board, "clears"));
}

TEST_F(live, a_group_that_has_to_move_is_marked_and_loses_no_counts)
{
	struct client *singles[8], *pair;

	for (int i = 0; i < 8; i++) {
		singles[i] = sq_client(0, i, 1, 0);
		ASSERT_NE(NULL, singles[i]);
	}
	client_close(singles[2]);
	client_close(singles[5]);
	board_work(rig.board, 100);

	pair = sq_client(0, 0, 0, BOARD_ACCUM_HIRES);
	ASSERT_NE(NULL, pair);
	EXPECT_TRUE(client_counts(pair));
	ASSERT_EQ(0, client_read(singles[7]));
	EXPECT_TRUE(client_rose(singles[7], 113));
	EXPECT_NE(0, singles[7]->lost);
}

TEST_HARNESS_MAIN
