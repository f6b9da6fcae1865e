/* SPDX-License-Identifier: GPL-2.0 */
/* The results of a per-kernel run: a row for each dispatch, and the writers of rows. */
#ifndef PMCCTL_ROWS_H
#define PMCCTL_ROWS_H

#include <sys/types.h>

#include "hook/protocol.h"
#include "output.h"

/* One for each symbol, whatever the process, GPU or pass. */
struct kernel {
	unsigned int id;		/* from 0 */
	const char *name;		/* "copy(int*)" */
	const char *full_name;		/* as rocprof v1 has it: "copy(int*) [clone .kd]" */
};

/* A GPU or partition whose dispatches are counted. */
struct results_device {
	const struct plan *plan;
	unsigned int number;		/* among these, from 0 */
	unsigned int gpu;		/* in the PMUs' names */
	int partition;			/* -1 for a whole GPU */
};

struct row {
	unsigned int pass;		/* from 0 */
	const struct results_device *device;
	unsigned int node;		/* in KFD's topology, where CPUs count too */
	const struct kernel *kernel;
	const struct hook_dispatch *dispatch;
	pid_t pid;
	unsigned int process;		/* from 0, in the order in which the pass's started ROCm */
	double time;			/* of its end, in seconds since the pass began */
	double seconds;			/* that it ran */
	const __u64 *counts;		/* of the pass's events; NULL if nothing was counted */
	const char *note;		/* or NULL */
};

static inline const struct plan_pass *row_pass(const struct row *row)
{
	return &row->device->plan->passes[row->pass];
}

static inline struct number row_value(const struct row *row, unsigned int i)
{
	if (!row->counts)
		return (struct number){ .kind = NUMBER_NONE };
	return plan_evaluate(&row_pass(row)->values[i], row->counts, row->seconds);
}

/* What a dispatch takes, in the units that rocprof reports. */
struct resources {
	unsigned int lds, arch_vgprs, accum_vgprs, sgprs, wave_size;
};

struct resources row_resources(const struct row *row);

/* What a writer is made from.  All of it outlives the writer. */
struct results_setup {
	const struct results_device *devices;
	unsigned int n_devices, n_passes;
	enum output_format format;
	const char *path;		/* as it was given; NULL is standard output */
	bool roofline;			/* the values in FLOP, and in bytes, add up to a total */
};

struct results {
	/* Once this returns, the row would survive pmcctl's death; but not in a table. */
	int (*put)(struct results *results, const struct row *row);
	/* Frees it.  @complete is false if a pass was left out or cut short. */
	int (*close)(struct results *results, bool complete);
	/* There is no column for notes, so they have to go to standard error. */
	bool drops_notes;
};

/* Refuses a plan whose passes rocprof's format cannot join. */
int rocprof_check_filters(const struct plan *plan);

/* Fails now, rather than after the command, if the output cannot be written. */
struct results *results_open(const struct results_setup *setup);

/* The writers behind it.  Those that are given @output close it. */
struct results *rocprof_open(const struct results_setup *setup, struct output *output);
struct results *rocprofv3_open(const struct results_setup *setup);
struct results *summary_open(const struct results_setup *setup, struct output *output);

#endif /* PMCCTL_ROWS_H */
