// SPDX-License-Identifier: GPL-2.0
/* The module's state as netlink attributes.  The uapi header says what they mean. */
#include <linux/mm.h>
#include <linux/slab.h>
#include <net/netlink.h>

#include "describe.h"
#include "perf/event.h"
#include "perf/gpu.h"
#include "sample.h"

static int put_u64(struct sk_buff *skb, int type, u64 value)
{
	return nla_put_u64_64bit(skb, type, value, AMDGPU_PMC_A_PAD);
}

static int put_block(struct sk_buff *skb, const struct pmc_block *block)
{
	unsigned int instances = block->xccs * pmc_block_per_xcc(block);
	struct nlattr *nest = nla_nest_start(skb, AMDGPU_PMC_A_BLOCK);
	u32 present[BITS_TO_U32(PMC_MAX_INSTANCES)];

	bitmap_to_arr32(present, block->present, PMC_MAX_INSTANCES);
	if (!nest ||
	    nla_put_u32(skb, AMDGPU_PMC_BLOCK_A_ID, block->desc->id) ||
	    nla_put_u32(skb, AMDGPU_PMC_BLOCK_A_SLOTS, block->desc->n_slots) ||
	    nla_put_u32(skb, AMDGPU_PMC_BLOCK_A_XCCS, block->xccs) ||
	    nla_put_u32(skb, AMDGPU_PMC_BLOCK_A_SES, block->ses) ||
	    nla_put_u32(skb, AMDGPU_PMC_BLOCK_A_UNITS, block->units) ||
	    nla_put(skb, AMDGPU_PMC_BLOCK_A_PRESENT, BITS_TO_U32(instances) * sizeof(u32), present))
		return -EMSGSIZE;

	nla_nest_end(skb, nest);
	return 0;
}

static int put_topology(struct sk_buff *skb, struct pmc_gpu *gpu)
{
	const struct pmc_shape *shape = &gpu->hw.shape;
	u32 queues = pmc_queues_all(shape->arch) ? AMDGPU_PMC_FEATURE_ALL_QUEUES : 0;
	const struct pmc_block *block;

	if (nla_put_string(skb, AMDGPU_PMC_A_ARCH, shape->arch->name) ||
	    nla_put_u32(skb, AMDGPU_PMC_A_PMU_TYPE, gpu->pmu.pmu.type) ||
	    nla_put_u32(skb, AMDGPU_PMC_A_PMU_CPU, pmc_pmu_cpu()) ||
	    nla_put_u32(skb, AMDGPU_PMC_A_XCCS, shape->xccs) ||
	    nla_put_u32(skb, AMDGPU_PMC_A_PARTITION_XCCS,
			pmc_amdgpu_partition_xccs(&gpu->hw.amdgpu)) ||
	    nla_put_u32(skb, AMDGPU_PMC_A_SES, shape->ses) ||
	    nla_put_u32(skb, AMDGPU_PMC_A_SHS, shape->shs) ||
	    nla_put_u32(skb, AMDGPU_PMC_A_CU_POSITIONS, shape->cu_positions) ||
	    nla_put_u32(skb, AMDGPU_PMC_A_CUS, pmc_topology_cus(shape)) ||
	    nla_put_u32(skb, AMDGPU_PMC_A_RBS, shape->rbs) ||
	    nla_put_u32(skb, AMDGPU_PMC_A_FEATURES, pmc_hw_features(&gpu->hw) | queues) ||
	    nla_put_u32(skb, AMDGPU_PMC_A_LATCH_TIME,
			READ_ONCE(gpu->hw.findings.latch_us) * NSEC_PER_USEC))
		return -EMSGSIZE;
	if (gpu->hw.selftest.reason[0] &&
	    nla_put_string(skb, AMDGPU_PMC_A_SELF_TEST, gpu->hw.selftest.reason))
		return -EMSGSIZE;

	pmc_for_each_block(block, gpu->hw.blocks)
		if (put_block(skb, block))
			return -EMSGSIZE;
	return 0;
}

int pmc_describe_gpu(struct sk_buff *skb, struct pmc_gpu *gpu)
{
	enum amdgpu_pmc_state state = pmc_gpu_state(gpu);
	unsigned int i;

	if (nla_put_string(skb, AMDGPU_PMC_A_ADDRESS, gpu->hw.address) ||
	    nla_put_u32(skb, AMDGPU_PMC_A_STATE, state))
		return -EMSGSIZE;

	for (i = 0; i < gpu->sched.n_holders; i++)
		if (nla_put_string(skb, AMDGPU_PMC_A_HOLDER, gpu->sched.holders[i]))
			return -EMSGSIZE;

	if (state == AMDGPU_PMC_STATE_REFUSED)
		return nla_put_string(skb, AMDGPU_PMC_A_REASON, gpu->hw.refusal);
	return state == AMDGPU_PMC_STATE_UNBOUND ? 0 : put_topology(skb, gpu);
}

int pmc_describe_stats(struct sk_buff *skb, struct pmc_gpu *gpu)
{
	struct nlattr *nest = nla_nest_start(skb, AMDGPU_PMC_A_STATS);
	u64 stats[__AMDGPU_PMC_STAT_COUNT];
	unsigned long flags;
	int i;

	if (!nest)
		return -EMSGSIZE;

	flags = pmc_hw_lock(&gpu->hw);
	memcpy(stats, gpu->hw.stats, sizeof(stats));
	stats[AMDGPU_PMC_STAT_HANDOVERS] = gpu->hw.keeper.handovers;
	stats[AMDGPU_PMC_STAT_PREEMPTIONS] = READ_ONCE(gpu->sched.queues.kfd.preemptions);
	pmc_hw_unlock(&gpu->hw, flags);

	for (i = AMDGPU_PMC_STAT_READS; i < __AMDGPU_PMC_STAT_COUNT; i++)
		if (nla_put_u64_64bit(skb, i, stats[i], AMDGPU_PMC_STAT_PAD))
			return -EMSGSIZE;

	nla_nest_end(skb, nest);
	return 0;
}

static unsigned int max_claims(const struct pmc_gpu *gpu)
{
	return min_t(unsigned int, gpu->sched.n_claims, AMDGPU_PMC_MAX_CLAIMS);
}

size_t pmc_describe_claims_size(const struct pmc_gpu *gpu)
{
	return max_claims(gpu) * nla_total_size(__AMDGPU_PMC_CLAIM_A_COUNT * nla_total_size(sizeof(u32)) +
						TASK_COMM_LEN);
}

static int put_claim(struct sk_buff *skb, const struct pmc_event *event)
{
	struct nlattr *nest = nla_nest_start(skb, AMDGPU_PMC_A_CLAIM);
	const struct pmc_perf_group *group = event->group;
	bool placed = READ_ONCE(group->gpu->hw.counting) && event->claim.counters.slot >= 0;

	if (!nest ||
	    nla_put_u32(skb, AMDGPU_PMC_CLAIM_A_PID, pid_vnr(group->pid)) ||
	    nla_put_string(skb, AMDGPU_PMC_CLAIM_A_COMM, group->comm) ||
	    nla_put_u32(skb, AMDGPU_PMC_CLAIM_A_CLASS, group->base.class) ||
	    nla_put_u32(skb, AMDGPU_PMC_CLAIM_A_BLOCK, event->claim.counters.desc->id) ||
	    nla_put_u32(skb, AMDGPU_PMC_CLAIM_A_EVENT, event->claim.selector) ||
	    nla_put_u32(skb, AMDGPU_PMC_CLAIM_A_ACCUM, event->claim.accum) ||
	    (placed && nla_put_u32(skb, AMDGPU_PMC_CLAIM_A_SLOT, event->claim.counters.slot)))
		return -EMSGSIZE;

	nla_nest_end(skb, nest);
	return 0;
}

static bool is_new_claim(const struct pmc_event *event, const struct pmc_event **seen, unsigned int n)
{
	while (n--)
		if (seen[n]->claim.selector == event->claim.selector &&
		    seen[n]->claim.counters.desc == event->claim.counters.desc &&
		    seen[n]->claim.accum == event->claim.accum &&
		    seen[n]->claim.counters.slot == event->claim.counters.slot &&
		    seen[n]->group->pid == event->group->pid &&
		    seen[n]->group->base.class == event->group->base.class)
			return false;
	return true;
}

int pmc_describe_claims(struct sk_buff *skb, struct pmc_gpu *gpu)
{
	const struct pmc_event **seen, *event;
	struct pmc_group *group;
	struct list_head *list;
	unsigned int n = 0, i;
	int err = 0;

	seen = kmalloc_array(max_claims(gpu), sizeof(*seen), GFP_KERNEL);
	if (!seen)
		return -ENOMEM;

	pmc_for_each_group(group, list, &gpu->sched)
		pmc_for_each_event(event, to_pmc_perf_group(group))
			if (n < max_claims(gpu) && is_new_claim(event, seen, n))
				seen[n++] = event;

	for (i = 0; i < n && !err; i++)
		err = put_claim(skb, seen[i]);
	kfree(seen);
	return err;
}

int pmc_describe_sample(struct sk_buff *skb, const struct pmc_sample *sample)
{
	if (nla_put_u32(skb, AMDGPU_PMC_A_STATE, sample->state) ||
	    nla_put(skb, AMDGPU_PMC_A_VALUES, sample->n_values * sizeof(u64), sample->values) ||
	    put_u64(skb, AMDGPU_PMC_A_LATCH_FIRST, sample->latch_first) ||
	    put_u64(skb, AMDGPU_PMC_A_LATCH_LAST, sample->latch_last) ||
	    put_u64(skb, AMDGPU_PMC_A_ELAPSED, sample->elapsed) ||
	    put_u64(skb, AMDGPU_PMC_A_COVERED, sample->covered) ||
	    nla_put_u32(skb, AMDGPU_PMC_A_GAPS, sample->gaps) ||
	    (sample->rings_ran && nla_put_flag(skb, AMDGPU_PMC_A_RINGS_RAN)))
		return -EMSGSIZE;
	return 0;
}
