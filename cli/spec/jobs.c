// SPDX-License-Identifier: GPL-2.0
/* The jobs of rocprofv3, in YAML or JSON. */
#include <fnmatch.h>
#include <string.h>

#include "document.h"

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

static const struct ignored_key {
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

static bool node_is_off(const yaml_node_t *node)
{
	const char *text = node_text(node);

	return text && (!*text || !strcasecmp(text, "false"));
}

static int jobs_names(struct document *doc, const yaml_node_t *node, void *unused)
{
	if (!node_text(node)) {
		document_error(doc, node, "expected the name of a counter");
		return diag_hint("quote a name with an index, as in [\"TCC_HIT[3]\"]");
	}
	return item_add_list(doc->spec, NULL, node_text(node), node_at(doc, node));
}

static int jobs_pass(struct document *doc, const yaml_node_t *node, void *filter)
{
	struct spec_pass *pass = spec_add_pass(doc->spec, node_at(doc, node));

	if (!pass)
		return -1;
	pass->filter = filter;
	return document_each(doc, node, jobs_names, NULL);
}

static int jobs_span(struct document *doc, const yaml_node_t *node, void *filter)
{
	if (!node_text(node))
		return document_error(doc, node, "expected iterations, as in \"[1, 3, [5-8]]\"");
	return filter_parse_iterations(filter, &doc->spec->pool, node_text(node),
				       node_at(doc, node));
}

/* Without its quotes, [1, [3-4]] is a list in a list. */
static int jobs_spans(struct document *doc, const yaml_node_t *node, void *filter)
{
	return document_each(doc, node, jobs_span, filter);
}

static int jobs_regex(struct document *doc, const yaml_node_t *node, struct filter_regex *regex)
{
	if (!node)
		return 0;
	if (!node_text(node))
		return document_error(doc, node, "expected one regular expression, in quotes");
	return filter_parse_regex(regex, &doc->spec->pool, node_text(node), node_at(doc, node));
}

/* Warns once of each key that asks for something. */
static void jobs_ignore(struct document *doc, const yaml_node_t *key, const yaml_node_t *value)
{
	const struct ignored_key *ignored = job_ignored_keys;

	if (node_is_off(value) || !map_add(&doc->warned, "%s", node_text(key)))
		return;
	while (fnmatch(ignored->pattern, node_text(key), FNM_CASEFOLD))
		ignored++;
	diag_warn_at(node_at(doc, key), "\"%s\" is ignored: %s", node_text(key), ignored->why);
}

struct job {
	const yaml_node_t *values[JOB_KEYS];
	unsigned int depth;		/* of "<<" merges, whose keys give way */
};

static int job_take(struct document *doc, struct job *job, const yaml_node_t *key,
		    const yaml_node_t *value)
{
	static const char * const text_filters[] = { "kernel", "range", "gpu" };
	const char *name = node_text(key);
	enum job_key which = text_index(name, job_keys, JOB_KEYS);

	if (which < JOB_KEYS && job->values[which] && !job->depth) {
		document_error(doc, key, "this job has \"%s\" already", job_keys[which]);
		return diag_hint("start another job with \"-\"");
	}
	if (which < JOB_KEYS) {
		job->values[which] = job->values[which] ?: value;
		return 0;
	}

	/* To go on past a misspelt key would lose a pass or a filter. */
	for (unsigned int edits = 1; edits <= 6; edits++) {
		for_each_row(known, job_keys) {
			if (edits > 1 + strlen(*known) / 4 ||
			    text_distance(name, *known, edits) > edits)
				continue;
			document_error(doc, key, "unknown key \"%s\"", name);
			return diag_hint("did you mean \"%s\"?", *known);
		}
	}

	if (!node_is_off(value) && text_is_among(name, text_filters)) {
		document_error(doc, key, "\"%s\" is a filter of text specs", name);
		return diag_hint("use kernel_include_regex, kernel_iteration_range or --gpu");
	}
	jobs_ignore(doc, key, value);
	return 0;
}

static int job_collect(struct document *doc, const yaml_node_t *node, void *arg)
{
	const yaml_node_t *key, *value, *merge = NULL;
	struct job *job = arg;
	int err;

	if (node->type != YAML_MAPPING_NODE || job->depth > DOCUMENT_MAX_DEPTH)
		return document_error(doc, node, "expected a job, as in \"- pmc: [SQ_WAVES]\"");

	for_each_pair(pair, node) {
		if (document_pair(doc, pair, &key, &value))
			return -1;
		if (!strcmp(node_text(key), "<<"))
			merge = value;
		else if (job_take(doc, job, key, value))
			return -1;
	}
	if (!merge)
		return 0;

	job->depth++;
	err = document_each(doc, merge, job_collect, job);
	job->depth--;
	return err;
}

static int jobs_job(struct document *doc, const yaml_node_t *node, void *unused)
{
	const yaml_node_t *pmc, *groups;
	struct filter *filter;
	struct job job = { };

	if (job_collect(doc, node, &job))
		return -1;

	pmc = job.values[JOB_PMC];
	groups = job.values[JOB_GROUPS];
	if (groups && node_is_off(groups))
		groups = NULL;
	if (groups && pmc && !node_is_off(pmc))
		return document_error(doc, groups, "a job has either pmc or pmc_groups, not both");
	if (!pmc && !groups) {
		diag_warn_at(node_at(doc, node), "this job counts nothing, and is left out");
		return 0;
	}

	filter = spec_add_filter(doc->spec);
	if (jobs_regex(doc, job.values[JOB_INCLUDE], &filter->include) ||
	    jobs_regex(doc, job.values[JOB_EXCLUDE], &filter->exclude))
		return -1;
	if (job.values[JOB_ITERATIONS] &&
	    document_each(doc, job.values[JOB_ITERATIONS], jobs_spans, filter))
		return -1;
	filter = (struct filter *)spec_share_filter(doc->spec, filter);

	if (!groups)
		return jobs_pass(doc, pmc, filter);
	diag_note_at(node_at(doc, node),
		     "each of the pmc_groups is a pass, and sees every dispatch");
	return document_each(doc, groups, jobs_pass, filter);
}

static int jobs_define(struct document *doc, const yaml_node_t *node, void *unused)
{
	if (!node_text(node))
		return document_error(doc, node, "expected \"NAME = formula\"");
	return spec_add_metric(doc->spec, node_text(node), node_at(doc, node));
}

static int jobs_root(struct document *doc, const yaml_node_t *root, void *unused)
{
	const yaml_node_t *key, *value;

	if (root->type != YAML_MAPPING_NODE)
		return document_each(doc, root, jobs_job, NULL);

	for_each_pair(pair, root) {
		int err = document_pair(doc, pair, &key, &value);
		const char *name = err ? NULL : node_text(key);

		if (err)
			return -1;
		if (!strcasecmp(name, "jobs") || !strcasecmp(name, "metrics"))
			err = document_each(doc, value, jobs_job, NULL);
		else if (!strcasecmp(name, "define"))
			err = document_each(doc, value, jobs_define, NULL);
		else if (!strncasecmp(name, "kernel_", 7) || !strncasecmp(name, "pmc", 3))
			err = document_error(doc, key, "this key belongs in a job, under \"jobs\"");
		else
			jobs_ignore(doc, key, value);
		if (err)
			return -1;
	}
	return 0;
}

int jobs_read(struct spec *spec, const char *file, char *text)
{
	struct document doc = { .spec = spec, .file = file };
	unsigned int first = spec->n_passes;

	if (document_read(&doc, text, jobs_root))
		return -1;
	if (spec->n_passes > first)
		return 0;
	diag_error_at(&(struct place){ .file = file }, "no job has counters");
	return diag_hint("under \"jobs:\", a pass is written as \"- pmc: [SQ_WAVES]\"");
}
