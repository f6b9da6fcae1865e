// SPDX-License-Identifier: GPL-2.0
#include <string.h>

#include "gpu/explain.h"
#include "gpu/timer.h"
#include "meters.h"

#define NOTE_NO_PACKET \
	"may be a false zero: this block may need a command packet to count; pmcctl doctor finds out"

/* Asking for the clock's rate is slow, so that is left until a plan is seen to use the clock. */
static struct plan *device_plan(struct device *device, struct spec *spec)
{
	struct plan *plan = plan_new(spec, &device->target);

	for (unsigned int p = 0; plan && p < plan->n_passes; p++) {
		if (plan->passes[p].slots[AMDGPU_PMC_BLOCK_TIMER]) {
			plan_free(plan);
			device->target.clock_khz = clock_read_khz(device->gpu);
			return plan_new(spec, &device->target);
		}
	}
	return plan;
}

static bool meters_have_device(const struct meters *meters, int number)
{
	for (unsigned int i = 0; i < meters->n; i++)
		if (meters->devices[i].target.device == number)
			return true;
	return false;
}

/* Only the first, as a spec may have hundreds for that device. */
static void meters_note_left_out(const struct meters *meters, const struct spec *spec)
{
	for (const struct spec_pass *p = spec->passes; p < spec->passes + spec->n_passes; p++) {
		for (const struct spec_item *item = p->items; item < p->items + p->n_items; item++) {
			if (item->device < 0 || meters_have_device(meters, item->device))
				continue;
			diag_note_at(&item->at, "%s is left out: device %d is not among those counted",
				     item->name, item->device);
			return;
		}
	}
}

int meters_open(struct meters *meters, const struct choice *choice, struct spec *spec, bool join)
{
	int status;

	*meters = (struct meters){ };
	if (machine_open(&meters->machine))
		return EXIT_FAILURE;
	status = select_devices(&meters->machine, choice, spec, join, &meters->devices, &meters->n);
	if (status)
		return status;
	meters_note_left_out(meters, spec);

	meters->each = xcalloc(meters->n, sizeof(*meters->each));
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
		if (meters->each[i].plan)
			plan_free(meters->each[i].plan);
	free(meters->session_devices);
	free(meters->each);
	free(meters->devices);
	machine_close(&meters->machine);
}

/* The GPU as it is now, or else as it was. */
static struct gpu meter_look(struct meter *meter, struct client *client)
{
	const struct gpu *first = meter->device->gpu;
	struct gpu gpu;

	if (client_get_gpu(client, first->number, &gpu) || !gpu_is_countable(&gpu))
		return *first;
	meter->stale = gpu.partition_xccs != first->partition_xccs;
	return gpu;
}

static int meter_sample(struct meter *meter, struct client *client)
{
	int err = meter->group ? group_sample(meter->group, client) : 0;

	if (err)
		return diag_error("cannot sample %s: %s", device_name(meter->device).text,
				  client_error(client, err));
	/* A new mode may also come with a reset or a rebind. */
	if (meter->group && meter->group->gaps)
		meter_look(meter, client);
	return 0;
}

/* What is wrong with all of the device's last counts, or NULL. */
static const char *meter_note(struct meter *meter)
{
	const char *gap = group_note(meter->group, meter->note);

	if (!meter->stale)
		return gap;
	sprintf(meter->note + (gap ? strlen(gap) : 0), "%s" METER_NOTE_STALE, gap ? "; " : "");
	return meter->note;
}

static int meters_sample_one(void *data, unsigned int i, struct session_sample *sample)
{
	struct meters *meters = data;
	struct meter *meter = &meters->each[i];

	*sample = (struct session_sample){ };
	if (!meter->group)
		return 0;
	if (meter_sample(meter, meters->machine.client))
		return -1;
	sample->counts = group_has_counted(meter->group) ? meter->group->counts : NULL;
	sample->note = meter_note(meter);
	return 0;
}

struct session_setup meters_session_setup(struct meters *meters)
{
	meters->session_devices = xcalloc(meters->n, sizeof(*meters->session_devices));
	for (unsigned int i = 0; i < meters->n; i++) {
		meters->session_devices[i] = (struct session_device){
			.plan = meters->each[i].plan,
			.gpu = meters->devices[i].gpu->number,
			.partition = meters->devices[i].partition,
			.kfd_ids = meters->devices[i].kfd_ids,
			.n_kfd_ids = meters->devices[i].n_kfd_ids,
		};
	}
	return (struct session_setup){
		.devices = meters->session_devices,
		.n_devices = meters->n,
		.sample = meters_sample_one,
		.data = meters,
	};
}

static int meter_open(struct meter *meter, struct client *client, enum amdgpu_pmc_class class,
		      unsigned int all_events)
{
	/* The PMU moves when its CPU goes offline, so ask anew for each pass. */
	struct gpu gpu = meter_look(meter, client);
	int err;

	err = group_open(&meter->group, &gpu, meter->pass->events, meter->pass->n_events, class);
	return err ? explain_open(client, &gpu, err, all_events) : 0;
}

int meters_open_pass(struct meters *meters, unsigned int pass, enum amdgpu_pmc_class class)
{
	unsigned int events = 0;

	for (unsigned int i = 0; i < meters->n; i++) {
		struct meter *meter = &meters->each[i];

		meter->pass = pass < meter->plan->n_passes ? &meter->plan->passes[pass] : NULL;
		events += meter->pass ? meter->pass->n_events : 0;
	}
	for (unsigned int i = 0; i < meters->n; i++) {
		if (meters->each[i].pass &&
		    meter_open(&meters->each[i], meters->machine.client, class, events)) {
			meters_close_pass(meters);
			return -1;
		}
	}
	return 0;
}

int meters_sample(struct meters *meters)
{
	for (unsigned int i = 0; i < meters->n; i++)
		if (meter_sample(&meters->each[i], meters->machine.client))
			return -1;
	return 0;
}

int meters_baseline(struct meters *meters)
{
	bool again = false;

	/* A group's first sample may reprogram the GPU, which would be a gap in the one before. */
	for (unsigned int i = 0; i < meters->n; i++) {
		const struct group *group = meters->each[i].group;

		again |= i && meters->devices[i].gpu == meters->devices[i - 1].gpu;
		again |= group && group->n_events > AMDGPU_PMC_MAX_GROUP;
	}
	if (meters_sample(meters) || (again && meters_sample(meters)))
		return -1;

	for (unsigned int i = 0; i < meters->n; i++)
		if (meters->each[i].group)
			meters->each[i].began = meters->each[i].group->latched;
	return 0;
}

void meters_close_pass(struct meters *meters)
{
	for (unsigned int i = 0; i < meters->n; i++) {
		group_close(meters->each[i].group);
		meters->each[i].group = NULL;
		meters->each[i].pass = NULL;
	}
}

/* A bit for each block that may need a packet and has counted nothing in this pass. */
static __u64 meter_silent_blocks(const struct meter *meter)
{
	__u64 doubted = 0, counted = 0;

	for (unsigned int i = 0; i < meter->pass->n_events; i++) {
		const struct plan_event *event = &meter->pass->events[i];

		if (event->flags & PLAN_NEEDS_PACKET)
			doubted |= 1ULL << event->block->id;
		if (meter->group->totals[i])
			counted |= 1ULL << event->block->id;
	}
	return doubted & ~counted;
}

static const char *note_join(struct pool *pool, const char *a, const char *b)
{
	if (!b)
		return a;
	return a ? pool_printf(pool, "%s; %s", a, b) : pool_strdup(pool, b);
}

struct record *meters_records(struct meters *meters, unsigned int i, struct pool *pool,
			      const char *remark)
{
	struct meter *meter = &meters->each[i];
	const struct plan_pass *pass = meter->pass;
	struct record *records = pool_calloc(pool, pass->n_values + 1, sizeof(*records));
	bool counted = group_has_counted(meter->group);
	__u64 silent = counted ? meter_silent_blocks(meter) : 0;
	const char *note, *gated_note;

	note = note_join(pool, remark, meter_note(meter));
	gated_note = note;
	if (counted) {
		gated_note = note_join(pool, note, session_note(meters->session, i, true));
		note = note_join(pool, note, session_note(meters->session, i, false));
	}

	for (unsigned int v = 0; v < pass->n_values; v++) {
		const struct plan_value *value = &pass->values[v];
		struct record *record = &records[v];

		*record = (struct record)RECORD_INIT;
		record->pass = pass - meter->plan->passes + 1;
		record->gpu = meter->device->gpu->number;
		record->partition = meter->device->partition;
		record->name = value->name;
		record->source = value;
		record->note = value->flags & PLAN_GATED ? gated_note : note;
		if (counted)
			record->value = plan_evaluate(value, meter->group->counts,
						      meter->group->covered / NSEC_PER_SEC);
		if (value->flags & PLAN_NEEDS_PACKET &&
		    (value->block ? silent & 1ULL << value->block->id : silent))
			record->note = note_join(pool, record->note, NOTE_NO_PACKET);
	}
	return records;
}
