// SPDX-License-Identifier: GPL-2.0
/*
 * Loaded before the hook, makes ROCr 7.2 look like ROCm 10: its table grows, and it has
 * two more ways to make a queue.  Like the real ones, they bypass hsa_queue_create()'s slot.
 * For compute queues, hsa_amd_queue_create() behaves as in ROCr's hsa_ext_amd.cpp, except
 * that it ignores the flags.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "rocm10.h"
#include "table.h"

static struct table *ext;
static typeof(hsa_queue_create) *create;
static typeof(hsa_queue_destroy) *destroy;
static typeof(hsa_amd_queue_cu_set_mask) *set_mask;
static typeof(hsa_amd_queue_set_priority) *set_priority;

typedef void notifier(const hsa_queue_t *queue, hsa_agent_t agent, void *data);

static hsa_status_t (*register_notifier)(notifier *notify, void *data);
static notifier *announce;
static void *announce_data;

static hsa_status_t keep_notifier(notifier *notify, void *data)
{
	hsa_status_t status = register_notifier(notify, data);

	if (!status) {
		announce = notify;
		announce_data = data;
	}
	return status;
}

/* A test sees from these lines that a queue got what was asked for. */
static hsa_status_t report_mask(const hsa_queue_t *queue, uint32_t bits, const uint32_t *mask)
{
	printf("mask %#x of %u bits\n", *mask, bits);
	return set_mask(queue, bits, mask);
}

static hsa_status_t report_priority(hsa_queue_t *queue, hsa_amd_queue_priority_t priority)
{
	printf("priority %d\n", priority);
	return set_priority(queue, priority);
}

static bool is_zero(const void *bytes, size_t size)
{
	static const struct queue_descriptor blank;

	return !memcmp(bytes, &blank, size);
}

static bool is_valid(const struct queue_descriptor *d)
{
	const typeof(d->engine.compute) *compute = &d->engine.compute;

	return d->version == DESCRIPTOR_VERSION && d->engine_type == ENGINE_COMPUTE &&
	       d->queue_size_bytes >= 64 && !(d->queue_size_bytes & (d->queue_size_bytes - 1)) &&
	       d->priority <= HSA_AMD_QUEUE_PRIORITY_HIGH && !d->traffic_class &&
	       compute->type <= HSA_QUEUE_TYPE_COOPERATIVE &&
	       !compute->cu_mask == !compute->cu_mask_count && compute->cu_mask_count % 32 == 0 &&
	       is_zero(d->reserved_header, sizeof(d->reserved_header)) &&
	       is_zero(compute->reserved, sizeof(compute->reserved)) &&
	       is_zero(d->reserved, sizeof(d->reserved));
}

static hsa_status_t create_one(hsa_agent_t agent, struct queue_descriptor *d)
{
	hsa_status_t status;
	hsa_queue_t *queue;

	d->queue = NULL;
	if (!is_valid(d))
		return HSA_STATUS_ERROR_INVALID_ARGUMENT;

	status = create(agent, d->queue_size_bytes / 64, d->engine.compute.type, d->callback,
			d->callback_data, d->engine.compute.private_segment_size, UINT32_MAX,
			&queue);
	if (status)
		return status;
	if (d->priority != HSA_AMD_QUEUE_PRIORITY_NORMAL)
		status = report_priority(queue, d->priority);
	if (!status && d->engine.compute.cu_mask)
		status = report_mask(queue, d->engine.compute.cu_mask_count,
				     d->engine.compute.cu_mask);
	if (status) {
		destroy(queue);
		return status;
	}

	/* Unlike hsa_queue_create(), it tells the notifier that is meant for ROCr's own queues. */
	if (announce)
		announce(queue, agent, announce_data);
	d->queue = queue;
	return HSA_STATUS_SUCCESS;
}

static hsa_status_t create_each(hsa_agent_t agent, struct queue_descriptor *descriptors, uint32_t n)
{
	hsa_status_t first = HSA_STATUS_SUCCESS;

	for (uint32_t i = 0; i < n; i++) {
		hsa_status_t status = create_one(agent, &descriptors[i]);

		first = first ?: status;
	}
	return first;
}

hsa_status_t hsa_amd_queue_create(hsa_agent_t agent, struct queue_descriptor *descriptors,
				  uint32_t n)
{
	typeof(create_each) *through_table = ext->slots[EXT_QUEUE_CREATE];

	return through_table(agent, descriptors, n);
}

hsa_status_t hsa_amd_counted_queue_acquire(hsa_agent_t agent, hsa_queue_type_t type,
					   hsa_amd_queue_priority_t priority,
					   queue_callback *callback, void *data, uint64_t flags,
					   hsa_queue_t **queue)
{
	return create(agent, 1024, type, callback, data, UINT32_MAX, UINT32_MAX, queue);
}

bool OnLoad(struct root *root)
{
	size_t bytes = sizeof(*ext) + EXT_SLOTS * sizeof(void *);

	if (root->ext->bytes > bytes)
		bytes = root->ext->bytes;
	ext = memcpy(calloc(1, bytes), root->ext, root->ext->bytes);
	ext->bytes = bytes;
	root->ext = ext;

	create = root->core->slots[CORE_QUEUE_CREATE];
	destroy = root->core->slots[CORE_QUEUE_DESTROY];
	register_notifier = ext->slots[EXT_RUNTIME_QUEUE_REGISTER];
	set_mask = ext->slots[EXT_CU_SET_MASK];
	set_priority = ext->slots[EXT_SET_PRIORITY];
	ext->slots[EXT_CU_SET_MASK] = report_mask;
	ext->slots[EXT_SET_PRIORITY] = report_priority;
	ext->slots[EXT_RUNTIME_QUEUE_REGISTER] = keep_notifier;
	ext->slots[EXT_QUEUE_CREATE] = create_each;
	return true;
}
