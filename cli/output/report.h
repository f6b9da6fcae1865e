/* SPDX-License-Identifier: GPL-2.0 */
/* The answers of pmcctl profile, report and diff. */
#ifndef PMCCTL_REPORT_H
#define PMCCTL_REPORT_H

#include "analysis/compare.h"
#include "table.h"

#define REPORT_DEFAULT_TOP	10

/* A table lists every kernel, and gives the details of the first @top. */
void report_write(struct output *output, struct study *study, unsigned int top);
void diff_write(struct output *output, const struct comparison *comparison);

/* The rest is shared by the files that write these.  Strings that are not const are to be freed. */

/* report_words.c */

struct report_text {
	char text[2 * NUMBER_TEXT_SIZE];
};

/* As in "1.45 TB/s" or "88%", for one statement. */
struct report_text report_value(double value, const char *unit);
/* The same with "at least", "at most" or "about" if it is not exact; or signs, if @brief. */
struct report_text report_figure(const struct figure *figure, const char *unit, bool brief);
/* "MI300X (gfx942)" */
struct report_text report_part(const struct part *part);

/* NULL if it is withheld. */
const char *report_verdict(const struct assessment *assessment);
/* The verdict with its reason, or why there is none. */
char *report_sentence(const struct assessment *assessment);
/* What was measured, what to try, and what that could gain. */
char *report_finding(const struct assessment *assessment, const struct finding *finding);
/* The units that could not be judged, or NULL. */
char *report_unjudged(const struct assessment *assessment);

/* Printable, and made to fit in @room bytes. */
char *report_name(const struct study_kernel *kernel, unsigned int room);

/* report_records.c */

/* With the fields that say which kernel it is of. */
struct record report_record(const struct assessment *assessment, const char *name);
void report_records(struct output *output, const struct assessment *assessment);

/* report_charts.c */

void report_bars(FILE *file, const struct table_style *style, const struct assessment *assessment);
void report_memory_chart(FILE *file, const struct assessment *assessment);
void report_roofline(FILE *file, const struct table_style *style,
		     const struct assessment *assessment);

#endif /* PMCCTL_REPORT_H */
