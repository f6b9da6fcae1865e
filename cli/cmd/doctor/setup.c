// SPDX-License-Identifier: GPL-2.0
/* What has to be right before anything can be counted. */
#include <errno.h>
#include <glob.h>

#include "count/group.h"
#include "doctor.h"
#include "gpu/explain.h"
#include "lib/file.h"

#define SYS_MODULE	"/sys/module/"

static const struct plan_event any_event = {
	.config = AMDGPU_PMC_FIELD(BLOCK, AMDGPU_PMC_BLOCK_GRBM),
};

struct line {
	char text[128];
};

/* AMD's daemons that can program these counters, by their first 15 characters. */
static const struct {
	const char *comm, *name, *cure;
} rivals[] = {
	{ "amd-metrics-exp", "AMD's device metrics exporter", "keep its ProfilerMetrics off" },
	{ "rdcd", "AMD's data center tool", "do not watch its RDC_FI_PROF fields" },
};

/* Empty if there is no such file. */
static struct line first_line(const char *path)
{
	struct line line;

	file_read(line.text, sizeof(line.text), "%s", path);
	line.text[strcspn(line.text, "\n")] = '\0';
	return line;
}

static bool signatures_are_enforced(void)
{
	struct line lockdown = first_line("/sys/kernel/security/lockdown");
	struct line enforce = first_line(SYS_MODULE "module/parameters/sig_enforce");

	return *enforce.text == 'Y' || (*lockdown.text && !strstr(lockdown.text, "[none]"));
}

static bool check_module(struct doctor *d)
{
	int err = machine_read(&d->machine);
	struct line version = first_line(SYS_MODULE "amdgpu_pmc/version");

	if (err == -ENOENT) {
		report(d, NULL, VERDICT_FAIL, "module", "amdgpu_pmc is not loaded");
		report_cure(d, "modprobe amdgpu_pmc; if it is not found, install it for this kernel");
		if (signatures_are_enforced())
			report_cure(d, "this kernel wants signed modules: see Secure Boot in install.rst");
	} else if (err) {
		report(d, NULL, VERDICT_FAIL, "module", "amdgpu_pmc does not answer: %s",
		       netlink_error(d->machine.netlink, err));
		report_cure(d, "let pmcctl use generic netlink, which a sandbox may forbid");
	} else if (!d->machine.n_gpus) {
		report(d, NULL, VERDICT_FAIL, "module", "amdgpu_pmc found no AMD GPU");
		report_cure(d, "see what \"lspci -d 1002:\" shows");
	} else if (strcmp(version.text, PMCCTL_VERSION)) {
		report(d, NULL, VERDICT_WARN, "module", "amdgpu_pmc is version \"%s\"", version.text);
		report_cure(d, "install the module and pmcctl together, and load the module again");
	} else {
		report(d, NULL, VERDICT_OK, "module", "amdgpu_pmc %s is loaded", version.text);
	}
	return !err && d->machine.n_gpus;
}

/* The module words a refusal as "finding; cure". */
static void report_refusal(struct doctor *d, const struct doctor_gpu *g)
{
	const char *why = explain_uncountable(g->gpu), *cure = strstr(why, "; ");
	bool unsupported = strstr(why, "unsupported GPU");
	bool curable = cure || g->gpu->state == AMDGPU_PMC_STATE_UNBOUND;

	report(d, g, unsupported ? VERDICT_WARN : curable ? VERDICT_FAIL : VERDICT_BUG,
	       strstr(why, "virtual function") ? "vf" : "driver", "%.*s",
	       (int)(cure ? (size_t)(cure - why) : strlen(why)), why);

	if (cure)
		report_cure(d, "%s", cure + 2);
	else if (unsupported)
		report_cure(d, "use rocprofv3 on this GPU");
	else if (curable)
		report_cure(d, access(SYS_MODULE "amdgpu", F_OK) ? "modprobe amdgpu" :
			    "see dmesg and \"lspci -k\"; gfx6 needs amdgpu.si_support=1");
}

static bool check_driver(struct doctor *d, const struct doctor_gpu *g)
{
	char *path __free = xasprintf("/sys/bus/pci/devices/%s/device", g->gpu->address);
	struct line version = first_line(SYS_MODULE "amdgpu/version");

	report(d, g, VERDICT_INFO, "device", "%s, id %s", g->gpu->address, first_line(path).text);
	if (!gpu_is_countable(g->gpu)) {
		report_refusal(d, g);
		return false;
	}

	report(d, g, VERDICT_OK, "driver", "attached to amdgpu %s: %s, XCCs %u, CUs %u, partitions %u",
	       *version.text ? version.text : "of this kernel", g->gpu->arch, g->target->xccs,
	       g->target->cus, gpu_partitions(g->gpu));
	return true;
}

static bool check_permission(struct doctor *d, const struct doctor_gpu *g)
{
	int level = explain_paranoid_level();
	struct group *group;
	int err;

	err = group_open(&group, g->gpu, &any_event, 1, AMDGPU_PMC_CLASS_BACKGROUND);
	group_close(group);

	/* Only a caller with permission gets as far as the self-test, whose check comes later. */
	if (!err || err == -EREMOTEIO) {
		report(d, NULL, VERDICT_OK, "permission", "may count; perf_event_paranoid is %d", level);
		return true;
	}

	report(d, NULL, VERDICT_FAIL, "permission", "may not count (%s); perf_event_paranoid is %d",
	       strerror(-err), level);
	if (level <= 0)
		report_cure(d, "let the seccomp profile or security module allow perf_event_open");
	else
		report_cure(d, "run as root, set kernel.perf_event_paranoid=0, or grant %s",
			    level > 2 ? "CAP_PERFMON (CAP_SYS_ADMIN on Debian and Ubuntu)" :
					"CAP_PERFMON");
	return false;
}

static void check_rivals(struct doctor *d)
{
	glob_t comms __cleanup(globfree) = { };

	if (!access(SYS_MODULE "amdgpu_pmu", F_OK)) {
		report(d, NULL, VERDICT_WARN, "profilers", "AMD's perf module is loaded");
		report_cure(d, "rmmod amdgpu_pmu, or do not use its events at the same time");
	}

	glob("/proc/[0-9]*/comm", GLOB_NOSORT, NULL, &comms);
	for (size_t i = 0; i < ARRAY_SIZE(rivals); i++) {
		if (!FIND(path, comms.gl_pathv, comms.gl_pathc,
			  !strcmp(first_line(*path).text, rivals[i].comm)))
			continue;
		report(d, NULL, VERDICT_WARN, "profilers", "%s is running", rivals[i].name);
		report_cure(d, "%s", rivals[i].cure);
	}
}

static bool has_pinned_claims(struct doctor *d, const struct doctor_gpu *g)
{
	struct claim *claims __free = NULL;
	unsigned int n;

	netlink_get_claims(d->machine.netlink, g->gpu->number, &claims, &n);
	return FIND(claim, claims, n, claim->class == AMDGPU_PMC_CLASS_PINNED);
}

/* The module sees another profiler only when it goes to count. */
static __u32 try_counting(struct doctor *d, struct doctor_gpu *g)
{
	struct group *group;
	__u32 gaps = 0;

	if (!group_open(&group, g->gpu, &any_event, 1, AMDGPU_PMC_CLASS_BACKGROUND) &&
	    !group_sample(group, d->machine.netlink))
		gaps = group->reading.marks.gaps;
	group_close(group);
	return gaps;
}

static bool check_profilers(struct doctor *d, struct doctor_gpu *g)
{
	if (g->gpu->n_holders) {
		report(d, g, VERDICT_FAIL, "profilers", "counting is paused");
		report_cure(d, "\"pmcctl status\" shows who by; wait for them, or \"pmcctl resume\"");
	} else if (has_pinned_claims(d, g)) {
		report(d, g, VERDICT_FAIL, "profilers", "another client holds counters");
		report_cure(d, "\"pmcctl status\" shows which; wait for it to end");
	} else if (try_counting(d, g) & AMDGPU_PMC_GAP_FOREIGN) {
		report(d, g, VERDICT_FAIL, "profilers", "another profiler has the counters");
		report_cure(d, "wait for it to end; if it has, \"pmcctl resume --force\"");
	} else {
		report(d, g, VERDICT_OK, "profilers", "the counters are free");
		return true;
	}
	return false;
}

/* The module has no way to give a Radeon work, so a clock that stood still proves nothing. */
static bool may_be_idle(const struct doctor_gpu *g, unsigned int features)
{
	return g->target->catalog->arch->clock.reg && (features & AMDGPU_PMC_FEATURE_PROBED) &&
	       !(features & AMDGPU_PMC_FEATURE_COUNTS);
}

/* check_profilers() has made the module run it.  Returns whether the GPU can count at all. */
static bool check_self_test(struct doctor *d, struct doctor_gpu *g)
{
	char *findings __free = NULL;
	struct gpu now;

	if (netlink_get_gpu(d->machine.netlink, g->gpu->number, &now))
		return true;

	findings = explain_self_test(&now);
	if (may_be_idle(g, now.features)) {
		report(d, g, VERDICT_WARN, "self-test", "%s", findings);
		report_cure(d, "run doctor again while the GPU is busy, or at that power level");
	} else {
		report(d, g, *now.self_test ? VERDICT_BUG : VERDICT_OK, "self-test", "%s",
		       findings);
	}
	if ((now.features & AMDGPU_PMC_FEATURE_COUNTS) &&
	    (now.features & AMDGPU_PMC_FEATURE_CLOCK_STOPS)) {
		report(d, g, VERDICT_WARN, "idle", "the clocks stop while the GPU is idle");
		report_cure(d, "divide by seconds, not by GRBM_COUNT: GPUBusy reads too high");
	}
	return !*now.self_test || (now.features & AMDGPU_PMC_FEATURE_PROBED);
}

int doctor_setup(struct doctor *d, const struct choice *choice)
{
	int status;

	if (!check_module(d))
		return 0;
	status = gpus_choose(&d->machine, choice);
	if (status)
		return status;

	for_each_chosen(gpu, &d->machine)
		*PUSH(d->gpus, d->n_gpus) = (struct doctor_gpu){ .gpu = gpu,
								 .target = &gpu->target };
	REMOVE_IF(g, d->gpus, d->n_gpus, !check_driver(d, g));
	if (!d->n_gpus && !d->failures)
		report(d, NULL, VERDICT_FAIL, "driver", "no GPU can be counted");
	if (d->n_gpus && !check_permission(d, d->gpus))
		d->n_gpus = 0;
	check_rivals(d);

	for_each(g, d->gpus, d->n_gpus)
		netlink_get_stats(d->machine.netlink, g->gpu->number, g->stats);
	REMOVE_IF(g, d->gpus, d->n_gpus, !check_profilers(d, g) || !check_self_test(d, g));
	return 0;
}
