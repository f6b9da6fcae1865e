// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <stdint.h>
#include <string.h>

#include "analysis/saved.h"
#include "lib/text.h"
#include "notes.h"
#include "save.h"

/* The counters follow these, and then the marks and the kind of row. */
enum {
	CELL_VERSION, CELL_ARCH, CELL_PRODUCT, CELL_CUS, CELL_XCCS, CELL_MEMORY_SHARE,
	CELL_GPU, CELL_PARTITION, CELL_PROCESS, CELL_DISPATCH, CELL_KERNEL, CELL_TIME,
	CELL_DURATION, CELL_GRID, CELL_WORKGROUP, CELL_LDS, CELL_SCRATCH, CELL_VGPRS,
	CELL_POWER, CELL_HEAT,
	CELL_COUNTERS
};

static const char *const keys[CELL_COUNTERS] = {
	SAVED_MAGIC, "arch", "product", "cus", "xccs", "memory_share",
	"gpu", "partition", "process", "dispatch", "kernel", "time", "duration",
	"grid", "workgroup", "lds", "scratch", "vgprs", "throttled_power", "throttled_heat",
};

/* 0 for an input that has no cell of its own. */
static const unsigned int cell_of_input[PMC_INPUT_COUNT] = {
	[PMC_INPUT_GRID] = CELL_GRID,
	[PMC_INPUT_WORKGROUP] = CELL_WORKGROUP,
	[PMC_INPUT_LDS_BYTES] = CELL_LDS,
	[PMC_INPUT_SCRATCH_BYTES] = CELL_SCRATCH,
	[PMC_INPUT_VGPRS] = CELL_VGPRS,
	[PMC_INPUT_THROTTLED_POWER] = CELL_POWER,
	[PMC_INPUT_THROTTLED_HEAT] = CELL_HEAT,
};

struct save {
	struct output *output;
	struct field *cells;
	unsigned int n;
	struct map by_name;		/* a counter's cell */
	struct pool pool;
	bool any;
};

static void add_cell(struct save *save, const char *key)
{
	POOL_PUSH(&save->pool, save->cells, save->n)->key = key;
}

struct save *save_open(const char *pattern, const struct study *study)
{
	struct output *output =
		output_open(text_ends_with(pattern, ".json") ? OUTPUT_JSON : OUTPUT_CSV, pattern);
	struct save *save;

	if (!output)
		return NULL;
	save = xcalloc(1, sizeof(*save));
	save->output = output;
	for (unsigned int i = 0; i < CELL_COUNTERS; i++)
		add_cell(save, keys[i]);
	for (unsigned int p = 0; p < study->n_parts; p++) {
		for (unsigned int i = PMC_INPUT_COUNT; i < study->parts[p]->n_columns; i++) {
			const char *name = study->parts[p]->columns[i].name;
			void **slot = map_slot(&save->by_name, name);

			if (*slot)
				continue;
			*slot = (void *)(uintptr_t)save->n;
			add_cell(save, name);
		}
	}
	add_cell(save, "marks");
	add_cell(save, "row");
	return save;
}

static void set_number(struct save *save, unsigned int i, long double value)
{
	save->cells[i].number = value >= 0 ? number_whole_or_real(value) : (struct number){ };
}

/* The kind of row comes last, so that a reader can tell whether a row is whole. */
static int put_row(struct save *save, const char *marks, const char *kind)
{
	set_number(save, CELL_VERSION, SAVED_VERSION);
	save->cells[save->n - 2].text = marks && *marks ? marks : NULL;
	save->cells[save->n - 1].text = kind;
	output_put_fields(save->output, save->cells, save->n);
	for (unsigned int i = 0; i < save->n; i++)
		save->cells[i] = (struct field){ .key = save->cells[i].key };
	save->any = true;
	return output_flush(save->output);
}

/* A word for a mark that every counter has, and "word:NAME" for one that only some have. */
static char *list_marks(const struct result *result)
{
	__u32 common = result->seen;
	struct text_stream text;
	char *words;

	for_each(v, result->values, result->n)
		common &= v->column < PMC_INPUT_COUNT ? ~0u : v->marks;
	text_begin(&text);
	words = notes_words(common);
	fputs(words ?: "", text.file);
	free(words);

	for_each(v, result->values, result->n) {
		char *rest = words = notes_words(v->marks & ~common);

		while (rest)
			fprintf(text.file, "%s%s:%s", ftell(text.file) ? " " : "",
				strsep(&rest, " "), result->part->columns[v->column].name);
		free(words);
	}
	return text_end(&text);
}

int save_put(struct save *save, const struct result *result)
{
	const struct part *part = result->part;
	char *marks = list_marks(result);
	int err;

	save->cells[CELL_ARCH].text = part->facts.catalog->arch->name;
	save->cells[CELL_PRODUCT].text = part->assumed ? NULL : part->facts.rating->product;
	save->cells[CELL_KERNEL].text = result->kernel;
	set_number(save, CELL_CUS, part->facts.cus);
	set_number(save, CELL_XCCS, part->facts.xccs);
	set_number(save, CELL_MEMORY_SHARE, part->facts.memory_share);
	set_number(save, CELL_GPU, result->origin.gpu);
	set_number(save, CELL_PARTITION, result->origin.partition);
	set_number(save, CELL_PROCESS, result->origin.process);
	set_number(save, CELL_DISPATCH, result->dispatch);
	set_number(save, CELL_TIME, result->end);
	set_number(save, CELL_DURATION, result_seconds(result));

	for_each(v, result->values, result->n) {
		unsigned int i = v->column < PMC_INPUT_COUNT ? cell_of_input[v->column] :
				 (uintptr_t)map_get(&save->by_name, part->columns[v->column].name);

		if (i)
			set_number(save, i, v->value);
	}
	err = put_row(save, marks, result->kernel ? "dispatch" : "span");
	free(marks);
	return err;
}

int save_close(struct save *save, __u32 marks, bool complete)
{
	char *words = notes_words(marks);
	int err;

	if (save->any || complete)
		put_row(save, words, "end");
	err = output_close(save->output);
	free(words);
	map_free(&save->by_name);
	pool_free(&save->pool);
	free(save);
	return err;
}
