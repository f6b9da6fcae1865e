/* SPDX-License-Identifier: GPL-2.0 */
/* ROCr's functions, as they were in its table before the hook replaced any. */
#ifndef PMCCTL_HOOK_RUNTIME_H
#define PMCCTL_HOOK_RUNTIME_H

#include "hsa.h"

/* The library's other symbols are hidden. */
#define __exported	__attribute__((visibility("default")))

struct runtime {
#define MEMBER(slot, name, result, parameters) result(*name) parameters
	ROCR_CORE_FUNCTIONS(MEMBER);
	ROCR_EXT_FUNCTIONS(MEMBER);
#undef MEMBER
	struct rocr_loader loader;
	/* hsa_amd_queue_create(), or NULL before ROCm 10. */
	int (*queue_create_many)(uint64_t agent, struct rocr_queue_request *requests, uint32_t n);
	/* hsa_amd_memory_async_copy_on_engine(), or NULL before ROCm 5.6. */
	rocr_engine_copy *copy_on_engine;

	/* Where each of them is in the table. */
	struct {
#define SLOT(slot, name, ...) void **name
		ROCR_CORE_FUNCTIONS(SLOT);
		ROCR_EXT_FUNCTIONS(SLOT);
#undef SLOT
		void **queue_create_many, **copy_on_engine;
	} slots;

	/* A tool that was loaded before the hook has replaced hsa_queue_create(). */
	bool tool_beneath;
};

extern struct runtime rocr;

/* Fills in rocr.  False if the table's layout is not a known one. */
bool runtime_bind(const struct rocr_root *root);

/* Puts @ours in the place of the function @name.  The compiler compares their types. */
#define runtime_replace(name, ours) (*rocr.slots.name = (typeof(rocr.name)){ ours })

static inline bool runtime_is_gpu(uint64_t agent)
{
	uint32_t device;

	return !rocr.agent_get_info(agent, ROCR_AGENT_DEVICE, &device) && device == ROCR_DEVICE_GPU;
}

static inline bool runtime_is_kernel(uint64_t symbol)
{
	uint32_t kind;

	return !rocr.executable_symbol_get_info(symbol, ROCR_SYMBOL_TYPE, &kind) &&
	       kind == ROCR_KIND_KERNEL;
}

/* Waits up to @ms for @signal to fall below @limit, and says whether it did. */
bool runtime_wait_below(uint64_t signal, int64_t limit, unsigned int ms);

/* Nanoseconds, on the clock that the runtime translates GPU times to. */
uint64_t runtime_now(void);

#endif /* PMCCTL_HOOK_RUNTIME_H */
