/* SPDX-License-Identifier: GPL-2.0 */
/* The module's parameters that checks read or change. */
#ifndef PMCCTL_DOCTOR_PARAMETER_H
#define PMCCTL_DOCTOR_PARAMETER_H

#include "lib/util.h"

enum parameter {
	PARAMETER_FORCE_EN,
	PARAMETER_ALL_QUEUES,
	PARAMETER_COUNT,
};

unsigned int parameter_get(enum parameter which);
/* False, in silence, without the right to. */
bool parameter_set(enum parameter which, unsigned int value);
void parameter_restore(enum parameter which);
void parameters_restore(void);

#endif /* PMCCTL_DOCTOR_PARAMETER_H */
