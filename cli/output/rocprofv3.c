// SPDX-License-Identifier: GPL-2.0
/*
 * rocprofv3's counter_collection.csv: a line for each dispatch and value.  An output
 * that ends in .csv, or standard output, takes all of them.  Any other is a directory,
 * laid out as rocprofv3 does it: pmc_N/HOST/PID_counter_collection.csv.
 */
#include <limits.h>
#include <string.h>
#include <unistd.h>

#include "agents.h"
#include "directory.h"
#include "lib/text.h"
#include "rows.h"

#define COLLECTION	"counter_collection.csv"
#define AGENTS		"agent_info.csv"

static const char header[] =
	"\"Correlation_Id\",\"Dispatch_Id\",\"Agent_Id\",\"Queue_Id\",\"Process_Id\",\"Thread_Id\","
	"\"Grid_Size\",\"Kernel_Id\",\"Kernel_Name\",\"Workgroup_Size\",\"LDS_Block_Size\","
	"\"Scratch_Size\",\"VGPR_Count\",\"Accum_VGPR_Count\",\"SGPR_Count\",\"Counter_Name\","
	"\"Counter_Value\",\"Start_Timestamp\",\"End_Timestamp\"\n";

struct rocprofv3 {
	struct row_sink sink;
	struct output *output;		/* or else a directory */
	bool begun;
	char *directory;
	struct map begun_files;
	char host[HOST_NAME_MAX + 1];
};

static void write_number(FILE *file, struct number number)
{
	if (number.kind == NUMBER_NONE)
		fputs("nan", file);
	else if (number.kind == NUMBER_INTEGER && number.integer)
		fprintf(file, "%llu.000000", number.integer);
	else
		fprintf(file, number.real >= 1 ? "%.6f" : "%.8e", number.real);
}

static void write_row(FILE *file, const struct row *row)
{
	const struct hook_dispatch *d = row->dispatch;
	const struct plan_pass *pass = row_pass(row);
	struct resources used = row_resources(row);

	for (unsigned int i = 0; i < pass->n_values; i++) {
		fprintf(file, "%llu,%llu,\"Agent %u\",%u,%d,%u,%llu,%u,", d->index + 1, d->index + 1,
			row->node, d->queue + 1, row->pid, d->tid, d->grid, row->kernel->id + 1);
		text_put_csv(file, row->kernel->name, true);
		fprintf(file, ",%u,%u,%u,%u,%u,%u,", d->workgroup, used.lds, d->scratch,
			used.arch_vgprs, used.accum_vgprs, used.sgprs);
		text_put_csv(file, pass->values[i].name, true);
		fputc(',', file);
		write_number(file, row_value(row, i).number);
		fprintf(file, ",%llu,%llu\n", d->begin, d->end);
	}
}

/* X_agent_info.csv goes beside both X_counter_collection.csv and X.csv. */
static int write_agents_beside(const char *collection)
{
	char *path __free = NULL;
	bool named = text_ends_with(collection, COLLECTION);
	int stem = strlen(collection) - strlen(named ? COLLECTION : ".csv");
	FILE *file;

	path = xasprintf("%.*s%s" AGENTS, stem, collection, named ? "" : "_");
	file = directory_open_file(path, "we");
	if (!file)
		return -1;
	agents_write(file);
	return directory_close_file(file, path);
}

static int begin_output(struct rocprofv3 *v3)
{
	const char *path = output_path(v3->output);

	if (v3->begun)
		return 0;
	v3->begun = true;
	fputs(header, output_file(v3->output));
	return path && text_ends_with(path, ".csv") ? write_agents_beside(path) : 0;
}

static int put_in_output(struct row_sink *sink, const struct row *row)
{
	struct rocprofv3 *v3 = (struct rocprofv3 *)sink;

	if (begin_output(v3))
		return -1;
	write_row(output_file(v3->output), row);
	return output_flush(v3->output);
}

static bool is_job(const struct plan_pass *pass)
{
	const char *file = pass->at.file ?: "";

	return text_ends_with(file, ".yaml") || text_ends_with(file, ".yml") ||
	       text_ends_with(file, ".json");
}

/* A run may have any number of processes, so none keeps its file open. */
static int put_in_directory(struct row_sink *sink, const struct row *row)
{
	char *path __free = NULL;
	struct rocprofv3 *v3 = (struct rocprofv3 *)sink;
	FILE *file;
	bool first;

	path = xasprintf("%s%s_%u/%s/%d_" COLLECTION, v3->directory,
			 is_job(row_pass(row)) ? "pass" : "pmc", row_pass(row)->number, v3->host,
			 row->pid);
	first = map_add(&v3->begun_files, "%s", path);
	if (first && (directory_make_parents(path) || write_agents_beside(path)))
		return -1;
	file = directory_open_file(path, first ? "we" : "ae");
	if (!file)
		return -1;
	if (first)
		fputs(header, file);
	write_row(file, row);
	return directory_close_file(file, path);
}

static int rocprofv3_close(struct row_sink *sink, bool complete)
{
	struct rocprofv3 *v3 = (struct rocprofv3 *)sink;
	int err = 0;

	if (v3->output) {
		if (complete)
			err = begin_output(v3);
		err |= output_close(v3->output);
	}
	map_free(&v3->begun_files);
	free(v3->directory);
	free(v3);
	return err;
}

struct row_sink *rocprofv3_open(const struct rows_setup *setup)
{
	const char *path = setup->path ?: "";
	struct rocprofv3 *v3 = xcalloc(1, sizeof(*v3));

	v3->sink = (struct row_sink){ .put = put_in_output, .close = rocprofv3_close };
	if (!*path || !strcmp(path, "-") || text_ends_with(path, ".csv")) {
		v3->output = output_open(OUTPUT_ROCPROFV3, setup->path);
	} else {
		v3->sink.put = put_in_directory;
		gethostname(v3->host, sizeof(v3->host) - 1);
		v3->directory = directory_prepare(path);
		if (!v3->directory)
			diag_hint("with --format rocprofv3, -o names a directory or a .csv file");
	}
	if (v3->output || v3->directory)
		return &v3->sink;
	free(v3);
	return NULL;
}
