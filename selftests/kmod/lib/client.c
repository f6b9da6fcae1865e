// SPDX-License-Identifier: GPL-2.0
#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "client.h"

#define SOME_UNITS	13
#define MAX_COMPLAINTS	4

#define BLOCK(name)[AMDGPU_PMC_BLOCK_##name] = #name

static const char * const block_names[__AMDGPU_PMC_BLOCK_COUNT] = {
	BLOCK(NONE), BLOCK(GRBM), BLOCK(CPC), BLOCK(CPF), BLOCK(SPI), BLOCK(SQ), BLOCK(TA),
	BLOCK(TD), BLOCK(TCP), BLOCK(TCC), BLOCK(TCA), BLOCK(TIMER), BLOCK(CP), BLOCK(CPG),
	BLOCK(GRBMSE), BLOCK(SX), BLOCK(GDS), BLOCK(CB), BLOCK(DB), BLOCK(PA_SU), BLOCK(PA_SC),
	BLOCK(VGT), BLOCK(IA), BLOCK(WD), BLOCK(RLC), BLOCK(SRBM), BLOCK(MC), BLOCK(DRMDMA),
	BLOCK(VM), BLOCK(VM_MD), BLOCK(SQG), BLOCK(GRBMH), BLOCK(GL1A), BLOCK(GL1C), BLOCK(GL2A),
	BLOCK(GL2C), BLOCK(GCR), BLOCK(CHA), BLOCK(CHC), BLOCK(UTCL1),
};

unsigned int block_id(const char *block)
{
	for (unsigned int id = 0; id < __AMDGPU_PMC_BLOCK_COUNT; id++)
		if (!strcasecmp(block, block_names[id]))
			return id;
	return 0;
}

const char *block_name(unsigned int id)
{
	return block_names[id];
}

unsigned int plain(unsigned int n)
{
	/* In SQ, 1 is an accumulator and 5 a level. */
	static const unsigned char selectors[N_PLAIN] = { 3, 4, 6, 7, 8, 9, 10, 11, 12, 13, 14, 2 };

	return selectors[n];
}

int rig_open(struct rig *rig, unsigned int gpu)
{
	*rig = (struct rig){ .gpu = gpu, .board = board_open(gpu) };
	if (!rig->board)
		return -errno;
	rig->info = board_info(rig->board);
	board_exact(rig->board);
	return genl_open(&rig->nl);
}

bool rig_choose_part(const char *name)
{
	for (unsigned int n = 0; n < board_count(); n++) {
		struct board *board = board_open(n);
		bool found = board && !strcmp(board_info(board)->part, name);
		char number[16];

		if (board)
			board_close(board);
		snprintf(number, sizeof(number), "%u", n);
		if (found)
			return !setenv("GPU", number, 1);
	}
	return false;
}

uint64_t rig_accesses(const struct rig *rig)
{
	return board_stat(rig->board, "reads") + board_stat(rig->board, "writes");
}

const char *rig_pmu(const struct rig *rig, const char *block)
{
	static __thread char name[32];

	snprintf(name, sizeof(name), "amdgpu_%s_%u", block, rig->gpu);
	for (char *c = name; *c; c++)
		*c = tolower(*c);
	return name;
}

struct client *client_new(struct rig *rig, unsigned int flags)
{
	struct client *c = calloc(1, sizeof(*c));

	if (!c)
		abort();
	c->rig = rig;
	c->flags = flags;
	return c;
}

/* By number, which is quick; the names in sysfs have tests of their own. */
int client_add(struct client *c, struct board_event what)
{
	bool sum = what.inst == BOARD_SUM;
	struct event event;
	int err;

	err = event_parse(&event, "%s//", rig_pmu(c->rig, what.block));
	if (err)
		return err;

	event.attr.pinned = !!(c->flags & CLIENT_PINNED);
	event.attr.config = AMDGPU_PMC_FIELD(EVENT, what.selector) |
			    AMDGPU_PMC_FIELD(SUM, sum) |
			    AMDGPU_PMC_FIELD(ACCUM, what.accum) |
			    AMDGPU_PMC_FIELD(ON_REQUEST, !!(c->flags & CLIENT_ON_REQUEST)) |
			    AMDGPU_PMC_FIELD(BACKGROUND, !!(c->flags & CLIENT_BACKGROUND));
	if (block_id(what.block) == AMDGPU_PMC_BLOCK_SQ)
		event.attr.config |= AMDGPU_PMC_FIELD(STAGE, c->stage);
	event.attr.config1 = AMDGPU_PMC_FIELD(INST, sum ? 0 : what.inst) |
			     AMDGPU_PMC_FIELD(XCC_MASK, what.xcc_mask) |
			     AMDGPU_PMC_FIELD(SE_MASK, what.se_mask);
	event.attr.config2 = AMDGPU_PMC_FIELD(UNIT_MASK, what.unit_mask);

	err = group_add_event(&c->group, &event);
	if (!err)
		c->event[c->group.n - 1] = what;
	return err;
}

int client_add_sums(struct client *c, const char *block, unsigned int first, unsigned int n)
{
	int err = 0;

	while (n-- && !err)
		err = client_add(c, SUM(block, plain(first++)));
	return err;
}

static int client_sample(struct client *c)
{
	struct group *group = &c->group;
	struct sample sample = {};
	int err;

	err = gpu_sample(&c->rig->nl, group->fd[0], &sample);
	if (err)
		return err;
	if (sample.n != group->n || sample.gpu != c->rig->gpu)
		return -EBADMSG;

	memcpy(group->value, sample.value, sample.n * sizeof(sample.value[0]));
	group->enabled = sample.elapsed;
	group->running = sample.covered;
	c->gaps |= sample.gaps;
	return 0;
}

int client_read(struct client *c)
{
	struct group *group = &c->group;
	uint64_t enabled = group->enabled, running = group->running;
	int err;

	memcpy(c->rise, group->value, group->n * sizeof(c->rise[0]));
	err = c->flags & CLIENT_ON_REQUEST ? client_sample(c) : group_read(group);
	if (err)
		return err;
	for (unsigned int i = 0; i < group->n; i++)
		c->rise[i] = group->value[i] - c->rise[i];

	c->covered = group->running - running;
	c->lost = group->enabled - enabled - c->covered;
	if (group->enabled >= enabled && group->running >= running &&
	    group->running <= group->enabled)
		return 0;

	fprintf(stderr, "# enabled went from %" PRIu64 " to %" PRIu64 ", running from %" PRIu64
		" to %" PRIu64 "\n", enabled, group->enabled, running, group->running);
	return -EPROTO;
}

int client_start(struct client *c)
{
	return c->flags & CLIENT_ON_REQUEST ? client_read(c) : group_enable(&c->group);
}

int client_stop(struct client *c)
{
	return group_disable(&c->group) ?: client_read(c);
}

void client_close(struct client *c)
{
	group_close(&c->group);
	memset(&c->group, 0, sizeof(c->group));
	c->gaps = 0;
}

struct client *client_simple(struct rig *rig, unsigned int flags, unsigned int n)
{
	const char *l2 = strncmp(rig->info->arch, "gfx1", 4) ? "TCC" : "GL2C";
	int last = board_shape(rig->board, l2).instances - 1;
	struct client *c = client_new(rig, flags);
	int err;

	err = client_add(c, ONE(l2, plain(n), last)) ?:
	      client_add(c, SUM(l2, plain(n), .unit_mask = 0x6)) ?: client_start(c);
	if (!err)
		return c;

	fprintf(stderr, "# cannot start a group on GPU %u: %s\n", rig->gpu, strerror(-err));
	client_close(c);
	free(c);
	return NULL;
}

static void complain(const struct client *c, unsigned int i, uint64_t expected)
{
	const struct board_event *e = &c->event[i];

	fprintf(stderr, "# %s event %u inst %d masks %#x,%#x,%#x accum %d: ", e->block,
		e->selector, e->inst, e->xcc_mask, e->se_mask, e->unit_mask, e->accum);
	fprintf(stderr, "rose by %" PRId64 ", the work was %" PRIu64 "; ", c->rise[i], expected);
	fprintf(stderr, "%" PRIu64 " ns covered, %" PRId64 " lost, flags %#x, gaps %#x\n",
		c->covered, c->lost, c->flags, c->gaps);
}

static bool compare(const struct client *c, const struct board_work *work, bool or_less)
{
	unsigned int wrong = 0;

	for (unsigned int i = 0; i < c->group.n; i++) {
		uint64_t expected = 0;

		if (work->units)
			expected = board_expect_event(c->rig->board, &c->event[i], work);
		if (c->rise[i] == expected || (or_less && c->rise[i] < expected))
			continue;
		if (wrong++ < MAX_COMPLAINTS)
			complain(c, i, expected);
	}
	if (wrong > MAX_COMPLAINTS)
		fprintf(stderr, "# %u of %u counts are wrong\n", wrong, c->group.n);
	return c->group.n && !wrong;
}

bool client_rose_by(const struct client *c, const struct board_work *work)
{
	return compare(c, work, false);
}

bool client_rose(const struct client *c, uint64_t units)
{
	return compare(c, &(struct board_work){ .units = units }, false);
}

bool client_exact(const struct client *c, uint64_t units)
{
	if (c->lost)
		fprintf(stderr, "# %" PRId64 " ns lost, %" PRIu64 " covered, gaps %#x\n",
			c->lost, c->covered, c->gaps);
	return client_rose(c, units) && !c->lost;
}

bool client_exact_or_marked(const struct client *c, uint64_t units)
{
	return compare(c, &(struct board_work){ .units = units }, c->lost);
}

static bool read_around_work(struct client *c)
{
	int err = client_read(c);

	board_work(c->rig->board, SOME_UNITS);
	err = err ?: client_read(c);
	if (err)
		fprintf(stderr, "# cannot read the group: %s\n", strerror(-err));
	return !err;
}

bool client_counts(struct client *c)
{
	return read_around_work(c) && client_exact(c, SOME_UNITS);
}

bool client_stalls(struct client *c)
{
	if (!read_around_work(c))
		return false;
	if (c->covered)
		fprintf(stderr, "# %" PRIu64 " ns were covered\n", c->covered);
	return client_rose(c, 0) && !c->covered && c->lost > 0;
}

bool client_passes_32_bits(struct client *c)
{
	const struct board_event *event = c->event;
	const uint64_t step = (1 << 30) + 1;
	unsigned int exact = 0;

	for (int tries = 0; exact < 9 && tries < 1000; tries++) {
		board_add(c->rig->board, event->block, event->selector, event->inst, step);
		if (client_read(c))
			return false;
		if (!c->lost && c->rise[0] != step) {
			fprintf(stderr, "# it rose by %" PRIu64 "\n", c->rise[0]);
			return false;
		}
		exact += !c->lost;
	}
	return c->group.value[0] >= 9 * step;
}

/* The module may have no evidence that a counter runs until it has counted something. */
static bool is_covered_or_works(struct client *c)
{
	if (c->covered && !c->lost)
		return true;
	board_work(c->rig->board, 1);
	return false;
}

/* An error ends a wait, and the check after it reports it. */
bool client_wait_counts(struct client *c)
{
	client_read(c);
	wait_until(client_read(c) || is_covered_or_works(c));
	return client_counts(c);
}

bool client_wait_stalls(struct client *c)
{
	client_read(c);
	wait_until(client_read(c) || (c->lost && !c->covered));
	return client_stalls(c);
}
