// SPDX-License-Identifier: GPL-2.0
/*
 * Drives the real ROCm runtime through the steps on its command line.  It starts
 * far sooner than a HIP program, and decides exactly which packets go where.
 */
#include <dlfcn.h>
#include <err.h>
#include <fcntl.h>
#include <hsa.h>
#include <hsa_ext_amd.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "rocm10.h"

#define MAX_GPUS	8
#define MAX_QUEUES	4
#define WORKGROUP	64
#define LDS_BYTES	1000
#define COPY_BYTES	4096

#define TRY(call) check(call, #call)
/* For a function that only some runs have. */
#define LATE(name) ((typeof(name) *)find_function(#name))

int roctxRangePushA(const char *name);
int roctxRangePop(void);
uint64_t roctxRangeStartA(const char *name);
void roctxRangeStop(uint64_t id);

struct gpu {
	hsa_agent_t agent;
	hsa_executable_t code;
	hsa_queue_t *queues[MAX_QUEUES];
};

/* KERNEL[:WAVES[:COUNT]] */
struct job {
	struct gpu *gpu;
	hsa_queue_t *queue;
	uint64_t object;
	unsigned int waves, count;
};

static struct gpu gpus[MAX_GPUS], *gpu = gpus;
static unsigned int n_gpus, queue_number, queue_size = 1024;
static hsa_signal_t latch, copied;
static const char *queue_maker = "";

static void check(hsa_status_t status, const char *what)
{
	if (status != HSA_STATUS_SUCCESS && status != HSA_STATUS_INFO_BREAK)
		errx(1, "%s: status %#x", what, status);
}

static hsa_status_t add_gpu(hsa_agent_t agent, void *unused __attribute__((unused)))
{
	hsa_device_type_t type;

	TRY(hsa_agent_get_info(agent, HSA_AGENT_INFO_DEVICE, &type));
	if (type == HSA_DEVICE_TYPE_GPU && n_gpus < MAX_GPUS)
		gpus[n_gpus++] = (struct gpu){ .agent = agent };
	return HSA_STATUS_SUCCESS;
}

static void start(void)
{
	n_gpus = 0;
	TRY(hsa_init());
	TRY(hsa_iterate_agents(add_gpu, NULL));
	if (!n_gpus)
		errx(1, "no GPU");
	TRY(hsa_signal_create(1, 0, NULL, &latch));
	TRY(hsa_signal_create(0, 0, NULL, &copied));
}

static void load_code(void)
{
	hsa_code_object_reader_t reader;
	char name[64], path[sizeof(CODE_DIR) + 80];
	int fd;

	TRY(hsa_agent_get_info(gpu->agent, HSA_AGENT_INFO_NAME, name));
	snprintf(path, sizeof(path), "%s/%s.hsaco", CODE_DIR, name);
	fd = open(path, O_RDONLY | O_CLOEXEC);
	if (fd < 0)
		err(1, "%s", path);
	TRY(hsa_code_object_reader_create_from_file(fd, &reader));
	TRY(hsa_executable_create_alt(HSA_PROFILE_FULL, HSA_DEFAULT_FLOAT_ROUNDING_MODE_DEFAULT,
				      NULL, &gpu->code));
	TRY(hsa_executable_load_agent_code_object(gpu->code, gpu->agent, reader, NULL, NULL));
	TRY(hsa_executable_freeze(gpu->code, NULL));
}

struct search {
	const char *word;
	uint64_t object;
};

static hsa_status_t match(hsa_executable_t code __attribute__((unused)),
			  hsa_agent_t agent __attribute__((unused)),
			  hsa_executable_symbol_t symbol, void *data)
{
	struct search *search = data;
	char name[256] = "";

	TRY(hsa_executable_symbol_get_info(symbol, HSA_EXECUTABLE_SYMBOL_INFO_NAME, name));
	if (!strstr(name, search->word))
		return HSA_STATUS_SUCCESS;
	TRY(hsa_executable_symbol_get_info(symbol, HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_OBJECT,
					   &search->object));
	return HSA_STATUS_INFO_BREAK;
}

static void *find_function(const char *name)
{
	void *function = dlsym(RTLD_DEFAULT, name);

	if (!function)
		errx(1, "no library has %s()", name);
	return function;
}

/* The first of the two descriptors is invalid, which must not stop the second. */
static hsa_queue_t *create_from_descriptor(void)
{
	static const uint32_t mask = 0xffff;
	struct queue_descriptor two[2] = { [0 ... 1] = {
		.version = DESCRIPTOR_VERSION,
		.flags = RING_IN_DEVICE_MEMORY,
		.queue_size_bytes = queue_size * 64,
		.priority = HSA_AMD_QUEUE_PRIORITY_HIGH,
		.engine.compute = { &mask, HSA_QUEUE_TYPE_MULTI, UINT32_MAX, 32, { } },
	} };

	two[0].queue_size_bytes++;
	if (LATE(hsa_amd_queue_create)(gpu->agent, two, 2) != HSA_STATUS_ERROR_INVALID_ARGUMENT ||
	    two[0].queue || !two[1].queue || two[1].queue->size != queue_size)
		errx(1, "hsa_amd_queue_create() did not do as it was asked");
	return two[1].queue;
}

static hsa_queue_t *create_queue(void)
{
	hsa_queue_t *queue;

	if (!strcmp(queue_maker, "descriptor"))
		return create_from_descriptor();
	if (!strcmp(queue_maker, "pool"))
		TRY(LATE(hsa_amd_counted_queue_acquire)(gpu->agent, HSA_QUEUE_TYPE_MULTI,
							HSA_AMD_QUEUE_PRIORITY_NORMAL, NULL, NULL,
							0, &queue));
	else
		TRY(hsa_queue_create(gpu->agent, queue_size, HSA_QUEUE_TYPE_MULTI, NULL, NULL, 0, 0,
				     &queue));
	return queue;
}

static hsa_queue_t *get_queue(unsigned int number)
{
	if (number >= MAX_QUEUES)
		errx(2, "no queue %u", number);
	if (!gpu->queues[number])
		gpu->queues[number] = create_queue();
	return gpu->queues[number];
}

static struct job parse_job(const char *text)
{
	struct job job = { .gpu = gpu, .queue = get_queue(queue_number), .waves = 1, .count = 1 };
	char word[32] = "";
	struct search search = { .word = word };

	if (sscanf(text, "%31[^:]:%u:%u", word, &job.waves, &job.count) < 1)
		errx(2, "no kernel named");
	if (!gpu->code.handle)
		load_code();
	TRY(hsa_executable_iterate_agent_symbols(gpu->code, gpu->agent, match, &search));
	if (!search.object)
		errx(2, "no kernel %s", word);
	job.object = search.object;
	return job;
}

/* Submits @n copies of any AQL packet at once, as HIP does a graph: the first header comes last. */
static void submit_copies(hsa_queue_t *queue, hsa_packet_type_t type, const void *packet,
			  unsigned int n)
{
	uint64_t first = hsa_queue_add_write_index_relaxed(queue, n), last = first + n - 1;

	while (last - hsa_queue_load_read_index_scacquire(queue) >= queue->size)
		usleep(1000);
	for (uint64_t index = last + 1; index-- > first;) {
		uint16_t *slot = (uint16_t *)queue->base_address + index % queue->size * 32;

		memcpy(slot + 1, (const uint16_t *)packet + 1, 62);
		__atomic_store_n(slot, type | 1 << HSA_PACKET_HEADER_BARRIER, __ATOMIC_RELEASE);
	}
	hsa_signal_store_screlease(queue->doorbell_signal, last);
}

static void submit(hsa_queue_t *queue, hsa_packet_type_t type, const void *packet)
{
	submit_copies(queue, type, packet, 1);
}

static hsa_kernel_dispatch_packet_t packet_of(const struct job *job, hsa_signal_t done)
{
	return (hsa_kernel_dispatch_packet_t){
		.setup = 2,
		.workgroup_size_x = WORKGROUP / 2, .workgroup_size_y = 2, .workgroup_size_z = 1,
		.grid_size_x = job->waves * WORKGROUP / 2, .grid_size_y = 2, .grid_size_z = 1,
		.group_segment_size = LDS_BYTES,
		.kernel_object = job->object,
		.completion_signal = done,
	};
}

static void dispatch(const struct job *job, hsa_signal_t done)
{
	hsa_kernel_dispatch_packet_t packet = packet_of(job, done);

	for (unsigned int i = 0; i < job->count; i++)
		submit(job->queue, HSA_PACKET_TYPE_KERNEL_DISPATCH, &packet);
}

static void run_batch(const char *text)
{
	struct job job = parse_job(text);
	hsa_kernel_dispatch_packet_t packet = packet_of(&job, (hsa_signal_t){ });

	submit_copies(job.queue, HSA_PACKET_TYPE_KERNEL_DISPATCH, &packet, job.count);
}

static void await_signal(hsa_signal_t signal)
{
	while (hsa_signal_wait_scacquire(signal, HSA_SIGNAL_CONDITION_EQ, 0, UINT64_MAX,
					 HSA_WAIT_STATE_BLOCKED))
		;
}

static void drain(hsa_queue_t *queue)
{
	hsa_barrier_and_packet_t packet = { };

	TRY(hsa_signal_create(1, 0, NULL, &packet.completion_signal));
	submit(queue, HSA_PACKET_TYPE_BARRIER_AND, &packet);
	await_signal(packet.completion_signal);
	TRY(hsa_signal_destroy(packet.completion_signal));
}

static void each_queue(void (*action)(hsa_queue_t *queue))
{
	for (unsigned int i = 0; i < n_gpus * MAX_QUEUES; i++) {
		if (gpus[i / MAX_QUEUES].queues[i % MAX_QUEUES])
			action(gpus[i / MAX_QUEUES].queues[i % MAX_QUEUES]);
	}
}

static void destroy(hsa_queue_t *queue)
{
	TRY(hsa_queue_destroy(queue));
}

static void *run_thread(void *job)
{
	dispatch(job, (hsa_signal_t){ });
	return NULL;
}

/* Thread i, from 0, has queue i % 3 and i + 1 times the waves. */
static void run_threads(const char *text)
{
	pthread_t threads[4];
	struct job jobs[4];

	for (unsigned int i = 0; i < 4; i++) {
		jobs[i] = parse_job(text);
		jobs[i].queue = get_queue(i % 3);
		jobs[i].waves *= i + 1;
	}
	for (unsigned int i = 0; i < 4; i++)
		pthread_create(&threads[i], NULL, run_thread, &jobs[i]);
	for (unsigned int i = 0; i < 4; i++)
		pthread_join(threads[i], NULL);
}

static void run_timed(const char *text)
{
	struct job job = parse_job(text);
	hsa_amd_profiling_dispatch_time_t time;
	hsa_signal_t done;

	TRY(hsa_amd_profiling_set_profiler_enabled(job.queue, 1));
	TRY(hsa_signal_create(job.count, 0, NULL, &done));
	dispatch(&job, done);
	await_signal(done);
	TRY(hsa_amd_profiling_get_dispatch_time(gpu->agent, done, &time));
	printf("%lu\n", time.end - time.start);
	TRY(hsa_signal_destroy(done));
}

static hsa_status_t find_memory(hsa_region_t region, void *address)
{
	return hsa_memory_allocate(region, 2 * COPY_BYTES, address) ? HSA_STATUS_SUCCESS :
								      HSA_STATUS_INFO_BREAK;
}

/* All copies use the one signal, as programs that keep a pool of them do. */
static void start_copy(bool blocked)
{
	char *memory = NULL;

	TRY(hsa_agent_iterate_regions(gpu->agent, find_memory, &memory));
	await_signal(copied);
	hsa_signal_silent_store_relaxed(copied, 1);
	if (blocked)
		hsa_signal_store_screlease(latch, 1);
	TRY(hsa_amd_memory_async_copy(memory + COPY_BYTES, gpu->agent, memory, gpu->agent,
				      COPY_BYTES, blocked, blocked ? &latch : NULL, copied));
}

static void print_microseconds(void)
{
	static struct timespec last;
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	printf("%ld\n", (now.tv_sec - last.tv_sec) * 1000000 + (now.tv_nsec - last.tv_nsec) / 1000);
	last = now;
}

static const char usage[] =
	"usage: aqlwork STEP...     JOB is KERNEL[:WAVES[:COUNT]]; sync is implied at the end\n"
	"  gpu=N queue=N size=N     choose the GPU, the queue, and the size of new queues\n"
	"  run=JOB                  submit, and go on\n"
	"  batch=JOB                submit all at once, with one doorbell\n"
	"  code                     load the GPU's code now, and not with its first job\n"
	"  vendor=FORMAT            submit an empty vendor packet\n"
	"  via=descriptor|pool|plain   choose how new queues are made; see rocm10.h\n"
	"  push=NAME, pop, start=NAME, stop   roctx ranges\n"
	"  load=FILE                load a library in a scope of its own\n"
	"  timed=JOB                submit with a signal, wait, and print the GPU's nanoseconds\n"
	"  threads=JOB              submit from four threads to three queues\n"
	"  block, unblock           make the queue wait; end all such waits\n"
	"  copy[=blocked], copied   start a copy that may wait for unblock; wait for its end\n"
	"  sync                     wait for all queues\n"
	"  drop                     destroy the queue, whatever it holds\n"
	"  restart                  shut the runtime down, and start it again\n"
	"  fork=FILE                leave a child that lives until FILE exists\n"
	"  touch=FILE, await=FILE, sh=COMMAND, crash, exit\n"
	"  clock                    print the microseconds since the last such step";

static void await_file(const char *path)
{
	while (access(path, F_OK))
		usleep(20000);
}

static bool roctx_step(const char *name, const char *value)
{
	static uint64_t started;

	if (!strcmp(name, "push"))
		LATE(roctxRangePushA)(value);
	else if (!strcmp(name, "pop"))
		LATE(roctxRangePop)();
	else if (!strcmp(name, "start"))
		started = LATE(roctxRangeStartA)(value);
	else if (!strcmp(name, "stop"))
		LATE(roctxRangeStop)(started);
	else
		return false;
	return true;
}

/* The steps that do not use the runtime. */
static void host_step(const char *name, const char *value)
{
	if (!strcmp(name, "touch")) {
		close(open(value, O_WRONLY | O_CREAT, 0666));
	} else if (!strcmp(name, "await")) {
		await_file(value);
	} else if (!strcmp(name, "fork")) {
		if (fork())
			return;
		await_file(value);
		_exit(0);
	} else if (!strcmp(name, "sh")) {
		if (system(value))
			errx(1, "%s failed", value);
	} else if (!strcmp(name, "crash")) {
		raise(SIGKILL);
	} else if (!strcmp(name, "exit")) {
		exit(0);
	} else if (!strcmp(name, "clock")) {
		print_microseconds();
	} else if (!strcmp(name, "load")) {
		if (!dlopen(value, RTLD_NOW | RTLD_LOCAL))
			errx(1, "%s", dlerror());
	} else if (!roctx_step(name, value)) {
		errx(2, "%s", usage);
	}
}

static void stop(void)
{
	each_queue(drain);
	each_queue(destroy);
	await_signal(copied);
	TRY(hsa_signal_destroy(copied));
	TRY(hsa_signal_destroy(latch));
	TRY(hsa_shut_down());
}

static void step(const char *name, const char *value)
{
	if (!strcmp(name, "gpu")) {
		if (strtoul(value, NULL, 10) >= n_gpus)
			errx(1, "no GPU %s", value);
		gpu = &gpus[atoi(value)];
	} else if (!strcmp(name, "queue")) {
		queue_number = atoi(value);
		get_queue(queue_number);
	} else if (!strcmp(name, "size")) {
		queue_size = atoi(value);
	} else if (!strcmp(name, "run")) {
		struct job job = parse_job(value);

		dispatch(&job, (hsa_signal_t){ });
	} else if (!strcmp(name, "code")) {
		load_code();
	} else if (!strcmp(name, "via")) {
		queue_maker = value;
	} else if (!strcmp(name, "batch")) {
		run_batch(value);
	} else if (!strcmp(name, "vendor")) {
		uint16_t packet[32] = { [1] = atoi(value) };

		submit(get_queue(queue_number), HSA_PACKET_TYPE_VENDOR_SPECIFIC, packet);
	} else if (!strcmp(name, "timed")) {
		run_timed(value);
	} else if (!strcmp(name, "threads")) {
		run_threads(value);
	} else if (!strcmp(name, "block")) {
		hsa_signal_store_screlease(latch, 1);
		submit(get_queue(queue_number), HSA_PACKET_TYPE_BARRIER_AND,
		       &(hsa_barrier_and_packet_t){ .dep_signal = { latch } });
	} else if (!strcmp(name, "unblock")) {
		hsa_signal_store_screlease(latch, 0);
	} else if (!strcmp(name, "copy")) {
		start_copy(*value);
	} else if (!strcmp(name, "copied")) {
		await_signal(copied);
	} else if (!strcmp(name, "sync")) {
		each_queue(drain);
	} else if (!strcmp(name, "drop")) {
		destroy(get_queue(queue_number));
		gpu->queues[queue_number] = NULL;
	} else if (!strcmp(name, "restart")) {
		stop();
		start();
	} else {
		host_step(name, value);
	}
}

int main(int argc, char **argv)
{
	setvbuf(stdout, NULL, _IOLBF, 0);
	if (argc < 2)
		errx(2, "%s", usage);
	start();
	for (int i = 1; i < argc; i++) {
		char *value = argv[i], *name = strsep(&value, "=");

		step(name, value ?: "");
	}
	stop();
	return 0;
}
