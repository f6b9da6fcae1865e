// SPDX-License-Identifier: GPL-2.0
/* Several GPUs in one machine: each counts its own work, and has its own troubles. */
#include <sys/stat.h>

#include "lib/fixture.h"

#define MAX_GPUS	8
#define UNITS		5

static struct rig rigs[MAX_GPUS];
static unsigned int n_rigs;

static bool must_be_refused(const struct board_info *info)
{
	return !strcmp(info->part, "unsupported") || strstr(info->part, "-vf");
}

/* rigs[] has the GPUs that the module should drive, the fixture's own first. */
FIXTURE(several) {};

FIXTURE_SETUP(several)
{
	rig_setup(_metadata);
	for (unsigned int gpu = 0; gpu < board_count(); gpu++) {
		ASSERT_EQ(0, rig_open(&rigs[n_rigs], gpu));
		n_rigs += !must_be_refused(rigs[n_rigs].info);
	}
	ASSERT_LE(2, n_rigs);
}

FIXTURE_TEARDOWN_PARENT(several)
{
	rig_teardown(_metadata);
	for (unsigned int gpu = 0; gpu < board_count(); gpu++)
		board_defaults(board_open(gpu));
}

static ino_t events_directory(const struct rig *of)
{
	char path[128];
	struct stat st;

	snprintf(path, sizeof(path), PMU_DIR "/%s/events", rig_pmu(of, "TCC"));
	return stat(path, &st) ? 0 : st.st_ino;
}

TEST_F(several, gpus_of_one_architecture_share_their_aliases)
{
	for (unsigned int i = 0; i < n_rigs; i++) {
		ASSERT_NE(0, events_directory(&rigs[i]));
		EXPECT_EQ(!strcmp(rigs[0].info->arch, rigs[i].info->arch),
			  events_directory(&rigs[0]) == events_directory(&rigs[i]));
	}
}

TEST_F(several, each_counts_its_own_work)
{
	struct client *clients[MAX_GPUS];

	for (unsigned int i = 0; i < n_rigs; i++) {
		clients[i] = client_simple(&rigs[i], i % 2 ? CLIENT_ON_REQUEST : 0, 0);
		ASSERT_NE(NULL, clients[i]);
	}
	for (unsigned int i = 0; i < n_rigs; i++)
		board_work(rigs[i].board, UNITS + i);
	for (unsigned int i = 0; i < n_rigs; i++) {
		ASSERT_EQ(0, client_read(clients[i]));
		EXPECT_TRUE(client_exact(clients[i], UNITS + i));
	}
}

TEST_F(several, an_event_on_one_leaves_the_others_idle)
{
	uint64_t accesses = rig_accesses(&rigs[1]);

	COUNTING_CLIENT(c, 0, 0);
	EXPECT_EQ(AMDGPU_PMC_STATE_IDLE, gpu_state(&rig.nl, rigs[1].gpu));
	EXPECT_EQ(accesses, rig_accesses(&rigs[1]));
}

TEST_F(several, a_group_cannot_span_two)
{
	COUNTING_CLIENT(c, 0, 0);

	c->rig = &rigs[1];
	EXPECT_EQ(-EINVAL, client_add(c, ONE("TCC", plain(0), 0)));
	c->rig = &rig;
	EXPECT_TRUE(client_counts(c));
	EXPECT_TRUE(gpu_wait_state(&rig.nl, rigs[1].gpu, AMDGPU_PMC_STATE_IDLE));
}

TEST_F(several, a_pause_or_a_fault_on_one_spares_the_others)
{
	struct client *other = client_simple(&rigs[1], 0, 0);

	ASSERT_NE(NULL, other);
	COUNTING_CLIENT(c, 0, 0);
	ASSERT_EQ(0, gpu_pause(&rig.nl, rig.gpu, "test"));
	EXPECT_TRUE(client_stalls(c));
	EXPECT_TRUE(client_counts(other));

	ASSERT_EQ(0, gpu_resume(&rig.nl, rig.gpu, "test"));
	board_set(rig.board, "all_ones", 1);
	EXPECT_TRUE(client_wait_stalls(c));
	EXPECT_TRUE(client_counts(other));
	ASSERT_EQ(0, client_read(other));
	EXPECT_EQ(0, group_lost(&other->group));
}

/* One line of perf stat for all GPUs, and what it should say when those from first on count. */
static void stock_perf_adds_up(struct __test_metadata *_metadata, unsigned int first, bool repeat)
{
	/* A newer perf's plain -r shows only the first of the PMUs that a name stands for. */
	const char *options = repeat ? "-r 2 -a --per-socket" : "";
	char output[4096], count[32];
	uint64_t expected = 0;
	struct event miss;

	for (unsigned int i = first; i < n_rigs; i++) {
		ASSERT_EQ(0, event_parse(&miss, "%s/miss_sum/", rig_pmu(&rigs[i], "TCC")));
		expected += board_expect(rigs[i].board, "TCC", (uint16_t)miss.attr.config,
					 BOARD_SUM, UNITS);
	}
	EXPECT_EQ(0, command_run(output, sizeof(output),
				 "printf ,; perf stat -x, %s -e amdgpu_tcc/miss_sum/ gpuwork -g all %d",
				 options, UNITS));
	snprintf(count, sizeof(count), ",%ju,", (uintmax_t)expected);
	EXPECT_TRUE(strstr(output, count) && strstr(output, ",100.00,"))
		TH_LOG("expected %ju at 100%%, and got: %s", (uintmax_t)expected, output);
}

TEST_F(several, a_name_without_a_number_covers_all_that_are_alive)
{
	struct client *other = client_simple(&rigs[1], 0, 0);

	ASSERT_NE(NULL, other);
	stock_perf_adds_up(_metadata, 0, false);
	stock_perf_adds_up(_metadata, 0, true);
	ASSERT_EQ(0, amdgpu_unbind(rig.info->address));
	stock_perf_adds_up(_metadata, 1, false);
	EXPECT_TRUE(client_counts(other));

	/* Numbers go by address, bound or not, and so not by the order of binding. */
	client_close(other);
	ASSERT_EQ(0, module_reload(&rig, ""));
	ASSERT_EQ(0, amdgpu_bind(rig.info->address));
	COUNTING_CLIENT(c, 0, 0);
}

RIG_FIXTURE(refused);

TEST_F(refused, with_a_reason_and_one_line_in_the_log)
{
	unsigned int seen = 0;

	for (unsigned int gpu = 0; gpu < board_count(); gpu++) {
		struct gpu_info info;
		struct group group = {};
		uint64_t accesses;
		struct rig other;
		int log;

		ASSERT_EQ(0, rig_open(&other, gpu));
		if (!must_be_refused(other.info))
			continue;
		seen++;
		accesses = rig_accesses(&other);
		log = kmsg_open();
		ASSERT_EQ(0, module_reload(&rig, ""));
		EXPECT_EQ(1, kmsg_count(log, "amdgpu_pmc", other.info->address));

		ASSERT_EQ(0, gpu_get(&rig.nl, gpu, &info));
		TH_LOG("%s: %s", other.info->part, info.reason);
		EXPECT_EQ(AMDGPU_PMC_STATE_REFUSED, info.state);
		EXPECT_NE(NULL, strstr(info.reason, strstr(other.info->part, "-vf") ?
						    "virtual function" : "9.2.1"));
		EXPECT_FALSE(file_exists(PMU_DIR "/%s", rig_pmu(&other, "TCC")));
		EXPECT_GT(0, group_add(&group, "%s/block=%u,event=3/", rig_pmu(&other, "PMC"),
				       AMDGPU_PMC_BLOCK_TCC));
		EXPECT_EQ(accesses, rig_accesses(&other));
	}
	EXPECT_NE(0, seen);
}

TEST_HARNESS_MAIN
