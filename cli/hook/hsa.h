/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The part of ROCr's binary interface that the hook uses, so that it builds with no
 * ROCm installed and loads into any release.  selftests/rocm/abi.cpp compares all
 * of it with ROCm's own headers.
 */
#ifndef PMCCTL_HOOK_HSA_H
#define PMCCTL_HOOK_HSA_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Agents, signals, pools, executables and symbols are all a uint64_t handle. */

enum {
	ROCR_OK				= 0,
	ROCR_INFO_BREAK			= 1,
	ROCR_ERROR			= 0x1000,
	ROCR_OUT_OF_RESOURCES		= 0x1008,
	ROCR_EXTENSION_LOADER		= 0x201,
	ROCR_AGENT_DEVICE		= 17,
	ROCR_AGENT_LOCATION		= 0xa006,
	ROCR_AGENT_DOMAIN		= 0xa00f,
	ROCR_DEVICE_CPU			= 0,
	ROCR_DEVICE_GPU			= 1,
	ROCR_QUEUE_COOPERATIVE		= 2,
	ROCR_QUEUE_RUNS_KERNELS		= 1,
	ROCR_PRIORITY_NORMAL		= 1,
	ROCR_SIGNAL_DOORBELL		= -1,
	ROCR_CONDITION_LT		= 2,
	ROCR_WAIT_BLOCKED		= 0,
	ROCR_POOL_SEGMENT		= 0,
	ROCR_POOL_FLAGS			= 1,
	ROCR_SEGMENT_GLOBAL		= 0,
	ROCR_POOL_KERNARG		= 1,
	ROCR_ALLOCATE_EXECUTABLE	= 4,
	ROCR_SYMBOL_TYPE		= 0,
	ROCR_SYMBOL_NAME_LENGTH		= 1,
	ROCR_SYMBOL_NAME		= 2,
	ROCR_SYMBOL_AGENT		= 20,
	ROCR_SYMBOL_OBJECT		= 22,
	ROCR_KIND_KERNEL		= 1,
};

enum {
	AQL_VENDOR		= 0,
	AQL_INVALID		= 1,
	AQL_DISPATCH		= 2,
	AQL_BARRIER_AND		= 3,
	AQL_TYPE_MASK		= 0xff,
	AQL_AFTER_EARLIER	= 1 << 8,	/* the barrier bit */
};

/* The vendor's packets that are known to run no kernel. */
enum {
	AQL_FORMAT_PM4		= 1,
	AQL_FORMAT_BARRIER	= 2,
	AQL_FORMAT_MARKER	= 0xfe,
	AQL_FORMAT_MASK		= 0xff,
};

struct aql_packet {
	uint16_t header;
	uint16_t setup;		/* holds the format of a vendor's packet */
	union {
		struct {
			uint16_t workgroup[3];
			uint16_t reserved;
			uint32_t grid[3];
			uint32_t scratch;
			uint32_t lds;
			uint64_t object;
		} __attribute__((packed)) dispatch;
		struct {
			uint32_t reserved;
			uint64_t waits_for[5];
		} __attribute__((packed)) barrier;
		uint32_t words[13];
	};
	uint64_t completion;
};

struct rocr_queue {
	uint32_t type, features;
	struct aql_packet *ring;
	uint64_t doorbell;
	uint32_t size;
};

/* What a signal's handle points to. */
struct rocr_signal {
	int64_t kind, value;
	uint64_t mailbox, event;
	uint64_t start_ticks, end_ticks;
	const struct rocr_queue *queue;		/* of a hardware doorbell */
};

/*
 * An argument of hsa_amd_queue_create(), which is new in ROCm 10.  No release that the
 * tests can get has it, so this follows hsa_ext_amd.h and hsa_api_trace.h in rocm-systems.
 */
#define ROCR_QUEUE_CREATE_SLOT		86
#define ROCR_REQUEST_VERSION		1
#define ROCR_ENGINE_COMPUTE		0

struct rocr_queue_request {
	uint16_t version;
	uint16_t flags;			/* what should lie in device memory */
	uint8_t engine;
	uint8_t reserved[3];
	uint32_t bytes;			/* of the ring */
	uint32_t priority;
	void *callback, *data;
	struct rocr_queue *queue;	/* the result, or NULL */
	/* For the compute engine. */
	const uint32_t *cu_mask;
	uint32_t type, scratch, cu_mask_bits;
	uint32_t zeros[9];
};

/* What a dispatch's kernel object points to (LLVM's AMDGPU manual, "Kernel Descriptor"). */
struct rocr_descriptor {
	uint32_t before[11];
	uint32_t rsrc3, rsrc1, rsrc2;
	uint16_t properties;
};

#define ROCR_PROPERTY_WAVE32	0x400

struct rocr_version {
	uint32_t major;
	uint32_t size;		/* of its table, in bytes; ROCr calls it minor_id */
	uint32_t step, reserved;
};

struct rocr_table {
	struct rocr_version version;
	void *slots[];
};

struct rocr_root {
	struct rocr_version version;
	struct rocr_table *core, *ext;
};

typedef void (*rocr_writer)(const struct aql_packet *packets, uint64_t n);
typedef void (*rocr_handler)(const struct aql_packet *packets, uint64_t n, uint64_t index,
			     void *data, rocr_writer write);

typedef void (*rocr_notifier)(const struct rocr_queue *queue, uint64_t agent, void *data);

#define ROCR_QUEUE_PARAMETERS \
	uint64_t agent, uint32_t size, uint32_t type, void *callback, void *data, \
	uint32_t scratch, uint32_t lds, struct rocr_queue **queue

#define ROCR_COPY_PARAMETERS \
	void *to, uint64_t to_agent, const void *from, uint64_t from_agent, size_t size, \
	uint32_t n, const uint64_t *waits_for, uint64_t done
#define ROCR_ENGINE_COPY_PARAMETERS	ROCR_COPY_PARAMETERS, uint32_t engine, bool force_sdma

typedef int rocr_engine_copy(ROCR_ENGINE_COPY_PARAMETERS);

/* X(slot, name less "hsa_", result, parameters).  These have not moved since ROCm 5.0. */
#define ROCR_CORE_FUNCTIONS(X) \
	X(5, iterate_agents, int, (int (*each)(uint64_t, void *), void *data)); \
	X(6, agent_get_info, int, (uint64_t agent, int what, void *value)); \
	X(7, queue_create, int, (ROCR_QUEUE_PARAMETERS)); \
	X(9, queue_destroy, int, (struct rocr_queue *queue)); \
	X(11, queue_load_read_index_scacquire, uint64_t, (struct rocr_queue *queue)); \
	X(13, queue_load_write_index_scacquire, uint64_t, (struct rocr_queue *queue)); \
	X(21, queue_add_write_index_scacq_screl, uint64_t, \
	  (struct rocr_queue *queue, uint64_t n)); \
	X(22, queue_add_write_index_scacquire, uint64_t, (struct rocr_queue *queue, uint64_t n)); \
	X(23, queue_add_write_index_relaxed, uint64_t, (struct rocr_queue *queue, uint64_t n)); \
	X(24, queue_add_write_index_screlease, uint64_t, (struct rocr_queue *queue, uint64_t n)); \
	X(35, memory_copy, int, (void *to, const void *from, size_t size)); \
	X(37, signal_create, int, (int64_t value, uint32_t n, const uint64_t *consumers, \
				   uint64_t *signal)); \
	X(38, signal_destroy, int, (uint64_t signal)); \
	X(40, signal_load_scacquire, int64_t, (uint64_t signal)); \
	X(41, signal_store_relaxed, void, (uint64_t signal, int64_t value)); \
	X(42, signal_store_screlease, void, (uint64_t signal, int64_t value)); \
	X(44, signal_wait_scacquire, int64_t, (uint64_t signal, int condition, int64_t value, \
					       uint64_t ticks, int state)); \
	X(84, executable_destroy, int, (uint64_t executable)); \
	X(86, executable_freeze, int, (uint64_t executable, const char *options)); \
	X(93, executable_symbol_get_info, int, (uint64_t symbol, int what, void *value)); \
	X(94, executable_iterate_symbols, int, (uint64_t executable, \
						int (*each)(uint64_t, uint64_t, void *), \
						void *data)); \
	X(98, system_get_major_extension_table, int, (uint16_t extension, uint16_t major, \
						      size_t size, void *table))

/*
 * The same for "hsa_amd_", as of ROCm 5.6, which put two new slots in the middle.  The first
 * of those is hsa_amd_memory_async_copy_on_engine().
 */
#define ROCR_EXT_INSERTED_AT	16
#define ROCR_EXT_INSERTED	2
#define ROCR_EXT_FUNCTIONS(X) \
	X(2, profiling_set_profiler_enabled, int, (struct rocr_queue *queue, int on)); \
	X(4, profiling_get_dispatch_time, int, (uint64_t agent, uint64_t signal, uint64_t *times)); \
	X(10, queue_cu_set_mask, int, (struct rocr_queue *queue, uint32_t bits, \
				       const uint32_t *mask)); \
	X(11, memory_pool_get_info, int, (uint64_t pool, int what, void *value)); \
	X(12, agent_iterate_memory_pools, int, (uint64_t agent, int (*each)(uint64_t, void *), \
						void *data)); \
	X(13, memory_pool_allocate, int, (uint64_t pool, size_t size, uint32_t flags, void **ptr)); \
	X(14, memory_pool_free, int, (void *ptr)); \
	X(15, memory_async_copy, int, (ROCR_COPY_PARAMETERS)); \
	X(19, agents_allow_access, int, (uint32_t n, const uint64_t *agents, \
					 const uint32_t *flags, const void *ptr)); \
	X(24, memory_fill, int, (void *to, uint32_t value, size_t words)); \
	X(37, queue_intercept_create, int, (ROCR_QUEUE_PARAMETERS)); \
	X(38, queue_intercept_register, int, (struct rocr_queue *queue, rocr_handler handler, \
					      void *data)); \
	X(39, queue_set_priority, int, (struct rocr_queue *queue, uint32_t priority)); \
	X(41, runtime_queue_create_register, int, (rocr_notifier notifier, void *data))

struct rocr_loader {
	int (*query_host_address)(uint64_t address, const struct rocr_descriptor **host);
	void *query_segment_descriptors;
	int (*query_executable)(uint64_t address, uint64_t *executable);
};

#endif /* PMCCTL_HOOK_HSA_H */
