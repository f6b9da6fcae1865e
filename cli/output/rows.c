// SPDX-License-Identifier: GPL-2.0
/* The choice of a writer, and the writer of plain records: CSV and JSON. */
#include "rows.h"

struct records {
	struct row_sink sink;
	struct output *output;
};

static int records_put(struct row_sink *sink, const struct row *row)
{
	struct records *records = (struct records *)sink;

	for (unsigned int i = 0; i < row_pass(row)->n_values; i++) {
		struct record record = record_of_value(row->device, row_pass(row), i,
						       &row->reading);

		record.kernel = row->kernel->name;
		if (row->dispatch) {
			record.time = row->time;
			record.dispatch = row->dispatch->index;
			record.process = row->pid;
			record.grid = row->dispatch->grid;
			record.workgroup = row->dispatch->workgroup;
		} else {
			record.duration = -1;
		}
		output_put(records->output, &record);
	}
	return output_flush(records->output);
}

/*
 * Rows that have been written cannot be marked, so the kernel gets one more, with no values.
 * A rotation needs one only over several processes, whose rows look like those of several runs.
 */
static int records_mark(struct row_sink *sink, const struct row *row)
{
	__u32 late = MARK_PASSES_DIFFER | MARK_UNFINISHED | MARK_UNSEEN;

	return row->reading.marks.flags & (late | (row->pid ? 0 : MARK_ROTATED)) ?
	       records_put(sink, row) : 0;
}

static int records_close(struct row_sink *sink, bool complete)
{
	struct records *records = (struct records *)sink;
	int err;

	/* A run with no rows still has its header, and leaves no older file's rows. */
	if (complete)
		output_flush(records->output);
	err = output_close(records->output);
	free(records);
	return err;
}

struct row_sink *rows_open(const struct rows_setup *setup)
{
	struct records *records;
	struct output *output;

	if (setup->format == OUTPUT_ROCPROFV3)
		return asides_open(setup, rocprofv3_open(setup));
	if (setup->format == OUTPUT_ROCPROF_COMPUTE)
		return asides_open(setup, rocprof_compute_open(setup));

	output = output_open(setup->format, setup->path);
	if (!output)
		return NULL;
	if (output_format(output) == OUTPUT_ROCPROF)
		return asides_open(setup, rocprof_open(setup, output));
	if (output_format(output) == OUTPUT_TABLE)
		return summary_open(setup, output);

	records = xcalloc(1, sizeof(*records));
	records->sink = (struct row_sink){
		.put = records_put, .mark = records_mark, .close = records_close,
	};
	records->output = output;
	return &records->sink;
}
