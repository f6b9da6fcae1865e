// SPDX-License-Identifier: GPL-2.0
#include <dlfcn.h>
#include <time.h>

#include "lib/util.h"
#include "runtime.h"

struct runtime rocr;

/* A range of releases whose tables the hook can use.  From each one's hsa_api_trace.h. */
static const struct layout {
	uint32_t root, core, ext;	/* major versions */
	unsigned int min_slots;		/* in the extension table */
	unsigned int max_slots;
	unsigned int missing;		/* of the ROCR_EXT_INSERTED slots */
} layouts[] = {
	{ 1, 1, 1, 48, 51, ROCR_EXT_INSERTED },	/* ROCm 5.0 to 5.5 */
	{ 1, 1, 1, 55, 55, 0 },			/* 5.6 and 5.7 */
	{ 2, 2, 2, 67, 67, 0 },			/* 6.0 */
	{ 3, 2, 2, 68, ~0U, 0 },		/* 6.1 and later */
};

#define CORE_SLOTS	125

static unsigned int count_slots(const struct rocr_table *table)
{
	if (table->version.size < sizeof(*table))
		return 0;
	return (table->version.size - sizeof(*table)) / sizeof(void *);
}

/* An unknown root is not followed: its pointers may lie elsewhere. */
static const struct layout *find_layout(const struct rocr_root *root)
{
	for (const struct layout *l = layouts; l < layouts + ARRAY_SIZE(layouts); l++) {
		if (root->version.major == l->root &&
		    root->core->version.major == l->core && count_slots(root->core) >= CORE_SLOTS &&
		    root->ext->version.major == l->ext && count_slots(root->ext) >= l->min_slots &&
		    count_slots(root->ext) <= l->max_slots)
			return l;
	}
	return NULL;
}

static bool in_same_library(const void *a, const void *b)
{
	Dl_info x, y;

	return dladdr(a, &x) && dladdr(b, &y) && x.dli_fbase == y.dli_fbase;
}

bool runtime_bind(const struct rocr_root *root)
{
	const struct layout *layout = find_layout(root);

	if (!layout)
		return false;

#define BIND(name, place) (rocr.slots.name = &(place), rocr.name = (place))
#define BIND_CORE(slot, name, ...) BIND(name, root->core->slots[slot])
#define BIND_EXT(slot, name, ...) \
	BIND(name, root->ext->slots[(slot) - ((slot) < ROCR_EXT_INSERTED_AT ? 0 : layout->missing)])
	ROCR_CORE_FUNCTIONS(BIND_CORE);
	ROCR_EXT_FUNCTIONS(BIND_EXT);
	rocr.queue_create_many = NULL;
	if (count_slots(root->ext) > ROCR_QUEUE_CREATE_SLOT)
		BIND(queue_create_many, root->ext->slots[ROCR_QUEUE_CREATE_SLOT]);
	rocr.copy_on_engine = NULL;
	if (!layout->missing)
		BIND(copy_on_engine, root->ext->slots[ROCR_EXT_INSERTED_AT]);
	/* The table is a static variable of the runtime's. */
	rocr.tool_beneath = !in_same_library(rocr.queue_create, root);

	return rocr.system_get_major_extension_table(ROCR_EXTENSION_LOADER, 1, sizeof(rocr.loader),
						     &rocr.loader) == ROCR_OK;
}

/* KFD's system clock is ktime_get_boottime_ns(), so a tick is a nanosecond. */
uint64_t runtime_now(void)
{
	struct timespec now;

	clock_gettime(CLOCK_BOOTTIME, &now);
	return now.tv_sec * 1000000000ULL + now.tv_nsec;
}

bool runtime_wait_below(uint64_t signal, int64_t limit, unsigned int ms)
{
	uint64_t now = runtime_now(), end = now + ms * 1000000ULL;

	/* HSA lets a wait return early for no reason. */
	do {
		if (rocr.signal_wait_scacquire(signal, ROCR_CONDITION_LT, limit, end - now,
					       ROCR_WAIT_BLOCKED) < limit)
			return true;
		now = runtime_now();
	} while (now < end);
	return false;
}
