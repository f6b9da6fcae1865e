// SPDX-License-Identifier: GPL-2.0
#include <dlfcn.h>
#include <pthread.h>
#include <search.h>
#include <string.h>

#include "kernels.h"
#include "runtime.h"

/* Code is loaded once for each GPU, so an object belongs to one. */
struct kernel {
	uint64_t object;
	uint32_t id;
	uint32_t rsrc1, rsrc3;
	bool wave32;
};

/* A kernel's dispatches on one GPU.  This outlives its code, which may be loaded again. */
struct history {
	struct {
		uint32_t kernel, domain, location;
	} key;
	uint64_t iterations;
	struct hook_interest interest;
	bool was_outside;
};

/* Also keeps the requests to pmcctl in the order of the indices. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static void *known, *histories;
static uint64_t next_index;

static int compare(const void *a, const void *b)
{
	const struct kernel *x = a, *y = b;

	return (x->object > y->object) - (x->object < y->object);
}

struct search {
	uint64_t object;
	char *symbol;
};

static int match_symbol(uint64_t executable, uint64_t symbol, void *data)
{
	struct search *search = data;
	uint64_t object;
	uint32_t len;

	if (!runtime_is_kernel(symbol) ||
	    rocr.executable_symbol_get_info(symbol, ROCR_SYMBOL_OBJECT, &object) ||
	    object != search->object ||
	    rocr.executable_symbol_get_info(symbol, ROCR_SYMBOL_NAME_LENGTH, &len))
		return ROCR_OK;

	search->symbol = calloc(len + 1, 1);
	if (search->symbol)
		rocr.executable_symbol_get_info(symbol, ROCR_SYMBOL_NAME, search->symbol);
	return ROCR_INFO_BREAK;
}

/* NULL if it is no C++ name.  ROCr is C++, so the demangler is already loaded. */
static char *demangle(const char *symbol)
{
	char *(*demangler)(const char *name, char *buffer, size_t *size, int *status);
	void *library = dlopen("libstdc++.so.6", RTLD_LAZY | RTLD_NOLOAD);
	char *name = NULL;
	int status;

	demangler = dlsym(library ?: RTLD_DEFAULT, "__cxa_demangle");
	/* It would take a C function named "f" for the type float. */
	if (demangler && !strncmp(symbol, "_Z", 2))
		name = demangler(symbol, NULL, NULL, &status);
	if (library)
		dlclose(library);
	return name;
}

static long announce(uint64_t object)
{
	struct search search = { .object = object };
	uint64_t executable;
	char *demangled;
	long id;

	if (rocr.loader.query_executable(object, &executable) == ROCR_OK)
		rocr.executable_iterate_symbols(executable, match_symbol, &search);
	if (!search.symbol)
		return link_name_kernel("(unnamed)", "(unnamed)");

	demangled = demangle(search.symbol);
	id = link_name_kernel(search.symbol, demangled ?: search.symbol);
	free(demangled);
	free(search.symbol);
	return id;
}

static void describe(struct kernel *kernel)
{
	const struct rocr_descriptor *descriptor;

	kernel->id = announce(kernel->object);
	if (rocr.loader.query_host_address(kernel->object, &descriptor) == ROCR_OK) {
		kernel->rsrc1 = descriptor->rsrc1;
		kernel->rsrc3 = descriptor->rsrc3;
		kernel->wave32 = descriptor->properties & ROCR_PROPERTY_WAVE32;
	}
}

/* With no memory to remember it in, a kernel stays in @scratch. */
static struct kernel *find(struct kernel *scratch)
{
	struct kernel **slot = tfind(scratch, &known, compare);
	struct kernel *kernel;

	if (slot)
		return *slot;
	describe(scratch);

	kernel = malloc(sizeof(*kernel));
	if (!kernel)
		return scratch;
	*kernel = *scratch;
	if (tsearch(kernel, &known, compare))
		return kernel;
	free(kernel);
	return scratch;
}

static int compare_histories(const void *a, const void *b)
{
	const struct history *x = a, *y = b;

	return memcmp(&x->key, &y->key, sizeof(x->key));
}

static struct history *find_history(const struct hook_dispatch *dispatch)
{
	struct history new = {
		.key = { dispatch->kernel, dispatch->domain, dispatch->location },
		.interest.end_index = UINT64_MAX,
	};
	struct history **slot = tfind(&new, &histories, compare_histories), *history;

	if (slot)
		return *slot;
	history = malloc(sizeof(*history));
	if (!history)
		return NULL;
	*history = new;
	if (tsearch(history, &histories, compare_histories))
		return history;
	free(history);
	return NULL;
}

static bool choose(struct history *history, struct hook_dispatch *dispatch)
{
	struct hook_interest *interest = &history->interest;

	if (dispatch->flags & HOOK_DISPATCH_OUTSIDE) {
		if (!history->was_outside)
			link_choose(dispatch, NULL);
		history->was_outside = true;
		return false;
	}
	dispatch->iteration = ++history->iterations;
	return dispatch->index >= interest->first_index && dispatch->index < interest->end_index &&
	       dispatch->iteration >= interest->first_iteration && link_choose(dispatch, interest);
}

bool kernels_choose(struct hook_dispatch *dispatch)
{
	struct kernel scratch = { .object = dispatch->object }, *kernel;
	struct history *history;
	bool chosen;

	pthread_mutex_lock(&lock);
	dispatch->index = next_index++;
	kernel = find(&scratch);
	dispatch->kernel = kernel->id;
	dispatch->rsrc1 = kernel->rsrc1;
	dispatch->rsrc3 = kernel->rsrc3;
	dispatch->flags |= kernel->wave32 ? HOOK_DISPATCH_WAVE32 : 0;
	history = find_history(dispatch);
	chosen = history && choose(history, dispatch);
	pthread_mutex_unlock(&lock);

	if (!history)
		link_report(HOOK_FAILED, "no memory to count dispatch %llu", dispatch->index);
	return chosen;
}

void kernels_forget(void)
{
	pthread_mutex_lock(&lock);
	tdestroy(known, free);
	known = NULL;
	pthread_mutex_unlock(&lock);
}

int kernels_destroy_executable(uint64_t executable)
{
	if (!link_is_forked())
		kernels_forget();
	return rocr.executable_destroy(executable);
}
