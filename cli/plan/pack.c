// SPDX-License-Identifier: GPL-2.0
/*
 * This is bin packing in which items overlap, so it is hard in general.  A greedy
 * placement nearly always meets the lower bound.  Where it does not, a backtracking
 * search tries one pass fewer until that fails.  Effort is counted in steps, not in
 * time, so that the same spec always gives the same plan.
 */
#include <string.h>

#include "lib/alloc.h"
#include "pack.h"

#define N_BLOCKS	__AMDGPU_PMC_BLOCK_COUNT
#define N_STAGE_MASKS	(AMDGPU_PMC_STAGE_ALL + 1)

/* A distinct need. */
struct parcel {
	const struct need *need;
	unsigned int first;		/* index of the first need that equals it */
	unsigned int size;		/* slots */
	unsigned int pass, trial;
	/* Slots that this and later parcels need for counters that no earlier one has. */
	__u16 unseen[N_BLOCKS];
};

struct packer {
	const struct target *target;
	struct parcel *parcels;
	struct slots *passes;
	unsigned int n_parcels;
	unsigned int limit;		/* passes that the search may use */
	unsigned int used[N_BLOCKS];	/* in all of them */
	unsigned long *effort;
};

/* A slot's worth of a need: an event, or one of its accumulators. */
struct share {
	struct counter counter;
	unsigned int owner;
};

static int share_compare(const void *a, const void *b)
{
	const struct share *x = a, *y = b;

	return counter_compare(&x->counter, &y->counter) ?: (int)x->owner - (int)y->owner;
}

struct shares {
	struct pool pool;
	struct share *list;
	unsigned int n;
};

static void shares_add(struct shares *shares, const struct need *need, unsigned int owner)
{
	for (unsigned int i = 0; i < need->n; i++) {
		struct share share = { need->counters[i], owner };

		*POOL_PUSH(&shares->pool, shares->list, shares->n) = share;
		if (!share.counter.accum)
			continue;
		share.counter.accum = AMDGPU_PMC_ACCUM_NONE;
		*POOL_PUSH(&shares->pool, shares->list, shares->n) = share;
	}
}

/* Keeps one of each, with its lowest owner. */
static void shares_settle(struct shares *shares)
{
	unsigned int kept = 0;

	if (shares->n)
		qsort(shares->list, shares->n, sizeof(*shares->list), share_compare);
	for (unsigned int i = 0; i < shares->n; i++)
		if (!kept || counter_compare(&shares->list[i].counter,
					     &shares->list[kept - 1].counter))
			shares->list[kept++] = shares->list[i];
	shares->n = kept;
}

/* A block needs its slots over again for each pass, and stage masks share none. */
unsigned int pack_lower_bound(const struct target *target, const struct need *needs,
			      unsigned int n)
{
	unsigned int by_stage[N_STAGE_MASKS] = { }, run = 0, staged = 0;
	struct shares shares = { };

	for (unsigned int i = 0; i < n; i++)
		shares_add(&shares, &needs[i], 0);
	shares_settle(&shares);

	for (unsigned int i = 0; i < shares.n; i++) {
		const struct counter *c = &shares.list[i].counter;
		const struct counter *before = &shares.list[i ? i - 1 : 0].counter;

		run = c->block == before->block && c->stage == before->stage ? run + 1 : 1;
		by_stage[c->stage] = MAX(by_stage[c->stage],
					 howmany(run, target->blocks[c->block].slots));
	}
	pool_free(&shares.pool);

	for (unsigned int stage = 1; stage < N_STAGE_MASKS; stage++)
		staged += by_stage[stage];
	return MAX(MAX(staged, by_stage[0]), 1);
}

static int parcel_by_need(const void *a, const void *b)
{
	const struct parcel *x = a, *y = b;

	return need_compare(x->need, y->need) ?: (int)x->first - (int)y->first;
}

static int parcel_by_size(const void *a, const void *b)
{
	const struct parcel *x = a, *y = b;

	return (int)y->size - (int)x->size ?: (int)x->first - (int)y->first;
}

/* Makes the parcels, largest first, and sets @firsts[i] to the first need that equals i. */
static void packer_fill(struct packer *packer, const struct need *needs, unsigned int n,
			unsigned int *firsts)
{
	struct parcel *parcels = xcalloc(n, sizeof(*parcels));
	unsigned int kept = 0;

	for (unsigned int i = 0; i < n; i++) {
		struct slots alone;

		alone.use = (struct slots_use){ };
		parcels[i].need = &needs[i];
		parcels[i].first = i;
		parcels[i].size = slots_add(&alone, packer->target, &needs[i]);
	}

	qsort(parcels, n, sizeof(*parcels), parcel_by_need);
	for (unsigned int i = 0; i < n; i++) {
		if (!kept || need_compare(parcels[i].need, parcels[kept - 1].need))
			parcels[kept++] = parcels[i];
		firsts[parcels[i].first] = parcels[kept - 1].first;
	}
	qsort(parcels, kept, sizeof(*parcels), parcel_by_size);

	packer->parcels = parcels;
	packer->n_parcels = kept;
}

/* The slots that @need would add to a pass, or -1 if it does not fit. */
static int packer_try(struct packer *packer, unsigned int pass, const struct need *need)
{
	struct slots_use before = packer->passes[pass].use;
	int added = slots_add(&packer->passes[pass], packer->target, need);

	packer->passes[pass].use = before;
	return added;
}

/* Puts each parcel where it takes the fewest new slots.  Returns the passes, or 0. */
static unsigned int packer_greedy(struct packer *packer)
{
	unsigned int n_passes = 1;

	for_each(parcel, packer->parcels, packer->n_parcels) {
		int least = parcel->size + 1;

		parcel->pass = n_passes;
		for (unsigned int p = 0; p < n_passes && least; p++) {
			int added = packer_try(packer, p, parcel->need);

			if (added >= 0 && added < least) {
				least = added;
				parcel->pass = p;
			}
		}
		if (parcel->pass == PACK_MAX_PASSES)
			return 0;
		n_passes = MAX(n_passes, parcel->pass + 1);
		slots_add(&packer->passes[parcel->pass], packer->target, parcel->need);
	}
	return n_passes;
}

static void packer_count_unseen(struct packer *packer)
{
	struct shares shares = { };

	for (unsigned int i = 0; i < packer->n_parcels; i++)
		shares_add(&shares, packer->parcels[i].need, i);
	shares_settle(&shares);

	for (unsigned int i = 0; i < shares.n; i++)
		packer->parcels[shares.list[i].owner].unseen[shares.list[i].counter.block]++;
	for (unsigned int i = packer->n_parcels - 1; i > 0; i--)
		for (unsigned int block = 0; block < N_BLOCKS; block++)
			packer->parcels[i - 1].unseen[block] += packer->parcels[i].unseen[block];
	pool_free(&shares.pool);
}

static bool packer_has_room(const struct packer *packer, const struct parcel *next)
{
	for (unsigned int block = 0; block < N_BLOCKS; block++)
		if (packer->used[block] + next->unseen[block] >
		    packer->limit * packer->target->blocks[block].slots)
			return false;
	return true;
}

static void packer_account(struct packer *packer, const struct slots_use *from,
			   const struct slots_use *to)
{
	for (unsigned int block = 0; block < N_BLOCKS; block++)
		packer->used[block] += to->used[block] - from->used[block];
}

/* Places parcel @i and the later ones, with @open passes begun.  Effort bounds the depth. */
static bool packer_search(struct packer *packer, unsigned int i, unsigned int open)
{
	struct parcel *parcel = &packer->parcels[i];

	if (i == packer->n_parcels)
		return true;
	if (!packer_has_room(packer, parcel))
		return false;
	if (*packer->effort <= open) {
		*packer->effort = 0;
		return false;
	}
	*packer->effort -= open + 1;

	/* A pass that has all its counters already cannot be bettered. */
	for (parcel->trial = 0; parcel->trial < open; parcel->trial++)
		if (!packer_try(packer, parcel->trial, parcel->need))
			return packer_search(packer, i + 1, open);

	/* Empty passes are alike, so only one of them is tried. */
	for (unsigned int p = 0; p <= open && p < packer->limit && *packer->effort; p++) {
		struct slots *pass = &packer->passes[p];
		struct slots_use before = pass->use;

		if (slots_add(pass, packer->target, parcel->need) < 0)
			continue;
		parcel->trial = p;
		packer_account(packer, &before, &pass->use);
		if (packer_search(packer, i + 1, MAX(open, p + 1)))
			return true;
		packer_account(packer, &pass->use, &before);
		pass->use = before;
	}
	return false;
}

static void packer_improve(struct packer *packer, struct packing *packing)
{
	packer_count_unseen(packer);
	while (packing->n_passes > packing->lower_bound) {
		packer->limit = packing->n_passes - 1;
		memset(packer->passes, 0, packer->limit * sizeof(*packer->passes));
		memset(packer->used, 0, sizeof(packer->used));
		if (!packer_search(packer, 0, 0)) {
			packing->minimal = *packer->effort;
			return;
		}

		packing->n_passes = 0;
		for (unsigned int i = 0; i < packer->n_parcels; i++) {
			packer->parcels[i].pass = packer->parcels[i].trial;
			packing->n_passes = MAX(packing->n_passes, packer->parcels[i].pass + 1);
		}
	}
}

/* Turns @passes from what packer_fill() left there into the result. */
static void packer_number(const struct packer *packer, unsigned int *passes, unsigned int n)
{
	unsigned int *of_first __free = xcalloc(n, sizeof(*of_first));
	unsigned int *numbers __free = xcalloc(n, sizeof(*numbers));
	unsigned int next = 0;

	for (unsigned int i = 0; i < packer->n_parcels; i++)
		of_first[packer->parcels[i].first] = packer->parcels[i].pass;
	for (unsigned int i = 0; i < n; i++) {
		unsigned int *number = &numbers[of_first[passes[i]]];

		*number = *number ?: ++next;
		passes[i] = *number - 1;
	}
}

int pack(const struct target *target, const struct need *needs, unsigned int n,
	 unsigned int *passes, unsigned long *effort, struct packing *packing)
{
	struct packer packer = { .target = target, .effort = effort };

	packer_fill(&packer, needs, n, passes);
	packer.passes = xcalloc(MIN(packer.n_parcels, PACK_MAX_PASSES), sizeof(*packer.passes));

	packing->lower_bound = pack_lower_bound(target, needs, n);
	packing->minimal = true;
	packing->n_passes = packing->lower_bound > PACK_MAX_PASSES ? 0 : packer_greedy(&packer);
	if (packing->n_passes > packing->lower_bound)
		packer_improve(&packer, packing);
	if (packing->n_passes)
		packer_number(&packer, passes, n);

	free(packer.passes);
	free(packer.parcels);
	return packing->n_passes ? 0 : -1;
}
