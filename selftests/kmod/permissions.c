// SPDX-License-Identifier: GPL-2.0
/* perf's permission is the only door, and a refused user causes no register access. */
#include <linux/capability.h>
#include <sched.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

#include "lib/fixture.h"

#define NOBODY	65534

/* Becomes an ordinary user, with a netlink socket of its own. */
static int become_nobody(bool perfmon)
{
	struct __user_cap_header_struct header = { .version = _LINUX_CAPABILITY_VERSION_3 };
	struct __user_cap_data_struct caps[_LINUX_CAPABILITY_U32S_3] = {};

	if (perfmon) {
		caps[CAP_TO_INDEX(CAP_PERFMON)].effective = CAP_TO_MASK(CAP_PERFMON);
		caps[CAP_TO_INDEX(CAP_PERFMON)].permitted = CAP_TO_MASK(CAP_PERFMON);
	}
	if (prctl(PR_SET_KEEPCAPS, 1) || setresgid(NOBODY, NOBODY, NOBODY) ||
	    setresuid(NOBODY, NOBODY, NOBODY) || syscall(SYS_capset, &header, caps))
		return -errno;
	return genl_open(&rig.nl);
}

static struct event dummy_event(void)
{
	return (struct event){
		.attr = { .size = sizeof(struct perf_event_attr), .type = PERF_TYPE_SOFTWARE,
			  .config = PERF_COUNT_SW_DUMMY, .exclude_kernel = 1 },
		.cpu = file_read_long(PMU_DIR "/%s/cpumask", rig_pmu(&rig, "TCC")),
	};
}

#define PARANOID_FIXTURE(name)						\
	FIXTURE(name) { long paranoid; };				\
	FIXTURE_SETUP(name)						\
	{								\
		self->paranoid = file_read_long(PARANOID);		\
		rig_setup(_metadata);					\
	}								\
	FIXTURE_TEARDOWN_PARENT(name)					\
	{								\
		EXPECT_EQ(0, file_write_long(self->paranoid, PARANOID));	\
		rig_teardown(_metadata);				\
	}

enum verdict {
	ALLOWED,
	REFUSED,
	/* Debian's kernels take level 3 to demand CAP_SYS_ADMIN; others treat it as 2. */
	AS_PERF,
};

FIXTURE_VARIANT(user) {
	int paranoid;
	bool perfmon;
	enum verdict verdict;
};

PARANOID_FIXTURE(user);
FIXTURE_VARIANT_ADD(user, paranoid_minus_1) { -1, false, ALLOWED };
FIXTURE_VARIANT_ADD(user, paranoid_0) { 0, false, ALLOWED };
FIXTURE_VARIANT_ADD(user, paranoid_1) { 1, false, REFUSED };
FIXTURE_VARIANT_ADD(user, paranoid_2) { 2, false, REFUSED };
FIXTURE_VARIANT_ADD(user, paranoid_3) { 3, false, REFUSED };
FIXTURE_VARIANT_ADD(user, perfmon_at_paranoid_2) { 2, true, ALLOWED };
FIXTURE_VARIANT_ADD(user, perfmon_at_paranoid_3) { 3, true, AS_PERF };

TEST_F(user, counts_if_perf_allows_cpu_events)
{
	static struct claim claims[AMDGPU_PMC_MAX_CLAIMS];
	uint64_t accesses = rig_accesses(&rig), wakeups = STAT(WAKEUPS);
	struct event dummy = dummy_event();
	bool allowed;

	ASSERT_EQ(0, file_write_long(variant->paranoid, PARANOID));
	ASSERT_EQ(0, become_nobody(variant->perfmon));
	allowed = event_open(&dummy, -1) >= 0;
	if (variant->verdict != AS_PERF)
		ASSERT_EQ(variant->verdict == ALLOWED, allowed);

	if (allowed) {
		COUNTING_CLIENT(direct, CLIENT_PINNED, 0);
		COUNTING_CLIENT(sampled, CLIENT_ON_REQUEST, 1);
		EXPECT_EQ(2, gpu_get_claims(&rig.nl, rig.gpu, claims));
		EXPECT_LE(0, client_add(direct, ONE("TA", plain(0), 0)));
		return;
	}

	for (unsigned int flags = 0; flags <= CLIENT_BACKGROUND; flags++)
		EXPECT_EQ(-EACCES, client_add(client_new(&rig, flags), ONE("TCC", plain(0), 0)));
	EXPECT_EQ(variant->perfmon ? 0 : -EACCES, gpu_get_claims(&rig.nl, rig.gpu, claims));
	EXPECT_EQ(variant->perfmon, !rig.nl.ack[0]);
	EXPECT_STATE(IDLE);
	EXPECT_EQ(wakeups, STAT(WAKEUPS));
	EXPECT_EQ(accesses, rig_accesses(&rig));
}

TEST_F(user, pauses_only_with_cap_perfmon)
{
	int expected = variant->perfmon ? 0 : -EPERM;

	ASSERT_EQ(0, gpu_pause(&rig.nl, rig.gpu, "root"));
	ASSERT_EQ(0, file_write_long(variant->paranoid, PARANOID));
	ASSERT_EQ(0, become_nobody(variant->perfmon));
	EXPECT_EQ(expected, gpu_pause(&rig.nl, rig.gpu, "nobody"));
	EXPECT_EQ(expected, gpu_resume(&rig.nl, rig.gpu, "root"));
	EXPECT_EQ(expected, gpu_resume(&rig.nl, rig.gpu, NULL));
	EXPECT_EQ(variant->perfmon, !rig.nl.ack[0]);
	EXPECT_EQ(variant->perfmon ? AMDGPU_PMC_STATE_IDLE : AMDGPU_PMC_STATE_PAUSED,
		  gpu_state(&rig.nl, rig.gpu));
}

/* At a higher level perf refuses our events, which include the kernel, without asking us. */
#define ONLY_CPU_EVENTS_BARRED	"1"

PARANOID_FIXTURE(door);

/* perf asks the driver about an event before it checks the caller, or the leader. */
TEST_F(door, a_leader_of_its_own_task_lets_no_sibling_in)
{
	struct event dummy = dummy_event(), event;
	uint64_t accesses = rig_accesses(&rig);
	int leader;

	ASSERT_EQ(0, file_write(ONLY_CPU_EVENTS_BARRED, PARANOID));
	ASSERT_EQ(0, become_nobody(false));
	ASSERT_EQ(0, event_parse(&event, "%s/event=3/", rig_pmu(&rig, "TCC")));
	for (int cpu = -1; cpu <= event.cpu; cpu++) {
		leader = syscall(SYS_perf_event_open, &dummy.attr, 0, cpu, -1, 0);
		ASSERT_LE(0, leader);
		EXPECT_GT(0, event_open(&event, leader));
		EXPECT_EQ(-1, syscall(SYS_perf_event_open, &event.attr, 0, cpu, leader, 0));
	}
	EXPECT_EQ(accesses, rig_accesses(&rig));
}

/* As for a daemon that opened its leaders, and then gave up its privileges. */
TEST_F(door, a_passed_leader_lets_no_sibling_in)
{
	struct event dummy = dummy_event(), event;
	uint64_t accesses = rig_accesses(&rig);
	int leader = event_open(&dummy, -1);

	ASSERT_LE(0, leader);
	ASSERT_EQ(0, file_write(ONLY_CPU_EVENTS_BARRED, PARANOID));
	ASSERT_EQ(0, become_nobody(false));
	ASSERT_EQ(0, event_parse(&event, "%s/event=3/", rig_pmu(&rig, "TCC")));
	EXPECT_EQ(-EACCES, event_open(&event, leader));
	EXPECT_EQ(accesses, rig_accesses(&rig));
}

TEST_F(door, a_descriptor_is_permission_to_sample_and_to_read)
{
	COUNTING_CLIENT(sampled, CLIENT_ON_REQUEST, 0);
	COUNTING_CLIENT(direct, 0, 0);
	uint64_t programs = STAT(PROGRAMS);

	ASSERT_EQ(0, file_write(ONLY_CPU_EVENTS_BARRED, PARANOID));
	ASSERT_EQ(0, become_nobody(false));
	EXPECT_TRUE(client_counts(sampled));
	EXPECT_TRUE(client_counts(direct));
	EXPECT_EQ(-EACCES, client_add(direct, ONE("TCC", plain(7), 0)));
	EXPECT_EQ(programs, STAT(PROGRAMS));
}

TEST_F(door, a_network_namespace_sees_the_family)
{
	if (unshare(CLONE_NEWNET))
		SKIP(return, "the kernel has no network namespaces");
	ASSERT_EQ(0, genl_open(&rig.nl));
	COUNTING_CLIENT(c, CLIENT_ON_REQUEST, 0);
	EXPECT_EQ(0, gpu_pause(&rig.nl, rig.gpu, "container"));
}

TEST_F(door, capabilities_in_a_user_namespace_open_nothing)
{
	static struct claim claims[AMDGPU_PMC_MAX_CLAIMS];
	uint64_t accesses = rig_accesses(&rig);

	ASSERT_EQ(0, file_write(ONLY_CPU_EVENTS_BARRED, PARANOID));
	ASSERT_EQ(0, become_nobody(false));
	if (unshare(CLONE_NEWUSER | CLONE_NEWNET))
		SKIP(return, "the kernel gives users no namespaces");
	ASSERT_EQ(0, genl_open(&rig.nl));
	EXPECT_STATE(IDLE);
	EXPECT_EQ(-EPERM, gpu_pause(&rig.nl, rig.gpu, "container"));
	EXPECT_EQ(-EACCES, gpu_get_claims(&rig.nl, rig.gpu, claims));
	EXPECT_EQ(-EACCES, client_add(client_new(&rig, 0), ONE("TCC", plain(0), 0)));
	EXPECT_EQ(accesses, rig_accesses(&rig));
}

TEST_F(door, claims_hide_the_pids_of_another_namespace)
{
	static struct claim claims[AMDGPU_PMC_MAX_CLAIMS];
	int status;
	pid_t pid;

	COUNTING_CLIENT(c, 0, 0);
	if (unshare(CLONE_NEWPID))
		SKIP(return, "the kernel has no PID namespaces");
	pid = fork();
	if (!pid)
		_exit(gpu_get_claims(&rig.nl, rig.gpu, claims) != 1 || claims[0].pid);
	ASSERT_EQ(pid, waitpid(pid, &status, 0));
	EXPECT_EQ(0, status);
}

TEST_HARNESS_MAIN
