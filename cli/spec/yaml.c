// SPDX-License-Identifier: GPL-2.0
/*
 * The jobs of rocprofv3, in YAML or JSON.  JSON is YAML too, and libyaml, unlike
 * the JSON libraries, knows the line of each value.
 */
#include <fnmatch.h>
#include <string.h>
#include <yaml.h>

#include "lib/text.h"
#include "reader.h"

/* libyaml's time grows with the square of either. */
#define JOBS_MAX_DEPTH		16
#define JOBS_MAX_ANCHORS	256
/* Aliases let a small file stand for a huge one. */
#define JOBS_MAX_VISITED	(4 * SPEC_MAX_BYTES)

struct jobs {
	struct spec *spec;
	const char *file;
	yaml_document_t document;
	size_t visited;
	struct map warned;
};

enum job_key {
	JOB_PMC,
	JOB_GROUPS,
	JOB_INCLUDE,
	JOB_EXCLUDE,
	JOB_ITERATIONS,
	JOB_KEYS,
};

static const char * const job_keys[] = {
	[JOB_PMC] = "pmc",
	[JOB_GROUPS] = "pmc_groups",
	[JOB_INCLUDE] = "kernel_include_regex",
	[JOB_EXCLUDE] = "kernel_exclude_regex",
	[JOB_ITERATIONS] = "kernel_iteration_range",
};

static const struct {
	const char *pattern, *why;
} job_ignored_keys[] = {
	{ "advanced_thread_trace", "pmcctl does no thread trace" },
	{ "att*", "pmcctl does no thread trace" },
	{ "*_trace", "pmcctl does not trace" },
	{ "pc_sampling*", "pmcctl does no PC sampling" },
	{ "output_*", "use -o and --format" },
	{ "*_kernels", "kernel names are always demangled and whole" },
	{ "pmc_group_interval", "each group gets a run of its own" },
	{ "extra_counters", "define metrics with --metrics" },
	{ "*", "pmcctl has no such feature" },
};

static struct place jobs_place(const struct jobs *jobs, const yaml_node_t *node)
{
	return (struct place){ .file = jobs->file, .line = node->start_mark.line + 1 };
}

static int jobs_error(const struct jobs *jobs, const yaml_node_t *node, const char *what)
{
	struct place at = jobs_place(jobs, node);

	return diag_error_at(&at, "%s", what);
}

static yaml_node_t *jobs_node(struct jobs *jobs, int index)
{
	yaml_node_t *node = yaml_document_get_node(&jobs->document, index);
	size_t len = node->type == YAML_SCALAR_NODE ? node->data.scalar.length : 0;

	jobs->visited += 1 + len;
	if (jobs->visited > JOBS_MAX_VISITED)
		jobs_error(jobs, node, "aliases make this spec too large");
	else if (len && memchr(node->data.scalar.value, '\0', len))
		jobs_error(jobs, node, "this string has an escaped NUL, which no name can hold");
	else
		return node;
	return NULL;
}

/* NULL unless @node is a scalar.  A null is "". */
static const char *node_text(const yaml_node_t *node)
{
	const char *text;

	if (node->type != YAML_SCALAR_NODE)
		return NULL;
	text = (const char *)node->data.scalar.value;
	if (node->data.scalar.style == YAML_PLAIN_SCALAR_STYLE &&
	    (!strcasecmp(text, "null") || !strcmp(text, "~")))
		return "";
	return text;
}

static bool node_is_off(const yaml_node_t *node)
{
	const char *text = node_text(node);

	return text && (!*text || !strcasecmp(text, "false"));
}

typedef int jobs_visit_fn(struct jobs *jobs, const yaml_node_t *node, void *arg);

/* Visits the elements of a list.  Anything else is a list of one. */
static int jobs_each(struct jobs *jobs, const yaml_node_t *node, jobs_visit_fn *visit, void *arg)
{
	if (node->type != YAML_SEQUENCE_NODE)
		return visit(jobs, node, arg);

	for (yaml_node_item_t *item = node->data.sequence.items.start;
	     item < node->data.sequence.items.top; item++) {
		const yaml_node_t *element = jobs_node(jobs, *item);

		if (!element || visit(jobs, element, arg))
			return -1;
	}
	return 0;
}

static int jobs_names(struct jobs *jobs, const yaml_node_t *node, void *unused)
{
	struct place at = jobs_place(jobs, node);

	if (!node_text(node)) {
		jobs_error(jobs, node, "expected the name of a counter");
		return diag_hint("quote a name with an index, as in [\"TCC_HIT[3]\"]");
	}
	return item_add_list(jobs->spec, NULL, node_text(node), &at);
}

static int jobs_pass(struct jobs *jobs, const yaml_node_t *node, void *filter)
{
	struct place at = jobs_place(jobs, node);
	struct spec_pass *pass = spec_add_pass(jobs->spec, &at);

	if (!pass)
		return -1;
	pass->filter = filter;
	return jobs_each(jobs, node, jobs_names, NULL);
}

static int jobs_span(struct jobs *jobs, const yaml_node_t *node, void *filter)
{
	struct place at = jobs_place(jobs, node);

	if (!node_text(node))
		return jobs_error(jobs, node, "expected iterations, as in \"[1, 3, [5-8]]\"");
	return filter_parse_iterations(filter, &jobs->spec->pool, node_text(node), &at);
}

/* Without its quotes, [1, [3-4]] is a list in a list. */
static int jobs_spans(struct jobs *jobs, const yaml_node_t *node, void *filter)
{
	return jobs_each(jobs, node, jobs_span, filter);
}

static int jobs_regex(struct jobs *jobs, const yaml_node_t *node, struct filter_regex *regex)
{
	struct place at;

	if (!node)
		return 0;
	at = jobs_place(jobs, node);
	if (!node_text(node))
		return jobs_error(jobs, node, "expected one regular expression, in quotes");
	return filter_parse_regex(regex, &jobs->spec->pool, node_text(node), &at);
}

/* Warns once of each key that asks for something. */
static void jobs_ignore(struct jobs *jobs, const yaml_node_t *key, const yaml_node_t *value)
{
	struct place at = jobs_place(jobs, key);
	size_t i = 0;

	if (node_is_off(value) || map_get(&jobs->warned, node_text(key)))
		return;
	*map_slot(&jobs->warned, node_text(key)) = jobs;

	while (i < ARRAY_SIZE(job_ignored_keys) - 1 &&
	       fnmatch(job_ignored_keys[i].pattern, node_text(key), FNM_CASEFOLD))
		i++;
	diag_warn_at(&at, "\"%s\" is ignored: %s", node_text(key), job_ignored_keys[i].why);
}

static int jobs_pair(struct jobs *jobs, const yaml_node_pair_t *pair, const yaml_node_t **key,
		     const yaml_node_t **value)
{
	*key = jobs_node(jobs, pair->key);
	*value = *key ? jobs_node(jobs, pair->value) : NULL;
	if (!*value)
		return -1;
	return node_text(*key) ? 0 : jobs_error(jobs, *key, "expected a key");
}

struct job {
	const yaml_node_t *values[JOB_KEYS];
	unsigned int depth;		/* of "<<" merges, whose keys give way */
};

static int job_take(struct jobs *jobs, struct job *job, const yaml_node_t *key,
		    const yaml_node_t *value)
{
	struct place at = jobs_place(jobs, key);
	const char *name = node_text(key);

	for (enum job_key i = 0; i < JOB_KEYS; i++) {
		if (strcasecmp(name, job_keys[i]))
			continue;
		if (job->values[i] && !job->depth) {
			diag_error_at(&at, "this job has \"%s\" already", job_keys[i]);
			return diag_hint("start another job with \"-\"");
		}
		job->values[i] = job->values[i] ?: value;
		return 0;
	}

	/* To go on past a misspelt key would lose a pass or a filter. */
	for (unsigned int edits = 1; edits <= 6; edits++) {
		for (enum job_key i = 0; i < JOB_KEYS; i++) {
			if (edits > 1 + strlen(job_keys[i]) / 4 ||
			    text_distance(name, job_keys[i], edits) > edits)
				continue;
			diag_error_at(&at, "unknown key \"%s\"", name);
			return diag_hint("did you mean \"%s\"?", job_keys[i]);
		}
	}

	if (!node_is_off(value) &&
	    (!strcasecmp(name, "kernel") || !strcasecmp(name, "range") || !strcasecmp(name, "gpu"))) {
		diag_error_at(&at, "\"%s\" is a filter of text specs", name);
		return diag_hint("use kernel_include_regex, kernel_iteration_range or --gpu");
	}
	jobs_ignore(jobs, key, value);
	return 0;
}

static int job_collect(struct jobs *jobs, const yaml_node_t *node, void *arg)
{
	const yaml_node_t *key, *value, *merge = NULL;
	struct job *job = arg;
	int err;

	if (node->type != YAML_MAPPING_NODE || job->depth > JOBS_MAX_DEPTH)
		return jobs_error(jobs, node, "expected a job, as in \"- pmc: [SQ_WAVES]\"");

	for (yaml_node_pair_t *pair = node->data.mapping.pairs.start;
	     pair < node->data.mapping.pairs.top; pair++) {
		if (jobs_pair(jobs, pair, &key, &value))
			return -1;
		if (!strcmp(node_text(key), "<<"))
			merge = value;
		else if (job_take(jobs, job, key, value))
			return -1;
	}
	if (!merge)
		return 0;

	job->depth++;
	err = jobs_each(jobs, merge, job_collect, job);
	job->depth--;
	return err;
}

static int jobs_job(struct jobs *jobs, const yaml_node_t *node, void *unused)
{
	struct place at = jobs_place(jobs, node);
	const yaml_node_t *pmc, *groups;
	struct filter *filter;
	struct job job = { };

	if (job_collect(jobs, node, &job))
		return -1;

	pmc = job.values[JOB_PMC];
	groups = job.values[JOB_GROUPS];
	if (groups && node_is_off(groups))
		groups = NULL;
	if (groups && pmc && !node_is_off(pmc))
		return jobs_error(jobs, groups, "a job has either pmc or pmc_groups, not both");
	if (!pmc && !groups) {
		diag_warn_at(&at, "this job counts nothing, and is left out");
		return 0;
	}

	filter = spec_add_filter(jobs->spec);
	if (jobs_regex(jobs, job.values[JOB_INCLUDE], &filter->include) ||
	    jobs_regex(jobs, job.values[JOB_EXCLUDE], &filter->exclude))
		return -1;
	if (job.values[JOB_ITERATIONS] &&
	    jobs_each(jobs, job.values[JOB_ITERATIONS], jobs_spans, filter))
		return -1;
	filter = (struct filter *)spec_share_filter(jobs->spec, filter);

	if (!groups)
		return jobs_pass(jobs, pmc, filter);
	diag_note_at(&at, "each of the pmc_groups is a pass, and sees every dispatch");
	return jobs_each(jobs, groups, jobs_pass, filter);
}

static int jobs_define(struct jobs *jobs, const yaml_node_t *node, void *unused)
{
	struct place at = jobs_place(jobs, node);

	if (!node_text(node))
		return jobs_error(jobs, node, "expected \"NAME = formula\"");
	return spec_add_metric(jobs->spec, node_text(node), &at);
}

static int jobs_root(struct jobs *jobs, const yaml_node_t *root)
{
	const yaml_node_t *key, *value;

	if (root->type != YAML_MAPPING_NODE)
		return jobs_each(jobs, root, jobs_job, NULL);

	for (yaml_node_pair_t *pair = root->data.mapping.pairs.start;
	     pair < root->data.mapping.pairs.top; pair++) {
		int err = jobs_pair(jobs, pair, &key, &value);
		const char *name = err ? NULL : node_text(key);

		if (err)
			return -1;
		if (!strcasecmp(name, "jobs") || !strcasecmp(name, "metrics"))
			err = jobs_each(jobs, value, jobs_job, NULL);
		else if (!strcasecmp(name, "define"))
			err = jobs_each(jobs, value, jobs_define, NULL);
		else if (!strncasecmp(name, "kernel_", 7) || !strncasecmp(name, "pmc", 3))
			err = jobs_error(jobs, key, "this key belongs in a job, under \"jobs\"");
		else
			jobs_ignore(jobs, key, value);
		if (err)
			return -1;
	}
	return 0;
}

static void jobs_start(yaml_parser_t *parser, const char *text)
{
	if (!yaml_parser_initialize(parser))
		xcheck(NULL);
	yaml_parser_set_input_string(parser, (const unsigned char *)text, strlen(text));
}

static int jobs_syntax_error(const yaml_parser_t *parser, const char *file, const char *text)
{
	struct place at = { .file = file, .line = parser->problem_mark.line + 1 };

	diag_error_at(&at, "not valid YAML or JSON: %s", parser->problem ?: "out of memory");
	if (strstr(text, "\n\t") && !strchr(text, '{'))
		diag_hint("YAML is indented with blanks, not tabs");
	else if (parser->context)
		diag_hint("%s, from line %zu", parser->context, parser->context_mark.line + 1);
	return -1;
}

/* Reads through once without building anything, to hold the file to the limits. */
static int jobs_check(const char *file, const char *text)
{
	unsigned int depth = 0, anchors = 0;
	yaml_token_type_t type;
	yaml_parser_t parser;
	yaml_token_t token;
	int err = 0;

	jobs_start(&parser, text);
	do {
		struct place at = { .file = file };

		if (!yaml_parser_scan(&parser, &token))
			break;
		type = token.type;
		at.line = token.start_mark.line + 1;
		yaml_token_delete(&token);

		anchors += type == YAML_ANCHOR_TOKEN || type == YAML_TAG_DIRECTIVE_TOKEN;
		depth += type == YAML_FLOW_SEQUENCE_START_TOKEN ||
			 type == YAML_FLOW_MAPPING_START_TOKEN;
		depth -= depth && (type == YAML_FLOW_SEQUENCE_END_TOKEN ||
				   type == YAML_FLOW_MAPPING_END_TOKEN);
		if (depth > JOBS_MAX_DEPTH)
			err = diag_error_at(&at, "brackets nest more than %d deep", JOBS_MAX_DEPTH);
		else if (anchors > JOBS_MAX_ANCHORS)
			err = diag_error_at(&at, "more than %d anchors", JOBS_MAX_ANCHORS);
	} while (!err && type != YAML_STREAM_END_TOKEN);
	yaml_parser_delete(&parser);
	return err;
}

/* The code of a \uXXXX at @s, or 0. */
static unsigned int jobs_scan_escape(const char *s)
{
	char digits[5] = "";

	if (strncmp(s, "\\u", 2))
		return 0;
	memcpy(digits, s + 2, strnlen(s + 2, 4));
	return strspn(digits, "0123456789abcdefABCDEF") == 4 ? strtoul(digits, NULL, 16) : 0;
}

/* JSON escapes a character beyond U+FFFF as two surrogates, and libyaml knows only \U. */
static void jobs_join_surrogates(char *text)
{
	const size_t escape = strlen("\\uXXXX");
	char *to = text;

	while (*text) {
		unsigned int high = jobs_scan_escape(text) - 0xd800;
		unsigned int low = high < 0x400 ? jobs_scan_escape(text + escape) - 0xdc00 : ~0U;

		if (low < 0x400) {
			to += sprintf(to, "\\U%08x", 0x10000 + (high << 10 | low));
			text += 2 * escape;
			continue;
		}
		if (text[0] == '\\' && text[1] == '\\')
			*to++ = *text++;
		*to++ = *text++;
	}
	*to = '\0';
}

int spec_read_jobs(struct spec *spec, const char *file, char *text)
{
	struct jobs jobs = { .spec = spec, .file = file };
	unsigned int first = spec->n_passes;
	const yaml_node_t *root;
	yaml_parser_t parser;
	int err = 0;

	jobs_join_surrogates(text);
	if (jobs_check(file, text))
		return -1;

	jobs_start(&parser, text);
	do {
		if (!yaml_parser_load(&parser, &jobs.document)) {
			err = jobs_syntax_error(&parser, file, text);
			break;
		}
		root = yaml_document_get_root_node(&jobs.document);
		if (root && !node_text(root))
			err = jobs_root(&jobs, root);
		yaml_document_delete(&jobs.document);
	} while (root && !err);
	yaml_parser_delete(&parser);
	map_free(&jobs.warned);

	if (!err && spec->n_passes == first) {
		diag_error_at(&(struct place){ .file = file }, "no job has counters");
		return diag_hint("under \"jobs:\", a pass is written as \"- pmc: [SQ_WAVES]\"");
	}
	return err;
}
