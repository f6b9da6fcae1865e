// SPDX-License-Identifier: GPL-2.0
#include <time.h>

#include "page.h"

/* Label values are an interface, so they are not explain_state()'s sentences. */
static const char * const states[] = {
	[AMDGPU_PMC_STATE_UNBOUND] = "unbound",
	[AMDGPU_PMC_STATE_REFUSED] = "refused",
	[AMDGPU_PMC_STATE_IDLE] = "idle",
	[AMDGPU_PMC_STATE_COUNTING] = "counting",
	[AMDGPU_PMC_STATE_PAUSED] = "paused",
	[AMDGPU_PMC_STATE_FOREIGN] = "foreign",
	[AMDGPU_PMC_STATE_RESET] = "reset",
	[AMDGPU_PMC_STATE_SUSPENDED] = "suspended",
	[AMDGPU_PMC_STATE_FAULT] = "fault",
	[AMDGPU_PMC_STATE_LIMITED] = "limited",
};

/* Where a series belongs.  Each level adds a label. */
struct scope {
	struct metrics *page;
	const char *address;
	int partition;		/* or -1 */
	const char *group;	/* or NULL */
};

static struct metric *page_begin(const struct scope *scope, const char *name, const char *help)
{
	struct metric *metric = metric_begin(scope->page, name, help);

	metric_label(metric, "pci_address", scope->address);
	if (scope->partition >= 0)
		metric_label_number(metric, "partition", scope->partition);
	return scope->group ? metric_label(metric, "group", scope->group) : metric;
}

static void page_add_omission(const struct scope *scope, const char *reason)
{
	struct metric *metric = page_begin(scope, "group_omitted",
					   "Why a group's series are left out.");

	metric_integer(metric_label(metric, "reason", reason), 1);
}

static void page_add_tally(struct scope scope, const struct tally *tally)
{
	const struct series_group *of = tally->of;
	struct metric *metric;

	scope.partition = tally->partition;
	scope.group = of->name;

	for (unsigned int reason = 0; reason < REASON_COUNT; reason++) {
		if (!tally->uncounted[reason])
			continue;
		metric = page_begin(&scope, "uncounted_seconds_total",
				    "Time that a group's counts do not cover.");
		metric_seconds(metric_label(metric, "reason", reasons[reason].name),
			       tally->uncounted[reason]);
	}

	metric = page_begin(&scope, "missed_seconds_total",
			    "Uncounted time, less that in which the exporter's own groups took turns.");
	metric_seconds(metric, tally->missed);

	/* The time goes with the counts, so that rate() sees the same scrapes of both. */
	if (tally->omitted) {
		page_add_omission(&scope, tally->omitted);
		return;
	}
	metric = page_begin(&scope, "counted_seconds_total", "Time that a group's counts cover.");
	metric_seconds(metric, tally->counted);

	for_each(s, of->series, of->n_series) {
		metric = page_begin(&scope, s->name, s->help);
		if (s->label)
			metric_label_number(metric, s->label, s->index);
		metric_integer(metric, s->count);
	}
}

static void page_add_partition(struct scope scope, const struct monitor *monitor,
			       unsigned int partition)
{
	const struct target *target = &monitor->partitions[partition].target;

	scope.partition = partition;
	metric_integer(page_begin(&scope, "xccs", "XCCs of a partition."), target->n_xccs);
	metric_integer(page_begin(&scope, "compute_units", "Active CUs of a partition."),
		       target_cus(target));
}

void page_add_gpu(struct metrics *page, const struct monitor *monitor)
{
	const struct gpu *gpu = &monitor->gpu;
	const struct scope scope = { .page = page, .address = gpu->address, .partition = -1 };
	struct metric *metric;

	metric = page_begin(&scope, "gpu_info", "A GPU's number in perf, and its architecture.");
	metric_label_number(metric, "gpu", gpu->number);
	metric_integer(metric_label(metric, "arch", gpu->arch), 1);

	for (unsigned int state = 0; state < ARRAY_SIZE(states); state++) {
		metric = page_begin(&scope, "gpu_state", "1 for the state that a GPU is in.");
		metric_integer(metric_label(metric, "state", states[state]), gpu->state == state);
	}
	metric = page_begin(&scope, "all_queues", "Whether per-wave counters see every queue.");
	metric_integer(metric, !!(gpu->features & AMDGPU_PMC_FEATURE_ALL_QUEUES));

	if (monitor->unplanned)
		page_add_omission(&scope, "spec");
	for (unsigned int i = 0; i < monitor->n_partitions; i++)
		page_add_partition(scope, monitor, i);
	for (unsigned int i = 0; i < monitor->n_tallies; i++)
		page_add_tally(scope, &monitor->tallies[i]);
}

void page_add_exporter(struct metrics *page, bool module_loaded, bool reload_successful)
{
	struct metric *metric;
	struct timespec now;

	metric = metric_begin(page, "build_info", "The exporter's version.");
	metric_integer(metric_label(metric, "version", PMCCTL_VERSION), 1);

	metric = metric_begin(page, "module_loaded", "Whether amdgpu_pmc answers.");
	metric_integer(metric, module_loaded);

	clock_gettime(CLOCK_REALTIME, &now);
	metric = metric_begin(page, "sample_timestamp_seconds", "When this page's sample ended.");
	metric_seconds(metric, now.tv_sec * 1000000000ULL + now.tv_nsec);

	metric = metric_begin(page, "reload_successful", "0 if the last reload failed.");
	metric_integer(metric, reload_successful);
}
