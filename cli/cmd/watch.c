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
#define WATCH_DEFAULT_MS	1000

#define CURSOR_HOME		"\033[H"
#define ERASE_LINE		"\033[K"
#define ERASE_BELOW		"\033[J"
#define ERASE_SCREEN		"\033[2J"
#define PLAIN			"\033[m"

enum { OPT_DURATION = 256 };

struct watch_options {
	struct spec *spec;
	struct choice choice;
	__u64 interval, duration, count;	/* the last two are 0 if not given */
};

/* The latest rates of one pass, on all devices. */
struct view {
	struct pool pool;
	struct record *records;
	size_t n;
};

struct watch {
	const struct watch_options *options;
	struct meters meters;
	struct view *views;
	bool redraw;		/* in place; otherwise frames follow each other */
	__u64 start, frames;
};

static const struct argp_option options[] = {
	{ "interval", 'I', "MS", 0, "Update every MS milliseconds; by default 1000", 0 },
	{ "count", 'n', "N", 0, "Stop after N updates", 0 },
	{ "duration", OPT_DURATION, "S", 0, "Stop after S seconds", 0 },
	{ }
};

static error_t watch_option(int key, char *arg, struct argp_state *state)
{
	struct watch_options *o = state->input;

	switch (key) {
	case ARGP_KEY_INIT:
		state->child_inputs[0] = o->spec;
		state->child_inputs[1] = &o->choice;
		return 0;
	case 'I':
		return options_interval(arg, &o->interval);
	case OPT_DURATION:
		return options_seconds("--duration", arg, 0.001, &o->duration);
	case 'n':
		if (!text_to_u64(arg, UINT_MAX, &o->count) || !o->count)
			return diag_usage("-n takes a number above 0, not \"%s\"", arg);
		return 0;
	case ARGP_KEY_ARG:
		return diag_usage("unexpected \"%s\": watch runs no command", arg);
	case ARGP_KEY_END:
		return spec_options_finish(o->spec, WATCH_DEFAULT_SPEC);
	default:
		return ARGP_ERR_UNKNOWN;
	}
}

static const struct argp_child children[] = {
	{ .argp = &spec_argp }, { .argp = &device_argp }, { }
};

static const struct argp watch_argp = {
	.options = options,
	.parser = watch_option,
	.doc = "Shows rates, and a heat map for each event that is given by instance, until it "
	       "is interrupted.  The default spec is "
	       WATCH_DEFAULT_SPEC ".",
	.children = children,
};

/*
 * FETCH_SIZE grows with the time counted and a hit rate does not.  Nothing in a formula
 * says which it is, so it is tried on made-up counts, and on twice those in twice the time.
 */
static bool metric_is_amount(const struct plan_value *value, unsigned int n_events)
{
	__u64 *counts = xcalloc(n_events + 1, sizeof(*counts));
	double firmware[FIRMWARE_NAMES];
	struct number result[2];

	for (unsigned int times = 1; times <= 2; times++) {
		for (unsigned int e = 0; e < n_events; e++)
			counts[e] = times * (1000003ULL + 101ULL * e * e);
		for (unsigned int f = 0; f < FIRMWARE_NAMES; f++)
			firmware[f] = (f < FIRMWARE_NAME_AMOUNTS ? times : 1) * (1009.0 + f);
		result[times - 1] = plan_evaluate(value, counts, times, firmware);
	}
	free(counts);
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

static void view_add(struct view *view, const struct meter *meter, bool several_passes)
{
	for (unsigned int v = 0; v < meter->pass->n_values; v++) {
		struct record record = record_of_value(meter->device, meter->pass, v,
						       &meter->reading);

		record_make_rate(&record, &view->pool, &meter->reading);
		if (!several_passes)
			record.pass = -1;
		*POOL_PUSH(&view->pool, view->records, view->n) = record;
	}
}

static int view_update(struct view *view, struct meters *meters)
{
	if (meters_read(meters))
		return -1;

	pool_free(&view->pool);
	*view = (struct view){ };
	for (unsigned int i = 0; i < meters->n; i++)
		if (meters->each[i].pass)
			view_add(view, &meters->each[i], meters->n_passes > 1);
	return 0;
}

/* With @only, that view alone. */
static char *watch_frame(const struct watch *watch, const struct view *only)
{
	struct table_style style = table_style(stdout);
	struct record *records = NULL;
	struct text_stream frame;
	struct pool pool = { };
	char title[128];
	size_t n = 0;

	for (const struct view *v = watch->views; v < watch->views + watch->meters.n_passes; v++)
		for (size_t i = 0; i < v->n && (!only || v == only); i++)
			*POOL_PUSH(&pool, records, n) = v->records[i];

	snprintf(title, sizeof(title), "Rates at %.1f s, every %g s%s",
		 (clock_now() - watch->start) / NSEC_PER_SEC,
		 watch->options->interval / NSEC_PER_SEC,
		 watch->meters.n_passes > 1 ? "; the passes take turns" : "");
	style.rates = true;
	text_begin(&frame);
	text_put_wrapped(frame.file, title, 0, 0, style.width);
	table_write(frame.file, &style, records, n);
	pool_free(&pool);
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
		char *more = xasprintf("(%u more lines: try --gpu, fewer events, or -n 1 | less)",
				       lines - shown);

		printf(ERASE_LINE PLAIN "%.*s\n", size.ws_col ?: INT_MAX, more);
		free(more);
	}
	fputs(ERASE_BELOW, stdout);
}

static int watch_draw(struct watch *watch, const struct view *updated)
{
	char *frame = watch_frame(watch, watch->redraw ? NULL : updated);

	if (watch->redraw)
		screen_draw(frame, !watch->frames);
	else
		printf("%s%s", watch->frames ? "\n" : "", frame);
	watch->frames++;
	free(frame);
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
	const struct watch_options *o = watch->options;
	struct meters *meters = &watch->meters;
	struct waiter waiter = meters_waiter(meters);
	__u64 end = WAIT_FOR_EVER, since = 0, tick = 0;

	while (tick < end && (!o->count || watch->frames < o->count)) {
		unsigned int pass = watch->frames % meters->n_passes;

		if (!watch->frames || meters->n_passes > 1) {
			if (watch_begin_pass(meters, pass))
				return -1;
			since = clock_now();
		}
		if (!watch->frames) {
			watch->start = since;
			end = o->duration ? since + o->duration : WAIT_FOR_EVER;
		}

		tick = MIN(clock_next(since, o->interval), end);
		if (!wait_until(tick, &waiter, NULL))
			return 0;
		if (view_update(&watch->views[pass], meters))
			return -1;
		/* main() reports a write error. */
		if (watch_draw(watch, &watch->views[pass]))
			return 0;
	}
	return 0;
}

static int watch_spec(struct watch *watch, struct spec *spec)
{
	struct meters *meters = &watch->meters;
	int status;

	if (spec_has_filter(spec)) {
		diag_error("watch cannot obey the spec's kernel or range filter: it sees no dispatches");
		diag_hint("use \"pmcctl run\", or empty the filter to watch everything");
		return EXIT_USAGE;
	}
	status = meters_open(meters, &watch->options->choice, spec, COVERAGE_EVERYONE, true);
	if (status)
		return status;

	watch->redraw = isatty(STDOUT_FILENO) && strcmp(getenv("TERM") ?: "dumb", "dumb");
	watch->views = xcalloc(meters->n_passes, sizeof(*watch->views));
	status = signals_catch() < 0 || watch_loop(watch) ? EXIT_FAILURE : EXIT_SUCCESS;

	for (unsigned int i = 0; i < meters->n_passes; i++)
		pool_free(&watch->views[i].pool);
	free(watch->views);
	return status;
}

int cmd_watch(int argc, char **argv)
{
	struct watch_options o = { .spec = spec_new(),
				   .interval = WATCH_DEFAULT_MS * NSEC_PER_MSEC };
	struct watch watch = { .options = &o };
	int status = options_parse(&watch_argp, argc, argv, &o) ?: watch_spec(&watch, o.spec);

	meters_close(&watch.meters);
	spec_free(o.spec);
	return status;
}
