// SPDX-License-Identifier: GPL-2.0
/* Opening and closing events: the two moments at which perf lets us sleep. */
#include <linux/slab.h>

#include "config.h"
#include "control.h"
#include "gpu.h"
#include "permission.h"
#include "request.h"
#include "stray.h"

static enum amdgpu_pmc_class class_of(const struct perf_event *perf)
{
	if (perf->group_leader->attr.pinned)
		return AMDGPU_PMC_CLASS_PINNED;
	return pmc_config_background(&perf->attr) ? AMDGPU_PMC_CLASS_BACKGROUND :
						    AMDGPU_PMC_CLASS_ORDINARY;
}

/* A software leader has no place to keep our group, so go by its id. */
static struct pmc_group *find_group(struct pmc_gpu *gpu, const struct perf_event *perf)
{
	const struct perf_event *leader = perf->group_leader;
	struct pmc_group *group;
	struct list_head *list;

	if (leader == perf)
		return NULL;
	if (leader->pmu == perf->pmu)
		return ((struct pmc_event *)leader->pmu_private)->group;

	pmc_for_each_group(group, list, gpu)
		if (group->leader_id == leader->id)
			return group;
	return NULL;
}

static struct pmc_group *create_group(struct pmc_gpu *gpu, const struct perf_event *perf)
{
	struct pmc_group *group = kzalloc(sizeof(*group), GFP_KERNEL_ACCOUNT);

	if (!group)
		return NULL;

	group->gpu = gpu;
	group->leader_id = perf->group_leader->id;
	group->class = class_of(perf);
	group->on_request = pmc_config_on_request(&perf->attr);
	group->pid = get_pid(task_tgid(current));
	get_task_comm(group->comm, current);
	INIT_LIST_HEAD(&group->events);
	return group;
}

static void link_event(struct pmc_event *event, struct pmc_group *group)
{
	struct pmc_gpu *gpu = group->gpu;
	unsigned long flags = pmc_hw_lock(gpu);

	if (!group->n_events++)
		list_add_tail(&group->node, &gpu->groups[group->class]);
	list_add_tail(&event->node, &group->events);
	event->group = group;
	group->placed = false;
	pmc_hw_unlock(gpu, flags);

	gpu->n_events++;
}

/* The group goes with its last event. */
static void unlink_event(struct pmc_event *event)
{
	struct pmc_group *group = event->group;
	struct pmc_gpu *gpu = group->gpu;
	unsigned long flags = pmc_hw_lock(gpu);

	pmc_window_switch(event, false);
	list_del(&event->node);
	if (!--group->n_events)
		list_del(&group->node);
	pmc_hw_unlock(gpu, flags);

	gpu->n_events--;
	if (!group->n_events) {
		put_pid(group->pid);
		kfree(group);
	}
}

/* The counters that reading @group takes, were it on the hardware as in @layout. */
static unsigned int count_values(const struct pmc_group *group, const struct pmc_layout *layout)
{
	const struct pmc_event *event;
	unsigned int values = 0;
	int block, slot;

	for (block = 0; block < PMC_N_BLOCKS; block++) {
		for (slot = 0; slot < layout->used[block]; slot++) {
			DECLARE_BITMAP(instances, PMC_MAX_INSTANCES) = {};

			list_for_each_entry(event, &group->events, node)
				if (event->desc->id == block && pmc_layout_find(layout, event) == slot)
					bitmap_or(instances, instances, event->instances,
						  PMC_MAX_INSTANCES);
			values += bitmap_weight(instances, PMC_MAX_INSTANCES);
		}
	}
	return values;
}

/* Could @group, with its new member, ever count? */
static int check_group(const struct pmc_group *group)
{
	struct pmc_layout layout = {};

	if (!pmc_layout_add_group(&layout, group))
		return -EINVAL;
	if (group->n_events > AMDGPU_PMC_MAX_GROUP)
		return -E2BIG;
	if (!group->on_request && count_values(group, &layout) > AMDGPU_PMC_DIRECT_VALUES)
		return -E2BIG;
	if (group->class == AMDGPU_PMC_CLASS_PINNED && !pmc_slots_pinned_fit(group->gpu))
		return -EBUSY;
	return 0;
}

static int check_joining(const struct pmc_group *group, const struct perf_event *perf)
{
	if (group->class != class_of(perf) || group->on_request != pmc_config_on_request(&perf->attr))
		return -EINVAL;
	if (group->orphan)
		return -ENODEV;
	return group->baseline_at ? -EBUSY : 0;
}

static int open_event(struct pmc_gpu *gpu, struct pmc_event *event)
{
	struct pmc_group *group;
	int err;

	if (!gpu->attached)
		return -ENODEV;
	if (gpu->n_events == AMDGPU_PMC_MAX_EVENTS)
		return -ENOSPC;

	err = pmc_config_decode(event, gpu->blocks);
	if (err)
		return err;

	group = find_group(gpu, event->perf);
	if (group) {
		err = check_joining(group, event->perf);
		if (err)
			return err;
	} else {
		group = create_group(gpu, event->perf);
		if (!group)
			return -ENOMEM;
	}

	link_event(event, group);
	err = check_group(group) ?: pmc_control_wake(gpu);
	if (err) {
		unlink_event(event);
		return err;
	}

	/* A group that is sampled on request is programmed once, at its first sample. */
	if (!group->on_request)
		pmc_control_place(gpu, group);
	else if (event->perf == event->perf->group_leader)
		pmc_request_add_leader(group, event->perf);
	return 0;
}

static void destroy_event(struct perf_event *perf)
{
	struct pmc_event *event = perf->pmu_private;
	struct pmc_gpu *gpu = event->group->gpu;

	if (READ_ONCE(event->group->leader) == perf)
		pmc_request_remove_leader(event->group);

	mutex_lock(&gpu->lock);
	unlink_event(event);
	if (!pmc_control_has_groups(gpu))
		pmc_control_sleep(gpu);
	pmc_strays_watch(gpu);
	mutex_unlock(&gpu->lock);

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
	struct pmc_event *event;
	int err;

	err = pmc_config_check(perf);
	if (err)
		return err;

	perf->cpu = pmc_pmu_cpu();
	if (!leader_will_do(perf))
		return -EINVAL;

	err = pmc_permission(perf->group_leader == perf ? NULL : perf->group_leader->ctx);
	if (err)
		return err;

	event = kzalloc(sizeof(*event), GFP_KERNEL_ACCOUNT);
	if (!event)
		return -ENOMEM;
	event->perf = perf;
	event->slot = -1;
	INIT_LIST_HEAD(&event->batch_node);

	mutex_lock(&gpu->lock);
	err = open_event(gpu, event);
	mutex_unlock(&gpu->lock);
	if (err) {
		kfree(event);
		return err;
	}

	perf->pmu_private = event;
	perf->destroy = destroy_event;
	return 0;
}
