// SPDX-License-Identifier: GPL-2.0
/* Compares the hook's idea of ROCr with ROCm's own headers, which are C++ only. */
#define AMD_INTERNAL_BUILD
#include <amd_hsa_signal.h>
#include <hsa_api_trace.h>
#include <hsa_ven_amd_aqlprofile.h>
#include <hsa_ven_amd_loader.h>
#include <stdio.h>

#include "cli/hook/hsa.h"

static unsigned int tests, failures;

static void same(const char *what, size_t ours, size_t theirs)
{
	printf("%sok %u %s\n", ours == theirs ? "" : "not ", ++tests, what);
	if (ours != theirs) {
		printf("# the hook has %zu, and ROCm has %zu\n", ours, theirs);
		failures++;
	}
}

#define SAME(ours, theirs)	same(#ours, ours, theirs)
#define FIELD(type, member, their_type, their_member) \
	same(#type "." #member, offsetof(type, member), offsetof(their_type, their_member))

/* A signature as a number: the sizes of its parameters, in base 16. */
template <typename R, typename... P> static size_t shape(R (*)(P...))
{
	size_t digits = 0;

	((digits = digits << 4 | sizeof(P)), ...);
	return digits;
}

static size_t slot_offset(size_t slot)
{
	return sizeof(rocr_version) + slot * sizeof(void *);
}

static void check_tables(void)
{
	bool inserted = sizeof(AmdExtTable) >= slot_offset(55);

#define FUNCTION(table, member, slot, result, parameters) \
	same(#member, slot_offset(slot), offsetof(table, member)); \
	same(#member " parameters", shape((result(*) parameters) nullptr), \
	     shape((decltype(table::member)) nullptr))
#define CORE(slot, name, ...)	FUNCTION(CoreApiTable, hsa_##name##_fn, slot, __VA_ARGS__)
#define EXT(slot, name, ...) \
	FUNCTION(AmdExtTable, hsa_amd_##name##_fn, \
		 slot - (slot < ROCR_EXT_INSERTED_AT || inserted ? 0 : ROCR_EXT_INSERTED), __VA_ARGS__)
	ROCR_CORE_FUNCTIONS(CORE);
	ROCR_EXT_FUNCTIONS(EXT);
#if HSA_AMD_EXT_API_TABLE_MAJOR_VERSION > 1
	EXT(ROCR_EXT_INSERTED_AT, memory_async_copy_on_engine, int, (ROCR_ENGINE_COPY_PARAMETERS));
#endif

	FIELD(rocr_version, size, ApiTableVersion, minor_id);
	FIELD(rocr_root, core, HsaApiTable, core_);
	FIELD(rocr_root, ext, HsaApiTable, amd_ext_);
	FIELD(rocr_loader, query_host_address, hsa_ven_amd_loader_1_00_pfn_t,
	      hsa_ven_amd_loader_query_host_address);
	FIELD(rocr_loader, query_executable, hsa_ven_amd_loader_1_00_pfn_t,
	      hsa_ven_amd_loader_query_executable);
}

static void check_structures(void)
{
	SAME(sizeof(aql_packet), sizeof(hsa_kernel_dispatch_packet_t));
	FIELD(aql_packet, dispatch.workgroup, hsa_kernel_dispatch_packet_t, workgroup_size_x);
	FIELD(aql_packet, dispatch.grid, hsa_kernel_dispatch_packet_t, grid_size_x);
	FIELD(aql_packet, dispatch.scratch, hsa_kernel_dispatch_packet_t, private_segment_size);
	FIELD(aql_packet, dispatch.lds, hsa_kernel_dispatch_packet_t, group_segment_size);
	FIELD(aql_packet, dispatch.object, hsa_kernel_dispatch_packet_t, kernel_object);
	FIELD(aql_packet, completion, hsa_kernel_dispatch_packet_t, completion_signal);
	FIELD(aql_packet, completion, hsa_barrier_and_packet_t, completion_signal);
	FIELD(aql_packet, completion, hsa_ext_amd_aql_pm4_packet_t, completion_signal);
	FIELD(aql_packet, barrier.waits_for, hsa_barrier_and_packet_t, dep_signal);
	FIELD(rocr_queue, ring, hsa_queue_t, base_address);
	FIELD(rocr_queue, doorbell, hsa_queue_t, doorbell_signal);
	FIELD(rocr_queue, size, hsa_queue_t, size);
	FIELD(rocr_signal, start_ticks, amd_signal_t, start_ts);
	FIELD(rocr_signal, end_ticks, amd_signal_t, end_ts);
	FIELD(rocr_signal, queue, amd_signal_t, queue_ptr);
	FIELD(rocr_queue, features, hsa_queue_t, features);
}

static void check_constants(void)
{
	SAME(ROCR_OK, HSA_STATUS_SUCCESS);
	SAME(ROCR_INFO_BREAK, HSA_STATUS_INFO_BREAK);
	SAME(ROCR_ERROR, HSA_STATUS_ERROR);
	SAME(ROCR_OUT_OF_RESOURCES, HSA_STATUS_ERROR_OUT_OF_RESOURCES);
	SAME(ROCR_EXTENSION_LOADER, HSA_EXTENSION_AMD_LOADER);
	SAME(ROCR_AGENT_DEVICE, HSA_AGENT_INFO_DEVICE);
	SAME(ROCR_AGENT_LOCATION, HSA_AMD_AGENT_INFO_BDFID);
	SAME(ROCR_AGENT_DOMAIN, HSA_AMD_AGENT_INFO_DOMAIN);
	SAME(ROCR_DEVICE_CPU, HSA_DEVICE_TYPE_CPU);
	SAME(ROCR_DEVICE_GPU, HSA_DEVICE_TYPE_GPU);
	SAME(ROCR_QUEUE_COOPERATIVE, HSA_QUEUE_TYPE_COOPERATIVE);
	SAME(ROCR_QUEUE_RUNS_KERNELS, HSA_QUEUE_FEATURE_KERNEL_DISPATCH);
	SAME(ROCR_PRIORITY_NORMAL, HSA_AMD_QUEUE_PRIORITY_NORMAL);
	SAME(ROCR_SIGNAL_DOORBELL, AMD_SIGNAL_KIND_DOORBELL);
	SAME(ROCR_CONDITION_LT, HSA_SIGNAL_CONDITION_LT);
	SAME(ROCR_WAIT_BLOCKED, HSA_WAIT_STATE_BLOCKED);
	SAME(ROCR_POOL_SEGMENT, HSA_AMD_MEMORY_POOL_INFO_SEGMENT);
	SAME(ROCR_POOL_FLAGS, HSA_AMD_MEMORY_POOL_INFO_GLOBAL_FLAGS);
	SAME(ROCR_SEGMENT_GLOBAL, HSA_AMD_SEGMENT_GLOBAL);
	SAME(ROCR_POOL_KERNARG, HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_KERNARG_INIT);
#if HSA_AMD_INTERFACE_VERSION_MINOR >= 6
	SAME(ROCR_ALLOCATE_EXECUTABLE, HSA_AMD_MEMORY_POOL_EXECUTABLE_FLAG);
#endif
	SAME(ROCR_SYMBOL_TYPE, HSA_EXECUTABLE_SYMBOL_INFO_TYPE);
	SAME(ROCR_SYMBOL_NAME_LENGTH, HSA_EXECUTABLE_SYMBOL_INFO_NAME_LENGTH);
	SAME(ROCR_SYMBOL_NAME, HSA_EXECUTABLE_SYMBOL_INFO_NAME);
	SAME(ROCR_SYMBOL_AGENT, HSA_EXECUTABLE_SYMBOL_INFO_AGENT);
	SAME(ROCR_SYMBOL_OBJECT, HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_OBJECT);
	SAME(ROCR_KIND_KERNEL, HSA_SYMBOL_KIND_KERNEL);
	SAME(AQL_VENDOR, HSA_PACKET_TYPE_VENDOR_SPECIFIC);
	SAME(AQL_INVALID, HSA_PACKET_TYPE_INVALID);
	SAME(AQL_FORMAT_BARRIER, HSA_AMD_PACKET_TYPE_BARRIER_VALUE);
	SAME(AQL_DISPATCH, HSA_PACKET_TYPE_KERNEL_DISPATCH);
	SAME(AQL_BARRIER_AND, HSA_PACKET_TYPE_BARRIER_AND);
	SAME(AQL_AFTER_EARLIER, 1 << HSA_PACKET_HEADER_BARRIER);
}

int main(void)
{
	printf("TAP version 13\n# API table version %d\n", HSA_API_TABLE_MAJOR_VERSION);
	check_tables();
	check_structures();
	check_constants();
	printf("1..%u\n", tests);
	return failures != 0;
}
