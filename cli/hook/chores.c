// SPDX-License-Identifier: GPL-2.0
#include "chores.h"
#include "queue.h"
#include "runtime.h"

static const struct hook_dispatch anywhere = { .flags = HOOK_DISPATCH_ANYWHERE };

/*
 * A chore does not wait for a turn: the dispatch that has it may be waiting for the thread
 * that does the chore.
 */
static void begin(const struct hook_dispatch *where)
{
	link_ask(NULL, HOOK_CHORE_BEGIN, where);
}

static int end(const struct hook_dispatch *where, int status)
{
	link_ask(NULL, HOOK_CHORE_END, where);
	return status;
}

/* Leaves the agent at @data if all kernels are for one, and stops if they are not. */
static int note_agent(uint64_t executable, uint64_t symbol, void *data)
{
	uint64_t agent, *common = data;

	if (!runtime_is_kernel(symbol))
		return ROCR_OK;
	if (rocr.executable_symbol_get_info(symbol, ROCR_SYMBOL_AGENT, &agent) ||
	    (*common && *common != agent))
		return ROCR_INFO_BREAK;
	*common = agent;
	return ROCR_OK;
}

/* This is when ROCr copies the code to the GPU. */
static int freeze_executable(uint64_t executable, const char *options)
{
	struct hook_dispatch where = anywhere;
	uint64_t agent = 0;

	if (rocr.executable_iterate_symbols(executable, note_agent, &agent) == ROCR_OK && agent) {
		where.flags = 0;
		queue_locate(agent, &where);
	}
	begin(&where);
	return end(&where, rocr.executable_freeze(executable, options));
}

static int copy_memory(void *to, const void *from, size_t size)
{
	begin(&anywhere);
	return end(&anywhere, rocr.memory_copy(to, from, size));
}

static int fill_memory(void *to, uint32_t value, size_t words)
{
	begin(&anywhere);
	return end(&anywhere, rocr.memory_fill(to, value, words));
}

void chores_install(void)
{
	runtime_replace(executable_freeze, freeze_executable);
	runtime_replace(memory_copy, copy_memory);
	runtime_replace(memory_fill, fill_memory);
}
