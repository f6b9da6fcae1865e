/* SPDX-License-Identifier: GPL-2.0 */
/* pmcctl doctor: the stages, and what they share. */
#ifndef PMCCTL_DOCTOR_H
#define PMCCTL_DOCTOR_H

#include "gpu/device.h"
#include "lib/text.h"

/* The totals that are compared with rocprofv3's. */
enum { COMPARED_WAVES, COMPARED_VALU, COMPARED_REQUESTS, COMPARED_COUNT };
extern const struct compared {
	const char *ours, *theirs;
} compared_names[COMPARED_COUNT];

/* A GPU that passed the set-up checks. */
struct doctor_gpu {
	const struct gpu *gpu;
	const struct target *target;
	__u64 stats[__AMDGPU_PMC_STAT_COUNT];	/* when we began */
	__u64 skew;		/* the least, in ns, between the latches of one sample */
};

struct doctor {
	FILE *out;
	char **command;		/* or NULL */
	__u64 soak;		/* seconds for the width check; 0 chooses */
	struct machine machine;
	struct doctor_gpu *gpus;
	unsigned int n_gpus;

	unsigned int failures, warnings, skips;
	int command_status;	/* once the command has failed, it is not run again */
	bool compared_known;
	__u64 compared[COMPARED_COUNT];	/* over all GPUs */
};

enum verdict {
	VERDICT_OK,
	VERDICT_INFO,		/* an answer, where either is fine */
	VERDICT_SKIP,
	VERDICT_WARN,
	VERDICT_FAIL,
	VERDICT_BUG,		/* a failure that only a change to the module can mend */
};

/*
 * The report goes to strangers.  Put in it no name of a host, user, process or
 * holder, and no path or argument of the user's.  @gpu may be NULL.
 */
void report(struct doctor *d, const struct doctor_gpu *gpu, enum verdict verdict,
	    const char *check, const char *fmt, ...) __printf(5, 6);
void report_cure(struct doctor *d, const char *fmt, ...) __printf(2, 3);

/*
 * Runs the command behind the words of @prefix, which ends in NULL.  False if that
 * failed, now or before.  Its output goes to standard error.
 */
bool doctor_run(struct doctor *d, const char * const *prefix);
/* Returns early when a signal asks pmcctl to stop. */
void doctor_wait(unsigned int ms);

/* Fills in the GPUs.  Returns an exit status, which is 0 whatever the checks found. */
int doctor_setup(struct doctor *d, const struct choice *choice);
/* What the module has found out meanwhile. */
void doctor_findings(struct doctor *d);

/* The stages, in their order. */
void doctor_clocks(struct doctor *d);
void doctor_width(struct doctor *d);
void doctor_work(struct doctor *d);
void doctor_hbm(struct doctor *d);
void doctor_packets(struct doctor *d);
void doctor_compare(struct doctor *d);

#endif /* PMCCTL_DOCTOR_H */
