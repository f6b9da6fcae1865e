// SPDX-License-Identifier: GPL-2.0
/* KFD's hardware scheduler, sent the packets that KFD sends. */
#include "chip/scheduler.h"
#include "tests/fixture.h"

#define INTERFACE_DOORBELL	0x800
#define QUEUE_DOORBELL		0x1000
#define FIRST_VMID		8
#define PASID			0x8001
#define ENABLE			12	/* dwords of a descriptor */
#define REGISTERS		128
#define STRIDE			226

#define PACKET(opcode, ...) \
	0xc0000000 | (ARRAY_SIZE(((u32[]){ __VA_ARGS__ })) - 1) << 16 | (opcode) << 8, __VA_ARGS__
#define ADDRESS(p)		(u32)address_of(gpu, p), address_of(gpu, p) >> 32

struct memory {
	u32 ring[256];
	u32 interface[512];
	u32 descriptors[MAX_XCCS][512];
	u32 list[16];
	u64 fence, read_index;
};

static u64 address_of(struct gpu *gpu, const void *p)
{
	return FB_BASE + ((const u8 *)p - gpu->vram);
}

static void submit(struct gpu *gpu, struct memory *m, const u32 *packet)
{
	unsigned int dwords = FIELD_GET(HEADER_COUNT, packet[0]) + 2;

	memcpy(m->ring + m->read_index, packet, dwords * sizeof(u32));
	gpu_doorbell(gpu, INTERFACE_DOORBELL, m->read_index + dwords);
}

/* A scheduler for the XCCs from @first on, and a run list of one process with one queue. */
static struct memory *start(struct gpu *gpu, unsigned int first, unsigned int xccs)
{
	struct memory *m = (struct memory *)(gpu->vram + MIB(1));
	u32 *regs = m->interface + REGISTERS;
	const u32 list[] = {
		PACKET(MAP_PROCESS, PASID, 0x5001, 0),
		PACKET(MAP_QUEUES, 1 << 4 | 1 << 29, QUEUE_DOORBELL, ADDRESS(m->descriptors), 0, 0),
	};

	memcpy(regs + CP_HQD_PQ_BASE, &(u64){ address_of(gpu, m->ring) >> 8 }, sizeof(u64));
	memcpy(regs + CP_HQD_PQ_RPTR_REPORT_ADDR, (u32[]){ ADDRESS(&m->read_index) }, sizeof(u64));
	regs[CP_HQD_PQ_CONTROL] = __builtin_ctz(ARRAY_SIZE(m->ring)) - 1;
	for (unsigned int i = 0; i < xccs; i++) {
		queue_map(gpu, &gpu->hqds[first + i][64], address_of(gpu, m->interface),
			  INTERFACE_DOORBELL);
		m->descriptors[i][REGISTERS + CP_HQD_AQL_CONTROL] = 1;
		m->descriptors[i][STRIDE] = sizeof(m->descriptors[0]);
	}
	memcpy(m->list, list, sizeof(list));
	submit(gpu, m, (u32[]){ PACKET(SET_RESOURCES, 0xff << FIRST_VMID | 1 << 29, 0xfc, 0) });
	return m;
}

static void run(struct gpu *gpu, struct memory *m)
{
	submit(gpu, m, (u32[]){ PACKET(RUN_LIST, ADDRESS(m->list), ARRAY_SIZE(m->list)) });
}

static void preempt(struct gpu *gpu, struct memory *m)
{
	submit(gpu, m, (u32[]){ PACKET(UNMAP_QUEUES, 3 << 4, 0) });
	submit(gpu, m, (u32[]){ PACKET(QUERY_STATUS, 0, 0, ADDRESS(&m->fence), 100, 0) });
}

TEST_F(board, a_run_list_maps_a_queue_on_its_partition_alone)
{
	struct gpu *gpu = self->gpu;
	struct memory *m = start(gpu, 2, 2);

	run(gpu, m);
	for (unsigned int xcc = 0; xcc < 8; xcc++)
		EXPECT_EQ(xcc == 2 || xcc == 3, !!queue_find(gpu, xcc, QUEUE_DOORBELL));
	EXPECT_EQ(FIRST_VMID, queue_space(gpu, queue_find(gpu, 3, QUEUE_DOORBELL)).vmid);
	EXPECT_EQ(0x5001, gpu->regs[HUB_TABLE_BASE(gpu_xcc_base(gpu, 3) + gpu->chip->gc_hub,
						   FIRST_VMID)]);

	preempt(gpu, m);
	EXPECT_EQ(100, m->fence);
	EXPECT_FALSE(queue_find(gpu, 3, QUEUE_DOORBELL));
	EXPECT_EQ(1, gpu->pm.stats[STAT_PREEMPTIONS]);
}

TEST_F(board, a_write_to_a_mapped_descriptor_is_lost)
{
	struct gpu *gpu = self->gpu;
	struct memory *m = start(gpu, 0, 8);

	run(gpu, m);
	m->descriptors[0][ENABLE] = 1;
	preempt(gpu, m);
	EXPECT_EQ(0, m->descriptors[0][ENABLE]);

	m->descriptors[5][ENABLE] = 1;
	run(gpu, m);
	for (unsigned int xcc = 0; xcc < 8; xcc++)
		EXPECT_EQ(xcc == 5, queue_find(gpu, xcc, QUEUE_DOORBELL)->perfcount);
}

TEST_HARNESS_MAIN
