// SPDX-License-Identifier: GPL-2.0
/* The notes of rows whose format has no place for them, gathered and said when the pass ends. */
#include <string.h>

#include "notes.h"
#include "rows.h"

#define ASIDES_MAX	4

struct asides {
	struct row_sink sink;
	struct row_sink *writer;
	bool several_passes;

	/* Of the pass. */
	struct {
		char *text;
		__u64 rows, first_index;
	} notes[ASIDES_MAX];
	unsigned int n_notes;
	__u64 rows, other_notes;
	char prefix[24];
};

/* Those that belong to a name, whatever the dispatch. */
static void say_value_notes(const struct plan_pass *pass)
{
	for (const struct plan_value *v = pass->values; v < pass->values + pass->n_values; v++)
		if (v->note && (v == pass->values || !v[-1].note || strcmp(v[-1].note, v->note)))
			diag_note("%s: %s", v->stem, v->note);
}

/* Takes @text. */
static void add_note(struct asides *asides, char *text, __u64 index)
{
	unsigned int i = 0;

	while (i < asides->n_notes && strcmp(asides->notes[i].text, text))
		i++;
	if (i == asides->n_notes && i < ASIDES_MAX) {
		asides->notes[asides->n_notes++] = (typeof(*asides->notes)){ text, 1, index };
		return;
	}
	if (i < ASIDES_MAX)
		asides->notes[i].rows++;
	else
		asides->other_notes++;
	free(text);
}

static int asides_put(struct row_sink *sink, const struct row *row)
{
	struct asides *asides = (struct asides *)sink;
	struct figure all = reading_evaluate(&row->reading, NULL);
	char *text = notes_text(&all);

	if (!asides->rows++) {
		say_value_notes(row_pass(row));
		if (asides->several_passes)
			snprintf(asides->prefix, sizeof(asides->prefix), "pass %u: ",
				 row_pass(row)->number);
	}
	if (text)
		add_note(asides, text, row->dispatch->index);
	return asides->writer->put(asides->writer, row);
}

static void asides_end_pass(struct row_sink *sink)
{
	struct asides *asides = (struct asides *)sink;

	for (unsigned int i = 0; i < asides->n_notes; i++) {
		diag_warn("%s%llu of %llu rows, from dispatch %llu: %s", asides->prefix,
			  asides->notes[i].rows, asides->rows, asides->notes[i].first_index,
			  asides->notes[i].text);
		free(asides->notes[i].text);
	}
	if (asides->other_notes)
		diag_warn("%s%llu more rows have other notes; --format csv shows each",
			  asides->prefix,
			  asides->other_notes);
	asides->n_notes = 0;
	asides->rows = 0;
	asides->other_notes = 0;
}

static int asides_close(struct row_sink *sink, bool complete)
{
	struct row_sink *writer = ((struct asides *)sink)->writer;

	asides_end_pass(sink);
	free(sink);
	return writer->close(writer, complete);
}

struct row_sink *asides_open(const struct rows_setup *setup, struct row_sink *writer)
{
	struct asides *asides;

	if (!writer)
		return NULL;
	asides = xcalloc(1, sizeof(*asides));
	asides->sink = (struct row_sink){
		.put = asides_put, .end_pass = asides_end_pass, .close = asides_close,
	};
	asides->writer = writer;
	asides->several_passes = setup->meters->n_passes > 1 && !setup->rotates;
	return &asides->sink;
}
