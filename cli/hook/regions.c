// SPDX-License-Identifier: GPL-2.0
/*
 * The hook is preloaded, so the program's calls to roctx arrive here, often before ROCr
 * has started.  Each goes on to the real library.  A range that is pushed belongs to its
 * thread, and one that is started belongs to the whole process.
 */
#include <dlfcn.h>
#include <link.h>
#include <pthread.h>
#include <stdatomic.h>
#include <string.h>

#include "lib/util.h"
#include "protocol.h"
#include "regions.h"
#include "runtime.h"

__exported int roctxRangePushA(const char *name);
__exported int roctxRangePop(void);
__exported uint64_t roctxRangeStartA(const char *name);
__exported void roctxRangeStop(uint64_t id);

static struct {
	typeof(roctxRangePushA) *push;
	typeof(roctxRangePop) *pop;
	typeof(roctxRangeStartA) *start;
	typeof(roctxRangeStop) *stop;
} real;

static const char *wanted;

/* How many ranges the thread has pushed, and which of them was the first of that name. */
static __thread int depth, wanted_depth;

/* The ids of the started ranges of that name. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static uint64_t *started;
static atomic_uint n_started;

/* This runs before the program can change its environment. */
static void __attribute__((constructor)) read_wanted(void)
{
	const char *name = getenv(HOOK_REGION_VARIABLE);

	wanted = name && *name ? strdup(name) : NULL;
}

static bool is_wanted(const char *name)
{
	return wanted && name && !strcmp(name, wanted);
}

static int name_roctx(struct dl_phdr_info *object, size_t size, void *path)
{
	if (!strstr(basename(object->dlpi_name), "roctx"))
		return 0;
	*(const char **)path = object->dlpi_name;
	return 1;
}

static void find_real(void)
{
	void *library = RTLD_NEXT;
	const char *path;

	/* What Python loads for an extension is in a scope of its own, beyond RTLD_NEXT. */
	if (!dlsym(RTLD_NEXT, "roctxRangePushA") && dl_iterate_phdr(name_roctx, &path))
		library = dlopen(path, RTLD_LAZY | RTLD_NOLOAD) ?: RTLD_NEXT;
	real.push = dlsym(library, "roctxRangePushA");
	real.pop = dlsym(library, "roctxRangePop");
	real.start = dlsym(library, "roctxRangeStartA");
	real.stop = dlsym(library, "roctxRangeStop");
}

static void prepare(void)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;

	pthread_once(&once, find_real);
}

int roctxRangePushA(const char *name)
{
	prepare();
	depth++;
	if (!wanted_depth && is_wanted(name))
		wanted_depth = depth;
	return real.push ? real.push(name) : depth - 1;
}

int roctxRangePop(void)
{
	int level = depth - 1;

	prepare();
	if (wanted_depth == depth)
		wanted_depth = 0;
	depth = MAX(level, 0);
	return real.pop ? real.pop() : level;
}

uint64_t roctxRangeStartA(const char *name)
{
	static atomic_ullong last_id;
	uint64_t id, *more;

	prepare();
	id = real.start ? real.start(name) : ++last_id;
	if (!is_wanted(name))
		return id;

	pthread_mutex_lock(&lock);
	more = reallocarray(started, n_started + 1, sizeof(*started));
	if (more) {
		started = more;
		started[n_started++] = id;
	}
	pthread_mutex_unlock(&lock);
	return id;
}

void roctxRangeStop(uint64_t id)
{
	prepare();
	if (real.stop)
		real.stop(id);
	if (!n_started)
		return;

	pthread_mutex_lock(&lock);
	for (unsigned int i = 0; i < n_started; i++) {
		if (started[i] == id) {
			started[i] = started[--n_started];
			break;
		}
	}
	pthread_mutex_unlock(&lock);
}

bool regions_inside(void)
{
	return !wanted || wanted_depth || n_started;
}
