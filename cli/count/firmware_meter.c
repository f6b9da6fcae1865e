// SPDX-License-Identifier: GPL-2.0
#include <math.h>

#include "firmware_meter.h"
#include "lib/clock.h"

#define POLL_MS		1000
/* Firmware adds to its totals once a millisecond, and amdgpu may give a table 5 ms old. */
#define COARSE_SECONDS	0.1

struct firmware_meter *firmware_meter_new(const struct device *device)
{
	struct firmware_meter *meter = xcalloc(1, sizeof(*meter));

	firmware_init(&meter->firmware, device->gpu->address);
	meter->of_partition = device->partition >= 0;
	return meter;
}

static void update(struct firmware_meter *meter)
{
	firmware_update(&meter->firmware, true);
	meter->last_update = clock_now();
}

void firmware_meter_poll(struct firmware_meter *meter)
{
	if (clock_now() - meter->last_update >= POLL_MS * NSEC_PER_MSEC)
		update(meter);
}

/* Over all links or XCCs.  NaN if the GPU lacks the figure. */
static double fold(const struct firmware *firmware, enum firmware_figure figure, bool mean)
{
	unsigned int n = 0;
	double sum = 0;

	for (unsigned int i = 0; i < GPU_METRICS_WIDTH; i++) {
		if (firmware_has(firmware, figure, i)) {
			sum += firmware->values[figure][i];
			n++;
		}
	}
	return n ? sum / (mean ? n : 1) : NAN;
}

static void fill_values(double *values, const struct firmware *firmware)
{
	const char *cause;
	double throttled = firmware_throttle_share(firmware, &cause);

	values[FIRMWARE_NAME_ENERGY] = fold(firmware, FIRMWARE_ENERGY, false);
	values[FIRMWARE_NAME_HBM_BYTES] = fold(firmware, FIRMWARE_HBM_BYTES, false);
	values[FIRMWARE_NAME_XGMI_READ] = fold(firmware, FIRMWARE_XGMI_READ, false);
	values[FIRMWARE_NAME_XGMI_WRITE] = fold(firmware, FIRMWARE_XGMI_WRITE, false);
	values[FIRMWARE_NAME_POWER] = values[FIRMWARE_NAME_ENERGY] / firmware->covered;
	values[FIRMWARE_NAME_HBM_ACTIVITY] = 100 * fold(firmware, FIRMWARE_HBM_ACTIVE, false) /
					     firmware->covered;
	values[FIRMWARE_NAME_THROTTLED] = throttled < 0 ? NAN : 100 * throttled;
	values[FIRMWARE_NAME_CLOCK] = fold(firmware, FIRMWARE_CLOCK, true) / 1e6;
	values[FIRMWARE_NAME_MEMORY_CLOCK] = fold(firmware, FIRMWARE_MEMORY_CLOCK, true) / 1e6;

	for (unsigned int i = 0; i < FIRMWARE_NAMES && !firmware->covered; i++)
		values[i] = NAN;
}

void firmware_meter_read(struct firmware_meter *meter)
{
	struct firmware_reading *reading = &meter->reading;
	struct firmware *firmware = &meter->firmware;
	bool readable;

	update(meter);
	readable = firmware->state == FIRMWARE_OK;
	*reading = (struct firmware_reading){ .seconds = firmware->covered, .counted = 1 };
	fill_values(reading->values, firmware);

	if (!readable || !meter->was_readable || firmware->uncovered) {
		reading->flags |= MARK_PARTIAL;
		reading->counted = firmware->covered * NSEC_PER_SEC /
				   (meter->last_update - meter->last_read);
	}
	if (firmware->covered < COARSE_SECONDS)
		reading->flags |= MARK_COARSE;
	if (meter->of_partition)
		reading->flags |= MARK_WHOLE_GPU;

	firmware_clear_totals(firmware);
	meter->was_readable = readable;
	meter->last_read = meter->last_update;
}
