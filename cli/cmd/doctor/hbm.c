// SPDX-License-Identifier: GPL-2.0
/*
 * Two witnesses of the same traffic: the bytes that the L2 counts, and firmware's HBM
 * activity multiplied by the peak bandwidth.  No source confirms that 100% activity means
 * that peak, so this is also the check on every figure that is called an HBM estimate.
 */
#include "gpu/firmware.h"
#include "plan/names.h"
#include "trial.h"

#define HBM_WAIT_MS	1000
/* Firmware's table lags the work by some milliseconds. */
#define HBM_SETTLE_MS	200
/* Firmware's smallest step is 1% of a millisecond at the peak, which is up to 80 MB. */
#define HBM_LEAST_BYTES	1e9

/* The best that fits four slots, by the first name that a GPU has.  All are in KiB. */
static const char * const traffic[][2] = {
	{ "FETCH_SIZE_DRAM", "FETCH_SIZE_DRAM WRITE_SIZE_DRAM" },
	{ "FETCH_SIZE_BOUND", "FETCH_SIZE_BOUND WRITE_SIZE" },
	{ "FETCH_SIZE", "FETCH_SIZE WRITE_SIZE" },
};

static void open_traffic(struct trial *t)
{
	size_t i = 0;

	while (i < ARRAY_SIZE(traffic) - 1 &&
	       !name_find(t->gpu->target, NULL, traffic[i][0], &(struct name){ }))
		i++;
	trial_open(t, traffic[i][1]);
}

static void check_hbm(struct doctor *d, const struct trial *t, const struct firmware *firmware)
{
	double l2 = 0, hbm = firmware->values[FIRMWARE_HBM_BYTES][0];

	if (!firmware_has(firmware, FIRMWARE_HBM_BYTES, 0)) {
		report(d, t->gpu, VERDICT_SKIP, "hbm", "firmware gives no total of HBM activity");
		return;
	}
	if (!trial_usable(d, t, "hbm"))
		return;
	for (unsigned int i = 0; i < t->pass.n_values; i++)
		l2 += 1024 * reading_evaluate(&t->reading, &t->pass.values[i]).number.real;

	if (firmware->state != FIRMWARE_OK || firmware->uncovered)
		report(d, t->gpu, VERDICT_SKIP, "hbm", "firmware's figures were interrupted");
	else if (l2 < HBM_LEAST_BYTES)
		report(d, t->gpu, VERDICT_SKIP, "hbm",
		       "the L2 moved less than 1 GB: give doctor a command that streams memory");
	else if (hbm >= l2 / 1.25 && hbm <= l2 * 1.25)
		report(d, t->gpu, VERDICT_OK, "hbm",
		       "the L2 moved %.1f GB, and the HBM about %.1f GB", l2 / 1e9, hbm / 1e9);
	else
		report(d, t->gpu, VERDICT_INFO, "hbm",
		       "the L2 moved %.1f GB, but the HBM about %.1f GB: either %s, or the HBM estimate has the wrong scale",
		       l2 / 1e9, hbm / 1e9, hbm < l2 ? "the data was cached or on another device" :
						       "copy engines or other devices moved the rest");
}

void doctor_hbm(struct doctor *d)
{
	struct firmware *firmware __free = xcalloc(d->n_gpus, sizeof(*firmware));
	struct trial *trials __cleanup(trials_free) = trials_new(d, NULL);
	bool any = false;

	for (unsigned int i = 0; i < d->n_gpus; i++) {
		struct firmware *f = &firmware[i];

		firmware_init(f, d->gpus[i].gpu->address);
		firmware_update(f, true);
		if (f->state != FIRMWARE_ASLEEP && !firmware_has(f, FIRMWARE_HBM_BYTES, 0))
			continue;

		/* Open events wake a GPU that is asleep. */
		open_traffic(&trials[i]);
		firmware_update(f, true);
		any |= firmware_has(f, FIRMWARE_HBM_BYTES, 0);
	}
	if (any) {
		trials_run(d, trials, TRIAL_COMMAND, HBM_WAIT_MS);
		doctor_wait(HBM_SETTLE_MS);
	}
	for (unsigned int i = 0; i < d->n_gpus; i++) {
		firmware_update(&firmware[i], true);
		check_hbm(d, &trials[i], &firmware[i]);
	}
}
