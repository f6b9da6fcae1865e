// SPDX-License-Identifier: GPL-2.0
/*
 * A workload directory for "rocprof-compute analyze".  Its pmc_perf.csv is in the long
 * form, with a line for each dispatch and value, so the reader joins the passes.
 */
#include <string.h>

#include "directory.h"
#include "lib/text.h"
#include "rows.h"
#include "sysinfo.h"

/* Passes are joined on Dispatch_ID, so processes need ranges of their own. */
#define IDS_PER_PROCESS	1000000000000ULL

static const char header[] =
	"GPU_ID,Dispatch_ID,Grid_Size,Workgroup_Size,LDS_Per_Workgroup,Scratch_Per_Workitem,"
	"Arch_VGPR,Accum_VGPR,SGPR,Kernel_Name,Start_Timestamp,End_Timestamp,Kernel_ID,"
	"Counter_Name,Counter_Value\n";

struct workload {
	struct row_sink sink;
	char *directory;
	struct output *counts;
	const struct device *described;		/* in sysinfo.csv; NULL before the first row */
	bool warned;
};

static int write_beside(const struct workload *workload, const char *name, const struct row *row)
{
	char *path = xasprintf("%s%s", workload->directory, name);
	FILE *file = directory_open_file(path, "we");
	int err = -1;

	if (file) {
		if (row)
			sysinfo_write(file, row->device, row->node);
		else
			fputs("format_rocprof_output: rocpd\n", file);
		err = directory_close_file(file, path);
	}
	free(path);
	return err;
}

static int describe(struct workload *workload, const struct row *row)
{
	const struct target *ours = &row->device->target, *first;

	if (!workload->described) {
		workload->described = row->device;
		fputs(header, output_file(workload->counts));
		return write_beside(workload, "sysinfo.csv", row) ?:
		       write_beside(workload, "profiling_config.yaml", NULL);
	}

	first = &workload->described->target;
	if (!workload->warned && (ours->catalog != first->catalog || ours->cus != first->cus ||
				  ours->n_xccs != first->n_xccs)) {
		workload->warned = true;
		diag_warn("sysinfo.csv describes %s, but %s is another kind of device and has rows too",
			  device_name(workload->described).text, device_name(row->device).text);
		diag_hint("the analysis of those rows will be wrong; choose one kind with --gpu");
	}
	return 0;
}

/* The long form names an integral after its level, where a spec may name it after its slot. */
static void write_name(FILE *file, const struct plan_value *value)
{
	if (!strcmp(value->name, "SQ_ACCUM_PREV_HIRES") && value->accum && value->desc)
		fprintf(file, "%s_ACCUM", value->desc->name);
	else
		text_put_csv(file, value->name, false);
}

static int workload_put(struct row_sink *sink, const struct row *row)
{
	struct workload *workload = (struct workload *)sink;
	const struct hook_dispatch *d = row->dispatch;
	const struct plan_pass *pass = row_pass(row);
	struct resources used = row_resources(row);
	FILE *file;

	if (describe(workload, row))
		return -1;
	file = output_file(workload->counts);
	for (unsigned int i = 0; i < pass->n_values; i++) {
		fprintf(file, "%u,%llu,%llu,%u,%u,%u,%u,%u,%u,", row->node,
			row->process * IDS_PER_PROCESS + d->index, d->grid, d->workgroup, used.lds,
			d->scratch, used.arch_vgprs, used.accum_vgprs, used.sgprs);
		text_put_csv(file, row->kernel->name, true);
		fprintf(file, ",%llu,%llu,%u,", d->begin, d->end, row->kernel->id);
		write_name(file, &pass->values[i]);
		fprintf(file, ",%s\n", number_plain(row_value(row, i).number).text);
	}
	return output_flush(workload->counts);
}

static int workload_close(struct row_sink *sink, bool complete)
{
	struct workload *workload = (struct workload *)sink;
	int err;

	/* A run with no rows leaves no older run's rows. */
	if (complete && !workload->described)
		fputs(header, output_file(workload->counts));
	err = output_close(workload->counts);
	free(workload->directory);
	free(workload);
	return err;
}

struct row_sink *rocprof_compute_open(const struct rows_setup *setup)
{
	struct workload *workload;
	char *pattern;

	for_each(device, setup->meters->devices, setup->meters->n) {
		if (!sysinfo_knows(device)) {
			diag_error("--format rocprof-compute is for Instinct parts, and %s is a %s",
				   device_name(device).text, device->gpu->arch);
			diag_hint("choose another GPU with --gpu, or another format");
			return NULL;
		}
	}

	workload = xcalloc(1, sizeof(*workload));
	workload->sink = (struct row_sink){ .put = workload_put, .close = workload_close };
	workload->directory = directory_prepare(setup->path);
	pattern = xasprintf("%s/pmc_perf.csv", setup->path);
	if (workload->directory)
		workload->counts = output_open(OUTPUT_ROCPROF_COMPUTE, pattern);
	free(pattern);
	if (workload->counts)
		return &workload->sink;
	workload_close(&workload->sink, false);
	return NULL;
}
