/* SPDX-License-Identifier: GPL-2.0 WITH Linux-syscall-note */
/*
 * The interface of amdgpu_pmc.ko: the bits of perf_event_attr, and a generic
 * netlink family.  Numbers in this file are added to and never reused.
 */
#ifndef _UAPI_AMDGPU_PMC_H
#define _UAPI_AMDGPU_PMC_H

#include <linux/types.h>

/**
 * DOC: Events
 *
 * GPU n has one PMU, "amdgpu_pmc_<n>", which takes the events of every block,
 * and a front PMU per block, "amdgpu_<block>_<n>", which fills in the block
 * field and forwards the event.  So a group may span blocks, but not GPUs.
 * Each has its named events in its events directory in sysfs.
 *
 * Events are CPU-wide: open them with pid -1 and the CPU in the PMU's cpumask.
 * The fields, under the names that they have in sysfs:
 *
 * event
 *	The hardware selector.  It belongs to one architecture.
 * block
 *	An enum amdgpu_pmc_block.  Leave it 0 on a front PMU.
 * sum
 *	Add up instances instead of counting the one in inst.
 * accum
 *	An enum amdgpu_pmc_accum: count the integral of a level event.  It takes
 *	two adjacent slots, of which the level event itself can share the first.
 * on_request
 *	The count moves only in AMDGPU_PMC_CMD_SAMPLE.  Enabling and disabling
 *	mean nothing, nor do perf's times.  A group's events must agree on it.
 * background
 *	Give up the slots to anyone, and come back when they are free.  A group's
 *	events must agree on it, and the group cannot be pinned.
 * stage
 *	SQ only: the AMDGPU_PMC_STAGE_* shader stages to count; 0 is all.  A GPU
 *	has one mask, so groups that disagree take turns.  Events of the other
 *	per-wave blocks need all stages.
 * inst
 *	Without sum: (xcc * SES + se) * UNITS + unit, with the block's SES and
 *	UNITS.  XCCs are the logical ones of the whole GPU.
 * needs_inst, has_inst
 *	Leave both 0.  An alias that demands inst has both: the first as
 *	"needs_inst=1", and the second as a bare word, which perf takes for 1.  A
 *	program that knows only name=number drops the second and reads "inst=?" as
 *	0, and is then refused instead of counting one instance for the total.
 * xcc_mask, se_mask, unit_mask
 *	With sum: the coordinates to add up; 0 is all.
 *
 * Errors of perf_event_open():
 *
 * EINVAL
 *	An undefined bit, fields that contradict each other, a selector wider
 *	than the hardware's, an accumulator's own selector, a sampling, per-task
 *	or exclusive event, an exclude bit, or a group that needs more slots than
 *	a block has.  Also an event that this process has open already through
 *	another CPU, since adding up CPUs would count the GPU twice.
 * ENXIO
 *	The block or instance is absent or harvested, or the masks select none.
 * E2BIG
 *	The group is not on_request, and has more than AMDGPU_PMC_DIRECT_VALUES
 *	hardware counters to read; or it has more than AMDGPU_PMC_MAX_GROUP events.
 * EBUSY
 *	The group is pinned and other pinned groups hold the slots; or it is
 *	on_request, and has been sampled already.
 * ENOSPC
 *	The GPU has AMDGPU_PMC_MAX_EVENTS events open.
 * ENODEV
 *	amdgpu is not bound to the GPU.
 * EIO
 *	The GPU did not wake from runtime suspend.
 * EREMOTEIO
 *	The GPU, or this block of it, has failed the module's self-test.  GET_GPU
 *	and the kernel's log say how.  On a machine with several GPUs, only an
 *	on_request event is refused; any other is taken, and covers no time.
 * EACCES
 *	The caller may not open CPU-wide events.
 *
 * Time that a count does not cover is missing from its time_running.
 */

/* attr.config */
#define AMDGPU_PMC_EVENT_SHIFT		0
#define AMDGPU_PMC_EVENT_BITS		16
#define AMDGPU_PMC_BLOCK_SHIFT		16
#define AMDGPU_PMC_BLOCK_BITS		8
#define AMDGPU_PMC_SUM_SHIFT		24
#define AMDGPU_PMC_SUM_BITS		1
#define AMDGPU_PMC_ACCUM_SHIFT		25
#define AMDGPU_PMC_ACCUM_BITS		2
#define AMDGPU_PMC_ON_REQUEST_SHIFT	27
#define AMDGPU_PMC_ON_REQUEST_BITS	1
#define AMDGPU_PMC_BACKGROUND_SHIFT	28
#define AMDGPU_PMC_BACKGROUND_BITS	1
#define AMDGPU_PMC_NEEDS_INST_SHIFT	29
#define AMDGPU_PMC_NEEDS_INST_BITS	1
#define AMDGPU_PMC_HAS_INST_SHIFT	30
#define AMDGPU_PMC_HAS_INST_BITS	1
#define AMDGPU_PMC_STAGE_SHIFT		32
#define AMDGPU_PMC_STAGE_BITS		7

/* attr.config1 */
#define AMDGPU_PMC_INST_SHIFT		0
#define AMDGPU_PMC_INST_BITS		16
#define AMDGPU_PMC_XCC_MASK_SHIFT	16
#define AMDGPU_PMC_XCC_MASK_BITS	16
#define AMDGPU_PMC_SE_MASK_SHIFT	32
#define AMDGPU_PMC_SE_MASK_BITS		16

/* attr.config2 */
#define AMDGPU_PMC_UNIT_MASK_SHIFT	0
#define AMDGPU_PMC_UNIT_MASK_BITS	32

/* A value in its place, as in AMDGPU_PMC_FIELD(INST, 73). */
#define AMDGPU_PMC_FIELD(name, value)	((__u64)(value) << AMDGPU_PMC_##name##_SHIFT)

/* Distinct (slot, instance) pairs that one group may read with interrupts off. */
#define AMDGPU_PMC_DIRECT_VALUES	640
#define AMDGPU_PMC_MAX_GROUP		4096
#define AMDGPU_PMC_MAX_EVENTS		16384

enum amdgpu_pmc_block {
	AMDGPU_PMC_BLOCK_NONE,
	AMDGPU_PMC_BLOCK_GRBM,
	AMDGPU_PMC_BLOCK_CPC,
	AMDGPU_PMC_BLOCK_CPF,
	AMDGPU_PMC_BLOCK_SPI,
	AMDGPU_PMC_BLOCK_SQ,
	AMDGPU_PMC_BLOCK_TA,
	AMDGPU_PMC_BLOCK_TD,
	AMDGPU_PMC_BLOCK_TCP,
	AMDGPU_PMC_BLOCK_TCC,
	AMDGPU_PMC_BLOCK_TCA,
	AMDGPU_PMC_BLOCK_TIMER,
	AMDGPU_PMC_BLOCK_CP,
	AMDGPU_PMC_BLOCK_CPG,
	AMDGPU_PMC_BLOCK_GRBMSE,
	AMDGPU_PMC_BLOCK_SX,
	AMDGPU_PMC_BLOCK_GDS,
	AMDGPU_PMC_BLOCK_CB,
	AMDGPU_PMC_BLOCK_DB,
	AMDGPU_PMC_BLOCK_PA_SU,
	AMDGPU_PMC_BLOCK_PA_SC,
	AMDGPU_PMC_BLOCK_VGT,
	AMDGPU_PMC_BLOCK_IA,
	AMDGPU_PMC_BLOCK_WD,
	AMDGPU_PMC_BLOCK_RLC,
	AMDGPU_PMC_BLOCK_SRBM,
	AMDGPU_PMC_BLOCK_MC,
	AMDGPU_PMC_BLOCK_DRMDMA,
	AMDGPU_PMC_BLOCK_VM,
	AMDGPU_PMC_BLOCK_VM_MD,
	AMDGPU_PMC_BLOCK_SQG,
	AMDGPU_PMC_BLOCK_GRBMH,
	AMDGPU_PMC_BLOCK_GL1A,
	AMDGPU_PMC_BLOCK_GL1C,
	AMDGPU_PMC_BLOCK_GL2A,
	AMDGPU_PMC_BLOCK_GL2C,
	AMDGPU_PMC_BLOCK_GCR,
	AMDGPU_PMC_BLOCK_CHA,
	AMDGPU_PMC_BLOCK_CHC,
	AMDGPU_PMC_BLOCK_UTCL1,
	__AMDGPU_PMC_BLOCK_COUNT
};

enum amdgpu_pmc_accum {
	AMDGPU_PMC_ACCUM_NONE,
	AMDGPU_PMC_ACCUM_HIRES,		/* adds the level every cycle */
	AMDGPU_PMC_ACCUM_LORES,		/* every fourth cycle */
};

#define AMDGPU_PMC_STAGE_PS		0x01
#define AMDGPU_PMC_STAGE_VS		0x02
#define AMDGPU_PMC_STAGE_GS		0x04
#define AMDGPU_PMC_STAGE_ES		0x08
#define AMDGPU_PMC_STAGE_HS		0x10
#define AMDGPU_PMC_STAGE_LS		0x20
#define AMDGPU_PMC_STAGE_CS		0x40
#define AMDGPU_PMC_STAGE_ALL		0x7f

/* The family is visible in every network namespace. */
#define AMDGPU_PMC_GENL_NAME		"amdgpu_pmc"
#define AMDGPU_PMC_GENL_VERSION		1

#define AMDGPU_PMC_HOLDER_LEN		63
#define AMDGPU_PMC_MAX_HOLDERS		16
#define AMDGPU_PMC_MAX_CLAIMS		512

/**
 * enum amdgpu_pmc_cmd - requests
 *
 * Every refusal carries an extended ack.  An unknown GPU gives ENODEV.
 *
 * @AMDGPU_PMC_CMD_UNSPEC: unused.
 * @AMDGPU_PMC_CMD_GET_GPU: describe the GPU in GPU, or dump all of them, bound
 *	or not.  The reply has GPU, ADDRESS, STATE and a HOLDER for each pause;
 *	REASON if the state is REFUSED; and ARCH to BLOCK, LATCH_TIME and
 *	SELF_TEST unless it is UNBOUND or REFUSED.  Open to anyone.
 * @AMDGPU_PMC_CMD_SAMPLE: latch and read the on_request group whose leader is
 *	FD.  The first sample is the baseline.  The reply has GPU, STATE and
 *	VALUES to GAPS, and read() gives the same values until the next sample.
 *	A GPU that cannot count is no error: COVERED stands still, and GAPS says
 *	why.  RINGS_RAN is there if work that did not pass through KFD, such as
 *	Vulkan's, has run since the sample before; per-wave events may have missed
 *	it.  Holding the descriptor is the permission.  EBADF: not such a leader.
 * @AMDGPU_PMC_CMD_GET_STATS: the reply has GPU and STATS.  Open to anyone.
 * @AMDGPU_PMC_CMD_GET_CLAIMS: the reply has GPU and a CLAIM for each selector
 *	that each process has open there, up to AMDGPU_PMC_MAX_CLAIMS.  EACCES
 *	unless the caller may open CPU-wide events, or has CAP_PERFMON.
 * @AMDGPU_PMC_CMD_PAUSE: stop counting on GPU, in the name of HOLDER.  After the
 *	ack no register is touched until every holder has resumed.  Repeating a
 *	name changes nothing.  Needs CAP_PERFMON (EPERM).  ENOSPC: too many holders.
 * @AMDGPU_PMC_CMD_RESUME: end the pause of HOLDER on GPU (ENOENT if there is
 *	none).  With FORCE instead, end every pause, and take the counters even if
 *	another profiler left them running.  Needs CAP_PERFMON.
 */
enum amdgpu_pmc_cmd {
	AMDGPU_PMC_CMD_UNSPEC,
	AMDGPU_PMC_CMD_GET_GPU,
	AMDGPU_PMC_CMD_SAMPLE,
	AMDGPU_PMC_CMD_GET_STATS,
	AMDGPU_PMC_CMD_GET_CLAIMS,
	AMDGPU_PMC_CMD_PAUSE,
	AMDGPU_PMC_CMD_RESUME,
};

/* Times are nanoseconds, and instants are on CLOCK_MONOTONIC. */
enum amdgpu_pmc_attr {
	AMDGPU_PMC_A_UNSPEC,
	AMDGPU_PMC_A_PAD,
	AMDGPU_PMC_A_GPU,		/* u32: the number in the PMUs' names */
	AMDGPU_PMC_A_ADDRESS,		/* string: PCI address, as 0000:c1:00.0 */
	AMDGPU_PMC_A_STATE,		/* u32: enum amdgpu_pmc_state */
	AMDGPU_PMC_A_REASON,		/* string: why it was refused, and the cure */
	AMDGPU_PMC_A_HOLDER,		/* string: printable ASCII */
	AMDGPU_PMC_A_FORCE,		/* flag */

	AMDGPU_PMC_A_ARCH,		/* string: as gfx942 */
	AMDGPU_PMC_A_PMU_TYPE,		/* u32: attr.type of amdgpu_pmc_<n> */
	AMDGPU_PMC_A_PMU_CPU,		/* u32: the CPU in its cpumask */
	AMDGPU_PMC_A_XCCS,		/* u32 */
	AMDGPU_PMC_A_PARTITION_XCCS,	/* u32: k; partition p has XCCs p * k and up */
	AMDGPU_PMC_A_SES,		/* u32: shader engines per XCC */
	AMDGPU_PMC_A_SHS,		/* u32: shader arrays per engine */
	AMDGPU_PMC_A_CU_POSITIONS,	/* u32: per array, harvested ones included */
	AMDGPU_PMC_A_CUS,		/* u32: active in the whole GPU */
	AMDGPU_PMC_A_RBS,		/* u32: render backend positions per engine */
	AMDGPU_PMC_A_FEATURES,		/* u32: AMDGPU_PMC_FEATURE_* */
	AMDGPU_PMC_A_BLOCK,		/* nested, repeated: enum amdgpu_pmc_block_attr */

	AMDGPU_PMC_A_FD,		/* u32 */
	AMDGPU_PMC_A_VALUES,		/* __u64[], unaligned: totals, in order of opening */
	AMDGPU_PMC_A_LATCH_FIRST,	/* u64: the values were latched no earlier */
	AMDGPU_PMC_A_LATCH_LAST,	/* u64: and no later */
	AMDGPU_PMC_A_ELAPSED,		/* u64: time since the baseline */
	AMDGPU_PMC_A_COVERED,		/* u64: the part of it that VALUES cover */
	AMDGPU_PMC_A_GAPS,		/* u32: AMDGPU_PMC_GAP_* since the sample before */

	AMDGPU_PMC_A_STATS,		/* nested: a u64 per enum amdgpu_pmc_stat */
	AMDGPU_PMC_A_CLAIM,		/* nested, repeated: enum amdgpu_pmc_claim_attr */

	AMDGPU_PMC_A_LATCH_TIME,	/* u32: how long a latch takes to show; 0 if at once */
	AMDGPU_PMC_A_SELF_TEST,		/* string: what has failed it; absent if nothing */
	AMDGPU_PMC_A_RINGS_RAN,		/* flag: see AMDGPU_PMC_CMD_SAMPLE */
	__AMDGPU_PMC_A_COUNT
};

enum amdgpu_pmc_state {
	AMDGPU_PMC_STATE_UNBOUND,	/* amdgpu is not bound to it */
	AMDGPU_PMC_STATE_REFUSED,	/* the module did not attach: see REASON */
	AMDGPU_PMC_STATE_IDLE,
	AMDGPU_PMC_STATE_COUNTING,
	AMDGPU_PMC_STATE_PAUSED,
	AMDGPU_PMC_STATE_FOREIGN,	/* another profiler has the counters */
	AMDGPU_PMC_STATE_RESET,
	AMDGPU_PMC_STATE_SUSPENDED,
	AMDGPU_PMC_STATE_FAULT,		/* it gave impossible values, or fails its self-test */
	AMDGPU_PMC_STATE_LIMITED,	/* the Peak TOPS Limiter is on */
};

/* Why time went uncovered. */
#define AMDGPU_PMC_GAP_SLOTS		0x001	/* other groups had the slots */
#define AMDGPU_PMC_GAP_REPROGRAM	0x002	/* selects changed for another group */
#define AMDGPU_PMC_GAP_LOCK		0x004	/* amdgpu held a lock, or its queue was late */
#define AMDGPU_PMC_GAP_PAUSE		0x008
#define AMDGPU_PMC_GAP_FOREIGN		0x010
#define AMDGPU_PMC_GAP_RESET		0x020
#define AMDGPU_PMC_GAP_SUSPEND		0x040
#define AMDGPU_PMC_GAP_PARTITION	0x080	/* the partition mode changed */
#define AMDGPU_PMC_GAP_UNBOUND		0x100
#define AMDGPU_PMC_GAP_FAULT		0x200	/* a read gave an impossible value */
#define AMDGPU_PMC_GAP_LIMITER		0x400	/* the Peak TOPS Limiter was on */
#define AMDGPU_PMC_GAP_POWER		0x2000	/* a power level stopped the counters' clock */
#define AMDGPU_PMC_GAP_QUEUES		0x800	/* per-wave events could not see every queue */
#define AMDGPU_PMC_GAP_UNPROVEN		0x1000	/* nothing showed that the counter was running */

/* What the module has found out about the device.  Its self-test finds most of it. */
#define AMDGPU_PMC_FEATURE_PROBED	  0x01	/* the self-test has found a path that works */
#define AMDGPU_PMC_FEATURE_READBACK	  0x02	/* selects read back as written */
#define AMDGPU_PMC_FEATURE_BROADCAST_READ 0x04	/* reads obey the index while writes broadcast */
#define AMDGPU_PMC_FEATURE_SHARED_INDEX	  0x08	/* something else was seen to move the index */
#define AMDGPU_PMC_FEATURE_FORCE_EN	  0x10	/* the force_en parameter is in effect */
#define AMDGPU_PMC_FEATURE_STEADY_INDEX	  0x20	/* never set: the index is always checked */
#define AMDGPU_PMC_FEATURE_QUEUE	  0x40	/* the path is amdgpu's queue, and not the CPU */
#define AMDGPU_PMC_FEATURE_COUNTS	  0x80	/* a start and a latch were seen to take effect */
#define AMDGPU_PMC_FEATURE_CLOCK_STOPS	  0x100	/* clocks stand still while the GPU is idle */
#define AMDGPU_PMC_FEATURE_LIVE_SELECT	  0x200	/* a select may change while counting */
#define AMDGPU_PMC_FEATURE_PACKED_CUS	  0x400	/* the index numbers CUs from 0 with no holes */

/* Known from the start: per-wave events see every KFD queue, or else have a gap. */
#define AMDGPU_PMC_FEATURE_ALL_QUEUES	  0x10000

enum amdgpu_pmc_block_attr {
	AMDGPU_PMC_BLOCK_A_UNSPEC,
	AMDGPU_PMC_BLOCK_A_ID,		/* u32: enum amdgpu_pmc_block */
	AMDGPU_PMC_BLOCK_A_SLOTS,	/* u32: counters per instance */
	AMDGPU_PMC_BLOCK_A_XCCS,	/* u32: 1 if the whole GPU has one such block */
	AMDGPU_PMC_BLOCK_A_SES,		/* u32: 1 if the block is outside the engines */
	AMDGPU_PMC_BLOCK_A_UNITS,	/* u32: instances per engine, or else per XCC */
	AMDGPU_PMC_BLOCK_A_PRESENT,	/* __u32[]: bit i % 32 of word i / 32 is inst i */
	__AMDGPU_PMC_BLOCK_A_COUNT
};

enum amdgpu_pmc_class {
	AMDGPU_PMC_CLASS_PINNED,
	AMDGPU_PMC_CLASS_ORDINARY,
	AMDGPU_PMC_CLASS_BACKGROUND,
};

enum amdgpu_pmc_claim_attr {
	AMDGPU_PMC_CLAIM_A_UNSPEC,
	AMDGPU_PMC_CLAIM_A_PID,		/* u32: who opened it; 0 if in another namespace */
	AMDGPU_PMC_CLAIM_A_COMM,	/* string */
	AMDGPU_PMC_CLAIM_A_CLASS,	/* u32: enum amdgpu_pmc_class */
	AMDGPU_PMC_CLAIM_A_BLOCK,	/* u32: enum amdgpu_pmc_block */
	AMDGPU_PMC_CLAIM_A_EVENT,	/* u32: selector */
	AMDGPU_PMC_CLAIM_A_ACCUM,	/* u32: enum amdgpu_pmc_accum */
	AMDGPU_PMC_CLAIM_A_SLOT,	/* u32: absent while it is off the hardware */
	__AMDGPU_PMC_CLAIM_A_COUNT
};

/* Since the module was loaded. */
enum amdgpu_pmc_stat {
	AMDGPU_PMC_STAT_UNSPEC,
	AMDGPU_PMC_STAT_PAD,
	AMDGPU_PMC_STAT_READS,		/* register reads by the CPU */
	AMDGPU_PMC_STAT_WRITES,
	AMDGPU_PMC_STAT_BURSTS,		/* holds of amdgpu's locks, with interrupts off */
	AMDGPU_PMC_STAT_BURST_TIME,	/* their total length */
	AMDGPU_PMC_STAT_BURST_MAX,	/* most accesses in one, in process context */
	AMDGPU_PMC_STAT_DIRECT_MAX,	/* the same in perf's callbacks */
	AMDGPU_PMC_STAT_LOCK_REFUSALS,	/* callbacks that did not get the locks */
	AMDGPU_PMC_STAT_HANDOVERS,	/* times that amdgpu had to wait for a lock */
	AMDGPU_PMC_STAT_SAMPLES,	/* sample requests */
	AMDGPU_PMC_STAT_PROGRAMS,	/* times that the selects were written */
	AMDGPU_PMC_STAT_BLIND_TIME,	/* what that cost groups that were counting */
	AMDGPU_PMC_STAT_WAKEUPS,	/* runs of the GPU's worker */
	AMDGPU_PMC_STAT_FAULTS,		/* impossible values */
	AMDGPU_PMC_STAT_FOREIGN,	/* times that another profiler was found */
	AMDGPU_PMC_STAT_PREEMPTIONS,	/* of KFD's queues, to make them count */
	AMDGPU_PMC_STAT_BATCHES,	/* sent to amdgpu's queue, each with one doorbell */
	__AMDGPU_PMC_STAT_COUNT
};

#endif /* _UAPI_AMDGPU_PMC_H */
