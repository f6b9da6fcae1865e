// SPDX-License-Identifier: GPL-2.0
/* Which job or pod a /proc/PID/cgroup names. */
#include "cmd/serve/cgroup.h"

#include "kselftest_harness.h"

#define UID		"0a1b2c3d-1111-2222-3333-444455556666"
#define UID_		"0a1b2c3d_1111_2222_3333_444455556666"
#define STATIC_UID	"0123456789abcdef0123456789abcdef"

static const struct {
	char *text;
	const char *job, *pod;
} cases[] = {
	{ "0::/system.slice/slurmstepd.scope/job_12/step_0/user/task_0\n", "12", "" },
	{ "0::/system.slice/n1_slurmstepd.scope/job_12/step_batch\n", "12", "" },
	{ "0::/system.slice/slurmstepd.scope/s5K1KKYAYG5D00/step_0\n", "s5K1KKYAYG5D00", "" },
	{ "9:cpu:/\n4:freezer:/slurm_n1/uid_7/job_12/step_0\n0::/system.slice\n", "12", "" },
	{ "0::/system.slice/slurmstepd.scope/job_12/step_0/job_13\n", "12", "" },
	{ "0::/system.slice/slurmstepd.scope/system\n", "", "" },
	{ "0::/system.slice/slurmstepd.scope/job_1\"\n", "", "" },
	{ "0::/slurm/job_123456789012345678901234567890\n", "", "" },
	{ "0::/batch/job_12\n", "", "" },
	{ "0::/user.slice/user-7.slice/user@7.service/slurm/job_12/pod" UID "\n", "", "" },
	{ "0::/kubepods/burstable/pod" UID "/4f\n", "", UID },
	{ "0::/kubepods.slice/kubepods-burstable.slice/kubepods-burstable-pod" UID_ ".slice/x\n",
	  "", UID },
	{ "0::/../../kubepods-besteffort-pod" UID_ ".slice/crio-4f.scope\n", "", UID },
	{ "0::/../../pod" STATIC_UID "/4f\n", "", STATIC_UID },
	{ "0::/kubepods/pod" UID "/4f/system.slice/slurmstepd.scope/job_12\n", "12", UID },
	{ "0::/machine.slice/podman-4f.scope\n", "", "" },
	{ "no path\n", "", "" },
};

TEST(cgroups_name_their_owner)
{
	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		FILE *file = fmemopen(cases[i].text, strlen(cases[i].text), "r");
		struct cgroup_owner owner = cgroup_find_owner(file);

		EXPECT_STREQ(cases[i].job, owner.slurm_job) TH_LOG("in %s", cases[i].text);
		EXPECT_STREQ(cases[i].pod, owner.pod_uid) TH_LOG("in %s", cases[i].text);
		fclose(file);
	}
}

TEST_HARNESS_MAIN
