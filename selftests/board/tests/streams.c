// SPDX-License-Identifier: GPL-2.0
/*
 * Replay the register streams of AMD's aqlprofile, with some work between start
 * and read.  The board goes by each row's offset.  The expected value goes by
 * its name, and by this file's own reading of the steering.
 */
#include <kselftest_harness.h>
#include <limits.h>

#include "tests/rig.h"

#define UNITS		5000000		/* enough to reach the HI words */
#define MAX_INDEX	32

struct row {
	char phase[8], xcc[4], op[16], name[40];
	u32 offset, value;
};

struct replay {
	struct gpu *gpu;
	struct load load;
	u32 index[MAX_XCCS];
	u32 selectors[BLOCK_IDS][MAX_SLOTS][MAX_INDEX];
	unsigned int reads, absent, wrong, nonzero;
};

static unsigned int absent_reports;

static void count_absent(const struct perfmon *pm, const char *violation)
{
	absent_reports += !!strstr(violation, "read of an absent");
}

/* Take apart a name such as TCC_PERFCOUNTER2_LO. */
static const struct block *parse_name(const struct replay *r, const char *name, unsigned int *slot,
				      char *suffix)
{
	char block[8];

	if (sscanf(name, "%7[A-Z0-9]_PERFCOUNTER%u_%7s", block, slot, suffix) != 3)
		return NULL;
	return arch_block_named(r->gpu->part->arch, block);
}

static void replay_write(struct replay *r, const struct row *row, unsigned int xcc)
{
	unsigned int slot;
	char suffix[8];
	const struct block *block = parse_name(r, row->name, &slot, suffix);

	if (!strcmp(row->name, "GRBM_GFX_INDEX"))
		r->index[xcc] = row->value;
	if (block && block->scope == PER_WGP)
		slot /= 2;
	for (unsigned int i = 0; block && !strcmp(suffix, "SELECT") && i < MAX_INDEX; i++)
		if (r->index[xcc] & INDEX_INSTANCE_BROADCAST || r->index[xcc] % MAX_INDEX == i)
			r->selectors[block->id][slot][i] = row->value & 0x3ff;
	rig_write(r->gpu, xcc, row->offset, row->value);
}

/* The unit of an engine that @index names, or one past the last if it names none. */
static unsigned int unit_at(const struct part *part, const struct block *block, u32 index)
{
	unsigned int units = part_shape(part, block).units, per_array = units / part->shs;
	unsigned int array = index >> 8 & 0xff, n = index % MAX_INDEX;

	if (!part->arch->rdna || block->scope == PER_CHANNEL || units == 1)
		return n;
	/* Four numbers go to each WGP, of which its CUs have the first two. */
	if (block->scope == PER_WGP)
		n /= 4;
	if (block->scope == PER_CU)
		n = n % 4 < 2 ? n / 4 * 2 + n % 4 : per_array;
	return n < per_array ? array * per_array + n : units;
}

/* Returns false if the row reads an instance that does not exist. */
static bool expect(struct replay *r, const struct block *block, unsigned int slot,
		   unsigned int xcc, u64 *count)
{
	u32 index = r->index[xcc], (*selectors)[MAX_INDEX] = r->selectors[block->id];
	struct place place = { xcc, index >> 16 & 0xff, unit_at(r->gpu->part, block, index) };
	struct board_event event = { .selector = selectors[slot][index % MAX_INDEX] };
	struct board_shape shape = part_shape(r->gpu->part, block);

	if (place.unit >= shape.units || !part_has(r->gpu->part, block, place))
		return false;
	if (arch_event(r->gpu->part->arch, block->id, event.selector)->kind == EVENT_ACCUM_HIRES) {
		event.selector = selectors[slot - 1][index % MAX_INDEX];
		event.accum = BOARD_ACCUM_HIRES;
	}
	event.inst = (xcc * shape.ses + place.se) * shape.units + place.unit;
	*count = load_expect(&r->load, block, &event);
	return true;
}

static void replay_read(struct replay *r, const struct row *row, unsigned int xcc)
{
	unsigned int slot;
	char suffix[8];
	const struct block *block = parse_name(r, row->name, &slot, suffix);
	u32 value = rig_read(r->gpu, xcc, row->offset);
	u64 count = 0;

	r->reads++;
	if (block && !expect(r, block, slot, xcc, &count)) {
		r->absent++;
		/* On RDNA another instance may answer. */
		r->wrong += value && !r->gpu->part->arch->rdna;
		return;
	}
	r->nonzero += !!count;
	r->wrong += !block || value != (u32)(count >> (strcmp(suffix, "HI") ? 0 : 32));
}

static void replay_row(struct replay *r, const struct row *row)
{
	for (unsigned int xcc = 0; xcc < part_xccs(r->gpu->part); xcc++) {
		if (strcmp(row->xcc, "all") && strtoul(row->xcc, NULL, 10) != xcc)
			continue;
		if (!strcmp(row->op, "write"))
			replay_write(r, row, xcc);
		else if (!strcmp(row->op, "read"))
			replay_read(r, row, xcc);
		else if (!strcmp(row->op, "write_queue"))
			r->load.perfcount = row->value;
	}
}

static void replay_file(struct replay *r, FILE *file)
{
	bool worked = false;
	char line[128];

	while (fgets(line, sizeof(line), file)) {
		struct row row = { };

		if (sscanf(line, "%7s %3s %15s %39s %x %x", row.phase, row.xcc, row.op, row.name,
			   &row.offset, &row.value) < 5)
			continue;
		if (!strcmp(row.phase, "read") && !worked) {
			/* So far: the flushes of indirect writes to absent CUs' selects. */
			r->gpu->pm.violations -= absent_reports;
			absent_reports = 0;
			perfmon_run(&r->gpu->pm, &r->load);
			worked = true;
		}
		replay_row(r, &row);
	}
}

FIXTURE(stream) { };
FIXTURE_SETUP(stream) { }
FIXTURE_TEARDOWN(stream) { }

FIXTURE_VARIANT(stream) {
	const char *file, *part;
	unsigned int reads;
	unsigned int absent;	/* on RDNA, the reads that are not to be followed */
};

#define STREAM(arch, spec, part, reads) \
	FIXTURE_VARIANT_ADD(stream, arch##_##spec) \
	{ "streams/" #arch "-" #spec ".tsv", part, reads }
#define RDNA_STREAM(arch, part, reads, absent) \
	FIXTURE_VARIANT_ADD(stream, arch) { "rdna/streams/" #arch "-mix.tsv", part, reads, absent }

STREAM(gfx908, 002, "mi100", 256);
STREAM(gfx908, 003, "mi100", 256);
STREAM(gfx90a, 002, "mi200", 256);
STREAM(gfx90a, 003, "mi200", 256);
STREAM(gfx942, 000, "mi300x", 6480);
STREAM(gfx942, 001, "mi300x", 1024);
STREAM(gfx950, 000, "mi350", 6496);
/*
 * aqlprofile reads 32 GL2Cs on gfx10 and gfx11, with four slots of two words.  It steers
 * TA and TCP there as if CUs were numbered from 0 to 15, which names no CU half of the
 * time.  On gfx10 it reads 8 GL1Cs where there are 4.  It also reads harvested WGPs: on
 * navi21 one in each of two of the arrays that it reaches, and four on navi48.
 */
RDNA_STREAM(gfx1030, "navi21", 600, 16 * 8 + 32 * 2 + 32 * 2 + 2 * 2 * 2);
RDNA_STREAM(gfx1100, "navi31", 1726, 8 * 8 + 48 * 2 + 96 * 4);
RDNA_STREAM(gfx1201, "navi48", 982, 4 * (8 + 2 * 4 * 2));

TEST_F(stream, gives_the_expected_values)
{
	struct replay r = { rig_create(variant->part) };
	char path[PATH_MAX];
	FILE *file;

	snprintf(path, sizeof(path), "%s/reference/%s", getenv("SHARED") ?: "",
		 variant->file);
	file = fopen(path, "r");
	if (!file)
		SKIP(return, "no reference material; set SHARED");

	r.gpu->pm.report = count_absent;
	r.load = load_of_work(r.gpu->part, 0, &WORK(UNITS, .no_perfcount = true));
	/* On RDNA aqlprofile leaves the clock to a profile level. */
	if (r.gpu->part->arch->rdna)
		rig_clock(r.gpu, true);
	replay_file(&r, file);
	fclose(file);

	EXPECT_EQ(variant->reads, r.reads);
	EXPECT_EQ(0, r.wrong);
	EXPECT_EQ(r.reads - r.absent, r.nonzero);
	EXPECT_EQ(0, steering_mask(&r.gpu->pm));
	/* aqlprofile reads absent CUs, which only the CP is known to do safely. */
	EXPECT_EQ(r.absent, absent_reports);
	/* It also writes state 2 on gfx10, where PAL and Mesa never do. */
	EXPECT_EQ(r.absent + r.gpu->part->arch->stop_kills_sq, r.gpu->pm.violations)
		TH_LOG("%s", r.gpu->pm.first_violation);
	if (r.gpu->part->arch->rdna)
		EXPECT_EQ(variant->absent, r.absent);
	gpu_destroy(r.gpu);
}

TEST_HARNESS_MAIN
