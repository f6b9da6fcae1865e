/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The program's queues.  On its way to the hardware, a chosen dispatch becomes
 *
 *	barrier		after all before it; completes "reached"
 *	barrier		waits for "go"
 *	commands	opt the queue in again, since KFD's profiler ioctl can opt it out
 *	dispatch	completes "done"
 *	barrier		waits for "release"; completes the program's own signal
 *
 * and the queue's thread samples the counters before go and before release.  The
 * thread that submits never waits for the GPU, so work that depends on something
 * which that thread does later still runs.  Any other dispatch becomes
 *
 *	barrier		waits for the GPU's "gate"; completes "started"
 *	dispatch	completes "finished"
 *
 * The gate is open unless a chosen dispatch has the GPU, so these do not wait for
 * each other.  A packet completes a signal by taking 1 from it, and waits for 0.
 *
 * The host never changes a signal of the program's, which may lie in device memory.
 *
 * feed.c takes packets from the program's ring, pending.c decides about each dispatch,
 * rewrite.c makes the packets above, and isolate.c is the thread that samples.
 */
#ifndef PMCCTL_HOOK_QUEUE_H
#define PMCCTL_HOOK_QUEUE_H

#include <pthread.h>
#include <stdatomic.h>
#include <sys/queue.h>

#include "hsa.h"
#include "link.h"

enum queue_signal {
	SIGNAL_REACHED,
	SIGNAL_DONE,
	/* The host never sleeps on these, so they need no interrupt. */
	SIGNAL_GO,
	SIGNAL_RELEASE,
	SIGNAL_STARTED,
	SIGNAL_FINISHED,
	SIGNAL_PROGRESS,
	SIGNAL_COUNT
};

/* A dispatch that has been submitted. */
struct pending {
	STAILQ_ENTRY(pending) next;
	bool chosen;
	struct hook_dispatch dispatch;
};

STAILQ_HEAD(pending_list, pending);

/* The thread that reserved a slot of the program's ring. */
struct origin {
	uint32_t tid : 31, inside_region : 1;
};

struct gpu {
	SLIST_ENTRY(gpu) next;
	uint64_t agent;
	uint64_t gate;
	void *optin;			/* from optin_allocate() */

	pthread_mutex_t turn;		/* held while a dispatch is counted; covers the rest */
	struct link *link;
	int64_t stuck;			/* dispatches that a wait for them did not see end */
	struct hook_dispatch last;	/* that was counted; "completed" is when its turn ended */
	int64_t started;		/* how many others had started by then */
};

/* A thread that sleeps until its queue has work for it, or is closing. */
struct worker {
	pthread_t thread;
	bool running;
	pthread_mutex_t lock;
	pthread_cond_t changed;
};

struct queue {
	LIST_ENTRY(queue) next;
	struct rocr_queue *rocr;
	struct gpu *gpu;
	bool borrowed;			/* it is the GPU's cooperative queue */
	struct hook_dispatch identity;	/* what all its dispatches share */
	uint64_t signals[SIGNAL_COUNT];
	atomic_bool closing;

	/* Its lock is held while packets go to the runtime, and comes before the runtime's. */
	struct worker feeder;
	bool backlog;			/* packets are waiting in the program's ring */
	uint64_t held_since;		/* when one was first held back as a stop, or 0 */
	struct origin *origins;		/* for two rings' worth of indices */

	/* This comes after the runtime's lock of the queue. */
	pthread_mutex_t scan_lock;
	uint64_t scanned;		/* the index of the first packet not yet looked at */
	struct pending_list decided;	/* dispatches that are still in the program's ring */

	/* These change under the runtime's lock of the queue. */
	_Atomic uint64_t written;	/* packets that have gone to the hardware's queue */
	uint64_t marks;			/* those of them that complete "progress" */

	struct worker sampler;
	struct pending_list waiting;	/* chosen dispatches, under the sampler's lock */
};

/* Sets the GPU's address in @dispatch. */
void queue_locate(uint64_t agent, struct hook_dispatch *dispatch);

/* Starts to handle the packets of a new queue.  Fails if it is no intercept queue. */
int queue_adopt(uint64_t agent, struct rocr_queue *rocr_queue, bool borrowed);
/* The adopted queue that is @rocr_queue or has @doorbell, or NULL. */
struct queue *queue_find(const struct rocr_queue *rocr_queue, uint64_t doorbell);

/* These take the places of the runtime's functions. */
int queue_destroy(struct rocr_queue *rocr_queue);
int queue_set_profiling(struct rocr_queue *rocr_queue, int on);

/* The runtime is shutting down. */
void queue_stop_all(void);

/* How many dispatches that were not chosen have started on @gpu, and how many still run. */
void queue_count_others(const struct gpu *gpu, int64_t *started, int64_t *running);

/* feed.c: takes the places of the functions that reserve slots and ring doorbells. */
void feed_install(void);
void *feed_thread(void *queue);

/* pending.c: decides about the packets that have become valid.  Returns queue->scanned. */
uint64_t pending_scan(struct queue *queue);
/* Records the calling thread as the origin of the @n slots from @index. */
void pending_reserve(struct queue *queue, uint64_t index, uint64_t n);
/* If @packet, which lies at @index or later, is a chosen dispatch, that; or else NULL. */
struct pending *pending_take(struct queue *queue, const struct aql_packet *packet, uint64_t index);
/* Whether @packet is a dispatch, or of a kind that the hook does not know. */
bool pending_may_run_kernel(const struct aql_packet *packet);

/* rewrite.c: the rocr_handler of a struct queue. */
void rewrite_packets(const struct aql_packet *packets, uint64_t n, uint64_t index, void *data,
		     rocr_writer write);
/* How many more of the program's packets are sure to fit in the hardware's queue. */
uint64_t rewrite_room(const struct queue *queue);

/* isolate.c: the sampler. */
void *isolate_thread(void *queue);
void isolate_add(struct queue *queue, struct pending *chosen);

#endif /* PMCCTL_HOOK_QUEUE_H */
