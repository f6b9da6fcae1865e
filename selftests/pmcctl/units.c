// SPDX-License-Identifier: GPL-2.0
/* What the board cannot show: UUIDs, other PCI domains, and gaps of a chosen length. */
#include "count/coverage.h"
#include "output/notes.h"

#undef ARRAY_SIZE
#include <kselftest_harness.h>

/* Each device's number as a digit, or - if it is hidden. */
static const char *hip_numbers(const char *filter, const char *hip_filter)
{
	struct rocm_device devices[] = {
		{ .index = 0, .uuid = 0xabcd000000000001 },
		{ .index = -1, .uuid = 0x7700000000000000 },
		{ .index = 1, .uuid = 0xabce000000000002 },
		{ .index = 2 },
		{ .index = 3, .uuid = 0x00000000000000ff },
	};
	static char text[ARRAY_SIZE(devices) + 1];

	rocm_number_devices(devices, ARRAY_SIZE(devices), filter);
	if (hip_filter)
		hip_number_devices(devices, ARRAY_SIZE(devices), hip_filter);
	for (size_t i = 0; i < ARRAY_SIZE(devices); i++)
		text[i] = devices[i].number < 0 ? '-' : '0' + devices[i].number;
	return text;
}

#define numbers(filter)	hip_numbers(filter, NULL)

TEST(devices_are_numbered_in_the_order_of_the_filter)
{
	EXPECT_STREQ("0-123", numbers(NULL));
	EXPECT_STREQ("-----", numbers(""));
	EXPECT_STREQ("1---0", numbers("3,0"));
	EXPECT_STREQ("--10-", numbers(" 0x2 , 1 "));
}

TEST(a_uuid_may_be_cut_short_and_in_any_case)
{
	EXPECT_STREQ("--0--", numbers("GPU-abce000000000002"));
	EXPECT_STREQ("0--1-", numbers("gpu-ABCD,2"));
	EXPECT_STREQ("----0", numbers("GPU-00"));
}

TEST(the_filter_ends_at_a_bad_word)
{
	static const char * const filters[] = {
		"2,2,0", "2,4,0", "2,-1,0", "2,1x,0", "2,,0", "2,GPU-abc,0", "2,GPU-,0", "2,GPU-77,0",
		"2,GPU-abce0000000000020,0", "2,GPU-0000000000000000,0",
	};

	for (size_t i = 0; i < ARRAY_SIZE(filters); i++) {
		EXPECT_STREQ("---0-", numbers(filters[i]))
			TH_LOG("%s", filters[i]);
	}
}

TEST(hip_chooses_among_the_devices_that_rocr_shows)
{
	EXPECT_STREQ("1--0-", hip_numbers(NULL, "2,0"));
	EXPECT_STREQ("0----", hip_numbers("3,0", "1"));
	EXPECT_STREQ("--0-1", hip_numbers(NULL, "1,1,3"));
	EXPECT_STREQ("--0--", hip_numbers("1,0", "GPU-abc"));
	EXPECT_STREQ("--0--", hip_numbers(NULL, "1, 2,3"));
	EXPECT_STREQ("--0--", hip_numbers(NULL, "1,02,3"));
	EXPECT_STREQ("-----", hip_numbers(NULL, "-1"));
}

static long long address(const char *text)
{
	__u64 value;

	return machine_parse_address(text, &value) ? (long long)value : -1;
}

TEST(addresses_read_as_kfd_has_them)
{
	EXPECT_EQ(0xc100, address("0000:c1:00.0"));
	EXPECT_EQ(0xc100, address("C1:00"));
	EXPECT_EQ(0x1000002fb, address("10000:02:1f.3"));
	EXPECT_EQ(-1, address("c1"));
	EXPECT_EQ(-1, address("c1:20.0"));
	EXPECT_EQ(-1, address("c1:00.8"));
	EXPECT_EQ(-1, address("c1:-0.0"));
	EXPECT_EQ(-1, address("0:0:c1:00.0"));
}

/* The marks of a command's count on a GPU of two partitions, of which KFD has @shown. */
static __u32 marks_of(int partition, unsigned int shown, bool confined)
{
	struct gpu gpu = { .partition_xccs = 4, .target.xccs = 8 };
	struct rocm_device rocm[] = {
		{ .kfd_id = 7, .gpu = &gpu }, { .kfd_id = 8, .gpu = &gpu, .partition = 1 },
	};
	struct machine machine = {
		.gpus = &gpu, .n_gpus = 1, .rocm = rocm, .n_rocm = shown, .confined = confined,
	};
	struct coverage *coverage;
	struct marks marks = { };
	struct device device;

	device_describe(&device, &machine, &gpu, partition);
	coverage = coverage_new(COVERAGE_COMMAND, &device, 1);
	coverage_mark(coverage, 0, 0, &marks);
	coverage_free(coverage);
	return marks.flags;
}

TEST(a_device_that_a_cgroup_hides_is_unwatched)
{
	EXPECT_EQ(MARK_UNWATCHED | MARK_BLIND_NO_KFD, marks_of(-1, 0, true));
	EXPECT_EQ(MARK_UNWATCHED, marks_of(-1, 1, true));
	EXPECT_EQ(0, marks_of(0, 1, true));
	EXPECT_EQ(0, marks_of(-1, 2, true));
	EXPECT_EQ(MARK_BLIND_NO_KFD, marks_of(-1, 0, false));
}

static const char *note(__u64 covered, __u64 elapsed, __u32 gaps)
{
	struct figure figure = { .marks.gaps = gaps, .counted = (double)covered / elapsed };

	if (gaps)
		figure.marks.flags = covered ? MARK_PARTIAL : MARK_UNCOUNTED;
	return notes_text(&figure) ?: "";
}

TEST(any_gap_gives_a_note_below_100_percent)
{
	EXPECT_STREQ("", note(800, 800, 0));
	EXPECT_STREQ("partial: 62.5% of the time was counted, as the GPU was reset and counting was paused",
		     note(500, 800, AMDGPU_PMC_GAP_PAUSE | AMDGPU_PMC_GAP_RESET));
	EXPECT_STREQ("partial: 99.9% of the time was counted, as amdgpu held its locks",
		     note(999999999, 1000000000, AMDGPU_PMC_GAP_LOCK));
	EXPECT_STREQ("not counted: amdgpu was unbound", note(0, 800, AMDGPU_PMC_GAP_UNBOUND));
	EXPECT_NE(NULL, strstr(note(1, 2, ~0U), "amdgpu held its locks"));
}

TEST_HARNESS_MAIN
