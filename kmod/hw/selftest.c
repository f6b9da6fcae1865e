// SPDX-License-Identifier: GPL-2.0
/*
 * The self-test, which chooses the path to the registers.
 *
 * No public source shows a CPU starting these counters, and one that does not
 * start reads as a plain 0.  So every XCC is tested before the GPU first counts,
 * and again after a reset, a resume or a fault.  While nothing is wrong, only the
 * first XCC is tested when the GPU wakes for a new client.
 */
#include <linux/jiffies.h>
#include <linux/mm.h>
#include <linux/moduleparam.h>
#include <linux/slab.h>
#include <linux/string.h>

#include "domain.h"
#include "owner.h"

/* Between tests of a GPU that has failed, while events that were opened earlier wait. */
#define RETRY_INTERVAL	HZ

/* A trial can only take these away. */
#define HOPED_FOR	(AMDGPU_PMC_FEATURE_READBACK | AMDGPU_PMC_FEATURE_BROADCAST_READ | \
			 AMDGPU_PMC_FEATURE_LIVE_SELECT | AMDGPU_PMC_FEATURE_COUNTS)

/* The first XCC alone may not show these. */
#define REMEMBERED	(AMDGPU_PMC_FEATURE_SHARED_INDEX | AMDGPU_PMC_FEATURE_PACKED_CUS)

enum access_path { PATH_AUTO, PATH_CPU, PATH_QUEUE };

static const char * const path_names[] = { "auto", "cpu", "queue" };
static enum access_path access = PATH_AUTO;

static int set_access(const char *text, const struct kernel_param *kp)
{
	int path = sysfs_match_string(path_names, text);

	if (path < 0)
		return path;
	WRITE_ONCE(access, path);
	return 0;
}

static int get_access(char *buf, const struct kernel_param *kp)
{
	return sysfs_emit(buf, "%s\n", path_names[READ_ONCE(access)]);
}

static const struct kernel_param_ops access_ops = { .set = set_access, .get = get_access };
module_param_cb(access, &access_ops, NULL, 0644);
MODULE_PARM_DESC(access, "Who reaches the registers: cpu, queue, or auto (the CPU if that works)");

/* The test of one path. */
struct test {
	unsigned int domain;		/* that of the clocks */
	unsigned long xccs;
	bool tried_l2;
	bool failed;
	char why[80];			/* it failed, or a block is unusable */

	/* The step in hand. */
	u32 (*run)(struct pmc_hw *hw, struct pmc_trial *trial);
	struct pmc_trial trial;
};

static bool has_queue(const struct pmc_hw *hw)
{
	return hw->shape.arch->flags & PMC_ARCH_QUEUE;
}

/* The GPU is waking.  A change of the access parameter takes effect here. */
int pmc_selftest_wake(struct pmc_hw *hw)
{
	if (has_queue(hw) && READ_ONCE(access) != PATH_CPU) {
		hw->access.batches = kvcalloc(hw->shape.xccs, sizeof(*hw->access.batches),
					      GFP_KERNEL);
		if (!hw->access.batches)
			return -ENOMEM;
	}

	hw->access.queued = false;
	hw->selftest.retry_at = jiffies;
	if (hw->selftest.due == PMC_TEST_NOTHING)
		hw->selftest.due = hw->selftest.reason[0] ? PMC_TEST_ALL : PMC_TEST_FIRST_XCC;
	return 0;
}

void pmc_selftest_sleep(struct pmc_hw *hw)
{
	kvfree(hw->access.batches);
	hw->access.batches = NULL;
}

static void change_features(struct pmc_hw *hw, u32 clear, u32 set)
{
	unsigned long flags = pmc_hw_lock(hw);

	hw->findings.features = (hw->findings.features & ~clear) | set;
	pmc_hw_unlock(hw, flags);
}

/* Each burst checks again, since another profiler may start between two. */
static u32 trial_burst(struct pmc_hw *hw, void *arg)
{
	struct test *test = arg;
	u32 gap;

	gap = pmc_owner_check(hw, BIT(test->trial.xcc), BIT(test->domain));
	if (gap)
		return gap;

	pmc_perfmon_halt(hw, test->trial.xcc, test->domain);
	test->trial.passed = false;
	return test->run(hw, &test->trial);
}

/* Make @block the subject of the next trials.  Returns false if it cannot be. */
static bool take_up(const struct pmc_hw *hw, struct test *test, const struct pmc_block *block)
{
	unsigned int start = test->trial.xcc * pmc_block_per_xcc(block);
	unsigned int end = start + pmc_block_per_xcc(block);

	test->trial.block = block;
	test->trial.first = find_next_bit(block->present, end, start);
	test->trial.last = find_last_bit(block->present, end);
	return block->desc->domain == test->domain && test->trial.first < end &&
	       pmc_hw_can_count(hw, block->desc);
}

static u32 run_trial(struct pmc_hw *hw, struct test *test,
		     u32 (*run)(struct pmc_hw *hw, struct pmc_trial *trial))
{
	test->run = run;
	return pmc_burst(hw, trial_burst, test);
}

/* With @fatal the path is of no use.  Otherwise only the block in hand is. */
static void fail(struct pmc_hw *hw, struct test *test, bool fatal, const char *what)
{
	const struct pmc_block_desc *desc = test->trial.block->desc;
	unsigned long flags;

	if (fatal || !test->why[0])
		snprintf(test->why, sizeof(test->why), "%s on XCC %u %s", desc->name,
			 test->trial.xcc, what);
	test->failed = fatal;

	flags = pmc_hw_lock(hw);
	__set_bit(desc->id, hw->findings.unusable);
	memset(hw->findings.seen, 0, sizeof(hw->findings.seen));
	pmc_hw_unlock(hw, flags);
}

static bool found(const struct pmc_hw *hw, u32 feature)
{
	return hw->findings.features & feature;
}

/*
 * The first clock is next to the command processor, and may run when nothing else
 * does, so the L2's has to run too.  The others speak only for their own blocks.
 */
static u32 test_clock(struct pmc_hw *hw, struct test *test, bool first)
{
	bool is_l2 = test->trial.block->desc->scope == PMC_SCOPE_CHANNEL;
	bool vital = first || is_l2;	/* if its clock fails, the whole GPU does */
	u32 gap = run_trial(hw, test, pmc_trial_clock);

	/* Unless the GPU has only just woken, every read would show the latch before. */
	if (!gap && test->trial.behind) {
		gap = run_trial(hw, test, pmc_trial_clock);
		if (!gap && !test->trial.passed) {
			fail(hw, test, vital, "shows a latch too late");
			return 0;
		}
	}

	/* The GPU may only be idle.  With this feature the trial gives it some work. */
	if (!gap && !test->trial.passed && !found(hw, AMDGPU_PMC_FEATURE_CLOCK_STOPS)) {
		change_features(hw, 0, AMDGPU_PMC_FEATURE_CLOCK_STOPS);
		if (hw->access.batches)
			gap = run_trial(hw, test, pmc_trial_clock);
	}

	test->tried_l2 |= is_l2 && test->trial.passed;
	if (gap || test->trial.passed)
		return gap;

	/* With no queue to give it work through, each counter has to prove itself later. */
	if (first && !hw->access.batches)
		change_features(hw, AMDGPU_PMC_FEATURE_COUNTS, 0);
	else
		fail(hw, test, vital,
		     first ? "does not count" : "does not count, or not by instance");
	return 0;
}

static u32 test_clocks(struct pmc_hw *hw, struct test *test)
{
	const struct pmc_block *block;
	bool first = true;
	u32 gap;

	pmc_for_each_block(block, hw->blocks) {
		if (!block->desc->has_clock || !take_up(hw, test, block))
			continue;
		gap = test_clock(hw, test, first);
		if (gap || test->failed || !found(hw, AMDGPU_PMC_FEATURE_COUNTS))
			return gap;
		first = false;
	}
	return 0;
}

static u32 test_steering(struct pmc_hw *hw, struct test *test)
{
	struct pmc_trial *trial = &test->trial;
	const struct pmc_block *block;
	u32 gap;

	pmc_for_each_block(block, hw->blocks) {
		if (!take_up(hw, test, block) || (block->desc->flags & PMC_BLOCK_OWN_REGS) ||
		    trial->first == trial->last)
			continue;

		if (block->desc->scope == PMC_SCOPE_CU &&
		    hw->shape.arch->cu_map != PMC_CU_MAP_WGP) {
			gap = run_trial(hw, test, pmc_trial_cu_numbers);
			if (gap)
				return gap;
			if (!trial->passed) {
				fail(hw, test, false, "does not show how its CUs are numbered");
				continue;
			}
			hw->blocks[block->desc->id].packed =
				found(hw, AMDGPU_PMC_FEATURE_PACKED_CUS);
		}

		gap = run_trial(hw, test, pmc_trial_steering);
		if (gap)
			return gap;
		if (!trial->passed)
			fail(hw, test, false, "gives one instance in place of another");
	}
	return 0;
}

static u32 run_on_channels(struct pmc_hw *hw, struct test *test,
			   u32 (*run)(struct pmc_hw *hw, struct pmc_trial *trial))
{
	u32 gap;

	test->trial.next = 0;
	do {
		gap = run_trial(hw, test, run);
	} while (!gap && !test->trial.passed);
	return gap;
}

/* Where some channels may be harvested, as many must answer as amdgpu says remain. */
static u32 test_channels(struct pmc_hw *hw, struct test *test)
{
	struct pmc_block *block = &hw->blocks[AMDGPU_PMC_BLOCK_GL2C];
	u32 gap;

	if (!block->desc || (!hw->shape.absent_channels && !hw->shape.arch->channel_bits) ||
	    !take_up(hw, test, block))
		return 0;

	test->trial.answered = 0;
	gap = run_on_channels(hw, test, pmc_trial_mark_channels) ?:
	      run_on_channels(hw, test, pmc_trial_find_channels);
	if (gap)
		return gap;

	if (hweight32(test->trial.answered) == bitmap_weight(block->present, PMC_MAX_INSTANCES))
		block->answering = test->trial.answered;
	else
		fail(hw, test, false, "has more or fewer channels than amdgpu says");
	return 0;
}

static u32 begin_burst(struct pmc_hw *hw, void *arg)
{
	struct pmc_findings *findings = &hw->findings;
	const struct test *test = arg;
	u32 gap;

	/* A profiler on any partition keeps us off them all. */
	gap = pmc_owner_check(hw, PMC_ALL_XCCS, BIT(test->domain));
	if (gap)
		return gap;

	if (hw->selftest.due == PMC_TEST_ALL)
		*findings = (struct pmc_findings){};
	findings->features = (findings->features & REMEMBERED) | HOPED_FOR;
	if (hw->access.queued)
		findings->latch_us = 0;
	bitmap_zero(findings->unusable, PMC_N_BLOCKS);
	return 0;
}

static void use_queue(struct pmc_hw *hw, bool queued)
{
	unsigned long flags = pmc_hw_lock(hw);

	hw->access.queued = queued;
	hw->access.error = 0;
	pmc_hw_unlock(hw, flags);
}

/* Returns 0 if there is a verdict, which is then in @test. */
static u32 test_path(struct pmc_hw *hw, struct test *test, bool queued)
{
	const struct pmc_block *block;
	u32 gap;

	*test = (struct test){ .xccs = hw->selftest.due == PMC_TEST_ALL ? PMC_ALL_XCCS : BIT(0) };
	pmc_for_each_block(block, hw->blocks)
		if (block->desc->has_clock)
			test->domain = block->desc->domain;

	use_queue(hw, queued);
	gap = pmc_burst(hw, begin_burst, test) ?: pmc_core_set_clock(hw) ?: test_channels(hw, test);
	for_each_set_bit(test->trial.xcc, &test->xccs, hw->shape.xccs) {
		gap = gap ?: test_clocks(hw, test);
		if (gap || test->failed)
			break;
		gap = test_steering(hw, test);
	}

	if (gap && hw->access.error && hw->access.error != -EBUSY) {
		strscpy(test->why, "the queue does not answer", sizeof(test->why));
		test->failed = true;
		gap = 0;
	}
	pmc_hw_stop(hw);
	return gap;
}

static bool counted(const struct pmc_hw *hw, const struct test *test)
{
	return !test->failed && found(hw, AMDGPU_PMC_FEATURE_COUNTS);
}

/* AMD's own sources disagree on which value of gfx10's bit runs the clock, so try both. */
static u32 test_cpu(struct pmc_hw *hw, struct test *test)
{
	unsigned int flips = hw->shape.arch->clock.either_sense ? 2 : 0;
	u32 gap;

	while (!(gap = test_path(hw, test, false)) && !counted(hw, test) && flips--)
		hw->core.inverted = !hw->core.inverted;
	return gap;
}

/* Tell the log only what is new.  perf sends its user there to look for the word "perf". */
static void set_reason(struct pmc_hw *hw, const char *reason)
{
	if (reason[0] && strcmp(reason, hw->selftest.reason))
		pr_warn("%s: perf events: GPU %u %s\n", hw->address, hw->id, reason);
	strscpy(hw->selftest.reason, reason, sizeof(hw->selftest.reason));
}

static bool has_l2_clock(const struct pmc_hw *hw)
{
	const struct pmc_block *block;

	pmc_for_each_block(block, hw->blocks)
		if (block->desc->has_clock && block->desc->scope == PMC_SCOPE_CHANNEL)
			return true;
	return false;
}

static void accept(struct pmc_hw *hw, const struct test *test)
{
	unsigned long flags = pmc_hw_lock(hw);
	struct pmc_findings *findings = &hw->findings;

	findings->features |= AMDGPU_PMC_FEATURE_PROBED;
	if (hw->access.queued)
		findings->features |= AMDGPU_PMC_FEATURE_QUEUE;
	if (!test->tried_l2)
		findings->features &= ~AMDGPU_PMC_FEATURE_LIVE_SELECT;
	findings->l2_untested = !test->tried_l2 && has_l2_clock(hw);
	hw->selftest.due = PMC_TEST_NOTHING;
	pmc_hw_unlock(hw, flags);

	pmc_cells_aim(hw);
}

/* A profile level is the one state in which AMD is known to run RDNA's counters. */
static void suggest_profile(char *reason)
{
	if (!reason[0])
		strscpy(reason, "did not count in its self-test", PMC_REFUSAL_SIZE);
	strlcat(reason, ". Try profile_standard in power_dpm_force_performance_level",
		PMC_REFUSAL_SIZE);
}

static u32 choose_path(struct pmc_hw *hw)
{
	struct test cpu = { .failed = true }, queue = { .failed = true }, *best = &cpu;
	char reason[PMC_REFUSAL_SIZE] = "";
	u32 gap = 0;

	if (READ_ONCE(access) != PATH_QUEUE)
		gap = test_cpu(hw, &cpu);
	if (!gap && cpu.failed && hw->access.batches) {
		gap = test_path(hw, &queue, true);
		best = &queue;
	}
	if (gap) {
		change_features(hw, ~REMEMBERED, 0);
		if (gap == AMDGPU_PMC_GAP_POWER && hw->core.failure) {
			hw->selftest.failed = true;
			set_reason(hw, hw->core.failure);
		}
		return gap;
	}

	hw->selftest.failed = best->failed;
	if (best->failed) {
		change_features(hw, ~0, 0);
		use_queue(hw, false);
		snprintf(reason, sizeof(reason),
			 "failed its self-test. From the CPU: %s. Through amdgpu's queue: %s",
			 cpu.why[0] ? cpu.why : "ruled out by access=queue",
			 queue.why[0] ? queue.why : has_queue(hw) ?
			 "ruled out by access=cpu" : "not possible on this GPU");
	} else {
		accept(hw, best);
		if (best->why[0])
			snprintf(reason, sizeof(reason), "failed part of its self-test: %s",
				 best->why);
	}
	if (hw->shape.arch->clock.reg && !hw->core.in_profile && !counted(hw, best))
		suggest_profile(reason);
	set_reason(hw, reason);
	return best->failed ? AMDGPU_PMC_GAP_FAULT : 0;
}

/**
 * pmc_hw_test() - test the chip, if that is due
 * @hw: awake, with its mutex held; if it is due, nothing counts but the GPU's own clock
 *
 * It writes to the counters, so the caller has seen to it that no other profiler
 * has been at work lately.  pmc_hw_can_count() then gives the verdict.
 *
 * Return: 0 if there is a path that works, or an AMDGPU_PMC_GAP_*.
 */
u32 pmc_hw_test(struct pmc_hw *hw)
{
	struct pmc_selftest *selftest = &hw->selftest;
	unsigned long flags;
	u32 gap;

	if (!pmc_hw_test_is_due(hw))
		return 0;
	if (selftest->failed && time_before(jiffies, selftest->retry_at))
		return AMDGPU_PMC_GAP_FAULT;

	pmc_hw_stop(hw);
	selftest->failed = false;
	gap = choose_path(hw);
	selftest->retry_at = jiffies + RETRY_INTERVAL;

	flags = pmc_hw_lock(hw);
	if (selftest->failed)
		pmc_hw_interrupt(hw, gap);
	pmc_owner_forget(hw);
	pmc_hw_unlock(hw, flags);
	return gap;
}
