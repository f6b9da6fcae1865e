// SPDX-License-Identifier: GPL-2.0
/* From a spec back to a file. */
#include <string.h>

#include "lib/text.h"
#include "spec.h"

static void print_item(const struct spec_item *item, FILE *file)
{
	fputs(item->name, file);
	if (item->index == SPEC_INDEX_ALL)
		fputs("[*]", file);
	else if (item->index == SPEC_INDEX_RANGE)
		fprintf(file, "[%u-%u]", item->first, item->last);
	else if (item->index == SPEC_INDEX_ONE)
		fprintf(file, "[%u]", item->first);
	if (item->selector >= 0)
		fprintf(file, ":%d", item->selector);
	if (item->device >= 0)
		fprintf(file, ":device=%d", item->device);
}

/* Free the result. */
static char *print_metric(const struct spec_metric *metric)
{
	char *line = xstrdup(metric->name);

	if (metric->unit)
		text_add(&line, " [%s]", metric->unit);
	text_add(&line, " = %s", metric->formula);
	if (metric->description)
		text_add(&line, "  # %s", metric->description);
	return line;
}

static void print_text_filters(const struct spec *spec, const struct filter *filter, FILE *file)
{
	for (unsigned int i = 0; i < spec->n_gpus; i++)
		fprintf(file, "%s %u%s", i ? "" : "gpu:", spec->gpus[i],
			i + 1 == spec->n_gpus ? "\n" : "");

	if (filter->has_range) {
		fprintf(file, "range: %llu:", filter->range_begin);
		if (filter->range_end != FILTER_NO_END)
			fprintf(file, "%llu", filter->range_end);
		fputc('\n', file);
	}

	for (unsigned int i = 0; i < filter->n_kernels; i++) {
		const char *word = filter->kernels[i];

		/* A blank beside ':' or '=' would not separate. */
		fprintf(file, "%s%s%s%s", i ? " " : "kernel: ", strchr(":=", *word) ? "," : "", word,
			strchr(":=", word[strlen(word) - 1]) ? "," : "");
	}
	if (filter->n_kernels)
		fputc('\n', file);
}

static void print_text(const struct spec *spec, FILE *file)
{
	for (unsigned int i = 0; i < spec->n_metrics; i++) {
		char *line __free = print_metric(&spec->metrics[i]);

		fprintf(file, "define: %s\n", line);
	}
	for (unsigned int i = 0; i < spec->n_passes; i++) {
		fputs("pmc:", file);
		for (unsigned int j = 0; j < spec->passes[i].n_items; j++) {
			fputc(' ', file);
			print_item(&spec->passes[i].items[j], file);
		}
		fputc('\n', file);
	}
	if (spec->n_passes)
		print_text_filters(spec, spec->passes[0].filter, file);
}

static void print_regex(const char *key, const struct filter_regex *regex, FILE *file)
{
	if (!regex->text)
		return;
	fprintf(file, ",\n     \"%s\": ", key);
	text_put_json(file, regex->text);
}

static void print_job(const struct spec_pass *pass, FILE *file)
{
	fputs("    {\"pmc\": [", file);
	for (unsigned int i = 0; i < pass->n_items; i++) {
		fputs(i ? ", \"" : "\"", file);
		print_item(&pass->items[i], file);
		fputc('"', file);
	}
	fputc(']', file);

	print_regex("kernel_include_regex", &pass->filter->include, file);
	print_regex("kernel_exclude_regex", &pass->filter->exclude, file);
	if (pass->filter->n_iterations) {
		fputs(",\n     \"kernel_iteration_range\": \"[", file);
		filter_put_iterations(pass->filter, file);
		fputs("]\"", file);
	}
	fputc('}', file);
}

static void print_jobs(const struct spec *spec, FILE *file)
{
	fputs("{\n", file);
	for (unsigned int i = 0; i < spec->n_metrics; i++) {
		char *line __free = print_metric(&spec->metrics[i]);

		fputs(i ? ",\n    " : "  \"define\": [\n    ", file);
		text_put_json(file, line);
		fputs(i + 1 == spec->n_metrics ? "\n  ],\n" : "", file);
	}
	fputs("  \"jobs\": [\n", file);
	for (unsigned int i = 0; i < spec->n_passes; i++) {
		print_job(&spec->passes[i], file);
		fputs(i + 1 < spec->n_passes ? ",\n" : "\n", file);
	}
	fputs("  ]\n}\n", file);
}

static bool needs_jobs(const struct filter *filter)
{
	return filter->include.text || filter->exclude.text || filter->n_iterations;
}

bool spec_is_printable(const struct spec *spec)
{
	bool text = true, jobs = !spec->n_gpus;

	for_each(p, spec->passes, spec->n_passes) {
		text &= !needs_jobs(p->filter) && filter_equal(p->filter, spec->passes->filter);
		jobs &= !p->filter->has_range && !p->filter->n_kernels;
	}
	return text || jobs;
}

void spec_print(const struct spec *spec, FILE *file)
{
	if (FIND(pass, spec->passes, spec->n_passes, needs_jobs(pass->filter)))
		print_jobs(spec, file);
	else
		print_text(spec, file);
}
