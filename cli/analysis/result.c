// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <string.h>

#include "count/marks.h"
#include "result.h"

/* What gives a count one of these marks also bears on how long the kernel took. */
#define MARKS_OF_TIME								\
	(MARK_INTERRUPTED | MARK_FAILED | MARK_UNFINISHED | MARK_PASSES_DIFFER |	\
	 MARK_UNSEEN | MARK_SHARED_PROCESS | MARK_SHARED_OVERLAP | MARK_SHARED_FILTERED)

/* What the result has for one column. */
struct result_slot {
	__u64 serial;			/* the rest holds only while this is the result's */
	unsigned int index;		/* in values[] */

	/* For a column that gathers instances. */
	long double sum, max;
	unsigned int instances;
	__u32 marks;
};

void result_begin(struct result *result, struct part *part)
{
	result->part = part;
	result->kernel = NULL;
	result->origin = (struct origin){ NULL, -1, -1, -1, -1 };
	result->dispatch = -1;
	result->end = NAN;
	result->marks = 0;
	result->seen = 0;
	result->n = 0;
	result->n_lists = 0;
	result->layout = 0;
	result->serial++;
}

static struct result_slot *find_slot(struct result *result, unsigned int column)
{
	unsigned int size = 2 * result->part->n_columns;

	if (column >= result->size) {
		result->slots = xreallocarray(result->slots, size, sizeof(*result->slots));
		memset(result->slots + result->size, 0,
		       (size - result->size) * sizeof(*result->slots));
		result->values = xreallocarray(result->values, size, sizeof(*result->values));
		result->lists = xreallocarray(result->lists, size, sizeof(*result->lists));
		result->size = size;
	}
	return &result->slots[column];
}

/* A sum of scrambled numbers, so that the order of the columns does not matter. */
static void add_to_layout(struct result *result, unsigned int column)
{
	__u64 x = column * 0x9e3779b97f4a7c15ULL;

	if (column >= PMC_INPUT_COUNT)
		result->layout += (x ^ x >> 32) * x;
}

void result_put(struct result *result, unsigned int column, long double value, __u32 marks,
		bool add)
{
	struct result_slot *slot = find_slot(result, column);

	result->seen |= marks;
	if (slot->serial == result->serial) {
		if (add && !isnan(value)) {
			result->values[slot->index].value += value;
			result->values[slot->index].marks |= marks;
		}
		return;
	}
	add_to_layout(result, column);
	if (isnan(value))
		return;
	slot->serial = result->serial;
	slot->index = result->n;
	result->values[result->n++] = (struct result_value){ value, column, marks };
}

void result_put_instance(struct result *result, unsigned int column, long double value, __u32 marks)
{
	unsigned int list = result->part->columns[column].list;
	struct result_slot *slot = find_slot(result, list);

	if (slot->serial != result->serial) {
		*slot = (struct result_slot){ .serial = result->serial };
		result->lists[result->n_lists++] = list;
	}
	slot->instances++;
	slot->sum += value;
	slot->max = MAX(slot->max, value);
	slot->marks |= marks;
}

void result_mark(struct result *result, unsigned int column, __u32 marks)
{
	result_put(result, column, isnan(result_get(result, column)) ? NAN : 0, marks, true);
}

void result_end(struct result *result)
{
	result->marks |= result->seen & MARKS_OF_TIME;
	for (unsigned int i = 0; i < result->n_lists; i++) {
		const struct column *list = &result->part->columns[result->lists[i]];
		struct result_slot slot = result->slots[result->lists[i]];

		if (slot.instances != list->instances)
			continue;
		result_put(result, list->sum, slot.sum, slot.marks, false);
		result_put(result, list->max, isnan(slot.sum) ? NAN : slot.max, slot.marks, false);
	}
}

long double result_get(const struct result *result, unsigned int column)
{
	if (column >= result->size || result->slots[column].serial != result->serial)
		return NAN;
	return result->values[result->slots[column].index].value;
}

long double result_seconds(const struct result *result)
{
	return result_get(result, result->kernel ? PMC_INPUT_DURATION : PMC_INPUT_SPAN);
}

void result_free(struct result *result)
{
	free(result->slots);
	free(result->values);
	free(result->lists);
}
