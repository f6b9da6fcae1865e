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
	for_each(v, pass->values, pass->n_values)
		if (v->note && (v == pass->values || !v[-1].note || strcmp(v[-1].note, v->note)))
			diag_note("%s: %s", v->stem, v->note);
}

static void add_note(struct asides *asides, const char *text, __u64 index)
{
	for_each(note, asides->notes, asides->n_notes) {
		if (!strcmp(note->text, text)) {
			note->rows++;
			return;
		}
	}
	if (asides->n_notes < ASIDES_MAX)
		asides->notes[asides->n_notes++] = (typeof(*asides->notes)){ xstrdup(text), 1,
									     index };
	else
		asides->other_notes++;
}

static int asides_put(struct row_sink *sink, const struct row *row)
{
	char *text __free = NULL;
	struct asides *asides = (struct asides *)sink;
	struct figure all = reading_evaluate(&row->reading, NULL);

	if (!asides->rows++) {
		say_value_notes(row_pass(row));
		if (asides->several_passes)
			snprintf(asides->prefix, sizeof(asides->prefix), "pass %u: ",
				 row_pass(row)->number);
	}
	text = notes_text(&all);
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
			  asides->prefix, asides->other_notes);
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
