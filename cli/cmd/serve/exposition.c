// SPDX-License-Identifier: GPL-2.0
#include <string.h>

#include "exposition.h"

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

static struct metric *metric_new(struct metrics *page, const char *name, const char *help)
{
	struct metric *metric = pool_calloc(&page->pool, 1, sizeof(*metric));
	const char *suffix = strrchr(name, '_') ?: "";

	*POOL_PUSH(&page->pool, page->all, page->n) = metric;
	text_begin(&metric->lines);
	fprintf(metric->lines.file, "# HELP " METRIC_PREFIX "%s ", name);
	metric_put_text(metric->lines.file, help, "\\\n");
	fprintf(metric->lines.file, "\n# TYPE " METRIC_PREFIX "%s %s\n", name,
		strcmp(suffix, "_total") ? "gauge" : "counter");
	return metric;
}

struct metric *metric_begin(struct metrics *page, const char *name, const char *help)
{
	void **slot = map_slot(&page->by_name, name);
	struct metric *metric = *slot ?: metric_new(page, name, help);

	*slot = metric;
	metric->labelled = false;
	fprintf(metric->lines.file, METRIC_PREFIX "%s", name);
	return metric;
}

void metric_label(struct metric *metric, const char *label, const char *value)
{
	fprintf(metric->lines.file, "%c%s=\"", metric->labelled ? ',' : '{', label);
	metric_put_text(metric->lines.file, value, "\\\n\"");
	putc('"', metric->lines.file);
	metric->labelled = true;
}

void metric_label_number(struct metric *metric, const char *label, unsigned int value)
{
	char text[sizeof("4294967295")];

	snprintf(text, sizeof(text), "%u", value);
	metric_label(metric, label, text);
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

char *metrics_end(struct metrics *page, size_t *size)
{
	char *text, *end;

	*size = 0;
	for (unsigned int i = 0; i < page->n; i++) {
		text_end(&page->all[i]->lines);
		*size += page->all[i]->lines.len;
	}

	text = xcalloc(*size + 1, 1);
	end = text;
	for (unsigned int i = 0; i < page->n; i++) {
		end = mempcpy(end, page->all[i]->lines.text, page->all[i]->lines.len);
		free(page->all[i]->lines.text);
	}

	map_free(&page->by_name);
	pool_free(&page->pool);
	*page = (struct metrics){ };
	return text;
}
