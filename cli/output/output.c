// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lib/text.h"
#include "table.h"

#define JSON_END	"\n]\n"

struct output {
	enum output_format format;
	FILE *file;
	char *path;		/* NULL for standard output */
	bool regular, created;
	bool touched;		/* what the file held is gone */
	bool started;		/* the header is written */
	bool failed;
	unsigned long long n_written;

	/* A table's records wait for the flush. */
	struct pool pool;
	struct record *records;
	size_t n_records;
};

static const char * const output_formats[] = {
	[OUTPUT_TABLE] = "table",
	[OUTPUT_CSV] = "csv",
	[OUTPUT_JSON] = "json",
	[OUTPUT_ROCPROF] = "rocprof",
	[OUTPUT_ROCPROFV3] = "rocprofv3",
};

int output_parse_format(const char *name, enum output_format *format)
{
	for (size_t i = OUTPUT_TABLE; i < ARRAY_SIZE(output_formats); i++) {
		if (!strcasecmp(name, output_formats[i])) {
			*format = i;
			return 0;
		}
	}
	diag_error("unknown format \"%s\"", name);
	return diag_hint("the formats are table, csv, json, rocprof and rocprofv3");
}

char *record_note(const struct record *record)
{
	const char *own = record->source ? record->source->note : NULL;

	if (!record->note || !*record->note)
		return own ? xstrdup(own) : NULL;
	return own ? xasprintf("%s; %s", record->note, own) : xstrdup(record->note);
}

/* Standard output or error, if that is the file of @st; or else -1. */
static int output_find_stream(const struct stat *st)
{
	struct stat theirs;

	for (int fd = STDOUT_FILENO; fd <= STDERR_FILENO; fd++)
		if (!fstat(fd, &theirs) && theirs.st_dev == st->st_dev && theirs.st_ino == st->st_ino)
			return fd;
	return -1;
}

static int output_open_path(struct output *output)
{
	int fd = open(output->path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
	struct stat st;
	int stream;

	output->created = fd >= 0;
	if (fd < 0 && errno == EEXIST)
		fd = open(output->path, O_WRONLY | O_CREAT | O_CLOEXEC | O_NOCTTY, 0666);
	if (fd < 0)
		return diag_error("cannot write to %s: %m", output->path);

	output->regular = !fstat(fd, &st) && S_ISREG(st.st_mode);
	/* As with -o /dev/stderr in a batch job: the command writes there too, so share its place. */
	stream = output->regular ? output_find_stream(&st) : -1;
	if (stream >= 0 && stream != fd && (fcntl(stream, F_GETFL) & O_ACCMODE) != O_RDONLY)
		output->regular = dup3(stream, fd, O_CLOEXEC) < 0;
	output->file = xcheck(fdopen(fd, "w"));
	return 0;
}

struct output *output_open(enum output_format format, const char *pattern)
{
	struct output *output = xcalloc(1, sizeof(*output));

	output->file = stdout;
	if (pattern && strcmp(pattern, "-")) {
		output->path = output_expand_path(pattern);
		if (!output->path || output_open_path(output)) {
			free(output->path);
			free(output);
			return NULL;
		}
	}
	output->format = format ?: isatty(fileno(output->file)) ? OUTPUT_TABLE : OUTPUT_CSV;
	return output;
}

enum output_format output_format(const struct output *output)
{
	return output->format;
}

const char *output_path(const struct output *output)
{
	return output->regular ? output->path : NULL;
}

static int output_fail(struct output *output)
{
	if (!output->failed)
		diag_error("cannot write to %s: %m", output->path ?: "standard output");
	output->failed = true;
	return -1;
}

FILE *output_file(struct output *output)
{
	if (!output->touched && output->regular && ftruncate(fileno(output->file), 0))
		output_fail(output);
	output->touched = true;
	return output->file;
}

static void output_start(struct output *output)
{
	FILE *file = output_file(output);

	if (!output->started && output->format == OUTPUT_CSV)
		fputs("pass,gpu,time,dispatch,kernel,name,value,note\n", file);
	if (!output->started && output->format == OUTPUT_JSON)
		fputc('[', file);
	output->started = true;
}

/* A record as text, so that CSV and JSON cannot disagree. */
struct fields {
	struct {
		const char *key;
		const char *text;	/* NULL if it does not apply */
		bool numeric;
	} list[8];
	char numbers[5][NUMBER_TEXT_SIZE];
};

static const char *field_count(char text[NUMBER_TEXT_SIZE], long long n)
{
	return n < 0 ? NULL : number_plain(number_integer(n), text);
}

static void fields_fill(struct fields *f, const struct record *r, const char *note)
{
	*f = (struct fields){ .list = {
		{ "pass", NULL, true },
		{ "gpu", NULL, true },
		{ "time", r->time < 0 ? NULL : f->numbers[2], true },
		{ "dispatch", NULL, true },
		{ "kernel", r->kernel, false },
		{ "name", r->name, false },
		{ "value", r->value.kind ? f->numbers[4] : NULL, true },
		{ "note", note, false },
	} };
	f->list[0].text = field_count(f->numbers[0], r->pass);
	f->list[1].text = field_count(f->numbers[1], r->gpu);
	f->list[3].text = field_count(f->numbers[3], r->dispatch);
	snprintf(f->numbers[2], NUMBER_TEXT_SIZE, "%.6f", r->time);
	number_plain(r->value, f->numbers[4]);
}

static void output_csv(FILE *file, const struct fields *f)
{
	for (size_t i = 0; i < ARRAY_SIZE(f->list); i++) {
		if (f->list[i].text && f->list[i].numeric)
			fputs(f->list[i].text, file);
		else if (f->list[i].text)
			text_put_csv(file, f->list[i].text, false);
		fputc(i + 1 < ARRAY_SIZE(f->list) ? ',' : '\n', file);
	}
}

static void output_json(FILE *file, const struct fields *f, int partition, bool first)
{
	fputs(first ? "\n{" : ",\n{", file);
	for (size_t i = 0; i < ARRAY_SIZE(f->list); i++) {
		fprintf(file, "%s\"%s\":", i ? "," : "", f->list[i].key);
		if (f->list[i].text && f->list[i].numeric)
			fputs(f->list[i].text, file);
		else
			text_put_json(file, f->list[i].text);
	}
	if (partition >= 0)
		fprintf(file, ",\"partition\":%d", partition);
	fputc('}', file);
}

static void output_keep(struct output *output, const struct record *record)
{
	struct record *copy = POOL_PUSH(&output->pool, output->records, output->n_records);

	*copy = *record;
	copy->name = pool_strdup(&output->pool, record->name);
	if (record->kernel)
		copy->kernel = pool_strdup(&output->pool, record->kernel);
	if (record->note)
		copy->note = pool_strdup(&output->pool, record->note);
}

void output_put(struct output *output, const struct record *record)
{
	struct fields fields;
	char *note;

	output_start(output);
	if (output->format == OUTPUT_TABLE) {
		output_keep(output, record);
		return;
	}

	note = record_note(record);
	if (!note && !record->value.kind)
		note = xstrdup("not available");
	if (output->format == OUTPUT_CSV && record->partition >= 0) {
		char *rest = note;

		note = xasprintf("partition %d%s%s", record->partition, rest ? "; " : "", rest ?: "");
		free(rest);
	}

	fields_fill(&fields, record, note);
	if (output->format == OUTPUT_JSON)
		output_json(output->file, &fields, record->partition, !output->n_written);
	else
		output_csv(output->file, &fields);
	output->n_written++;
	free(note);
}

static void output_table(struct output *output)
{
	struct table_style style = table_style(output->file);

	if (output->n_written)
		fputc('\n', output->file);
	table_write(output->file, &style, output->records, output->n_records);
	output->n_written += output->n_records;

	pool_free(&output->pool);
	output->records = NULL;
	output->n_records = 0;
}

int output_flush(struct output *output)
{
	/* The end is written, and later overwritten, so that a killed run leaves valid JSON. */
	bool seal = output->format == OUTPUT_JSON && output->regular;

	output_start(output);
	if (output->n_records)
		output_table(output);
	if (seal)
		fputs(JSON_END, output->file);
	if (fflush(output->file) || ferror(output->file) ||
	    (seal && fseek(output->file, -(long)strlen(JSON_END), SEEK_CUR)))
		return output_fail(output);
	return output->failed ? -1 : 0;
}

int output_close(struct output *output)
{
	bool failed;

	if (!output)
		return 0;
	if (output->n_records)
		output_table(output);
	if (output->started && output->format == OUTPUT_JSON)
		fputs(JSON_END, output->file);

	if (fflush(output->file) || ferror(output->file))
		output_fail(output);
	if (output->path && fclose(output->file))
		output_fail(output);
	if (output->created && !output->touched)
		unlink(output->path);

	failed = output->failed;
	free(output->path);
	free(output);
	return failed ? -1 : 0;
}
