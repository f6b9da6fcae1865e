// SPDX-License-Identifier: GPL-2.0
/*
 * What one pass of a spec costs on pmcctl's path, in the register accesses that
 * the boards see.  Prints "name value" lines.
 *
 *	bench_cost [-p PASS] [-g FIRST-GPU] [-n GPUS] [-c CLIENTS] (-i SPEC | -e NAMES)
 *	bench_cost -s
 *
 * With -n or -c it measures only the sample.  -s prints the module's own figures.
 */
#include <err.h>
#include <linux/perf_event.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "count/group.h"
#include "gpu/machine.h"
#include "selftests/tools/board.h"

#define MAX_GPUS	8
#define MAX_CLIENTS	64

/* The module's once-a-second audit may fall inside a measurement.  It adds, so keep the least. */
#define TRIES		3

#define SYS_ENTER_ID	"/sys/kernel/tracing/events/raw_syscalls/sys_enter/id"

struct accesses {
	uint64_t reads, writes;
};

struct sampler {
	struct netlink *netlink;
	struct group *groups[MAX_GPUS];
};

static struct machine machine;
static struct board *boards[MAX_GPUS];
static const struct plan_pass *passes[MAX_GPUS];
static struct sampler samplers[MAX_CLIENTS];
static unsigned int first_gpu, n_gpus = 1, n_clients = 1;
static pthread_barrier_t together;

static void check(int error, const char *what)
{
	if (error)
		errx(1, "%s: %s", what, strerror(abs(error)));
}

static uint64_t total(struct accesses accesses)
{
	return accesses.reads + accesses.writes;
}

/* Since the call before. */
static struct accesses lap(void)
{
	static struct accesses before;
	struct accesses now = { }, since;

	for (unsigned int i = 0; i < n_gpus; i++) {
		now.reads += board_stat(boards[i], "reads");
		now.writes += board_stat(boards[i], "writes") + board_stat(boards[i], "doorbells");
	}
	since = (struct accesses){ now.reads - before.reads, now.writes - before.writes };
	before = now;
	return since;
}

static void print(const char *name, struct accesses accesses)
{
	printf("%s %lu\n%s_reads %lu\n%s_writes %lu\n", name, total(accesses), name, accesses.reads,
	       name, accesses.writes);
}

static void sample(struct sampler *sampler)
{
	for (unsigned int i = 0; i < n_gpus; i++) {
		check(group_sample(sampler->groups[i], sampler->netlink), "sample");
		if (sampler->groups[i]->state != AMDGPU_PMC_STATE_COUNTING)
			errx(1, "GPU %u is not counting", first_gpu + i);
	}
}

static void start(struct sampler *sampler)
{
	check(netlink_open(&sampler->netlink), "netlink");
	for (unsigned int i = 0; i < n_gpus; i++)
		check(group_open(&sampler->groups[i], &machine.gpus[first_gpu + i],
				 passes[i]->events, passes[i]->n_events, AMDGPU_PMC_CLASS_ORDINARY),
		      "open");
	sample(sampler);
}

static void stop(struct sampler *sampler)
{
	for (unsigned int i = 0; i < n_gpus; i++)
		group_close(sampler->groups[i]);
	netlink_close(sampler->netlink);
}

static void *sample_with_others(void *sampler)
{
	pthread_barrier_wait(&together);
	sample(sampler);
	return NULL;
}

static void sample_all(void)
{
	pthread_t threads[MAX_CLIENTS];

	for (unsigned int i = 1; i < n_clients; i++)
		check(pthread_create(&threads[i], NULL, sample_with_others, &samplers[i]), "thread");
	sample_with_others(&samplers[0]);
	for (unsigned int i = 1; i < n_clients; i++)
		pthread_join(threads[i], NULL);
}

static struct accesses cheapest_sample(void)
{
	struct accesses least = { }, cost;

	for (int i = 0; i < TRIES; i++) {
		lap();
		sample_all();
		cost = lap();
		if (!total(least) || total(cost) < total(least))
			least = cost;
	}
	return least;
}

/* One read for each counter that a sample reads, and one write to steer to each instance. */
static uint64_t floor_of_sample(void)
{
	struct board *board = boards[0];
	const char *block;
	uint64_t floor = 0;

	board_forget(board);
	sample(&samplers[0]);

	for (unsigned int b = 0; (block = board_block(board, b)); b++) {
		struct board_shape shape = board_shape(board, block);

		for (unsigned int inst = 0; inst < shape.instances; inst++) {
			unsigned int read = 0;

			for (unsigned int slot = 0; slot < shape.slots; slot++)
				read += board_present(board, block, inst) &&
					board_slot(board, block, inst, slot).lo_read;
			floor += read + (read && shape.ses * shape.units > 1);
		}
	}
	return floor;
}

static uint64_t system_calls_of_sample(void)
{
	struct perf_event_attr attr = { .type = PERF_TYPE_TRACEPOINT, .size = sizeof(attr) };
	FILE *id = fopen(SYS_ENTER_ID, "r");
	uint64_t before, after;
	int fd;

	if (!id || fscanf(id, "%llu", &attr.config) != 1)
		err(1, SYS_ENTER_ID);
	fclose(id);

	fd = syscall(SYS_perf_event_open, &attr, 0, -1, -1, 0);
	if (fd < 0 || read(fd, &before, sizeof(before)) < 0)
		err(1, "counting system calls");
	sample(&samplers[0]);
	if (read(fd, &after, sizeof(after)) < 0)
		err(1, "counting system calls");
	close(fd);
	return after - before - 1;	/* the second read() */
}

/* Others are blind from the latch that saves their counts to the restart: all but the audit. */
static struct accesses join(void)
{
	struct plan_event event = {
		.config = AMDGPU_PMC_FIELD(BLOCK, AMDGPU_PMC_BLOCK_TCA) | AMDGPU_PMC_FIELD(EVENT, 2),
	};
	struct accesses cost;
	struct group *group;

	check(group_open(&group, &machine.gpus[first_gpu], &event, 1, AMDGPU_PMC_CLASS_ORDINARY),
	      "open");
	lap();
	check(group_sample(group, samplers[0].netlink), "sample");
	cost = lap();
	group_close(group);
	return cost;
}

/* The module tests the whole GPU when it first counts, and less of it afterwards. */
static void warm_up(void)
{
	start(&samplers[0]);
	stop(&samplers[0]);
}

static void print_module_stats(void)
{
	__u64 stats[__AMDGPU_PMC_STAT_COUNT];

	check(netlink_get_stats(machine.netlink, first_gpu, stats), "statistics");
	printf("longest_burst %llu\ndirect_max %llu\nwakeups %llu\n", stats[AMDGPU_PMC_STAT_BURST_MAX],
	       stats[AMDGPU_PMC_STAT_DIRECT_MAX], stats[AMDGPU_PMC_STAT_WAKEUPS]);
}

static void measure_everything(void)
{
	struct group *idle;

	/* This wakes the GPU, and claims no slot until it is sampled. */
	lap();
	check(group_open(&idle, &machine.gpus[first_gpu], passes[0]->events, 1,
			 AMDGPU_PMC_CLASS_ORDINARY), "open");
	print("wake", lap());
	start(&samplers[0]);
	group_close(idle);
	print("start", lap());
	print("sample", cheapest_sample());
	printf("floor %lu\n", floor_of_sample());
	printf("system_calls %lu\n", system_calls_of_sample());
	printf("join %lu\n", total(join()));

	lap();
	stop(&samplers[0]);
	print("stop", lap());
	print_module_stats();
}

static void measure_sample(void)
{
	for (unsigned int i = 0; i < n_clients; i++)
		start(&samplers[i]);
	print("sample", cheapest_sample());
}

static void prepare(struct spec *spec, unsigned int pass)
{
	struct rlimit files = { 1 << 16, 1 << 16 };

	if (setrlimit(RLIMIT_NOFILE, &files))
		err(1, "descriptor limit");
	if (n_gpus - 1 >= MAX_GPUS || n_clients - 1 >= MAX_CLIENTS ||
	    first_gpu + n_gpus > machine.n_gpus)
		errx(2, "too many GPUs or clients");

	for (unsigned int i = 0; i < n_gpus; i++) {
		struct plan *plan = plan_new(spec, &machine.gpus[first_gpu + i].target);

		boards[i] = board_open(first_gpu + i);
		if (!boards[i] || !plan || pass >= plan->n_passes)
			errx(1, "GPU %u has no board, or the spec no such pass", first_gpu + i);
		passes[i] = &plan->passes[pass];
	}
	pthread_barrier_init(&together, NULL, n_clients);
}

int main(int argc, char **argv)
{
	struct spec *spec = xcalloc(1, sizeof(*spec));
	bool sample_only = false;
	unsigned int pass = 0;
	int opt;

	if (machine_open(&machine))
		return 1;
	if (argc == 2 && !strcmp(argv[1], "-s")) {
		print_module_stats();
		return 0;
	}

	while ((opt = getopt(argc, argv, ":p:g:n:c:i:e:")) != -1) {
		if (opt == 'p')
			pass = atoi(optarg);
		else if (opt == 'g')
			first_gpu = atoi(optarg);
		else if (opt == 'n')
			n_gpus = atoi(optarg);
		else if (opt == 'c')
			n_clients = atoi(optarg);
		else if (opt == 'i' ? spec_read_input(spec, optarg) :
			 opt != 'e' || spec_read_names(spec, optarg))
			return 2;
		sample_only |= opt == 'n' || opt == 'c';
	}

	prepare(spec, pass);
	printf("events %u\n", passes[0]->n_events);
	warm_up();
	if (sample_only)
		measure_sample();
	else
		measure_everything();
	return 0;
}
