/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMCCTL_AGENTS_H
#define PMCCTL_AGENTS_H

#include <stdio.h>

/* rocprofv3's agent_info.csv: a line for each CPU and GPU in KFD's topology. */
void agents_write(FILE *file);

#endif /* PMCCTL_AGENTS_H */
