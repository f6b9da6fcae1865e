// SPDX-License-Identifier: GPL-2.0
/*
 * A GPU's own PMU, which has every event.
 *
 * To enable one event, perf removes and adds all the others.  So add and del
 * only take notes, and pmu_enable acts on those that have not cancelled out.
 * add never fails: slots.c decides who counts, and time_running tells.
 */
#include <linux/cpuhotplug.h>
#include <linux/module.h>
#include <linux/percpu.h>
#include <linux/rwsem.h>
#include <linux/xarray.h>

#include "direct.h"
#include "event.h"
#include "gpu.h"
#include "sysfs.h"

/* Per CPU, since two are in our callbacks at once while events migrate. */
struct pmc_batches {
	struct list_head switched;	/* added or removed since pmu_disable */
	struct list_head reads;		/* of the current transaction */
	bool in_read_txn;
};

/* It has the events of all GPUs, and spends the time of their direct reads. */
static unsigned int owner_cpu;
module_param_named(cpu, owner_cpu, uint, 0444);
MODULE_PARM_DESC(cpu, "The CPU for perf's callbacks, for as long as it is online (default 0)");

static enum cpuhp_state hotplug_state;
static struct task_struct *migrator;	/* is moving them to another */
static DECLARE_RWSEM(migration_sem);	/* and holds this meanwhile */

static struct pmc_batches *this_cpu_batches(struct pmu *pmu)
{
	return this_cpu_ptr(to_pmc_pmu(pmu)->batches);
}

static int pmc_pmu_event_init(struct perf_event *perf)
{
	if (perf->attr.type != perf->pmu->type)
		return -ENOENT;
	return pmc_event_init(to_pmc_pmu(perf->pmu)->gpu, perf);
}

static void note_switch(struct pmc_event *event, bool added)
{
	if (event->group->base.on_request)
		return;

	event->added = added;
	if (list_empty(&event->batch_node))
		list_add_tail(&event->batch_node, &this_cpu_batches(event->perf->pmu)->switched);
}

static int pmc_pmu_add(struct perf_event *perf, int flags)
{
	note_switch(perf->pmu_private, true);
	return 0;
}

static void pmc_pmu_del(struct perf_event *perf, int flags)
{
	struct pmc_event *event = perf->pmu_private;

	/* Between CPUs perf's clocks stop, so a gap would not show.  Keep counting. */
	event->must_read = in_task() && current == READ_ONCE(migrator);
	note_switch(event, event->must_read);
}

/* perf calls these only to throttle a sampling event, or the group that it is in. */
static void pmc_pmu_start_stop(struct perf_event *perf, int flags)
{
}

static void pmc_pmu_disable(struct pmu *pmu)
{
}

/* Follows every add and del before perf returns to its caller. */
static void pmc_pmu_enable(struct pmu *pmu)
{
	struct list_head *switched = &this_cpu_batches(pmu)->switched;
	struct pmc_event *event, *next;

	list_for_each_entry_safe(event, next, switched, batch_node) {
		if (event->added == event->claim.window.on && !event->must_read) {
			pmc_running_skip(event);
			list_del_init(&event->batch_node);
		}
		event->must_read = false;
	}
	if (!list_empty(switched))
		pmc_direct_update(to_pmc_pmu(pmu)->gpu, switched);
}

static bool can_read(const struct pmc_event *event)
{
	return event->added && list_empty(&event->batch_node);
}

/*
 * Is perf reading all members of a software leader in turn, with no transaction?
 * It does that for a sample, and on older kernels for a read() of the group.
 */
static bool reading_members(const struct pmc_event *event, bool updated)
{
	struct perf_event *leader = event->perf->group_leader;

	if (leader->pmu == event->perf->pmu)
		return false;
	return updated ? leader->tstamp == event->perf->tstamp : is_sampling_event(leader);
}

/* The first reads for all, as the limit on a group's size assumes. */
static void read_members(struct pmc_event *first, bool updated)
{
	struct perf_event *sibling;
	LIST_HEAD(batch);

	for_each_sibling_event(sibling, first->perf->group_leader) {
		struct pmc_event *event = sibling->pmu_private;

		if (sibling->pmu != first->perf->pmu || !can_read(event))
			continue;
		event->read_ahead = event != first;
		list_add_tail(&event->batch_node, &batch);
	}
	pmc_direct_update(first->group->gpu, &batch);
	if (updated)
		pmc_running_settle_leader(first);
}

static void read_alone(struct pmc_event *event, bool updated)
{
	LIST_HEAD(batch);

	list_add_tail(&event->batch_node, &batch);
	event->maybe_reset = pmc_direct_update(event->group->gpu, &batch) && updated;
}

static void pmc_pmu_read(struct perf_event *perf)
{
	struct pmc_event *event = perf->pmu_private;
	struct pmc_batches *batches;
	bool updated, done;

	if (pmc_hw_lock_forbidden() || !can_read(event))
		return;

	updated = pmc_running_updated(event);
	done = event->read_ahead && !updated;
	event->read_ahead = false;

	batches = this_cpu_batches(perf->pmu);
	if (batches->in_read_txn)
		list_add_tail(&event->batch_node, &batches->reads);
	else if (!done && reading_members(event, updated))
		read_members(event, updated);
	else if (!done)
		read_alone(event, updated);
}

static void pmc_pmu_start_txn(struct pmu *pmu, unsigned int flags)
{
	this_cpu_batches(pmu)->in_read_txn = flags & PERF_PMU_TXN_READ;
}

static int pmc_pmu_commit_txn(struct pmu *pmu)
{
	struct pmc_batches *batches = this_cpu_batches(pmu);
	struct pmc_event *member;

	batches->in_read_txn = false;
	member = list_first_entry_or_null(&batches->reads, struct pmc_event, batch_node);
	if (member) {
		pmc_direct_update(to_pmc_pmu(pmu)->gpu, &batches->reads);
		pmc_running_settle_leader(member);
	}
	return 0;
}

/* Only an add transaction is ever cancelled, and perf has called del for it. */
static void pmc_pmu_cancel_txn(struct pmu *pmu)
{
}

int pmc_pmu_register(struct pmc_gpu *gpu)
{
	struct pmc_pmu *pmu = &gpu->pmu;
	int cpu, err;

	if (pmu->registered)
		return 0;

	pmu->batches = alloc_percpu(struct pmc_batches);
	if (!pmu->batches)
		return -ENOMEM;
	for_each_possible_cpu(cpu) {
		INIT_LIST_HEAD(&per_cpu_ptr(pmu->batches, cpu)->switched);
		INIT_LIST_HEAD(&per_cpu_ptr(pmu->batches, cpu)->reads);
	}

	pmu->pmu = (struct pmu){
		.event_init = pmc_pmu_event_init,
		.add = pmc_pmu_add,
		.del = pmc_pmu_del,
		.start = pmc_pmu_start_stop,
		.stop = pmc_pmu_start_stop,
		.read = pmc_pmu_read,
		.pmu_disable = pmc_pmu_disable,
		.pmu_enable = pmc_pmu_enable,
		.start_txn = pmc_pmu_start_txn,
		.commit_txn = pmc_pmu_commit_txn,
		.cancel_txn = pmc_pmu_cancel_txn,
	};
	err = pmc_sysfs_register(pmu, gpu, NULL);
	if (err)
		free_percpu(pmu->batches);
	return err;
}

/* Does perf have any event in this PMU's contexts?  One that is migrating is in none. */
bool pmc_pmu_in_use(struct pmc_gpu *gpu)
{
	bool in_use = false;
	int cpu;

	if (!down_read_trylock(&migration_sem))
		return true;
	for_each_possible_cpu(cpu)
		in_use |= pmc_compat_context_events(&gpu->pmu.pmu, cpu) != 0;
	up_read(&migration_sem);
	return in_use;
}

/*
 * Only at module exit, when no event is open.  Before Linux 6.16, perf leaves
 * the events of an unregistered PMU with dangling pointers.
 */
void pmc_pmu_unregister(struct pmc_gpu *gpu)
{
	if (!gpu->pmu.registered)
		return;

	perf_pmu_unregister(&gpu->pmu.pmu);
	free_percpu(gpu->pmu.batches);
}

unsigned int pmc_pmu_cpu(void)
{
	return READ_ONCE(owner_cpu);
}

/* Runs on @cpu, so the del callbacks run in this task. */
static int cpu_going_offline(unsigned int cpu)
{
	unsigned int target = cpumask_any_but(cpu_online_mask, cpu);
	struct pmc_gpu *gpu;
	unsigned long id;

	if (cpu != owner_cpu || target >= nr_cpu_ids)
		return 0;

	down_write(&migration_sem);
	WRITE_ONCE(owner_cpu, target);
	WRITE_ONCE(migrator, current);
	xa_for_each(&pmc_gpus, id, gpu)
		/* Pairs with pmc_sysfs_register(). */
		if (smp_load_acquire(&gpu->pmu.registered))
			perf_pmu_migrate_context(&gpu->pmu.pmu, cpu, target);
	WRITE_ONCE(migrator, NULL);
	up_write(&migration_sem);
	return 0;
}

int pmc_pmu_hotplug_init(void)
{
	int state;

	cpus_read_lock();
	if (owner_cpu >= nr_cpu_ids || !cpu_online(owner_cpu))
		owner_cpu = cpumask_first(cpu_online_mask);
	state = cpuhp_setup_state_nocalls_cpuslocked(CPUHP_AP_ONLINE_DYN, "perf/amdgpu_pmc:online",
						     NULL, cpu_going_offline);
	cpus_read_unlock();
	if (state < 0)
		return state;

	hotplug_state = state;
	return 0;
}

void pmc_pmu_hotplug_exit(void)
{
	cpuhp_remove_state_nocalls(hotplug_state);
}
