// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "lib/alloc.h"
#include "lib/privilege.h"
#include "profiler.h"

/* From kfd_ioctl.h, which few systems have in so new a version. */
struct kfd_version {
	__u32 major, minor;
};

struct kfd_profiler {
	__u32 op;
	union {
		struct {
			__u32 gpu_id, lock, perfcount_enable;
		} pmc;
		__u32 version;
	};
};

#define KFD_GET_VERSION		_IOR('K', 0x01, struct kfd_version)
/* KFD goes by the number alone, and pads what it is given to its own size. */
#define KFD_PROFILER		_IOWR('K', 0x28, struct kfd_profiler)
#define KFD_PROFILER_DKMS	_IOWR('K', 0x86, struct kfd_profiler)
#define KFD_PROFILER_MINOR	23	/* before it, only AMD's packaged driver has the ioctl */
#define KFD_PROFILER_PMC	0
#define KFD_PROFILER_VERSION	2

/* 0: never use the ioctl.  1: use it even if the driver may have the bug below. */
#define CHOICE_VARIABLE		"PMCCTL_KFD_PROFILER"

struct profiler {
	int fd;
	unsigned long request;
	unsigned int n_locked;
	__u32 locked[];
};

static int set_lock(const struct profiler *profiler, __u32 kfd_id, bool on)
{
	struct kfd_profiler args = { .op = KFD_PROFILER_PMC, .pmc = { kfd_id, on, on } };
	int err;

	privilege_raise();
	err = TEMP_FAILURE_RETRY(ioctl(profiler->fd, profiler->request, &args));
	privilege_lower();
	return err;
}

static bool find_request(struct profiler *profiler)
{
	struct kfd_profiler args = { .op = KFD_PROFILER_VERSION };
	struct kfd_version version;

	if (ioctl(profiler->fd, KFD_GET_VERSION, &version) || version.major != 1)
		return false;
	profiler->request = version.minor >= KFD_PROFILER_MINOR ? KFD_PROFILER : KFD_PROFILER_DKMS;
	return !ioctl(profiler->fd, profiler->request, &args) && args.version;
}

/*
 * As merged for Linux 7.3, set_perfcount() holds the queue manager's lock and calls
 * update_queue(), which takes it again.  If any process has a queue on the GPU when
 * the profiler lock is taken or given back, KFD hangs there until a reboot.  No version
 * number tells of the fix, but it splits a function off, which kallsyms lists.
 */
static bool driver_has_fix(void)
{
	FILE *symbols = fopen("/proc/kallsyms", "re");
	bool found = false;
	char line[256];

	while (symbols && !found && fgets(line, sizeof(line), symbols))
		found = strstr(line, " update_queue_locked") && strstr(line, "[amdgpu]");
	if (symbols)
		fclose(symbols);
	return found;
}

static const char *explain(int error)
{
	switch (error) {
	case EPERM:
		return "KFD's profiler ioctl needs CAP_PERFMON";
	case EBUSY:
		return "another profiler holds KFD's profiler lock";
	case EALREADY:
		/*
		 * The lock belongs to the GPU.  A second partition's new queues are opted
		 * in, but those that it already has are not.
		 */
		return "KFD's profiler ioctl reaches only one partition of a GPU";
	default:
		return "KFD's profiler ioctl failed";
	}
}

static const char *take(struct profiler *profiler, const __u32 *kfd_ids, unsigned int n)
{
	const char *choice = getenv(CHOICE_VARIABLE) ?: "";

	if (!strcmp(choice, "0"))
		return CHOICE_VARIABLE " is 0";
	if (!n)
		return "the GPU has no KFD node";
	profiler->fd = open("/dev/kfd", O_RDWR | O_CLOEXEC);
	if (profiler->fd < 0)
		return "/dev/kfd cannot be opened";
	if (!find_request(profiler))
		return "this kernel's KFD has no profiler ioctl";
	/* A user who only borrows the capability may not take that risk for everyone. */
	if ((strcmp(choice, "1") || privilege_is_lent()) && !driver_has_fix())
		return "this kernel's KFD profiler ioctl may hang the GPU's queues";
	for (unsigned int i = 0; i < n; i++) {
		if (set_lock(profiler, kfd_ids[i], true))
			return explain(errno);
		profiler->locked[profiler->n_locked++] = kfd_ids[i];
	}
	return NULL;
}

struct profiler *profiler_take(const __u32 *kfd_ids, unsigned int n, const char **why)
{
	struct profiler *profiler = xcalloc(1, sizeof(*profiler) + n * sizeof(*kfd_ids));

	profiler->fd = -1;
	*why = take(profiler, kfd_ids, n);
	if (!*why)
		return profiler;
	profiler_release(profiler);
	return NULL;
}

void profiler_release(struct profiler *profiler)
{
	if (!profiler)
		return;
	/* Closing is not enough: KFD's idea of a process lasts as long as its memory. */
	while (profiler->n_locked)
		set_lock(profiler, profiler->locked[--profiler->n_locked], false);
	if (profiler->fd >= 0)
		close(profiler->fd);
	free(profiler);
}
