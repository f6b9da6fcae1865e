// SPDX-License-Identifier: GPL-2.0
/* What the module has learnt about the device by itself, while the checks kept it counting. */
#include "doctor.h"

static void report_features(struct doctor *d, const struct doctor_gpu *g, unsigned int features)
{
	if (!(features & AMDGPU_PMC_FEATURE_PROBED))
		return;

	if (!(features & AMDGPU_PMC_FEATURE_READBACK)) {
		report(d, g, VERDICT_WARN, "readback",
		       "selects do not read back, so another profiler may go unseen");
		report_cure(d, "\"pmcctl pause\" before anyone runs rocprof");
		return;
	}
	report(d, g, VERDICT_OK, "readback", "selects read back as written");
	report(d, g, VERDICT_INFO, "steering", "reads %s the index while writes broadcast",
	       features & AMDGPU_PMC_FEATURE_BROADCAST_READ ? "obey" : "ignore");

	if (features & AMDGPU_PMC_FEATURE_SHARED_INDEX) {
		report(d, g, VERDICT_WARN, "index", "something else moves GRBM_GFX_INDEX");
		report_cure(d, "the module now checks each read; our steering may disturb that "
			       "other user, so file a bug");
	} else {
		report(d, g, VERDICT_OK, "index", "nothing else was seen to move GRBM_GFX_INDEX");
	}
}

/* @stats are differences over this run. */
static void report_stats(struct doctor *d, const struct doctor_gpu *g, const __u64 *stats)
{
	__u64 accesses = stats[AMDGPU_PMC_STAT_READS] + stats[AMDGPU_PMC_STAT_WRITES];

	if (stats[AMDGPU_PMC_STAT_FAULTS]) {
		report(d, g, VERDICT_FAIL, "reads", "%llu reads gave impossible values",
		       stats[AMDGPU_PMC_STAT_FAULTS]);
		report_cure(d, "the time around them is marked as not counted; file a bug");
	} else {
		report(d, g, VERDICT_OK, "reads", "no read gave an impossible value");
	}

	/* On the queue's path, the time is spent waiting for batches. */
	if (stats[AMDGPU_PMC_STAT_BATCHES] > accesses)
		report(d, g, VERDICT_INFO, "access", "%.2f us for each of %llu batches",
		       stats[AMDGPU_PMC_STAT_BURST_TIME] / 1e3 / stats[AMDGPU_PMC_STAT_BATCHES],
		       stats[AMDGPU_PMC_STAT_BATCHES]);
	else if (accesses)
		report(d, g, VERDICT_INFO, "access", "%.2f us each, over %llu reads and %llu writes",
		       stats[AMDGPU_PMC_STAT_BURST_TIME] / 1e3 / accesses,
		       stats[AMDGPU_PMC_STAT_READS], stats[AMDGPU_PMC_STAT_WRITES]);
	if (g->skew && g->target->xccs > 1)
		report(d, g, VERDICT_INFO, "skew", "XCCs latch within %.1f us, at best", g->skew / 1e3);
}

void doctor_findings(struct doctor *d)
{
	for_each(g, d->gpus, d->n_gpus) {
		__u64 stats[__AMDGPU_PMC_STAT_COUNT];
		struct gpu now;
		int err;

		err = netlink_get_gpu(d->machine.netlink, g->gpu->number, &now) ?:
		      netlink_get_stats(d->machine.netlink, g->gpu->number, stats);
		if (err) {
			report(d, g, VERDICT_SKIP, "reads", "%s",
			       netlink_error(d->machine.netlink, err));
			continue;
		}

		for (size_t i = 0; i < ARRAY_SIZE(stats); i++)
			stats[i] -= g->stats[i];
		report_features(d, g, now.features);
		report_stats(d, g, stats);
	}
}
