// SPDX-License-Identifier: GPL-2.0
/*
 * How many of the program's packets the runtime gets at a time.
 *
 * When its doorbell is rung, an intercept queue takes every valid packet from the
 * program's ring.  That can go wrong in two ways.  ROCr 7.2 copies the packets to a buffer
 * of 256 if they lie across the ring's end, and overruns it.  And before ROCm 6, packets
 * that do not fit in the hardware's queue wait until all fit at once, which may be never.
 *
 * So the hook answers the doorbell itself, and passes packets on in doses.  It ends a dose
 * with a stop: a valid packet whose header it makes invalid for the moment.  The program
 * has no say over such a packet any more, so it cannot notice.  Packets for which the
 * hardware has no room stay in the ring, where the queue's feeder thread finds them later.
 * The program therefore waits only when its own ring is full, as it would without the hook.
 */
#include <unistd.h>

#include "queue.h"
#include "runtime.h"

#define MAX_DOSE	256
#define ROOM_POLL_US	500
/* The thread that has reserved the slots after a packet may be waiting for that packet. */
#define MAX_HOLD_NS	50000000

/* Another tool's handler may ring a doorbell, which the runtime then defers. */
static __thread bool feeding;
static atomic_bool saw_bypass;

static void ring(struct queue *queue, uint64_t end)
{
	feeding = true;
	rocr.signal_store_screlease(queue->rocr->doorbell, end - 1);
	feeding = false;
}

static void ring_with_stop(struct queue *queue, uint64_t stop)
{
	uint16_t *header = &queue->rocr->ring[stop % queue->rocr->size].header;
	uint16_t saved = __atomic_exchange_n(header, AQL_INVALID, __ATOMIC_SEQ_CST);

	ring(queue, stop);
	__atomic_store_n(header, saved, __ATOMIC_RELEASE);
}

static bool has_held_too_long(struct queue *queue)
{
	uint64_t now = runtime_now();

	queue->held_since = queue->held_since ?: now;
	return now - queue->held_since > MAX_HOLD_NS;
}

/*
 * Slots that are reserved may become valid at any moment, so they count towards a dose.
 * No more can be reserved while the feeder's lock is held.
 */
static void give_dose(struct queue *queue, uint64_t first, uint64_t valid)
{
	uint64_t reserved = rocr.queue_load_write_index_scacquire(queue->rocr) - first;
	uint64_t most = MIN(rewrite_room(queue), MAX_DOSE);

	if (!most)
		return;
	if (reserved > most && valid > 1)
		ring_with_stop(queue, first + MIN(most, valid - 1));
	else if (reserved <= most || has_held_too_long(queue))
		ring(queue, first + valid);
}

/* Passes on as much as it can.  The caller holds the feeder's lock. */
static void feed(struct queue *queue)
{
	uint64_t first = rocr.queue_load_read_index_scacquire(queue->rocr), end, next;

	while ((end = pending_scan(queue)) > first) {
		give_dose(queue, first, end - first);
		next = rocr.queue_load_read_index_scacquire(queue->rocr);
		if (next == first)
			break;
		first = next;
		queue->held_since = 0;
	}
	queue->backlog = end > first;
}

/* The GPU does not tell the host when it has taken packets, so a backlog is polled. */
void *feed_thread(void *data)
{
	struct queue *queue = data;

	pthread_mutex_lock(&queue->feeder.lock);
	while (!queue->closing) {
		if (!queue->backlog) {
			pthread_cond_wait(&queue->feeder.changed, &queue->feeder.lock);
			continue;
		}
		pthread_mutex_unlock(&queue->feeder.lock);
		usleep(ROOM_POLL_US);
		pthread_mutex_lock(&queue->feeder.lock);
		feed(queue);
	}
	pthread_mutex_unlock(&queue->feeder.lock);
	return NULL;
}

static struct queue *find_queue(const struct rocr_queue *rocr_queue, uint64_t doorbell)
{
	return feeding || link_is_forked() ? NULL : queue_find(rocr_queue, doorbell);
}

/* The runtime rings its own queues' doorbells without the table, and ours are proxies. */
static void check_for_bypass(uint64_t handle)
{
	const struct rocr_signal *signal = (void *)(uintptr_t)handle;

	if (signal && signal->kind <= ROCR_SIGNAL_DOORBELL && signal->queue &&
	    signal->queue->features & ROCR_QUEUE_RUNS_KERNELS &&
	    !atomic_exchange(&saw_bypass, true))
		link_report(HOOK_FAILED,
			    "it uses a queue that was made in a way that the hook does not know; the dispatches there have no rows");
}

/* Returns whether @signal is the doorbell of one of our queues. */
static bool answer(uint64_t signal)
{
	struct queue *queue = find_queue(NULL, signal);

	if (!queue) {
		check_for_bypass(signal);
		return false;
	}
	pthread_mutex_lock(&queue->feeder.lock);
	feed(queue);
	if (queue->backlog)
		pthread_cond_signal(&queue->feeder.changed);
	pthread_mutex_unlock(&queue->feeder.lock);
	return true;
}

static void store_relaxed(uint64_t signal, int64_t value)
{
	if (!answer(signal))
		rocr.signal_store_relaxed(signal, value);
}

static void store_release(uint64_t signal, int64_t value)
{
	if (!answer(signal))
		rocr.signal_store_screlease(signal, value);
}

/* The strongest memory order serves for all four. */
static uint64_t reserve(struct rocr_queue *rocr_queue, uint64_t n)
{
	struct queue *queue = find_queue(rocr_queue, 0);
	uint64_t index;

	if (!queue)
		return rocr.queue_add_write_index_scacq_screl(rocr_queue, n);
	pthread_mutex_lock(&queue->feeder.lock);
	index = rocr.queue_add_write_index_scacq_screl(rocr_queue, n);
	pending_reserve(queue, index, n);
	pthread_mutex_unlock(&queue->feeder.lock);
	return index;
}

void feed_install(void)
{
	runtime_replace(signal_store_relaxed, store_relaxed);
	runtime_replace(signal_store_screlease, store_release);
	runtime_replace(queue_add_write_index_scacq_screl, reserve);
	runtime_replace(queue_add_write_index_scacquire, reserve);
	runtime_replace(queue_add_write_index_relaxed, reserve);
	runtime_replace(queue_add_write_index_screlease, reserve);
}
