/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The ways to make a queue that came after ROCm 7.2, as AMD's hsa_ext_amd.h declares them.
 * This is written apart from the hook's own header, so that the two check each other.
 */
#ifndef ROCM10_H
#define ROCM10_H

#include <hsa.h>
#include <hsa_ext_amd.h>

enum { ENGINE_COMPUTE, ENGINE_SDMA };
enum { DESCRIPTOR_VERSION = 1, RING_IN_DEVICE_MEMORY = 1 };

typedef void queue_callback(hsa_status_t status, hsa_queue_t *source, void *data);

struct queue_descriptor {
	uint16_t version;
	uint16_t flags;
	uint8_t engine_type;
	uint8_t reserved_header[3];
	uint32_t queue_size_bytes;
	hsa_amd_queue_priority_t priority;
	queue_callback *callback;
	void *callback_data;
	hsa_queue_t *queue;
	union {
		struct {
			const uint32_t *cu_mask;
			hsa_queue_type32_t type;
			uint32_t private_segment_size;
			uint32_t cu_mask_count;
			uint32_t reserved[3];
		} compute;
		uint8_t bytes[32];
	} engine;
	uint32_t traffic_class;
	uint8_t reserved[20];
};

_Static_assert(sizeof(struct queue_descriptor) == 96, "a descriptor of version 1 has 96 bytes");

hsa_status_t hsa_amd_queue_create(hsa_agent_t agent, struct queue_descriptor *descriptors,
				  uint32_t n);
hsa_status_t hsa_amd_counted_queue_acquire(hsa_agent_t agent, hsa_queue_type_t type,
					   hsa_amd_queue_priority_t priority,
					   queue_callback *callback, void *data, uint64_t flags,
					   hsa_queue_t **queue);

#endif /* ROCM10_H */
