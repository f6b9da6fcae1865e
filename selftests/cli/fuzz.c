// SPDX-License-Identifier: GPL-2.0
/*
 * The libFuzzer target: any bytes as a spec, with its formulas, and then through
 * everything that a spec reaches without a GPU.
 */
#include <string.h>

#include "helpers.h"
#include "output/table.h"

static void fuzz_pass(const struct plan_pass *pass, FILE *sink, unsigned int choice)
{
	struct table_style style = { .width = choice % 131, .unicode = true };
	struct record *records = xcalloc(pass->n_values, sizeof(*records));
	__u64 *counts = xcalloc(pass->n_events, sizeof(*counts));

	for (unsigned int i = 0; i < pass->n_events; i++)
		counts[i] = (__u64)(i % 7) << choice % 64;
	for (unsigned int i = 0; i < pass->n_values; i++) {
		records[i] = (struct record)RECORD_INIT;
		records[i].name = pass->values[i].name;
		records[i].source = &pass->values[i];
		records[i].value.number = plan_evaluate(&pass->values[i], counts, 1, NULL);
	}
	table_write(sink, &style, records, pass->n_values);
	filter_describe(pass->filter, sink, "");
	filter_admits_position(pass->filter, choice, choice);
	filter_admits_name(pass->filter, "void copy<int>(int*)");
	free(counts);
	free(records);
}

static void fuzz_plan(struct spec *spec, FILE *sink, unsigned int choice)
{
	const struct pmc_catalog *catalog = &pmc_catalogs[choice % pmc_n_archs];
	struct target target;
	struct plan *plan;

	target_from_product(&target, catalog, catalog->products);
	spec->pack = choice >> 8 & 1;
	spec->literal = choice >> 9 & 1;
	spec->indexing = (choice >> 10) % 3;

	plan = plan_new(spec, &target);
	if (!plan)
		return;
	if (plan->n_passes < plan->lower_bound)
		abort();
	for (unsigned int i = 0; i < plan->n_passes; i++)
		fuzz_pass(&plan->passes[i], sink, choice);
	if (spec->literal)
		plan_print_perf(plan, 0, sink);
	plan_free(plan);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct spec *spec = spec_new();
	unsigned int choice = 0;
	static FILE *sink;

	/* The options follow from the bytes, so that every input is also a plain spec. */
	for (size_t i = 0; i < size; i++)
		choice = choice * 31 + data[i];
	sink = sink ?: xcheck(fopen("/dev/null", "w"));

	if (!spec_read_bytes(spec, "fuzz", data, size)) {
		spec_print(spec, sink);
		fuzz_plan(spec, sink, choice);
	}
	spec_free(spec);

	/* The same bytes as a file of metrics, of which the last is counted. */
	spec = spec_new();
	if (!spec_read_metric_bytes(spec, "fuzz", data, size) && spec->n_metrics &&
	    !spec_read_names(spec, spec->metrics[spec->n_metrics - 1].name))
		fuzz_plan(spec, sink, choice);
	spec_free(spec);
	return 0;
}
