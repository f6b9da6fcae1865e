// SPDX-License-Identifier: GPL-2.0
/*
 * MES, the firmware that puts queues on the hardware from RDNA 3 on.  amdgpu sends it
 * packets of its own kind (mes_v11_api_def.h, mes_v12_api_def.h) on the queues of the
 * last engine.  Here every queue stays mapped until it is removed.
 */
#include "chip/gpu.h"

#define HEADER_TYPE		GENMASK_ULL(3, 0)
#define   TYPE_SCHEDULER	1
#define HEADER_OPCODE		GENMASK_ULL(11, 4)
#define HEADER_DWORDS		GENMASK_ULL(19, 12)

enum {
	SET_HW_RESOURCES, ADD_QUEUE = 2, REMOVE_QUEUE, SUSPEND = 6, RESUME, RESET,
	QUERY_STATUS = 11, MISC = 14, SET_HW_RESOURCES_1 = 19, INVALIDATE_TLBS,
	OPCODES
};

enum { QUEUE_GRAPHICS, QUEUE_COMPUTE, QUEUE_SDMA, QUEUE_SCHEDULER };
enum { MISC_WRITE_REG, MISC_READ_REG = 3 };

/* The kernel's queues leave the third engine free, so processes get that one. */
enum { ME_GRAPHICS, ME_COMPUTE, ME_PROCESSES, ME_SCHEDULER };
#define QUEUES_PER_ME		(HQDS_PER_XCC / 4)
#define FIRST_PROCESS_VMID	8
#define VMIDS			16

/* Places in a packet, in dwords. */
#define ADD_PAGE_TABLE		2
#define ADD_DOORBELL		18
#define   MAP_LEGACY_KQ		BIT(13)		/* among the flags: a queue of the kernel */
#define REMOVE_DOORBELL		1
#define MISC_OPCODE		1
#define MISC_REGISTER		6

/* These differ, because gfx11 packs its structures to dwords and gfx12 does not. */
static const struct places {
	u8 descriptor, type, flags, pipe;	/* of ADD_QUEUE */
	u8 result;				/* of MISC_READ_REG */
	u8 fence[OPCODES];			/* its address, and then its value */
} gfx11 = {
	19, 27, 36, 48, 7, {
		[SET_HW_RESOURCES] = 50, [ADD_QUEUE] = 37, [REMOVE_QUEUE] = 5, [SUSPEND] = 7,
		[RESUME] = 4, [RESET] = 24, [QUERY_STATUS] = 2, [MISC] = 2,
		[SET_HW_RESOURCES_1] = 1,
	},
}, gfx12 = {
	20, 28, 37, 50, 8, {
		[SET_HW_RESOURCES] = 50, [ADD_QUEUE] = 38, [REMOVE_QUEUE] = 6, [SUSPEND] = 8,
		[RESUME] = 4, [RESET] = 28, [QUERY_STATUS] = 2, [MISC] = 2,
		[SET_HW_RESOURCES_1] = 2, [INVALIDATE_TLBS] = 2,
	},
};

static struct hqd *engine(struct gpu *gpu, unsigned int me)
{
	return &gpu->hqds[0][me * QUEUES_PER_ME];
}

static bool vmid_in_use(struct gpu *gpu, unsigned int vmid)
{
	for (struct hqd *hqd = engine(gpu, ME_PROCESSES); hqd < engine(gpu, ME_SCHEDULER); hqd++)
		if (hqd->regs[CP_HQD_ACTIVE] && hqd->regs[CP_HQD_VMID] == vmid)
			return true;
	return false;
}

/* The VMID of the process whose page table is at @table, or 0 if all are taken. */
static unsigned int take_vmid(struct gpu *gpu, u64 table)
{
	unsigned int free = 0;
	u32 *base;

	for (unsigned int vmid = FIRST_PROCESS_VMID; vmid < VMIDS; vmid++) {
		if (!vmid_in_use(gpu, vmid))
			free = vmid;
		else if (pair(&gpu->regs[HUB_TABLE_BASE(gpu->chip->gc_hub, vmid)]) == table)
			return vmid;
	}
	if (free) {
		base = &gpu->regs[HUB_TABLE_BASE(gpu->chip->gc_hub, free)];
		base[0] = table;
		base[1] = table >> 32;
	}
	return free;
}

/* A copy engine's descriptor starts with its ring's control register and base. */
static void map_sdma(struct gpu *gpu, struct hqd *hqd, u64 descriptor, u32 doorbell)
{
	struct stream mqd = { gpu, .base = descriptor, .mask = ~0u };

	*hqd = (struct hqd){ .sdma = true, .regs = {
		[CP_HQD_ACTIVE] = 1,
		[CP_HQD_PQ_CONTROL] = FIELD_GET(RB_SIZE, stream_u32(&mqd, 0)) - 1,
		[CP_HQD_PQ_BASE] = stream_u32(&mqd, 1),
		[CP_HQD_PQ_BASE + 1] = stream_u32(&mqd, 2),
		[CP_HQD_PQ_DOORBELL_CONTROL] = doorbell,
	} };
}

static void add_process_queue(struct gpu *gpu, u32 type, u64 table, u64 descriptor, u32 doorbell)
{
	unsigned int vmid = take_vmid(gpu, table | 1);
	struct hqd *hqd = engine(gpu, ME_PROCESSES);

	while (hqd < engine(gpu, ME_SCHEDULER) && hqd->regs[CP_HQD_ACTIVE])
		hqd++;
	if (!vmid || hqd == engine(gpu, ME_SCHEDULER)) {
		gpu_complain(gpu, "MES has no room for another process or queue");
		return;
	}

	*hqd = (struct hqd){ };
	if (type == QUEUE_GRAPHICS)
		rdna_map_graphics(gpu, hqd, descriptor, doorbell);
	else if (type == QUEUE_SDMA)
		map_sdma(gpu, hqd, descriptor, doorbell);
	else
		queue_load(gpu, hqd, descriptor, doorbell);
	hqd->regs[CP_HQD_VMID] = vmid;
	if (type == QUEUE_COMPUTE)
		queue_write(gpu, hqd, CP_HQD_ACTIVE, 1);
}

static void add_queue(const struct stream *s, const struct places *at)
{
	unsigned int place = (stream_u32(s, at->pipe) * 8 + stream_u32(s, at->pipe + 1)) %
			     QUEUES_PER_ME;
	u32 doorbell = stream_u32(s, ADD_DOORBELL) * sizeof(u32), type = stream_u32(s, at->type);
	u64 descriptor = stream_u64(s, at->descriptor);
	struct gpu *gpu = s->gpu;

	if (!(stream_u32(s, at->flags) & MAP_LEGACY_KQ))
		add_process_queue(gpu, type, stream_u64(s, ADD_PAGE_TABLE), descriptor, doorbell);
	else if (type == QUEUE_GRAPHICS)
		rdna_map_graphics(gpu, engine(gpu, ME_GRAPHICS) + place, descriptor, doorbell);
	else if (type == QUEUE_COMPUTE)
		queue_map(gpu, engine(gpu, ME_COMPUTE) + place, descriptor, doorbell);
	else if (type == QUEUE_SCHEDULER)
		queue_map(gpu, engine(gpu, ME_SCHEDULER) + place, descriptor, doorbell);
}

static void remove_queue(const struct stream *s)
{
	struct hqd *hqd = queue_find(s->gpu, 0, stream_u32(s, REMOVE_DOORBELL) * sizeof(u32));

	if (hqd)
		queue_write(s->gpu, hqd, CP_HQD_ACTIVE, 0);
}

static void access_register(const struct stream *s, const struct places *at)
{
	u32 reg = stream_u32(s, MISC_REGISTER), opcode = stream_u32(s, MISC_OPCODE);

	if (opcode == MISC_WRITE_REG)
		gpu_write(s->gpu, BY_CP, reg, stream_u32(s, MISC_REGISTER + 1));
	if (opcode == MISC_READ_REG)
		stream_store(s, stream_u64(s, at->result), gpu_read(s->gpu, BY_CP, reg));
}

/* Run the packet at the head of @s and return its size, or return 0 if it is not for MES. */
unsigned int mes_run_packet(const struct stream *s, const struct hqd *hqd)
{
	const struct places *at = s->gpu->chip->gc.major == 11 ? &gfx11 : &gfx12;
	u32 header = stream_u32(s, 0), opcode = FIELD_GET(HEADER_OPCODE, header);
	unsigned int fence = opcode < OPCODES ? at->fence[opcode] : 0;

	if (s->gpu->chip->gc.major < 11 || !hqd || hqd < engine(s->gpu, ME_SCHEDULER) ||
	    FIELD_GET(HEADER_TYPE, header) != TYPE_SCHEDULER)
		return 0;

	if (opcode == ADD_QUEUE)
		add_queue(s, at);
	if (opcode == REMOVE_QUEUE)
		remove_queue(s);
	if (opcode == MISC)
		access_register(s, at);

	if (!fence)
		gpu_complain(s->gpu, "unknown MES packet %#x", header);
	for (unsigned int i = 0; fence && stream_u64(s, fence) && i < 2; i++)
		stream_store(s, stream_u64(s, fence) + i * sizeof(u32),
			     stream_u32(s, fence + 2 + i));
	return FIELD_GET(HEADER_DWORDS, header);
}
