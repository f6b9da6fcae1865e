// SPDX-License-Identifier: GPL-2.0
#include <string.h>

#include "copies.h"
#include "queue.h"
#include "runtime.h"

#define COPY_ARGUMENTS	to, to_agent, from, from_agent, size, n, waits_for, done

struct copy {
	struct copy *next;
	uint64_t done;
	int64_t until;			/* the value of that signal once the copy has ended */
	uint32_t n;
	uint64_t waits_for[];		/* 0 for one that it no longer waits for */
};

/* A GPU that has been given copies. */
struct copier {
	struct copier *next;
	uint64_t agent;
	struct hook_dispatch where;
	struct copy *copies;		/* that are not known to have ended */
	bool ended;			/* one has, since copies_have_run() */
};

/* Covers all of that, and keeps the program from destroying a signal while it is read. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct copier *_Atomic copiers;
static bool no_sdma, no_peer_sdma;

/* What the program has just done with a signal. */
struct news {
	uint64_t signal;		/* or 0 */
	bool reused;			/* or else destroyed */
};

/* A signal that several packets or copies share starts above 1.  One at 1 has only its new user. */
static bool has_reached(uint64_t signal, int64_t until, struct news news)
{
	int64_t value = rocr.signal_load_scacquire(signal);

	return value <= until || (signal == news.signal && (!news.reused || value == 1));
}

/* Drops the copies that have ended.  Returns whether any that is left has nothing to wait for. */
static bool settle(struct copier *copier, struct news news)
{
	bool had_any = copier->copies, running = false;

	for (struct copy **link = &copier->copies, *copy; (copy = *link);) {
		bool waits = false;

		if (has_reached(copy->done, copy->until, news)) {
			*link = copy->next;
			free(copy);
			copier->ended = true;
			continue;
		}
		for_each(signal, copy->waits_for, copy->n) {
			if (*signal && has_reached(*signal, 0, news))
				*signal = 0;
			waits |= *signal != 0;
		}
		running |= !waits;
		link = &copy->next;
	}
	if (had_any && !copier->copies)
		link_ask(NULL, HOOK_CHORE_END, &copier->where);
	return running;
}

static void settle_all(struct news news)
{
	if (!copiers || link_is_forked())
		return;
	pthread_mutex_lock(&lock);
	for (struct copier *copier = copiers; copier; copier = copier->next)
		settle(copier, news);
	pthread_mutex_unlock(&lock);
}

void copies_note_reuse(uint64_t signal)
{
	settle_all((struct news){ signal, .reused = true });
}

static struct copier *find_copier(uint64_t agent)
{
	struct copier *copier = copiers;

	while (copier && copier->agent != agent)
		copier = copier->next;
	return copier;
}

bool copies_have_run(uint64_t agent)
{
	struct copier *copier;
	bool ran = false;

	pthread_mutex_lock(&lock);
	copier = find_copier(agent);
	if (copier) {
		ran = settle(copier, (struct news){ }) || copier->ended;
		copier->ended = false;
	}
	pthread_mutex_unlock(&lock);
	return ran;
}

static struct copier *add_copier(uint64_t agent)
{
	struct copier *copier = malloc(sizeof(*copier));

	if (copier) {
		*copier = (struct copier){ copiers, agent, .where.flags = HOOK_DISPATCH_COPIES };
		queue_locate(agent, &copier->where);
		copiers = copier;
	}
	return copier;
}

static void add_copy(uint64_t agent, uint32_t n, const uint64_t *waits_for, uint64_t done)
{
	struct copy *copy = malloc(sizeof(*copy) + n * sizeof(*waits_for));
	int64_t until = MIN(rocr.signal_load_scacquire(done) - 1, 0);
	struct copier *copier;

	pthread_mutex_lock(&lock);
	copier = find_copier(agent) ?: add_copier(agent);
	if (copier && copy) {
		if (!copier->copies)
			link_ask(NULL, HOOK_CHORE_BEGIN, &copier->where);
		*copy = (struct copy){ copier->copies, done, until, n };
		for (uint32_t i = 0; i < n; i++)
			copy->waits_for[i] = waits_for[i];
		copier->copies = copy;
	} else {
		link_report(HOOK_FAILED, "no memory to follow a copy");
		free(copy);
	}
	pthread_mutex_unlock(&lock);
}

/*
 * Before the runtime gets it, since it may start at once.  A copy takes a kernel if it stays
 * within one GPU, or if SDMA is switched off (GetBlitObject() and InitDma() in ROCr).
 */
static void follow(ROCR_COPY_PARAMETERS)
{
	bool to_gpu, from_gpu;

	if (!size || !done || (n && !waits_for) || !link_is_up())
		return;
	to_gpu = runtime_is_gpu(to_agent);
	from_gpu = runtime_is_gpu(from_agent);
	if (!no_sdma && !(to_gpu && from_gpu && (to_agent == from_agent || no_peer_sdma)))
		return;

	copies_note_reuse(done);
	if (from_gpu)
		add_copy(from_agent, n, waits_for, done);
	if (to_gpu && to_agent != from_agent)
		add_copy(to_agent, n, waits_for, done);
}

static int unless_refused(uint64_t done, int status)
{
	if (status)
		copies_note_reuse(done);
	return status;
}

static int copy_async(ROCR_COPY_PARAMETERS)
{
	follow(COPY_ARGUMENTS);
	return unless_refused(done, rocr.memory_async_copy(COPY_ARGUMENTS));
}

static int copy_on_engine(ROCR_ENGINE_COPY_PARAMETERS)
{
	if (!force_sdma || no_sdma || to_agent != from_agent)
		follow(COPY_ARGUMENTS);
	return unless_refused(done, rocr.copy_on_engine(COPY_ARGUMENTS, engine, force_sdma));
}

static int destroy_signal(uint64_t signal)
{
	settle_all((struct news){ signal, .reused = false });
	return rocr.signal_destroy(signal);
}

static bool is_off(const char *variable)
{
	return !strcmp(getenv(variable) ?: "", "0");
}

void copies_install(void)
{
	no_sdma = is_off("HSA_ENABLE_SDMA");
	no_peer_sdma = is_off("HSA_ENABLE_PEER_SDMA");
	runtime_replace(memory_async_copy, copy_async);
	runtime_replace(signal_destroy, destroy_signal);
	if (rocr.copy_on_engine)
		runtime_replace(copy_on_engine, copy_on_engine);
}

void copies_forget_all(void)
{
	for (struct copier *copier; (copier = copiers); free(copier)) {
		copiers = copier->next;
		for (struct copy *copy; (copy = copier->copies); free(copy))
			copier->copies = copy->next;
	}
}
