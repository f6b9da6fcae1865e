/* SPDX-License-Identifier: GPL-2.0 */
/* YAML and JSON through libyaml, within limits, for the readers of jobs and of definitions. */
#ifndef PMCCTL_DOCUMENT_H
#define PMCCTL_DOCUMENT_H

#include <yaml.h>

#include "reader.h"

/* libyaml's time grows with the square of the depth. */
#define DOCUMENT_MAX_DEPTH	16

/* Set the first two, and zero the rest. */
struct document {
	struct spec *spec;
	const char *file;
	yaml_document_t tree;
	size_t visited;
	struct map warned;		/* for the reader's own use */
};

typedef int document_visit_fn(struct document *doc, const yaml_node_t *node, void *arg);

/* Visits the root of each document in @text that is more than a scalar.  Changes @text. */
int document_read(struct document *doc, char *text, document_visit_fn *visit);

/* Visits the elements of a list.  Anything else is a list of one. */
int document_each(struct document *doc, const yaml_node_t *node, document_visit_fn *visit,
		  void *arg);
/* Fails unless the key is a scalar. */
int document_pair(struct document *doc, const yaml_node_pair_t *pair, const yaml_node_t **key,
		  const yaml_node_t **value);

#define for_each_pair(pair, node)						\
	for (const yaml_node_pair_t *pair = (node)->data.mapping.pairs.start;	\
	     pair < (node)->data.mapping.pairs.top; pair++)

/* NULL unless @node is a scalar.  A null is "". */
const char *node_text(const yaml_node_t *node);

/* Where @node stands.  The pointer is good until the end of the block. */
#define node_at(doc, node)	(&(struct place){ (doc)->file, (node)->start_mark.line + 1 })
#define document_error(doc, node, ...)	diag_error_at(node_at(doc, node), __VA_ARGS__)

#endif /* PMCCTL_DOCUMENT_H */
