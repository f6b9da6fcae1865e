// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "coverage.h"
#include "gpu/kfd.h"
#include "gpu/profiler.h"
#include "lib/alloc.h"

#define INITIAL_PID_NAMESPACE	0xeffffffc	/* PROC_PID_INIT_INO */

/* A process that has had queues on a device in this interval. */
struct user {
	pid_t pid;
	unsigned int device;
	bool present;		/* at the last look */
	bool earlier;		/* than the command */
	bool descendant;
};

struct hooked {
	pid_t pid;
	bool covered;
};

struct coverage {
	enum coverage_subject subject;
	/* KFD lists pids of the initial namespace, which mean nothing in another. */
	bool knows_pids;
	struct profiler *profiler;

	struct pool pool;
	__u32 *kfd_ids;
	unsigned int *devices;		/* of each of those */
	unsigned int n_kfd_ids, n_devices;
	struct hooked *hooked;
	unsigned int n_hooked;
	struct user *users;
	unsigned int n_users;
	char note[192];
};

struct coverage *coverage_new(enum coverage_subject subject)
{
	struct coverage *coverage = xcalloc(1, sizeof(*coverage));
	struct stat namespace;

	coverage->subject = subject;
	coverage->knows_pids = stat("/proc/self/ns/pid", &namespace) ||
			       namespace.st_ino == INITIAL_PID_NAMESPACE;
	return coverage;
}

void coverage_free(struct coverage *coverage)
{
	if (!coverage)
		return;
	profiler_release(coverage->profiler);
	pool_free(&coverage->pool);
	free(coverage->users);
	free(coverage);
}

void coverage_add(struct coverage *coverage, const __u32 *kfd_ids, unsigned int n)
{
	for (unsigned int i = 0; i < n; i++) {
		unsigned int same = coverage->n_kfd_ids;

		*POOL_PUSH(&coverage->pool, coverage->devices, same) = coverage->n_devices;
		*POOL_PUSH(&coverage->pool, coverage->kfd_ids, coverage->n_kfd_ids) = kfd_ids[i];
	}
	coverage->n_devices++;
}

const char *coverage_take_profiler(struct coverage *coverage)
{
	const char *why = NULL;

	if (!coverage->profiler)
		coverage->profiler = profiler_take(coverage->kfd_ids, coverage->n_kfd_ids, &why);
	return why;
}

static pid_t parent_of(pid_t pid)
{
	char text[128];
	pid_t parent = 0;
	FILE *file;

	snprintf(text, sizeof(text), "/proc/%d/status", pid);
	file = fopen(text, "re");
	if (!file)
		return 0;
	while (fgets(text, sizeof(text), file) && sscanf(text, "PPid: %d", &parent) != 1)
		;
	fclose(file);
	return parent;
}

static bool is_descendant(pid_t pid)
{
	while (pid > 1 && pid != getpid())
		pid = parent_of(pid);
	return pid == getpid();
}

static void add_user(struct coverage *coverage, pid_t pid, unsigned int device)
{
	for (unsigned int i = 0; i < coverage->n_users; i++) {
		if (coverage->users[i].pid == pid && coverage->users[i].device == device) {
			coverage->users[i].present = true;
			return;
		}
	}
	/* KFD lists a process for a moment after it has gone. */
	if (coverage->knows_pids && kill(pid, 0) && errno == ESRCH)
		return;

	coverage->users = xreallocarray(coverage->users, coverage->n_users + 1, sizeof(struct user));
	coverage->users[coverage->n_users++] = (struct user){
		.pid = pid,
		.device = device,
		.present = true,
		.descendant = coverage->knows_pids && is_descendant(pid),
	};
}

static void see_queue(void *data, pid_t pid, __u32 kfd_id)
{
	struct coverage *coverage = data;

	for (unsigned int i = 0; i < coverage->n_kfd_ids; i++) {
		if (coverage->kfd_ids[i] == kfd_id)
			add_user(coverage, pid, coverage->devices[i]);
	}
}

void coverage_look(struct coverage *coverage)
{
	for (unsigned int i = 0; i < coverage->n_users; i++)
		coverage->users[i].present = false;
	kfdfs_each_queue(see_queue, coverage);
}

void coverage_restart_device(struct coverage *coverage, unsigned int device)
{
	unsigned int kept = 0;

	for (unsigned int i = 0; i < coverage->n_users; i++) {
		if (coverage->users[i].present || coverage->users[i].device != device)
			coverage->users[kept++] = coverage->users[i];
	}
	coverage->n_users = kept;
}

void coverage_restart(struct coverage *coverage)
{
	for (unsigned int device = 0; device < coverage->n_devices; device++)
		coverage_restart_device(coverage, device);
}

void coverage_begin_command(struct coverage *coverage)
{
	coverage->n_users = coverage->n_hooked = 0;
	coverage_look(coverage);
	for (unsigned int i = 0; i < coverage->n_users; i++)
		coverage->users[i].earlier = true;
}

static struct hooked *find_hooked(const struct coverage *coverage, pid_t pid)
{
	for (unsigned int i = 0; i < coverage->n_hooked; i++) {
		if (coverage->hooked[i].pid == pid)
			return &coverage->hooked[i];
	}
	return NULL;
}

void coverage_set_hooked(struct coverage *coverage, pid_t pid, bool covered)
{
	struct hooked *hooked = find_hooked(coverage, pid) ?:
				POOL_PUSH(&coverage->pool, coverage->hooked, coverage->n_hooked);

	*hooked = (struct hooked){ pid, covered };
}

/* What is known of a user.  Without pids, the @newcomer-th is taken for the hook's. */
static const struct hooked *identify(const struct coverage *coverage, const struct user *user,
				     unsigned int newcomer, bool *ours)
{
	const struct hooked *hooked = NULL;

	if (coverage->knows_pids)
		hooked = find_hooked(coverage, user->pid);
	else if (!user->earlier && newcomer < coverage->n_hooked)
		hooked = &coverage->hooked[newcomer];

	if (coverage->subject == COVERAGE_DISPATCH)
		*ours = hooked && hooked->covered;
	else
		*ours = hooked || user->descendant ||
			(!coverage->knows_pids && !user->earlier && !newcomer);
	return hooked;
}

/* Some of a device's users. */
struct suspects {
	pid_t first;
	unsigned int n;
};

static void suspect(struct suspects *suspects, pid_t pid)
{
	if (!suspects->n++)
		suspects->first = pid;
}

static void find_suspects(const struct coverage *coverage, unsigned int device,
			  struct suspects *uncovered, struct suspects *strangers)
{
	unsigned int newcomers = 0;

	for (const struct user *u = coverage->users; u < coverage->users + coverage->n_users; u++) {
		const struct hooked *hooked;
		bool ours;

		if (u->device != device)
			continue;
		hooked = identify(coverage, u, newcomers, &ours);
		newcomers += !u->earlier;
		if (coverage->subject != COVERAGE_DISPATCH && !coverage->profiler &&
		    !(hooked && hooked->covered))
			suspect(uncovered, u->pid);
		if (coverage->subject != COVERAGE_EVERYONE && !ours)
			suspect(strangers, u->pid);
	}
}

static bool has_kfd(const struct coverage *coverage, unsigned int device)
{
	for (unsigned int i = 0; i < coverage->n_kfd_ids; i++) {
		if (coverage->devices[i] == device)
			return true;
	}
	return false;
}

bool coverage_is_blind(const struct coverage *coverage, unsigned int device)
{
	struct suspects uncovered = { }, strangers = { };

	find_suspects(coverage, device, &uncovered, &strangers);
	return uncovered.n || !has_kfd(coverage, device);
}

static const char *accuse(struct coverage *coverage, const char *before,
			  const struct suspects *suspects, const char *after)
{
	char others[32] = "";

	if (suspects->n > 1)
		snprintf(others, sizeof(others), " and %u more", suspects->n - 1);
	snprintf(coverage->note, sizeof(coverage->note), "%s %sprocess %d%s%s", before,
		 coverage->knows_pids ? "" : "the host's ", suspects->first, others, after);
	return coverage->note;
}

const char *coverage_note(struct coverage *coverage, unsigned int device, bool gated)
{
	struct suspects uncovered = { }, strangers = { };

	if (gated && !has_kfd(coverage, device))
		return "blind: counts only work that sets COMPUTE_PERFCOUNT_ENABLE itself";

	find_suspects(coverage, device, &uncovered, &strangers);
	if (gated && uncovered.n)
		return accuse(coverage, "blind: may miss the work of", &uncovered,
			      "; start it under pmcctl run or pmcctl hold");
	return strangers.n ? accuse(coverage, "shared: may hold the work of", &strangers, "") : NULL;
}
