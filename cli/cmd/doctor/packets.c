// SPDX-License-Identifier: GPL-2.0
/*
 * AMD's drivers open some blocks' counting windows with a command packet, which
 * the module cannot send.  One count in a block proves that it needs none.  Few
 * events are known to move under any load, so try several rounds of them.
 */
#include "trial.h"

#define PACKET_ROUNDS	4
#define PACKET_WAIT_MS	250

struct packets {
	bool busy;
	unsigned int tried[__AMDGPU_PMC_BLOCK_COUNT];
	char moved[__AMDGPU_PMC_BLOCK_COUNT][SPEC_MAX_NAME + 1];
};

static bool is_doubtful(const struct doctor_gpu *gpu, const struct pmc_block_desc *block)
{
	return block->flags & PMC_BLOCK_NEEDS_PACKET && gpu->target->blocks[block->id].slots;
}

/* Named events first, then the lowest selectors.  NULL if every block has counted. */
static char *next_names(const struct doctor_gpu *gpu, const struct packets *p)
{
	char *names = NULL;

	for_each_block(b, gpu->target) {
		if (!is_doubtful(gpu, b) || *p->moved[b->id])
			continue;
		names = names ?: xstrdup("GRBM_GUI_ACTIVE");
		for (unsigned int i = p->tried[b->id]; i < p->tried[b->id] + b->n_slots; i++) {
			unsigned int selector = i - b->n_events;

			if (i < b->n_events)
				text_add(&names, " %s", b->events[i].name);
			else if (selector != b->accum[AMDGPU_PMC_ACCUM_LORES] || !selector)
				text_add(&names, " %s:%u", b->name, selector);
		}
	}
	return names;
}

static void note_counts(const struct trial *t, struct packets *p)
{
	if (t->trouble || !trial_total(t, "GRBM_GUI_ACTIVE"))
		return;

	p->busy = true;
	for_each(v, t->pass.values, t->pass.n_values) {
		p->tried[v->block->id]++;
		if (trial_count(t, v) && !*p->moved[v->block->id])
			snprintf(p->moved[v->block->id], sizeof(p->moved[0]), "%s", v->name);
	}
}

/* Returns whether there was anything left to try. */
static bool run_round(struct doctor *d, struct packets *packets)
{
	struct trial *trials __cleanup(trials_free) = trials_new(d, NULL);
	bool any = false;

	for (unsigned int i = 0; i < d->n_gpus; i++) {
		char *names __free = next_names(&d->gpus[i], &packets[i]);

		trial_open(&trials[i], names ?: "");
		any |= !!names;
	}
	if (any)
		trials_run(d, trials, TRIAL_COMMAND, PACKET_WAIT_MS);
	for (unsigned int i = 0; i < d->n_gpus; i++)
		note_counts(&trials[i], &packets[i]);
	return any;
}

static void judge(struct doctor *d, const struct doctor_gpu *gpu, const struct packets *p)
{
	bool silent = false;

	for_each_block(b, gpu->target) {
		/* Every shader passes through the per-wave blocks.  Only drawing uses the rest. */
		bool surely_used = b->flags & PMC_BLOCK_WINDOWED;

		if (!is_doubtful(gpu, b))
			continue;
		if (!p->busy) {
			report(d, gpu, VERDICT_SKIP, "packets",
			       "no work was counted: give doctor a command that draws");
			return;
		}

		silent |= !*p->moved[b->id];
		if (*p->moved[b->id])
			report(d, gpu, VERDICT_OK, "packets", "%s needs no packet: %s counted", b->name,
			       p->moved[b->id]);
		else
			report(d, gpu, surely_used ? VERDICT_FAIL : VERDICT_WARN, "packets",
			       "%s needs a packet%s: %u events stayed at 0 on a busy GPU", b->name,
			       surely_used ? "" : ", or was not used", p->tried[b->id]);
	}
	if (silent)
		report_cure(d, "use a profiler that sends packets for these, and file this report");
}

void doctor_packets(struct doctor *d)
{
	struct packets *packets __free = xcalloc(d->n_gpus, sizeof(*packets));

	for (int i = 0; i < PACKET_ROUNDS && run_round(d, packets); i++)
		;
	for (unsigned int i = 0; i < d->n_gpus; i++)
		judge(d, &d->gpus[i], &packets[i]);
}
