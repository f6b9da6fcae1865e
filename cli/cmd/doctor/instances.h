/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMCCTL_DOCTOR_INSTANCES_H
#define PMCCTL_DOCTOR_INSTANCES_H

#include "trial.h"

#define INSTANCES_NAMES	"GRBM_COUNT[*] TCC_BUSY[*] TCC_MISS[*] SQ_WAVE_CYCLES[*] SQ_WAVES[*] "	\
			"SPI_CSN_WAVE TA_TA_BUSY[*] TA_TOTAL_WAVEFRONTS[*] SQ_INSTS_VMEM"

/* @t has counted INSTANCES_NAMES while the GPU worked. */
void check_instances(struct doctor *d, const struct trial *t);

#endif /* PMCCTL_DOCTOR_INSTANCES_H */
