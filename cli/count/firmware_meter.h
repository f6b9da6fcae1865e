/* SPDX-License-Identifier: GPL-2.0 */
/* Firmware's part of a reading. */
#ifndef PMCCTL_FIRMWARE_METER_H
#define PMCCTL_FIRMWARE_METER_H

#include "gpu/device.h"
#include "gpu/firmware.h"
#include "reading.h"

struct firmware_meter {
	struct firmware_reading reading;	/* between the last two reads */

	/* Private. */
	struct firmware firmware;
	bool of_partition, was_readable;
	__u64 last_read, last_update;
};

/* Free it with free(). */
struct firmware_meter *firmware_meter_new(const struct device *device);
void firmware_meter_read(struct firmware_meter *meter);
/* Call it often in between, so that no accumulator wraps unseen. */
void firmware_meter_poll(struct firmware_meter *meter);

#endif /* PMCCTL_FIRMWARE_METER_H */
