// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <string.h>

#include "explain.h"
#include "lib/child.h"
#include "lib/file.h"
#include "lib/map.h"
#include "lib/text.h"
#include "plan/names.h"

/* From this level on, Debian's and Ubuntu's kernels may demand CAP_SYS_ADMIN. */
#define PARANOID_PATCHED	3

static const char * const state_names[] = {
	[AMDGPU_PMC_STATE_UNBOUND] = "unbound",
	[AMDGPU_PMC_STATE_REFUSED] = "refused",
	[AMDGPU_PMC_STATE_IDLE] = "idle",
	[AMDGPU_PMC_STATE_COUNTING] = "counting",
	[AMDGPU_PMC_STATE_PAUSED] = "paused",
	[AMDGPU_PMC_STATE_FOREIGN] = "in use by another profiler",
	[AMDGPU_PMC_STATE_RESET] = "being reset",
	[AMDGPU_PMC_STATE_SUSPENDED] = "suspended",
	[AMDGPU_PMC_STATE_FAULT] = "not answering",
	[AMDGPU_PMC_STATE_LIMITED] = "under its Peak TOPS Limiter",
};

const char *explain_uncountable(const struct gpu *gpu)
{
	if (gpu->state == AMDGPU_PMC_STATE_UNBOUND)
		return "amdgpu is not bound to it";
	if (gpu->state == AMDGPU_PMC_STATE_REFUSED)
		return gpu->reason;
	return "pmcctl does not know its architecture; install the version that came with the module";
}

char *explain_state(const struct gpu *gpu)
{
	char *text = gpu->state < ARRAY_SIZE(state_names) ? xstrdup(state_names[gpu->state]) :
							    xasprintf("in state %u", gpu->state);

	if (gpu->n_holders && gpu->state != AMDGPU_PMC_STATE_PAUSED)
		text_add(&text, ", and paused");
	for (unsigned int i = 0; i < gpu->n_holders; i++)
		text_add(&text, "%s%s", i ? ", " : " by ", gpu->holders[i]);
	return text;
}

char *explain_self_test(const struct gpu *gpu)
{
	unsigned int found = gpu->features;
	char *text = NULL;

	if (!(found & AMDGPU_PMC_FEATURE_PROBED))
		return xstrdup(*gpu->self_test ? gpu->self_test : "runs when the GPU first counts");

	text_add(&text, "counters are reached %s",
		 found & AMDGPU_PMC_FEATURE_QUEUE ? "through amdgpu's queue" : "from the CPU");
	if (!(found & AMDGPU_PMC_FEATURE_COUNTS))
		text_add(&text, "; no clock ran, so each count has to prove itself");
	else if (found & AMDGPU_PMC_FEATURE_CLOCK_STOPS)
		text_add(&text, "; clocks stop while the GPU is idle");
	if (gpu->latch_time)
		text_add(&text, "; a latch takes up to %u us", gpu->latch_time / 1000);
	else
		text_add(&text, "; a latch shows at once");
	text_add(&text, "; CUs are numbered %s; selects %s while counting",
		 found & AMDGPU_PMC_FEATURE_PACKED_CUS ? "without holes" : "by position",
		 found & AMDGPU_PMC_FEATURE_LIVE_SELECT ? "may change" : "cannot change");
	if (*gpu->self_test)
		text_add(&text, "; it %s", gpu->self_test);
	return text;
}

char *explain_claim(const struct gpu *gpu, const struct claim *claim)
{
	const struct pmc_block_desc *block = target_block_desc(&gpu->target, claim->block);
	const struct pmc_event_desc *event = block ? name_event_desc(block, claim->selector) : NULL;
	const char *suffix = claim->accum ? "_ACCUM" : "";

	if (event)
		return xasprintf("%s%s", event->name, suffix);
	return xasprintf("%s:%u%s", text_upper(block ? block->name : "?").text, claim->selector, suffix);
}

char *explain_claimant(const struct claim *claim)
{
	if (claim->pid)
		return xasprintf("%s (pid %d)", claim->comm, claim->pid);
	return xasprintf("%s (in another pid namespace)", claim->comm);
}

void explain_holders(struct netlink *netlink, const struct gpu *gpu)
{
	struct map said __cleanup(map_free) = { };
	struct claim *claims __free = NULL;
	unsigned int n;

	netlink_get_claims(netlink, gpu->number, &claims, &n);
	for_each(first, claims, n) {
		char *who __free = explain_claimant(first), *names __free = NULL;

		if (first->class != AMDGPU_PMC_CLASS_PINNED || !map_add(&said, "%s", who))
			continue;
		for_each(claim, claims, n) {
			char *name __free = explain_claim(gpu, claim);

			if (claim->class == first->class && claim->pid == first->pid &&
			    !strcmp(claim->comm, first->comm))
				text_add(&names, " %s", name);
		}
		diag_hint("%s holds%s", who, names);
	}
}

int explain_paranoid_level(void)
{
	char text[16];

	file_read(text, sizeof(text), "/proc/sys/kernel/perf_event_paranoid");
	return atoi(text);
}

static int explain_permission(void)
{
	int paranoid = explain_paranoid_level();

	if (paranoid <= 0) {
		diag_error("not permitted to open perf events, though perf_event_paranoid allows it");
		return diag_hint("a container's seccomp profile or a security module may forbid it");
	}
	diag_error("not permitted to count: kernel.perf_event_paranoid is %d", paranoid);
	diag_hint("run as root, or set \"sysctl kernel.perf_event_paranoid=0\",");
	return diag_hint("or give pmcctl %s: see PERMISSIONS in pmcctl(1)",
			 paranoid < PARANOID_PATCHED ? "CAP_PERFMON" :
			 "CAP_PERFMON, or CAP_SYS_ADMIN on Debian and Ubuntu");
}

static int explain_failed_test(struct netlink *netlink, const struct gpu *gpu)
{
	struct gpu now;

	if (netlink_get_gpu(netlink, gpu->number, &now) || !*now.self_test)
		diag_error("GPU %u failed its self-test; the kernel's log says how", gpu->number);
	else
		diag_error("GPU %u %s", gpu->number, now.self_test);
	return diag_hint("its counts would be wrong; please file a bug with the report of "
			 "\"pmcctl doctor\"");
}

int explain_open(struct netlink *netlink, const struct gpu *gpu, int err, unsigned int n_events)
{
	switch (-err) {
	case EBUSY:
		diag_error("GPU %u has too few free counters for this pass", gpu->number);
		explain_holders(netlink, gpu);
		return diag_hint("wait for them with a longer --wait, or count fewer events of "
				 "their blocks");
	case EACCES:
	case EPERM:
		return explain_permission();
	case EMFILE:
		diag_error("this pass needs over %u file descriptors, and the hard limit is %lu",
			   n_events, child_raise_file_limit());
		return diag_hint("raise \"ulimit -Hn\", or count fewer instances or GPUs");
	case ENOSPC:
		diag_error("GPU %u would have more than %d events open", gpu->number,
			   AMDGPU_PMC_MAX_EVENTS);
		return diag_hint("count fewer instances; \"pmcctl status\" shows the other clients");
	case EREMOTEIO:
		return explain_failed_test(netlink, gpu);
	case ENODEV:
		return diag_error("cannot count GPU %u (%s): amdgpu is no longer bound to it",
				  gpu->number, gpu->address);
	default:
		diag_error("cannot open events on GPU %u: %s", gpu->number, strerror(-err));
		return diag_hint("pmcctl and the module may be of different versions");
	}
}
