// SPDX-License-Identifier: GPL-2.0
/*
 * Reaching registers through amdgpu's kernel interface queue, the KIQ, of which
 * each XCC has one.  The packets are those of amdgpu_kiq_rreg() and of the
 * queue's ring test.
 *
 * A batch starts with a NOP packet, whose body the command processor skips.  We
 * have it write the results there, and last of all an end mark.  So a batch needs
 * no GPU memory of ours, which might be gone if it ran late, and it leaves
 * amdgpu's fence numbers alone.
 */
#include <linux/spinlock.h>

#include "amdgpu.h"
#include "fields.h"
#include "kiq.h"

/* soc15d.h */
#define PACKET(opcode, dwords)	(0xc0000000u | ((dwords) - 1) << 16 | (opcode) << 8)
#define NOP			0x10
#define WRITE_DATA		0x37
#define COPY_DATA		0x40
#define SET_UCONFIG_REG		0x79
#define UCONFIG_START		0xc000
#define TO_MEMORY_CONFIRMED	0x100500

/* A packet names its own XCC's registers by the numbers that the first XCC's have. */
#define XCC_REGISTER_MASK	0xffff

/* Sizes in dwords.  A read has a place in the NOP as well as its packet. */
#define MAX_BATCH		1024
#define WRITE_SIZE		3
#define READ_SIZE		7
#define OVERHEAD		7	/* the NOP's header, the end mark and its packet */
#define NUDGE_SIZE		32

/* Places in a batch. */
#define END_MARK		1
#define FIRST_RESULT		2

#define DONE			1

struct amdgpu_ring;
typedef void (*set_wptr_t)(struct amdgpu_ring *ring);

/* A ring, and where we are in it. */
struct cursor {
	void *kiq;
	struct amdgpu_ring *ring;
	u32 *buffer;
	u32 mask;
	u64 at;
};

bool pmc_kiq_has_room(const struct pmc_kiq_batch *batch, unsigned int reads, unsigned int writes)
{
	writes += batch->n_ops - batch->n_reads;
	reads += batch->n_reads;
	return reads + writes <= PMC_KIQ_MAX_OPS &&
	       OVERHEAD + reads * READ_SIZE + writes * WRITE_SIZE <= MAX_BATCH;
}

/* The caller has made sure that there is room. */
void pmc_kiq_add(struct pmc_kiq_batch *batch, u32 reg, u32 value, u32 *result)
{
	batch->ops[batch->n_ops++] = (struct pmc_kiq_op){ reg, value, result };
	batch->n_reads += !!result;
}

void pmc_kiq_clear(struct pmc_kiq_batch *batch)
{
	batch->n_ops = 0;
	batch->n_reads = 0;
	batch->nudge = false;
}

/* Returns false unless the XCC has a queue that works, and takes a batch of our size. */
static bool find_ring(struct pmc_amdgpu *amdgpu, unsigned int xcc, struct cursor *c)
{
	if (!HAS(RING_SET_WPTR) || xcc >= LAYOUT_KIQS_SIZE / LAYOUT_KIQ_SIZE)
		return false;

	c->kiq = ARRAY(amdgpu->adev, KIQS, char) + xcc * LAYOUT_KIQ_SIZE;
	c->ring = ARRAY(c->kiq, KIQ_RING, struct amdgpu_ring);
	c->buffer = FIELD(c->ring, RING_BUFFER, u32 *);
	c->mask = FIELD(c->ring, RING_BUF_MASK, u32);
	return FIELD(c->ring, RING_ADEV, void *) == amdgpu->adev && c->buffer &&
	       FIELD(c->ring, RING_READY, bool) && FIELD(c->ring, RING_MAX_DW, u32) >= MAX_BATCH;
}

static u32 peek(const struct cursor *c, u64 at)
{
	return READ_ONCE(c->buffer[at & c->mask]);
}

static void emit(struct cursor *c, u32 dword)
{
	WRITE_ONCE(c->buffer[c->at++ & c->mask], dword);
}

static void emit_address(struct cursor *c, u64 at)
{
	u64 address = FIELD(c->ring, RING_GPU_ADDR, u64) + (at & c->mask) * sizeof(u32);

	emit(c, lower_32_bits(address));
	emit(c, upper_32_bits(address));
}

static void emit_store(struct cursor *c, u64 at, u32 value, unsigned int dwords)
{
	emit(c, PACKET(WRITE_DATA, 3 + dwords));
	emit(c, TO_MEMORY_CONFIRMED);
	emit_address(c, at);
	while (dwords--)
		emit(c, value);
}

/* Returns the batch's first dword. */
static u32 emit_batch(struct pmc_amdgpu *amdgpu, unsigned int xcc, struct cursor *c,
		      const struct pmc_kiq_batch *batch)
{
	unsigned int results = batch->nudge ? NUDGE_SIZE : batch->n_reads, i;
	u64 start = c->at, result = start + FIRST_RESULT;
	const struct pmc_kiq_op *op;

	emit(c, PACKET(NOP, 1 + results));
	for (i = 0; i <= results; i++)
		emit(c, 0);

	/* What a nudge stores must fit the NOP, and a store cannot wrap round the ring. */
	if (batch->nudge)
		emit_store(c, result, 0, min(results, c->mask + 1 - (u32)(result & c->mask)));

	for (op = batch->ops; op < batch->ops + batch->n_ops; op++) {
		u32 base = amdgpu->bases[xcc][PMC_REG_BASE(op->reg) % PMC_MAX_BASES];
		u32 reg = (base + PMC_REG_OFFSET(op->reg)) & XCC_REGISTER_MASK;

		if (op->result) {
			emit(c, PACKET(COPY_DATA, 5));
			emit(c, TO_MEMORY_CONFIRMED);
			emit(c, reg);
			emit(c, 0);
			emit_address(c, result++);
		} else {
			emit(c, PACKET(SET_UCONFIG_REG, 2));
			emit(c, reg - UCONFIG_START);
			emit(c, op->value);
		}
	}
	emit_store(c, start + END_MARK, DONE, 1);
	return PACKET(NOP, 1 + results);
}

/* A reset or a resume fills the ring with padding, which takes our header with it. */
static bool is_waiting(const struct cursor *c, const struct pmc_kiq_ticket *ticket)
{
	return ticket->header && peek(c, ticket->start) == ticket->header &&
	       !peek(c, ticket->start + END_MARK);
}

/**
 * pmc_kiq_submit() - give a batch to an XCC's command processor
 * @amdgpu: the driver
 * @xcc: a logical one
 * @batch: not empty
 * @ticket: that of the XCC's last batch; becomes that of this one
 *
 * amdgpu checks for no free space in the ring, so we never have two batches in it.
 * It takes the ring's lock with interrupts on, so we cannot wait for that.
 *
 * Return: 0; -ENODEV if there is no such queue; -EBUSY if its lock is held; or
 * -ETIMEDOUT if the last batch has still not run.
 */
int pmc_kiq_submit(struct pmc_amdgpu *amdgpu, unsigned int xcc, const struct pmc_kiq_batch *batch,
		   struct pmc_kiq_ticket *ticket)
{
	struct cursor c;
	spinlock_t *lock;	/* amdgpu's, for the ring */
	void *funcs;

	if (!find_ring(amdgpu, xcc, &c))
		return -ENODEV;
	if (is_waiting(&c, ticket))
		return -ETIMEDOUT;

	lock = FIELD_AT(c.kiq, KIQ_LOCK, spinlock_t);
	if (!spin_trylock(lock))
		return -EBUSY;

	funcs = FIELD(c.ring, RING_FUNCS, void *);
	c.at = FIELD(c.ring, RING_WPTR, u64);
	ticket->start = c.at;
	ticket->header = emit_batch(amdgpu, xcc, &c, batch);
	while (c.at & FIELD(funcs, RING_ALIGN_MASK, u32))
		emit(&c, FIELD(funcs, RING_NOP, u32));
	WRITE_ONCE(*FIELD_AT(c.ring, RING_WPTR, u64), c.at & FIELD(c.ring, RING_PTR_MASK, u64));

	/* The packets before the doorbell, as in amdgpu_ring_commit(). */
	mb();
	FIELD(funcs, RING_SET_WPTR, set_wptr_t)(c.ring);
	spin_unlock(lock);
	return 0;
}

/**
 * pmc_kiq_collect() - take the results of a batch, if it has run
 * @amdgpu: the driver
 * @xcc: a logical one
 * @batch: as it was submitted
 * @ticket: from pmc_kiq_submit()
 *
 * Return: 0; -EINPROGRESS; -ENODEV; or -ESTALE if amdgpu has since come so far
 * round the ring that it may have written over them.
 */
int pmc_kiq_collect(struct pmc_amdgpu *amdgpu, unsigned int xcc, const struct pmc_kiq_batch *batch,
		    struct pmc_kiq_ticket *ticket)
{
	u64 result = ticket->start + FIRST_RESULT, since;
	const struct pmc_kiq_op *op;
	struct cursor c;

	if (!find_ring(amdgpu, xcc, &c))
		return -ENODEV;
	if (peek(&c, ticket->start + END_MARK) != DONE)
		return -EINPROGRESS;
	ticket->header = 0;

	/* The GPU wrote the results before the mark. */
	dma_rmb();
	for (op = batch->ops; op < batch->ops + batch->n_ops; op++)
		if (op->result)
			*op->result = peek(&c, result++);

	/* The results before the pointer that vouches for them; amdgpu's lock orders its side. */
	smp_rmb();
	since = (FIELD(c.ring, RING_WPTR, u64) - ticket->start) & FIELD(c.ring, RING_PTR_MASK, u64);
	return since > c.mask / 2 ? -ESTALE : 0;
}
