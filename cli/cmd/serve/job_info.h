/* SPDX-License-Identifier: GPL-2.0 */
/* The job_info series, which join what cgroups and job files say of each device. */
#ifndef PMCCTL_SERVE_JOB_INFO_H
#define PMCCTL_SERVE_JOB_INFO_H

#include "exposition.h"
#include "gpu/machine.h"
#include "job_files.h"
#include "owners.h"

/* Start from { }. */
struct job_info {
	struct jobs files;
	struct owners owners;
};

/* Reads both anew, and adds the series that say what was left out. */
void job_info_read(struct job_info *info, const char *directory, const char *pod_logs,
		   const struct machine *machine, struct metrics *page);

/* Adds the jobs of the GPU at @address.  @gpu is NULL if the module does not know it. */
void job_info_add(const struct job_info *info, const struct machine *machine, const char *address,
		  const struct gpu *gpu, struct metrics *page);

void job_info_free(struct job_info *info);

#endif /* PMCCTL_SERVE_JOB_INFO_H */
