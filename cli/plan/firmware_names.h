/* SPDX-License-Identifier: GPL-2.0 */
/* The names by which a spec asks for firmware's figures.  They take no counter. */
#ifndef PMCCTL_FIRMWARE_NAMES_H
#define PMCCTL_FIRMWARE_NAMES_H

#include "target.h"

enum firmware_name {
	FIRMWARE_NAME_ENERGY,
	FIRMWARE_NAME_HBM_BYTES,
	FIRMWARE_NAME_XGMI_READ,
	FIRMWARE_NAME_XGMI_WRITE,
	/* Those above grow with the time measured, and those below do not. */
	FIRMWARE_NAME_AMOUNTS,
	FIRMWARE_NAME_POWER = FIRMWARE_NAME_AMOUNTS,
	FIRMWARE_NAME_HBM_ACTIVITY,
	FIRMWARE_NAME_THROTTLED,
	FIRMWARE_NAME_CLOCK,
	FIRMWARE_NAME_MEMORY_CLOCK,
	FIRMWARE_NAMES,
};

/* They have no formula. */
extern const struct pmc_metric_desc firmware_names[FIRMWARE_NAMES];

#endif /* PMCCTL_FIRMWARE_NAMES_H */
