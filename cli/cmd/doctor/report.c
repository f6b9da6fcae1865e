// SPDX-License-Identifier: GPL-2.0
#include "doctor.h"

static void __printf(2, 0) report_finish_line(struct doctor *d, const char *fmt, va_list ap)
{
	char text[512];

	vsnprintf(text, sizeof(text), fmt, ap);
	text_put_printable(d->out, text);
	putc('\n', d->out);
	/* If a check hangs the machine, the report shows how far it got. */
	fflush(d->out);
}

void report(struct doctor *d, const struct doctor_gpu *gpu, enum verdict verdict,
	    const char *check, const char *fmt, ...)
{
	static const char * const words[] = {
		[VERDICT_OK] = "ok",
		[VERDICT_INFO] = "info",
		[VERDICT_SKIP] = "skip",
		[VERDICT_WARN] = "WARN",
		[VERDICT_FAIL ... VERDICT_BUG] = "FAIL",
	};
	char subject[16] = "-";
	va_list ap;

	d->failures += verdict >= VERDICT_FAIL;
	d->warnings += verdict == VERDICT_WARN;
	d->skips += verdict == VERDICT_SKIP;

	if (gpu)
		snprintf(subject, sizeof(subject), "gpu%u", gpu->gpu->number);
	fprintf(d->out, "%-4s %-5s %-11s ", words[verdict], subject, check);
	va_start(ap, fmt);
	report_finish_line(d, fmt, ap);
	va_end(ap);
	if (verdict == VERDICT_BUG)
		report_cure(d, "none known; do not trust these counts, and file a bug with this report");
}

void report_cure(struct doctor *d, const char *fmt, ...)
{
	va_list ap;

	fprintf(d->out, "%23s", "cure: ");
	va_start(ap, fmt);
	report_finish_line(d, fmt, ap);
	va_end(ap);
}
