// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <string.h>

#include "gpu/explain.h"
#include "monitor.h"

/* Each try makes a KFD process, which is not cheap. */
#define PROFILER_RETRY_NS	30000000000ULL

static const struct {
	const char *name;
	__u32 gap;
} reasons[REASON_COUNT] = {
	[REASON_UNBOUND] = { "unbound", AMDGPU_PMC_GAP_UNBOUND },
	[REASON_RESET] = { "reset", AMDGPU_PMC_GAP_RESET },
	[REASON_SUSPEND] = { "suspend", AMDGPU_PMC_GAP_SUSPEND },
	[REASON_PARTITION] = { "partition", AMDGPU_PMC_GAP_PARTITION },
	[REASON_PAUSE] = { "pause", AMDGPU_PMC_GAP_PAUSE },
	[REASON_FOREIGN] = { "foreign", AMDGPU_PMC_GAP_FOREIGN },
	[REASON_FAULT] = { "fault", AMDGPU_PMC_GAP_FAULT },
	[REASON_SLOTS] = { "slots", AMDGPU_PMC_GAP_SLOTS },
	[REASON_REPROGRAM] = { "reprogram", AMDGPU_PMC_GAP_REPROGRAM },
	[REASON_LOCK] = { "lock", AMDGPU_PMC_GAP_LOCK },
	[REASON_BLIND] = { "blind", 0 },
	[REASON_ERROR] = { "error", 0 },
};

const char *reason_name(enum reason reason)
{
	return reasons[reason].name;
}

static enum reason reason_of(__u32 gaps)
{
	enum reason reason = 0;

	while (reason < REASON_ERROR && !(gaps & reasons[reason].gap))
		reason++;
	return reason;
}

/* Every nanosecond since the first sample is either counted, or uncounted for one reason. */
static void tally_account(struct tally *tally, __u64 until, __u64 covered, enum reason reason)
{
	if (tally->accounted_until && until > tally->accounted_until + covered)
		tally->uncounted[reason] += until - tally->accounted_until - covered;
	tally->counted += covered;
	tally->accounted_until = MAX(until, tally->accounted_until);
}

static void tally_close(struct tally *tally, enum reason reason)
{
	group_close(tally->group);
	tally->group = NULL;
	tally->closed_for = reason;
}

static int tally_open(struct tally *tally, const struct gpu *gpu, struct netlink *netlink)
{
	struct plan_event *events = xcalloc(tally->of->n_series, sizeof(*events));
	int err;

	for (unsigned int i = 0; i < tally->of->n_series; i++)
		events[i] = tally->of->series[i].event;
	err = group_open(&tally->group, gpu, events, tally->of->n_series,
			 AMDGPU_PMC_CLASS_BACKGROUND) ?: group_sample(tally->group, netlink);
	free(events);

	if (err)
		tally_close(tally, err == -ENODEV ? REASON_UNBOUND : REASON_ERROR);
	else
		tally_account(tally, tally->group->latched, 0, tally->closed_for);
	return err;
}

/* What a blind interval counted is dropped with its time, so that rates stay right. */
static void tally_sample(struct tally *tally, struct netlink *netlink, bool blind)
{
	const struct group *group = tally->group;

	if (group_sample(tally->group, netlink)) {
		tally_close(tally, REASON_ERROR);
		return;
	}

	for (unsigned int i = 0; i < group->reading.n && !blind; i++)
		tally->of->series[i].count += group->reading.counts[i];
	tally_account(tally, group->latched, blind ? 0 : group->reading.covered,
		      blind ? REASON_BLIND : reason_of(group->reading.marks.gaps));

	/* Events do not follow a GPU that comes back in another shape. */
	if (group->reading.marks.gaps & AMDGPU_PMC_GAP_UNBOUND)
		tally_close(tally, REASON_UNBOUND);
}

static bool tally_has_moved(const struct tally *tally)
{
	for (unsigned int i = 0; i < tally->of->n_series; i++)
		if (tally->of->series[i].count)
			return true;
	return false;
}

static const char *tally_omission(const struct tally *tally, bool blind, int err)
{
	if (tally->of->flags & PLAN_LEVEL)
		return "level";
	if (err == -EACCES || err == -EPERM)
		return "permission";
	if (err && err != -ENODEV)
		return "error";
	if (blind)
		return "blind";
	if (tally->of->flags & PLAN_NEEDS_PACKET && !tally_has_moved(tally))
		return "needs_packet";
	return NULL;
}

static bool monitor_is_blind(const struct monitor *monitor, const struct monitor_options *options,
			     const struct tally *tally)
{
	struct marks marks = { };

	if (!(tally->of->flags & PLAN_GATED) || !monitor->coverage)
		return false;
	if (options->trust_force_en && monitor->gpu.features & AMDGPU_PMC_FEATURE_FORCE_EN)
		return false;
	coverage_mark(monitor->coverage, tally->partition, monitor->since, &marks);
	return marks.flags & MARKS_BLIND;
}

static void monitor_drop_coverage(struct monitor *monitor)
{
	coverage_free(monitor->coverage);
	monitor->coverage = NULL;
	monitor->all_queues = false;
	monitor->next_profiler_try = 0;
}

void monitor_free(struct monitor *monitor)
{
	for (unsigned int i = 0; i < monitor->n_tallies; i++)
		group_close(monitor->tallies[i].group);
	monitor_drop_coverage(monitor);
	pool_free(&monitor->pool);
	*monitor = (struct monitor){ };
}

static struct device describe_partition(const struct machine *machine, const struct gpu *gpu,
					unsigned int partition)
{
	struct device device;

	device_describe(&device, machine, gpu, gpu_partitions(gpu) > 1 ? (int)partition : -1);
	/* The machine is read anew for each sample, and monitors move. */
	device.gpu = NULL;
	return device;
}

static bool monitor_fits(const struct monitor *monitor, const struct gpu *gpu)
{
	const struct target *had = monitor->partitions ? &monitor->partitions->target : NULL;

	return monitor->n_partitions == gpu_partitions(gpu) && had->catalog == gpu->target.catalog &&
	       !memcmp(had->blocks, gpu->target.blocks, sizeof(had->blocks));
}

static void monitor_plan_partition(struct monitor *monitor, struct spec *spec,
				   unsigned int partition)
{
	struct plan *plan = plan_new(spec, &monitor->partitions[partition].target);
	struct series_group *groups;
	unsigned int n;

	monitor->unplanned = !plan;
	if (!plan)
		return;

	groups = series_groups(&monitor->pool, plan, &n);
	for (unsigned int i = 0; i < n; i++)
		*POOL_PUSH(&monitor->pool, monitor->tallies, monitor->n_tallies) = (struct tally){
			.of = &groups[i],
			.partition = partition,
		};
	plan_free(plan);
}

/* In a new partition mode a label means other XCCs, so the counts start again. */
static void monitor_plan(struct monitor *monitor, struct spec *spec, const struct machine *machine,
			 const struct gpu *gpu)
{
	monitor_free(monitor);
	monitor->n_partitions = gpu_partitions(gpu);
	monitor->partitions = pool_calloc(&monitor->pool, monitor->n_partitions,
					  sizeof(*monitor->partitions));

	for (unsigned int i = 0; i < monitor->n_partitions; i++) {
		monitor->partitions[i] = describe_partition(machine, gpu, i);
		if (!monitor->unplanned &&
		    spec_wants_device(spec, monitor->partitions[i].target.device))
			monitor_plan_partition(monitor, spec, i);
	}
	if (!monitor->unplanned && !monitor->n_tallies && spec->n_gpus)
		diag_note_at(&spec->gpus_at, "GPU %u is not counted: gpu: lists none of its devices",
			     gpu->number);
}

/* KFD's nodes can appear after the GPU does, and get new ids when it is bound again. */
static void monitor_follow_kfd(struct monitor *monitor, const struct machine *machine,
			       const struct gpu *gpu)
{
	bool gated = false;

	for (unsigned int i = 0; i < monitor->n_tallies; i++)
		gated |= monitor->tallies[i].of->flags & PLAN_GATED;
	for (unsigned int i = 0; i < monitor->n_partitions; i++) {
		struct device now = describe_partition(machine, gpu, i);

		if (memcmp(now.kfd_ids, monitor->partitions[i].kfd_ids, sizeof(now.kfd_ids)))
			monitor_drop_coverage(monitor);
		monitor->partitions[i] = now;
	}
	if (gated && !monitor->coverage)
		monitor->coverage = coverage_new(COVERAGE_EVERYONE, monitor->partitions,
						 monitor->n_partitions);
}

static void monitor_take_profiler(struct monitor *monitor)
{
	const char *why;

	if (!monitor->coverage || monitor->all_queues || clock_now() < monitor->next_profiler_try)
		return;

	why = coverage_take_profiler(monitor->coverage);
	if (why && !monitor->next_profiler_try)
		diag_warn("GPU %u: --all-queues is not in effect: %s", monitor->gpu.number, why);
	monitor->all_queues = !why;
	monitor->next_profiler_try = clock_now() + PROFILER_RETRY_NS;
}

void monitor_look(struct monitor *monitor)
{
	if (monitor->coverage && !monitor->all_queues)
		coverage_look(monitor->coverage);
}

static void monitor_sample(struct monitor *monitor, const struct monitor_options *options,
			   struct netlink *netlink)
{
	monitor_look(monitor);
	for (struct tally *t = monitor->tallies; t < monitor->tallies + monitor->n_tallies; t++)
		if (t->group)
			tally_sample(t, netlink, monitor_is_blind(monitor, options, t));
}

/* Opens what is closed, and says what is wrong once, not at every sample. */
static void monitor_open(struct monitor *monitor, const struct monitor_options *options,
			 struct netlink *netlink)
{
	unsigned int n_events = 0;
	int last = 0;

	for (struct tally *t = monitor->tallies; t < monitor->tallies + monitor->n_tallies; t++) {
		int err = 0;

		if (!t->group && !(t->of->flags & PLAN_LEVEL))
			err = tally_open(t, &monitor->gpu, netlink);
		t->omitted = tally_omission(t, monitor_is_blind(monitor, options, t), err);
		last = err ?: last;
		n_events += t->of->n_series;
	}

	if (last && last != monitor->said_error) {
		explain_open(netlink, &monitor->gpu, last, n_events);
		if (last == -EACCES || last == -EPERM)
			diag_hint("for serve, a file capability belongs on libexec's pmcctl-serve");
	}
	monitor->said_error = last;
}

static void monitor_suspend(struct monitor *monitor)
{
	for (struct tally *t = monitor->tallies; t < monitor->tallies + monitor->n_tallies; t++) {
		tally_close(t, REASON_UNBOUND);
		tally_account(t, clock_now(), 0, REASON_UNBOUND);
	}
	monitor_drop_coverage(monitor);
}

void monitor_update(struct monitor *monitor, const struct monitor_options *options,
		    const struct machine *machine, const struct gpu *gpu)
{
	bool countable = gpu && gpu_is_countable(gpu);

	/* First, since the events of a GPU that has just gone still hold their last counts. */
	if (gpu)
		monitor_sample(monitor, options, machine->netlink);

	if (gpu && !countable && (!monitor->present || gpu->state != monitor->gpu.state))
		diag_warn("GPU %u (%s) is not counted: %s", gpu->number, gpu->address,
			  explain_uncountable(gpu));
	if (countable && !monitor_fits(monitor, gpu))
		monitor_plan(monitor, options->spec, machine, gpu);
	monitor->present = gpu;
	if (gpu)
		monitor->gpu = *gpu;
	if (!countable) {
		monitor_suspend(monitor);
		return;
	}

	monitor_follow_kfd(monitor, machine, gpu);
	if (options->all_queues)
		monitor_take_profiler(monitor);
	if (monitor->coverage)
		coverage_excuse(monitor->coverage);
	monitor_look(monitor);
	monitor_open(monitor, options, machine->netlink);
	monitor->since = clock_now();
	if (monitor->coverage) {
		coverage_excuse(monitor->coverage);
		coverage_forget(monitor->coverage, monitor->since);
	}
}
