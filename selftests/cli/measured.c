// SPDX-License-Identifier: GPL-2.0
/*
 * Metrics over counts that AMD measured on real parts: a kernel that copies 8 MiB
 * with 16,384 waves.  The results are in the reference material.
 */
#include <math.h>
#include <string.h>

#include "helpers.h"
#include "lib/text.h"

#include "kselftest_harness.h"

FIXTURE(copy) {
	struct target target;
	struct map columns;	/* of the first dispatch */
};

FIXTURE_VARIANT(copy) {
	const char *directory, *product;
	bool lacks_reads;	/* the file has no TCC_EA0_RDREQ_128B */
	double valu_per_wave;
};

FIXTURE_VARIANT_ADD(copy, mi100) { "mi100", "MI100", false, 10 };
FIXTURE_VARIANT_ADD(copy, mi200) { "mi200", "gfx90a", false, 10 };
FIXTURE_VARIANT_ADD(copy, mi300a) { "mi300a", "MI300A", false, 6 };
FIXTURE_VARIANT_ADD(copy, mi300x) { "mi300x", "MI300X", false, 6 };
FIXTURE_VARIANT_ADD(copy, mi350) { "mi350", "gfx950", true, 6 };

static char *csv_field(char **line)
{
	if (**line == '"')
		*line = strchr(*line + 1, '"');
	return strsep(line, ",\r\n");
}

FIXTURE_SETUP(copy)
{
	char *names = NULL, *values = NULL;
	size_t names_size, values_size;
	FILE *file;

	file = fopen(xasprintf("%s/reference/measured/vcopy-%s/pmc_perf.csv",
			       getenv("SHARED") ?: "", variant->directory), "r");
	if (!file)
		SKIP(return, "no reference material; set SHARED");

	ASSERT_LT(0, getline(&names, &names_size, file));
	ASSERT_LT(0, getline(&values, &values_size, file));
	while (names && values)
		*map_slot(&self->columns, csv_field(&names)) = csv_field(&values);
	self->target = target_of(variant->product);
	hush();
}

FIXTURE_TEARDOWN(copy)
{
}

/* The file's total of an event, under any of its selector's names. */
static const char *column_of(const struct map *columns, const struct plan_event *event)
{
	const char *text = NULL;

	for (unsigned int i = 0; i < event->block->n_events && !text; i++) {
		const struct pmc_event_desc *desc = &event->block->events[i];

		if (desc->selector == event->desc->selector)
			text = map_get(columns, xasprintf("%s_sum", desc->name)) ?:
			       map_get(columns, desc->name);
	}
	return text;
}

/* NaN if the file lacks one of the inputs. */
static double measure(const struct map *columns, const struct target *target, const char *metric)
{
	struct plan *plan = xcheck(plan_new(spec_of(xasprintf("pmc: %s", metric)), target));
	__u64 *counts = xcalloc(plan->passes->n_events, sizeof(*counts));

	for (unsigned int i = 0; i < plan->passes->n_events; i++) {
		const struct plan_event *event = &plan->passes->events[i];
		const char *text = column_of(columns, event);

		if (!text || !PLAN_FIELD(SUM, event->config))
			return NAN;
		counts[i] = strtod(text, NULL);
	}
	return plan_evaluate(plan->passes->values, counts, 0, NULL).real;
}

#define EXPECT_NEAR(metric, expected, percent)						\
	do {										\
		double got = measure(&self->columns, &self->target, metric);		\
											\
		TH_LOG("%s is %.2f", metric, got);					\
		EXPECT_TRUE(fabs(got - (expected)) <= (expected) * (percent) / 100.0);	\
	} while (0)

TEST_F(copy, fetches_8192_kib)
{
	if (variant->lacks_reads) {
		/* The right answer to missing inputs is none, not the 4101 of AMD's formula. */
		EXPECT_TRUE(isnan(measure(&self->columns, &self->target, "FETCH_SIZE")));
		EXPECT_NEAR("TCC_EA0_RDREQ_sum", 8192 * 1024 / 128, 1);
		return;
	}
	EXPECT_NEAR("FETCH_SIZE", 8192, 1);
	EXPECT_NEAR("FetchSize", 8192, 1);
}

TEST_F(copy, writes_8192_kib)
{
	EXPECT_NEAR("WRITE_SIZE", 8192, 1);
}

TEST_F(copy, has_its_waves_and_instructions)
{
	EXPECT_NEAR("Wavefronts", 16384, 0);
	EXPECT_NEAR("VALUInsts", variant->valu_per_wave, 0);
}

TEST_F(copy, hits_as_often_as_its_requests_do_not_miss)
{
	double requests = measure(&self->columns, &self->target, "TCC_REQ_sum");
	double misses = measure(&self->columns, &self->target, "TCC_MISS_sum");

	EXPECT_NEAR("L2CacheHit", 100 * (1 - misses / requests), 1);
}

TEST_HARNESS_MAIN
