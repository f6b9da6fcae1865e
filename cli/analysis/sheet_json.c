// SPDX-License-Identifier: GPL-2.0
/* A JSON list of flat objects as a sheet.  libyaml reads it a token at a time. */
#include <stdint.h>
#include <string.h>

#include "sheet_state.h"

struct token {
	yaml_event_type_t type;
	const char *text;	/* of a scalar, until the next row; null is "" */
};

static int refuse_shape(const struct sheet *sheet)
{
	diag_error_at(&sheet->at, "this JSON is not a list of records as pmcctl writes it");
	return diag_hint("other profilers' results are read as CSV");
}

/* Returns as sheet_next(). */
static int next_token(struct sheet *sheet, struct token *token)
{
	struct sheet_state *state = sheet->state;
	yaml_parser_t *parser = &state->parser;
	yaml_event_t event;

	if (!yaml_parser_parse(parser, &event)) {
		sheet->at.line = state->lines + parser->problem_mark.line + 1;
		/* A cut in the middle of a token shows only on the last line. */
		sheet->cut = parser->eof && parser->problem_mark.line >= parser->mark.line &&
			     !strchr((const char *)parser->buffer.pointer, '\n');
		if (sheet->cut)
			return 0;
		return diag_error_at(&sheet->at, "bad JSON: %s",
				     parser->problem ?: "out of memory");
	}

	*token = (struct token){ event.type, "" };
	sheet->at.line = state->lines + event.start_mark.line + 1;
	if (event.type == YAML_SCALAR_EVENT) {
		const char *text = (const char *)event.data.scalar.value;

		if (event.data.scalar.style != YAML_PLAIN_SCALAR_STYLE || strcmp(text, "null"))
			token->text = pool_strdup(&state->row, text);
	}
	yaml_event_delete(&event);
	return 1;
}

int sheet_json_open(struct sheet *sheet)
{
	struct sheet_state *state = sheet->state;
	struct token token = { .type = YAML_STREAM_START_EVENT };
	int got = 1;

	state->parsing = yaml_parser_initialize(&state->parser);
	xcheck(state->parsing ? state : NULL);
	yaml_parser_set_input_file(&state->parser, state->file);
	while (got > 0 &&
	       (token.type == YAML_STREAM_START_EVENT || token.type == YAML_DOCUMENT_START_EVENT))
		got = next_token(sheet, &token);
	state->done = !got;
	if (got <= 0)
		return got;
	return token.type == YAML_SEQUENCE_START_EVENT ? 0 : refuse_shape(sheet);
}

static int set_cell(struct sheet *sheet, const char *name, const char *text)
{
	void **slot = map_slot(&sheet->state->columns, name);

	if (!*slot) {
		if (sheet_add_column(sheet, name))
			return -1;
		*slot = (void *)(uintptr_t)sheet->n;
	}
	sheet->cells[(uintptr_t)*slot - 1] = text;
	return 0;
}

static int read_object(struct sheet *sheet)
{
	struct token key, value;
	size_t bytes = 0;
	int got;

	while ((got = next_token(sheet, &key)) > 0 && key.type != YAML_MAPPING_END_EVENT) {
		got = next_token(sheet, &value);
		if (got <= 0)
			break;
		bytes += strlen(key.text) + strlen(value.text) + 2;
		if (key.type != YAML_SCALAR_EVENT || value.type != YAML_SCALAR_EVENT ||
		    bytes > SHEET_MAX_ROW_BYTES)
			return refuse_shape(sheet);
		if (set_cell(sheet, key.text, value.text))
			return -1;
	}
	return got;
}

/* Whatever follows the list would otherwise be left out in silence. */
static int expect_end(struct sheet *sheet)
{
	yaml_event_type_t type = YAML_DOCUMENT_END_EVENT;
	yaml_event_t event;

	while (type == YAML_DOCUMENT_END_EVENT &&
	       yaml_parser_parse(&sheet->state->parser, &event)) {
		type = event.type;
		yaml_event_delete(&event);
	}
	if (type == YAML_STREAM_END_EVENT)
		return 0;
	diag_error_at(&sheet->at, "the list of records ends here, but the file goes on");
	return diag_hint("give files of JSON one by one, and not joined");
}

int sheet_json_next(struct sheet *sheet)
{
	struct sheet_state *state = sheet->state;
	struct token token;
	int got;

	if (state->done)
		return 0;
	pool_free(&state->row);
	for (unsigned int i = 0; i < sheet->n; i++)
		sheet->cells[i] = "";

	got = next_token(sheet, &token);
	if (got > 0 && token.type == YAML_MAPPING_START_EVENT)
		got = read_object(sheet);
	else if (got > 0)
		got = token.type == YAML_SEQUENCE_END_EVENT ? expect_end(sheet) :
							      refuse_shape(sheet);
	state->done = got <= 0;
	return got;
}
