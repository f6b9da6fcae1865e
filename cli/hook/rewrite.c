// SPDX-License-Identifier: GPL-2.0
/* What the hardware gets in place of the program's packets.  See queue.h. */
#include "optin.h"
#include "queue.h"
#include "runtime.h"

/* The most that one packet becomes, with a progress mark after it. */
#define MAX_EXPANSION	6
#define MARKS_PER_RING	8
/* The runtime keeps a slot for itself, and the read index may lag behind a mark. */
#define SPARE_SLOTS	4

static struct aql_packet barrier(uint16_t flags, uint64_t waits_for, uint64_t completion)
{
	return (struct aql_packet){
		.header = AQL_BARRIER_AND | flags,
		.barrier.waits_for = { waits_for },
		.completion = completion,
	};
}

static struct aql_packet *put_chosen(const struct queue *queue, const struct aql_packet *packet,
				     struct aql_packet *out)
{
	*out++ = barrier(AQL_AFTER_EARLIER, 0, queue->signals[SIGNAL_REACHED]);
	*out++ = barrier(0, queue->signals[SIGNAL_GO], 0);
	*out++ = optin_packet(queue->gpu->optin);
	*out = *packet;
	out++->completion = queue->signals[SIGNAL_DONE];
	*out++ = barrier(AQL_AFTER_EARLIER, queue->signals[SIGNAL_RELEASE], packet->completion);
	return out;
}

static struct aql_packet *put_other(const struct queue *queue, const struct aql_packet *packet,
				    struct aql_packet *out)
{
	*out++ = barrier(0, queue->gpu->gate, queue->signals[SIGNAL_STARTED]);
	*out = *packet;
	/* A packet has room for one signal, and the program's stays. */
	if (packet->completion || (packet->header & AQL_TYPE_MASK) != AQL_DISPATCH)
		*++out = barrier(AQL_AFTER_EARLIER, 0, 0);
	out++->completion = queue->signals[SIGNAL_FINISHED];
	return out;
}

/* The hardware's queue is hidden, so marks this far apart tell how far the GPU has come. */
static uint64_t mark_distance(const struct queue *queue)
{
	return MAX(queue->rocr->size / MARKS_PER_RING, MAX_EXPANSION + 1);
}

uint64_t rewrite_room(const struct queue *queue)
{
	uint64_t passed = -rocr.signal_load_scacquire(queue->signals[SIGNAL_PROGRESS]);
	uint64_t used = queue->written - passed * mark_distance(queue) + SPARE_SLOTS;

	return used < queue->rocr->size ? (queue->rocr->size - used) / MAX_EXPANSION : 0;
}

static struct aql_packet *put_packet(struct queue *queue, const struct aql_packet *packet,
				     uint64_t index, struct aql_packet *out)
{
	struct pending *chosen = pending_take(queue, packet, index);
	struct aql_packet *first = out;

	if (chosen) {
		/* A tool above the hook may have put a signal of its own there. */
		chosen->dispatch.signal = packet->completion;
		isolate_add(queue, chosen);
		out = put_chosen(queue, packet, out);
	} else if (pending_may_run_kernel(packet) && link_is_up()) {
		out = put_other(queue, packet, out);
	} else {
		*out++ = *packet;
	}

	if (queue->written + (out - first) >= (queue->marks + 1) * mark_distance(queue)) {
		queue->marks++;
		*out++ = barrier(0, 0, queue->signals[SIGNAL_PROGRESS]);
	}
	queue->written += out - first;
	return out;
}

void rewrite_packets(const struct aql_packet *packets, uint64_t n, uint64_t index, void *data,
		     rocr_writer write)
{
	struct aql_packet few[MAX_EXPANSION], *first, *out;
	struct queue *queue = data;

	/* They are still in the ring, and may have come without the hook's doorbell. */
	pending_scan(queue);

	/* Before ROCm 6, write() can be called only once. */
	first = n == 1 ? few : calloc(n, sizeof(few));
	if (!first) {
		link_report(HOOK_FAILED, "no memory to count %zu packets", (size_t)n);
		write(packets, n);
		return;
	}

	out = first;
	for (uint64_t i = 0; i < n; i++)
		out = put_packet(queue, &packets[i], index, out);
	write(first, out - first);

	if (first != few)
		free(first);
}
