// SPDX-License-Identifier: GPL-2.0
/*
 * The metric files of rocprof v1 and v2.  They only look like XML: values need no quotes,
 * "#" starts a comment, and there is no root.  So no XML library reads them.
 *
 *	<gfx90a_expr base="gfx9_expr">
 *	  <metric name="Lookups" expr=TCC_HIT_sum+TCC_MISS_sum descr="..."></metric>
 *	</gfx90a_expr>
 */
#include <string.h>

#include "reader.h"

#define BLANKS		" \t\n"
/* Each looks at every definition before it. */
#define MAX_SECTIONS	128

struct scanner {
	struct spec *spec;
	const char *s, *counted;	/* lines are counted up to the second */
	struct place at;
	struct pool *pool;
	const char *section;		/* NULL for <global> */
	unsigned int first, n_sections;	/* the first of the spec's metrics that is this file's */
};

static const char *scan_until(struct scanner *x, const char *ends)
{
	size_t len = strcspn(x->s, ends);

	x->s += len;
	return pool_strndup(x->pool, x->s - len, len);
}

/* Returns false at the end of the tag. */
static bool scan_attribute(struct scanner *x, const char **key, const char **value)
{
	char quote[2] = "";

	x->s += strspn(x->s, BLANKS "/");
	if (!*x->s || *x->s == '>')
		return false;
	*key = scan_until(x, BLANKS "=>");
	x->s += strspn(x->s, BLANKS "=");
	if (*x->s == '"' || *x->s == '\'')
		*quote = *x->s++;
	*value = scan_until(x, *quote ? quote : BLANKS ">");
	x->s += *quote && *x->s;
	return true;
}

/* A section has the definitions of its base too, and later ones hide earlier ones. */
static int open_section(struct scanner *x, const char *name, const char *base)
{
	const char *before = NULL, *after = NULL;

	if (++x->n_sections > MAX_SECTIONS || strlen(name) > SPEC_MAX_ARCH)
		return diag_error_at(&x->at,
				     "expected up to %d sections such as <gfx942> or <global>",
				     MAX_SECTIONS);
	x->section = strcasecmp(name, "global") ? name : NULL;

	for (unsigned int i = x->first; base && i < x->spec->n_metrics; i++) {
		struct spec_metric *metric = &x->spec->metrics[i];

		if (!metric->archs || !spec_metric_is_for(metric, base))
			continue;
		if (!before || strcmp(before, metric->archs))
			after = pool_printf(&x->spec->pool, "%s/%s", metric->archs, name);
		before = metric->archs;
		metric->archs = after;
	}
	return 0;
}

static int read_tag(struct scanner *x)
{
	const char *tag = scan_until(x, BLANKS "/>"), *base = NULL, *key, *value;
	struct definition counter = { .archs = x->section, .at = x->at };
	const struct {
		const char *key, **value;
	} keys[] = {
		{ "name", &counter.name }, { "expr", &counter.formula },
		{ "descr", &counter.description },
		{ "block", &counter.block }, { "event", &counter.selector }, { "base", &base },
	};

	while (scan_attribute(x, &key, &value))
		for (size_t i = 0; i < ARRAY_SIZE(keys); i++)
			if (!strcasecmp(key, keys[i].key))
				*keys[i].value = value;
	if (!*x->s)
		return diag_error_at(&x->at, "<%.40s lacks its \">\", or a closing quote", tag);
	return strcasecmp(tag, "metric") ? open_section(x, tag, base) :
					   spec_add_definition(x->spec, &counter);
}

int definitions_read_xml(struct spec *spec, const char *file, const char *text)
{
	struct pool pool __cleanup(pool_free) = { };
	struct scanner x = { spec, text, text, { file, 1 }, &pool, .first = spec->n_metrics };
	int err = 0;

	while (!err && *(x.s += strcspn(x.s, "<#"))) {
		for (; x.counted < x.s; x.counted++)
			x.at.line += *x.counted == '\n';
		if (*x.s == '#')
			x.s = strchrnul(x.s, '\n');
		else if (text_skip(&x.s, "<!--"))
			x.s = strstr(x.s, "-->") ?: "";
		else if (!strchr("/?", *++x.s))
			err = read_tag(&x);
	}
	return err;
}
