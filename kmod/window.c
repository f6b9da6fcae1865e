// SPDX-License-Identifier: GPL-2.0
/*
 * The one rule for everything that interrupts counting.
 *
 * An event counts only from one good read to the next, with the counters known
 * to have run untouched in between: a window.  Each read closes a window and
 * opens the next.  Whatever else happens drops the open window, count and time
 * together, and leaves its name behind as a gap.
 */
#include <linux/jiffies.h>

#include "gpu.h"

/* Why an event that is on has no window. */
static u32 current_gap(const struct pmc_event *event)
{
	const struct pmc_gpu *gpu = event->group->gpu;

	if (event->group->orphan)
		return AMDGPU_PMC_GAP_UNBOUND;
	if (gpu->barred)
		return gpu->barred;
	if (!gpu->counting)
		return gpu->trouble;
	if (event->slot < 0)
		return AMDGPU_PMC_GAP_SLOTS;
	return gpu->suspect ? AMDGPU_PMC_GAP_FAULT : AMDGPU_PMC_GAP_LOCK;
}

static const struct pmc_cell *cell_of(const struct pmc_event *event, unsigned int inst)
{
	const struct pmc_cells *cells = event->group->gpu->cells;

	return &cells->cell[pmc_cell_number(cells, event->desc->id, inst, event->slot)];
}

/* Harvest before switching off. */
void pmc_window_switch(struct pmc_event *event, bool on)
{
	struct pmc_group *group = event->group;

	if (event->window.on == on)
		return;

	event->window = (struct pmc_window){ .on = on, .on_since = group->gpu->stamp };
	WRITE_ONCE(group->n_on, on ? group->n_on + 1 : group->n_on - 1);
}

void pmc_window_drop(struct pmc_event *event, u32 gap)
{
	if (event->window.open)
		event->window.harvest.gaps |= gap;
	event->window.open = false;
}

/* The same, and forget what has been gathered but not reported. */
void pmc_window_discard(struct pmc_event *event, u32 gap)
{
	event->window.open = false;
	event->window.harvest = (struct pmc_harvest){ .gaps = event->window.harvest.gaps | gap };
}

/**
 * pmc_window_advance() - move an event up to what its cells now hold
 * @event: on or off
 * @after: a stamp
 *
 * Right at any time, whoever read the cells and whenever.
 *
 * Return: whether the event now has a window that starts later than @after.
 */
bool pmc_window_advance(struct pmc_event *event, u64 after)
{
	struct pmc_gpu *gpu = event->group->gpu;
	struct pmc_window *window = &event->window;
	u64 sum = 0, first = U64_MAX, last = 0;
	unsigned int inst;

	if (!window->on || !gpu->counting || event->slot < 0)
		return false;

	pmc_for_each_instance(inst, event->instances) {
		const struct pmc_cell *cell = cell_of(event, inst);

		sum += cell->value;
		first = min(first, cell->stamp);
		last = max(last, cell->stamp);
	}
	if (first <= window->on_since)
		return false;

	if (last - window->first > pmc_cells_max_age(gpu, event->desc))
		pmc_window_drop(event, AMDGPU_PMC_GAP_LOCK);

	if (window->open) {
		/* Only a level can fall.  It counts by how much it has risen. */
		window->harvest.count += max_t(s64, sum - window->base, 0);
		window->harvest.covered += first - window->first;
	}
	window->open = true;
	window->base = sum;
	window->first = first;
	window->last = last;
	return first > after;
}

/* Take what has been gathered.  If no window is open, the gap goes on. */
struct pmc_harvest pmc_window_harvest(struct pmc_event *event)
{
	u32 gap = event->window.open ? 0 : current_gap(event);
	struct pmc_harvest harvest = event->window.harvest;

	harvest.gaps |= gap;
	event->window.harvest = (struct pmc_harvest){ .gaps = gap };
	return harvest;
}

static const struct pmc_cell *first_cell(const struct pmc_event *event)
{
	return cell_of(event, find_first_bit(event->instances, PMC_MAX_INSTANCES));
}

/* The counters were reset at @stamp.  For those that it zeroed, that is a baseline for free. */
void pmc_windows_restart(struct pmc_gpu *gpu, u64 stamp)
{
	struct pmc_group *group;
	struct pmc_event *event;
	struct list_head *list;

	gpu->counting = true;
	pmc_for_each_group(group, list, gpu) {
		bool placed = pmc_slots_assign(gpu, group);

		list_for_each_entry(event, &group->events, node) {
			struct pmc_window *window = &event->window;

			if (window->on && !placed)
				window->harvest.gaps |= AMDGPU_PMC_GAP_SLOTS;
			window->open = window->on && placed && first_cell(event)->stamp;
			window->base = 0;
			window->first = stamp;
			window->last = stamp;
		}
	}
}

void pmc_windows_drop(struct pmc_gpu *gpu, u32 gap)
{
	struct pmc_group *group;
	struct pmc_event *event;
	struct list_head *list;

	pmc_for_each_group(group, list, gpu)
		list_for_each_entry(event, &group->events, node)
			pmc_window_drop(event, gap);
}

/* The counters are not ours, or not running, until the worker has started them again. */
void pmc_windows_interrupt(struct pmc_gpu *gpu, u32 gap)
{
	if (gap == AMDGPU_PMC_GAP_FOREIGN) {
		if (gpu->counting || gpu->trouble != gap)
			gpu->stats[AMDGPU_PMC_STAT_FOREIGN]++;
		WRITE_ONCE(gpu->foreign_at, jiffies);
	}
	if (gap == AMDGPU_PMC_GAP_FAULT)
		gpu->stats[AMDGPU_PMC_STAT_FAULTS]++;
	if (gpu->counting)
		pmc_windows_drop(gpu, gap);

	WRITE_ONCE(gpu->trouble, gap);
	WRITE_ONCE(gpu->counting, false);
}
