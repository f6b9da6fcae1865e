// SPDX-License-Identifier: GPL-2.0
/*
 * What it costs to open a large pinned group while others are open.  Prints the
 * milliseconds of CPU time that each of eight takes, the least of a few rounds.
 */
#include <err.h>
#include <linux/perf_event.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "uapi/amdgpu_pmc.h"

#define GROUPS		8
#define EVENTS		2000
#define ROUNDS		3
#define PMU		"/sys/bus/event_source/devices/amdgpu_pmc_0"

static unsigned int read_number(const char *path)
{
	FILE *file = fopen(path, "r");
	unsigned int number;

	if (!file || fscanf(file, "%u", &number) != 1)
		err(1, "%s", path);
	fclose(file);
	return number;
}

static double cpu_ms(void)
{
	struct timespec now;

	clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
	return now.tv_sec * 1e3 + now.tv_nsec / 1e6;
}

/* As pmcctl run does: pinned, disabled and sampled on request. */
static void open_group(int *fds)
{
	unsigned int type = read_number(PMU "/type"), cpu = read_number(PMU "/cpumask");

	for (int i = 0; i < EVENTS; i++) {
		struct perf_event_attr attr = {
			.size = sizeof(attr),
			.type = type,
			.config = AMDGPU_PMC_FIELD(BLOCK, AMDGPU_PMC_BLOCK_TCC) |
				  AMDGPU_PMC_FIELD(EVENT, 1 + i % 4) |
				  AMDGPU_PMC_FIELD(ON_REQUEST, 1),
			.config1 = AMDGPU_PMC_FIELD(INST, i / 4 % 16),
			.pinned = !i,
			.disabled = !i,
		};

		fds[i] = syscall(SYS_perf_event_open, &attr, -1, cpu, i ? fds[0] : -1, 0);
		if (fds[i] < 0)
			err(1, "opening event %d", i);
	}
}

int main(void)
{
	struct rlimit files = { 1 << 16, 1 << 16 };
	static int fds[GROUPS * EVENTS];
	double least[GROUPS];

	if (setrlimit(RLIMIT_NOFILE, &files))
		err(1, "descriptor limit");

	for (int round = 0; round < ROUNDS; round++) {
		for (int g = 0; g < GROUPS; g++) {
			double start = cpu_ms(), took;

			open_group(&fds[g * EVENTS]);
			took = cpu_ms() - start;
			if (!round || took < least[g])
				least[g] = took;
		}
		for (int i = GROUPS * EVENTS; i--;)
			close(fds[i]);
	}

	for (int g = 0; g < GROUPS; g++)
		printf("%.0f\n", least[g]);
	return 0;
}
