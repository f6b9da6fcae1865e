// SPDX-License-Identifier: GPL-2.0
/*
 * The register is part of a queue's state, so only that queue can write it.  An AQL
 * queue runs register writes from a vendor packet that points to a PM4 buffer, as in
 * ROCr's AqlQueue::ExecutePM4().  rocprof opts queues in the same way.
 */
#include <string.h>

#include "lib/util.h"
#include "optin.h"
#include "runtime.h"

/* From amdgpu's soc15d.h and gc_9_0_offset.h; the same in GC 9.4.2 and 9.4.3. */
#define PM4(opcode, dwords)		(3U << 30 | ((dwords) - 2) << 16 | (opcode) << 8)
#define PM4_INDIRECT_BUFFER		0x3f
#define PM4_INDIRECT_BUFFER_VALID	(1U << 23)
#define PM4_SET_SH_REG			0x76
#define SH_REG_START			0x2c00
#define COMPUTE_PERFCOUNT_ENABLE	0x2e0b

#define AQL_PM4_DWORDS_LEFT		10

#define BUFFER_SIZE			4096
#define PATIENCE_MS			60000

static const uint32_t commands[] = {
	PM4(PM4_SET_SH_REG, 3), COMPUTE_PERFCOUNT_ENABLE - SH_REG_START, 1,
};

static int try_pool(uint64_t pool, void *buffer)
{
	uint32_t segment, flags;

	if (rocr.memory_pool_get_info(pool, ROCR_POOL_SEGMENT, &segment) ||
	    segment != ROCR_SEGMENT_GLOBAL ||
	    rocr.memory_pool_get_info(pool, ROCR_POOL_FLAGS, &flags) ||
	    !(flags & ROCR_POOL_KERNARG))
		return ROCR_OK;

	/* The command processor needs the flag where it exists.  Older releases refuse it. */
	if (rocr.memory_pool_allocate(pool, BUFFER_SIZE, ROCR_ALLOCATE_EXECUTABLE, buffer) &&
	    rocr.memory_pool_allocate(pool, BUFFER_SIZE, 0, buffer))
		return ROCR_OK;
	return ROCR_INFO_BREAK;
}

static int try_agent(uint64_t agent, void *buffer)
{
	uint32_t device;

	if (rocr.agent_get_info(agent, ROCR_AGENT_DEVICE, &device) || device != ROCR_DEVICE_CPU)
		return ROCR_OK;
	return rocr.agent_iterate_memory_pools(agent, try_pool, buffer);
}

void *optin_allocate(uint64_t agent)
{
	void *buffer = NULL;

	if (rocr.iterate_agents(try_agent, &buffer) != ROCR_INFO_BREAK)
		return NULL;
	if (rocr.agents_allow_access(1, &agent, NULL, buffer)) {
		rocr.memory_pool_free(buffer);
		return NULL;
	}
	return memcpy(buffer, commands, sizeof(commands));
}

struct aql_packet optin_packet(const void *buffer)
{
	uint64_t address = (uintptr_t)buffer;

	return (struct aql_packet){
		.header = AQL_VENDOR,
		.setup = AQL_FORMAT_PM4,
		.words = {
			PM4(PM4_INDIRECT_BUFFER, 4), address, address >> 32 & 0xffff,
			ARRAY_SIZE(commands) | PM4_INDIRECT_BUFFER_VALID, AQL_PM4_DWORDS_LEFT,
		},
	};
}

static void submit(struct rocr_queue *queue, const void *buffer, uint64_t done)
{
	uint64_t index = rocr.queue_add_write_index_relaxed(queue, 1);
	struct aql_packet *slot = &queue->ring[index % queue->size];
	struct aql_packet packet = optin_packet(buffer);

	/* The header makes it valid, so it comes last, even in a write-combined ring. */
	packet.header = slot->header;
	packet.completion = done;
	*slot = packet;
	__atomic_thread_fence(__ATOMIC_SEQ_CST);
	__atomic_store_n(&slot->header, AQL_VENDOR, __ATOMIC_RELEASE);
	rocr.signal_store_screlease(queue->doorbell, index);
}

const char *optin_queue(uint64_t agent, struct rocr_queue *queue)
{
	void *buffer = optin_allocate(agent);
	uint64_t done;

	if (!buffer)
		return "no memory that the GPU can read";
	if (rocr.signal_create(1, 0, NULL, &done)) {
		rocr.memory_pool_free(buffer);
		return "the runtime is out of resources";
	}

	submit(queue, buffer, done);
	/* If the packet is only late, it will still use both. */
	if (!runtime_wait_below(done, 1, PATIENCE_MS))
		return "the GPU did not run the packet within a minute";

	rocr.signal_destroy(done);
	rocr.memory_pool_free(buffer);
	return NULL;
}
