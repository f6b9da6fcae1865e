// SPDX-License-Identifier: GPL-2.0
/* perf's own permission check, made early: event_init runs before perf makes it. */
#include <linux/perf_event.h>

#include "permission.h"
#include "pmu.h"

/* perf makes the check, security modules included, for any event that we create. */
static int try_event(struct perf_event_attr *attr)
{
	struct perf_event *trial;

	trial = perf_event_create_kernel_counter(attr, pmc_pmu_cpu(), NULL, NULL, NULL);
	if (IS_ERR(trial))
		return PTR_ERR(trial);
	perf_event_release_kernel(trial);
	return 0;
}

/**
 * pmc_permission() - may the caller open a CPU-wide event?
 * @held: the leader's context in a sibling's event_init, which perf has locked; else NULL
 *
 * May drop and retake the mutex of @held.
 *
 * Return: 0 or an error for perf_event_open().
 */
int pmc_permission(struct perf_event_context *held)
{
	/* Not the dummy event, which takes pmus_lock: that inverts with our caller's SRCU. */
	struct perf_event_attr attr = {
		.type = PERF_TYPE_SOFTWARE,
		.size = sizeof(attr),
		.config = PERF_COUNT_SW_CPU_CLOCK,
		.disabled = 1,
	};
	int err;

	err = pmc_compat_allow_cpu(&attr);
	if (err <= 0)
		return err;
	if (!held)
		return try_event(&attr);

	/*
	 * The trial may need this very mutex.  perf_try_init_event() takes it, with
	 * a reference, only so that a driver can walk the sibling list, which we do
	 * not.  It unlocks on our return, and checks the leader again afterwards.
	 */
	mutex_unlock(&held->mutex);
	err = try_event(&attr);
	mutex_lock_nested(&held->mutex, SINGLE_DEPTH_NESTING);
	return err;
}
