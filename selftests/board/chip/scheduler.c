// SPDX-License-Identifier: GPL-2.0
/*
 * KFD's hardware scheduler, which is firmware in the command processor.  KFD talks to it
 * through one interface queue for each partition, loaded on all the partition's XCCs.
 * The packets are those of kfd_pm4_headers_ai.h, as kfd_packet_manager_v9.c fills them in.
 *
 * A run list names every process and its active queues.  To change anything, KFD unmaps
 * them all, waits for a fence, and sends a new list.
 */
#include <strings.h>

#include "chip/scheduler.h"

#define RESOURCES_VMIDS		GENMASK_ULL(15, 0)
#define RUN_LIST_DWORDS		GENMASK_ULL(19, 0)
#define QUEUE_ENGINE		GENMASK_ULL(28, 26)
#define QUEUE_EXTENDED_ENGINE	GENMASK_ULL(3, 2)
#define UNMAP_SELECT		GENMASK_ULL(5, 4)
#define PASID			GENMASK_ULL(15, 0)

enum { UNMAP_NAMED, UNMAP_PROCESS };	/* the other values mean all queues */

/* Bit n of the resources' queue mask is queue n of the first compute engine. */
#define FIRST_COMPUTE_HQD	32
#define COMPUTE_HQDS		32

/* The dword of struct v9_mqd that holds the distance to the next XCC's copy. */
#define MQD_STRIDE		226

/* A run list while it is being read. */
struct run_list {
	struct gpu *gpu;
	unsigned int xccs;
	u32 free_vmids, free_hqds;

	/* The process whose queues come next.  It gets a VMID with the first of them. */
	u32 pasid;
	u64 page_tables;
	unsigned int vmid;
};

#define for_each_xcc_in(xcc, mask) \
	for (unsigned int xcc = 0; xcc < MAX_XCCS; xcc++) \
		if ((mask) & BIT(xcc))

static unsigned int partition_of(struct gpu *gpu, const struct hqd *interface)
{
	unsigned int xccs = 0;

	for (unsigned int xcc = 0; xcc < part_xccs(gpu->part); xcc++)
		if (queue_find(gpu, xcc, queue_doorbell(interface)))
			xccs |= BIT(xcc);
	return xccs;
}

/* Returns the lowest bit of *@free, which it clears, or -1. */
static int take(u32 *free)
{
	int bit = ffs(*free) - 1;

	*free &= *free - 1;
	return bit;
}

static void map_process(struct run_list *list, unsigned int vmid)
{
	struct gpu *gpu = list->gpu;

	list->vmid = vmid;
	for_each_xcc_in(xcc, list->xccs) {
		u32 hub = gpu_xcc_base(gpu, xcc) + gpu->chip->gc_hub;
		u32 *base = &gpu->regs[HUB_TABLE_BASE(hub, vmid)];

		base[0] = list->page_tables;
		base[1] = list->page_tables >> 32;
	}
}

static void map_queue(struct run_list *list, const struct stream *packet)
{
	struct gpu *gpu = list->gpu;
	u64 descriptor = stream_u64(packet, 3);
	struct stream first = { gpu, .base = descriptor, .mask = ~0u };
	u32 stride = list->xccs & (list->xccs - 1) ? stream_u32(&first, MQD_STRIDE) : 0;
	int slot;

	/* The SDMA queues of processes are not modelled. */
	if (stream_u32(packet, 1) & (QUEUE_ENGINE | QUEUE_EXTENDED_ENGINE))
		return;
	if (!list->free_hqds || (!list->vmid && !list->free_vmids)) {
		gpu_complain(gpu, "the run list is too long, and its last queues will not run");
		return;
	}
	if (!list->vmid)
		map_process(list, take(&list->free_vmids));

	slot = FIRST_COMPUTE_HQD + take(&list->free_hqds);
	for_each_xcc_in(xcc, list->xccs) {
		struct hqd *hqd = &gpu->hqds[xcc][slot];

		queue_load(gpu, hqd, descriptor, stream_u32(packet, 2));
		hqd->regs[CP_MQD_BASE_ADDR] = descriptor;
		hqd->regs[CP_MQD_BASE_ADDR + 1] = descriptor >> 32;
		hqd->regs[CP_HQD_VMID] = list->vmid;
		hqd->pasid = list->pasid;
		queue_write(gpu, hqd, CP_HQD_ACTIVE, 1);
		descriptor += stride;
	}
}

/* An oversubscribed list ends with a jump to its own start, which is not followed. */
static void run_list(const struct stream *packet, const struct hqd *interface)
{
	struct stream s = stream_indirect(packet, stream_u64(packet, 1),
					  FIELD_GET(RUN_LIST_DWORDS, stream_u32(packet, 3)));
	struct run_list list = {
		.gpu = s.gpu,
		.xccs = partition_of(s.gpu, interface),
		.free_vmids = interface->scheduler_vmids,
		.free_hqds = interface->scheduler_hqds,
	};

	for (; s.at < s.end; s.at += FIELD_GET(HEADER_COUNT, stream_u32(&s, 0)) + 2) {
		switch (FIELD_GET(HEADER_OPCODE, stream_u32(&s, 0))) {
		case MAP_PROCESS:
			list.pasid = FIELD_GET(PASID, stream_u32(&s, 1));
			list.page_tables = stream_u64(&s, 2);
			list.vmid = 0;
			break;
		case MAP_QUEUES:
			map_queue(&list, &s);
			break;
		}
	}
}

/* Takes the queues of @pasid off the hardware, or all if it is 0.  Returns whether any were on. */
static bool unmap(struct gpu *gpu, const struct hqd *interface, u32 pasid, bool save)
{
	unsigned int xccs = partition_of(gpu, interface);
	bool any = false;

	for_each_xcc_in(xcc, xccs) {
		for (unsigned int slot = 0; slot < COMPUTE_HQDS; slot++) {
			struct hqd *hqd = &gpu->hqds[xcc][FIRST_COMPUTE_HQD + slot];

			if (!(interface->scheduler_hqds & BIT(slot)) || !hqd->regs[CP_HQD_ACTIVE] ||
			    (pasid && hqd->pasid != pasid))
				continue;
			any = true;
			if (save)
				queue_write(gpu, hqd, CP_HQD_DEQUEUE_REQUEST, 1);
			else
				hqd->regs[CP_HQD_ACTIVE] = 0;
		}
	}
	return any;
}

/* Returns false if the packet at the head of @s is not for the scheduler. */
bool scheduler_packet(const struct stream *s, struct hqd *interface, u32 opcode)
{
	u32 control, pasid;

	if (!interface || s->space.vmid)
		return false;

	switch (opcode) {
	case SET_RESOURCES:
		/* amdgpu sends one to its own queue too, with no VMIDs. */
		control = stream_u32(s, 1);
		if (!FIELD_GET(RESOURCES_VMIDS, control))
			return false;
		interface->scheduler_vmids = FIELD_GET(RESOURCES_VMIDS, control);
		interface->scheduler_hqds = stream_u32(s, 2);
		/* An MI100's reset does not reach the board, so queues may be left from before. */
		unmap(s->gpu, interface, 0, false);
		return true;
	case RUN_LIST:
		run_list(s, interface);
		return true;
	case UNMAP_QUEUES:
		control = FIELD_GET(UNMAP_SELECT, stream_u32(s, 1));
		if (control == UNMAP_NAMED)
			return false;
		pasid = control == UNMAP_PROCESS ? FIELD_GET(PASID, stream_u32(s, 2)) : 0;
		s->gpu->pm.stats[STAT_PREEMPTIONS] += unmap(s->gpu, interface, pasid, true);
		return true;
	case QUERY_STATUS:
		stream_store(s, stream_u64(s, 3), stream_u32(s, 5));
		stream_store(s, stream_u64(s, 3) + sizeof(u32), stream_u32(s, 6));
		return true;
	default:
		return false;
	}
}
