// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <unistd.h>

#include "firmware_meter.h"
#include "gpu/explain.h"
#include "gpu/timer.h"
#include "meters.h"

#define RETRY_MS	200

/* Asking for the clock's rate is slow, so that is left until a plan is seen to use the clock. */
static struct plan *device_plan(struct device *device, struct spec *spec)
{
	struct plan *plan = plan_new(spec, &device->target);

	if (!plan || !FIND(p, plan->passes, plan->n_passes, p->slots[AMDGPU_PMC_BLOCK_TIMER]))
		return plan;
	plan_free(plan);
	device->target.clock_khz = timer_read_khz(device->gpu);
	return plan_new(spec, &device->target);
}

/* Only the first, as a spec may have hundreds for that device. */
static void meters_note_left_out(const struct meters *meters, const struct spec *spec)
{
	for_each(pass, spec->passes, spec->n_passes) {
		for_each(item, pass->items, pass->n_items) {
			if (item->device < 0 ||
			    FIND(d, meters->devices, meters->n, d->target.device == item->device))
				continue;
			diag_note_at(&item->at, "%s is left out: device %d is not among those counted",
				     item->name, item->device);
			return;
		}
	}
}

int meters_open(struct meters *meters, const struct choice *choice, struct spec *spec,
		enum coverage_subject subject, bool join)
{
	int status;

	*meters = (struct meters){ .subject = subject, .waiter = { -1, meters_poll, meters } };
	status = machine_open(&meters->machine) ?:
		 devices_choose(&meters->machine, choice, spec, join);
	if (status)
		return status;

	meters->devices = meters->machine.devices;
	meters->n = meters->machine.n_devices;
	meters->coverage = coverage_new(subject, meters->devices, meters->n);
	meters->each = xcalloc(meters->n, sizeof(*meters->each));
	if (!spec)
		return 0;

	meters_note_left_out(meters, spec);
	for (unsigned int i = 0; i < meters->n; i++) {
		struct device *device = &meters->devices[i];
		struct plan *plan = device_plan(device, spec);

		if (!plan) {
			if (device->partition >= 0)
				diag_hint("this is for %s; \"--gpu %u\" counts the whole GPU",
					  device_name(device).text, device->gpu->number);
			else if (i)
				diag_hint("this is for %s, a %s; --gpu chooses among the GPUs",
					  device_name(device).text, device->gpu->arch);
			return EXIT_USAGE;
		}
		meters->each[i] = (struct meter){ .device = device, .plan = plan };
		meters->n_passes = MAX(meters->n_passes, plan->n_passes);
	}
	return 0;
}

void meters_close(struct meters *meters)
{
	meters_close_pass(meters);
	for (unsigned int i = 0; i < meters->n; i++)
		plan_free(meters->each[i].plan);
	coverage_free(meters->coverage);
	free(meters->each);
	machine_close(&meters->machine);
}

void meters_keep_pass(struct meters *meters, unsigned int pass)
{
	for (unsigned int i = 0; i < meters->n; i++) {
		struct plan *plan = meters->each[i].plan;

		plan->n_passes = pass < plan->n_passes;
		plan->passes += plan->n_passes ? pass : 0;
	}
	meters->n_passes = 1;
}

/* The GPU as it is now, or else as it was. */
static struct gpu meter_look(struct meter *meter, struct netlink *netlink)
{
	const struct gpu *first = meter->device->gpu;
	struct gpu gpu;

	if (netlink_get_gpu(netlink, first->number, &gpu) || !gpu_is_countable(&gpu))
		return *first;
	meter->stale = gpu.partition_xccs != first->partition_xccs;
	return gpu;
}

/* Takes the slots on all devices or on none, so that two runs never wait for each other. */
static int meters_try_pass(struct meters *meters, unsigned int pass, enum amdgpu_pmc_class class,
			   struct gpu *gpu)
{
	int err = 0;

	for (struct meter *m = meters->each; m < meters->each + meters->n && !err; m++) {
		if (pass >= m->plan->n_passes)
			continue;
		m->pass = &m->plan->passes[pass];
		/* The PMU moves when its CPU goes offline, so ask anew for each pass. */
		*gpu = meter_look(m, meters->machine.netlink);
		err = group_open(&m->group, gpu, m->pass->events, m->pass->n_events, class);
		if (m->pass->flags & PLAN_FIRMWARE && meters->subject != COVERAGE_DISPATCH)
			m->firmware = firmware_meter_new(m->device);
	}
	if (err)
		meters_close_pass(meters);
	return err;
}

int meters_open_pass(struct meters *meters, unsigned int pass, enum amdgpu_pmc_class class,
		     __u64 patience)
{
	struct netlink *netlink = meters->machine.netlink;
	__u64 deadline = clock_now() + patience;
	unsigned int events = 0;
	bool said = false;
	struct gpu gpu;
	int err;

	while ((err = meters_try_pass(meters, pass, class, &gpu)) == -EBUSY &&
	       clock_now() < deadline) {
		/* Runs that try in step could each keep taking half of the slots. */
		__u64 pause = (RETRY_MS + getpid() % RETRY_MS) * NSEC_PER_MSEC;

		if (!said) {
			diag_note("waiting up to %g s for counters of GPU %u",
				  patience / NSEC_PER_SEC, gpu.number);
			explain_holders(netlink, &gpu);
		}
		said = true;
		if (!wait_until(MIN(clock_now() + pause, deadline), NULL, NULL))
			return diag_error("interrupted while waiting for counters");
	}

	for_each(m, meters->each, meters->n)
		events += pass < m->plan->n_passes ? m->plan->passes[pass].n_events : 0;
	return err ? explain_open(netlink, &gpu, err, events) : 0;
}

void meters_close_pass(struct meters *meters)
{
	for_each(m, meters->each, meters->n) {
		group_close(m->group);
		free(m->firmware);
		*m = (struct meter){ .device = m->device, .plan = m->plan, .stale = m->stale };
	}
}

int meters_move_one(struct meters *meters, unsigned int i, unsigned int pass)
{
	struct netlink *netlink = meters->machine.netlink;
	struct meter *meter = &meters->each[i];
	struct gpu gpu;
	int err;

	if (meter->group && meter->pass == &meter->plan->passes[pass])
		return 0;
	for_each(m, meters->each, meters->n) {
		if (m->device->gpu == meter->device->gpu && m->pass != &m->plan->passes[pass]) {
			group_close(m->group);
			m->group = NULL;
			m->reading = (struct reading){
				.marks = { .flags = MARK_UNCOUNTED, .gaps = AMDGPU_PMC_GAP_SLOTS },
			};
		}
	}

	meter->pass = &meter->plan->passes[pass];
	gpu = meter_look(meter, netlink);
	err = group_open(&meter->group, &gpu, meter->pass->events, meter->pass->n_events,
			 AMDGPU_PMC_CLASS_PINNED);
	if (err)
		return err == -EBUSY ? 0 : explain_open(netlink, &gpu, err, meter->pass->n_events);
	/* As in meters_baseline(). */
	return meter->pass->n_events > AMDGPU_PMC_MAX_GROUP ? meters_read_one(meters, i) : 0;
}

/* Even the module reaches only KFD's queues, and a command with none may have used Vulkan. */
static bool may_miss_queues(const struct meters *meters, const struct meter *meter)
{
	return meters->subject == COVERAGE_COMMAND ||
	       (meters->subject == COVERAGE_EVERYONE && !meter->device->all_queues);
}

/* For work outside KFD.  Nothing says whose it was, but it is never that of a dispatch. */
static const __u32 ring_marks[] = {
	[COVERAGE_EVERYONE] = MARK_BLIND_NO_KFD,
	[COVERAGE_COMMAND] = MARK_BLIND_NO_KFD | MARK_SHARED_PROCESS,
	[COVERAGE_DISPATCH] = MARK_SHARED_PROCESS,
};

static void meter_mark(struct meters *meters, unsigned int i)
{
	struct meter *meter = &meters->each[i];
	struct marks *marks = &meter->reading.marks;

	/* A new partition mode may also come with a reset or a rebind. */
	if (marks->gaps)
		meter_look(meter, meters->machine.netlink);
	if (meter->stale)
		marks->flags |= MARK_STALE;
	if (!reading_has_counts(&meter->reading))
		return;

	coverage_mark(meters->coverage, i, meter->since, marks);
	if (meter->group->rings_ran)
		marks->flags |= ring_marks[meters->subject];
	if (may_miss_queues(meters, meter) && !(marks->flags & MARKS_BLIND) &&
	    !meter->group->saw_waves && !coverage_saw_queue(meters->coverage, i))
		marks->flags |= MARK_BLIND_NO_QUEUE;
}

int meters_read_one(struct meters *meters, unsigned int i)
{
	struct meter *meter = &meters->each[i];
	int err;

	if (!meter->group)
		return 0;
	coverage_poll(meters->coverage);
	err = group_sample(meter->group, meters->machine.netlink);
	if (err)
		return diag_error("cannot sample %s: %s", device_name(meter->device).text,
				  netlink_error(meters->machine.netlink, err));

	coverage_excuse(meters->coverage);
	meter->reading = meter->group->reading;
	if (meter->firmware) {
		firmware_meter_read(meter->firmware);
		meter->reading.firmware = &meter->firmware->reading;
	}
	meter->time = (meter->group->latched - meter->began) / NSEC_PER_SEC;
	meter_mark(meters, i);
	meter->since = clock_now();
	return 0;
}

int meters_read(struct meters *meters)
{
	__u64 start;

	coverage_look(meters->coverage);
	start = clock_now();
	for (unsigned int i = 0; i < meters->n; i++)
		if (meters_read_one(meters, i))
			return -1;
	coverage_forget(meters->coverage, start);
	return 0;
}

int meters_baseline(struct meters *meters)
{
	bool again = false;

	/* A group's first sample may reprogram the GPU, which would be a gap in the one before. */
	for (unsigned int i = 0; i < meters->n; i++) {
		const struct plan_pass *pass = meters->each[i].pass;

		again |= i && meters->devices[i].gpu == meters->devices[i - 1].gpu;
		again |= pass && pass->n_events > AMDGPU_PMC_MAX_GROUP;
	}
	coverage_begin(meters->coverage);
	if (meters_read(meters) || (again && meters_read(meters)))
		return -1;

	/* However long the other devices took, nothing that is wanted has run yet. */
	for_each(m, meters->each, meters->n) {
		m->began = m->group ? m->group->latched : 0;
		m->since = clock_now();
	}
	return 0;
}

void meters_warn_not_counting(const struct meters *meters)
{
	for (unsigned int i = 0; i < meters->n; i++) {
		char *state __free = NULL;
		const struct group *group = meters->each[i].group;
		struct gpu gpu;

		if (!group || !group->reading.n || group->state == AMDGPU_PMC_STATE_COUNTING ||
		    (i && meters->devices[i].gpu == meters->devices[i - 1].gpu) ||
		    netlink_get_gpu(meters->machine.netlink, meters->devices[i].gpu->number, &gpu))
			continue;
		state = explain_state(&gpu);
		diag_warn("GPU %u is %s; nothing is counted until that ends", gpu.number, state);
	}
}

void meters_poll(void *data)
{
	struct meters *meters = data;

	coverage_poll(meters->coverage);
	for_each(m, meters->each, meters->n)
		if (m->firmware)
			firmware_meter_poll(m->firmware);
}
