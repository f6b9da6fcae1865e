// SPDX-License-Identifier: GPL-2.0
/*
 * rocprof v1's result file: a line for each dispatch, with the values of all passes.
 * One pass is written as it goes.  Several are each written to a file of their own,
 * in the same format, and joined at the end; if that fails, those files stay.
 */
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "lib/text.h"
#include "rows.h"

#define HEAD_COLUMNS \
	"Index,KernelName,gpu-id,queue-id,queue-index,pid,tid,grd,wgr,lds,scr," \
	"arch_vgpr,accum_vgpr,sgpr,wave_size,sig,obj"
#define TIME_COLUMNS	"DispatchNs,BeginNs,EndNs,CompleteNs"
#define N_TIME_COLUMNS	4
#define MISSING		"None"

/* Names in the order in which they first came, each once. */
struct columns {
	const char **names;
	unsigned int n;
	struct map numbers;		/* name to column + 1 */
};

/* Where a pass's file has a dispatch. */
struct line {
	__u64 index, grid;
	off_t at;
	const struct kernel *kernel;
	unsigned int length, process, node;
	unsigned int n_passes;		/* of its GPU, which may need fewer than another */
};

/* The rows of one pass, until they are joined. */
struct spool {
	struct columns columns;
	FILE *file;
	char *path;			/* NULL if it is the output itself */
	struct line *lines;
	size_t n_lines, next;
};

struct rocprof {
	struct row_sink sink;
	const struct rows_setup *setup;
	struct output *output;
	struct pool pool;
	struct columns columns;
	struct spool spools[];
};

static unsigned int column_of(const struct columns *columns, const char *name)
{
	return (size_t)map_get(&columns->numbers, name) - 1;
}

static void add_column(struct pool *pool, struct columns *columns, const char *name)
{
	void **number = map_slot(&columns->numbers, name);

	if (!*number) {
		*POOL_PUSH(pool, columns->names, columns->n) = name;
		*number = (void *)(size_t)columns->n;
	}
}

static void write_header(FILE *file, const struct columns *columns)
{
	fputs(HEAD_COLUMNS ",", file);
	for (unsigned int i = 0; i < columns->n; i++) {
		text_put_csv(file, columns->names[i], false);
		fputc(',', file);
	}
	fputs(TIME_COLUMNS "\n", file);
}

/* To rocprof, X_sum is a derived metric like any other. */
static bool is_derived(const struct plan_value *value)
{
	return value->kind == PLAN_VALUE_METRIC || text_ends_with(value->name, "_sum");
}

static void write_value(FILE *file, const struct plan_value *value, struct number number)
{
	if (number.kind == NUMBER_NONE)
		fputs(MISSING, file);
	else if (number.kind == NUMBER_INTEGER)
		fprintf(file, "%llu%s", number.integer, is_derived(value) ? ".0000000000" : "");
	else
		fprintf(file, "%.*f", is_derived(value) ? 10 : 0, number.real);
}

static void write_row(FILE *file, const struct columns *columns, const struct row *row)
{
	const struct hook_dispatch *d = row->dispatch;
	const struct plan_pass *pass = row_pass(row);
	struct resources used = row_resources(row);
	/* For each column, which of this GPU's values it has, from 1. */
	unsigned int *which __free = xcalloc(columns->n + 1, sizeof(*which));

	fprintf(file, "%llu,", d->index);
	text_put_csv(file, row->kernel->full_name, true);
	fprintf(file, ",%u,%u,%llu,%d,%u,%llu,%u,%u,%u,%u,%u,%u,%u,0x%llx,0x%llx,", row->node,
		d->queue, d->queue_index, row->pid, d->tid, d->grid, d->workgroup, used.lds,
		d->scratch, used.arch_vgprs, used.accum_vgprs, used.sgprs, used.wave_size, d->signal,
		d->object);

	for (unsigned int i = 0; i < pass->n_values; i++)
		which[column_of(columns, pass->values[i].name)] = i + 1;
	for (unsigned int i = 0; i < columns->n; i++) {
		if (which[i])
			write_value(file, &pass->values[which[i] - 1],
				    row_value(row, which[i] - 1).number);
		else
			fputs(MISSING, file);
		fputc(',', file);
	}
	fprintf(file, "%llu,%llu,%llu,%llu\n", d->submitted, d->begin, d->end, d->completed);
}

/* OUTPUT.passN.XXXXXX.csv, or in the temporary directory if the output is no plain file. */
static int open_spool(struct rocprof *rocprof, unsigned int pass)
{
	struct spool *spool = &rocprof->spools[pass];
	const char *path = output_path(rocprof->output);
	int fd;

	if (path)
		spool->path = xasprintf("%s.pass%u.XXXXXX.csv", path, pass + 1);
	else
		spool->path = xasprintf("%s/pmcctl.pass%u.XXXXXX.csv", getenv("TMPDIR") ?: P_tmpdir,
				       pass + 1);
	fd = mkostemps(spool->path, strlen(".csv"), O_CLOEXEC);
	if (fd < 0)
		return diag_error("cannot create %s: %m", spool->path);
	spool->file = xcheck(fdopen(fd, "w+"));
	return 0;
}

static int rocprof_put(struct row_sink *sink, const struct row *row)
{
	struct rocprof *rocprof = (struct rocprof *)sink;
	struct spool *spool = &rocprof->spools[row->pass];
	bool alone = rocprof->setup->meters->n_passes == 1;
	off_t at;

	if (!spool->file) {
		if (alone)
			spool->file = output_file(rocprof->output);
		else if (open_spool(rocprof, row->pass))
			return -1;
		write_header(spool->file, &spool->columns);
	}
	if (alone) {
		write_row(spool->file, &spool->columns, row);
		return output_flush(rocprof->output);
	}

	at = ftello(spool->file);
	write_row(spool->file, &spool->columns, row);
	if (fflush(spool->file) || ferror(spool->file))
		return diag_error("cannot write %s: %m", spool->path);
	*POOL_PUSH(&rocprof->pool, spool->lines, spool->n_lines) = (struct line){
		.index = row->dispatch->index,
		.grid = row->dispatch->grid,
		.at = at,
		.kernel = row->kernel,
		.length = ftello(spool->file) - at,
		.process = row->process,
		.node = row->node,
		.n_passes = row->plan->n_passes,
	};
	return 0;
}

static int compare_lines(const struct line *x, const struct line *y)
{
	return ORDER(x->process, y->process) ?: ORDER(x->index, y->index);
}

/* A process that execs counts from 0 again. */
static int sort_lines(const void *a, const void *b)
{
	const struct line *x = a, *y = b;

	return compare_lines(x, y) ?: ORDER(x->at, y->at);
}

static int report_lone(const struct line *line, unsigned int in, unsigned int not_in)
{
	return diag_error("the passes did not run the same kernels: dispatch %llu, %s, is in pass %u and not in pass %u",
			  line->index, line->kernel->name, in + 1, not_in + 1);
}

static int check_pair(const struct line *ours, const struct line *theirs, unsigned int pass)
{
	int order = !ours ? 1 : !theirs ? -1 : compare_lines(ours, theirs);

	if (order)
		return order < 0 ? report_lone(ours, 0, pass) : report_lone(theirs, pass, 0);
	if (ours->kernel == theirs->kernel && ours->grid == theirs->grid)
		return 0;
	return diag_error("the passes did not run the same kernels: dispatch %llu is %s over %llu work-items in pass 1, and %s over %llu in pass %u",
			  ours->index, ours->kernel->name, ours->grid, theirs->kernel->name,
			  theirs->grid, pass + 1);
}

static int check_pass(const struct spool *first, const struct spool *spool, unsigned int pass)
{
	size_t next = 0, moved = 0;

	for (size_t i = 0; i < first->n_lines; i++) {
		if (pass >= first->lines[i].n_passes)
			continue;
		if (check_pair(&first->lines[i], next < spool->n_lines ? &spool->lines[next] : NULL,
			       pass))
			return -1;
		moved += first->lines[i].node != spool->lines[next++].node;
	}
	if (next < spool->n_lines)
		return check_pair(NULL, &spool->lines[next], pass);

	/* Ranks that run the same kernels may start ROCm in any order. */
	if (moved) {
		diag_warn("%zu line%s pass %u's values from another GPU than that of gpu-id", moved,
			  moved == 1 ? " takes" : "s take", pass + 1);
		diag_hint("run a pmcctl for each process, or use --format rocprofv3");
	}
	return 0;
}

/*
 * Reads a spool's next line, and points @fields at the values that it has.  These hold
 * no commas, so they are found from the end.  What is left is the head, and *@times.
 */
static char *take_line(struct rocprof *rocprof, struct spool *spool, struct pool *pool,
		       const char **fields, const char **times)
{
	const struct line *line = &spool->lines[spool->next++];
	char *text = pool_calloc(pool, line->length + 1, 1);
	char *end = text + line->length;

	if (pread(fileno(spool->file), text, line->length, line->at) != line->length)
		return NULL;
	for (unsigned int i = 0; end && i < N_TIME_COLUMNS; i++)
		end = memrchr(text, ',', end - text);
	*times = end ? end + 1 : NULL;

	for (unsigned int i = spool->columns.n; end && i--;) {
		*end = '\0';
		end = memrchr(text, ',', end - text);
		if (end && strcmp(end + 1, MISSING) && !fields[column_of(&rocprof->columns,
									 spool->columns.names[i])])
			fields[column_of(&rocprof->columns, spool->columns.names[i])] = end + 1;
	}
	if (!end)
		return NULL;
	*end = '\0';
	return text;
}

/* From the last pass back: its values win, and the first's head and times are kept. */
static int join_line(struct rocprof *rocprof, FILE *file, unsigned int n_passes)
{
	struct pool pool __cleanup(pool_free) = { };
	const char **fields = pool_calloc(&pool, rocprof->columns.n + 1, sizeof(*fields));
	const char *head = NULL, *times = NULL;

	while (n_passes--) {
		head = take_line(rocprof, &rocprof->spools[n_passes], &pool, fields, &times);
		if (!head)
			return diag_error("cannot read %s back", rocprof->spools[n_passes].path);
	}
	fputs(head, file);
	for (unsigned int i = 0; i < rocprof->columns.n; i++)
		fprintf(file, ",%s", fields[i] ?: MISSING);
	fprintf(file, ",%s", times);
	return 0;
}

static int join(struct rocprof *rocprof)
{
	struct spool *first = rocprof->spools;
	FILE *file;

	for (unsigned int pass = 0; pass < rocprof->setup->meters->n_passes; pass++) {
		struct spool *spool = &rocprof->spools[pass];

		if (spool->n_lines)
			qsort(spool->lines, spool->n_lines, sizeof(*spool->lines), sort_lines);
		if (pass && check_pass(first, spool, pass))
			return diag_hint("make the program repeat itself, or use --format rocprofv3, which keeps passes apart");
	}

	file = output_file(rocprof->output);
	write_header(file, &rocprof->columns);
	while (first->next < first->n_lines) {
		if (join_line(rocprof, file, first->lines[first->next].n_passes))
			return -1;
	}
	return output_flush(rocprof->output);
}

static int rocprof_close(struct row_sink *sink, bool complete)
{
	struct rocprof *rocprof = (struct rocprof *)sink;
	bool written = rocprof->setup->meters->n_passes == 1 && rocprof->spools[0].file;
	int err = complete && !written ? join(rocprof) : 0;

	for (unsigned int pass = 0; pass < rocprof->setup->meters->n_passes; pass++) {
		struct spool *spool = &rocprof->spools[pass];

		if (spool->path && spool->file) {
			fclose(spool->file);
			if (complete && !err)
				unlink(spool->path);
			else
				diag_note("the rows of pass %u are in %s", pass + 1, spool->path);
		}
		free(spool->path);
		map_free(&spool->columns.numbers);
	}
	err |= output_close(rocprof->output);
	map_free(&rocprof->columns.numbers);
	pool_free(&rocprof->pool);
	free(rocprof);
	return err;
}

static void add_columns(struct rocprof *rocprof, const struct plan *plan, unsigned int pass)
{
	for (unsigned int i = 0; pass < plan->n_passes && i < plan->passes[pass].n_values; i++) {
		const char *name = plan->passes[pass].values[i].name;

		add_column(&rocprof->pool, &rocprof->columns, name);
		add_column(&rocprof->pool, &rocprof->spools[pass].columns, name);
	}
}

/* SQ_ACCUM_PREV_HIRES has that name, and so one column, whatever it integrates. */
static void check_accumulators(const struct plan *plan)
{
	struct map seen __cleanup(map_free) = { };

	for_each(p, plan->passes, plan->n_passes) {
		for_each(v, p->values, p->n_values) {
			const struct plan_value *earlier;

			if (!v->accum)
				continue;
			earlier = map_get(&seen, v->name);
			if (earlier && earlier->desc != v->desc) {
				diag_warn_at(&p->at, "%s integrates different levels, and its one column has only the last",
					     v->name);
				diag_hint("write names such as SQ_INST_LEVEL_VMEM_ACCUM, which get a column each");
				return;
			}
			*map_slot(&seen, v->name) = v;
		}
	}
}

struct row_sink *rocprof_open(const struct rows_setup *setup, struct output *output)
{
	struct rocprof *rocprof;

	check_accumulators(setup->meters->each->plan);

	rocprof = xcalloc(1, sizeof(*rocprof) + setup->meters->n_passes * sizeof(*rocprof->spools));
	rocprof->sink = (struct row_sink){ .put = rocprof_put, .close = rocprof_close };
	rocprof->setup = setup;
	rocprof->output = output;
	for (unsigned int pass = 0; pass < setup->meters->n_passes; pass++) {
		for (unsigned int i = 0; i < setup->meters->n; i++)
			add_columns(rocprof, setup->meters->each[i].plan, pass);
	}
	return &rocprof->sink;
}
