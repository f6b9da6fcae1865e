// SPDX-License-Identifier: GPL-2.0
/*
 * User queues.  Packets retire in order, and a dispatch moves the counters but
 * runs no shader.  Layouts are those of hsa.h, hsa_ext_amd.h, amd_hsa_queue.h
 * and amd_hsa_signal.h.
 */
#include <string.h>

#include "chip/gpu.h"

enum { VENDOR_SPECIFIC, INVALID, KERNEL_DISPATCH, BARRIER_AND, AGENT_DISPATCH, BARRIER_OR };
enum { FORMAT_PM4_IB = 1, FORMAT_BARRIER_VALUE };
enum { CONDITION_EQ, CONDITION_NE, CONDITION_LT, CONDITION_GTE };

struct packet {
	u8 type, fences;
	u8 format, unused;	/* of a vendor packet */
	union {
		struct {
			u16 group[3], reserved;
			u32 grid[3];
		} dispatch;
		struct {
			u32 reserved;
			u64 signals[5];
		} __packed barrier;
		struct {
			u32 reserved;
			u64 signal;
			int64_t value, mask;
			u32 condition;
		} __packed barrier_value;
		u32 jump[4];	/* one PM4 packet, which calls the buffer */
		u8 body[52];
	};
	u64 completion_signal;
};

_Static_assert(sizeof(struct packet) == 64, "an AQL packet is 64 bytes");

struct signal {
	int64_t kind, value;
	u64 mailbox, event_id;
	u64 start_tick, end_tick;
};

/* In amd_queue_t, from read_dispatch_id */
#define QUEUE_PROPERTIES_OFFSET	52
#define ENABLE_PROFILING	BIT(3)

/* A queue while it is being run. */
struct context {
	struct gpu *gpu;
	struct user_queue *queue;
	struct hqd *hqds[MAX_XCCS], *first;
	struct stream ring;
	u64 report;		/* the address of its read index */
};

static struct signal *signal_at(const struct context *c, u64 handle)
{
	return gpu_memory(c->gpu, c->ring.space, handle & ~(sizeof(struct packet) - 1));
}

static int64_t signal_value(const struct context *c, u64 handle)
{
	return __atomic_load_n(&signal_at(c, handle)->value, __ATOMIC_ACQUIRE);
}

static bool barrier_passes(const struct context *c, const struct packet *p)
{
	unsigned int signals = 0, zero = 0;

	for (unsigned int i = 0; i < ARRAY_SIZE(p->barrier.signals); i++)
		if (p->barrier.signals[i]) {
			signals++;
			zero += !signal_value(c, p->barrier.signals[i]);
		}
	return zero == signals || (p->type == BARRIER_OR && zero);
}

static bool value_passes(const struct context *c, const struct packet *p)
{
	int64_t value, wanted = p->barrier_value.value;

	if (!p->barrier_value.signal)
		return true;
	value = signal_value(c, p->barrier_value.signal) & p->barrier_value.mask;

	switch (p->barrier_value.condition) {
	case CONDITION_EQ:
		return value == wanted;
	case CONDITION_NE:
		return value != wanted;
	case CONDITION_LT:
		return value < wanted;
	default:
		return value >= wanted;
	}
}

static void run_pm4(const struct context *c)
{
	struct stream jump = c->ring;

	jump.at += offsetof(struct packet, jump) / sizeof(u32);
	jump.end = jump.at + ARRAY_SIZE(((struct packet *)NULL)->jump);
	for (unsigned int xcc = 0; xcc < MAX_XCCS; xcc++)
		if (c->hqds[xcc]) {
			jump.space.xcc = xcc;
			pm4_run(jump, c->hqds[xcc]);
		}
}

static struct load dispatch_load(const struct context *c, const struct packet *p)
{
	struct board_work work = { };
	u64 grid = 1, group = 1;
	struct load load;

	/* Each XCC has its own enable bit.  So that a missed one shows, it hides every wave. */
	for (unsigned int xcc = 0; xcc < MAX_XCCS; xcc++)
		if (c->hqds[xcc]) {
			work.xcc_mask |= BIT(xcc);
			work.no_perfcount |= !c->hqds[xcc]->perfcount;
		}
	for (unsigned int i = 0; i < ARRAY_SIZE(p->dispatch.grid); i++) {
		grid *= p->dispatch.grid[i] ?: 1;
		group *= p->dispatch.group[i] ?: 1;
	}

	load = load_of_work(c->gpu->part, c->gpu->pm.board, &work);
	load_make_dispatch(&load, grid, group < UINT16_MAX ? group : UINT16_MAX);
	return load;
}

/* A dispatch lasts for the timer ticks of its work, or for dispatch_us if that is set. */
static bool dispatch_ends(const struct context *c, const struct packet *p)
{
	struct load load = dispatch_load(c, p);
	struct user_queue *queue = c->queue;
	struct perfmon *pm = &c->gpu->pm;

	if (!queue->running) {
		queue->running = true;
		pm->stats[STAT_DISPATCHES_BEGUN]++;
		queue->start_tick = perfmon_timer(pm);
		queue->duration = pm->switches[SW_DISPATCH_US] * NSEC_PER_USEC ?:
				  load.units * UNIT_TIMER_TICKS * TIMER_NSEC_PER_TICK;
		queue->end_time = pm->now + queue->duration;
	}
	if (pm->now < queue->end_time)
		return false;

	load.nsec = queue->duration;
	perfmon_run(pm, &load);
	pm->stats[STAT_DISPATCHES]++;
	return true;
}

/* Returns whether the packet is done. */
static bool execute(const struct context *c, const struct packet *p)
{
	switch (p->type) {
	case INVALID:
		return false;
	case KERNEL_DISPATCH:
		return dispatch_ends(c, p);
	case BARRIER_AND:
	case BARRIER_OR:
		return barrier_passes(c, p);
	case VENDOR_SPECIFIC:
		if (p->format == FORMAT_BARRIER_VALUE)
			return value_passes(c, p);
		if (p->format == FORMAT_PM4_IB) {
			run_pm4(c);
			return true;
		}
		break;
	}
	gpu_complain(c->gpu, "skipped an AQL packet of type %u, format %u", p->type, p->format);
	return true;
}

static void complete(const struct context *c, u64 handle)
{
	const u32 *properties = gpu_memory(c->gpu, c->ring.space,
					   c->report + QUEUE_PROPERTIES_OFFSET);
	struct signal *signal = signal_at(c, handle);
	const struct user_queue *queue = c->queue;

	if (*properties & ENABLE_PROFILING) {
		signal->start_tick = queue->running ? queue->start_tick : perfmon_timer(&c->gpu->pm);
		signal->end_tick = signal->start_tick +
				   (queue->running ? queue->duration / TIMER_NSEC_PER_TICK : 0);
	}
	__atomic_fetch_sub(&signal->value, 1, __ATOMIC_SEQ_CST);
}

/* Returns whether packets remain. */
static bool run_queue(struct context *c)
{
	/* The read index is kept in the guest alone, so that it outlives an eviction. */
	u64 *index = gpu_translate(c->gpu, c->ring.space, c->report);

	while (index && *index < c->queue->limit) {
		struct packet *slot, packet;
		u8 type;

		c->ring.at = *index * sizeof(packet) / sizeof(u32) & c->ring.mask;
		slot = gpu_translate(c->gpu, c->ring.space, c->ring.base + c->ring.at * sizeof(u32));
		if (!slot)
			return false;
		type = __atomic_load_n(&slot->type, __ATOMIC_ACQUIRE);
		packet = *slot;
		packet.type = type;
		if (!execute(c, &packet))
			return true;

		/* Once the signal moves, the guest may reuse or free the queue. */
		__atomic_store_n(&slot->type, INVALID, __ATOMIC_RELEASE);
		__atomic_store_n(index, *index + 1, __ATOMIC_RELEASE);
		if (packet.completion_signal)
			complete(c, packet.completion_signal);
		c->queue->running = false;
		c->gpu->aql_retired++;
		c->gpu->aql_active = c->gpu->pm.now;
	}
	return false;
}

static bool poll_queue(struct gpu *gpu, struct user_queue *queue)
{
	struct context c = { gpu, queue };

	for (unsigned int xcc = part_xccs(gpu->part); xcc--;) {
		c.hqds[xcc] = queue_find(gpu, xcc, queue->doorbell);
		c.first = c.hqds[xcc] ?: c.first;
	}
	if (!c.first)
		return false;
	c.ring = queue_ring(gpu, c.first);
	c.report = pair(&c.first->regs[CP_HQD_PQ_RPTR_REPORT_ADDR]) & ~7ull;
	return run_queue(&c);
}

/* The guest changes a signal without telling anyone, so call this often while nr_busy is set. */
void aql_poll(struct gpu *gpu)
{
	u64 retired;

	/* One queue's signal may release another. */
	do {
		retired = gpu->aql_retired;
		for (unsigned int i = gpu->nr_busy; i--;)
			if (!poll_queue(gpu, &gpu->busy[i]))
				gpu->busy[i] = gpu->busy[--gpu->nr_busy];
	} while (retired != gpu->aql_retired);
}

static struct user_queue *find_busy(struct gpu *gpu, u32 doorbell)
{
	for (unsigned int i = 0; i < gpu->nr_busy; i++)
		if (gpu->busy[i].doorbell == doorbell)
			return &gpu->busy[i];
	return NULL;
}

void aql_kick(struct gpu *gpu, u32 doorbell, u64 limit)
{
	struct user_queue *queue = find_busy(gpu, doorbell);

	gpu->aql_active = gpu->pm.now;
	if (queue && limit > queue->limit)
		queue->limit = limit;
	else if (!queue && gpu->nr_busy < MAX_USER_QUEUES)
		gpu->busy[gpu->nr_busy++] = (struct user_queue){ doorbell, limit };
	else if (!queue)
		gpu_complain(gpu, "more than %u queues are busy", MAX_USER_QUEUES);
}

void aql_forget(struct gpu *gpu, u32 doorbell)
{
	struct user_queue *queue = find_busy(gpu, doorbell);

	if (queue)
		*queue = gpu->busy[--gpu->nr_busy];
}
