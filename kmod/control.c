// SPDX-License-Identifier: GPL-2.0
/*
 * The one owner of a GPU's counters.  It makes the hardware match what the open
 * groups want, always in process context, and its worker keeps it that way.
 */
#include <linux/moduleparam.h>
#include <linux/pci.h>
#include <linux/pm_runtime.h>

#include "control.h"
#include "domain.h"
#include "owner.h"
#include "sampler.h"

/* A turn on the hardware, and how often the worker looks at amdgpu's state. */
#define TICK		msecs_to_jiffies(100)

/* The registers are read back at least this often. */
#define AUDIT_NS	NSEC_PER_SEC

static unsigned int foreign_quiet_ms = 5000;
module_param(foreign_quiet_ms, uint, 0644);
MODULE_PARM_DESC(foreign_quiet_ms, "How long another profiler must be silent before counting resumes");

static struct workqueue_struct *queue;

static bool may_count(const struct pmc_gpu *gpu)
{
	return gpu->cells && !gpu->barred;
}

static void schedule_tick(struct pmc_gpu *gpu)
{
	queue_delayed_work(queue, &gpu->work, TICK);
}

static void notice_upheaval(struct pmc_gpu *gpu)
{
	unsigned long flags = pmc_hw_lock(gpu);
	u32 gap = pmc_burst_upheaval(gpu);

	if (gap)
		pmc_windows_interrupt(gpu, gap);
	pmc_hw_unlock(gpu, flags);
}

static bool needs_read(const struct pmc_event *event, bool all)
{
	return event->window.on && (all || !event->window.open);
}

/* Bring @all events that are on up to date, or just those that lack a baseline. */
static void read_events(struct pmc_gpu *gpu, bool all)
{
	struct pmc_group *group;
	struct pmc_event *event;
	struct list_head *list;
	struct pmc_pass pass;
	unsigned long flags;

	if (!READ_ONCE(gpu->counting))
		return;

	pmc_pass_begin(gpu, &pass, READ_ONCE(gpu->stamp), false);
	pmc_for_each_group(group, list, gpu) {
		flags = pmc_hw_lock(gpu);
		list_for_each_entry(event, &group->events, node)
			if (needs_read(event, all))
				pmc_pass_add(gpu, &pass, event);
		pmc_hw_unlock(gpu, flags);
	}

	if (!pass.xccs || pmc_pass_run(gpu, &pass))
		return;

	pmc_for_each_group(group, list, gpu) {
		flags = pmc_hw_lock(gpu);
		list_for_each_entry(event, &group->events, node)
			if (needs_read(event, all))
				pmc_window_advance(event, pass.after);
		pmc_hw_unlock(gpu, flags);
	}
}

/* Well before the narrowest counter in use can wrap. */
static void schedule_fold(struct pmc_gpu *gpu)
{
	const struct pmc_block *block;
	u64 max_age = U64_MAX;

	pmc_for_each_block(block, gpu->blocks)
		if (gpu->perfmon.layout.used[block->desc->id])
			max_age = min(max_age, pmc_cells_max_age(gpu, block->desc));
	gpu->next_fold = jiffies + nsecs_to_jiffies(max_age / 4) - TICK;
}

static u32 start_burst(struct pmc_gpu *gpu, void *arg)
{
	const u64 *blind_since = arg;
	u64 stamp = pmc_stamp(gpu);
	u32 gap;

	gap = pmc_perfmon_start(gpu);
	if (gap)
		return gap;

	pmc_cells_restart(gpu, stamp);
	pmc_windows_restart(gpu, stamp);
	gpu->suspect = false;
	gpu->stats[AMDGPU_PMC_STAT_PROGRAMS]++;
	if (*blind_since)
		gpu->stats[AMDGPU_PMC_STAT_BLIND_TIME] += stamp - *blind_since;
	return 0;
}

/* One switch resets every block, so everyone's counts are saved first. */
static void reprogram(struct pmc_gpu *gpu, struct pmc_layout *layout)
{
	u64 stamp = READ_ONCE(gpu->stamp), blind_since = ktime_get_ns();
	bool was_counting = READ_ONCE(gpu->counting);

	read_events(gpu, true);
	if (READ_ONCE(gpu->stamp) == stamp)
		blind_since = 0;	/* nothing was latched, so nobody was counting */
	if (was_counting && !READ_ONCE(gpu->counting))
		return;

	if (pmc_perfmon_program(gpu, layout) || pmc_burst(gpu, start_burst, &blind_since))
		return;

	schedule_fold(gpu);
	gpu->next_turn = jiffies + TICK;
	read_events(gpu, false);
}

static bool may_reprogram(struct pmc_gpu *gpu, const struct pmc_layout *layout)
{
	unsigned long quiet = msecs_to_jiffies(READ_ONCE(foreign_quiet_ms));

	/* If we have left nothing running, the checks on the way are enough. */
	if (!gpu->perfmon.started && READ_ONCE(gpu->trouble) != AMDGPU_PMC_GAP_FOREIGN)
		return true;
	if (pmc_owner_audit(gpu, pmc_domains_of(gpu, layout)))
		return false;

	/* rocprof stops the counters between dispatches, so stopped does not mean free. */
	return READ_ONCE(gpu->trouble) != AMDGPU_PMC_GAP_FOREIGN ||
	       time_after_eq(jiffies, READ_ONCE(gpu->foreign_at) + quiet);
}

static void assign_slots(struct pmc_gpu *gpu, struct pmc_group *group)
{
	unsigned long flags = pmc_hw_lock(gpu);

	pmc_slots_assign(gpu, group);
	pmc_hw_unlock(gpu, flags);
}

static void reconcile(struct pmc_gpu *gpu)
{
	struct pmc_layout layout;
	struct pmc_group *group;
	struct list_head *list;

	if (pmc_slots_plan(gpu, &layout) && may_reprogram(gpu, &layout)) {
		reprogram(gpu, &layout);
		return;
	}

	/* A group may have gained or lost an event, and with it its place. */
	pmc_for_each_group(group, list, gpu)
		if (!group->placed && READ_ONCE(gpu->counting))
			assign_slots(gpu, group);
}

/* Put a group on the hardware now, if it is entitled.  Otherwise the worker keeps trying. */
void pmc_control_place(struct pmc_gpu *gpu, struct pmc_group *group)
{
	if (!may_count(gpu) || group->orphan)
		return;

	notice_upheaval(gpu);
	if (READ_ONCE(gpu->counting) && pmc_layout_has_group(&gpu->perfmon.layout, group))
		assign_slots(gpu, group);
	else
		reconcile(gpu);
	schedule_tick(gpu);
}

static void audit(struct pmc_gpu *gpu)
{
	unsigned long flags = pmc_hw_lock(gpu);
	/* A latch is stamped, and comes with a check of its own. */
	bool due = gpu->counting && (gpu->suspect || ktime_get_ns() > gpu->stamp + AUDIT_NS);

	if (due) {
		gpu->suspect = false;
		pmc_stamp(gpu);
	}
	pmc_hw_unlock(gpu, flags);

	if (due)
		pmc_owner_audit(gpu, 0);
}

static void tick(struct pmc_gpu *gpu)
{
	bool fold;

	notice_upheaval(gpu);
	audit(gpu);

	if (READ_ONCE(gpu->counting) && time_after_eq(jiffies, gpu->next_turn)) {
		pmc_slots_rotate(gpu);
		gpu->next_turn = jiffies + TICK;
	}
	reconcile(gpu);

	fold = time_after_eq(jiffies, gpu->next_fold);
	if (fold)
		schedule_fold(gpu);
	read_events(gpu, fold);
}

static void worker(struct work_struct *work)
{
	struct pmc_gpu *gpu = container_of(work, struct pmc_gpu, work.work);
	unsigned long flags;

	mutex_lock(&gpu->lock);
	if (may_count(gpu)) {
		flags = pmc_hw_lock(gpu);
		gpu->stats[AMDGPU_PMC_STAT_WAKEUPS]++;
		pmc_hw_unlock(gpu, flags);

		tick(gpu);
		schedule_tick(gpu);
	}
	mutex_unlock(&gpu->lock);
}

static void kicked(struct irq_work *kick)
{
	struct pmc_gpu *gpu = container_of(kick, struct pmc_gpu, kick);

	mod_delayed_work(queue, &gpu->work, 0);
}

/* perf may hold a runqueue lock, so even queueing work has to wait for an interrupt. */
void pmc_control_kick(struct pmc_gpu *gpu)
{
	irq_work_queue(&gpu->kick);
}

/* Save the counts, stop the counters if they are ours, and leave the GPU alone. */
static void stop(struct pmc_gpu *gpu, u32 gap)
{
	unsigned long flags;

	notice_upheaval(gpu);
	read_events(gpu, true);

	flags = pmc_hw_lock(gpu);
	pmc_windows_interrupt(gpu, gap);
	pmc_hw_unlock(gpu, flags);

	pmc_perfmon_stop(gpu);
	cancel_delayed_work(&gpu->work);
}

/* No register is touched from the return of this call until pmc_control_unbar(). */
void pmc_control_bar(struct pmc_gpu *gpu, u32 gap)
{
	unsigned long flags;

	if (may_count(gpu))
		stop(gpu, gap);

	flags = pmc_hw_lock(gpu);
	gpu->barred |= gap;
	pmc_hw_unlock(gpu, flags);
}

void pmc_control_unbar(struct pmc_gpu *gpu, u32 gap)
{
	unsigned long flags = pmc_hw_lock(gpu);

	gpu->barred &= ~gap;
	pmc_hw_unlock(gpu, flags);

	if (!may_count(gpu))
		return;

	notice_upheaval(gpu);
	reconcile(gpu);
	schedule_tick(gpu);
}

bool pmc_control_has_groups(struct pmc_gpu *gpu)
{
	unsigned int class;

	for (class = 0; class < PMC_N_CLASSES; class++)
		if (!list_empty(&gpu->groups[class]))
			return true;
	return false;
}

/* Get an attached GPU ready for its first group.  Touches none of our registers. */
int pmc_control_wake(struct pmc_gpu *gpu)
{
	struct pmc_cells *cells;
	unsigned long flags;
	int err;

	if (gpu->cells)
		return 0;

	cells = pmc_cells_create(gpu);
	if (!cells)
		return -ENOMEM;

	err = pmc_keeper_start(&gpu->keeper, gpu->amdgpu.mutexes, gpu->id);
	if (err)
		goto err_destroy;

	/* Its own errors, EACCES among them, mean something else to perf's users. */
	if (pm_runtime_resume_and_get(&gpu->amdgpu.pdev->dev)) {
		err = -EIO;
		goto err_stop;
	}

	flags = pmc_hw_lock(gpu);
	gpu->cells = cells;
	gpu->trouble = AMDGPU_PMC_GAP_REPROGRAM;
	pmc_burst_upheaval(gpu);
	pmc_hw_unlock(gpu, flags);
	return 0;

err_stop:
	pmc_keeper_stop(&gpu->keeper);
err_destroy:
	pmc_cells_destroy(cells);
	return err;
}

/* After the last group, or before unbind.  Leaves no timer, thread or power reference. */
void pmc_control_sleep(struct pmc_gpu *gpu)
{
	struct pmc_cells *cells = gpu->cells;
	unsigned long flags;

	if (!cells)
		return;
	if (may_count(gpu))
		stop(gpu, AMDGPU_PMC_GAP_REPROGRAM);

	flags = pmc_hw_lock(gpu);
	gpu->cells = NULL;
	pmc_hw_unlock(gpu, flags);
	pmc_keeper_stop(&gpu->keeper);
	pmc_cells_destroy(cells);

	pm_runtime_mark_last_busy(&gpu->amdgpu.pdev->dev);
	pm_runtime_put_autosuspend(&gpu->amdgpu.pdev->dev);
}

/* Stop another profiler's counters, whether or not any of ours are waiting. */
int pmc_control_seize(struct pmc_gpu *gpu)
{
	int err;

	if (READ_ONCE(gpu->counting) || (gpu->barred & ~AMDGPU_PMC_GAP_PAUSE))
		return 0;

	err = pmc_control_wake(gpu);
	if (err)
		return err;

	notice_upheaval(gpu);
	pmc_perfmon_seize(gpu);
	if (!pmc_control_has_groups(gpu))
		pmc_control_sleep(gpu);
	return 0;
}

void pmc_control_init(struct pmc_gpu *gpu)
{
	INIT_DELAYED_WORK(&gpu->work, worker);
	init_irq_work(&gpu->kick, kicked);
	gpu->barred = AMDGPU_PMC_GAP_UNBOUND;
}

void pmc_control_fini(struct pmc_gpu *gpu)
{
	irq_work_sync(&gpu->kick);
	cancel_delayed_work_sync(&gpu->work);
}

int pmc_control_create_queue(void)
{
	queue = alloc_workqueue(KBUILD_MODNAME, WQ_UNBOUND, 0);
	return queue ? 0 : -ENOMEM;
}

void pmc_control_destroy_queue(void)
{
	destroy_workqueue(queue);
}
