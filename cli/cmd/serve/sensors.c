// SPDX-License-Identifier: GPL-2.0
#include <glob.h>
#include <string.h>

#include "lib/diag.h"
#include "sensors.h"

#define AMDGPU_DEVICES	"/sys/bus/pci/drivers/amdgpu/"

static const char * const states[FIRMWARE_STATES] = {
	[FIRMWARE_UNREADABLE] = "unreadable",
	[FIRMWARE_OK] = "ok",
	[FIRMWARE_ASLEEP] = "asleep",
	[FIRMWARE_UNKNOWN_VERSION] = "unknown_version",
	[FIRMWARE_MALFORMED] = "malformed",
};

#define XGMI_HELP		"Data that crossed an xGMI link."
#define TEMPERATURE_HELP	"The temperature of the hottest point."

static const struct {
	const char *name, *help;
	const char *index;		/* the label that tells its values apart, or NULL */
	const char *label, *value;	/* one that is the same for all of them, or NULL */
} series[FIRMWARE_FIGURES] = {
	[FIRMWARE_ENERGY] = { .name = "energy_joules_total", "Energy used." },
	[FIRMWARE_HBM_ACTIVE] = { .name = "hbm_active_seconds_total",
		"HBM activity over time, as seconds at 100%." },
	[FIRMWARE_HBM_BYTES] = { .name = "hbm_estimated_bytes_total",
		"HBM traffic, estimated as its activity multiplied by its peak bandwidth." },
	[FIRMWARE_XGMI_READ] = { "xgmi_bytes_total", XGMI_HELP, "link", "direction", "read" },
	[FIRMWARE_XGMI_WRITE] = { "xgmi_bytes_total", XGMI_HELP, "link", "direction", "write" },
	[FIRMWARE_THROTTLED] = { .name = "throttle_seconds_total",
		"Time in which a limit held the clocks down.", "cause" },
	[FIRMWARE_THROTTLED_ESTIMATE] = { .name = "throttle_estimated_seconds_total",
		"Time in which a limit held the clocks down, as each sample found it.", "cause" },
	[FIRMWARE_POWER] = { .name = "power_watts", "Power drawn now." },
	[FIRMWARE_CLOCK] = { .name = "xcc_clock_hertz", "An XCC's clock now.", "xcc" },
	[FIRMWARE_MEMORY_CLOCK] = { .name = "memory_clock_hertz", "The memory's clock now." },
	[FIRMWARE_CHIP_TEMPERATURE] = { "temperature_celsius", TEMPERATURE_HELP, NULL,
		"sensor", "chip" },
	[FIRMWARE_HBM_TEMPERATURE] = { "temperature_celsius", TEMPERATURE_HELP, NULL,
		"sensor", "hbm" },
	[FIRMWARE_HBM_ACTIVITY] = { .name = "hbm_activity_ratio", "HBM activity now." },
	[FIRMWARE_HBM_PEAK] = { .name = "hbm_peak_bytes_per_second", "The HBM's peak bandwidth." },
};

void sensors_find(struct sensors *sensors)
{
	glob_t found;

	if (glob(AMDGPU_DEVICES "*:*:*.?", 0, NULL, &found))
		return;
	for (char **path = found.gl_pathv; *path; path++) {
		const char *address = *path + strlen(AMDGPU_DEVICES);
		unsigned int i = 0;

		while (i < sensors->n && strcmp(sensors->all[i].address, address))
			i++;
		if (i < sensors->n)
			continue;
		sensors->all = xreallocarray(sensors->all, ++sensors->n, sizeof(*sensors->all));
		firmware_init(&sensors->all[i], address);
	}
	globfree(&found);
}

static struct metric *sensors_begin(struct metrics *page, const struct firmware *firmware,
				    const char *name, const char *help)
{
	struct metric *metric = metric_begin(page, name, help);

	metric_label(metric, "pci_address", firmware->address);
	return metric;
}

static void sensors_add_value(struct metrics *page, const struct firmware *firmware,
			      enum firmware_figure figure, unsigned int i)
{
	struct metric *metric = sensors_begin(page, firmware, series[figure].name,
					      series[figure].help);

	if (figure == FIRMWARE_THROTTLED || figure == FIRMWARE_THROTTLED_ESTIMATE)
		metric_label(metric, series[figure].index, firmware_cause(i));
	else if (series[figure].index)
		metric_label_number(metric, series[figure].index, i);
	if (series[figure].label)
		metric_label(metric, series[figure].label, series[figure].value);
	metric_real(metric, firmware->values[figure][i]);
}

void sensors_sample(struct firmware *firmware, bool kept_awake, struct metrics *page)
{
	enum firmware_state before = firmware->state;
	struct metric *metric;
	char version[24] = "";

	firmware_update(firmware, kept_awake);
	if (firmware->last.format)
		snprintf(version, sizeof(version), "%u.%u", firmware->last.format,
			 firmware->last.content);
	if (firmware->state != before && firmware->state >= FIRMWARE_UNKNOWN_VERSION)
		diag_warn("%s has no firmware figures: its gpu_metrics %s is %s", firmware->address,
			  version, firmware->state == FIRMWARE_MALFORMED ?
			  "not laid out as that version should be" : "not one of 1.3 to 1.9");

	metric = sensors_begin(page, firmware, "firmware_info",
			       "Whether firmware's figures can be read, and their table's version.");
	metric_label(metric, "state", states[firmware->state]);
	metric_label(metric, "version", version);
	metric_integer(metric, 1);
	if (!firmware->last_good)
		return;

	metric_real(sensors_begin(page, firmware, "firmware_counted_seconds_total",
				  "Time that firmware's totals cover."), firmware->covered);
	metric_real(sensors_begin(page, firmware, "firmware_uncounted_seconds_total",
				  "Time that firmware's totals lack."), firmware->uncovered);
	for (enum firmware_figure figure = 0; figure < FIRMWARE_FIGURES; figure++)
		for (unsigned int i = 0; i < GPU_METRICS_WIDTH; i++)
			if (firmware_has(firmware, figure, i))
				sensors_add_value(page, firmware, figure, i);
}
