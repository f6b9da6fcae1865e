// SPDX-License-Identifier: GPL-2.0
/*
 * The power controller's table of metrics.  The layouts are those of amdgpu's
 * pm/swsmu/inc/pmfw_if/, and the values come from switches and from the work done.
 */
#include "chip/gpu.h"

#define CHIP_CELSIUS		61
#define HBM_CELSIUS		47
#define MEMORY_MHZ		1300
#define STAMPS_PER_TICK		100000
/* MI300 and later keep most figures with ten bits of fraction. */
#define Q10			10

enum figure {
	END, TICKS, TIMESTAMP, ENERGY, POWER, CHIP_TEMPERATURE, HBM_TEMPERATURE, GFX_CLOCK,
	MEMORY_CLOCK, HBM_PERCENT, HBM_ACTIVITY, HBM_PEAK, STATUS, RESIDENCY, XGMI_READ, XGMI_WRITE,
};

struct field {
	enum figure figure;
	u16 offset;
	u8 bytes, fraction, count;
};

struct telemetry_layout {
	unsigned int hbm_gbps;		/* the data sheet's peak */
	u32 status_bits[LIMITS];
	struct field fields[16];
};

/* SmuMetrics_t of smu11_driver_if_arcturus.h */
const struct telemetry_layout mi100_telemetry = {
	1229, { BIT(9), BIT(2), BIT(3), BIT(4) }, {
		{ GFX_CLOCK, 0, 2 }, { MEMORY_CLOCK, 8, 2 }, { HBM_PERCENT, 20, 2 },
		{ POWER, 26, 2 }, { CHIP_TEMPERATURE, 30, 2 }, { HBM_TEMPERATURE, 32, 2 },
		{ STATUS, 40, 4 }, { ENERGY, 52, 4 },
	}
};

/* SmuMetrics_t of smu13_driver_if_aldebaran.h */
const struct telemetry_layout mi200_telemetry = {
	1638, { BIT(0), BIT(6), BIT(7), BIT(11) }, {
		{ GFX_CLOCK, 0, 2 }, { MEMORY_CLOCK, 8, 2 }, { HBM_PERCENT, 24, 2 },
		{ POWER, 30, 2 }, { CHIP_TEMPERATURE, 34, 2 }, { HBM_TEMPERATURE, 36, 2 },
		{ STATUS, 44, 4 }, { HBM_ACTIVITY, 68, 4 }, { ENERGY, 72, 8 }, { TIMESTAMP, 80, 8 },
	}
};

/* MetricsTableV0_t of smu_v13_0_6_pmfw.h.  MI300A's table agrees in all of these. */
const struct telemetry_layout mi300_telemetry = {
	5300, { }, {
		{ TICKS, 0, 4 }, { CHIP_TEMPERATURE, 4, 4, Q10 }, { HBM_TEMPERATURE, 12, 4, Q10 },
		{ POWER, 48, 4, Q10 }, { TIMESTAMP, 52, 8 }, { ENERGY, 60, 8 },
		{ MEMORY_CLOCK, 112, 4, Q10 }, { HBM_PERCENT, 1276, 4, Q10 },
		{ HBM_PEAK, 1304, 4, Q10 }, { HBM_ACTIVITY, 1308, 8, Q10 },
		{ RESIDENCY, 1348, 4, 0, LIMITS }, { GFX_CLOCK, 1372, 4, Q10, MAX_XCCS },
		{ XGMI_READ, 1596, 8, Q10, XGMI_LINKS }, { XGMI_WRITE, 1660, 8, Q10, XGMI_LINKS },
	}
};

/* MetricsTableV2_t of the same header, which amdgpu expects of the firmware version in smu.c. */
const struct telemetry_layout mi350_telemetry = {
	8000, { }, {
		{ TICKS, 0, 4 }, { CHIP_TEMPERATURE, 8, 4, Q10 }, { HBM_TEMPERATURE, 16, 4, Q10 },
		{ POWER, 52, 4, Q10 }, { TIMESTAMP, 56, 8 }, { ENERGY, 64, 8 },
		{ MEMORY_CLOCK, 112, 4, Q10 }, { HBM_PERCENT, 496, 4, Q10 },
		{ HBM_PEAK, 524, 4, Q10 }, { HBM_ACTIVITY, 528, 8, Q10 },
		{ RESIDENCY, 568, 4, 0, LIMITS }, { GFX_CLOCK, 592, 4, Q10, MAX_XCCS },
		{ XGMI_READ, 720, 8, Q10, XGMI_LINKS }, { XGMI_WRITE, 784, 8, Q10, XGMI_LINKS },
	}
};

static const struct telemetry_layout *layout_of(const struct gpu *gpu)
{
	return gpu->chip->smu ? gpu->chip->smu->telemetry : NULL;
}

/* Work takes no time on the board, so its traffic reaches memory afterwards, at the peak rate. */
static u64 drain_fabric(struct gpu *gpu, u64 room)
{
	u64 bytes_per_percent = layout_of(gpu)->hbm_gbps * 10000ull;
	u64 percent = (gpu->pm.fabric_bytes - gpu->telemetry.fabric_bytes) / bytes_per_percent;

	if (percent > room)
		percent = room;
	gpu->telemetry.fabric_bytes += percent * bytes_per_percent;
	return percent * gpu->pm.switches[SW_HBM_SCALE] / 100;
}

void telemetry_catch_up(struct gpu *gpu)
{
	const u64 *switches = gpu->pm.switches;
	struct telemetry *t = &gpu->telemetry;
	u64 ticks;

	if (!layout_of(gpu))
		return;
	/* amdgpu waits for the first tick, so that one has always happened. */
	if (!t->ticks)
		t->time = gpu->pm.now - NSEC_PER_MSEC;
	ticks = (gpu->pm.now - t->time) / NSEC_PER_MSEC;

	t->time += ticks * NSEC_PER_MSEC;
	t->ticks += ticks;
	t->millijoules += ticks * switches[SW_POWER_WATTS];
	t->xgmi_kb += ticks * switches[SW_XGMI_KB];
	t->hbm_activity += ticks * switches[SW_HBM_PERCENT] +
			   drain_fabric(gpu, ticks * (100 - switches[SW_HBM_PERCENT]));
	for (enum limit limit = 0; limit < LIMITS; limit++)
		if (switches[SW_THROTTLE] & BIT(limit))
			t->limited[limit] += ticks;
}

void telemetry_restart(struct gpu *gpu)
{
	gpu->telemetry = (struct telemetry){ .fabric_bytes = gpu->pm.fabric_bytes };
}

static u64 status(const struct gpu *gpu)
{
	u32 bits = 0;

	for (enum limit limit = 0; limit < LIMITS; limit++)
		if (gpu->pm.switches[SW_THROTTLE] & BIT(limit))
			bits |= layout_of(gpu)->status_bits[limit];
	return bits;
}

/* Each link and each XCC has a value of its own, so that a mix-up shows. */
static u64 measure(const struct gpu *gpu, enum figure figure, unsigned int i)
{
	static const enum limit residencies[LIMITS] = {
		LIMIT_PROCHOT, LIMIT_POWER, LIMIT_CHIP, LIMIT_REGULATOR, LIMIT_HBM,
	};
	const struct telemetry *t = &gpu->telemetry;
	const u64 *switches = gpu->pm.switches;
	const u64 values[] = {
		[TICKS] = t->ticks,
		[TIMESTAMP] = t->ticks * STAMPS_PER_TICK,
		[ENERGY] = (t->millijoules << 16) / 1000,
		[POWER] = switches[SW_POWER_WATTS],
		[CHIP_TEMPERATURE] = CHIP_CELSIUS,
		[HBM_TEMPERATURE] = HBM_CELSIUS,
		[GFX_CLOCK] = switches[SW_CLOCK_MHZ] + i,
		[MEMORY_CLOCK] = MEMORY_MHZ,
		[HBM_PERCENT] = switches[SW_HBM_PERCENT],
		[HBM_ACTIVITY] = t->hbm_activity,
		[HBM_PEAK] = layout_of(gpu)->hbm_gbps,
		[STATUS] = status(gpu),
		[RESIDENCY] = t->limited[residencies[i % LIMITS]],
		[XGMI_READ] = t->xgmi_kb * (1 + i),
		[XGMI_WRITE] = t->xgmi_kb * (1 + XGMI_LINKS + i),
	};

	return values[figure];
}

/* Byte by byte, since the fields are not aligned and the table may cross a page. */
static void store(struct gpu *gpu, unsigned int offset, unsigned int bytes, u64 value)
{
	for (unsigned int i = 0; i < bytes; i++)
		*(u8 *)gpu_memory(gpu, KERNEL_SPACE, gpu->smu_table + offset + i) = value >> 8 * i;
}

void telemetry_write_table(struct gpu *gpu)
{
	telemetry_catch_up(gpu);
	gpu->pm.stats[STAT_METRICS_TABLES]++;
	for (const struct field *f = layout_of(gpu)->fields; f->figure != END; f++)
		for (unsigned int i = 0; i < (f->count ?: 1u); i++)
			store(gpu, f->offset + i * f->bytes, f->bytes,
			      measure(gpu, f->figure, i) << f->fraction);
}
