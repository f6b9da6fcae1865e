// SPDX-License-Identifier: GPL-2.0
#include <math.h>

#include "lib/text.h"
#include "notes.h"
#include "trace.h"

/* Rows that are not in the order of their times could otherwise ask for any number. */
#define MAX_LANES	64

struct track {
	long double begin, end;		/* nanoseconds, between which its slices lie */
	unsigned int number;
};

static FILE *begin_event(struct trace *trace, char phase, const char *name, unsigned int process,
			 unsigned int thread)
{
	FILE *file = output_file(trace->output);

	fputs(trace->written++ ? ",\n" : "{\"displayTimeUnit\":\"ns\",\"traceEvents\":[\n", file);
	fprintf(file, "{\"ph\":\"%c\",\"pid\":%u,\"tid\":%u,\"name\":", phase, process, thread);
	text_put_json(file, name);
	return file;
}

/*
 * The track called @label, which this frees: a process's if @process is 0, and
 * otherwise one of its threads'.
 */
static struct track *find_track(struct trace *trace, unsigned int process, char *label)
{
	char *key = xasprintf("%u %u %s", trace->n_files, process, label);
	void **slot = map_slot(&trace->tracks, key);

	if (!*slot) {
		struct track *track = pool_calloc(&trace->pool, 1, sizeof(*track));
		unsigned int number = ++trace->n_tracks;
		FILE *file = begin_event(trace, 'M', process ? "thread_name" : "process_name",
					 process ?: number, number);

		fputs(",\"args\":{\"name\":", file);
		text_put_json(file, label);
		fputs("}}", file);
		*track = (struct track){ INFINITY, -INFINITY, number };
		*slot = track;
	}
	free(key);
	free(label);
	return *slot;
}

static char *process_label(const struct origin *origin)
{
	if (origin->process < 0)
		return xstrdup(origin->file ?: "pmcctl");
	return xasprintf("%s, process %lld", origin->file ?: "pmcctl", origin->process);
}

static char *thread_label(const struct origin *origin, unsigned int lane)
{
	struct text_stream text;

	text_begin(&text);
	fprintf(text.file, origin->gpu < 0 ? "GPU" : "GPU %d", origin->gpu);
	if (origin->partition >= 0)
		fprintf(text.file, ", partition %d", origin->partition);
	if (origin->pass >= 0)
		fprintf(text.file, ", pass %d", origin->pass);
	if (lane > 1)
		fprintf(text.file, ", lane %u", lane);
	return text_end(&text);
}

/* Perfetto drops a slice that overlaps another of its track, so each goes to a free lane. */
static unsigned int find_lane(struct trace *trace, unsigned int process,
			      const struct origin *origin, long double begin, long double end)
{
	unsigned int lane = 0;
	struct track *track;

	do
		track = find_track(trace, process, thread_label(origin, ++lane));
	while (begin < track->end && end > track->begin && lane < MAX_LANES);
	track->begin = fminl(track->begin, begin);
	track->end = fmaxl(track->end, end);
	return track->number;
}

static void put_arguments(FILE *file, const struct result *result)
{
	char *marks = notes_words(result->seen);

	fputs(",\"args\":{\"marks\":", file);
	text_put_json(file, marks ?: "");
	if (result->dispatch >= 0)
		fprintf(file, ",\"dispatch\":%lld", result->dispatch);
	for_each(v, result->values, result->n) {
		fputc(',', file);
		text_put_json(file, result->part->columns[v->column].name);
		fprintf(file, ":%s", number_plain(number_whole_or_real(v->value)).text);
	}
	fputs("}}", file);
	free(marks);
}

int trace_put(struct result_sink *sink, const struct result *result)
{
	long double seconds = result_seconds(result), end = result->end, begin, length;
	struct trace *trace = (struct trace *)sink;
	unsigned int process, thread;
	FILE *file;

	/* A run with no intervals has one stretch of time, from its start. */
	if (!result->kernel && isnan(end))
		end = seconds;
	if (isnan(end - seconds)) {
		trace->untimed++;
		return 0;
	}
	trace->n_files += trace->file != result->origin.file;
	trace->file = result->origin.file;
	begin = roundl(fmaxl(end - seconds, 0) * 1e9L);
	length = roundl(seconds * 1e9L);
	process = find_track(trace, 0, process_label(&result->origin))->number;
	thread = find_lane(trace, process, &result->origin, begin, begin + length);

	file = begin_event(trace, 'X', result->kernel ?: "all work", process, thread);
	fprintf(file, ",\"ts\":%.3Lf,\"dur\":%.3Lf", begin / 1000, length / 1000);
	put_arguments(file, result);
	return 0;
}

int trace_end(struct trace *trace, bool quietly)
{
	map_free(&trace->tracks);
	pool_free(&trace->pool);
	if (trace->written)
		fputs("\n]}\n", output_file(trace->output));
	if (quietly)
		return 0;
	if (!trace->written)
		return diag_error("no dispatch has a time, so there is no timeline");
	if (trace->untimed)
		diag_warn("dispatches with no time are left out of the timeline: %llu",
			  trace->untimed);
	return 0;
}
