// SPDX-License-Identifier: GPL-2.0
/*
 * The hook's way in.  ROCr loads its tools during hsa_init(), and lets each change the
 * table that every call to the runtime goes through.
 */
#include <string.h>

#include "census.h"
#include "chores.h"
#include "copies.h"
#include "create.h"
#include "kernels.h"
#include "queue.h"
#include "runtime.h"
#include "times.h"

__exported bool OnLoad(const struct rocr_root *root, uint64_t version, uint64_t n_failed,
		       const char *const *failed);
__exported void OnUnload(void);

/*
 * Besides the libraries in HSA_TOOLS_LIB, ROCr takes as a tool any loaded one that has
 * this symbol.  So a preloaded hook still works in a program that empties that variable.
 */
__exported extern const uint32_t HSA_AMD_TOOL_PRIORITY;
const uint32_t HSA_AMD_TOOL_PRIORITY = 1;

static bool loaded;

/* HIP would then ring the hardware's doorbell itself, and intercepted packets never run. */
static bool bypasses_doorbells(void)
{
	const char *value = getenv("DEBUG_CLR_DIRECT_DOORBELL");

	return value && (atoi(value) || !strcmp(value, "true"));
}

static bool can_work(const struct rocr_root *root, enum hook_mode mode)
{
	if (!runtime_bind(root))
		link_report(HOOK_FAILED,
			    "its ROCm runtime has an API table that the hook does not know (version %u)",
			    root->version.major);
	else if (mode == HOOK_MODE_DISPATCHES && bypasses_doorbells())
		link_report(HOOK_FAILED,
			    "dispatches cannot be intercepted with DEBUG_CLR_DIRECT_DOORBELL set; unset it");
	else
		return true;
	return false;
}

bool OnLoad(const struct rocr_root *root, uint64_t version, uint64_t n_failed,
	    const char *const *failed)
{
	int mode;

	/* A list of tools may name the hook twice. */
	if (loaded)
		return false;
	mode = link_start();
	if (mode < 0 || !can_work(root, mode)) {
		link_stop();
		return false;
	}

	create_install(mode);
	if (mode == HOOK_MODE_DISPATCHES) {
		feed_install();
		chores_install();
		copies_install();
		runtime_replace(profiling_set_profiler_enabled, queue_set_profiling);
		runtime_replace(profiling_get_dispatch_time, times_get);
		runtime_replace(executable_destroy, kernels_destroy_executable);
	}
	loaded = true;
	return true;
}

/* From the last hsa_shut_down(), which then restores the table.  hsa_init() may follow. */
void OnUnload(void)
{
	if (!loaded || link_is_forked())
		return;
	queue_stop_all();
	kernels_forget();
	times_forget_all();
	copies_forget_all();
	census_stop();
	link_stop();
	loaded = false;
}
