/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The directory in which a scheduler's prolog says which job has which GPUs.
 * Each job has a file of its own, so prologs and epilogs need no lock:
 *
 *	gpus=0000:c1:00.0/2,3
 *	user=ada
 *
 * The file's name is the job's id, and each key but gpus is a label.  Without gpus,
 * the labels go wherever the job's processes have queues.
 */
#ifndef PMCCTL_SERVE_JOB_FILES_H
#define PMCCTL_SERVE_JOB_FILES_H

#include "lib/alloc.h"
#include "lib/map.h"

#define JOBS_MAX		256
#define JOB_MAX_BYTES		4096
#define JOB_MAX_LABELS		8
#define JOB_MAX_VALUE		256

struct job_gpu {
	bool by_number;
	__u64 id;		/* its number, or as from machine_parse_address() */
	int partition;		/* -1 is all */
};

struct job {
	const char *id;
	struct job_gpu *gpus;
	struct {
		const char *name, *value;
	} labels[JOB_MAX_LABELS];
	unsigned int n_gpus, n_labels;
};

/* Start from { }. */
struct jobs {
	struct job *all;
	unsigned int n;
	unsigned int errors;

	/* Private. */
	struct pool pool;
	struct map said, said_before;
};

/*
 * Replaces @jobs with what @directory holds now, if it exists.  A bad file is
 * left out, and reported once for as long as it stays so.
 */
void job_files_read(struct jobs *jobs, const char *directory);
void job_files_free(struct jobs *jobs);

/* @gpu is perf's number, or -1 if that is not known. */
bool job_has(const struct job *job, int gpu, const char *address, unsigned int partition);
bool job_has_label(const struct job *job, const char *name);

#endif /* PMCCTL_SERVE_JOB_FILES_H */
