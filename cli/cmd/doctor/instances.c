// SPDX-License-Identifier: GPL-2.0
/*
 * Does each instance of a block answer for itself?
 *
 * One count that differs between instances proves it.  Equal counts disprove
 * nothing: in AMD's published results for a copy kernel, an MI300A's channels
 * agree on TCC_MISS.  So a failure takes instances that agree even on cycles of
 * waiting, and beside that a fact which even work does not explain.
 */
#include "instances.h"

struct block {
	const char *name;
	const char *cycles;	/* depends on timing */
	const char *items;
	const char *twin;	/* counts those items in another block; or NULL */
};

/*
 * Twins are equal in all of AMD's published results for that kernel.  The L2 has
 * none: on an MI200, TCC_REQ is less than the requests that the TCPs sent.
 */
static const struct block blocks[] = {
	{ "TCC", "TCC_BUSY", "TCC_MISS", NULL },
	{ "SQ", "SQ_WAVE_CYCLES", "SQ_WAVES", "SPI_CSN_WAVE" },
	{ "TA", "TA_TA_BUSY", "TA_TOTAL_WAVEFRONTS", "SQ_INSTS_VMEM" },
};

enum axis { AXIS_UNIT, AXIS_SE, AXIS_XCC, AXIS_COUNT };

static const char * const axis_names[AXIS_COUNT] = { "unit", "shader engine", "XCC" };

/* In rising order of what they prove. */
enum spread { SPREAD_SINGLE, SPREAD_EQUAL, SPREAD_DISTINCT };

static bool in_line(const struct plan_value *a, const struct plan_value *b, enum axis axis)
{
	return (axis == AXIS_UNIT || a->unit == b->unit) && (axis == AXIS_SE || a->se == b->se) &&
	       (axis == AXIS_XCC || a->xcc == b->xcc);
}

static enum spread spread_along(const struct trial *t, const char *event, enum axis axis)
{
	enum spread spread = SPREAD_SINGLE;

	trial_for_each(a, t, event)
		trial_for_each(b, t, event) {
			if (a == b || !in_line(a, b, axis))
				continue;
			if (trial_count(t, a) != trial_count(t, b))
				return SPREAD_DISTINCT;
			spread = SPREAD_EQUAL;
		}
	return spread;
}

/* The module wrote a select to one instance alone, and did not find it there. */
static bool mark_was_lost(struct doctor *d, const struct trial *t)
{
	struct gpu now;

	return !netlink_get_gpu(d->machine.netlink, t->gpu->number, &now) &&
	       now.features & AMDGPU_PMC_FEATURE_PROBED &&
	       !(now.features & AMDGPU_PMC_FEATURE_READBACK);
}

/* Why even work is not the reason that @block is equal along @axis, to be freed; or NULL. */
static char *find_evidence(struct doctor *d, const struct trial *t, const struct block *block,
			   enum axis axis)
{
	__u64 items = trial_total(t, block->items);
	__u64 twin = block->twin ? trial_total(t, block->twin) : 0;

	if (!trial_total(t, block->cycles))
		return NULL;
	if (axis == AXIS_XCC)
		return spread_along(t, "GRBM_COUNT", axis) != SPREAD_EQUAL ? NULL :
		       xstrdup("so does GRBM_COUNT, though XCCs latch at different times");
	/* Either may be 0 only because it is blind. */
	if (items && twin && !trial_near(items, twin))
		return xasprintf("%s adds up to %llu where %s is %llu", block->items, items,
				 block->twin, twin);
	if (mark_was_lost(d, t))
		return xstrdup("a select written to one instance did not read back");
	return NULL;
}

static void report_equal(struct doctor *d, const struct trial *t, const struct block *block,
			 enum axis axis)
{
	char *evidence = find_evidence(d, t, block, axis);

	if (evidence) {
		report(d, t->gpu, VERDICT_FAIL, "instances", "%s reads the same on every %s, and %s",
		       block->cycles, axis_names[axis], evidence);
		report_bug(d);
	} else {
		report(d, t->gpu, VERDICT_SKIP, "instances",
		       "%s counts the same on every %s, which even work can explain",
		       block->name, axis_names[axis]);
		report_cure(d, "give a command with small kernels of odd sizes; if this stays, file a bug");
	}
	free(evidence);
}

static void report_distinct(struct doctor *d, const struct trial *t, const char *event)
{
	unsigned int n = 0, counted = 0;

	trial_for_each(v, t, event) {
		n++;
		counted += !!trial_count(t, v);
	}
	report(d, t->gpu, VERDICT_OK, "instances", "%s differs between instances, and %u of %u counted",
	       event, counted, n);
}

static void check_block(struct doctor *d, const struct trial *t, const struct block *block)
{
	const char *proof = NULL;

	if (!trial_total(t, block->cycles) && !trial_total(t, block->items))
		return;

	for (enum axis axis = 0; axis < AXIS_COUNT; axis++) {
		enum spread cycles = spread_along(t, block->cycles, axis);
		enum spread spread = MAX(cycles, spread_along(t, block->items, axis));

		if (spread == SPREAD_EQUAL) {
			report_equal(d, t, block, axis);
			return;
		}
		if (spread == SPREAD_DISTINCT && !proof)
			proof = cycles == SPREAD_DISTINCT ? block->cycles : block->items;
	}
	if (proof)
		report_distinct(d, t, proof);
}

void check_instances(struct doctor *d, const struct trial *t)
{
	for (size_t i = 0; i < ARRAY_SIZE(blocks); i++)
		check_block(d, t, &blocks[i]);
}
