// SPDX-License-Identifier: GPL-2.0
#include "cycles.h"
#include "lib/clock.h"

/* A busy GPU is faster than this, so a slower clock stood still for part of the time. */
#define SLOWEST_HZ	400e6
/* No supported GPU is faster. */
#define FASTEST_HZ	3.5e9
/*
 * The moment of a sample is known only roughly, which matters in a short window.  So
 * earlier windows count too, for up to this long; a long kernel outweighs them.
 */
#define MEMORY_SECONDS	0.1

/* The rate that the pass's counts show, or 0.  An event that may pause is second best. */
static double measure_hz(const struct plan_pass *pass, const struct reading *reading, double window)
{
	double active = 0;

	for (unsigned int i = 0; i < pass->n_events; i++) {
		double hz = (double)reading->counts[i] / MAX(pass->events[i].reads, 1) / window;

		if (hz < SLOWEST_HZ)
			continue;
		if (pass->events[i].flags & PLAN_CLOCK)
			return hz;
		if (pass->events[i].flags & PLAN_ACTIVE)
			active = MAX(active, hz);
	}
	return active;
}

static double smooth(struct cycles *past, double hz, double window)
{
	double weight = past->seconds > MEMORY_SECONDS ? MEMORY_SECONDS / past->seconds : 1;

	past->cycles = past->cycles * weight + hz * window;
	past->seconds = past->seconds * weight + window;
	return past->cycles / past->seconds;
}

void cycles_fit(struct cycles *past, const struct plan_pass *pass, double top_hz,
		struct reading *reading)
{
	double window = reading->covered / NSEC_PER_SEC, hz;

	if (!(pass->flags & PLAN_TIMED) || !reading_has_counts(reading) || !window)
		return;

	/* Counts that paused between dispatches are nearly right, and only need a bound. */
	hz = measure_hz(pass, reading, window);
	hz = hz ? smooth(past, hz, window) : top_hz ?: FASTEST_HZ;

	for (unsigned int i = 0; i < pass->n_events; i++) {
		const struct plan_event *event = &pass->events[i];
		__u64 most = (__u64)(reading->seconds * hz + 0.5) * event->reads;
		__u64 *count = &reading->counts[i];

		/* More cycles than the dispatch had show that an event went on during the waits. */
		if (event->flags & PLAN_TIMER || (event->flags & PLAN_WAITS && *count > most))
			*count = *count * MIN(reading->seconds / window, 1) + 0.5;
		else if (event->flags & PLAN_TIMED)
			*count = MIN(*count, most);
	}
	reading->marks.flags |= MARK_ESTIMATE;
}
