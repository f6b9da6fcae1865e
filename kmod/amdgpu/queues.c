// SPDX-License-Identifier: GPL-2.0
/*
 * Keeping COMPUTE_PERFCOUNT_ENABLE set in every KFD queue for as long as that is wanted.
 *
 * A worker of its own does this.  KFD's locks can be held for seconds on a GPU that hangs,
 * and must not nest inside perf's, so those who open an event only wait for the worker,
 * and only up to a deadline.
 */
#include <linux/delay.h>
#include <linux/moduleparam.h>
#include <linux/timekeeping.h>

#include "queues.h"

#define NEVER		U64_MAX
#define PATIENCE	(5 * HZ)
/* How often the descriptors are read again, and a queue that was out of reach is tried. */
#define AUDIT		HZ
/* Tries, a millisecond apart, to catch a process outside KFD's ioctls. */
#define BUSY_TRIES	1000

static bool all_queues = true;
module_param(all_queues, bool, 0444);
MODULE_PARM_DESC(all_queues, "Make per-wave events see every KFD queue, not only those that opted in");

/* Whether per-wave events on such a GPU see every KFD queue, or else lose time. */
bool pmc_queues_all(const struct pmc_arch_desc *arch)
{
	return all_queues && pmc_kfd_known(arch);
}

/* Returns whether all of the node's queues have the bit now. */
static bool sweep_node(struct pmc_queues *queues, unsigned int node)
{
	unsigned int tries = BUSY_TRIES;
	bool first = true;
	int err;

	while ((err = pmc_kfd_sweep(&queues->kfd, node, first))) {
		spin_lock(&queues->lock);
		WRITE_ONCE(queues->since, NEVER);
		spin_unlock(&queues->lock);

		if (!READ_ONCE(queues->wanted) || (err != -EAGAIN && (err != -EBUSY || !tries--)))
			return false;
		if (err == -EBUSY)
			usleep_range(USEC_PER_MSEC, 2 * USEC_PER_MSEC);
		first = false;
	}
	return true;
}

static void worker(struct work_struct *work)
{
	struct pmc_queues *queues = container_of(work, struct pmc_queues, work.work);
	bool wanted, complete = true;
	unsigned int node;
	u64 asked;

	spin_lock(&queues->lock);
	asked = queues->asked;
	wanted = queues->wanted;
	spin_unlock(&queues->lock);

	if (!wanted)
		pmc_kfd_unwrap(&queues->kfd);
	else if (asked != queues->answered)
		memset(queues->kfd.swept, 0, sizeof(queues->kfd.swept));
	for (node = 0; wanted && node < PMC_MAX_XCCS; node++)
		complete &= sweep_node(queues, node);

	spin_lock(&queues->lock);
	if (wanted && asked == queues->asked) {
		if (complete && queues->since == NEVER)
			WRITE_ONCE(queues->since, ktime_get_ns());
		queue_delayed_work(system_long_wq, &queues->work, AUDIT);
	}
	WRITE_ONCE(queues->answered, asked);
	spin_unlock(&queues->lock);
	wake_up(&queues->answer);
}

/* Has the worker start over.  The caller holds the lock. */
static u64 ask(struct pmc_queues *queues)
{
	WRITE_ONCE(queues->since, NEVER);
	mod_delayed_work(system_long_wq, &queues->work, 0);
	return ++queues->asked;
}

/* The new nodes have KFD's own pointers.  The worker gets at them when the switch is over. */
static void switching(struct pmc_kfd *kfd)
{
	struct pmc_queues *queues = container_of(kfd, struct pmc_queues, kfd);

	spin_lock(&queues->lock);
	if (queues->wanted)
		ask(queues);
	spin_unlock(&queues->lock);
}

/**
 * pmc_queues_want() - start or stop giving every queue the bit
 * @queues: attached, unless @wanted is false
 * @wanted: nothing happens if it is as before
 *
 * Returns when that is done, when it has failed for now, or at a deadline.  In the last two
 * cases the worker keeps trying, and pmc_queues_since() tells when it has succeeded.
 *
 * Context: sleeps.  The caller serialises this with itself and with attaching.
 */
void pmc_queues_want(struct pmc_queues *queues, bool wanted)
{
	u64 asked;

	if (wanted == queues->wanted || !queues->kfd.amdgpu)
		return;

	spin_lock(&queues->lock);
	WRITE_ONCE(queues->wanted, wanted);
	asked = ask(queues);
	spin_unlock(&queues->lock);

	wait_event_timeout(queues->answer, READ_ONCE(queues->answered) >= asked, PATIENCE);
}

void pmc_queues_attach(struct pmc_queues *queues, const struct pmc_amdgpu *amdgpu,
		       const struct pmc_arch_desc *arch)
{
	WRITE_ONCE(queues->since, pmc_queues_all(arch) ? NEVER : 0);
	if (pmc_queues_all(arch))
		pmc_kfd_open(&queues->kfd, amdgpu, arch);
}

/*
 * Nothing is wanted any more.  This waits for KFD's locks with no deadline, since its
 * pointers must not outlive us, so the caller holds none of ours.
 */
void pmc_queues_detach(struct pmc_queues *queues)
{
	cancel_delayed_work_sync(&queues->work);
	if (queues->kfd.amdgpu)
		pmc_kfd_close(&queues->kfd);
}

void pmc_queues_init(struct pmc_queues *queues)
{
	queues->kfd.switching = switching;
	INIT_DELAYED_WORK(&queues->work, worker);
	init_waitqueue_head(&queues->answer);
	spin_lock_init(&queues->lock);
}
