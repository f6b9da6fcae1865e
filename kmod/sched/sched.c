// SPDX-License-Identifier: GPL-2.0
/*
 * The one owner of a GPU's counters.  It makes the hardware match what the open
 * groups want, always in process context, and its worker keeps it that way.
 */
#include <linux/moduleparam.h>
#include <linux/timekeeping.h>

#include "hw/reading.h"
#include "live.h"
#include "sched.h"
#include "slots.h"

/* A turn on the hardware, and how often the worker looks at amdgpu's state. */
#define TICK		msecs_to_jiffies(100)

/* The registers are read back at least this often. */
#define AUDIT_NS	NSEC_PER_SEC

static unsigned int foreign_quiet_ms = 5000;
module_param(foreign_quiet_ms, uint, 0644);
MODULE_PARM_DESC(foreign_quiet_ms, "How long another profiler must be silent before counting resumes");

static struct workqueue_struct *queue;

static bool may_count(const struct pmc_sched *sched)
{
	return pmc_hw_awake(sched->hw) && !sched->barred;
}

/* A 32-bit counter may need reading sooner than a tick from now. */
static void schedule_tick(struct pmc_sched *sched)
{
	long until_fold = sched->next_fold - jiffies;

	if (READ_ONCE(sched->hw->counting) && until_fold < (long)TICK)
		mod_delayed_work(queue, &sched->work, max(until_fold, 1L));
	else
		queue_delayed_work(queue, &sched->work, TICK);
}

static void notice_upheaval(struct pmc_sched *sched)
{
	unsigned long flags = pmc_hw_lock(sched->hw);
	u32 gap = pmc_hw_upheaval(sched->hw);

	if (!gap && pmc_amdgpu_limited(&sched->hw->amdgpu))
		gap = AMDGPU_PMC_GAP_LIMITER;
	if (gap)
		pmc_hw_interrupt(sched->hw, gap);
	pmc_hw_unlock(sched->hw, flags);
}

/*
 * Have KFD's queues opted in for as long as a claim needs that.  They are left alone until the
 * counters have proved to be ours, and while another profiler has them.
 */
void pmc_sched_tend_queues(struct pmc_sched *sched)
{
	if (!sched->n_gated || !may_count(sched) ||
	    pmc_sched_state(sched) == AMDGPU_PMC_STATE_FOREIGN)
		pmc_queues_want(&sched->queues, false);
	else if (READ_ONCE(sched->hw->counting))
		pmc_queues_want(&sched->queues, true);
}

static bool needs_read(const struct pmc_claim *claim, bool all)
{
	return claim->window.on && (all || !pmc_window_holds(claim));
}

/* Bring @all claims that are on up to date, or just those that lack a baseline. */
static void read_claims(struct pmc_sched *sched, bool all)
{
	struct pmc_group *group;
	struct pmc_claim *claim;
	struct list_head *list;
	struct pmc_reading reading;
	unsigned long flags;

	if (!READ_ONCE(sched->hw->counting))
		return;

	pmc_reading_begin(sched->hw, &reading, READ_ONCE(sched->hw->stamp), false);
	pmc_for_each_group(group, list, sched) {
		flags = pmc_hw_lock(sched->hw);
		list_for_each_entry(claim, &group->claims, node)
			if (needs_read(claim, all))
				pmc_reading_add(sched->hw, &reading, &claim->counters);
		pmc_hw_unlock(sched->hw, flags);
	}

	if (!reading.xccs || pmc_reading_run(sched->hw, &reading))
		return;

	pmc_for_each_group(group, list, sched) {
		flags = pmc_hw_lock(sched->hw);
		list_for_each_entry(claim, &group->claims, node)
			if (needs_read(claim, all))
				pmc_window_advance(claim, reading.after);
		pmc_hw_unlock(sched->hw, flags);
	}
}

/* Well before the narrowest counter in use can wrap. */
static void schedule_fold(struct pmc_sched *sched)
{
	sched->next_fold = jiffies + nsecs_to_jiffies(pmc_cells_least_age(sched->hw) / 4);
}

/* The selects have changed, and everyone was read just before. */
static void begin_turn(struct pmc_sched *sched)
{
	schedule_fold(sched);
	sched->next_turn = jiffies + TICK;
	pmc_sched_tend_queues(sched);
	read_claims(sched, false);
}

struct restart {
	struct pmc_sched *sched;
	u64 blind_since;	/* 0 if nobody was counting */
};

static void started(void *arg, u64 stamp)
{
	const struct restart *restart = arg;
	struct pmc_hw *hw = restart->sched->hw;

	pmc_windows_restart(restart->sched, stamp);
	if (restart->blind_since)
		hw->stats[AMDGPU_PMC_STAT_BLIND_TIME] += stamp - restart->blind_since;
}

/* One switch resets every block, so everyone's counts are saved first. */
static void reprogram(struct pmc_sched *sched, struct pmc_selection *selection)
{
	struct restart restart = { sched, ktime_get_ns() };
	u64 stamp = READ_ONCE(sched->hw->stamp);
	bool was_counting = READ_ONCE(sched->hw->counting);

	read_claims(sched, true);
	if (READ_ONCE(sched->hw->stamp) == stamp)
		restart.blind_since = 0;	/* nothing was latched */
	if (was_counting && !READ_ONCE(sched->hw->counting))
		return;

	if (!pmc_hw_program(sched->hw, selection) && !pmc_hw_start(sched->hw, started, &restart))
		begin_turn(sched);
}

/* Has another profiler been seen, and not yet been taken to have left? */
static bool foreign_seen(const struct pmc_sched *sched)
{
	return READ_ONCE(sched->hw->foreign_at) != sched->foreign_over;
}

/*
 * rocprof stops the counters between dispatches, so stopped does not mean free.
 * A sighting counts even if the GPU has been idle, paused or reset since.
 */
static bool foreign_may_return(struct pmc_sched *sched)
{
	unsigned long quiet = msecs_to_jiffies(READ_ONCE(foreign_quiet_ms));
	struct pmc_hw *hw = sched->hw;
	unsigned long flags = pmc_hw_lock(hw);
	bool recent = foreign_seen(sched) && time_before(jiffies, hw->foreign_at + quiet);

	if (recent)
		WRITE_ONCE(hw->trouble, AMDGPU_PMC_GAP_FOREIGN);
	else
		sched->foreign_over = hw->foreign_at;
	pmc_hw_unlock(hw, flags);
	return recent;
}

static bool may_reprogram(struct pmc_sched *sched, const struct pmc_selection *selection)
{
	/* If nobody has left anything running, the checks on the way are enough. */
	if (!pmc_hw_left_running(sched->hw) && !foreign_seen(sched))
		return true;
	return !pmc_hw_check(sched->hw, selection) && !foreign_may_return(sched);
}

static void assign_slots(struct pmc_sched *sched, struct pmc_group *group)
{
	unsigned long flags = pmc_hw_lock(sched->hw);

	pmc_slots_assign(sched, group);
	pmc_hw_unlock(sched->hw, flags);
}

/* A group may have gained or lost a claim, or its selects, and with that its place. */
static void assign_waiting(struct pmc_sched *sched)
{
	struct pmc_group *group;
	struct list_head *list;

	pmc_for_each_group(group, list, sched)
		if (!group->placed && READ_ONCE(sched->hw->counting))
			assign_slots(sched, group);
}

/*
 * Change to @plan without a restart, so that only the groups whose slots change
 * hands lose any time.  Not inlined, since two selections would not fit one frame.
 *
 * Returns false if the hardware cannot, or a turn would move a pinned group.
 */
static noinline bool reselect(struct pmc_sched *sched, const struct pmc_selection *plan,
			      enum pmc_change change)
{
	struct pmc_selection next;

	if (!pmc_live_arrange(sched, plan, &next) || !pmc_hw_can_reselect(sched->hw, &next) ||
	    (change == PMC_CHANGE_TURN && pmc_live_disturbs_pinned(sched, &next)))
		return false;
	if (!may_reprogram(sched, &next))
		return true;

	read_claims(sched, true);
	if (!READ_ONCE(sched->hw->counting))
		return true;
	pmc_live_vacate(sched, &next);
	if (!pmc_hw_reselect(sched->hw, &next)) {
		assign_waiting(sched);
		begin_turn(sched);
	}
	return true;
}

static void reconcile(struct pmc_sched *sched)
{
	struct pmc_selection selection;
	enum pmc_change change = pmc_slots_plan(sched, &selection);

	if (change && reselect(sched, &selection, change))
		return;

	/* A restart blinds everyone, so turns wait for as long as a pinned group counts. */
	if (change == PMC_CHANGE_TURN && pmc_slots_pinned_counting(sched))
		change = PMC_CHANGE_NONE;

	if (change && may_reprogram(sched, &selection))
		reprogram(sched, &selection);
	else
		assign_waiting(sched);
}

/* Put a group on the hardware now, if it is entitled.  Otherwise the worker keeps trying. */
void pmc_sched_place(struct pmc_sched *sched, struct pmc_group *group)
{
	if (!may_count(sched) || group->orphan)
		return;

	notice_upheaval(sched);
	if (READ_ONCE(sched->hw->counting) &&
	    pmc_selection_has_group(pmc_hw_selection(sched->hw), group))
		assign_slots(sched, group);
	else
		reconcile(sched);
	pmc_sched_tend_queues(sched);
	schedule_tick(sched);
}

static void audit(struct pmc_sched *sched)
{
	unsigned long flags = pmc_hw_lock(sched->hw);
	/* A latch is stamped, and comes with a check of its own. */
	bool due = sched->hw->counting && ktime_get_ns() > sched->hw->stamp + AUDIT_NS;

	if (due)
		pmc_stamp(sched->hw);
	pmc_hw_unlock(sched->hw, flags);

	if (due)
		pmc_hw_check(sched->hw, NULL);
}

static void tick(struct pmc_sched *sched)
{
	bool fold;

	notice_upheaval(sched);
	pmc_hw_check_clock(sched->hw);
	audit(sched);
	pmc_sched_tend_queues(sched);

	if (READ_ONCE(sched->hw->counting) && time_after_eq(jiffies, sched->next_turn)) {
		pmc_slots_rotate(sched);
		sched->next_turn = jiffies + TICK;
	}
	reconcile(sched);

	fold = READ_ONCE(sched->hw->counting) && time_after_eq(jiffies, sched->next_fold);
	if (fold)
		schedule_fold(sched);
	read_claims(sched, fold);
}

static void worker(struct work_struct *work)
{
	struct pmc_sched *sched = container_of(work, struct pmc_sched, work.work);
	unsigned long flags;

	mutex_lock(&sched->hw->mutex);
	if (may_count(sched)) {
		flags = pmc_hw_lock(sched->hw);
		sched->hw->stats[AMDGPU_PMC_STAT_WAKEUPS]++;
		pmc_hw_unlock(sched->hw, flags);

		tick(sched);
		schedule_tick(sched);
	}
	mutex_unlock(&sched->hw->mutex);
}

static void kicked(struct irq_work *kick)
{
	struct pmc_sched *sched = container_of(kick, struct pmc_sched, kick);

	mod_delayed_work(queue, &sched->work, 0);
}

/* perf may hold a runqueue lock, so even queueing work has to wait for an interrupt. */
void pmc_sched_kick(struct pmc_sched *sched)
{
	irq_work_queue(&sched->kick);
}

/* Save the counts, stop the counters if they are ours, and leave the GPU alone. */
static void stop(struct pmc_sched *sched, u32 gap)
{
	unsigned long flags;

	notice_upheaval(sched);
	read_claims(sched, true);

	flags = pmc_hw_lock(sched->hw);
	pmc_hw_interrupt(sched->hw, gap);
	pmc_hw_unlock(sched->hw, flags);

	pmc_hw_stop(sched->hw);
	pmc_hw_rest(sched->hw);
	cancel_delayed_work(&sched->work);
}

/* No register is touched from the return of this call until pmc_sched_unbar(). */
void pmc_sched_bar(struct pmc_sched *sched, u32 gap)
{
	unsigned long flags;

	if (may_count(sched))
		stop(sched, gap);

	flags = pmc_hw_lock(sched->hw);
	sched->barred |= gap;
	pmc_hw_unlock(sched->hw, flags);
	pmc_sched_tend_queues(sched);
}

void pmc_sched_unbar(struct pmc_sched *sched, u32 gap)
{
	unsigned long flags = pmc_hw_lock(sched->hw);

	sched->barred &= ~gap;
	if (gap == AMDGPU_PMC_GAP_SUSPEND && !sched->hw->counting)
		pmc_hw_test_again(sched->hw);
	pmc_hw_unlock(sched->hw, flags);

	if (!may_count(sched))
		return;

	notice_upheaval(sched);
	reconcile(sched);
	schedule_tick(sched);
}

bool pmc_sched_has_groups(struct pmc_sched *sched)
{
	unsigned int class;

	for (class = 0; class < PMC_N_CLASSES; class++)
		if (!list_empty(&sched->groups[class]))
			return true;
	return false;
}

/* Get an attached GPU ready for a group that has just come, or that outlasted an unbind. */
int pmc_sched_wake(struct pmc_sched *sched)
{
	return pmc_hw_wake(sched->hw);
}

/*
 * Returns -EREMOTEIO if the GPU, which is awake, has failed its self-test for
 * @claim's block.  One that cannot be tested now will be before it counts.
 * -EOPNOTSUPP would not do: Debian's perf 6.12 tries again for ever after that.
 */
int pmc_sched_admit(struct pmc_sched *sched, const struct pmc_claim *claim)
{
	if (may_count(sched) && pmc_hw_needs_test(sched->hw, claim->counters.desc) &&
	    pmc_hw_test_is_due(sched->hw)) {
		notice_upheaval(sched);
		if (may_reprogram(sched, NULL))
			pmc_hw_test(sched->hw);
	}
	return pmc_hw_can_count(sched->hw, claim->counters.desc) ? 0 : -EREMOTEIO;
}

/* After the last group, or before unbind.  Leaves no timer, thread or power reference. */
void pmc_sched_sleep(struct pmc_sched *sched)
{
	if (!pmc_hw_awake(sched->hw))
		return;
	if (may_count(sched))
		stop(sched, AMDGPU_PMC_GAP_REPROGRAM);
	pmc_hw_sleep(sched->hw);
}

/* Stop another profiler's counters, whether or not any of ours are waiting. */
int pmc_sched_seize(struct pmc_sched *sched)
{
	int err;

	if (READ_ONCE(sched->hw->counting) || (sched->barred & ~AMDGPU_PMC_GAP_PAUSE))
		return 0;

	err = pmc_hw_wake(sched->hw);
	if (err)
		return err;

	notice_upheaval(sched);
	pmc_hw_seize(sched->hw);
	sched->foreign_over = READ_ONCE(sched->hw->foreign_at);
	if (!pmc_sched_has_groups(sched))
		pmc_sched_sleep(sched);
	else if (sched->barred)
		pmc_hw_rest(sched->hw);
	return 0;
}

/* The state of a GPU that is attached. */
enum amdgpu_pmc_state pmc_sched_state(struct pmc_sched *sched)
{
	if (sched->barred & AMDGPU_PMC_GAP_SUSPEND)
		return AMDGPU_PMC_STATE_SUSPENDED;
	if (sched->barred & AMDGPU_PMC_GAP_PAUSE)
		return AMDGPU_PMC_STATE_PAUSED;
	if (!pmc_hw_awake(sched->hw))
		return AMDGPU_PMC_STATE_IDLE;
	if (READ_ONCE(sched->hw->counting))
		return AMDGPU_PMC_STATE_COUNTING;

	switch (READ_ONCE(sched->hw->trouble)) {
	case AMDGPU_PMC_GAP_FOREIGN:
		return AMDGPU_PMC_STATE_FOREIGN;
	case AMDGPU_PMC_GAP_RESET:
	case AMDGPU_PMC_GAP_PARTITION:
		return AMDGPU_PMC_STATE_RESET;
	case AMDGPU_PMC_GAP_LIMITER:
		return AMDGPU_PMC_STATE_LIMITED;
	case AMDGPU_PMC_GAP_FAULT:
	case AMDGPU_PMC_GAP_POWER:
		return AMDGPU_PMC_STATE_FAULT;
	default:
		return AMDGPU_PMC_STATE_IDLE;
	}
}

static void lost(void *listener, u32 gap)
{
	pmc_windows_drop(listener, gap);
}

void pmc_sched_init(struct pmc_sched *sched, struct pmc_hw *hw)
{
	unsigned int class;

	sched->hw = hw;
	hw->lost = lost;
	hw->listener = sched;
	INIT_LIST_HEAD(&sched->orphans);
	for (class = 0; class < PMC_N_CLASSES; class++)
		INIT_LIST_HEAD(&sched->groups[class]);
	INIT_DELAYED_WORK(&sched->work, worker);
	pmc_queues_init(&sched->queues);
	init_irq_work(&sched->kick, kicked);
	sched->barred = AMDGPU_PMC_GAP_UNBOUND;
}

void pmc_sched_fini(struct pmc_sched *sched)
{
	irq_work_sync(&sched->kick);
	cancel_delayed_work_sync(&sched->work);
}

int pmc_sched_create_queue(void)
{
	queue = alloc_workqueue(KBUILD_MODNAME, WQ_UNBOUND, 0);
	return queue ? 0 : -ENOMEM;
}

void pmc_sched_destroy_queue(void)
{
	destroy_workqueue(queue);
}
