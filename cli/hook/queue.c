// SPDX-License-Identifier: GPL-2.0
#include <signal.h>

#include "optin.h"
#include "queue.h"
#include "runtime.h"

/* Covers the three below.  Never held across a wait. */
static pthread_rwlock_t lock = PTHREAD_RWLOCK_INITIALIZER;
static SLIST_HEAD(, gpu) gpus;
static LIST_HEAD(, queue) queues;
static uint32_t next_number;

void queue_locate(uint64_t agent, struct hook_dispatch *dispatch)
{
	rocr.agent_get_info(agent, ROCR_AGENT_DOMAIN, &dispatch->domain);
	rocr.agent_get_info(agent, ROCR_AGENT_LOCATION, &dispatch->location);
}

static struct gpu *find_gpu(uint64_t agent)
{
	struct gpu *gpu;

	SLIST_FOREACH(gpu, &gpus, next) {
		if (gpu->agent == agent)
			return gpu;
	}

	gpu = calloc(1, sizeof(*gpu));
	if (!gpu)
		return NULL;
	gpu->optin = optin_allocate(agent);
	if (!gpu->optin || rocr.signal_create(0, 1, &agent, &gpu->gate)) {
		if (gpu->optin)
			rocr.memory_pool_free(gpu->optin);
		free(gpu);
		return NULL;
	}
	gpu->agent = agent;
	pthread_mutex_init(&gpu->turn, NULL);
	SLIST_INSERT_HEAD(&gpus, gpu, next);
	return gpu;
}

static bool start_worker(struct queue *queue, struct worker *worker, void *(*work)(void *))
{
	sigset_t all, old;

	pthread_mutex_init(&worker->lock, NULL);
	pthread_cond_init(&worker->changed, NULL);

	/* The program's signals are for its own threads. */
	sigfillset(&all);
	pthread_sigmask(SIG_SETMASK, &all, &old);
	worker->running = !pthread_create(&worker->thread, NULL, work, queue);
	pthread_sigmask(SIG_SETMASK, &old, NULL);
	if (worker->running)
		pthread_setname_np(worker->thread, "pmcctl-hook");
	return worker->running;
}

static void stop_worker(struct worker *worker)
{
	if (!worker->running)
		return;
	pthread_mutex_lock(&worker->lock);
	pthread_cond_signal(&worker->changed);
	pthread_mutex_unlock(&worker->lock);
	pthread_join(worker->thread, NULL);
}

static void stop_workers(struct queue *queue)
{
	queue->closing = true;
	stop_worker(&queue->feeder);
	stop_worker(&queue->sampler);
}

static void free_list(struct pending_list *list)
{
	struct pending *pending;

	while ((pending = STAILQ_FIRST(list))) {
		STAILQ_REMOVE_HEAD(list, next);
		free(pending);
	}
}

static void free_memory(struct queue *queue)
{
	free_list(&queue->decided);
	free_list(&queue->waiting);
	free(queue->origins);
	free(queue);
}

static void free_queue(struct queue *queue)
{
	for (unsigned int i = 0; i < SIGNAL_COUNT; i++) {
		if (queue->signals[i])
			rocr.signal_destroy(queue->signals[i]);
	}
	free_memory(queue);
}

static bool equip(struct queue *queue, uint64_t agent)
{
	pthread_mutex_init(&queue->scan_lock, NULL);
	STAILQ_INIT(&queue->decided);
	STAILQ_INIT(&queue->waiting);
	queue_locate(agent, &queue->identity);
	queue->origins = calloc(2 * (size_t)queue->rocr->size, sizeof(*queue->origins));

	pthread_rwlock_wrlock(&lock);
	queue->gpu = find_gpu(agent);
	pthread_rwlock_unlock(&lock);

	/* A signal that names the GPU as its only consumer raises no interrupt. */
	for (unsigned int i = 0; i < SIGNAL_COUNT; i++) {
		if (rocr.signal_create(i == SIGNAL_GO, i >= SIGNAL_GO, i >= SIGNAL_GO ? &agent : NULL,
				       &queue->signals[i]))
			return false;
	}
	return queue->origins && queue->gpu && start_worker(queue, &queue->feeder, feed_thread) &&
	       start_worker(queue, &queue->sampler, isolate_thread);
}

int queue_adopt(uint64_t agent, struct rocr_queue *rocr_queue, bool borrowed)
{
	struct queue *queue = calloc(1, sizeof(*queue));
	int status = ROCR_OUT_OF_RESOURCES;

	if (!queue)
		return status;
	queue->rocr = rocr_queue;
	queue->borrowed = borrowed;
	if (equip(queue, agent))
		status = rocr.queue_intercept_register(rocr_queue, rewrite_packets, queue);
	if (status) {
		stop_workers(queue);
		free_queue(queue);
		return status;
	}
	rocr.profiling_set_profiler_enabled(rocr_queue, 1);

	pthread_rwlock_wrlock(&lock);
	queue->identity.queue = next_number++;
	LIST_INSERT_HEAD(&queues, queue, next);
	pthread_rwlock_unlock(&lock);
	return ROCR_OK;
}

struct queue *queue_find(const struct rocr_queue *rocr_queue, uint64_t doorbell)
{
	struct queue *queue;

	pthread_rwlock_rdlock(&lock);
	LIST_FOREACH(queue, &queues, next) {
		if (queue->rocr == rocr_queue || queue->rocr->doorbell == doorbell)
			break;
	}
	pthread_rwlock_unlock(&lock);
	return queue;
}

int queue_destroy(struct rocr_queue *rocr_queue)
{
	struct queue *queue = queue_find(rocr_queue, 0);
	int status;

	if (!queue)
		return rocr.queue_destroy(rocr_queue);
	/*
	 * A GPU has one cooperative queue, which the runtime lends out.  Its proxy
	 * would delete it, so the proxy stays until the runtime shuts down.
	 */
	if (queue->borrowed)
		return ROCR_OK;

	pthread_rwlock_wrlock(&lock);
	LIST_REMOVE(queue, next);
	pthread_rwlock_unlock(&lock);

	stop_workers(queue);
	/* The hardware may be watching the signals until this returns. */
	status = rocr.queue_destroy(rocr_queue);
	free_queue(queue);
	return status;
}

/* Begin and end times need it on. */
int queue_set_profiling(struct rocr_queue *rocr_queue, int on)
{
	return rocr.profiling_set_profiler_enabled(rocr_queue, 1);
}

void queue_count_others(const struct gpu *gpu, int64_t *started, int64_t *running)
{
	struct queue *queue;

	*started = *running = 0;
	pthread_rwlock_rdlock(&lock);
	LIST_FOREACH(queue, &queues, next) {
		int64_t n_finished, n_started;

		if (queue->gpu != gpu)
			continue;
		/* In this order, a race can only make it seem that more are running. */
		n_finished = -rocr.signal_load_scacquire(queue->signals[SIGNAL_FINISHED]);
		n_started = -rocr.signal_load_scacquire(queue->signals[SIGNAL_STARTED]);
		*started += n_started;
		*running += n_started - n_finished;
	}
	pthread_rwlock_unlock(&lock);
}

/* No other thread of the program may be using the runtime now. */
void queue_stop_all(void)
{
	/* Queues that the program left may still use their signals, so those stay too. */
	bool idle = LIST_EMPTY(&queues);
	struct queue *queue;
	struct gpu *gpu;

	LIST_FOREACH(queue, &queues, next)
		queue->closing = true;
	LIST_FOREACH(queue, &queues, next)
		stop_workers(queue);

	while ((queue = LIST_FIRST(&queues))) {
		LIST_REMOVE(queue, next);
		free_memory(queue);
	}
	while ((gpu = SLIST_FIRST(&gpus))) {
		SLIST_REMOVE_HEAD(&gpus, next);
		if (idle) {
			rocr.signal_destroy(gpu->gate);
			rocr.memory_pool_free(gpu->optin);
		}
		free(gpu);
	}
}
