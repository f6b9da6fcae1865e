// SPDX-License-Identifier: GPL-2.0
/* What the writers of a per-kernel run say when they add rows up, or join them. */
#include <string.h>

#include "dispatch/agreement.h"
#include "helpers.h"
#include "lib/text.h"
#include "output/notes.h"
#include "output/rows.h"

#include "kselftest_harness.h"

#define SHARED	MARK_SHARED_PROCESS
#define PAUSED	MARK_UNCOUNTED
#define PARTIAL	MARK_PARTIAL

/* What a test chooses of a row. */
struct given {
	__u32 marks;
	unsigned int pass, process, node, grid;
};

struct written {
	char *text, *diagnostics;
};

/* Writes a dispatch for each of @given, in which every count is 1000 unless it is PAUSED. */
static struct written write_rows(enum output_format format, const char *spec,
				 const struct given *given, size_t n)
{
	static const struct kernel kernel = { .name = "copy", .full_name = "copy.kd" };
	struct device device = { &(struct gpu){ }, .partition = -1, .target = target_of("MI300X") };
	struct meter meter = { &device, xcheck(plan_new(spec_of(spec), &device.target)) };
	struct meters meters = { .each = &meter, .n = 1, .n_passes = meter.plan->n_passes };
	struct rows_setup setup = { &meters, format, .roofline = true };
	struct agreement agreement = { };
	FILE *saved[] = { stdout, stderr };
	struct text_stream out, err;
	struct row_sink *sink;
	__u64 counts[64];

	for (size_t i = 0; i < ARRAY_SIZE(counts); i++)
		counts[i] = 1000;
	setenv("COLUMNS", "1000", 1);
	text_begin(&out);
	text_begin(&err);
	stdout = out.file;
	stderr = err.file;

	sink = xcheck(rows_open(&setup));
	for (const struct given *g = given; g < given + n; g++) {
		struct row row = {
			.pass = g->pass, .process = g->process, .node = g->node,
			.device = &device, .plan = meter.plan, .kernel = &kernel,
			.dispatch = &(struct hook_dispatch){ .grid = g->grid },
			.reading = {
				counts, meter.plan->passes[g->pass].n_events,
				.seconds = 1, .elapsed = 2,
				.covered = g->marks & PAUSED ? 0 : g->marks & PARTIAL ? 1 : 2,
				.marks = { g->marks, AMDGPU_PMC_GAP_PAUSE, .strangers = { 7, 1 } },
			},
		};

		agreement_add(&agreement, &row);
		sink->put(sink, &row);
		if (g + 1 == given + n || g[1].pass != g->pass)
			agreement_end_pass(&agreement, g->pass, &(struct marks){ }, sink);
	}
	if (sink->close(sink, true))
		abort();

	stdout = saved[0];
	stderr = saved[1];
	return (struct written){ text_end(&out), text_end(&err) };
}

#define WRITE_ROWS(format, spec, given) write_rows(format, spec, given, ARRAY_SIZE(given))

TEST(a_sum_has_each_kind_of_note_that_its_dispatches_had)
{
	static const struct given given[] = {
		{ 0 }, { SHARED }, { PAUSED }, { PARTIAL },
	};
	char *text = WRITE_ROWS(OUTPUT_TABLE, "pmc: TCC_HIT", given).text;

	EXPECT_HAS(text,
		   "3,000  TCC_HIT (partial: 62.5% of the time was counted, as counting was paused; shared: may hold the work of process 7 (3 of 4 dispatches))\n");
}

TEST(every_mark_of_a_row_reaches_every_format)
{
	for (__u32 mark = 1; mark; mark <<= 1) {
		struct figure figure = { .marks = { mark, AMDGPU_PMC_GAP_PAUSE,
						    .strangers = { 7, 1 } } };
		const struct given given[] = { { mark } };
		char *word = notes_words(mark), *note;

		figure.counted = 0.5;
		note = notes_text(&figure);
		ASSERT_TRUE(*word || mark > MARK_PASSES_DIFFER);
		for (int format = OUTPUT_TABLE; *word && format <= OUTPUT_ROCPROFV3; format++) {
			struct written written = WRITE_ROWS(format, "pmc: VALUBusy", given);

			EXPECT_HAS(format < OUTPUT_ROCPROF ? written.text : written.diagnostics,
				   note);
			EXPECT_HAS(format < OUTPUT_ROCPROF ? written.text : word, word);
		}
		EXPECT_STREQ(word, notes_words(notes_parse_word(word)) ?: "");
	}
}

TEST(a_row_has_the_share_of_its_time_that_was_counted)
{
	static const struct given given[] = { { 0 }, { PARTIAL }, { PAUSED } };
	char *text = WRITE_ROWS(OUTPUT_JSON, "pmc: TCC_HIT", given).text;

	EXPECT_HAS(text, "\"counted\":1,\"unit\":null,\"marks\":null");
	EXPECT_HAS(text, "\"counted\":0.5,\"unit\":null,\"marks\":\"partial\"");
	EXPECT_HAS(text, "\"counted\":0,\"unit\":null,\"marks\":\"uncounted\"");
}

TEST(a_dispatch_that_was_not_counted_does_not_lower_a_rate)
{
	static const struct given given[] = { { 0 }, { PAUSED } };
	char *text = WRITE_ROWS(OUTPUT_TABLE, "define: F [FLOP] = TCC_HIT\npmc: F", given).text;

	EXPECT_HAS(text, " 1k ");
}

TEST(a_dispatch_beyond_those_of_the_first_pass_is_marked_at_once)
{
	static const struct given given[] = { { .pass = 0 }, { .pass = 1 }, { .pass = 1 } };
	char *text = WRITE_ROWS(OUTPUT_CSV, "pmc: TCC_HIT\npmc: TCC_MISS", given).text;

	EXPECT_HAS(text, ",TCC_MISS,1000,,");
	EXPECT_HAS(text, ",TCC_MISS,1000,passes differ");
}

TEST(rates_that_rest_on_a_marked_sum_are_marked)
{
	static const struct given marked[] = { { .pass = 0 }, { .pass = 1, .marks = PARTIAL } };
	static const struct given exact[] = { { .pass = 0 }, { .pass = 1 } };
	static const char spec[] = "pmc: FLOPS_F64\npmc: FETCH_SIZE";
	char *text = WRITE_ROWS(OUTPUT_TABLE, spec, marked).text;

	EXPECT_HAS(text, "  copy (partial: see its notes above)\n");
	text = WRITE_ROWS(OUTPUT_TABLE, spec, exact).text;
	EXPECT_HAS(text, "  copy\n");
}

TEST(passes_with_other_dispatches_are_marked_in_every_format)
{
	static const struct given cases[][3] = {
		{ { .pass = 0 }, { .pass = 0 }, { .pass = 1 } },
		{ { .pass = 0 }, { .pass = 1 }, { .pass = 1 } },
		{ { .pass = 0, .grid = 64 }, { .pass = 1, .grid = 32 }, { .pass = 2, .grid = 64 } },
	};
	static const char spec[] = "pmc: FLOPS_F64\npmc: FETCH_SIZE\npmc: WRITE_SIZE";

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		char *table = WRITE_ROWS(OUTPUT_TABLE, spec, cases[i]).text;
		char *csv = WRITE_ROWS(OUTPUT_CSV, spec, cases[i]).text;
		char *json = WRITE_ROWS(OUTPUT_JSON, spec, cases[i]).text;
		char *said = WRITE_ROWS(OUTPUT_ROCPROFV3, spec, cases[i]).diagnostics;

		EXPECT_HAS(table, "FLOPS_F64 [FLOP] (passes differ");
		EXPECT_HAS(table, "FETCH_SIZE [KiB] (passes differ");
		EXPECT_HAS(table, "  copy (passes-differ: see");
		EXPECT_HAS(csv, "\n2,0,,,copy,FETCH_SIZE,,passes differ");
		EXPECT_HAS(json, "\"marks\":\"passes-differ\"");
		EXPECT_HAS(said, "passes differ: copy had");
	}
}

TEST(passes_that_are_meant_to_differ_or_only_change_order_are_not)
{
	static const struct given reordered[] = {
		{ .pass = 0, .grid = 1 }, { .pass = 0, .grid = 2 },
		{ .pass = 1, .grid = 2 }, { .pass = 1, .grid = 1 },
	};
	static const struct given fewer[] = { { .pass = 0 }, { .pass = 0 }, { .pass = 1 } };
	static const char jobs[] =
		"jobs: [{pmc: TCC_HIT}, {pmc: TCC_MISS, kernel_iteration_range: 1}]";

	EXPECT_EQ(NULL,
		  strstr(WRITE_ROWS(OUTPUT_CSV, "pmc: TCC_HIT\npmc: TCC_MISS", reordered).text,
			       "differ"));
	EXPECT_EQ(NULL, strstr(WRITE_ROWS(OUTPUT_CSV, jobs, fewer).text, "differ"));
}

TEST(a_line_that_is_joined_from_two_gpus_is_reported)
{
	static const struct given swapped[] = {
		{ 0, 0, 0, 2 }, { 0, 0, 1, 3 }, { 0, 1, 0, 3 }, { 0, 1, 1, 2 },
	};
	static const struct given same[] = {
		{ 0, 0, 0, 2 }, { 0, 0, 1, 3 }, { 0, 1, 0, 2 }, { 0, 1, 1, 3 },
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
