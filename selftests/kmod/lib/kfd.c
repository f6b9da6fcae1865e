// SPDX-License-Identifier: GPL-2.0
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <linux/kfd_ioctl.h>
#include <linux/userfaultfd.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "kfd.h"
#include "util.h"

#define NODE_DIR	"/sys/class/kfd/kfd/topology/nodes/%u"
#define PAGE		4096
#define DOORBELL_BYTES	(2 * PAGE)
#define PACKETS		(PAGE / sizeof(struct packet))

enum { VENDOR_SPECIFIC, INVALID, KERNEL_DISPATCH };

struct packet {
	uint32_t header, body[15];
};

struct queue {
	uint32_t id;
	struct packet *ring;
	struct {
		uint64_t write, read;
		uint32_t commands[3];
	} *page;
	uint64_t *doorbell;
};

static int kfd, drm;
static uint32_t gpu_id;
static char properties[4096], *doorbells;
static void *save_area;
static struct queue queues[KFD_MAX_QUEUES];
static unsigned int n_queues;

/* A line of the node's properties, or 0 if this kernel has none of that name. */
static unsigned long property(const char *name)
{
	for (const char *at = properties; (at = strstr(at, name)); at++)
		if ((at == properties || at[-1] == '\n') && at[strlen(name)] == ' ')
			return strtoul(at + strlen(name), NULL, 10);
	return 0;
}

/* KFD puts the partition's number in place of the PCI function. */
static bool find_node(const char *address, unsigned int partition)
{
	unsigned int bus, device;

	if (sscanf(address, "%*x:%x:%x", &bus, &device) != 2)
		errx(1, "%s is no PCI address", address);
	for (unsigned int node = 0; file_exists(NODE_DIR, node); node++) {
		gpu_id = file_read_long(NODE_DIR "/gpu_id", node);
		if (!file_read(properties, sizeof(properties), NODE_DIR "/properties", node) &&
		    property("simd_count") &&
		    property("location_id") == (bus << 8 | device << 3 | partition))
			return true;
	}
	return false;
}

/* Memory with the same address for the CPU and the GPU. */
static void *allocate(size_t size)
{
	void *address = mmap(NULL, size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	struct kfd_ioctl_alloc_memory_of_gpu_args memory = {
		.va_addr = (uintptr_t)address,
		.size = size,
		.gpu_id = gpu_id,
		.flags = KFD_IOC_ALLOC_MEM_FLAGS_GTT | KFD_IOC_ALLOC_MEM_FLAGS_WRITABLE,
	};
	struct kfd_ioctl_map_memory_to_gpu_args map = {
		.device_ids_array_ptr = (uintptr_t)&gpu_id,
		.n_devices = 1,
	};

	if (ioctl(kfd, AMDKFD_IOC_ALLOC_MEMORY_OF_GPU, &memory))
		return NULL;
	map.handle = memory.handle;
	if (ioctl(kfd, AMDKFD_IOC_MAP_MEMORY_TO_GPU, &map) ||
	    mmap(address, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED, drm,
		 memory.mmap_offset) == MAP_FAILED)
		return NULL;
	return address;
}

/* KFD insists on just this much room for preempted waves: see kfd_queue_acquire_buffers(). */
static size_t save_area_size(void)
{
	unsigned long xccs = property("num_xcc") ?: 1;
	unsigned long cus = property("simd_count") / property("simd_per_cu") / xccs;
	unsigned long engines = property("array_count") / xccs / property("simd_arrays_per_engine");
	unsigned long waves = property("gfx_target_version") < 100100 ?
			      MIN(cus * 40, engines * 512) : cus * 32;

	return roundup((property("cwsr_size") + roundup(waves * 32, 64)) * xccs, PAGE);
}

int kfd_open(const char *address, unsigned int partition)
{
	struct kfd_ioctl_acquire_vm_args vm;
	char path[64];

	/* From here on the GPU's partitions cannot change. */
	kfd = open("/dev/kfd", O_RDWR);
	if (kfd < 0)
		return -errno;
	if (!find_node(address, partition))
		return -ENODEV;

	snprintf(path, sizeof(path), "/dev/dri/renderD%lu", property("drm_render_minor"));
	drm = open(path, O_RDWR);
	vm = (struct kfd_ioctl_acquire_vm_args){ .drm_fd = drm, .gpu_id = gpu_id };
	if (drm < 0 || ioctl(kfd, AMDKFD_IOC_ACQUIRE_VM, &vm))
		return -errno;

	/* The board saves no waves, so the queues can share it. */
	save_area = allocate(save_area_size());
	return save_area ? 0 : -errno;
}

/* With no share of the time, it stays off the hardware. */
static int add_queue(unsigned int percentage)
{
	struct queue *queue = &queues[n_queues];
	struct kfd_ioctl_create_queue_args args = {
		.ring_size = PAGE,
		.gpu_id = gpu_id,
		.queue_type = KFD_IOC_QUEUE_TYPE_COMPUTE_AQL,
		.queue_percentage = percentage,
		.ctx_save_restore_address = (uintptr_t)save_area,
		.ctx_save_restore_size = property("cwsr_size"),
		/* With none, Linux 6.1 maps the descriptor by AGP, which the board lacks. */
		.ctl_stack_size = property("ctl_stack_size") ?: PAGE,
	};

	if (n_queues == KFD_MAX_QUEUES)
		return -ENOSPC;
	queue->ring = queue->ring ?: allocate(PAGE);
	queue->page = queue->page ?: allocate(PAGE);
	if (!queue->ring || !queue->page)
		return -errno;
	for (unsigned int i = 0; i < PACKETS; i++)
		queue->ring[i].header = INVALID;
	memset(queue->page, 0, sizeof(*queue->page));

	args.ring_base_address = (uintptr_t)queue->ring;
	args.write_pointer_address = (uintptr_t)&queue->page->write;
	args.read_pointer_address = (uintptr_t)&queue->page->read;
	if (ioctl(kfd, AMDKFD_IOC_CREATE_QUEUE, &args))
		return -errno;

	doorbells = doorbells ?: mmap(NULL, DOORBELL_BYTES, PROT_READ | PROT_WRITE, MAP_SHARED, kfd,
				      args.doorbell_offset - args.doorbell_offset % DOORBELL_BYTES);
	if (doorbells == MAP_FAILED)
		err(1, "cannot map the doorbells");
	queue->doorbell = (uint64_t *)(doorbells + args.doorbell_offset % DOORBELL_BYTES);
	queue->id = args.queue_id;
	n_queues++;
	return 0;
}

int kfd_add_queue(void)
{
	return add_queue(KFD_MAX_QUEUE_PERCENTAGE);
}

int kfd_remove_queue(void)
{
	struct kfd_ioctl_destroy_queue_args args = { };

	if (!n_queues)
		return -ENOENT;
	args.queue_id = queues[--n_queues].id;
	return ioctl(kfd, AMDKFD_IOC_DESTROY_QUEUE, &args) ? -errno : 0;
}

static void run(struct queue *queue, const struct packet *packet)
{
	uint64_t index = queue->page->write++;
	struct packet *slot = &queue->ring[index % PACKETS];

	memcpy(slot->body, packet->body, sizeof(slot->body));
	__atomic_store_n(&slot->header, packet->header, __ATOMIC_RELEASE);
	__atomic_store_n(queue->doorbell, index, __ATOMIC_RELEASE);
	if (!wait_until(__atomic_load_n(&queue->page->read, __ATOMIC_ACQUIRE) > index))
		errx(1, "queue %u does not run", queue->id);
}

void kfd_dispatch(unsigned int waves)
{
	/* One wave to a workgroup, in a grid of one dimension. */
	struct packet packet = {
		KERNEL_DISPATCH, { KFD_WAVE_SIZE | 1 << 16, 1, waves * KFD_WAVE_SIZE, 1, 1 },
	};

	for (unsigned int i = 0; i < n_queues; i++)
		run(&queues[i], &packet);
}

/* As rocprof does when it stops counting: an INDIRECT_BUFFER that holds a SET_SH_REG. */
void kfd_clear_perfcount(void)
{
	static const uint32_t commands[] = { 0xc0017600, 0x20b, 0 };

	for (struct queue *queue = queues; queue < queues + n_queues; queue++) {
		uint64_t buffer = (uintptr_t)queue->page->commands;

		memcpy(queue->page->commands, commands, sizeof(commands));
		run(queue, &(struct packet){ VENDOR_SPECIFIC | 1 << 16,
					     { 0xc0023f00, buffer, buffer >> 32, 3 } });
	}
}

static pthread_t stalled;
static int faults;

static void *get_wave_state(void *buffer)
{
	struct kfd_ioctl_get_queue_wave_state_args args = {
		.ctl_stack_address = (uintptr_t)buffer,
		.queue_id = queues[n_queues - 1].id,
	};

	ioctl(kfd, AMDKFD_IOC_GET_QUEUE_WAVE_STATE, &args);
	return NULL;
}

/* That ioctl holds the process's mutex while it writes to a page, which is slow to come. */
int kfd_stall(void)
{
	size_t size = property("ctl_stack_size") ?: PAGE;
	void *buffer = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	struct uffdio_register range = {
		.range = { (uintptr_t)buffer, size },
		.mode = UFFDIO_REGISTER_MODE_MISSING,
	};
	struct uffdio_api api = { .api = UFFD_API };
	struct uffd_msg fault;
	int err;

	faults = syscall(SYS_userfaultfd, 0);
	if (faults < 0)
		return -EOPNOTSUPP;
	if (ioctl(faults, UFFDIO_API, &api) || ioctl(faults, UFFDIO_REGISTER, &range))
		return -errno;
	err = add_queue(0) ?: -pthread_create(&stalled, NULL, get_wave_state, buffer);
	return err ?: read(faults, &fault, sizeof(fault)) < 0 ? -errno : 0;
}

int kfd_go_on(void)
{
	close(faults);
	pthread_join(stalled, NULL);
	return kfd_remove_queue();
}
