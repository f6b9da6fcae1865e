// SPDX-License-Identifier: GPL-2.0
#define PCRE2_CODE_UNIT_WIDTH 8

#include <pcre2.h>
#include <string.h>

#include "filter.h"
#include "lib/text.h"

#define FILTER_RANGE_HINT	"write 3 for one dispatch, 1:4 for 1 to 3, or 3: for 3 and all later"

bool filter_is_set(const struct filter *filter)
{
	return filter->has_range || filter->n_kernels || filter->include.text ||
	       filter->exclude.text || filter->n_iterations;
}

static bool filter_regex_matches(const struct filter_regex *regex, const char *kernel)
{
	pcre2_match_data *match = xcheck(pcre2_match_data_create(1, NULL));
	int found = pcre2_match(regex->code, (PCRE2_SPTR)kernel, PCRE2_ZERO_TERMINATED, 0, 0,
				match, NULL);

	pcre2_match_data_free(match);
	if (found < 0 && found != PCRE2_ERROR_NOMATCH)
		diag_warn("\"%.100s\" takes too long on kernel %.100s, and is taken not to match",
			  regex->text, kernel);
	return found >= 0;
}

bool filter_admits_name(const struct filter *filter, const char *kernel)
{
	return (!filter->n_kernels ||
		FIND(word, filter->kernels, filter->n_kernels, strstr(kernel, *word))) &&
	       (!filter->include.text || filter_regex_matches(&filter->include, kernel)) &&
	       (!filter->exclude.text || !filter_regex_matches(&filter->exclude, kernel));
}

bool filter_admits_position(const struct filter *filter, __u64 index, __u64 iteration)
{
	if (filter->has_range && (index < filter->range_begin || index >= filter->range_end))
		return false;

	return !filter->n_iterations || FIND(span, filter->iterations, filter->n_iterations,
					     iteration >= span->first && iteration <= span->last);
}

/* Free the result. */
static char *filter_describe_range(const struct filter *filter)
{
	__u64 begin = filter->range_begin, end = filter->range_end;

	if (end == FILTER_NO_END)
		return xasprintf("dispatch %llu and all later", begin);
	if (end <= begin)
		return xstrdup("no dispatch at all");
	if (end == begin + 1)
		return xasprintf("only dispatch %llu", begin);
	return xasprintf("dispatches %llu to %llu", begin, end - 1);
}

void filter_put_iterations(const struct filter *filter, FILE *file)
{
	for (unsigned int i = 0; i < filter->n_iterations; i++) {
		const struct filter_span *span = &filter->iterations[i];

		fprintf(file, "%s%llu", i ? ", " : "", span->first);
		if (span->last != span->first)
			fprintf(file, "-%llu", span->last);
	}
}

static void filter_put_regex(const struct filter_regex *regex, FILE *file, const char *indent,
			     const char *lead)
{
	if (!regex->text)
		return;
	fprintf(file, "%s%s kernels whose name has a match for /", indent, lead);
	text_put_printable(file, regex->text);
	fputs("/\n", file);
}

void filter_describe(const struct filter *filter, FILE *file, const char *indent)
{
	char *range __free = filter_describe_range(filter);

	if (filter->has_range)
		fprintf(file, "%srange: %s, counting all of a process's dispatches from 0\n",
			indent, range);
	if (filter->n_kernels) {
		fprintf(file, "%skernel: only kernels whose name contains ", indent);
		for (unsigned int i = 0; i < filter->n_kernels; i++) {
			fputs(i ? "\" or \"" : "\"", file);
			text_put_printable(file, filter->kernels[i]);
		}
		fputs("\"\n", file);
	}
	filter_put_regex(&filter->include, file, indent, "include: only");
	filter_put_regex(&filter->exclude, file, indent, "exclude: no");
	if (filter->n_iterations) {
		fprintf(file, "%siterations: only ", indent);
		filter_put_iterations(filter, file);
		fputs(", counting each kernel's dispatches from 1\n", file);
	}
}

/* As atoi() reads it.  Returns whether that was all of it. */
static bool filter_scan_bound(const char *s, __u64 *value)
{
	*value = 0;
	s += strspn(s, " \t");
	if (!text_scan_u64(&s, FILTER_NO_END - 2, value))
		return false;
	s += strspn(s, " \t,;");
	return !*s || *s == ':';
}

static void filter_warn_range(const struct filter *filter, const char *text,
			      const struct place *at)
{
	char *meaning __free = filter_describe_range(filter);

	diag_warn_at(at, "malformed range \"%.100s\" selects %s, as in rocprof", text, meaning);
	diag_hint(FILTER_RANGE_HINT);
}

/* Published specs have ranges such as "0, 1", so what rocprof v1 runs is run here too. */
int filter_parse_range(struct filter *filter, const char *text, const struct place *at)
{
	const char *colon = strchr(text, ':');
	bool clean;

	filter->has_range = text[strspn(text, " \t,;")];
	filter->range_begin = 0;
	filter->range_end = 0;
	if (!filter->has_range)
		return 0;

	if (colon && (colon == text || strchr(colon + 1, ':'))) {
		diag_error_at(at, "malformed range \"%.100s\"", text);
		return diag_hint(FILTER_RANGE_HINT);
	}

	clean = filter_scan_bound(text, &filter->range_begin);
	if (!colon)
		filter->range_end = filter->range_begin + 1;
	else if (!colon[1 + strspn(colon + 1, " \t,;")])
		filter->range_end = FILTER_NO_END;
	else
		clean &= filter_scan_bound(colon + 1, &filter->range_end);

	if (!clean)
		filter_warn_range(filter, text, at);
	else if (filter->range_end <= filter->range_begin)
		diag_warn_at(at, "range \"%s\" selects no dispatch, as its end is excluded", text);
	return 0;
}

static bool filter_scan_span(const char **s, struct filter_span *span)
{
	if (!text_scan_u64(s, FILTER_NO_END, &span->first))
		return false;
	span->last = span->first;
	*s += strspn(*s, " \t");
	if (**s != '-')
		return true;
	*s += 1 + strspn(*s + 1, " \t");
	return text_scan_u64(s, FILTER_NO_END, &span->last) && span->last >= span->first;
}

int filter_parse_iterations(struct filter *filter, struct pool *pool, const char *text,
			    const struct place *at)
{
	static const char decoration[] = " \t\n,;[]{}()";

	for (const char *s = text + strspn(text, decoration); *s; s += strspn(s, decoration)) {
		struct filter_span span;

		if (!filter_scan_span(&s, &span)) {
			diag_error_at(at, "malformed kernel_iteration_range \"%.100s\"", text);
			return diag_hint("list numbers and spans, as in \"[1, 3, [5-8]]\"");
		}
		if (!span.last)
			diag_warn_at(at, "iteration 0 selects nothing: they are counted from 1");
		*POOL_PUSH(pool, filter->iterations, filter->n_iterations) = span;
	}
	return 0;
}

/* rocprofv3 takes ECMAScript's expressions, and these options make PCRE2's the same. */
int filter_parse_regex(struct filter_regex *regex, struct pool *pool, const char *text,
		       const struct place *at)
{
	const __u32 options = PCRE2_ALT_BSUX | PCRE2_ALLOW_EMPTY_CLASS | PCRE2_DOLLAR_ENDONLY |
			      PCRE2_MATCH_UNSET_BACKREF | PCRE2_NEVER_UTF;
	PCRE2_UCHAR why[128];
	PCRE2_SIZE offset;
	int error;

	if (!*text)
		return 0;

	regex->code = pcre2_compile((PCRE2_SPTR)text, PCRE2_ZERO_TERMINATED, options, &error,
				    &offset, NULL);
	if (!regex->code) {
		pcre2_get_error_message(error, why, sizeof(why));
		diag_error_at(at, "malformed regular expression \"%.100s\"", text);
		return diag_hint("%s, at character %zu", why, offset);
	}
	regex->text = pool_strdup(pool, text);
	return 0;
}

static bool filter_same_text(const char *a, const char *b)
{
	return a && b ? !strcmp(a, b) : a == b;
}

bool filter_equal(const struct filter *a, const struct filter *b)
{
	if (a->has_range != b->has_range || a->range_begin != b->range_begin ||
	    a->range_end != b->range_end || a->n_kernels != b->n_kernels ||
	    a->n_iterations != b->n_iterations)
		return false;

	for (unsigned int i = 0; i < a->n_kernels; i++)
		if (strcmp(a->kernels[i], b->kernels[i]))
			return false;
	if (a->n_iterations &&
	    memcmp(a->iterations, b->iterations, a->n_iterations * sizeof(*a->iterations)))
		return false;
	return filter_same_text(a->include.text, b->include.text) &&
	       filter_same_text(a->exclude.text, b->exclude.text);
}

void filter_release(struct filter *filter)
{
	pcre2_code_free(filter->include.code);
	pcre2_code_free(filter->exclude.code);
}
