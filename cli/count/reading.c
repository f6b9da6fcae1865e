// SPDX-License-Identifier: GPL-2.0
#include "reading.h"

/* A metric does not say which blocks it rests on, so any silent one casts doubt on it. */
static bool may_be_false_zero(const struct reading *reading, const struct plan_value *value)
{
	if (value && !(value->flags & PLAN_NEEDS_PACKET))
		return false;
	return value && value->block ? reading->silent & 1ULL << value->block->id : reading->silent;
}

double reading_seconds(const struct reading *reading, const struct plan_value *value)
{
	if (reading->firmware && value->flags & PLAN_FIRMWARE && !plan_value_has_counts(value))
		return reading->firmware->seconds;
	return reading->seconds;
}

/* Firmware goes on measuring while the counters are paused or taken, so it has gaps of its own. */
static void evaluate_firmware(struct figure *figure, const struct reading *reading,
			      const struct plan_value *value)
{
	const struct firmware_reading *firmware = reading->firmware;

	if (!plan_value_has_counts(value)) {
		figure->marks.flags &= ~(MARK_PARTIAL | MARK_UNCOUNTED);
		figure->marks.gaps = 0;
		figure->counted = 1;
	} else if (!reading_has_counts(reading)) {
		return;
	}

	if (firmware)
		figure->number = plan_evaluate(value, reading->counts,
					       reading_seconds(reading, value), firmware->values);
	if (firmware && figure->number.kind) {
		figure->marks.flags |= firmware->flags;
		figure->counted = MIN(figure->counted, firmware->counted);
	} else {
		figure->marks.flags |= MARK_NO_FIRMWARE;
		figure->counted = 0;
	}
}

struct figure reading_evaluate(const struct reading *reading, const struct plan_value *value)
{
	struct figure figure = { .marks = reading->marks };

	if (value && !(value->flags & PLAN_GATED))
		figure.marks.flags &= ~MARKS_BLIND;
	if (value && !(value->flags & PLAN_KFD_ONLY))
		figure.marks.flags &= ~MARK_BLIND_NO_KFD;
	if (value && !(value->flags & PLAN_TIMED))
		figure.marks.flags &= ~MARK_ESTIMATE;
	if (reading_has_counts(reading)) {
		if (may_be_false_zero(reading, value))
			figure.marks.flags |= MARK_FALSE_ZERO;
		figure.counted = reading->elapsed ? (double)reading->covered / reading->elapsed : 1;
	}

	if (value && value->flags & PLAN_LOWER_BOUND)
		figure.marks.flags |= MARK_LOWER_BOUND;
	if (value && value->flags & PLAN_APPROXIMATE)
		figure.marks.flags |= MARK_APPROXIMATE;

	if (value && value->flags & PLAN_FIRMWARE)
		evaluate_firmware(&figure, reading, value);
	else if (value && reading_has_counts(reading))
		figure.number = plan_evaluate(value, reading->counts, reading->seconds, NULL);
	return figure;
}

void reading_add(struct reading *sum, const struct reading *reading, struct pool *pool)
{
	marks_add(&sum->marks, &reading->marks);
	sum->marks.dispatches++;
	sum->marks.marked += reading->marks.flags & ~MARK_ESTIMATE || reading->silent;
	sum->elapsed += reading->elapsed;

	if (reading_has_counts(reading)) {
		if (!sum->counts) {
			sum->counts = pool_calloc(pool, reading->n + 1, sizeof(*sum->counts));
			sum->n = reading->n;
			sum->silent = reading->silent;
		}
		for (unsigned int i = 0; i < sum->n; i++)
			sum->counts[i] += reading->counts[i];
		sum->covered += reading->covered;
		sum->seconds += reading->seconds;
		sum->silent &= reading->silent;
	}
	if (sum->counts && sum->marks.flags & MARK_UNCOUNTED)
		sum->marks.flags = (sum->marks.flags & ~MARK_UNCOUNTED) | MARK_PARTIAL;
}
