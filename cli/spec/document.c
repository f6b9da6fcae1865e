// SPDX-License-Identifier: GPL-2.0
/* JSON is YAML too, and libyaml, unlike the JSON libraries, knows the line of each value. */
#include <string.h>

#include "document.h"

/* libyaml's time grows with the square of this too. */
#define DOCUMENT_MAX_ANCHORS	256
/* Aliases let a small file stand for a huge one.  A reader may look at a node a few times. */
#define DOCUMENT_MAX_VISITED	(8 * SPEC_MAX_BYTES)

static yaml_node_t *document_node(struct document *doc, int index)
{
	yaml_node_t *node = yaml_document_get_node(&doc->tree, index);
	size_t len = node->type == YAML_SCALAR_NODE ? node->data.scalar.length : 0;

	doc->visited += 1 + len;
	if (doc->visited > DOCUMENT_MAX_VISITED)
		document_error(doc, node, "aliases make this spec too large");
	else if (len && memchr(node->data.scalar.value, '\0', len))
		document_error(doc, node, "this string has an escaped NUL, which no name can hold");
	else
		return node;
	return NULL;
}

const char *node_text(const yaml_node_t *node)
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

int document_each(struct document *doc, const yaml_node_t *node, document_visit_fn *visit,
		  void *arg)
{
	if (node->type != YAML_SEQUENCE_NODE)
		return visit(doc, node, arg);

	for (yaml_node_item_t *item = node->data.sequence.items.start;
	     item < node->data.sequence.items.top; item++) {
		const yaml_node_t *element = document_node(doc, *item);

		if (!element || visit(doc, element, arg))
			return -1;
	}
	return 0;
}

int document_pair(struct document *doc, const yaml_node_pair_t *pair, const yaml_node_t **key,
		  const yaml_node_t **value)
{
	*key = document_node(doc, pair->key);
	*value = *key ? document_node(doc, pair->value) : NULL;
	if (!*value)
		return -1;
	return node_text(*key) ? 0 : document_error(doc, *key, "expected a key");
}

static void document_start(yaml_parser_t *parser, const char *text)
{
	if (!yaml_parser_initialize(parser))
		xcheck(NULL);
	yaml_parser_set_input_string(parser, (const unsigned char *)text, strlen(text));
}

static int document_syntax_error(const yaml_parser_t *parser, const char *file, const char *text)
{
	struct place at = { .file = file, .line = parser->problem_mark.line + 1 };

	/* An error in the bytes themselves has only an offset. */
	for (size_t i = 0;
	     parser->error == YAML_READER_ERROR && i < parser->problem_offset && text[i]; i++)
		at.line += text[i] == '\n';

	diag_error_at(&at, "not valid YAML or JSON: %s", parser->problem ?: "out of memory");
	if (parser->error == YAML_READER_ERROR)
		diag_hint("outside its comments, it must be UTF-8");
	else if (strstr(text, "\n\t") && !strchr(text, '{'))
		diag_hint("YAML is indented with blanks, not tabs");
	else if (parser->context)
		diag_hint("%s, from line %zu", parser->context, parser->context_mark.line + 1);
	return -1;
}

/* Reads through once without building anything, to hold the file to the limits. */
static int document_check(const char *file, const char *text)
{
	yaml_parser_t parser __cleanup(yaml_parser_delete) = { };
	unsigned int depth = 0, anchors = 0;
	yaml_token_type_t type;
	yaml_token_t token;

	document_start(&parser, text);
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
		if (depth > DOCUMENT_MAX_DEPTH)
			return diag_error_at(&at, "brackets nest more than %d deep",
					     DOCUMENT_MAX_DEPTH);
		if (anchors > DOCUMENT_MAX_ANCHORS)
			return diag_error_at(&at, "more than %d anchors", DOCUMENT_MAX_ANCHORS);
	} while (type != YAML_STREAM_END_TOKEN);
	return 0;
}

/* The code of a \uXXXX at @s, or 0. */
static unsigned int document_scan_escape(const char *s)
{
	char digits[5] = "";

	if (strncmp(s, "\\u", 2))
		return 0;
	memcpy(digits, s + 2, strnlen(s + 2, 4));
	return strspn(digits, "0123456789abcdefABCDEF") == 4 ? strtoul(digits, NULL, 16) : 0;
}

/* JSON escapes a character beyond U+FFFF as two surrogates, and libyaml knows only \U. */
static void document_join_surrogates(char *text)
{
	const size_t escape = strlen("\\uXXXX");
	char *to = text;

	while (*text) {
		unsigned int high = document_scan_escape(text) - 0xd800;
		unsigned int low = high < 0x400 ? document_scan_escape(text + escape) - 0xdc00 :
				   ~0U;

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

/* libyaml demands printable UTF-8 even in comments, which may hold anything. */
static void document_mask_comments(char *text)
{
	while ((text = strchr(text, '#'))) {
		for (; *text && *text != '\n'; text += text_char(text).len)
			if (*text != '\t' && !text_char(text).printable)
				*text = '?';
	}
}

int document_read(struct document *doc, char *text, document_visit_fn *visit)
{
	yaml_parser_t parser __cleanup(yaml_parser_delete) = { };
	const yaml_node_t *root;
	int err = 0;

	document_join_surrogates(text);
	document_mask_comments(text);
	if (document_check(doc->file, text))
		return -1;

	document_start(&parser, text);
	do {
		if (!yaml_parser_load(&parser, &doc->tree)) {
			err = document_syntax_error(&parser, doc->file, text);
			break;
		}
		root = yaml_document_get_root_node(&doc->tree);
		if (root && !node_text(root))
			err = visit(doc, root, NULL);
		yaml_document_delete(&doc->tree);
	} while (root && !err);
	map_free(&doc->warned);
	return err;
}
