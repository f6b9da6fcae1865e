// SPDX-License-Identifier: GPL-2.0
#include "exposition.h"
#include "lib/number.h"

#define METRIC_PREFIX		"amdgpu_pmc_"
#define UTF8_REPLACEMENT	"\xef\xbf\xbd"

struct metric {
	struct text_stream lines;
	bool labelled;		/* the series being written has an open brace */
};

/* Prometheus rejects a whole scrape for one byte that is not UTF-8. */
static void metric_put_text(FILE *file, const char *s, const char *escaped)
{
	while (*s) {
		struct text_char c = text_char(s);

		if (!c.valid)
			fputs(UTF8_REPLACEMENT, file);
		else if (strchr(escaped, *s))
			fprintf(file, "\\%c", *s == '\n' ? 'n' : *s);
		else
			fwrite(s, 1, c.len, file);
		s += c.len;
	}
}

struct metric *metric_begin(struct metrics *page, const char *name, const char *help)
{
	struct metric *metric = map_record(&page->by_name, sizeof(*metric), "%s", name);

	if (!metric->lines.file) {
		*PUSH(page->all, page->n) = metric;
		text_begin(&metric->lines);
		fprintf(metric->lines.file, "# HELP " METRIC_PREFIX "%s ", name);
		metric_put_text(metric->lines.file, help, "\\\n");
		fprintf(metric->lines.file, "\n# TYPE " METRIC_PREFIX "%s %s\n", name,
			text_ends_with(name, "_total") ? "counter" : "gauge");
	}
	metric->labelled = false;
	fprintf(metric->lines.file, METRIC_PREFIX "%s", name);
	return metric;
}

struct metric *metric_label(struct metric *metric, const char *label, const char *value)
{
	fprintf(metric->lines.file, "%c%s=\"", metric->labelled ? ',' : '{', label);
	metric_put_text(metric->lines.file, value, "\\\n\"");
	putc('"', metric->lines.file);
	metric->labelled = true;
	return metric;
}

struct metric *metric_label_number(struct metric *metric, const char *label, unsigned int value)
{
	return metric_label(metric, label, number_plain(number_integer(value)).text);
}

void metric_integer(struct metric *metric, __u64 value)
{
	fprintf(metric->lines.file, "%s %llu\n", metric->labelled ? "}" : "", value);
}

void metric_real(struct metric *metric, double value)
{
	fprintf(metric->lines.file, "%s %.15g\n", metric->labelled ? "}" : "", value);
}

void metric_seconds(struct metric *metric, __u64 ns)
{
	fprintf(metric->lines.file, "%s %llu.%09llu\n", metric->labelled ? "}" : "",
		ns / 1000000000, ns % 1000000000);
}

char *metrics_end(struct metrics *page)
{
	struct text_stream whole;

	text_begin(&whole);
	for_each(metric, page->all, page->n) {
		char *lines __free = text_end(&(*metric)->lines);

		fputs(lines, whole.file);
	}
	map_free(&page->by_name);
	free(page->all);
	*page = (struct metrics){ };
	return text_end(&whole);
}
