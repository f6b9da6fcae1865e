// SPDX-License-Identifier: GPL-2.0
/*
 * Properties of plans, over seeded random specs and topologies.  The GPU is a
 * model here: it reads a perf event's config words as the uapi header defines
 * them, and every counter of every instance has a count of its own.
 */
#include <math.h>
#include <string.h>

#include "helpers.h"
#include "lib/text.h"

#include "kselftest_harness.h"

#define ROUNDS		150
#define MAX_ASKS	96

/* A name in a random spec, and what it must come to. */
struct ask {
	char name[SPEC_MAX_NAME + 16];
	enum { ASK_METRIC, ASK_SUM, ASK_AVR, ASK_MAX, ASK_MIN, ASK_INDEX, ASK_KINDS } kind;
	const struct pmc_block_desc *block;
	unsigned int selector, accum, index;
};

struct sample {
	struct target target;
	struct ask asks[MAX_ASKS];
	unsigned int n_asks;
	struct spec *spec;
	struct plan *plan;
};

static __u64 model_count(unsigned int block, unsigned int selector, unsigned int accum,
			 unsigned int inst)
{
	__u64 x = ((((__u64)block << 16 | selector) << 2 | accum) << 16 | inst) + 1;

	return x * 0x9e3779b97f4a7c15ULL >> 24;
}

static bool model_present(const struct target_block *block, unsigned int inst)
{
	return inst < block->xccs * block->ses * block->units &&
	       block->present[inst / 32] & 1u << inst % 32;
}

static bool mask_has(unsigned int mask, unsigned int bit)
{
	return !mask || mask >> bit & 1;
}

/* Aborts where the module would refuse the event. */
static __u64 model_read(const struct target *target, const struct plan_event *event)
{
	unsigned int id = PLAN_FIELD(BLOCK, event->config), found = 0;
	const struct target_block *block = &target->blocks[id];
	__u64 total = 0;

	for (unsigned int inst = 0; inst < block->xccs * block->ses * block->units; inst++) {
		bool chosen = inst == PLAN_FIELD(INST, event->config1);

		if (PLAN_FIELD(SUM, event->config))
			chosen = mask_has(PLAN_FIELD(XCC_MASK, event->config1),
					  inst / block->units / block->ses) &&
				 mask_has(PLAN_FIELD(UNIT_MASK, event->config2), inst % block->units);
		if (!chosen || !model_present(block, inst))
			continue;
		total += model_count(id, PLAN_FIELD(EVENT, event->config),
				     PLAN_FIELD(ACCUM, event->config), inst);
		found++;
	}
	if (!found || found != event->reads)
		abort();
	return total;
}

/* What the plan gives for @name.  False if it has no such value. */
static bool model_evaluate(const struct plan *plan, const char *name, struct number *result)
{
	for (const struct plan_pass *p = plan->passes; p < plan->passes + plan->n_passes; p++) {
		const struct plan_value *value = value_named(p, name);
		__u64 *counts;

		if (!value)
			continue;
		counts = xcalloc(p->n_events, sizeof(*counts));
		for (unsigned int i = 0; i < p->n_events; i++)
			counts[i] = model_read(&plan->target, &p->events[i]);
		*result = plan_evaluate(value, counts, 1, NULL);
		free(counts);
		return true;
	}
	return false;
}

/* The same for an event, worked out with no plan. */
static struct number model_expect(const struct sample *s, const struct ask *ask)
{
	const struct target_block *block = &s->target.blocks[ask->block->id];
	unsigned int per_xcc = block->ses * block->units, n = 0;
	unsigned int first = block->xccs > 1 ? s->target.first_xcc * per_xcc : 0;
	unsigned int end = first + (block->xccs > 1 ? s->target.n_xccs : 1) * per_xcc;
	__u64 sum = 0, max = 0, min = ~0ULL;

	for (unsigned int inst = first; inst < end; inst++) {
		__u64 count = model_count(ask->block->id, ask->selector, ask->accum, inst);
		bool flat = s->spec->indexing == SPEC_INDEXING_FLAT;

		if (!model_present(block, inst) ||
		    (ask->kind == ASK_INDEX &&
		     ask->index != (flat ? inst - first : inst % block->units)))
			continue;
		sum += count;
		max = MAX(max, count);
		min = MIN(min, count);
		n++;
	}
	if (!n)
		return (struct number){ .kind = NUMBER_NONE };
	if (ask->kind == ASK_AVR)
		return number_real((double)sum / n);
	return number_integer(ask->kind == ASK_MAX ? max : ask->kind == ASK_MIN ? min : sum);
}

static bool number_same(struct number a, struct number b)
{
	return a.kind == b.kind && a.integer == b.integer &&
	       fabs(a.real - b.real) <= 1e-12 * fabs(a.real);
}

static void random_target(struct target *target)
{
	const struct pmc_catalog *catalog = &pmc_catalogs[random_below(pmc_n_archs)];

	target_from_product(target, catalog, &catalog->products[random_below(catalog->n_products)]);
	/* It stands for a real GPU, which says which of its CUs are harvested. */
	target->product = NULL;
	do {
		target->n_xccs = 1 + random_below(target->xccs);
	} while (target->xccs % target->n_xccs);
	target->first_xcc = random_below(target->xccs / target->n_xccs) * target->n_xccs;

	for (unsigned int b = 0; b < catalog->arch->n_blocks; b++) {
		const struct pmc_block_desc *desc = &catalog->arch->blocks[b];
		struct target_block *block = &target->blocks[desc->id];

		for (unsigned int i = 0; desc->scope == PMC_SCOPE_CU && i < 12; i++) {
			unsigned int inst = random_below(block->xccs * block->ses * block->units);

			block->present[inst / 32] &= ~(1u << inst % 32);
		}
	}
}

static bool random_event(const struct sample *s, struct ask *ask, bool flat)
{
	static const char * const suffixes[] = { "", "_sum", "_avr", "_max", "_min", "" };
	const struct pmc_arch_desc *arch = s->target.catalog->arch;
	const struct pmc_block_desc *block = &arch->blocks[random_below(arch->n_blocks)];
	const struct pmc_event_desc *event;
	char index[16] = "";

	if (!block->n_events)
		return false;
	/* Often the first few, so that names share counters. */
	event = &block->events[random_below(random_below(2) ? MIN(block->n_events, 3) :
							      block->n_events)];
	if (block->accum[1] && (event->selector == block->accum[1] ||
				event->selector == block->accum[2]))
		return false;

	ask->block = block;
	ask->selector = event->selector;
	ask->accum = event->flags & PMC_EVENT_LEVEL && block->accum[1] && random_below(2);
	ask->index = random_below(flat ? target_instances(&s->target, block->id) :
					 s->target.blocks[block->id].units);
	if (ask->kind == ASK_INDEX)
		snprintf(index, sizeof(index), "[%u]", ask->index);
	snprintf(ask->name, sizeof(ask->name), "%s%s%s%s", event->name, ask->accum ? "_ACCUM" : "",
		 suffixes[ask->kind], index);
	return true;
}

static void random_sample(struct sample *s, unsigned int seed)
{
	struct text_stream text;
	bool flat;

	random_seed(seed);
	random_target(&s->target);
	flat = random_below(2);
	s->n_asks = 1 + random_below(MAX_ASKS);

	text_begin(&text);
	for (unsigned int i = 0; i < s->n_asks; i++) {
		const struct pmc_catalog *catalog = s->target.catalog;
		struct ask *ask = &s->asks[i];

		do {
			ask->kind = random_below(ASK_KINDS);
		} while (ask->kind != ASK_METRIC && !random_event(s, ask, flat));
		if (ask->kind == ASK_METRIC)
			snprintf(ask->name, sizeof(ask->name), "%s",
				 catalog->metrics[random_below(catalog->n_metrics)].name);
		fprintf(text.file, "%s %s", !i || !random_below(12) ? "\npmc:" : "", ask->name);
	}

	s->spec = xcheck(spec_of(text_end(&text)));
	s->spec->indexing = flat ? SPEC_INDEXING_FLAT : SPEC_INDEXING_UNIT;
	s->spec->pack = random_below(2);
	s->spec->literal = !random_below(4);
	s->plan = plan_new(s->spec, &s->target);
	free(text.text);
}

static void sample_free(struct sample *s)
{
	plan_free(s->plan);
	spec_free(s->spec);
}

#define for_each_sample(s, seed) \
	for (unsigned int seed = 1; seed <= ROUNDS && (random_sample(s, seed), true); \
	     sample_free(s), seed++)

/* The uapi header's rule: an accumulator takes two slots, and its level shares one. */
static unsigned int slots_in_use(const struct plan_pass *pass, unsigned int block)
{
	unsigned char seen[1024] = { };
	unsigned int used = 0;

	for (unsigned int i = 0; i < pass->n_events; i++)
		if (PLAN_FIELD(BLOCK, pass->events[i].config) == block)
			seen[PLAN_FIELD(EVENT, pass->events[i].config)] |=
				1 << PLAN_FIELD(ACCUM, pass->events[i].config);
	for (size_t i = 0; i < ARRAY_SIZE(seen); i++)
		used += seen[i] > 1 ? 2 * __builtin_popcount(seen[i] >> 1) : seen[i];
	return used;
}

FIXTURE(plans) {
	struct sample s;
};

FIXTURE_SETUP(plans)
{
	hush();
}

FIXTURE_TEARDOWN(plans)
{
}

TEST_F_TIMEOUT(plans, never_overfill_a_block, 600)
{
	struct sample *s = &self->s;

	for_each_sample(s, seed) {
		ASSERT_NE(NULL, s->plan) TH_LOG("seed %u", seed);
		for (unsigned int i = 0; i < s->plan->n_passes; i++) {
			for (unsigned int b = 0; b < __AMDGPU_PMC_BLOCK_COUNT; b++) {
				const struct plan_pass *pass = &s->plan->passes[i];

				/* A name with only harvested instances has a slot, but no event. */
				ASSERT_LE(slots_in_use(pass, b), pass->slots[b])
					TH_LOG("seed %u", seed);
				ASSERT_LE(pass->slots[b], s->target.blocks[b].slots)
					TH_LOG("seed %u", seed);
			}
		}
	}
	EXPECT_FALSE(leaked());
}

/* A metric that was split, or mixed up with its neighbours, differs from itself alone. */
static struct number metric_alone(const struct sample *s, const char *name)
{
	struct spec *spec = spec_new();
	struct number result = { };
	struct plan *plan;

	spec_read_names(spec, name);
	plan = xcheck(plan_new(spec, &s->target));
	model_evaluate(plan, name, &result);
	plan_free(plan);
	spec_free(spec);
	return result;
}

TEST_F_TIMEOUT(plans, give_every_name_its_value, 600)
{
	struct sample *s = &self->s;

	for_each_sample(s, seed) {
		ASSERT_NE(NULL, s->plan) TH_LOG("seed %u", seed);
		for (unsigned int i = 0; i < s->n_asks; i++) {
			const struct ask *ask = &s->asks[i];
			struct number got, expected;
			bool found = false;

			for (unsigned int p = 0; p < s->plan->n_passes; p++)
				found |= !!value_named(&s->plan->passes[p], ask->name);
			ASSERT_TRUE(found) TH_LOG("seed %u lost %s", seed, ask->name);
			/* The model is slow, so only some are worked out. */
			if (i % 8 != seed % 8)
				continue;

			model_evaluate(s->plan, ask->name, &got);
			expected = ask->kind ? model_expect(s, ask) : metric_alone(s, ask->name);
			ASSERT_TRUE(number_same(expected, got))
				TH_LOG("seed %u: %s is %f, not %f", seed, ask->name, got.real,
				       expected.real);
		}
	}
}

TEST_F_TIMEOUT(plans, pack_between_the_bound_and_the_spec_and_always_alike, 600)
{
	struct sample *s = &self->s;

	for_each_sample(s, seed) {
		struct plan *written, *packed, *again;

		s->spec->pack = false;
		written = xcheck(plan_new(s->spec, &s->target));
		s->spec->pack = true;
		packed = xcheck(plan_new(s->spec, &s->target));
		again = xcheck(plan_new(s->spec, &s->target));

		ASSERT_LE(packed->n_passes, written->n_passes) TH_LOG("seed %u", seed);
		ASSERT_GE(packed->n_passes, packed->lower_bound) TH_LOG("seed %u", seed);
		ASSERT_EQ(packed->n_passes, again->n_passes);
		for (unsigned int p = 0; p < packed->n_passes; p++) {
			ASSERT_EQ(packed->passes[p].n_values, again->passes[p].n_values);
			for (unsigned int i = 0; i < packed->passes[p].n_values; i++)
				ASSERT_STREQ(packed->passes[p].values[i].name,
					     again->passes[p].values[i].name);
		}
		plan_free(again);
		plan_free(packed);
		plan_free(written);
	}
}

/* Tries every way to put @n sets of TCC selectors into @limit passes of four. */
static bool exhaust(const unsigned int *sets, unsigned int n, unsigned int *passes,
		    unsigned int limit)
{
	for (unsigned int p = 0; n && p < limit; p++) {
		unsigned int before = passes[p];

		passes[p] |= *sets;
		if (__builtin_popcount(passes[p]) <= 4 && exhaust(sets + 1, n - 1, passes, limit))
			return true;
		passes[p] = before;
	}
	return !n;
}

TEST_F_TIMEOUT(plans, pack_as_well_as_trying_everything, 600)
{
	struct target target = target_of("gfx942");

	for (unsigned int seed = 1; seed <= 2 * ROUNDS; seed++) {
		unsigned int sets[9] = { }, passes[9] = { }, fewest = 1;
		struct text_stream text;
		struct spec *spec;
		struct plan *plan;

		random_seed(seed);
		text_begin(&text);
		for (size_t i = 0; i < ARRAY_SIZE(sets); i++) {
			fprintf(text.file, "pmc: M%zu\ndefine: M%zu = 0", i, i);
			for (unsigned int terms = 1 + random_below(3); terms; terms--) {
				unsigned int selector = random_below(9);

				sets[i] |= 1u << selector;
				fprintf(text.file, " + TCC_%03u", selector);
			}
			fputc('\n', text.file);
		}
		while (!exhaust(sets, ARRAY_SIZE(sets), passes, fewest))
			fewest++;

		spec = xcheck(spec_of(text_end(&text)));
		spec->pack = true;
		plan = xcheck(plan_new(spec, &target));
		ASSERT_EQ(fewest, plan->n_passes) TH_LOG("seed %u", seed);
		ASSERT_TRUE(plan->minimal);
		plan_free(plan);
		spec_free(spec);
		free(text.text);
	}
}

static struct plan *plan_of(const char *text, const struct target *target)
{
	struct spec *spec = spec_of(text);

	return spec ? plan_new(spec, target) : NULL;
}

TEST_F(plans, keep_a_name_to_its_device)
{
	struct target target = target_of("gfx942");
	const char *text = "pmc: GRBM_COUNT SQ_IFETCH_LEVEL SQ_WAVES:device=1 SQ_ACCUM_PREV";

	target.device = 0;
	EXPECT_EQ(NULL, value_named(plan_of(text, &target)->passes, "SQ_ACCUM_PREV"));
	EXPECT_EQ(NULL, value_named(plan_of(text, &target)->passes, "SQ_WAVES"));
	EXPECT_NE(NULL, value_named(plan_of(text, &target)->passes, "GRBM_COUNT"));
	target.device = 1;
	EXPECT_NE(NULL, value_named(plan_of(text, &target)->passes, "SQ_WAVES"));
}

TEST_F(plans, leave_a_harvested_unit_out_of_a_list_and_mark_it_if_named)
{
	struct target target = target_of("MI300X");
	const struct plan_pass *pass;

	target.blocks[AMDGPU_PMC_BLOCK_TA].present[1] &= ~(1u << 7);
	pass = plan_of("pmc: TA_TA_BUSY[*] TA_TOTAL_WAVEFRONTS[39]", &target)->passes;

	EXPECT_EQ(319, pass->n_events);
	EXPECT_EQ(NULL, value_named(pass, "TA_TA_BUSY[39]"));
	EXPECT_STREQ("absent", value_named(pass, "TA_TOTAL_WAVEFRONTS[39]")->note);
}

TEST_F(plans, mark_values_that_rest_on_per_wave_events)
{
	struct target target = target_of("gfx942");
	const struct plan_pass *pass = plan_of("pmc: VALUBusy FETCH_SIZE SQ:300", &target)->passes;

	EXPECT_EQ(PLAN_GATED, value_named(pass, "VALUBusy")->flags & PLAN_GATED);
	EXPECT_EQ(0, value_named(pass, "FETCH_SIZE")->flags);
	EXPECT_EQ(PLAN_GATED | PLAN_KFD_ONLY, value_named(pass, "SQ:300")->flags);
}

/* @formula, where H is TCC_HIT's total, and M is TCC_MISS's. */
static struct number calculate(const char *formula, __u64 hit, __u64 miss)
{
	char *text = xasprintf("define: H = TCC_HIT\ndefine: M = TCC_MISS\n"
			       "define: X = %s\npmc: H M X", formula);
	struct target target = target_of("MI300X");
	const struct plan *plan = xcheck(plan_of(text, &target));

	return plan_evaluate(value_named(plan->passes, "X"), (__u64[]){ hit, miss }, 0.5, NULL);
}

TEST(formulas_follow_arithmetic)
{
	EXPECT_TRUE(calculate("H + M * 3", 2, 5).real == 17);
	EXPECT_TRUE(calculate("(H + M) * 3", 2, 5).real == 21);
	EXPECT_TRUE(calculate("H - M - 1", 2, 5).real == -4);
	EXPECT_TRUE(calculate("100 / H / M", 2, 5).real == 10);
	EXPECT_TRUE(calculate("-H * -1.5e1", 2, 5).real == 30);
	EXPECT_TRUE(calculate("H / SECONDS", 2, 5).real == 4);
	EXPECT_TRUE(calculate("avr(TCC_HIT)", 256, 5).real == 2);
	EXPECT_TRUE(calculate("CU_NUM + SE_NUM / XCC_NUM + GPIN_001", 0, 0).real == 304 + 4 + 1216);
}

TEST(formulas_lose_no_count_in_a_difference)
{
	EXPECT_TRUE(calculate("H - M", (1ULL << 60) + 1, 1ULL << 60).real == 1);
}

TEST(a_zero_divisor_is_not_available)
{
	EXPECT_EQ(NUMBER_NONE, calculate("H / M", 2, 0).kind);
	EXPECT_EQ(NUMBER_NONE, calculate("1 / (H / M)", 2, 0).kind);
	EXPECT_EQ(NUMBER_NONE, calculate("0 * (H / M)", 0, 0).kind);
	EXPECT_EQ(NUMBER_NONE, calculate("GPIN_000", 0, 0).kind);
	EXPECT_EQ(NUMBER_REAL, calculate("M / H", 2, 0).kind);
}

TEST(the_older_fold_sums_over_engines_first)
{
	struct target target = target_of("MI100");
	struct plan *plan = plan_of("define: X = max(TA_TA_BUSY, 3)\npmc: X", &target);
	const struct pmc_event_desc *event = plan->passes->events->desc;
	__u64 sums[3] = { };
	struct number got;

	for (unsigned int inst = 0; inst < 128; inst++)
		if (inst % 16 < 3)
			sums[inst % 16] += model_count(AMDGPU_PMC_BLOCK_TA, event->selector, 0, inst);
	ASSERT_TRUE(model_evaluate(plan, "X", &got));
	EXPECT_TRUE(got.real == MAX(sums[0], MAX(sums[1], sums[2])));
	EXPECT_EQ(3, plan->passes->n_events);
}

TEST(gpu_time_is_in_milliseconds_of_the_clock)
{
	struct target target = target_of("MI300X");
	const struct plan *plan;

	target.clock_khz = 25000;
	plan = plan_of("pmc: GPUTime", &target);
	ASSERT_EQ(1, plan->passes->n_events);
	EXPECT_TRUE(plan_evaluate(plan->passes->values, (__u64[]){ 75000 }, 0, NULL).real == 3);
}

TEST_HARNESS_MAIN
