// SPDX-License-Identifier: GPL-2.0
#include <pthread.h>
#include <search.h>

#include "census.h"
#include "link.h"
#include "runtime.h"

/* ROCr makes at most these for itself on a GPU: utility, copy, sampling and cooperative. */
#define RUNTIME_QUEUES	4

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static unsigned int total;
static void *known;

/* The runtime takes one notifier only, so a later tool's is called from the hook's. */
static rocr_notifier their_notifier;
static void *their_data;
/* The last queue that the notifier heard of from this thread. */
static __thread const struct rocr_queue *announced;

static int compare(const void *a, const void *b)
{
	return (a > b) - (a < b);
}

static void add(int n)
{
	pthread_mutex_lock(&lock);
	total += n;
	link_report_census(total);
	pthread_mutex_unlock(&lock);
}

static void notice_runtime_queue(const struct rocr_queue *queue, uint64_t agent, void *data)
{
	announced = queue;
	add(1);
	if (their_notifier)
		their_notifier(queue, agent, their_data);
}

static int register_theirs(rocr_notifier notifier, void *data)
{
	if (their_notifier)
		return ROCR_ERROR;
	their_data = data;
	their_notifier = notifier;
	return ROCR_OK;
}

static int allow_for_runtime(uint64_t agent, void *data)
{
	if (runtime_is_gpu(agent))
		add(RUNTIME_QUEUES);
	return ROCR_OK;
}

void census_start(void)
{
	if (rocr.runtime_queue_create_register(notice_runtime_queue, NULL) == ROCR_OK)
		runtime_replace(runtime_queue_create_register, register_theirs);
	else
		rocr.iterate_agents(allow_for_runtime, NULL);
	add(0);
}

static void keep(void *queue)
{
}

void census_stop(void)
{
	tdestroy(known, keep);
	known = NULL;
	total = 0;
	their_notifier = NULL;
}

void census_expect(void)
{
	add(1);
}

void census_settle(struct rocr_queue *queue)
{
	if (!queue) {
		add(-1);
		return;
	}
	pthread_mutex_lock(&lock);
	tsearch(queue, &known, compare);
	pthread_mutex_unlock(&lock);
}

void census_disown(const struct rocr_queue *queue)
{
	if (queue && queue == announced)
		add(-1);
	announced = NULL;
}

void census_remove(struct rocr_queue *queue)
{
	bool was_known;

	pthread_mutex_lock(&lock);
	was_known = tdelete(queue, &known, compare);
	pthread_mutex_unlock(&lock);
	if (was_known)
		add(-1);
}
