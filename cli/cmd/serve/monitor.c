// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <string.h>

#include "gpu/explain.h"
#include "monitor.h"

/* A turn lasts 100 ms, so a group that waits this long is being kept out. */
#define LONGEST_WAIT_NS		2000000000ULL
#define TURN_GAPS \
	(AMDGPU_PMC_GAP_SLOTS | AMDGPU_PMC_GAP_REPROGRAM | AMDGPU_PMC_GAP_LOCK)
#define GAP_BLIND		(1U << 30)
#define GAP_ERROR		(1U << 31)

const struct reason reasons[] = {
	{ "unbound", AMDGPU_PMC_GAP_UNBOUND },
	{ "reset", AMDGPU_PMC_GAP_RESET },
	{ "suspend", AMDGPU_PMC_GAP_SUSPEND },
	{ "partition", AMDGPU_PMC_GAP_PARTITION },
	{ "pause", AMDGPU_PMC_GAP_PAUSE },
	{ "foreign", AMDGPU_PMC_GAP_FOREIGN },
	{ "limiter", AMDGPU_PMC_GAP_LIMITER },
	{ "power", AMDGPU_PMC_GAP_POWER },
	{ "fault", AMDGPU_PMC_GAP_FAULT },
	{ "unproven", AMDGPU_PMC_GAP_UNPROVEN },
	{ "queues", AMDGPU_PMC_GAP_QUEUES },
	{ "slots", AMDGPU_PMC_GAP_SLOTS },
	{ "reprogram", AMDGPU_PMC_GAP_REPROGRAM },
	{ "lock", AMDGPU_PMC_GAP_LOCK },
	{ "blind", GAP_BLIND },
	{ "error", GAP_ERROR },
};

/* Every nanosecond since the first sample is either counted, or uncounted for one reason. */
static void tally_account(struct tally *tally, __u64 until, __u64 covered, __u32 gaps,
			  bool in_turns)
{
	if (tally->accounted_until && until > tally->accounted_until + covered) {
		__u64 lost = until - tally->accounted_until - covered;

		tally->uncounted[FIND(r, reasons, REASON_COUNT, r->gap & (gaps | GAP_ERROR)) -
				 reasons] += lost;
		tally->missed += in_turns ? 0 : lost;
	}
	tally->counted += covered;
	tally->accounted_until = MAX(until, tally->accounted_until);
}

static void tally_close(struct tally *tally, __u32 gap)
{
	group_close(tally->group);
	tally->group = NULL;
	tally->closed_for = gap;
}

static int tally_open(struct tally *tally, const struct gpu *gpu, struct netlink *netlink)
{
	struct plan_event *events __free = xcalloc(tally->of->n_series, sizeof(*events));
	int err;

	for (unsigned int i = 0; i < tally->of->n_series; i++)
		events[i] = tally->of->series[i].event;
	err = group_open(&tally->group, gpu, events, tally->of->n_series,
			 AMDGPU_PMC_CLASS_BACKGROUND) ?: group_sample(tally->group, netlink);
	if (err) {
		tally_close(tally, err == -ENODEV ? AMDGPU_PMC_GAP_UNBOUND : GAP_ERROR);
		return err;
	}
	tally_account(tally, tally->group->latched, 0, tally->closed_for, false);
	tally->last_turn = tally->group->latched;
	return 0;
}

/*
 * Whether a group lost time only to our other groups of its block.  Such turns are short
 * and regular, so its counts still stand for the whole time.  Time lost to a profiler is
 * just the time in which the GPU had work.
 */
static bool tally_took_turns(const struct monitor *monitor, const struct tally *tally)
{
	const struct reading *reading = &tally->group->reading;
	__u64 block = 0, running = 0;

	if (reading->marks.gaps & ~TURN_GAPS ||
	    tally->group->latched - tally->last_turn > LONGEST_WAIT_NS)
		return false;

	/* All counters stop between turns.  A group that keeps its slots shows for how long. */
	for_each(t, monitor->tallies, monitor->n_tallies) {
		if (!t->group || t->partition != tally->partition)
			continue;
		if (t->of->block == tally->of->block)
			block += t->group->reading.covered;
		if (!(t->group->reading.marks.gaps & AMDGPU_PMC_GAP_SLOTS))
			running = MAX(running, t->group->reading.covered);
	}
	return block >= 0.9 * (running ?: reading->elapsed);
}

/* What a blind interval counted is dropped with its time, so that rates stay right. */
static void tally_add_reading(const struct monitor *monitor, struct tally *tally, bool blind)
{
	const struct group *group = tally->group;

	if (group->reading.covered)
		tally->last_turn = group->latched;
	for (unsigned int i = 0; i < group->reading.n && !blind; i++)
		tally->of->series[i].count += group->reading.counts[i];
	if (blind)
		tally_account(tally, group->latched, 0, GAP_BLIND, false);
	else
		tally_account(tally, group->latched, group->reading.covered,
			      group->reading.marks.gaps, tally_took_turns(monitor, tally));

	/* Events do not follow a GPU that comes back in another shape. */
	if (group->reading.marks.gaps & AMDGPU_PMC_GAP_UNBOUND)
		tally_close(tally, AMDGPU_PMC_GAP_UNBOUND);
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
	if (tally->of->flags & PLAN_NEEDS_PACKET &&
	    !FIND(series, tally->of->series, tally->of->n_series, series->count))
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
	if (tally->group && tally->group->rings_ran && tally->of->flags & PLAN_KFD_ONLY)
		return true;
	coverage_mark(monitor->coverage, tally->partition, monitor->since, &marks);
	return marks.flags & MARKS_BLIND;
}

static void monitor_drop_coverage(struct monitor *monitor)
{
	coverage_free(monitor->coverage);
	monitor->coverage = NULL;
}

void monitor_free(struct monitor *monitor)
{
	for (unsigned int i = 0; i < monitor->n_tallies; i++)
		group_close(monitor->tallies[i].group);
	monitor_drop_coverage(monitor);
	pool_free(&monitor->pool);
	free(monitor->partitions);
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

static void monitor_plan_tallies(struct monitor *monitor, struct spec *spec)
{
	for (unsigned int i = 0; i < monitor->n_partitions && !monitor->unplanned; i++)
		if (spec_wants_device(spec, monitor->partitions[i].target.device))
			monitor_plan_partition(monitor, spec, i);
	if (monitor->n_partitions && !monitor->unplanned && !monitor->n_tallies && spec->n_gpus)
		diag_note_at(&spec->gpus_at,
			     "GPU %u is not counted: gpu: lists none of its devices",
			     monitor->gpu.number);
}

/* In a new partition mode a label means other XCCs, so the counts start again. */
static void monitor_plan(struct monitor *monitor, struct spec *spec, const struct machine *machine,
			 const struct gpu *gpu)
{
	monitor_free(monitor);
	monitor->gpu = *gpu;
	monitor->n_partitions = gpu_partitions(gpu);
	monitor->partitions = xcalloc(monitor->n_partitions, sizeof(*monitor->partitions));
	for (unsigned int i = 0; i < monitor->n_partitions; i++)
		monitor->partitions[i] = describe_partition(machine, gpu, i);
	monitor_plan_tallies(monitor, spec);
}

bool monitor_suits(const struct monitor *monitor, struct spec *spec)
{
	struct plan *plan = plan_new(spec, &monitor->partitions->target);
	bool suits = plan;

	plan_free(plan);
	return suits;
}

static void tally_inherit(struct tally *tally, struct tally *old)
{
	struct series_group *of = tally->of;
	bool same_series = series_inherit(of, old->of);

	if (strcmp(of->name, old->of->name))
		return;
	if (!same_series && old->group)
		tally_close(old, AMDGPU_PMC_GAP_REPROGRAM);
	*tally = *old;
	tally->of = of;
	old->group = NULL;
}

void monitor_change_spec(struct monitor *monitor, struct spec *spec)
{
	struct monitor old = *monitor;

	monitor->pool = (struct pool){ };
	monitor->tallies = NULL;
	monitor->n_tallies = 0;
	monitor->unplanned = false;
	monitor_plan_tallies(monitor, spec);

	for_each(o, old.tallies, old.n_tallies) {
		for (unsigned int i = 0; i < monitor->n_tallies; i++)
			if (monitor->tallies[i].partition == o->partition)
				tally_inherit(&monitor->tallies[i], o);
		group_close(o->group);
	}
	pool_free(&old.pool);
}

/* KFD's nodes can appear after the GPU does, and get new ids when it is bound again. */
static void monitor_follow_kfd(struct monitor *monitor, const struct machine *machine,
			       const struct gpu *gpu)
{
	bool gated = FIND(t, monitor->tallies, monitor->n_tallies, t->of->flags & PLAN_GATED);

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

void monitor_look(struct monitor *monitor)
{
	if (monitor->coverage)
		coverage_look(monitor->coverage);
}

static void monitor_sample(struct monitor *monitor, const struct monitor_options *options,
			   struct netlink *netlink)
{
	monitor_look(monitor);
	for_each(t, monitor->tallies, monitor->n_tallies)
		if (t->group && group_sample(t->group, netlink))
			tally_close(t, GAP_ERROR);
	for_each(t, monitor->tallies, monitor->n_tallies)
		if (t->group)
			tally_add_reading(monitor, t, monitor_is_blind(monitor, options, t));
}

/* An open event keeps the core of a desktop's or a laptop's GPU powered, so that needs asking. */
static bool monitor_lets_sleep(struct monitor *monitor, const struct monitor_options *options)
{
	if (options->keep_awake || !(monitor->gpu.target.catalog->arch->flags & PMC_ARCH_GFXOFF))
		return false;

	if (monitor->n_tallies && !monitor->tallies->omitted)
		diag_note("GPU %u (%s) is not counted, since that would keep it awake; %s",
			  monitor->gpu.number, monitor->gpu.address, "use --keep-awake");
	for (unsigned int i = 0; i < monitor->n_tallies; i++)
		monitor->tallies[i].omitted = "gfxoff";
	return true;
}

/* Opens what is closed, and says what is wrong once, not at every sample. */
static void monitor_open(struct monitor *monitor, const struct monitor_options *options,
			 struct netlink *netlink)
{
	unsigned int n_events = 0;
	int last = 0;

	for_each(t, monitor->tallies, monitor->n_tallies) {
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
	for_each(t, monitor->tallies, monitor->n_tallies) {
		tally_close(t, AMDGPU_PMC_GAP_UNBOUND);
		tally_account(t, clock_now(), 0, AMDGPU_PMC_GAP_UNBOUND, false);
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

	if (monitor_lets_sleep(monitor, options))
		return;
	monitor_follow_kfd(monitor, machine, gpu);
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
