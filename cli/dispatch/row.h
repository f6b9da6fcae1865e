/* SPDX-License-Identifier: GPL-2.0 */
/* The results of a per-kernel run: a row for each dispatch, and what takes the rows. */
#ifndef PMCCTL_ROW_H
#define PMCCTL_ROW_H

#include "count/reading.h"
#include "gpu/device.h"
#include "hook/protocol.h"

/* One for each symbol, whatever the process, GPU or pass. */
struct kernel {
	unsigned int id;		/* from 0 */
	const char *name;		/* "copy(int*)" */
	const char *full_name;		/* as rocprof v1 has it: "copy(int*) [clone .kd]" */
};

/* The device, plan and kernel outlive the run.  The rest lasts only for the call. */
struct row {
	const struct device *device;
	const struct plan *plan;	/* the device's */
	unsigned int pass;		/* index in the plan */
	const struct kernel *kernel;
	struct reading reading;		/* its seconds are those that the dispatch ran */

	const struct hook_dispatch *dispatch;
	unsigned int node;		/* in KFD's topology, where CPUs count too */
	pid_t pid;
	unsigned int process;		/* from 0, in the order in which the pass's started ROCm */
	double time;			/* of its end, in seconds since the pass began */
};

static inline const struct plan_pass *row_pass(const struct row *row)
{
	return &row->plan->passes[row->pass];
}

static inline struct figure row_value(const struct row *row, unsigned int i)
{
	return reading_evaluate(&row->reading, &row_pass(row)->values[i]);
}

/* The record that @map has for the row's kernel on its device.  See map_record(). */
static inline void *row_record(struct map *map, const struct row *row, size_t size)
{
	return map_record(map, size, "%p %u", row->device, row->kernel->id);
}

/* What a dispatch takes, in the units that rocprof reports. */
struct resources {
	unsigned int lds, arch_vgprs, accum_vgprs, sgprs, wave_size;
};

struct resources row_resources(const struct row *row);

struct row_sink {
	/* Once this returns, the row would survive pmcctl's death; but not in a table. */
	int (*put)(struct row_sink *sink, const struct row *row);
	/*
	 * May be NULL.  When a pass ends, gives marks that bear on the sum of a kernel's rows
	 * in it, as when the command failed.  This row has no dispatch and no counts.
	 */
	int (*mark)(struct row_sink *sink, const struct row *row);
	/* May be NULL.  Comes after those. */
	void (*end_pass)(struct row_sink *sink);
	/* Frees it.  @complete is false if a pass was left out or cut short. */
	int (*close)(struct row_sink *sink, bool complete);
};

#endif /* PMCCTL_ROW_H */
