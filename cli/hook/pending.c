// SPDX-License-Identifier: GPL-2.0
/*
 * Deciding about dispatches while they are still in the program's ring.  They may wait
 * there for the GPU, and their indices must follow the order of submission alone, or two
 * runs of one program would number them differently.
 */
#include <unistd.h>

#include "copies.h"
#include "kernels.h"
#include "queue.h"
#include "regions.h"
#include "runtime.h"
#include "times.h"

static atomic_bool saw_odd_packet;

static struct origin this_thread(void)
{
	static __thread pid_t tid;

	tid = tid ?: gettid();
	return (struct origin){ tid, regions_inside() };
}

/* Threads may reserve slots beyond a full ring, and then wait for room. */
static struct origin *origin_at(const struct queue *queue, uint64_t index)
{
	return &queue->origins[index % (2 * (uint64_t)queue->rocr->size)];
}

void pending_reserve(struct queue *queue, uint64_t index, uint64_t n)
{
	struct origin origin = this_thread();

	for (uint64_t i = 0; i < MIN(n, queue->rocr->size); i++)
		*origin_at(queue, index + i) = origin;
}

static void describe(struct hook_dispatch *dispatch, const struct aql_packet *packet,
		     struct origin origin)
{
	dispatch->object = packet->dispatch.object;
	dispatch->signal = packet->completion;
	dispatch->submitted = runtime_now();
	dispatch->tid = origin.tid;
	dispatch->flags = origin.inside_region ? 0 : HOOK_DISPATCH_OUTSIDE;
	dispatch->lds = packet->dispatch.lds;
	dispatch->scratch = packet->dispatch.scratch;
	dispatch->grid = dispatch->workgroup = 1;
	for (unsigned int i = 0; i < 3; i++) {
		dispatch->grid *= packet->dispatch.grid[i];
		dispatch->workgroup *= packet->dispatch.workgroup[i];
	}
}

static void decide(struct queue *queue, const struct aql_packet *packet, struct origin origin)
{
	struct pending *pending = malloc(sizeof(*pending));

	if (!pending) {
		link_report(HOOK_FAILED, "no memory to count a dispatch");
		return;
	}
	pending->dispatch = queue->identity;
	pending->dispatch.queue_index = queue->scanned;
	describe(&pending->dispatch, packet, origin);
	pending->chosen = kernels_choose(&pending->dispatch);
	STAILQ_INSERT_TAIL(&queue->decided, pending, next);
}

bool pending_may_run_kernel(const struct aql_packet *packet)
{
	unsigned int type = packet->header & AQL_TYPE_MASK;
	unsigned int format = packet->setup & AQL_FORMAT_MASK;

	if (type != AQL_VENDOR)
		return type == AQL_DISPATCH;
	return format != AQL_FORMAT_PM4 && format != AQL_FORMAT_BARRIER &&
	       format != AQL_FORMAT_MARKER;
}

static void look_at(struct queue *queue, const struct aql_packet *packet)
{
	struct origin *slot = origin_at(queue, queue->scanned), origin = *slot;

	*slot = (struct origin){ };
	if (packet->completion) {
		times_forget(packet->completion);
		copies_note_reuse(packet->completion);
	}
	if (!link_is_up())
		return;

	/* A queue with one producer may be written without reserving. */
	if ((packet->header & AQL_TYPE_MASK) == AQL_DISPATCH)
		decide(queue, packet, origin.tid ? origin : this_thread());
	else if (pending_may_run_kernel(packet) && !atomic_exchange(&saw_odd_packet, true))
		link_report(HOOK_UNSEEN, "vendor packets of format %u",
			    packet->setup & AQL_FORMAT_MASK);
}

uint64_t pending_scan(struct queue *queue)
{
	struct rocr_queue *ring = queue->rocr;
	uint64_t first, end;

	pthread_mutex_lock(&queue->scan_lock);
	first = rocr.queue_load_read_index_scacquire(ring);
	end = MIN(rocr.queue_load_write_index_scacquire(ring), first + ring->size);
	for (queue->scanned = MAX(queue->scanned, first); queue->scanned < end; queue->scanned++) {
		const struct aql_packet *packet = &ring->ring[queue->scanned % ring->size];
		uint16_t header = __atomic_load_n(&packet->header, __ATOMIC_ACQUIRE);

		if ((header & AQL_TYPE_MASK) == AQL_INVALID)
			break;
		look_at(queue, packet);
	}
	end = queue->scanned;
	pthread_mutex_unlock(&queue->scan_lock);
	return end;
}

/*
 * A tool above the hook sees the packets first.  It may add dispatches of its own, which
 * match nothing here, or drop the program's, which are then left behind.
 */
struct pending *pending_take(struct queue *queue, const struct aql_packet *packet, uint64_t index)
{
	struct pending *pending;

	if ((packet->header & AQL_TYPE_MASK) != AQL_DISPATCH)
		return NULL;
	pthread_mutex_lock(&queue->scan_lock);
	while ((pending = STAILQ_FIRST(&queue->decided)) && pending->dispatch.queue_index < index) {
		STAILQ_REMOVE_HEAD(&queue->decided, next);
		free(pending);
	}
	if (pending && pending->dispatch.object == packet->dispatch.object)
		STAILQ_REMOVE_HEAD(&queue->decided, next);
	else
		pending = NULL;
	pthread_mutex_unlock(&queue->scan_lock);

	if (pending && pending->chosen)
		return pending;
	free(pending);
	return NULL;
}
