// SPDX-License-Identifier: GPL-2.0
/* Which dispatches a filter lets through. */
#include "helpers.h"

#include "kselftest_harness.h"

#define KERNEL	"void ns::vecCopy<double, 42>(double*, int) [clone .kd]"

static const struct filter *filter_of(const char *format, const char *value)
{
	hush();
	return ((struct spec *)xcheck(spec_of(xasprintf(format, value))))->passes->filter;
}

static bool admits(const struct filter *filter, __u64 index, __u64 iteration)
{
	return filter_admits_position(filter, index, iteration) &&
	       filter_admits_name(filter, KERNEL);
}

/* The dispatches of 0 to 9 that pass, as digits.  Each is that iteration too. */
static const char *digits(const struct filter *filter)
{
	char *text = xcalloc(11, 1), *end = text;

	for (unsigned int i = 0; i < 10; i++)
		if (admits(filter, i, i))
			*end++ = '0' + i;
	return text;
}

static const char *range(const char *value)
{
	return digits(filter_of("pmc:\nrange: %s", value));
}

static const char *iterations(const char *value)
{
	return digits(filter_of("jobs:\n- pmc:\n  kernel_iteration_range: %s", value));
}

static bool kernel(const char *value)
{
	return admits(filter_of("pmc:\nkernel: %s", value), 0, 1);
}

static bool job(const char *keys)
{
	return admits(filter_of("jobs:\n- {pmc: [], %s}", keys), 0, 1);
}

TEST(a_range_counts_from_0_without_its_end)
{
	EXPECT_STREQ("123", range("1:4"));
	EXPECT_STREQ("123", range("1 : 4"));
	EXPECT_STREQ("3456789", range("3:"));
	EXPECT_STREQ("3", range("3"));
	EXPECT_STREQ("", range("0:0"));
	EXPECT_STREQ("0123456789", range(""));
}

TEST(a_malformed_range_means_what_it_does_to_rocprof)
{
	EXPECT_STREQ("0", range("0, 1"));
	EXPECT_STREQ("0", range("invalid"));
	EXPECT_STREQ("2", range("2-5"));
}

TEST(the_last_filter_of_a_kind_wins_even_if_empty)
{
	EXPECT_STREQ("7", range("1\nrange: 7"));
	EXPECT_STREQ("0123456789", range("1\nrange:"));
	EXPECT_FALSE(kernel("vecCopy\nkernel: other"));
	EXPECT_TRUE(kernel("other\nkernel:"));
}

TEST(kernel_is_a_list_of_substrings)
{
	EXPECT_TRUE(kernel("vecCopy"));
	EXPECT_TRUE(kernel("other, Copy"));
	EXPECT_TRUE(kernel("other,\n  ns::vec"));
	EXPECT_TRUE(kernel("42"));
	EXPECT_FALSE(kernel("43"));
	EXPECT_FALSE(kernel("veccopy"));
	EXPECT_FALSE(kernel("vec.*"));
}

TEST(a_dispatch_must_pass_every_filter)
{
	EXPECT_STREQ("12", range("1:3\nkernel: vecCopy"));
	EXPECT_STREQ("", range("1:3\nkernel: other"));
}

TEST(iterations_include_their_end)
{
	EXPECT_STREQ("135678", iterations("\"[1, 3, [5-8]]\""));
	EXPECT_STREQ("134", iterations("[1, [3-4]]"));
	EXPECT_STREQ("1256", iterations("[\"[1-2]\", \"[5-6]\"]"));
	EXPECT_STREQ("0123456789", iterations("null"));
}

TEST(expressions_are_searched_and_exclusion_wins)
{
	EXPECT_TRUE(job("kernel_include_regex: 'scale|Copy'"));
	EXPECT_FALSE(job("kernel_include_regex: '^vecCopy'"));
	EXPECT_FALSE(job("kernel_include_regex: 'Copy', kernel_exclude_regex: 'double'"));
	EXPECT_TRUE(job("kernel_include_regex: '', kernel_exclude_regex: null"));
}

TEST(expressions_are_those_of_ecmascript)
{
	EXPECT_TRUE(job("kernel_include_regex: '(?:vec)\\w+?<.*\\d{2}>'"));
	EXPECT_FALSE(job("kernel_include_regex: 'vec(?!Copy)'"));
	EXPECT_TRUE(job("kernel_include_regex: '\\u0076ec[^]opy'"));
}

TEST(only_a_filter_with_a_value_asks_for_dispatches)
{
	EXPECT_FALSE(spec_has_filter(spec_of("pmc: A\ngpu: 1\nrange:\nkernel:")));
	EXPECT_TRUE(spec_has_filter(spec_of("pmc: A\nrange: 0")));
	EXPECT_TRUE(spec_has_filter(spec_of("jobs: [pmc: A, {pmc: B, kernel_exclude_regex: x}]")));
}

TEST(gpu_lists_devices)
{
	EXPECT_TRUE(spec_wants_device(spec_of("pmc:\ngpu:"), 5));
	EXPECT_TRUE(spec_wants_device(spec_of("pmc:\ngpu: 0, 5"), 5));
	EXPECT_FALSE(spec_wants_device(spec_of("pmc:\ngpu: 0, 5"), 1));
}

TEST_HARNESS_MAIN
