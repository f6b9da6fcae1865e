// SPDX-License-Identifier: GPL-2.0
/* The choice of a writer, and the writer of plain records: CSV and JSON. */
#include <string.h>

#include "rows.h"

#define LDS_GRANULE		512
#define RSRC1_VGPRS(rsrc1)	((rsrc1) & 0x3f)
#define RSRC1_SGPRS(rsrc1)	((rsrc1) >> 6 & 0xf)
#define RSRC3_ACCUM_OFFSET(r)	((r) & 0x3f)

enum accum_file {
	ACCUM_NONE,
	ACCUM_BESIDE,		/* a second file, of which a wave gets as many registers */
	ACCUM_UNIFIED,		/* one file, divided at ACCUM_OFFSET */
};

/* From LLVM's AMDGPU manual, "compute_pgm_rsrc1".  Earlier parts have none. */
static const struct {
	const char *arch;
	enum accum_file file;
} accum_files[] = {
	{ "gfx908", ACCUM_BESIDE },
	{ "gfx90a", ACCUM_UNIFIED },
	{ "gfx942", ACCUM_UNIFIED },
	{ "gfx950", ACCUM_UNIFIED },
};

struct resources row_resources(const struct row *row)
{
	const struct hook_dispatch *dispatch = row->dispatch;
	unsigned int granules = RSRC1_VGPRS(dispatch->rsrc1) + 1;
	enum accum_file file = ACCUM_NONE;
	struct resources used = {
		.lds = roundup(dispatch->lds, LDS_GRANULE),
		.arch_vgprs = granules * 4,
		.sgprs = (RSRC1_SGPRS(dispatch->rsrc1) / 2 + 1) * 16,
		.wave_size = 64,
	};

	for (unsigned int i = 0; i < ARRAY_SIZE(accum_files); i++) {
		if (!strcmp(accum_files[i].arch, row->device->plan->target.catalog->arch->name))
			file = accum_files[i].file;
	}
	if (file == ACCUM_BESIDE) {
		used.accum_vgprs = used.arch_vgprs;
	} else if (file == ACCUM_UNIFIED) {
		used.arch_vgprs = (RSRC3_ACCUM_OFFSET(dispatch->rsrc3) + 1) * 4;
		used.accum_vgprs = granules * 8 - MIN(used.arch_vgprs, granules * 8);
	}
	return used;
}

struct records {
	struct results results;
	struct output *output;
};

static int records_put(struct results *results, const struct row *row)
{
	struct records *records = (struct records *)results;
	const struct plan_pass *pass = row_pass(row);
	struct record record = {
		.pass = row->pass + 1,
		.gpu = row->device->gpu,
		.partition = row->device->partition,
		.time = row->time,
		.dispatch = row->dispatch->index,
		.kernel = row->kernel->name,
		.note = row->note,
	};

	for (unsigned int i = 0; i < pass->n_values; i++) {
		record.source = &pass->values[i];
		record.name = record.source->name;
		record.value = row_value(row, i);
		output_put(records->output, &record);
	}
	return output_flush(records->output);
}

static int records_close(struct results *results, bool complete)
{
	struct records *records = (struct records *)results;
	int err;

	/* A run with no rows still has its header, and leaves no older file's rows. */
	if (complete)
		output_flush(records->output);
	err = output_close(records->output);
	free(records);
	return err;
}

struct results *results_open(const struct results_setup *setup)
{
	struct records *records;
	struct output *output;

	if (setup->format == OUTPUT_ROCPROFV3)
		return rocprofv3_open(setup);

	output = output_open(setup->format, setup->path);
	if (!output)
		return NULL;
	if (output_format(output) == OUTPUT_ROCPROF)
		return rocprof_open(setup, output);
	if (output_format(output) == OUTPUT_TABLE)
		return summary_open(setup, output);

	records = xcalloc(1, sizeof(*records));
	records->results = (struct results){ .put = records_put, .close = records_close };
	records->output = output;
	return &records->results;
}
