// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lib/text.h"
#include "notes.h"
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
	[OUTPUT_ROCPROF_COMPUTE] = "rocprof-compute",
};

int output_parse_format(const char *name, enum output_format *format)
{
	*format = text_index(name, output_formats, ARRAY_SIZE(output_formats));
	if (*format < ARRAY_SIZE(output_formats))
		return 0;
	diag_error("unknown format \"%s\"", name);
	return diag_hint("the formats are table, csv, json, rocprof, rocprofv3 and "
			 "rocprof-compute");
}

struct record record_of_value(const struct device *device, const struct plan_pass *pass,
			      unsigned int i, const struct reading *reading)
{
	struct record record = RECORD_INIT;

	record.pass = pass->number;
	record.gpu = device->gpu->number;
	record.partition = device->partition;
	record.source = &pass->values[i];
	record.name = record.source->name;
	record.value = reading_evaluate(reading, record.source);
	record.duration = reading->seconds;
	record.arch = device->target.catalog->arch->name;
	record.cus = target_cus(&device->target);
	record.xccs = device->target.n_xccs;
	return record;
}

char *record_note(const struct record *record)
{
	const char *own = record->source ? record->source->note : NULL;
	char *note = notes_text(&record->value);

	if (own || record->remark)
		text_add(&note, "%s%s", note ? "; " : "", own ?: record->remark);
	return note;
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

	/* Some cluster file systems have no locks, and those must still be written to. */
	if (output->regular && flock(fd, LOCK_EX | LOCK_NB) && errno == EWOULDBLOCK) {
		close(fd);
		diag_error("another pmcctl is writing %s", output->path);
		return diag_hint("give each its own file, as in -o out-%%rank%%.csv or -o "
				 "out-%%h-%%p.csv");
	}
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
	if (!format && output->path && text_ends_with(output->path, ".json"))
		format = OUTPUT_JSON;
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

/* A record as text, so that CSV and JSON cannot disagree.  New fields go at the end. */
struct fields {
	struct field list[19];
};

static struct number field_count(long long n)
{
	return n < 0 ? (struct number){ } : number_integer(n);
}

static struct number field_real(double x)
{
	return x < 0 ? (struct number){ } : number_real(x);
}

static struct fields fields_of(const struct record *r, const char *note, const char *marks)
{
	bool was_counted = r->duration >= 0 || r->value.counted > 0;

	return (struct fields){ {
		{ "pass", NULL, field_count(r->pass) },
		{ "gpu", NULL, field_count(r->gpu) },
		{ "time", NULL, field_real(r->time) },
		{ "dispatch", NULL, field_count(r->dispatch) },
		{ "kernel", r->kernel, { } },
		{ "name", r->name, { } },
		{ "value", r->text, r->value.number },
		{ "note", note, { } },
		{ "partition", NULL, field_count(r->partition) },
		{ "process", NULL, field_count(r->process) },
		{ "duration", NULL, field_real(r->duration) },
		{ "grid", NULL, field_count(r->grid) },
		{ "workgroup", NULL, field_count(r->workgroup) },
		{ "counted", NULL, field_real(was_counted ? r->value.counted : -1) },
		{ "unit", record_unit(r), { } },
		{ "marks", marks, { } },
		{ "arch", r->arch, { } },
		{ "cus", NULL, field_count(r->cus) },
		{ "xccs", NULL, field_count(r->xccs) },
	} };
}

static void output_field(FILE *file, const struct field *field, bool json)
{
	if (json)
		fprintf(file, "\"%s\":", field->key);
	if (!field->text && field->number.kind && !strcmp(field->key, "time"))
		fprintf(file, "%.6f", field->number.real);
	else if (!field->text && field->number.kind)
		fputs(number_plain(field->number).text, file);
	else if (json)
		text_put_json(file, field->text);
	else if (field->text)
		text_put_csv(file, field->text, false);
}

static void output_start_with(struct output *output, const struct field *fields, size_t n)
{
	FILE *file = output_file(output);

	for (size_t i = 0; !output->started && output->format == OUTPUT_CSV && i < n; i++)
		fprintf(file, "%s%c", fields[i].key, i + 1 < n ? ',' : '\n');
	if (!output->started && output->format == OUTPUT_JSON)
		fputc('[', file);
	output->started = true;
}

static void output_start(struct output *output)
{
	struct fields f;

	if (output->started)
		return;
	f = fields_of(&(struct record)RECORD_INIT, NULL, NULL);
	output_start_with(output, f.list, ARRAY_SIZE(f.list));
}

void output_put_fields(struct output *output, const struct field *fields, size_t n)
{
	bool json = output->format == OUTPUT_JSON;

	output_start_with(output, fields, n);
	if (json)
		fputs(output->n_written ? ",\n{" : "\n{", output->file);
	for (size_t i = 0; i < n; i++) {
		output_field(output->file, &fields[i], json);
		fputc(i + 1 < n ? ',' : json ? '}' : '\n', output->file);
	}
	output->n_written++;
}

static void output_keep(struct output *output, const struct record *record)
{
	struct record *copy = POOL_PUSH(&output->pool, output->records, output->n_records);

	*copy = *record;
	copy->name = pool_strdup(&output->pool, record->name);
	if (record->kernel)
		copy->kernel = pool_strdup(&output->pool, record->kernel);
}

void output_put(struct output *output, const struct record *record)
{
	char *note __free = NULL, *marks __free = NULL;
	bool json = output->format == OUTPUT_JSON;
	struct fields fields;

	output_start(output);
	if (output->format == OUTPUT_TABLE) {
		output_keep(output, record);
		return;
	}

	note = record_note(record);
	if (!note && !record->value.number.kind && !record->text)
		note = xstrdup("not available");
	if (!json && record->partition >= 0) {
		char *rest __free = note;

		note = xasprintf("partition %d%s%s", record->partition, rest ? "; " : "", rest ?: "");
	}

	marks = notes_words(record->value.marks.flags);
	fields = fields_of(record, note, marks);
	output_put_fields(output, fields.list, ARRAY_SIZE(fields.list));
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
