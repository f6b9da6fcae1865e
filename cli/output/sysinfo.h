/* SPDX-License-Identifier: GPL-2.0 */
/* rocprofiler-compute's sysinfo.csv: the shape and the clocks of one device. */
#ifndef PMCCTL_SYSINFO_H
#define PMCCTL_SYSINFO_H

#include <stdio.h>

#include "gpu/device.h"

/* Whether rocprofiler-compute can analyse that part. */
bool sysinfo_knows(const struct device *device);
/* @node is the device's in KFD's topology. */
void sysinfo_write(FILE *file, const struct device *device, unsigned int node);

#endif /* PMCCTL_SYSINFO_H */
