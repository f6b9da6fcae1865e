// SPDX-License-Identifier: GPL-2.0
/* What only the path through amdgpu's kernel queue has.  queued.sh runs the other tests on it. */
#include <fcntl.h>
#include <sys/ioctl.h>

#include "lib/fixture.h"

#define UNITS		5
#define KFD_NODE	"/sys/class/kfd/kfd/topology/nodes/%u"

/* The ring has 262,144 dwords, and every submission is padded to at least 256. */
#define RING_DOORBELLS	1024

FIXTURE_BOTH_WAYS(queue);

FIXTURE_SETUP(queue)
{
	rig_setup(_metadata);
	ASSERT_EQ(0, file_write("queue", PARAMETER_DIR "/access"));
}

FIXTURE_TEARDOWN_PARENT(queue)
{
	rig_teardown(_metadata);
}

static uint64_t doorbells(void)
{
	return board_stat(rig.board, "doorbells");
}

TEST_F(queue, the_cpu_touches_no_counter_and_rings_few_doorbells)
{
	uint64_t accesses = rig_accesses(&rig), before;
	struct client *c = client_new(&rig, variant->flags);

	ASSERT_EQ(0, client_add_sums(c, "TCC", 0, 4));
	ASSERT_EQ(0, client_start(c));
	ASSERT_TRUE(client_counts(c));

	/* The worker's check, once a second, would add its own. */
	EXPECT_TRUE(wait_until((before = doorbells(), !client_read(c)) &&
			       doorbells() - before <= 64));
	client_close(c);
	EXPECT_STATE(IDLE);
	EXPECT_EQ(accesses, rig_accesses(&rig));
}

TEST_F(queue, a_late_batch_is_a_gap_and_has_no_successor)
{
	COUNTING_CLIENT(c, variant->flags, 0);
	uint64_t before = doorbells();

	board_set(rig.board, "queue_stalls", 1);
	for (int i = 0; i < 3; i++)
		EXPECT_TRUE(client_stalls(c));
	EXPECT_GAP(c, LOCK);
	EXPECT_GE(rig.info->xccs, doorbells() - before);

	board_set(rig.board, "queue_stalls", 0);
	EXPECT_TRUE(client_wait_counts(c));
}

TEST_F(queue, a_close_does_not_wait_for_it_and_the_next_open_is_refused)
{
	COUNTING_CLIENT(c, variant->flags, 0);

	board_set(rig.board, "queue_stalls", 1);
	client_close(c);
	EXPECT_EQ(-EREMOTEIO, client_add(c, ONE("TCC", plain(0), 0)));

	board_set(rig.board, "queue_stalls", 0);
	COUNTING_CLIENT(later, variant->flags, 0);
}

/* From linux/kfd_ioctl.h, which needs libdrm's headers. */
struct kfd_vm {
	uint32_t drm_fd, gpu_id;
};

struct kfd_memory {
	uint64_t va_addr, size, handle, mmap_offset;
	uint32_t gpu_id, flags;
};

struct kfd_map {
	uint64_t handle, gpu_ids;
	uint32_t n_devices, n_success;
};

#define KFD_ACQUIRE_VM	_IOW('K', 0x15, struct kfd_vm)
#define KFD_ALLOC	_IOWR('K', 0x16, struct kfd_memory)
#define KFD_MAP		_IOWR('K', 0x18, struct kfd_map)
#define KFD_UNMAP	_IOWR('K', 0x19, struct kfd_map)
#define KFD_GTT		0x2

/* KFD flushes the TLB through this queue whenever it maps memory, with interrupts on. */
struct mapper {
	int kfd;
	uint32_t gpu_id;
	uint64_t handle;
	atomic_ulong errors;
};

static int mapper_open(struct mapper *mapper)
{
	struct kfd_memory memory = {
		.va_addr = 1ull << 32, .size = 4096, .flags = KFD_GTT,
	};
	struct kfd_vm vm;
	char node[64];

	/* KFD's first node is the CPU. */
	mapper->gpu_id = file_read_long(KFD_NODE "/gpu_id", rig.gpu + 1);
	if (command_run(node, sizeof(node), "sed -n 's|^drm_render_minor |/dev/dri/renderD|p' "
			KFD_NODE "/properties | tr -d '\\n'", rig.gpu + 1))
		return -ENODEV;

	mapper->kfd = open("/dev/kfd", O_RDWR);
	vm = (struct kfd_vm){ open(node, O_RDWR), mapper->gpu_id };
	memory.gpu_id = mapper->gpu_id;
	if (ioctl(mapper->kfd, KFD_ACQUIRE_VM, &vm) ||
	    ioctl(mapper->kfd, KFD_ALLOC, &memory))
		return -errno;
	mapper->handle = memory.handle;
	return 0;
}

static void mapper_step(void *arg)
{
	struct mapper *mapper = arg;
	struct kfd_map map = {
		mapper->handle, (uintptr_t)&mapper->gpu_id, .n_devices = 1,
	}, unmap = map;

	mapper->errors += ioctl(mapper->kfd, KFD_MAP, &map) ||
			  ioctl(mapper->kfd, KFD_UNMAP, &unmap);
}

TEST_F(queue, amdgpu_uses_it_beside_us_across_a_wrap_of_the_ring)
{
	struct mapper mapper = {};
	struct loop loop = { .step = mapper_step, .arg = &mapper, .cpu = -1, .rest_us = 20000 };
	uint64_t ours = STAT(BATCHES), all = doorbells();
	struct client *c = client_new(&rig, variant->flags);
	unsigned int exact = 0, late = 0;
	int log = kmsg_open();

	/* Only the first XCC, so that every batch goes into one ring. */
	ASSERT_EQ(0, mapper_open(&mapper));
	ASSERT_EQ(0, client_add(c, SUM("TCC", plain(0), .xcc_mask = 1)));
	ASSERT_EQ(0, client_start(c));
	loop_start(&loop);
	for (uint64_t end = STAT(BATCHES) + RING_DOORBELLS * 5 / 4; STAT(BATCHES) < end;) {
		board_work(rig.board, UNITS);
		ASSERT_EQ(0, client_read(c));

		/* A read that met the ring's lock leaves its work to the next. */
		late = c->covered ? late : late + 1;
		ASSERT_GT(RING_DOORBELLS, late);
		ASSERT_TRUE(late ? c->rise[0] <= board_expect_event(rig.board, &c->event[0],
				&(struct board_work){ .units = (late + 1) * UNITS }) :
			    client_exact_or_marked(c, UNITS));
		exact += !late && !c->lost;
		late = c->covered ? 0 : late;
	}
	loop_stop(&loop);
	EXPECT_TRUE(client_wait_counts(c));
	client_close(c);

	ours = STAT(BATCHES) - ours;
	all = doorbells() - all;
	TH_LOG("%ju batches of ours, %ju of amdgpu's; %u exact windows", ours, all - ours, exact);
	EXPECT_LT(ours, all);
	EXPECT_NE(0, exact);
	EXPECT_EQ(0, mapper.errors + 0);
	EXPECT_EQ(0, kmsg_count(log, "amdgpu", "kiq"));
}

TEST_HARNESS_MAIN
