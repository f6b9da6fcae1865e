// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <string.h>

#include "gpu_metrics.h"

#define HEADER_BYTES		4
#define FIRST_FIXED		3	/* 1.3 to 1.8 are C structures */
#define FIXED_VERSIONS		6
#define TAGGED			9	/* 1.9 is a list of tagged records */

#define TAG_BYTES		8
#define TAG_COUNT(tag)		((tag) & 0x3ff)
#define TAG_ID(tag)		((tag) >> 10 & 0x3ff)
#define TAG_TYPE(tag)		((tag) >> 20 & 0xf)	/* u8, s8, u16 and so on to s64 */
#define TAG_TYPES		8
#define NO_ID			(~0U)

static const unsigned int fixed_sizes[FIXED_VERSIONS] = { 120, 288, 360, 1664, 2208, 3872 };

static const struct {
	unsigned int id;			/* in 1.9 */
	unsigned int bytes, count;		/* before it; 1.3 has one clock, not eight */
	unsigned int offsets[FIXED_VERSIONS];	/* 0 where a version lacks the field */
} fields[GPU_METRICS_FIELDS] = {
	[GPU_METRICS_DRIVER_TIME] =	 {  8, 8, 1, { 32,  32,  96,  24,  32,  32 } },
	[GPU_METRICS_FIRMWARE_TIME] =	 { 32, 8, 1, { 96, 232, 304, 256, 288, 288 } },
	[GPU_METRICS_ENERGY] =		 {  7, 8, 1, { 24,  24,  88,  16,  24,  24 } },
	[GPU_METRICS_POWER] =		 {  3, 2, 1, { 22,  10,  10,  10,  10,  10 } },
	[GPU_METRICS_CLOCK] =		 { 33, 2, 8, { 54, 240, 312, 264, 296, 296 } },
	[GPU_METRICS_MEMORY_CLOCK] =	 { 37, 2, 1, { 58, 280, 352, 304, 336, 336 } },
	[GPU_METRICS_CHIP_TEMPERATURE] = {  0, 2, 1, {  6,   4,   4,   4,   4,   4 } },
	[GPU_METRICS_HBM_TEMPERATURE] =	 {  1, 2, 1, {  8,   6,   6,   6,   6,   6 } },
	[GPU_METRICS_HBM_PERCENT] =	 {  5, 2, 1, { 18,  14,  14,  14,  14,  14 } },
	[GPU_METRICS_HBM_PERCENT_SUM] =	 { 21, 4, 1, { 84,  60, 124,  72,  80,  80 } },
	[GPU_METRICS_HBM_PEAK] =	 {  6, 8, 1, {  0,   0,   0,   0,  16,  16 } },
	[GPU_METRICS_XGMI_READ] =	 { 29, 8, 8, {  0, 104, 176, 128, 136, 136 } },
	[GPU_METRICS_XGMI_WRITE] =	 { 30, 8, 8, {  0, 168, 240, 192, 200, 200 } },
	[GPU_METRICS_TICKS] =		 {  9, 4, 1, {  0,   0,   0,  32,  40,  40 } },
	[GPU_METRICS_PROCHOT_TICKS] =	 { 10, 4, 1, {  0,   0,   0,  36,  44,  44 } },
	[GPU_METRICS_POWER_TICKS] =	 { 11, 4, 1, {  0,   0,   0,  40,  48,  48 } },
	[GPU_METRICS_CHIP_TICKS] =	 { 12, 4, 1, {  0,   0,   0,  44,  52,  52 } },
	[GPU_METRICS_REGULATOR_TICKS] =	 { 13, 4, 1, {  0,   0,   0,  48,  56,  56 } },
	[GPU_METRICS_HBM_TICKS] =	 { 14, 4, 1, {  0,   0,   0,  52,  60,  60 } },
	/* 1.4 and 1.5 have a throttle_status too, but amdgpu always sets it to 0. */
	[GPU_METRICS_THROTTLE_BITS] =	 { NO_ID, 8, 1, { 112 } },
};

static __u64 little_endian(const __u8 *at, unsigned int bytes)
{
	__u64 value = 0;

	while (bytes--)
		value = value << 8 | at[bytes];
	return value;
}

/* amdgpu leaves all bits set in a value that the part lacks. */
static void decode_values(__u64 *values, const __u8 *at, unsigned int bytes, unsigned int count)
{
	for (unsigned int i = 0; i < MIN(count, GPU_METRICS_WIDTH); i++) {
		__u64 value = little_endian(at + i * bytes, bytes);

		if (value != ~0ULL >> (64 - 8 * bytes))
			values[i] = value;
	}
}

static int decode_fixed(struct gpu_metrics *metrics, const __u8 *table, size_t size)
{
	unsigned int version = metrics->content - FIRST_FIXED;

	/* Another size means another layout under the same number. */
	if (size != fixed_sizes[version])
		return -EBADMSG;

	for (unsigned int i = 0; i < GPU_METRICS_FIELDS; i++)
		if (fields[i].offsets[version])
			decode_values(metrics->fields[i], table + fields[i].offsets[version],
				      fields[i].bytes, version ? fields[i].count : 1);
	return 0;
}

static int decode_tagged(struct gpu_metrics *metrics, const __u8 *table, size_t size)
{
	size_t at = HEADER_BYTES + sizeof(__u32);

	if (size < at)
		return -EBADMSG;

	for (__u32 left = little_endian(table + HEADER_BYTES, sizeof(left)); left; left--) {
		unsigned int bytes;
		__u64 tag;

		if (size - at < TAG_BYTES)
			return -EBADMSG;
		tag = little_endian(table + at, TAG_BYTES);
		at += TAG_BYTES;
		bytes = 1 << TAG_TYPE(tag) / 2;
		if (TAG_TYPE(tag) >= TAG_TYPES || size - at < bytes * TAG_COUNT(tag))
			return -EBADMSG;

		for (unsigned int i = 0; i < GPU_METRICS_FIELDS; i++)
			if (fields[i].id == TAG_ID(tag))
				decode_values(metrics->fields[i], table + at, bytes,
					      TAG_COUNT(tag));
		at += bytes * TAG_COUNT(tag);
	}
	return 0;
}

int gpu_metrics_decode(struct gpu_metrics *metrics, const void *table, size_t size)
{
	const __u8 *header = table;
	size_t stated;

	memset(metrics->fields, 0xff, sizeof(metrics->fields));
	if (size < HEADER_BYTES)
		return -EBADMSG;
	stated = little_endian(header, 2);
	metrics->format = header[2];
	metrics->content = header[3];

	if (metrics->format != 1 || metrics->content < FIRST_FIXED || metrics->content > TAGGED)
		return -EPROTONOSUPPORT;
	if (stated > size)
		return -EBADMSG;
	return (metrics->content == TAGGED ? decode_tagged : decode_fixed)(metrics, table, stated);
}
