// SPDX-License-Identifier: GPL-2.0
/* pmcctl status: the GPUs, what ROCm calls them, and who holds their counters. */
#include <errno.h>
#include <string.h>

#include "commands.h"
#include "gpu/explain.h"
#include "lib/text.h"
#include "options.h"
#include "output/table.h"

#define STATUS_INDENT	13

static const char * const class_names[] = {
	[AMDGPU_PMC_CLASS_PINNED] = "pinned",
	[AMDGPU_PMC_CLASS_ORDINARY] = "ordinary",
	[AMDGPU_PMC_CLASS_BACKGROUND] = "background",
};

static const char * const stat_names[__AMDGPU_PMC_STAT_COUNT] = {
	[AMDGPU_PMC_STAT_READS] = "register reads",
	[AMDGPU_PMC_STAT_WRITES] = "register writes",
	[AMDGPU_PMC_STAT_BATCHES] = "batches sent to amdgpu's queue",
	[AMDGPU_PMC_STAT_BURSTS] = "holds of amdgpu's locks",
	[AMDGPU_PMC_STAT_BURST_TIME] = "ns in those holds",
	[AMDGPU_PMC_STAT_BURST_MAX] = "most accesses in one hold, in process context",
	[AMDGPU_PMC_STAT_DIRECT_MAX] = "most accesses in one hold, in perf's callbacks",
	[AMDGPU_PMC_STAT_LOCK_REFUSALS] = "callbacks that did not get the locks",
	[AMDGPU_PMC_STAT_HANDOVERS] = "times that amdgpu waited for a lock",
	[AMDGPU_PMC_STAT_SAMPLES] = "sample requests",
	[AMDGPU_PMC_STAT_PROGRAMS] = "times that the selects were written",
	[AMDGPU_PMC_STAT_BLIND_TIME] = "ns that this cost other groups",
	[AMDGPU_PMC_STAT_WAKEUPS] = "runs of the worker",
	[AMDGPU_PMC_STAT_FAULTS] = "impossible values",
	[AMDGPU_PMC_STAT_FOREIGN] = "times that another profiler was found",
	[AMDGPU_PMC_STAT_PREEMPTIONS] = "preemptions of KFD's queues",
};

/* Only the first line of a field has its label. */
static void put_label(const char **label)
{
	printf("  %-*s", STATUS_INDENT - 2, *label);
	*label = "";
}

static void put_field(const char *label, const char *text)
{
	put_label(&label);
	text_put_wrapped(stdout, text, STATUS_INDENT, STATUS_INDENT, table_style(stdout).width);
}

static void put_shape(const struct target *target)
{
	char *constants __free = NULL, *blocks __free = NULL;
	struct target_constant constant;

	for (unsigned int i = 0; target_constant(target, i, &constant); i++)
		if (constant.value)
			text_add(&constants, "%s=%llu ", constant.name, constant.value);
	put_field("constants", constants);

	for_each_block(block, target)
		if (target->blocks[block->id].slots)
			text_add(&blocks, "%s:%ux%u ", text_upper(block->name).text,
				 target_present(target, block->id, -1),
				 target->blocks[block->id].slots);
	text_add(&blocks, "(instances x slots)");
	put_field("blocks", blocks);
}

static void put_rocm_device(const struct machine *machine, const struct rocm_device *device)
{
	if (!device) {
		puts("not a ROCm device here");
		return;
	}

	if (device->number >= 0)
		printf("device %d", device->number);
	else
		fputs(device->index >= 0 ? "hidden" : "no access to its render node", stdout);
	if (*machine->filter && device->index >= 0) {
		printf(" (%d without ", device->index);
		text_put_printable(stdout, machine->filter);
		putchar(')');
	}
	printf(", KFD node %u", device->node);
	if (device->uuid)
		printf(", GPU-%016llx", device->uuid);
	putchar('\n');
}

static void put_rocm(const struct machine *machine, const struct gpu *gpu)
{
	unsigned int n = gpu_partitions(gpu), xccs = gpu->partition_xccs;
	const char *label = "ROCm";

	for (unsigned int p = 0; p < n; p++) {
		put_label(&label);
		if (n > 1 && xccs > 1)
			printf("partition %u, XCCs %u-%u: ", p, p * xccs, (p + 1) * xccs - 1);
		else if (n > 1)
			printf("partition %u, XCC %u: ", p, p);
		put_rocm_device(machine, machine_find_rocm(machine, gpu, p));
	}
}

/* By block and slot, with those that wait last. */
static int claim_compare(const void *first, const void *second)
{
	const struct claim *a = first, *b = second;

	return ORDER(a->block, b->block) ?: ORDER((unsigned int)a->slot, (unsigned int)b->slot) ?:
	       ORDER(a->selector, b->selector) ?: ORDER(a->pid, b->pid);
}

static void put_claim(const struct gpu *gpu, const struct claim *claim)
{
	char *event __free = explain_claim(gpu, claim), *who __free = explain_claimant(claim);
	const struct pmc_block_desc *block = target_block_desc(&gpu->target, claim->block);
	char slot[32] = "waiting";

	if (claim->slot >= 0)
		snprintf(slot, sizeof(slot), "%s %d", text_upper(block ? block->name : "?").text,
			 claim->slot);
	printf("%-7s  %-24s  ", slot, event);
	text_put_printable(stdout, who);
	printf(", %s\n", claim->class < ARRAY_SIZE(class_names) ? class_names[claim->class] : "?");
}

static void put_slots(struct netlink *netlink, const struct gpu *gpu)
{
	struct claim *claims __free = NULL;
	const char *label = "slots";
	unsigned int n;
	int err = netlink_get_claims(netlink, gpu->number, &claims, &n);

	if (!n) {
		put_field(label, err == -EACCES ? "shown only to those who may count" :
				 err ? netlink_error(netlink, err) : "all free");
		return;
	}

	qsort(claims, n, sizeof(*claims), claim_compare);
	for_each(claim, claims, n) {
		put_label(&label);
		put_claim(gpu, claim);
	}
	if (n >= AMDGPU_PMC_MAX_CLAIMS)
		put_field(label, "and perhaps more");
}

static int put_stats(struct netlink *netlink, const struct gpu *gpu)
{
	__u64 stats[__AMDGPU_PMC_STAT_COUNT];
	int err = netlink_get_stats(netlink, gpu->number, stats);
	const char *label = "stats";

	if (err)
		return diag_error("cannot get the statistics of GPU %u: %s", gpu->number,
				  netlink_error(netlink, err));
	for (size_t i = 0; i < ARRAY_SIZE(stats); i++) {
		if (!stat_names[i])
			continue;
		put_label(&label);
		printf("%12llu  %s\n", stats[i], stat_names[i]);
	}
	return 0;
}

static int put_gpu(const struct machine *machine, const struct gpu *gpu, bool stats)
{
	char *state __free = explain_state(gpu), *self_test __free = explain_self_test(gpu);

	printf("GPU %u  %s  %s%s%s\n", gpu->number, gpu->address, gpu->arch,
	       gpu->arch[0] ? "  " : "", state);
	if (!gpu_is_countable(gpu)) {
		put_field("reason", explain_uncountable(gpu));
		return 0;
	}
	put_rocm(machine, gpu);
	put_shape(&gpu->target);
	put_field("self-test", self_test);
	put_slots(machine->netlink, gpu);
	return stats ? put_stats(machine->netlink, gpu) : 0;
}

int cmd_status(int argc, char **argv)
{
	struct machine machine __cleanup(machine_close) = { };
	struct choice choice = { };
	unsigned int shown = 0;
	bool stats = false;
	const struct opt opts[] = {
		OPT_FLAG("stats", &stats, "Add the module's statistics"),
		DEVICE_OPTIONS(&choice),
		OPT_NO_WORDS("a GPU follows --gpu"),
		{ }
	};
	int status = options_parse(argc, argv, opts, NULL, "Shows each GPU's state, shape and "
				   "partitions, and who holds its counters.") ?:
		     machine_open(&machine) ?: gpus_choose(&machine, &choice);

	if (status)
		return status;
	for_each_chosen(gpu, &machine) {
		if (shown++)
			putchar('\n');
		if (put_gpu(&machine, gpu, stats))
			return EXIT_FAILURE;
	}
	return EXIT_SUCCESS;
}
