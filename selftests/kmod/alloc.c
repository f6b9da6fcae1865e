// SPDX-License-Identifier: GPL-2.0
/*
 * Fails each allocation in turn.  An operation may then fail, but the next one
 * must work, and the kernel's own checks must find no leak and no bad access.
 */
#include <fcntl.h>

#include "lib/fixture.h"

#define FAILSLAB	"/sys/kernel/debug/failslab"
#define FAIL_PAGE_ALLOC	"/sys/kernel/debug/fail_page_alloc"

/* Where x86-64 loads modules. */
#define MODULES_START	"0xffffffffa0000000"
#define MODULES_END	"0xffffffffff000000"

/*
 * Counts only allocations that have module code among their nearest callers.
 * Deep enough for a call of the allocator or of a helper, but not for each of
 * the thousand sysfs files behind perf_pmu_register().
 */
#define NEAR		"8"
#define ANY_DEPTH	"32"

static int aim(const char *depth)
{
	static const char * const dirs[] = { FAILSLAB, FAIL_PAGE_ALLOC };
	int err = 0;

	for (size_t i = 0; i < ARRAY_SIZE(dirs); i++)
		err = err ?: file_write("0", "%s/verbose", dirs[i]) ?:
		      file_write("N", "%s/ignore-gfp-wait", dirs[i]) ?:
		      file_write(depth, "%s/stacktrace-depth", dirs[i]) ?:
		      file_write(MODULES_START, "%s/require-start", dirs[i]) ?:
		      file_write(MODULES_END, "%s/require-end", dirs[i]);
	return err ?: file_write("0", FAIL_PAGE_ALLOC "/min-order");
}

/* Runs operation with its nth allocation failing.  False if it had fewer. */
static bool with_failure(unsigned int nth, int (*operation)(void *arg), void *arg, int *err)
{
	int fd = open("/proc/thread-self/fail-nth", O_RDWR | O_CLOEXEC);
	char text[16] = "";

	dprintf(fd, "%u", nth);
	*err = operation(arg);
	if (pread(fd, text, sizeof(text) - 1, 0) < 1 || pwrite(fd, "0", 1, 0) != 1)
		abort();
	close(fd);
	return !atoi(text);
}

#define for_each_failure(nth, operation, arg, err) \
	for (nth = 1; with_failure(nth, operation, arg, &(err)); nth++)

FIXTURE(alloc) {};

FIXTURE_SETUP(alloc)
{
	if (!file_exists(FAILSLAB "/require-start"))
		SKIP(return, "the kernel has no fault injection; see make check-debug");
	rig_setup(_metadata);
	ASSERT_EQ(0, aim(ANY_DEPTH));
}

FIXTURE_TEARDOWN_PARENT(alloc)
{
	rig_teardown(_metadata);
}

static int load(void *unused)
{
	return module_load("");
}

TEST_F_TIMEOUT(alloc, in_loading_and_attaching, 6 * 3600)
{
	unsigned int nth;
	int err;

	ASSERT_EQ(0, aim(getenv("DEPTH") ?: NEAR));
	ASSERT_EQ(0, module_unload());
	for_each_failure(nth, load, NULL, err) {
		if (err)
			continue;
		/* It loaded, so the GPU either counts or has a reason not to. */
		ASSERT_EQ(0, genl_open(&rig.nl));
		if (gpu_state(&rig.nl, rig.gpu) == AMDGPU_PMC_STATE_IDLE) {
			COUNTING_CLIENT(c, 0, 0);
			client_close(c);
		}
		genl_close(&rig.nl);
		ASSERT_EQ(0, module_unload());
	}
	EXPECT_EQ(0, err);
	EXPECT_LT(1, nth);
	TH_LOG("failed %u allocations", nth - 1);
}

static int open_and_count(void *client)
{
	struct client *c = client;
	int err;

	err = client_add(c, SUM("TCC", plain(0), .xcc_mask = 1)) ?:
	      client_add(c, SUM("SQ", plain(0))) ?: client_start(c);
	board_work(rig.board, 5);
	return err ?: client_stop(c);
}

TEST_F(alloc, in_opening_and_sampling)
{
	for (unsigned int i = 0; i < 4; i++) {
		struct client *c = client_new(&rig, i % 2 ? CLIENT_ON_REQUEST | CLIENT_PINNED : 0);
		struct client *bystander = i < 2 ? NULL : client_simple(&rig, 0, 1);
		unsigned int nth;
		int err;

		for_each_failure(nth, open_and_count, c, err) {
			EXPECT_TRUE(err == -ENOMEM || (!err && client_exact_or_marked(c, 5)))
				TH_LOG("allocation %u: %s", nth, strerror(-err));
			client_close(c);
			EXPECT_TRUE(bystander ? client_wait_counts(bystander) :
				    gpu_wait_state(&rig.nl, rig.gpu, AMDGPU_PMC_STATE_IDLE));
		}
		EXPECT_TRUE(!err && client_exact(c, 5));
		EXPECT_LT(1, nth);
		TH_LOG("failed %u allocations", nth - 1);
		client_close(c);
	}
}

static int ask_everything(void *unused)
{
	static struct claim claims[AMDGPU_PMC_MAX_CLAIMS];
	static struct gpu_info infos[8];
	struct gpu_stats stats;
	int n;

	n = gpu_dump(&rig.nl, infos, ARRAY_SIZE(infos));
	if (n >= 0)
		n = gpu_get_claims(&rig.nl, rig.gpu, claims);
	return n < 0 ? n : gpu_get(&rig.nl, rig.gpu, infos) ?:
	       gpu_get_stats(&rig.nl, rig.gpu, &stats) ?:
	       gpu_pause(&rig.nl, rig.gpu, "test") ?: gpu_resume(&rig.nl, rig.gpu, "test");
}

TEST_F(alloc, in_netlink_requests)
{
	COUNTING_CLIENT(c, 0, 0);
	unsigned int nth;
	int err;

	for_each_failure(nth, ask_everything, NULL, err) {
		EXPECT_TRUE(err == -ENOMEM || !err)
			TH_LOG("allocation %u: %s", nth, strerror(-err));
		ASSERT_EQ(0, gpu_resume(&rig.nl, rig.gpu, NULL));
		EXPECT_TRUE(client_wait_counts(c));
	}
	EXPECT_EQ(0, err);
	EXPECT_LT(1, nth);
	TH_LOG("failed %u allocations", nth - 1);
}

TEST_HARNESS_MAIN
