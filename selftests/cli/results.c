// SPDX-License-Identifier: GPL-2.0
/* What the writers of a per-kernel run say when they add rows up, or join them. */
#include <string.h>

#include "helpers.h"
#include "lib/text.h"
#include "output/rows.h"

#include "kselftest_harness.h"

#define SHARED	"shared: may hold the work of process 7"
#define PAUSED	"not counted: counting was paused"
#define PARTIAL	"partial: 50.0% of the time was counted, as the GPU was reset"

/* What a test chooses of a row. */
struct given {
	const char *note;
	unsigned int pass, process, node;
};

struct written {
	char *text, *diagnostics;
};

/* Writes a dispatch for each of @given, in which every count is 1000 unless it is PAUSED. */
static struct written write_rows(enum output_format format, const char *spec,
				 const struct given *given, size_t n)
{
	static const struct kernel kernel = { .name = "copy", .full_name = "copy.kd" };
	struct target target = target_of("MI300X");
	const struct plan *plan = xcheck(plan_new(spec_of(spec), &target));
	struct results_device device = { .plan = plan, .partition = -1 };
	struct results_setup setup = { &device, 1, plan->n_passes, format, .roofline = true };
	FILE *saved[] = { stdout, stderr };
	struct text_stream out, err;
	struct results *results;
	__u64 counts[64];

	for (size_t i = 0; i < ARRAY_SIZE(counts); i++)
		counts[i] = 1000;
	setenv("COLUMNS", "1000", 1);
	text_begin(&out);
	text_begin(&err);
	stdout = out.file;
	stderr = err.file;

	results = xcheck(results_open(&setup));
	for (const struct given *g = given; g < given + n; g++)
		results->put(results, &(struct row){
			.pass = g->pass, .process = g->process, .node = g->node, .note = g->note,
			.counts = g->note && strstr(g->note, PAUSED) ? NULL : counts,
			.device = &device, .kernel = &kernel, .seconds = 1,
			.dispatch = &(struct hook_dispatch){ },
		});
	if (results->close(results, true))
		abort();

	stdout = saved[0];
	stderr = saved[1];
	return (struct written){ text_end(&out), text_end(&err) };
}

#define WRITE_ROWS(format, spec, given) write_rows(format, spec, given, ARRAY_SIZE(given))

TEST(a_sum_has_each_kind_of_note_that_its_dispatches_had)
{
	static const struct given given[] = {
		{ .note = SHARED }, { .note = PAUSED "; " SHARED },
		{ .note = PARTIAL "; " SHARED }, { .note = PARTIAL "; " SHARED },
	};
	char *text = WRITE_ROWS(OUTPUT_TABLE, "pmc: TCC_HIT", given).text;

	EXPECT_HAS(text, "3,000  TCC_HIT (" SHARED "; " PAUSED " (1 of 4 dispatches); "
		   PARTIAL " (2 of 4 dispatches))\n");
}

TEST(rates_that_rest_on_a_marked_sum_are_marked)
{
	static const struct given marked[] = { { .pass = 0 }, { .pass = 1, .note = PARTIAL } };
	static const struct given exact[] = { { .pass = 0 }, { .pass = 1 } };
	static const char spec[] = "pmc: FLOPS_F64\npmc: FETCH_SIZE";
	char *text = WRITE_ROWS(OUTPUT_TABLE, spec, marked).text;

	EXPECT_HAS(text, "  copy (see its notes above)\n");
	text = WRITE_ROWS(OUTPUT_TABLE, spec, exact).text;
	EXPECT_HAS(text, "  copy\n");
}

TEST(a_line_that_is_joined_from_two_gpus_is_reported)
{
	static const struct given swapped[] = {
		{ NULL, 0, 0, 2 }, { NULL, 0, 1, 3 }, { NULL, 1, 0, 3 }, { NULL, 1, 1, 2 },
	};
	static const struct given same[] = {
		{ NULL, 0, 0, 2 }, { NULL, 0, 1, 3 }, { NULL, 1, 0, 2 }, { NULL, 1, 1, 3 },
	};
	static const char spec[] = "pmc: TCC_HIT\npmc: TCC_MISS";
	char *said = WRITE_ROWS(OUTPUT_ROCPROF, spec, swapped).diagnostics;

	EXPECT_HAS(said, "warning: 2 lines take pass 2's values from another GPU");
	EXPECT_STREQ("", WRITE_ROWS(OUTPUT_ROCPROF, spec, same).diagnostics);
}

TEST(a_column_that_two_integrals_share_is_reported)
{
	static const struct given given[] = { { .pass = 0 }, { .pass = 1 } };
	char *said = WRITE_ROWS(OUTPUT_ROCPROF, "pmc: SQ_INST_LEVEL_VMEM SQ_ACCUM_PREV_HIRES\n"
				"pmc: SQ_INST_LEVEL_LDS SQ_ACCUM_PREV_HIRES", given).diagnostics;

	EXPECT_HAS(said, "test:2: warning: SQ_ACCUM_PREV_HIRES integrates different levels");
	said = WRITE_ROWS(OUTPUT_ROCPROF, "pmc: SQ_INST_LEVEL_LDS SQ_ACCUM_PREV_HIRES\n"
			  "pmc: SQ_INST_LEVEL_LDS SQ_ACCUM_PREV_HIRES", given).diagnostics;
	EXPECT_STREQ("", said);
}

TEST_HARNESS_MAIN
