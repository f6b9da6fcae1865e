// SPDX-License-Identifier: GPL-2.0
/*
 * A queue's sampler: the thread that gives each chosen dispatch the GPU to itself between
 * two samples.  See queue.h.  With pmcctl gone it does the same, less the samples.
 */
#include <unistd.h>

#include "copies.h"
#include "queue.h"
#include "runtime.h"
#include "times.h"

/* How soon a wait for the GPU notices that its queue is being destroyed. */
#define CLOSING_MS	100
/* A kernel that runs for longer may well be waiting for the chosen one. */
#define DRAIN_NS	5000000000ULL
#define DRAIN_POLL_US	50

static bool await(struct queue *queue, enum queue_signal which, int64_t limit)
{
	while (!runtime_wait_below(queue->signals[which], limit, CLOSING_MS)) {
		if (queue->closing)
			return false;
	}
	return true;
}

static void set(struct queue *queue, enum queue_signal which, int64_t value)
{
	rocr.signal_store_screlease(queue->signals[which], value);
}

/* With the gate shut, waits for what got through it.  Returns how many still run. */
static int64_t drain(struct gpu *gpu, int64_t *started)
{
	uint64_t end = runtime_now() + DRAIN_NS;
	int64_t running;

	for (;;) {
		queue_count_others(gpu, started, &running);
		if (running <= gpu->stuck || runtime_now() > end || !link_is_up())
			break;
		usleep(DRAIN_POLL_US);
	}
	gpu->stuck = running;
	return running;
}

static void run_dispatch(struct queue *queue, struct hook_dispatch *dispatch)
{
	uint64_t times[2] = { };

	set(queue, SIGNAL_RELEASE, 1);
	set(queue, SIGNAL_DONE, 1);
	set(queue, SIGNAL_GO, 0);
	if (!await(queue, SIGNAL_DONE, 1)) {
		dispatch->flags |= HOOK_DISPATCH_ABANDONED;
		return;
	}
	set(queue, SIGNAL_GO, 1);

	rocr.profiling_get_dispatch_time(queue->gpu->agent, queue->signals[SIGNAL_DONE], times);
	dispatch->begin = times[0];
	dispatch->end = times[1];
	dispatch->completed = runtime_now();
}

/*
 * Whether @dispatch was already waiting right behind the last one when that was released.
 * Otherwise the program may have copied memory in between, which the hook does not see.
 */
static bool follows_last(const struct gpu *gpu, const struct hook_dispatch *dispatch,
			 int64_t started)
{
	const struct hook_dispatch *last = &gpu->last;

	return dispatch->queue == last->queue && dispatch->queue_index == last->queue_index + 1 &&
	       dispatch->submitted < last->completed && started == gpu->started &&
	       !(last->flags & (HOOK_DISPATCH_OVERLAPPED | HOOK_DISPATCH_COPIES));
}

static void count_dispatch(struct queue *queue, struct hook_dispatch *dispatch)
{
	struct gpu *gpu = queue->gpu;
	int64_t before, after, running;

	pthread_mutex_lock(&gpu->turn);
	if (!gpu->link)
		gpu->link = link_open();
	rocr.signal_store_screlease(gpu->gate, 1);
	if (drain(gpu, &before))
		dispatch->flags |= HOOK_DISPATCH_OVERLAPPED;
	if (!copies_have_run(gpu->agent) && follows_last(gpu, dispatch, before))
		dispatch->flags |= HOOK_DISPATCH_FOLLOWS;
	link_ask(gpu->link, HOOK_BEGIN, dispatch);

	run_dispatch(queue, dispatch);

	/* One may have been passing the gate as it shut. */
	queue_count_others(gpu, &after, &running);
	if (running || after > before)
		dispatch->flags |= HOOK_DISPATCH_OVERLAPPED;
	if (copies_have_run(gpu->agent))
		dispatch->flags |= HOOK_DISPATCH_COPIES;
	link_ask(gpu->link, HOOK_END, dispatch);
	gpu->last = *dispatch;
	gpu->last.completed = runtime_now();
	gpu->started = after;
	rocr.signal_store_screlease(gpu->gate, 0);
	pthread_mutex_unlock(&gpu->turn);
}

/* NULL once the queue is closing. */
static struct pending *take(struct queue *queue)
{
	struct pending *chosen = NULL;

	pthread_mutex_lock(&queue->sampler.lock);
	while (STAILQ_EMPTY(&queue->waiting) && !queue->closing)
		pthread_cond_wait(&queue->sampler.changed, &queue->sampler.lock);
	if (!queue->closing) {
		chosen = STAILQ_FIRST(&queue->waiting);
		STAILQ_REMOVE_HEAD(&queue->waiting, next);
	}
	pthread_mutex_unlock(&queue->sampler.lock);
	return chosen;
}

void *isolate_thread(void *data)
{
	struct queue *queue = data;
	struct pending *chosen;
	int64_t reached = 0;

	while ((chosen = take(queue))) {
		struct hook_dispatch dispatch = chosen->dispatch;

		free(chosen);
		if (!await(queue, SIGNAL_REACHED, reached--))
			break;
		count_dispatch(queue, &dispatch);
		if (dispatch.flags & HOOK_DISPATCH_ABANDONED)
			break;

		/* Only now can the program know of it, so its row outlives a crash. */
		if (dispatch.signal)
			times_remember(dispatch.signal, dispatch.begin, dispatch.end);
		set(queue, SIGNAL_RELEASE, 0);
	}
	return NULL;
}

void isolate_add(struct queue *queue, struct pending *chosen)
{
	pthread_mutex_lock(&queue->sampler.lock);
	STAILQ_INSERT_TAIL(&queue->waiting, chosen, next);
	pthread_cond_signal(&queue->sampler.changed);
	pthread_mutex_unlock(&queue->sampler.lock);
}
