// SPDX-License-Identifier: GPL-2.0
/*
 * The text format: what rocprof v1, v2 and v3 read, with v1's meaning.  Whatever
 * they would skip in silence is taken, or else named.
 */
#include <ctype.h>
#include <limits.h>
#include <string.h>

#include "lib/text.h"
#include "reader.h"

#define LINES_SEPARATORS	" \t,;\\"

enum lines_key {
	KEY_PMC,
	KEY_GPU,
	KEY_RANGE,
	KEY_KERNEL,
	KEY_DEFINE,
	KEY_NONE,
};

static const char * const lines_keys[] = {
	[KEY_PMC] = "pmc",
	[KEY_GPU] = "gpu",
	[KEY_RANGE] = "range",
	[KEY_KERNEL] = "kernel",
	[KEY_DEFINE] = "define",
};

/* Keys of rocprof v1 and v2 that ask for a trace. */
static const char * const lines_trace_keys[] = {
	"hip", "hsa", "kfd", "roctx", "sys", "att", "sqtt", "spm",
};

struct lines {
	struct spec *spec;
	struct filter *filter;
	struct place at;
	unsigned int *gpus, n_gpus;
	enum lines_key open;		/* the key that a line without one goes on with */
	bool started;			/* past any title */
	struct {
		const char *value;
		unsigned int line;
	} last[KEY_NONE];
};

static bool has_word(const char *s)
{
	while (*s && !isalnum((unsigned char)*s))
		s++;
	return *s;
}

static int lines_gpus(struct lines *lines, char *value)
{
	struct spec *spec = lines->spec;
	__u64 n;

	for_each_word(word, value, LINES_SEPARATORS) {
		if (!text_to_u64(word, INT_MAX, &n)) {
			diag_error_at(&lines->at, "\"%s\" is not the number of a GPU", word);
			return diag_hint("list numbers from 0, as in \"gpu: 0 1\", or none for all");
		}
		*POOL_PUSH(&spec->pool, lines->gpus, lines->n_gpus) = n;
	}
	return 0;
}

static void lines_kernels(struct lines *lines, char *value)
{
	bool signature = strpbrk(value, "<(");
	struct filter *filter = lines->filter;
	struct pool *pool = &lines->spec->pool;

	item_squeeze(value, ":=", ":=");
	for_each_word(word, value, LINES_SEPARATORS)
		*POOL_PUSH(pool, filter->kernels, filter->n_kernels) = pool_strdup(pool, word);

	if (signature && filter->n_kernels > 1) {
		diag_warn_at(&lines->at, "blanks and commas split this into %u words, %s",
			     filter->n_kernels, "and a kernel that holds any of them is counted");
		diag_hint("for one kernel, give only its name");
	}
}

static int lines_value(struct lines *lines, enum lines_key key, char *value)
{
	size_t len = strlen(value);
	bool goes_on = len && strchr(",\\", value[len - 1]);

	lines->open = key == KEY_PMC || (goes_on && key != KEY_RANGE) ? key : KEY_NONE;
	switch (key) {
	case KEY_PMC:
		return item_add_list(lines->spec, NULL, value, &lines->at);
	case KEY_GPU:
		return lines_gpus(lines, value);
	case KEY_RANGE:
		return filter_parse_range(lines->filter, value, &lines->at);
	default:
		lines_kernels(lines, value);
		return 0;
	}
}

/* A filter holds for the whole file, and the last of its kind wins. */
static void lines_replace(struct lines *lines, enum lines_key key, const char *value)
{
	const char *old = lines->last[key].value;

	if (old && *old && strcmp(old, value)) {
		diag_warn_at(&lines->at, "this %s: replaces the one on line %u, for every pass",
			     lines_keys[key], lines->last[key].line);
		diag_hint("for a filter per pass, use the jobs of a YAML or JSON spec");
	}
	lines->last[key].value = pool_strdup(&lines->spec->pool, value);
	lines->last[key].line = lines->at.line;

	if (key == KEY_GPU)
		lines->n_gpus = 0;
	if (key == KEY_KERNEL)
		lines->filter->n_kernels = 0;
}

static int lines_keyed(struct lines *lines, enum lines_key key, char *value, const char *comment)
{
	lines->started = true;
	if (key == KEY_DEFINE) {
		char *whole __free = xasprintf("%s#%s", value, comment ?: "");

		lines->open = KEY_NONE;
		return spec_add_metric(lines->spec, whole, &lines->at);
	}

	if (key != KEY_PMC)
		lines_replace(lines, key, value);
	else if (!spec_add_pass(lines->spec, &lines->at))
		return -1;
	return lines_value(lines, key, value);
}

static enum lines_key lines_find_key(const char *word, bool misspelt)
{
	for (enum lines_key key = 0; key < KEY_NONE; key++) {
		unsigned int limit = !misspelt ? 0 : strlen(lines_keys[key]) > 4 ? 2 : 1;

		if (text_distance(word, lines_keys[key], limit) <= limit)
			return key;
	}
	return KEY_NONE;
}

static int lines_unknown_key(struct lines *lines, const char *word, const char *value)
{
	enum lines_key near = lines_find_key(word, true);

	lines->open = KEY_NONE;
	if (text_is_among(word, lines_trace_keys)) {
		diag_warn_at(&lines->at, "%s: is ignored, as pmcctl does not trace", word);
		return 0;
	}

	/* To go on would lose a pass or a filter. */
	if (near != KEY_NONE && *value) {
		diag_error_at(&lines->at, "unknown key \"%s\"", word);
		return diag_hint("did you mean \"%s:\"?", lines_keys[near]);
	}
	diag_warn_at(&lines->at, "unknown key \"%s\" is ignored", word);
	if (near != KEY_NONE)
		diag_hint("did you mean \"%s:\"?", lines_keys[near]);
	else
		diag_hint("the keys are pmc, gpu, range, kernel and define");
	return 0;
}

static int lines_unkeyed(struct lines *lines, const char *word, char *line)
{
	enum lines_key key = lines_find_key(word, false);

	if (key != KEY_NONE && lines->started) {
		diag_error_at(&lines->at, "\"%s\" lacks its colon", word);
		return diag_hint("write \"%s: ...\"", lines_keys[key]);
	}
	if (lines->open != KEY_NONE)
		return lines_value(lines, lines->open, line);

	diag_warn_at(&lines->at, "\"%.60s\" has no key, and is taken as %s", line,
		     lines->started ? "a comment" : "a title");
	return 0;
}

/* "TCC:23" and "SQ_WAVES:device=0" look like keys at the start of a line. */
static bool lines_goes_on(const struct lines *lines, const char *word, const char *line)
{
	const char *colon = strchr(line, ':');

	if (lines->open == KEY_KERNEL)
		return colon[1] == ':';
	return lines->open == KEY_PMC && item_is_list(line) &&
	       (strlen(word) < 3 || lines_find_key(word, true) == KEY_NONE);
}

static int lines_line(struct lines *lines, char *line)
{
	char *comment = line, word[SPEC_MAX_NAME + 1], *after;
	enum lines_key key;
	size_t len;

	line = text_trim(strsep(&comment, "#"));
	if (!has_word(line))
		return 0;

	len = MIN(item_name_len(line), SPEC_MAX_NAME);
	*(char *)mempcpy(word, line, len) = '\0';
	after = line + len + strspn(line + len, " \t");
	if (!len || *after != ':')
		return lines_unkeyed(lines, word, line);

	key = lines_find_key(word, false);
	if (key != KEY_NONE)
		return lines_keyed(lines, key, text_trim(after + 1), comment);
	if (lines_goes_on(lines, word, line))
		return lines_value(lines, lines->open, line);
	return lines_unknown_key(lines, word, text_trim(after + 1));
}

/* The devices are chosen once for a run, however many files it has. */
static int lines_give_gpus(const struct lines *lines)
{
	struct place at = { lines->at.file, lines->last[KEY_GPU].line };
	struct spec *spec = lines->spec;

	if (!lines->n_gpus)
		return 0;
	if (spec->n_gpus && (spec->n_gpus != lines->n_gpus ||
			     memcmp(spec->gpus, lines->gpus, spec->n_gpus * sizeof(*spec->gpus)))) {
		diag_error_at(&at, "this gpu: differs from the one at %s:%u", spec->gpus_at.file,
			      spec->gpus_at.line);
		return diag_hint("a run has one set of devices: make them equal, or run each "
				 "spec by itself");
	}
	spec->gpus = lines->gpus;
	spec->n_gpus = lines->n_gpus;
	spec->gpus_at = at;
	return 0;
}

int lines_read(struct spec *spec, const char *file, char *text)
{
	struct lines lines = {
		.spec = spec,
		.filter = spec_add_filter(spec),
		.at.file = file,
		.open = KEY_NONE,
	};
	unsigned int first = spec->n_passes;
	const struct filter *filter;

	while (text) {
		lines.at.line++;
		if (lines_line(&lines, strsep(&text, "\n")))
			return -1;
	}

	if (spec->n_passes == first) {
		diag_error_at(&(struct place){ .file = file }, "no pmc: line");
		return diag_hint("a pass is written as \"pmc: SQ_WAVES TCC_HIT_sum\"");
	}

	filter = spec_share_filter(spec, lines.filter);
	for (unsigned int i = first; i < spec->n_passes; i++)
		spec->passes[i].filter = filter;
	return lines_give_gpus(&lines);
}
