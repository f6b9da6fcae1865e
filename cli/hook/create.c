// SPDX-License-Identifier: GPL-2.0
#include <string.h>

#include "census.h"
#include "create.h"
#include "optin.h"
#include "queue.h"
#include "runtime.h"

#define QUEUE_ARGUMENTS	agent, size, type, callback, data, scratch, lds, queue
/* The runtime's default for a queue's scratch memory or LDS. */
#define ANY_SIZE	UINT32_MAX

typedef int maker(ROCR_QUEUE_PARAMETERS);

static bool intercepts;

static bool is_ours(uint64_t agent)
{
	return link_is_up() && runtime_is_gpu(agent);
}

static void opt_in(uint64_t agent, struct rocr_queue *queue)
{
	const char *problem = optin_queue(agent, queue);
	struct hook_dispatch where = { };

	if (problem) {
		link_report(HOOK_FAILED, "cannot opt a queue in to per-wave counters: %s", problem);
		return;
	}
	queue_locate(agent, &where);
	link_ask(NULL, HOOK_QUEUE, &where);
}

static int make_adopted(maker *make, ROCR_QUEUE_PARAMETERS)
{
	int status = make(QUEUE_ARGUMENTS);

	if (status)
		return status;
	status = queue_adopt(agent, *queue, type == ROCR_QUEUE_COOPERATIVE);
	if (status)
		rocr.queue_destroy(*queue);
	return status;
}

static int make_intercepted(ROCR_QUEUE_PARAMETERS)
{
	return make_adopted(rocr.queue_intercept_create, QUEUE_ARGUMENTS);
}

/*
 * A tool beneath the hook that wants the packets too makes an intercept queue, which
 * takes any number of handlers.  If it makes a plain one, that is of no use here.
 */
static int make_shared(ROCR_QUEUE_PARAMETERS)
{
	if (rocr.tool_beneath && !make_adopted(rocr.queue_create, QUEUE_ARGUMENTS))
		return ROCR_OK;
	return make_intercepted(QUEUE_ARGUMENTS);
}

static int create_with(maker *make, ROCR_QUEUE_PARAMETERS)
{
	int status;

	census_expect();
	status = make(QUEUE_ARGUMENTS);
	census_settle(status ? NULL : *queue);
	if (status == ROCR_OK)
		opt_in(agent, *queue);
	return status;
}

static int create_queue(ROCR_QUEUE_PARAMETERS)
{
	if (!queue || !is_ours(agent))
		return rocr.queue_create(QUEUE_ARGUMENTS);
	return create_with(intercepts ? make_shared : rocr.queue_create, QUEUE_ARGUMENTS);
}

/* A tool that was loaded after the hook calls this, in place of hsa_queue_create(). */
static int create_intercept_queue(ROCR_QUEUE_PARAMETERS)
{
	if (!queue || !is_ours(agent))
		return rocr.queue_intercept_create(QUEUE_ARGUMENTS);
	return create_with(intercepts ? make_intercepted : rocr.queue_intercept_create,
			   QUEUE_ARGUMENTS);
}

static int destroy_queue(struct rocr_queue *queue)
{
	int status;

	if (link_is_forked())
		return rocr.queue_destroy(queue);
	status = queue_destroy(queue);
	if (status == ROCR_OK)
		census_remove(queue);
	return status;
}

/* Whether the older functions can make the same queue.  The runtime judges all others. */
static bool is_plain(const struct rocr_queue_request *request)
{
	static const struct rocr_queue_request blank;

	return request->version == ROCR_REQUEST_VERSION && request->engine == ROCR_ENGINE_COMPUTE &&
	       request->bytes >= sizeof(struct aql_packet) && powerof2(request->bytes) &&
	       !request->cu_mask == !request->cu_mask_bits &&
	       !memcmp(request->reserved, blank.reserved, sizeof(blank.reserved)) &&
	       !memcmp(request->zeros, blank.zeros, sizeof(blank.zeros));
}

/*
 * hsa_amd_queue_create() has no intercepting form.  The flags that ask for device memory
 * are dropped, which changes only how fast the GPU fetches packets.
 */
static int create_in_steps(uint64_t agent, struct rocr_queue_request *request)
{
	struct rocr_queue *queue;
	int status = create_queue(agent, request->bytes / sizeof(struct aql_packet), request->type,
				  request->callback, request->data, request->scratch, ANY_SIZE,
				  &queue);

	request->queue = NULL;
	if (status)
		return status;
	if (request->priority != ROCR_PRIORITY_NORMAL)
		status = rocr.queue_set_priority(queue, request->priority);
	if (!status && request->cu_mask)
		status = rocr.queue_cu_set_mask(queue, request->cu_mask_bits, request->cu_mask);

	/* Statuses below the errors only inform, as of a mask that was narrowed. */
	if (status >= ROCR_ERROR) {
		destroy_queue(queue);
		return status;
	}
	request->queue = queue;
	return ROCR_OK;
}

static int pass_on(uint64_t agent, struct rocr_queue_request *request)
{
	int status = rocr.queue_create_many(agent, request, 1);

	census_disown(status ? NULL : request->queue);
	return status;
}

static int create_requested(uint64_t agent, struct rocr_queue_request *request)
{
	int status;

	if (!is_plain(request))
		return pass_on(agent, request);
	if (intercepts)
		return create_in_steps(agent, request);

	census_expect();
	status = pass_on(agent, request);
	census_settle(status ? NULL : request->queue);
	if (status == ROCR_OK)
		opt_in(agent, request->queue);
	return status;
}

/* Requests of another version may have another size, and their queues cannot be found. */
static int create_unknown(uint64_t agent, struct rocr_queue_request *requests, uint32_t n)
{
	int status = rocr.queue_create_many(agent, requests, n);

	if (status == ROCR_OK || n > 1)
		link_report(HOOK_UNSEEN, "requests for queues of version %u", requests->version);
	return status;
}

/* As in the runtime, a failure does not stop the later requests, and the first is returned. */
static int create_many(uint64_t agent, struct rocr_queue_request *requests, uint32_t n)
{
	int first = ROCR_OK;

	if (!requests || !n || !is_ours(agent))
		return rocr.queue_create_many(agent, requests, n);
	if (requests->version != ROCR_REQUEST_VERSION)
		return create_unknown(agent, requests, n);
	for (uint32_t i = 0; i < n; i++) {
		int status = create_requested(agent, &requests[i]);

		first = first ?: status;
	}
	return first;
}

void create_install(enum hook_mode mode)
{
	intercepts = mode == HOOK_MODE_DISPATCHES;
	runtime_replace(queue_create, create_queue);
	runtime_replace(queue_intercept_create, create_intercept_queue);
	runtime_replace(queue_destroy, destroy_queue);
	if (rocr.queue_create_many)
		runtime_replace(queue_create_many, create_many);
	census_start();
}
