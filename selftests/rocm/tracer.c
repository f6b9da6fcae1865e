// SPDX-License-Identifier: GPL-2.0
/* Another tool that intercepts queues, as AMD's tracers do.  It counts dispatches. */
#include <hsa.h>
#include <stdatomic.h>
#include <stdio.h>

#include "table.h"

typedef void writer(const hsa_kernel_dispatch_packet_t *packets, uint64_t n);

static typeof(hsa_queue_create) *intercept_create;
static hsa_status_t (*intercept_register)(hsa_queue_t *queue, void *handler, void *data);
static atomic_uint dispatches;

static void handle(const hsa_kernel_dispatch_packet_t *packets, uint64_t n, uint64_t index,
		   void *data, writer *write)
{
	for (uint64_t i = 0; i < n; i++)
		dispatches += (packets[i].header & 0xff) == HSA_PACKET_TYPE_KERNEL_DISPATCH;
	write(packets, n);
}

static hsa_status_t create(hsa_agent_t agent, uint32_t size, hsa_queue_type32_t type,
			   void *callback,
			   void *data, uint32_t scratch, uint32_t lds, hsa_queue_t **queue)
{
	return intercept_create(agent, size, type, callback, data, scratch, lds, queue) ?:
	       intercept_register(*queue, handle, NULL);
}

bool OnLoad(struct root *root)
{
	intercept_create = root->ext->slots[EXT_INTERCEPT_CREATE];
	intercept_register = root->ext->slots[EXT_INTERCEPT_REGISTER];
	root->core->slots[CORE_QUEUE_CREATE] = create;
	return true;
}

void OnUnload(void)
{
	printf("the tracer saw %u dispatches\n", atomic_exchange(&dispatches, 0));
}
