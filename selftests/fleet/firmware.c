// SPDX-License-Identifier: GPL-2.0
/*
 * Firmware's figures, from tables that are laid out by the kernel's own header.
 * versions.sh builds this against the header of one kernel.
 */
#include <math.h>
#include <stdint.h>

#include "gpu/firmware.h"

#include "kselftest_harness.h"

typedef uint64_t u64;
#include "kernel-metrics.h"

#define SECOND		1000000000ULL
#define JOULE		65536ULL
#define MI100		0x738c
#define MI210		0x740f
#define MI300X		0x74a1
#define RADEON		0x744c

#define EXPECT_FIGURE(figure, i, expected) do {						\
	EXPECT_TRUE(firmware_has(&fw, FIRMWARE_##figure, i));				\
	EXPECT_TRUE(fabs(fw.values[FIRMWARE_##figure][i] - (expected)) <= 1e-9 * (expected))	\
		TH_LOG("%s is %.17g", #figure, fw.values[FIRMWARE_##figure][i]);	\
} while (0)

#define EXPECT_NONE(figure, i)	EXPECT_FALSE(firmware_has(&fw, FIRMWARE_##figure, i))

/* As amdgpu starts a table. */
#define TABLE(version)									\
	struct gpu_metrics_v1_##version t;						\
	memset(&t, 0xff, sizeof(t));							\
	t.common_header = (struct metrics_table_header){ sizeof(t), 1, version };	\
	t.system_clock_counter = SECOND

#define TAKE(seconds) do {								\
	t.system_clock_counter += (seconds) * SECOND;					\
	firmware_take(&fw, &t, sizeof(t));						\
} while (0)

enum { POWER, CURRENT, CHIP, HBM, REGULATOR, PROCHOT };

/* Two tables, two seconds apart, with the fields that every version has. */
#define COMMON(power, before_second) do {						\
	t.energy_accumulator = 5 * JOULE;						\
	t.mem_activity_acc = 7;								\
	t.firmware_timestamp = 1;							\
	t.power = 300;									\
	TAKE(0);									\
	t.energy_accumulator += 600 * JOULE;						\
	t.mem_activity_acc += 50000;							\
	t.firmware_timestamp++;								\
	t.average_umc_activity = 25;							\
	t.current_uclk = 1300;								\
	t.temperature_hotspot = 61;							\
	t.temperature_mem = 47;								\
	before_second;									\
	TAKE(2);									\
	EXPECT_EQ(FIRMWARE_OK, fw.state);						\
	EXPECT_TRUE(fw.covered == 2 && !fw.uncovered);					\
	EXPECT_FIGURE(ENERGY, 0, 600);							\
	EXPECT_FIGURE(POWER, 0, 300);							\
	EXPECT_FIGURE(HBM_ACTIVE, 0, 0.5);						\
	EXPECT_FIGURE(HBM_ACTIVITY, 0, 0.25);						\
	EXPECT_FIGURE(MEMORY_CLOCK, 0, 1.3e9);						\
	EXPECT_FIGURE(CHIP_TEMPERATURE, 0, 61);						\
	EXPECT_FIGURE(HBM_TEMPERATURE, 0, 47);						\
} while (0)

#define LINKS_AND_CLOCKS(before_second) do {						\
	t.xgmi_read_data_acc[7] = t.xgmi_write_data_acc[1] = 10;			\
	t.current_gfxclk[5] = 2100;							\
	COMMON(curr_socket_power,							\
	       (t.xgmi_read_data_acc[7] += 3, t.xgmi_write_data_acc[1] += 4, before_second));	\
	EXPECT_FIGURE(XGMI_READ, 7, 3072);						\
	EXPECT_FIGURE(XGMI_WRITE, 1, 4096);						\
	EXPECT_NONE(XGMI_READ, 1);							\
	EXPECT_FIGURE(CLOCK, 5, 2.1e9);							\
	EXPECT_NONE(CLOCK, 6);								\
} while (0)

TEST(version_3)
{
	struct firmware fw = { .pci_device = MI210 };
	const char *cause;

	TABLE(3);
	t.current_gfxclk = 1700;
	t.current_socclk = 1;
	t.indep_throttle_status = 1ULL << 34;
	COMMON(average_socket_power, 0);
	EXPECT_FIGURE(CLOCK, 0, 1.7e9);
	EXPECT_NONE(CLOCK, 1);
	EXPECT_FIGURE(HBM_BYTES, 0, 819.2e9);
	EXPECT_NONE(XGMI_READ, 0);
	EXPECT_NONE(THROTTLED, HBM);

	t.indep_throttle_status = 0;
	TAKE(6);
	EXPECT_FIGURE(THROTTLED_ESTIMATE, HBM, 2);
	EXPECT_FIGURE(THROTTLED_ESTIMATE, POWER, 0);
	EXPECT_TRUE(firmware_throttle_share(&fw, &cause) == 0.25);
	EXPECT_STREQ("hbm_temperature", cause);
}

#define WITHOUT_THROTTLING(version)							\
TEST(version_##version)									\
{											\
	struct firmware fw = { .pci_device = MI300X };					\
	const char *cause;								\
											\
	TABLE(version);									\
	t.throttle_status = 0;								\
	LINKS_AND_CLOCKS(0);								\
	EXPECT_FIGURE(HBM_BYTES, 0, 2650e9);						\
	EXPECT_TRUE(firmware_throttle_share(&fw, &cause) < 0);				\
}

WITHOUT_THROTTLING(4)
WITHOUT_THROTTLING(5)

#ifdef AMDGPU_METRICS_ENC_ATTR

/* The count of ticks and the power limit's both wrap. */
#define WITH_THROTTLING(version, setup, bytes)						\
TEST(version_##version)									\
{											\
	struct firmware fw = { .pci_device = MI300X };					\
											\
	TABLE(version);									\
	setup;										\
	t.accumulation_counter = t.ppt_residency_acc = -100;				\
	t.prochot_residency_acc = t.socket_thm_residency_acc = 0;			\
	t.vr_thm_residency_acc = t.hbm_thm_residency_acc = 0;				\
	LINKS_AND_CLOCKS((t.accumulation_counter += 2000, t.ppt_residency_acc += 1000,	\
			  t.prochot_residency_acc = 1, t.socket_thm_residency_acc = 2,	\
			  t.vr_thm_residency_acc = 3, t.hbm_thm_residency_acc = 4));	\
	EXPECT_FIGURE(HBM_BYTES, 0, bytes);						\
	EXPECT_FIGURE(THROTTLED, POWER, 1);						\
	EXPECT_FIGURE(THROTTLED, PROCHOT, 0.001);					\
	EXPECT_FIGURE(THROTTLED, CHIP, 0.002);						\
	EXPECT_FIGURE(THROTTLED, REGULATOR, 0.003);					\
	EXPECT_FIGURE(THROTTLED, HBM, 0.004);						\
	EXPECT_NONE(THROTTLED, CURRENT);						\
}

WITH_THROTTLING(6, 0, 2650e9)
WITH_THROTTLING(7, t.mem_max_bandwidth = 6000, 3000e9)
WITH_THROTTLING(8, t.mem_max_bandwidth = 8000, 4000e9)

#define TAG(type, id, count) \
	AMDGPU_METRICS_ENC_ATTR(0, AMDGPU_METRICS_TYPE_##type, AMDGPU_METRICS_ATTR_ID_##id, count)

#define ID(id, field) { TAG(U32, id, 1), GPU_METRICS_##field }

TEST(version_9_has_the_kernels_ids)
{
	static const struct {
		u64 tag;
		enum gpu_metrics_field field;
	} ids[] = {
		ID(SYSTEM_CLOCK_COUNTER, DRIVER_TIME), ID(FIRMWARE_TIMESTAMP, FIRMWARE_TIME),
		ID(ENERGY_ACCUMULATOR, ENERGY), ID(CURR_SOCKET_POWER, POWER),
		ID(CURRENT_GFXCLK, CLOCK), ID(CURRENT_UCLK, MEMORY_CLOCK),
		ID(TEMPERATURE_HOTSPOT, CHIP_TEMPERATURE), ID(TEMPERATURE_MEM, HBM_TEMPERATURE),
		ID(AVERAGE_UMC_ACTIVITY, HBM_PERCENT), ID(MEM_ACTIVITY_ACC, HBM_PERCENT_SUM),
		ID(MEM_MAX_BANDWIDTH, HBM_PEAK), ID(XGMI_READ_DATA_ACC, XGMI_READ),
		ID(XGMI_WRITE_DATA_ACC, XGMI_WRITE), ID(ACCUMULATION_COUNTER, TICKS),
		ID(PROCHOT_RESIDENCY_ACC, PROCHOT_TICKS), ID(PPT_RESIDENCY_ACC, POWER_TICKS),
		ID(SOCKET_THM_RESIDENCY_ACC, CHIP_TICKS), ID(VR_THM_RESIDENCY_ACC, REGULATOR_TICKS),
		ID(HBM_THM_RESIDENCY_ACC, HBM_TICKS),
	};
	struct __attribute__((packed)) {
		struct metrics_table_header header;
		int32_t count;
		u64 tag;
		uint32_t value;
	} t = { { sizeof(t), 1, 9 }, 1, 0, 77 };
	struct gpu_metrics metrics;

	for (size_t i = 0; i < ARRAY_SIZE(ids); i++) {
		t.tag = ids[i].tag;
		EXPECT_EQ(0, gpu_metrics_decode(&metrics, &t, sizeof(t)));
		EXPECT_EQ(77, metrics.fields[ids[i].field][0]);
	}
}

TEST(version_9_skips_what_it_does_not_know_and_wraps_at_32_bits)
{
	struct firmware fw = { };
	struct __attribute__((packed)) {
		struct metrics_table_header header;
		int32_t count;
		u64 tag0;
		int8_t unknown[3];
		u64 tag1, system_clock_counter, tag2, ticks, tag3, limited, tag4;
		uint16_t clocks[12];
	} t = {
		{ sizeof(t), 1, 9 }, 5, TAG(S8, MAX, 3), { },
		TAG(U64, SYSTEM_CLOCK_COUNTER, 1), SECOND, TAG(U64, ACCUMULATION_COUNTER, 1),
		UINT32_MAX - 9, TAG(U64, PPT_RESIDENCY_ACC, 1), 0, TAG(U16, CURRENT_GFXCLK, 12),
		{ [7] = 5, [11] = 6 },
	};

	TAKE(0);
	t.ticks = 990;
	t.limited = 250;
	TAKE(1);
	EXPECT_FIGURE(THROTTLED, POWER, 0.25);
	EXPECT_FIGURE(CLOCK, 7, 5e6);
	EXPECT_NONE(MEMORY_CLOCK, 0);

	/* Each has a buffer of its own size, so that the sanitizer sees a read past it. */
	for (size_t size = 0; size < sizeof(t); size++) {
		void *cut = malloc(size);

		t.header.structure_size = size;
		firmware_take(&fw, memcpy(cut, &t, size), size);
		EXPECT_EQ(FIRMWARE_MALFORMED, fw.state);
		free(cut);
	}
}

#endif

TEST(an_unknown_version_or_size_is_not_guessed_at)
{
	static const struct metrics_table_header headers[] = {
		{ 360, 1, 2 }, { 360, 1, 10 }, { 360, 2, 5 }, { 360, 1, 4 }, { 368, 1, 5 },
	};
	struct firmware fw = { };

	TABLE(5);
	t.curr_socket_power = 300;
	for (size_t i = 0; i < ARRAY_SIZE(headers); i++) {
		t.common_header = headers[i];
		TAKE(1);
		EXPECT_EQ(i < 3 ? FIRMWARE_UNKNOWN_VERSION : FIRMWARE_MALFORMED, fw.state);
		EXPECT_EQ(headers[i].content_revision, fw.last.content);
		EXPECT_NONE(POWER, 0);
	}
}

TEST(activity_wraps_and_a_restart_is_a_gap)
{
	struct firmware fw = { .pci_device = MI300X };

	TABLE(5);
	t.mem_activity_acc = -1000;
	t.firmware_timestamp = 900;
	TAKE(0);
	t.mem_activity_acc += 100000;
	TAKE(1);
	EXPECT_FIGURE(HBM_ACTIVE, 0, 1);

	/* Only the timestamp shows that firmware has started again. */
	t.mem_activity_acc += 5;
	t.firmware_timestamp = 3;
	TAKE(4);
	t.mem_activity_acc += 50000;
	TAKE(1);
	EXPECT_FIGURE(HBM_ACTIVE, 0, 1.5);
	EXPECT_TRUE(fw.covered == 2 && fw.uncovered == 4);
}

TEST(an_mi100s_energy_wraps_at_32_bits)
{
	struct firmware fw = { .pci_device = MI100 };

	TABLE(3);
	t.energy_accumulator = (1ULL << 32) - 100 * JOULE;
	TAKE(0);
	t.energy_accumulator = 200 * JOULE;
	TAKE(1);
	EXPECT_FIGURE(ENERGY, 0, 300);
	EXPECT_NONE(HBM_BYTES, 0);

	/* It falls too far for a wrap, and then there is time for a whole turn. */
	t.energy_accumulator = JOULE;
	TAKE(1);
	t.energy_accumulator += JOULE;
	TAKE(240);
	EXPECT_FIGURE(ENERGY, 0, 300);
	EXPECT_TRUE(fw.covered == 1 && fw.uncovered == 241);
}

TEST(the_second_die_of_an_mi250_has_no_energy)
{
	struct firmware fw = { .pci_device = MI210 };

	TABLE(3);
	t.energy_accumulator = t.average_socket_power = 0;
	TAKE(0);
	EXPECT_NONE(ENERGY, 0);
	EXPECT_NONE(POWER, 0);
}

TEST(a_radeon_has_no_hbm)
{
	struct firmware fw = { .pci_device = RADEON };

	TABLE(3);
	t.average_umc_activity = t.average_socket_power = 20;
	TAKE(0);
	EXPECT_FIGURE(POWER, 0, 20);
	EXPECT_NONE(HBM_ACTIVITY, 0);
}

TEST_HARNESS_MAIN
