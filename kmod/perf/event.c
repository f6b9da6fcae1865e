// SPDX-License-Identifier: GPL-2.0
/* Opening and closing events: the two moments at which perf lets us sleep. */
#include <linux/slab.h>

#include "config.h"
#include "event.h"
#include "gpu.h"
#include "keepalive.h"
#include "leaders.h"
#include "permission.h"

static enum amdgpu_pmc_class class_of(const struct perf_event *perf)
{
	if (perf->group_leader->attr.pinned)
		return AMDGPU_PMC_CLASS_PINNED;
	return pmc_config_background(&perf->attr) ? AMDGPU_PMC_CLASS_BACKGROUND :
						    AMDGPU_PMC_CLASS_ORDINARY;
}

/* A software leader has no place to keep our group, so go by its id. */
static struct pmc_perf_group *find_group(struct pmc_gpu *gpu, const struct perf_event *perf)
{
	const struct perf_event *leader = perf->group_leader;
	struct pmc_group *group;
	struct list_head *list;

	if (leader == perf)
		return NULL;
	if (leader->pmu == perf->pmu)
		return ((struct pmc_event *)leader->pmu_private)->group;

	pmc_for_each_group(group, list, &gpu->sched)
		if (to_pmc_perf_group(group)->leader_id == leader->id)
			return to_pmc_perf_group(group);
	return NULL;
}

static bool has_equal(const struct pmc_perf_group *group, const struct perf_event_attr *attr)
{
	const struct pmc_event *event;

	pmc_for_each_event(event, group) {
		const struct perf_event_attr *other = &event->perf->attr;

		if (other->config == attr->config && other->config1 == attr->config1 &&
		    other->config2 == attr->config2)
			return true;
	}
	return false;
}

/*
 * Any one CPU will do to open an event.  But "perf stat -C 0-3" opens it on each
 * and adds them up, so all but the first of those have to be refused.
 */
static bool open_through_other_cpu(struct pmc_gpu *gpu, const struct perf_event *perf, int via)
{
	struct pmc_group *base;
	struct list_head *list;

	if (via == PMC_VIA_CPUMASK && !gpu->n_detours)
		return false;

	pmc_for_each_group(base, list, &gpu->sched) {
		const struct pmc_perf_group *group = to_pmc_perf_group(base);

		if (group->via != via && group->pid == task_tgid(current) &&
		    has_equal(group, &perf->attr))
			return true;
	}
	return false;
}

static struct pmc_perf_group *create_group(struct pmc_gpu *gpu, const struct perf_event *perf,
					   int via)
{
	struct pmc_perf_group *group = kzalloc(sizeof(*group), GFP_KERNEL_ACCOUNT);

	if (!group)
		return NULL;

	group->gpu = gpu;
	group->base.sched = &gpu->sched;
	group->leader_id = perf->group_leader->id;
	group->base.class = class_of(perf);
	group->base.on_request = pmc_config_on_request(&perf->attr);
	group->pid = get_pid(task_tgid(current));
	get_task_comm(group->comm, current);
	group->via = via;
	gpu->n_detours += via != PMC_VIA_CPUMASK;
	return group;
}

/* The group goes with its last event. */
static void unlink_event(struct pmc_event *event)
{
	struct pmc_perf_group *group = event->group;

	pmc_group_remove(&event->claim);
	if (!group->base.n_claims) {
		group->gpu->n_detours -= group->via != PMC_VIA_CPUMASK;
		put_pid(group->pid);
		kfree(group);
	}
}

static int check_joining(const struct pmc_perf_group *group, const struct perf_event *perf)
{
	if (group->base.class != class_of(perf) ||
	    group->base.on_request != pmc_config_on_request(&perf->attr))
		return -EINVAL;
	if (group->base.orphan)
		return -ENODEV;
	return group->baseline_at ? -EBUSY : 0;
}

/*
 * perf 7.3 leaves a GPU that refuses out of a total over all GPUs, and shows the rest at 100%.
 * So where there are several, one that has failed its self-test takes the event and covers no time.
 */
static int admit(struct pmc_gpu *gpu, struct pmc_event *event)
{
	int err = pmc_sched_admit(&gpu->sched, &event->claim);

	return !event->group->base.on_request && xa_load(&pmc_gpus, 1) ? 0 : err;
}

static int open_event(struct pmc_gpu *gpu, struct pmc_event *event, int via)
{
	struct pmc_perf_group *group;
	int err;

	if (!gpu->hw.attached)
		return -ENODEV;
	if (gpu->sched.n_claims == AMDGPU_PMC_MAX_EVENTS)
		return -ENOSPC;

	err = pmc_config_decode(&event->claim, &event->perf->attr, gpu->hw.blocks,
				gpu->hw.shape.arch->stages);
	if (err)
		return err;

	if (open_through_other_cpu(gpu, event->perf, via))
		return -EINVAL;

	group = find_group(gpu, event->perf);
	if (group) {
		err = check_joining(group, event->perf);
		if (err)
			return err;
	} else {
		group = create_group(gpu, event->perf, via);
		if (!group)
			return -ENOMEM;
	}

	event->group = group;
	pmc_group_add(&group->base, &event->claim);
	err = pmc_group_check(&group->base, &event->claim) ?: pmc_sched_wake(&gpu->sched) ?:
	      admit(gpu, event);
	if (err) {
		unlink_event(event);
		if (!pmc_sched_has_groups(&gpu->sched))
			pmc_sched_sleep(&gpu->sched);
		return err;
	}

	/* A group that is sampled on request is programmed once, at its first sample. */
	if (!group->base.on_request)
		pmc_sched_place(&gpu->sched, &group->base);
	else if (event->perf == event->perf->group_leader)
		pmc_leaders_add(group, event->perf);
	return 0;
}

static void destroy_event(struct perf_event *perf)
{
	struct pmc_event *event = perf->pmu_private;
	struct pmc_gpu *gpu = event->group->gpu;

	if (READ_ONCE(event->group->leader) == perf)
		pmc_leaders_remove(event->group);

	mutex_lock(&gpu->hw.mutex);
	unlink_event(event);
	pmc_sched_tend_queues(&gpu->sched);
	if (!pmc_sched_has_groups(&gpu->sched))
		pmc_sched_sleep(&gpu->sched);
	pmc_keepalive_watch(gpu);
	mutex_unlock(&gpu->hw.mutex);

	kfree(event);
}

/* perf would refuse another PMU's leader too, but only afterwards. */
static bool leader_will_do(struct perf_event *perf)
{
	struct perf_event *leader = perf->group_leader;

	if (leader == perf)
		return true;
	if (leader->cpu != perf->cpu || perf->attr.pinned)
		return false;
	return leader->pmu == perf->pmu ||
	       (is_software_event(leader) && !pmc_config_on_request(&perf->attr));
}

int pmc_event_init(struct pmc_gpu *gpu, struct perf_event *perf)
{
	int cpu = pmc_pmu_cpu(), via = perf->cpu == cpu ? PMC_VIA_CPUMASK : perf->cpu;
	struct pmc_event *event;
	int err;

	err = pmc_config_check(perf);
	if (err)
		return err;

	perf->cpu = cpu;
	if (!leader_will_do(perf))
		return -EINVAL;

	err = pmc_permission(perf->group_leader == perf ? NULL : perf->group_leader->ctx);
	if (err)
		return err;

	event = kzalloc(sizeof(*event), GFP_KERNEL_ACCOUNT);
	if (!event)
		return -ENOMEM;
	event->perf = perf;
	INIT_LIST_HEAD(&event->batch_node);

	mutex_lock(&gpu->hw.mutex);
	err = open_event(gpu, event, via);
	mutex_unlock(&gpu->hw.mutex);
	if (err) {
		kfree(event);
		return err;
	}

	perf->pmu_private = event;
	perf->destroy = destroy_event;
	return 0;
}
