// SPDX-License-Identifier: GPL-2.0
/*
 * KFD's cu_occupancy file takes amdgpu's two steering locks in the opposite
 * order to debugfs, and monitors read it all the time.  It does so only for a
 * process that has a queue.
 */
#include <glob.h>

#include "lib/fixture.h"
#include "lib/hammer.h"
#include "lib/program.h"

#define WINDOWS	64

struct monitor {
	glob_t files;
	unsigned long errors;
};

static void monitor_step(void *arg)
{
	struct monitor *monitor = arg;

	for (size_t i = 0; i < monitor->files.gl_pathc; i++)
		monitor->errors += file_read_long("%s", monitor->files.gl_pathv[i]) < 0;
}

RIG_FIXTURE(occupancy);

TEST_F(occupancy, its_lock_order_neither_deadlocks_nor_moves_a_count)
{
	struct monitor monitor = {};
	struct loop loop = { .step = monitor_step, .arg = &monitor, .cpu = -1, .rest_us = 2000 };
	uint64_t index_writes, handovers = STAT(HANDOVERS);
	struct hammer_result result;
	struct program program;
	char pattern[128];

	ASSERT_EQ(0, program_start(&program, rig.info->address, 0, 1));
	snprintf(pattern, sizeof(pattern), "/sys/class/kfd/kfd/proc/%d/stats_*/cu_occupancy",
		 program.pid);
	ASSERT_EQ(0, glob(pattern, 0, NULL, &monitor.files));

	/* A read really steers. */
	index_writes = board_stat(rig.board, "index_writes");
	monitor_step(&monitor);
	ASSERT_LE(index_writes + rig.info->ses, board_stat(rig.board, "index_writes"));

	loop_start(&loop);
	result = hammer_run(&rig, &loop, WINDOWS);
	TH_LOG("%lu reads of cu_occupancy; windows: %lu exact, %lu marked, %lu wrong; %ju hand-overs",
	       loop_stop(&loop), result.exact, result.marked, result.wrong,
	       STAT(HANDOVERS) - handovers);
	EXPECT_EQ(0, monitor.errors);
	EXPECT_EQ(0, result.wrong);
	EXPECT_NE(0, result.exact);
	program_kill(&program);
}

TEST_HARNESS_MAIN
