// SPDX-License-Identifier: GPL-2.0
/* pmcctl watch: live rates.  The passes of a spec take turns, one to an interval. */
#include <limits.h>
#include <math.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "commands.h"
#include "count/meters.h"
#include "lib/text.h"
#include "output/table.h"
#include "spec_options.h"

#define WATCH_DEFAULT_SPEC	"@monitor"
#define WATCH_DEFAULT_NS	(1000 * NSEC_PER_MSEC)

#define CURSOR_HOME		"\033[H"
#define ERASE_LINE		"\033[K"
#define ERASE_BELOW		"\033[J"
#define ERASE_SCREEN		"\033[2J"
#define PLAIN			"\033[m"

/* The latest rates of one pass, on all devices. */
struct view {
	struct pool pool;
	struct record *records;
	size_t n;
};

struct watch {
	__u64 interval, duration, count;	/* the last two are 0 if not given */
	struct meters meters;
	struct view *views;
	bool redraw;		/* in place; otherwise frames follow each other */
	__u64 start, frames;
};

/*
 * FETCH_SIZE grows with the time counted and a hit rate does not.  Nothing in a formula
 * says which it is, so it is tried on made-up counts, and on twice those in twice the time.
 */
static bool metric_is_amount(const struct plan_value *value, unsigned int n_events)
{
	__u64 *counts __free = xcalloc(n_events + 1, sizeof(*counts));
	double firmware[FIRMWARE_NAMES];
	struct number result[2];

	for (unsigned int times = 1; times <= 2; times++) {
		for (unsigned int e = 0; e < n_events; e++)
			counts[e] = times * (1000003ULL + 101ULL * e * e);
		for (unsigned int f = 0; f < FIRMWARE_NAMES; f++)
			firmware[f] = (f < FIRMWARE_NAME_AMOUNTS ? times : 1) * (1009.0 + f);
		result[times - 1] = plan_evaluate(value, counts, times, firmware);
	}
	return result[0].kind && result[1].kind && fabs(result[1].real / result[0].real - 2) < 1e-6;
}

static void record_make_rate(struct record *record, struct pool *pool,
			     const struct reading *reading)
{
	if (!record->value.number.kind)
		return;
	if (record->source->kind == PLAN_VALUE_METRIC &&
	    !metric_is_amount(record->source, reading->n))
		return;

	record->value.number = number_real(record->value.number.real /
					   reading_seconds(reading, record->source));
	record->unit = pool_printf(pool, "%s/s", record->source->unit_name ?: "");
}

static int view_update(struct view *view, struct meters *meters)
{
	if (meters_read(meters))
		return -1;

	pool_free(&view->pool);
	*view = (struct view){ };
	for_each(m, meters->each, meters->n) {
		for (unsigned int v = 0; m->pass && v < m->pass->n_values; v++) {
			struct record *record = POOL_PUSH(&view->pool, view->records, view->n);

			*record = record_of_value(m->device, m->pass, v, &m->reading);
			record_make_rate(record, &view->pool, &m->reading);
			if (meters->n_passes == 1)
				record->pass = -1;
		}
	}
	return 0;
}

/* With @only, that view alone. */
static char *watch_frame(const struct watch *watch, const struct view *only)
{
	struct table_style style = table_style(stdout);
	struct record *records = NULL;
	struct text_stream frame;
	struct pool pool __cleanup(pool_free) = { };
	char title[128];
	size_t n = 0;

	for_each(v, watch->views, watch->meters.n_passes)
		for (size_t i = 0; i < v->n && (!only || v == only); i++)
			*POOL_PUSH(&pool, records, n) = v->records[i];

	snprintf(title, sizeof(title), "Rates at %.1f s, every %g s%s",
		 (clock_now() - watch->start) / NSEC_PER_SEC, watch->interval / NSEC_PER_SEC,
		 watch->meters.n_passes > 1 ? "; the passes take turns" : "");
	style.rates = true;
	text_begin(&frame);
	text_put_wrapped(frame.file, title, 0, 0, style.width);
	table_write(frame.file, &style, records, n);
	return text_end(&frame);
}

/* Not on the alternate screen, so that the last frame stays to be copied. */
static void screen_draw(const char *frame, bool first)
{
	unsigned int rows = UINT_MAX, lines = 0, shown;
	struct winsize size;

	if (!ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) && size.ws_row > 2)
		rows = size.ws_row - 1;
	for (const char *s = frame; *s; s++)
		lines += *s == '\n';
	shown = lines > rows ? rows - 1 : lines;

	printf("%s" CURSOR_HOME, first ? ERASE_SCREEN : "");
	for (unsigned int i = 0; i < shown; i++) {
		int len = strcspn(frame, "\n");

		/* Erasing after a line that fills the width would take its last character. */
		printf(ERASE_LINE "%.*s\n", len, frame);
		frame += len + 1;
	}
	if (shown < lines) {
		char *more __free = xasprintf("(%u more lines: try --gpu, fewer events, or "
					      "-n 1 | less)", lines - shown);

		printf(ERASE_LINE PLAIN "%.*s\n", size.ws_col ?: INT_MAX, more);
	}
	fputs(ERASE_BELOW, stdout);
}

static int watch_draw(struct watch *watch, const struct view *updated)
{
	char *frame __free = watch_frame(watch, watch->redraw ? NULL : updated);

	if (watch->redraw)
		screen_draw(frame, !watch->frames);
	else
		printf("%s%s", watch->frames ? "\n" : "", frame);
	watch->frames++;
	return fflush(stdout);
}

/* Ordinary groups: they displace a monitor, take turns with perf, and give way to "run". */
static int watch_begin_pass(struct meters *meters, unsigned int pass)
{
	meters_close_pass(meters);
	return meters_open_pass(meters, pass, AMDGPU_PMC_CLASS_ORDINARY, 0) ?:
	       meters_baseline(meters);
}

static int watch_loop(struct watch *watch)
{
	struct meters *meters = &watch->meters;
	__u64 end = WAIT_FOR_EVER, since = 0, tick = 0;

	while (tick < end && (!watch->count || watch->frames < watch->count)) {
		unsigned int pass = watch->frames % meters->n_passes;

		if (!watch->frames || meters->n_passes > 1) {
			if (watch_begin_pass(meters, pass))
				return -1;
			since = clock_now();
		}
		if (!watch->frames) {
			watch->start = since;
			end = watch->duration ? since + watch->duration : WAIT_FOR_EVER;
		}

		tick = MIN(clock_next(since, watch->interval), end);
		if (!wait_until(tick, &meters->waiter, NULL))
			return 0;
		if (view_update(&watch->views[pass], meters))
			return -1;
		/* main() reports a write error. */
		if (watch_draw(watch, &watch->views[pass]))
			return 0;
	}
	return 0;
}

static void watch_release(struct watch *watch)
{
	for_each(view, watch->views, watch->meters.n_passes)
		pool_free(&view->pool);
	free(watch->views);
	meters_close(&watch->meters);
}

int cmd_watch(int argc, char **argv)
{
	struct spec spec __cleanup(spec_release) = { };
	struct watch watch __cleanup(watch_release) = { .interval = WATCH_DEFAULT_NS };
	struct choice choice = { };
	const struct opt opts[] = {
		OPT_INTERVAL(&watch.interval, "Update every MS milliseconds; by default 1000"),
		OPT_NUMBER('n', "count", "N", &watch.count, 1, UINT_MAX, "a number above 0",
			   "Stop after N updates"),
		OPT_SECONDS("duration", &watch.duration, 1, "Stop after S seconds"),
		SPEC_OPTIONS(&spec),
		DEVICE_OPTIONS(&choice),
		OPT_NO_WORDS("watch runs no command"),
		{ }
	};
	int status;

	if (options_parse(argc, argv, opts, NULL, "Shows rates, and a heat map for each event that "
			  "is given by instance, until it is interrupted.  The default spec is "
			  WATCH_DEFAULT_SPEC ".") || spec_options_finish(&spec, WATCH_DEFAULT_SPEC))
		return EXIT_USAGE;
	if (spec_has_filter(&spec)) {
		diag_error("watch cannot obey the spec's kernel or range filter: it sees no dispatches");
		diag_hint("use \"pmcctl run\", or empty the filter to watch everything");
		return EXIT_USAGE;
	}
	status = meters_open(&watch.meters, &choice, &spec, COVERAGE_EVERYONE, true);
	if (status)
		return status;

	watch.redraw = isatty(STDOUT_FILENO) && strcmp(getenv("TERM") ?: "dumb", "dumb");
	watch.views = xcalloc(watch.meters.n_passes, sizeof(*watch.views));
	return signals_catch() < 0 || watch_loop(&watch) ? EXIT_FAILURE : EXIT_SUCCESS;
}
