// SPDX-License-Identifier: GPL-2.0
/*
 * rocprofv3's counter definitions.  Since ROCm 7.0 they are a list, and before that a map:
 *
 *	rocprofiler-sdk:				NAME:
 *	  counters:					  description: ...
 *	  - name: NAME					  architectures:
 *	    description: ...				    gfx90a/gfx942:
 *	    definitions:				      expression: ...
 *	    - architectures: [gfx90a, gfx942]
 *	      expression: ...
 *
 * An event has a block and an event number instead of an expression.
 */
#include <string.h>

#include "document.h"

/* Sets *@found to the value of @wanted in @node, or to NULL. */
static int find_key(struct document *doc, const yaml_node_t *node, const char *wanted,
		    const yaml_node_t **found)
{
	const yaml_node_t *key, *value;

	*found = NULL;
	if (node->type != YAML_MAPPING_NODE)
		return document_error(doc, node,
				      "expected keys and values, as in counter_defs.yaml");
	for_each_pair(pair, node) {
		if (document_pair(doc, pair, &key, &value))
			return -1;
		if (!strcasecmp(node_text(key), wanted))
			*found = value;
	}
	return 0;
}

static int find_text(struct document *doc, const yaml_node_t *node, const char *wanted,
		     const char **text)
{
	const yaml_node_t *value;

	if (find_key(doc, node, wanted, &value))
		return -1;
	*text = value ? node_text(value) : NULL;
	return 0;
}

static int add_definition(struct document *doc, const yaml_node_t *node, struct definition *counter)
{
	counter->at = *node_at(doc, node);
	return find_text(doc, node, "expression", &counter->formula) ?:
	       find_text(doc, node, "block", &counter->block) ?:
	       find_text(doc, node, "event", &counter->selector) ?:
	       spec_add_definition(doc->spec, counter);
}

static int add_arch(struct document *doc, const yaml_node_t *node, void *file)
{
	fprintf(file, "%s/", node_text(node) ?: "");
	return 0;
}

static int read_listed_definition(struct document *doc, const yaml_node_t *node, void *arg)
{
	struct definition *counter = arg;
	const yaml_node_t *list;
	struct text_stream archs;
	int err;

	if (find_key(doc, node, "architectures", &list))
		return -1;
	text_begin(&archs);
	err = list ? document_each(doc, list, add_arch, archs.file) : 0;
	text_end(&archs);
	counter->archs = list ? archs.text : NULL;
	err = err ?: add_definition(doc, node, counter);
	free(archs.text);
	return err;
}

static int read_listed_counter(struct document *doc, const yaml_node_t *node, void *unused)
{
	struct definition counter = { };
	const yaml_node_t *list;

	if (find_text(doc, node, "name", &counter.name) ||
	    find_text(doc, node, "description", &counter.description) ||
	    find_key(doc, node, "definitions", &list))
		return -1;
	if (!list)
		return document_error(doc, node, "this counter has no \"definitions\"");
	return document_each(doc, list, read_listed_definition, &counter);
}

static int read_mapped_counter(struct document *doc, const char *name, const yaml_node_t *node)
{
	struct definition counter = { .name = name };
	const yaml_node_t *map, *key, *value;

	if (find_text(doc, node, "description", &counter.description) ||
	    find_key(doc, node, "architectures", &map))
		return -1;
	if (!map || map->type != YAML_MAPPING_NODE)
		return document_error(doc, node,
				      "expected \"architectures\", with a definition under each");

	for_each_pair(pair, map) {
		if (document_pair(doc, pair, &key, &value))
			return -1;
		counter.archs = node_text(key);
		if (add_definition(doc, value, &counter))
			return -1;
	}
	return 0;
}

static int read_root(struct document *doc, const yaml_node_t *root, void *unused)
{
	const yaml_node_t *key, *value;

	if (find_key(doc, root, "rocprofiler-sdk", &value))
		return -1;
	if (value) {
		if (find_key(doc, value, "counters", &value))
			return -1;
		return value ? document_each(doc, value, read_listed_counter, NULL) :
			       document_error(doc, root, "there is no list of \"counters\"");
	}

	for_each_pair(pair, root)
		if (document_pair(doc, pair, &key, &value) ||
		    read_mapped_counter(doc, node_text(key), value))
			return -1;
	return 0;
}

int definitions_read_yaml(struct spec *spec, const char *file, char *text)
{
	return document_read(&(struct document){ .spec = spec, .file = file }, text, read_root);
}
