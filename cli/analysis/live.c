// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <string.h>

#include "gpu/firmware.h"
#include "live.h"

/* The firmware's figures are too coarse for less. */
#define THROTTLE_INTERVAL	(100 * NSEC_PER_MSEC)

struct live_device {
	struct part *part;
	int **columns;			/* by pass and value */
	struct firmware firmware, before;
	__u64 next_look;
	double power, heat;		/* percent of the last interval; NaN if unknown */
};

static int open_device(struct live_device *live, struct study *study, const struct meter *meter)
{
	const struct target *target = &meter->device->target;
	const struct plan *plan = meter->plan;

	firmware_init(&live->firmware, meter->device->gpu->address);
	firmware_update(&live->firmware, true);
	live->before = live->firmware;
	live->part = study_part(study, (struct part_facts){
		.catalog = target->catalog,
		.pci_id = live->firmware.pci_device,
		.cus = target_cus(target),
		.xccs = target->n_xccs,
		.memory_share = (double)target->n_xccs / target->xccs,
	}, NULL);
	if (!live->part)
		return -1;

	live->columns = pool_calloc(&study->pool, plan->n_passes, sizeof(*live->columns));
	for (unsigned int p = 0; p < plan->n_passes; p++) {
		const struct plan_pass *pass = &plan->passes[p];

		live->columns[p] = pool_calloc(&study->pool, pass->n_values, sizeof(int));
		for (unsigned int v = 0; v < pass->n_values; v++)
			live->columns[p][v] = part_column(live->part, pass->values[v].name, true);
	}
	return 0;
}

int live_open(struct live *live, struct study *study, const struct meters *meters)
{
	*live = (struct live){ .meters = meters };
	live->devices = pool_calloc(&study->pool, meters->n, sizeof(*live->devices));
	for (unsigned int i = 0; i < meters->n; i++)
		if (open_device(&live->devices[i], study, &meters->each[i]))
			return -1;
	return 0;
}

void live_close(struct live *live)
{
	result_free(&live->result);
}

void live_watch(struct live *live)
{
	for (unsigned int i = 0; i < live->meters->n; i++)
		firmware_update(&live->devices[i].firmware, true);
}

/* Takes the shares of time throttled since the last look. */
static void look_at_throttling(struct live_device *device)
{
	struct firmware *now = &device->firmware;
	enum firmware_figure figure = FIRMWARE_THROTTLED_ESTIMATE;
	double seconds;

	firmware_update(now, true);
	seconds = now->covered - device->before.covered;
	device->power = NAN;
	device->heat = NAN;
	for (unsigned int i = 0; i < GPU_METRICS_WIDTH; i++)
		if (firmware_has(now, FIRMWARE_THROTTLED, i))
			figure = FIRMWARE_THROTTLED;

	for (unsigned int i = 0; i < GPU_METRICS_WIDTH && seconds > 0; i++) {
		double *share = &device->heat;

		if (!firmware_has(now, figure, i))
			continue;
		if (!strcmp(firmware_cause(i), "power") || !strcmp(firmware_cause(i), "current"))
			share = &device->power;
		*share = fmax(*share, round(100 * (now->values[figure][i] -
						   device->before.values[figure][i]) / seconds));
	}
	device->before = *now;
	device->next_look = clock_now() + THROTTLE_INTERVAL;
}

static struct result *begin(struct live *live, unsigned int i)
{
	const struct device *device = live->meters->each[i].device;
	struct result *result = &live->result;

	result_begin(result, live->devices[i].part);
	result->origin.gpu = device->gpu->number;
	result->origin.partition = device->partition;
	return result;
}

static const struct result *finish(struct live *live, unsigned int i, const struct plan_pass *pass,
				   const struct reading *reading)
{
	struct live_device *device = &live->devices[i];
	const int *columns = device->columns[pass - live->meters->each[i].plan->passes];
	struct result *result = &live->result;

	if (clock_now() >= device->next_look)
		look_at_throttling(device);
	result_put(result, PMC_INPUT_THROTTLED_POWER, device->power, 0, false);
	result_put(result, PMC_INPUT_THROTTLED_HEAT, device->heat, 0, false);

	for (unsigned int v = 0; v < pass->n_values; v++) {
		struct figure figure = reading_evaluate(reading, &pass->values[v]);

		result_put(result, columns[v], number_exact(figure.number), figure.marks.flags,
			   false);
	}
	result_end(result);
	/* It is one run, whichever pass each dispatch had. */
	result->layout = 0;
	return result;
}

const struct result *live_of_row(struct live *live, const struct row *row)
{
	const struct hook_dispatch *dispatch = row->dispatch;
	struct resources resources = row_resources(row);
	struct result *result;
	unsigned int i = 0;

	while (live->meters->each[i].device != row->device)
		i++;
	result = begin(live, i);
	result->kernel = row->kernel->name;
	result->origin.process = row->pid;
	result->dispatch = dispatch->index;
	if (dispatch->end > dispatch->begin) {
		result->end = dispatch->end / 1e9L;
		result_put(result, PMC_INPUT_DURATION, (dispatch->end - dispatch->begin) / 1e9L, 0,
			   false);
	}
	result_put(result, PMC_INPUT_GRID, dispatch->grid, 0, false);
	result_put(result, PMC_INPUT_WORKGROUP, dispatch->workgroup, 0, false);
	result_put(result, PMC_INPUT_LDS_BYTES, resources.lds, 0, false);
	result_put(result, PMC_INPUT_SCRATCH_BYTES, dispatch->scratch, 0, false);
	result_put(result, PMC_INPUT_VGPRS, resources.arch_vgprs + resources.accum_vgprs, 0, false);
	return finish(live, i, row_pass(row), &row->reading);
}

const struct result *live_of_meter(struct live *live, unsigned int i)
{
	const struct meter *meter = &live->meters->each[i];
	struct result *result = begin(live, i);

	result->end = meter->time;
	if (meter->reading.seconds > 0)
		result_put(result, PMC_INPUT_SPAN, roundl(meter->reading.seconds * 1e9L) / 1e9L, 0,
			   false);
	return finish(live, i, meter->pass, &meter->reading);
}
