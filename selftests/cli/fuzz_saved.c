// SPDX-License-Identifier: GPL-2.0
/* The libFuzzer target for saved results: any bytes as a file, through report, diff and trace. */
#include "analysis/saved.h"
#include "helpers.h"
#include "output/notes.h"
#include "output/report.h"
#include "output/trace.h"

static int fuzz_read(struct study *study, struct result_sink *sink, const uint8_t *data,
		     size_t size)
{
	FILE *file = xcheck(fmemopen((void *)data, size, "r"));
	const struct saved_reader reader = {
		.study = study, .sink = sink, .parse_mark = notes_parse_word,
	};
	struct part_facts beside = { .catalog = size % 5 ? &pmc_catalogs[size % pmc_n_archs] :
							   NULL };
	int err = saved_read_file(&reader, file, "fuzz", &beside);

	fclose(file);
	return err;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct output *output = output_open(size % 3 ? OUTPUT_TABLE : OUTPUT_JSON, "/dev/null");
	struct study whole = STUDY_INIT, half = STUDY_INIT;
	struct trace trace = TRACE_INIT(output);

	if (size > 1 && !fuzz_read(&whole, &whole.sink, data, size)) {
		report_write(output, &whole, REPORT_DEFAULT_TOP);
		if (size % 4 == 0 && !fuzz_read(&half, &half.sink, data, size - size / 4)) {
			struct comparison comparison = compare(&half, &whole);

			diff_write(output, &comparison);
		}
		trace_end(&trace, fuzz_read(&whole, &trace.sink, data, size));
	}
	output_close(output);
	study_free(&half);
	study_free(&whole);
	return 0;
}
