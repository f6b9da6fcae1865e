/* SPDX-License-Identifier: GPL-2.0 */
/* Fixtures whose tests start from an RDNA part in GFXOFF, and must leave it there. */
#ifndef RDNA_TEST_FIXTURE_H
#define RDNA_TEST_FIXTURE_H

#include "../kmod/lib/fixture.h"

#define UNITS	7

static inline bool asleep(void)
{
	return board_stat(rig.board, "asleep");
}

static inline bool clock_on(void)
{
	return board_stat(rig.board, "clock_on");
}

static inline int set_level(const char *level)
{
	return file_write(level, PCI_DIR "/%s/power_dpm_force_performance_level",
			  rig.info->address);
}

static inline void part_setup(struct __test_metadata *_metadata, const char *part)
{
	if (!rig_choose_part(part))
		SKIP(return, "the guest has no %s", part);
	rig_setup(_metadata);
	ASSERT_TRUE(wait_until(asleep()));
}

static inline void part_teardown(struct __test_metadata *_metadata, const char *part)
{
	if (!rig_choose_part(part))
		return;
	rig_setup(_metadata);
	EXPECT_EQ(0, set_level("auto"));
	EXPECT_TRUE(wait_until(asleep()));
	rig_teardown(_metadata);
}

/* Its tests run once for each PART(). */
#define PARTS_FIXTURE(name)							\
	FIXTURE(name) {};							\
	FIXTURE_VARIANT(name) { const char *part; };				\
	FIXTURE_SETUP(name) { part_setup(_metadata, variant->part); }		\
	FIXTURE_TEARDOWN_PARENT(name) { part_teardown(_metadata, variant->part); }

#define PART(fixture, id, name)	FIXTURE_VARIANT_ADD(fixture, id) { name }

#endif /* RDNA_TEST_FIXTURE_H */
