// SPDX-License-Identifier: GPL-2.0
/* A report as records, for CSV and JSON. */
#include <math.h>

#include "report.h"

struct record report_record(const struct assessment *a, const char *name)
{
	const struct part_facts *facts = &a->kernel->part->facts;
	struct record record = RECORD_INIT;

	record.gpu = a->kernel->gpu;
	record.partition = a->kernel->partition;
	record.kernel = a->kernel->name;
	record.name = name;
	record.value.counted = 1;
	record.value.marks.vague = true;
	if (facts->catalog) {
		record.arch = facts->catalog->arch->name;
		record.cus = facts->cus;
		record.xccs = facts->xccs;
	}
	return record;
}

static void put_text(struct output *output, const struct assessment *a, const char *name,
		     const char *text)
{
	struct record record = report_record(a, name);

	record.text = text;
	output_put(output, &record);
}

static void put_verdict(struct output *output, const struct assessment *a)
{
	struct record record = report_record(a, "verdict");
	char *unjudged = report_unjudged(a), *remark = NULL;

	if (a->verdict == VERDICT_WITHHELD)
		remark = report_sentence(a);
	else if (unjudged)
		remark = xasprintf("not judged: %s", unjudged);
	record.text = report_verdict(a);
	record.remark = remark;
	record.value.marks.flags = a->marks;
	if (a->limit >= 0)
		record.value.counted = a->figures[a->limit].counted;
	output_put(output, &record);
	free(remark);
	free(unjudged);
}

static void put_finding(struct output *output, const struct assessment *a,
			const struct finding *finding)
{
	char *name = xasprintf("finding:%s", finding->advice->name);
	char *words = report_finding(a, finding);
	struct record record = report_record(a, name);

	record.value.number = number_real(finding->gain);
	record.value.marks.flags = (finding->marks & ~MARK_SCALED) | MARK_UPPER_BOUND;
	record.unit = "times";
	record.remark = words;
	output_put(output, &record);
	free(words);
	free(name);
}

void report_records(struct output *output, const struct assessment *a)
{
	put_verdict(output, a);
	if (a->limit >= 0)
		put_text(output, a, "limit", a->analysis->figures[a->limit].name);
	if (a->second >= 0)
		put_text(output, a, "second_limit", a->analysis->figures[a->second].name);
	for (unsigned int i = 0; i < a->n_findings; i++)
		put_finding(output, a, &a->findings[i]);
	if (a->roofline.type)
		put_text(output, a, "roofline", a->roofline.type->name);

	for_each(entry, a->entries, a->n_entries) {
		struct record record = report_record(a, entry->name);

		record.value = entry->figure;
		record.unit = entry->unit;
		output_put(output, &record);
	}
}
