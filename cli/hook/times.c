// SPDX-License-Identifier: GPL-2.0
#include <pthread.h>
#include <search.h>

#include "link.h"
#include "runtime.h"
#include "times.h"

struct times {
	uint64_t signal, begin, end;
};

/* The runtime uses the handles of destroyed signals again, so this does not keep growing. */
static void *known;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static int compare(const void *a, const void *b)
{
	const struct times *x = a, *y = b;

	return (x->signal > y->signal) - (x->signal < y->signal);
}

static struct times *find(uint64_t signal)
{
	struct times **slot = tfind(&(struct times){ .signal = signal }, &known, compare);

	return slot ? *slot : NULL;
}

void times_forget(uint64_t signal)
{
	struct times *times;

	pthread_mutex_lock(&lock);
	times = find(signal);
	if (times)
		tdelete(times, &known, compare);
	pthread_mutex_unlock(&lock);
	free(times);
}

/* With no memory for them, the program gets the barrier's times. */
void times_remember(uint64_t signal, uint64_t begin, uint64_t end)
{
	struct times *times = malloc(sizeof(*times)), **slot;

	if (!times)
		return;
	*times = (struct times){ signal, begin, end };
	pthread_mutex_lock(&lock);
	slot = tsearch(times, &known, compare);
	if (slot)
		**slot = *times;
	if (!slot || *slot != times)
		free(times);
	pthread_mutex_unlock(&lock);
}

void times_forget_all(void)
{
	tdestroy(known, free);
	known = NULL;
}

int times_get(uint64_t agent, uint64_t signal, uint64_t *result)
{
	int status = rocr.profiling_get_dispatch_time(agent, signal, result);
	const struct times *times;

	if (status || link_is_forked())
		return status;
	pthread_mutex_lock(&lock);
	times = find(signal);
	if (times) {
		result[0] = times->begin;
		result[1] = times->end;
	}
	pthread_mutex_unlock(&lock);
	return ROCR_OK;
}
