/* SPDX-License-Identifier: GPL-2.0 */
/* Firmware's figures in the exporter.  GPUs are found in sysfs, so that they need no module. */
#ifndef PMCCTL_SERVE_SENSORS_H
#define PMCCTL_SERVE_SENSORS_H

#include "exposition.h"
#include "gpu/firmware.h"

/* Start from { }, and free "all". */
struct sensors {
	struct firmware *all;	/* one for each GPU that amdgpu has had */
	unsigned int n;
};

/* Adds the GPUs that amdgpu has gained. */
void sensors_find(struct sensors *sensors);

/* Reads one GPU's figures, and adds their series.  @kept_awake is that of firmware_update(). */
void sensors_sample(struct firmware *firmware, bool kept_awake, struct metrics *page);

#endif /* PMCCTL_SERVE_SENSORS_H */
