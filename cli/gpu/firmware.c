// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "firmware.h"
#include "lib/clock.h"
#include "lib/file.h"

#define ATTRIBUTE		"/sys/bus/pci/devices/%s/%s"
#define JOULES_PER_COUNT	(1.0 / 65536)
#define TICKS_PER_SECOND	1000
/* An MI100 keeps 32 bits of energy, and draws well under this. */
#define NARROW_ENERGY_WATTS	600
#define WRAP			(1ULL << 32)
/* The time that runtime suspend gets to begin, after the idle timer has run out. */
#define SUSPEND_MARGIN_MS	2000

#define BITS(high, low)		((2ULL << (high)) - (1ULL << (low)))

/* The data sheets' HBM bandwidth of one PCI device, for tables that do not state it. */
static const struct {
	__u16 devices[4];
	double gbps;
} instinct_parts[] = {
	{ { 0x7388, 0x738c, 0x738e }, 1228.8 },		/* MI100 */
	{ { 0x7408, 0x740c, 0x740f }, 1638.4 },		/* a die of MI250X, MI250 or MI210 */
	{ { 0x74a0, 0x74a1, 0x74a9 }, 5300 },		/* MI300A and MI300X */
	{ { 0x74a5 }, 6000 },				/* MI325X */
};

static const struct {
	const char *name;
	enum gpu_metrics_field ticks;	/* 0 if no table counts them */
	__u64 bits;
} causes[] = {
	{ "power", GPU_METRICS_POWER_TICKS, BITS(7, 0) },
	{ "current", 0, BITS(23, 16) },
	{ "chip_temperature", GPU_METRICS_CHIP_TICKS, BITS(33, 32) | BITS(37, 35) },
	{ "hbm_temperature", GPU_METRICS_HBM_TICKS, BITS(34, 34) },
	{ "regulator_temperature", GPU_METRICS_REGULATOR_TICKS, BITS(41, 38) | BITS(45, 44) },
	/* amdgpu maps no status bit of an MI100 or MI200 to this one. */
	{ "prochot", GPU_METRICS_PROCHOT_TICKS, 0 },
};

/* The figures that are one field in another unit. */
static const struct {
	enum firmware_figure figure;
	enum gpu_metrics_field field;
	double scale;
} conversions[] = {
	{ FIRMWARE_ENERGY, GPU_METRICS_ENERGY, JOULES_PER_COUNT },
	{ FIRMWARE_HBM_ACTIVE, GPU_METRICS_HBM_PERCENT_SUM, 0.01 / TICKS_PER_SECOND },
	{ FIRMWARE_XGMI_READ, GPU_METRICS_XGMI_READ, 1024 },
	{ FIRMWARE_XGMI_WRITE, GPU_METRICS_XGMI_WRITE, 1024 },
	{ FIRMWARE_POWER, GPU_METRICS_POWER, 1 },
	{ FIRMWARE_CLOCK, GPU_METRICS_CLOCK, 1e6 },
	{ FIRMWARE_MEMORY_CLOCK, GPU_METRICS_MEMORY_CLOCK, 1e6 },
	{ FIRMWARE_CHIP_TEMPERATURE, GPU_METRICS_CHIP_TEMPERATURE, 1 },
	{ FIRMWARE_HBM_TEMPERATURE, GPU_METRICS_HBM_TEMPERATURE, 1 },
	{ FIRMWARE_HBM_ACTIVITY, GPU_METRICS_HBM_PERCENT, 0.01 },
	{ FIRMWARE_HBM_PEAK, GPU_METRICS_HBM_PEAK, 1e9 },
};

static bool has(const struct gpu_metrics *metrics, enum gpu_metrics_field field)
{
	return metrics->fields[field][0] != GPU_METRICS_ABSENT;
}

static void drop(struct gpu_metrics *metrics, enum gpu_metrics_field field)
{
	metrics->fields[field][0] = GPU_METRICS_ABSENT;
}

static double data_sheet_gbps(unsigned int device)
{
	for (size_t i = 0; i < ARRAY_SIZE(instinct_parts); i++)
		for (const __u16 *id = instinct_parts[i].devices; *id; id++)
			if (*id == device)
				return instinct_parts[i].gbps;
	return 0;
}

/* Takes out the values that a table has, but that do not mean what their names say. */
static void drop_unreliable(struct gpu_metrics *metrics, unsigned int pci_device)
{
	/* The second die of an MI250 gives 0 for these.  The first has them for both. */
	if (!metrics->fields[GPU_METRICS_POWER][0] && !metrics->fields[GPU_METRICS_ENERGY][0]) {
		drop(metrics, GPU_METRICS_POWER);
		drop(metrics, GPU_METRICS_ENERGY);
	}
	if (!metrics->fields[GPU_METRICS_HBM_PEAK][0])
		drop(metrics, GPU_METRICS_HBM_PEAK);

	/* A Radeon sends 1.3 too.  It has no HBM, and no source gives the units of the rest. */
	if (metrics->content == 3 && !data_sheet_gbps(pci_device)) {
		drop(metrics, GPU_METRICS_ENERGY);
		drop(metrics, GPU_METRICS_HBM_TEMPERATURE);
		drop(metrics, GPU_METRICS_HBM_PERCENT);
		drop(metrics, GPU_METRICS_HBM_PERCENT_SUM);
		drop(metrics, GPU_METRICS_THROTTLE_BITS);
	}
}

/* The most that an accumulator of 32 bits can grow in a second.  0 for one that never wraps. */
static double wrapping_rate(const struct gpu_metrics *metrics, enum gpu_metrics_field field)
{
	/* Only the MI100 has energy and no timestamp. */
	if (field == GPU_METRICS_ENERGY)
		return has(metrics, GPU_METRICS_FIRMWARE_TIME) ? 0 :
		       NARROW_ENERGY_WATTS / JOULES_PER_COUNT;
	if (field == GPU_METRICS_HBM_PERCENT_SUM)
		return 100 * TICKS_PER_SECOND;
	/* Firmware keeps 32 bits of the ticks, even where the table has room for 64. */
	return field >= GPU_METRICS_TICKS ? TICKS_PER_SECOND : 0;
}

/* Gives false if the accumulator has started again, or may have wrapped unseen. */
static bool grow(__u64 *growth, __u64 before, __u64 now, double rate, double seconds)
{
	*growth = now - before;
	if (before == GPU_METRICS_ABSENT || now == GPU_METRICS_ABSENT) {
		*growth = 0;
		return before == now;
	}
	if (!rate || before >= WRAP || now >= WRAP)
		return now >= before;

	/* The two tables may each be a little older than their time says. */
	*growth %= WRAP;
	return rate * seconds < WRAP && (now >= before || *growth <= rate * (seconds + 0.5));
}

static bool find_growth(struct gpu_metrics *growth, const struct gpu_metrics *before,
			const struct gpu_metrics *now, double seconds)
{
	static const enum gpu_metrics_field accumulators[] = {
		GPU_METRICS_FIRMWARE_TIME, GPU_METRICS_ENERGY, GPU_METRICS_HBM_PERCENT_SUM,
		GPU_METRICS_XGMI_READ, GPU_METRICS_XGMI_WRITE, GPU_METRICS_TICKS,
		GPU_METRICS_PROCHOT_TICKS, GPU_METRICS_POWER_TICKS, GPU_METRICS_CHIP_TICKS,
		GPU_METRICS_REGULATOR_TICKS, GPU_METRICS_HBM_TICKS,
	};

	for (size_t n = 0; n < ARRAY_SIZE(accumulators); n++) {
		enum gpu_metrics_field field = accumulators[n];

		for (unsigned int i = 0; i < GPU_METRICS_WIDTH; i++)
			if (!grow(&growth->fields[field][i], before->fields[field][i],
				  now->fields[field][i], wrapping_rate(now, field), seconds))
				return false;
	}
	return true;
}

static void record(struct firmware *firmware, enum firmware_figure figure, unsigned int i,
		   double value)
{
	if (figure < FIRMWARE_TOTALS)
		value += firmware->values[figure][i];
	firmware->values[figure][i] = value;
	firmware->present[figure] |= 1 << i;
}

static void record_throttling(struct firmware *firmware, const struct gpu_metrics *now,
			      const struct gpu_metrics *growth, double seconds)
{
	__u64 ticks = growth->fields[GPU_METRICS_TICKS][0];
	__u64 bits = now->fields[GPU_METRICS_THROTTLE_BITS][0];

	for (unsigned int i = 0; i < ARRAY_SIZE(causes); i++) {
		double limited = MIN(growth->fields[causes[i].ticks][0], ticks);

		if (causes[i].ticks && has(now, causes[i].ticks) && has(now, GPU_METRICS_TICKS))
			record(firmware, FIRMWARE_THROTTLED, i, limited / (ticks ?: 1) * seconds);
		if (causes[i].bits && has(now, GPU_METRICS_THROTTLE_BITS))
			record(firmware, FIRMWARE_THROTTLED_ESTIMATE, i,
			       bits & causes[i].bits ? seconds : 0);
	}
}

static void record_all(struct firmware *firmware, const struct gpu_metrics *now,
		       const struct gpu_metrics *growth, double seconds)
{
	double active_before = firmware->values[FIRMWARE_HBM_ACTIVE][0];
	double gbps = data_sheet_gbps(firmware->pci_device);

	if (gbps)
		record(firmware, FIRMWARE_HBM_PEAK, 0, gbps * 1e9);

	for (size_t n = 0; n < ARRAY_SIZE(conversions); n++) {
		enum firmware_figure figure = conversions[n].figure;
		const struct gpu_metrics *from = figure < FIRMWARE_TOTALS ? growth : now;
		enum gpu_metrics_field field = conversions[n].field;

		for (unsigned int i = 0; i < GPU_METRICS_WIDTH; i++)
			if (now->fields[field][i] != GPU_METRICS_ABSENT)
				record(firmware, figure, i,
				       from->fields[field][i] * conversions[n].scale);
	}

	if (has(now, GPU_METRICS_HBM_PERCENT_SUM) && firmware_has(firmware, FIRMWARE_HBM_PEAK, 0))
		record(firmware, FIRMWARE_HBM_BYTES, 0, firmware->values[FIRMWARE_HBM_PEAK][0] *
		       (firmware->values[FIRMWARE_HBM_ACTIVE][0] - active_before));
	record_throttling(firmware, now, growth, seconds);
}

static void set_state(struct firmware *firmware, enum firmware_state state)
{
	firmware->state = state;
	memset(firmware->present + FIRMWARE_TOTALS, 0, FIRMWARE_FIGURES - FIRMWARE_TOTALS);
}

void firmware_take(struct firmware *firmware, const void *table, size_t size)
{
	/* Firmware may have started again while it could not be read. */
	bool unbroken = firmware->state == FIRMWARE_OK;
	struct gpu_metrics now = { }, growth = { };
	int err = gpu_metrics_decode(&now, table, size);
	__u64 time = now.fields[GPU_METRICS_DRIVER_TIME][0];
	double seconds = 0;

	if (err || time == GPU_METRICS_ABSENT) {
		set_state(firmware, err == -EPROTONOSUPPORT ? FIRMWARE_UNKNOWN_VERSION :
							      FIRMWARE_MALFORMED);
		firmware->last = now;
		return;
	}

	drop_unreliable(&now, firmware->pci_device);
	if (firmware->last_good && time > firmware->last_good)
		seconds = (time - firmware->last_good) / 1e9;
	if (!unbroken || !find_growth(&growth, &firmware->last, &now, seconds)) {
		firmware->uncovered += seconds;
		growth = (struct gpu_metrics){ };
		seconds = 0;
	}

	set_state(firmware, FIRMWARE_OK);
	record_all(firmware, &now, &growth, seconds);
	firmware->covered += seconds;
	firmware->last = now;
	firmware->last_good = time;
}

/* Gives the size, or -1.  Text comes with a NUL behind it. */
static bool attribute_starts(const char *address, const char *name, const char *start)
{
	char text[32];

	file_read(text, sizeof(text), ATTRIBUTE, address, name);
	return !strncmp(text, start, strlen(start));
}

static long attribute_number(const char *address, const char *name)
{
	char text[32];

	file_read(text, sizeof(text), ATTRIBUTE, address, name);
	return strtol(text, NULL, 0);
}

void firmware_init(struct firmware *firmware, const char *address)
{
	*firmware = (struct firmware){ .pci_device = attribute_number(address, "device") };
	snprintf(firmware->address, sizeof(firmware->address), "%s", address);
}

/* Whether a read now would keep an idle GPU from falling asleep. */
static bool is_too_soon(struct firmware *firmware)
{
	__u64 now_ms = clock_now() / NSEC_PER_MSEC;
	long delay_ms;

	if (!attribute_starts(firmware->address, "power/control", "auto"))
		return false;
	if (now_ms < firmware->next_read)
		return true;
	delay_ms = attribute_number(firmware->address, "power/autosuspend_delay_ms");
	firmware->next_read = delay_ms > 0 ? now_ms + delay_ms + SUSPEND_MARGIN_MS : 0;
	return false;
}

void firmware_update(struct firmware *firmware, bool kept_awake)
{
	char table[4096];
	ssize_t size;

	/* "suspended" or "suspending".  Up to Linux 6.12, a read would wake it. */
	if (attribute_starts(firmware->address, "power/runtime_status", "suspend")) {
		set_state(firmware, FIRMWARE_ASLEEP);
		return;
	}
	if (!kept_awake && is_too_soon(firmware))
		return;

	size = file_read(table, sizeof(table), ATTRIBUTE, firmware->address, "gpu_metrics");
	if (size > 0)
		firmware_take(firmware, table, size);
	else
		set_state(firmware, FIRMWARE_UNREADABLE);
}

void firmware_clear_totals(struct firmware *firmware)
{
	memset(firmware->values, 0, FIRMWARE_TOTALS * sizeof(firmware->values[0]));
	firmware->covered = 0;
	firmware->uncovered = 0;
}

bool firmware_has(const struct firmware *firmware, enum firmware_figure figure, unsigned int i)
{
	return firmware->present[figure] & 1 << i;
}

const char *firmware_cause(unsigned int i)
{
	return causes[i].name;
}

double firmware_throttle_share(const struct firmware *firmware, const char **cause)
{
	enum firmware_figure figure = firmware->present[FIRMWARE_THROTTLED] ?
				      FIRMWARE_THROTTLED : FIRMWARE_THROTTLED_ESTIMATE;
	double worst = -1;

	*cause = NULL;
	for (unsigned int i = 0; i < ARRAY_SIZE(causes) && firmware->covered; i++) {
		double share = firmware->values[figure][i] / firmware->covered;

		if (firmware_has(firmware, figure, i) && share > worst) {
			worst = share;
			*cause = causes[i].name;
		}
	}
	return worst;
}
