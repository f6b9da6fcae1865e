// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <signal.h>

#include "coverage.h"
#include "gpu/kfd.h"
#include "lib/wait.h"

/* Half a tick, so that a caller who wakes just on time is never too early. */
#define POLL_NS		(WAIT_TICK_MS / 2 * NSEC_PER_MSEC)
/* A busy machine delays a look too.  Beyond this, pmcctl was frozen or blocked. */
#define LAPSE_NS	(3000 * NSEC_PER_MSEC)

/* A process that has had queues on a device. */
struct user {
	pid_t pid;		/* as KFD has it */
	unsigned int device;
	__u64 seen;		/* at which look, the last time */
	__u64 gone;		/* the first look that missed it; 0 while it is there */
	bool earlier;		/* than the command */
	bool descendant;
};

/* A process that has loaded the hook. */
struct hooked {
	pid_t pid;
	pid_t kfd_pid;		/* the same, but in a PID namespace; there 0 until it is known */
	bool covered, opted_in, failed, unhooked;
	__u64 newest;		/* the serial number of its newest queue */

	int census;		/* compute queues that the hook knows of; -1 until it says */
	unsigned int listed;	/* the queues of any kind that KFD had at the last look */
	bool excess;		/* KFD then had more compute queues than the hook */
	bool had_excess, odd_packets;
};

struct coverage {
	enum coverage_subject subject;
	const struct device *devices;
	bool *saw_queue;		/* by device */
	unsigned int n_devices;
	/* KFD lists pids of the initial namespace, which mean nothing in another. */
	bool knows_pids;

	struct hooked *hooked;
	struct user *users;
	unsigned int n_hooked, n_users;
	struct kfd_queue newest;	/* at the last look, of those that no hooked process has */
	__u64 looked;			/* when the last look was */
	__u64 lapsed;			/* the last that failed or was late */
	__u64 due;			/* when the next will be late */
};

struct coverage *coverage_new(enum coverage_subject subject, const struct device *devices,
			      unsigned int n)
{
	struct coverage *coverage = xcalloc(1, sizeof(*coverage));

	coverage->subject = subject;
	coverage->devices = devices;
	coverage->n_devices = n;
	coverage->saw_queue = xcalloc(n, sizeof(*coverage->saw_queue));
	coverage->knows_pids = kfd_pids_are_ours();
	return coverage;
}

void coverage_free(struct coverage *coverage)
{
	if (!coverage)
		return;
	free(coverage->saw_queue);
	free(coverage->hooked);
	free(coverage->users);
	free(coverage);
}

static struct hooked *find_hooked(const struct coverage *coverage, pid_t kfd_pid)
{
	return FIND(hooked, coverage->hooked, coverage->n_hooked, hooked->kfd_pid == kfd_pid);
}

static void see_user(struct coverage *coverage, pid_t pid, unsigned int device)
{
	for_each(u, coverage->users, coverage->n_users) {
		if (u->pid == pid && u->device == device) {
			u->seen = coverage->looked;
			u->gone = 0;
			return;
		}
	}
	/* KFD lists a process for a moment after it has gone. */
	if (coverage->knows_pids && kill(pid, 0) && errno == ESRCH)
		return;

	coverage->saw_queue[device] = true;
	*PUSH(coverage->users, coverage->n_users) = (struct user){
		.pid = pid,
		.device = device,
		.seen = coverage->looked,
		.descendant = coverage->knows_pids && child_is_descendant(pid),
	};
}

static void see_queue(struct coverage *coverage, const struct kfd_queue *queue)
{
	struct hooked *hooked = find_hooked(coverage, queue->pid);

	if (!hooked && queue->serial > coverage->newest.serial)
		coverage->newest = *queue;
	if (hooked)
		hooked->listed++;
	if (hooked && queue->serial > hooked->newest) {
		hooked->newest = queue->serial;
		/* It has run another program, and that one has made a queue without the hook. */
		hooked->failed |= hooked->unhooked;
	}
	for (unsigned int i = 0; i < coverage->n_devices; i++)
		if (device_has_kfd_id(&coverage->devices[i], queue->kfd_id))
			see_user(coverage, queue->pid, i);
}

/*
 * The hook hears of the runtime's own queues just after KFD does, so an excess may only be
 * early.  It stands if the queue goes, or the process does, with no word from the hook.
 */
static void compare_census(struct hooked *hooked)
{
	bool excess;

	if (hooked->census < 0)
		return;
	excess = (int)hooked->listed > hooked->census &&
		 kfd_count_compute_queues(hooked->kfd_pid) > hooked->census;
	hooked->had_excess |= hooked->excess && !excess;
	hooked->excess = excess;
}

static bool has_unseen(const struct hooked *hooked)
{
	return hooked->excess || hooked->had_excess || hooked->odd_packets;
}

void coverage_look(struct coverage *coverage)
{
	struct kfd_queue *queues __free = NULL;
	unsigned int n;
	int err;

	coverage->looked = clock_now();
	coverage->newest = (struct kfd_queue){ };
	for (unsigned int i = 0; i < coverage->n_hooked; i++)
		coverage->hooked[i].listed = 0;
	err = kfd_list_queues(&queues, &n);
	for_each(queue, queues, n)
		see_queue(coverage, queue);
	for (unsigned int i = 0; !err && i < coverage->n_hooked; i++)
		compare_census(&coverage->hooked[i]);
	if (err || (coverage->due && coverage->looked > coverage->due))
		coverage->lapsed = coverage->looked;
	coverage_excuse(coverage);

	for (struct user *u = coverage->users; !err && u < coverage->users + coverage->n_users; u++)
		if (u->seen != coverage->looked && !u->gone)
			u->gone = coverage->looked;
}

void coverage_excuse(struct coverage *coverage)
{
	coverage->due = clock_now() + LAPSE_NS;
}

void coverage_poll(struct coverage *coverage)
{
	if (clock_now() - coverage->looked >= POLL_NS)
		coverage_look(coverage);
}

void coverage_begin(struct coverage *coverage)
{
	coverage->due = 0;
	coverage->n_users = 0;
	coverage->n_hooked = 0;
	for (unsigned int i = 0; i < coverage->n_devices; i++)
		coverage->saw_queue[i] = false;
	coverage_look(coverage);
	for (unsigned int i = 0; i < coverage->n_users; i++)
		coverage->users[i].earlier = true;
}

void coverage_forget(struct coverage *coverage, __u64 before)
{
	REMOVE_IF(user, coverage->users, coverage->n_users, user->gone && user->gone <= before);
}

bool coverage_needs_hook(const struct coverage *coverage)
{
	return coverage->subject == COVERAGE_COMMAND && !coverage->knows_pids;
}

static struct hooked *find_by_own_pid(const struct coverage *coverage, pid_t pid)
{
	return FIND(hooked, coverage->hooked, coverage->n_hooked, hooked->pid == pid);
}

static struct hooked *add_hooked(struct coverage *coverage, pid_t pid)
{
	struct hooked *hooked = find_by_own_pid(coverage, pid);

	if (!hooked) {
		hooked = PUSH(coverage->hooked, coverage->n_hooked);
		*hooked = (struct hooked){
			.pid = pid, .kfd_pid = coverage->knows_pids ? pid : 0, .census = -1,
		};
	}
	return hooked;
}

void coverage_tell(struct coverage *coverage, pid_t pid, enum coverage_news news)
{
	struct hooked *hooked = add_hooked(coverage, pid);

	switch (news) {
	case COVERAGE_HOOKED:
		hooked->covered = true;
		hooked->unhooked = false;
		break;
	case COVERAGE_OPTED_IN:
		hooked->covered = true;
		hooked->opted_in = true;
		/* The newest queue is the one that it has just made, which gives its pid away. */
		coverage_look(coverage);
		hooked->kfd_pid = hooked->kfd_pid ?: coverage->newest.pid;
		break;
	case COVERAGE_FAILED:
		hooked->failed = true;
		break;
	case COVERAGE_ODD_PACKETS:
		hooked->odd_packets = true;
		break;
	case COVERAGE_UNHOOKED:
		hooked->census = -1;
		coverage_look(coverage);
		hooked->covered &= hooked->opted_in;
		hooked->unhooked = true;
	}
}

void coverage_tell_census(struct coverage *coverage, pid_t pid, unsigned int queues)
{
	struct hooked *hooked = add_hooked(coverage, pid);

	if ((int)queues > hooked->census)
		hooked->excess = false;
	hooked->census = queues;
}

bool coverage_has_unseen_queue(const struct coverage *coverage, pid_t pid)
{
	const struct hooked *hooked = find_by_own_pid(coverage, pid);

	return hooked && (hooked->excess || hooked->had_excess);
}

bool coverage_has_unseen(const struct coverage *coverage, pid_t pid)
{
	const struct hooked *hooked = find_by_own_pid(coverage, pid);

	return hooked && has_unseen(hooked);
}

pid_t coverage_find_missed(const struct coverage *coverage)
{
	for_each(u, coverage->users, coverage->n_users) {
		const struct hooked *hooked = find_hooked(coverage, u->pid);
		/* Without pids, a newcomer is the command's only if no other process can be. */
		bool ours = u->descendant || (!coverage->knows_pids && !coverage->n_hooked);

		if (!u->earlier && (hooked ? hooked->failed : ours))
			return u->pid;
	}
	return 0;
}

static void suspect(const struct coverage *coverage, struct suspects *suspects, pid_t pid)
{
	if (!suspects->n++)
		suspects->first = pid;
	suspects->of_host = !coverage->knows_pids;
}

void coverage_mark(const struct coverage *coverage, unsigned int device, __u64 since,
		   struct marks *marks)
{
	bool may_be_blind = coverage->subject != COVERAGE_DISPATCH &&
			    !coverage->devices[device].all_queues;
	bool may_be_shared = coverage->subject != COVERAGE_EVERYONE;
	__u32 unwatched = may_be_shared ? MARK_UNWATCHED : may_be_blind ? MARK_BLIND_UNWATCHED : 0;
	struct marks found = { };

	if (coverage->devices[device].hidden)
		marks->flags |= unwatched;
	if (!coverage->devices[device].n_kfd_ids) {
		marks->flags |= MARK_BLIND_NO_KFD;
		return;
	}

	for_each(u, coverage->users, coverage->n_users) {
		const struct hooked *hooked;
		bool covered, ours;

		if (u->device != device || (u->gone && u->gone <= since))
			continue;
		hooked = find_hooked(coverage, u->pid);
		covered = hooked && hooked->covered && !hooked->failed;
		ours = coverage->subject == COVERAGE_DISPATCH ? covered :
		       hooked || (u->descendant && !u->earlier);
		if (may_be_blind && (!covered || has_unseen(hooked)))
			suspect(coverage, &found.uncovered, u->pid);
		if (coverage->subject == COVERAGE_DISPATCH && covered && has_unseen(hooked))
			marks->flags |= MARK_UNSEEN;
		if (may_be_shared && !ours)
			suspect(coverage, &found.strangers, u->pid);
	}
	found.flags = (found.uncovered.n ? MARK_BLIND_PROCESS : 0) |
		      (found.strangers.n ? MARK_SHARED_PROCESS : 0);

	if (MAX(coverage->lapsed, signals_continued()) > since)
		found.flags |= unwatched;
	marks_add(marks, &found);
}

bool coverage_saw_queue(const struct coverage *coverage, unsigned int device)
{
	return coverage->saw_queue[device];
}
