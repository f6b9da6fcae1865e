// SPDX-License-Identifier: GPL-2.0
/* The control device.  model/protocol.h describes it. */
#include <string.h>

#include "host/host.h"

#define PCI_CLASS_SYSTEM_OTHER	0x0880

static struct machine *to_machine(struct pci_device *dev)
{
	return (struct machine *)((char *)dev - offsetof(struct machine, control));
}

/* If none is free, the callers that had them are dead, and the oldest is reused. */
static unsigned int take_channel(struct machine *machine)
{
	for (unsigned int tries = 0; tries <= CONTROL_CHANNELS; tries++) {
		machine->last_channel = (machine->last_channel + 1) % CONTROL_CHANNELS;
		if (!machine->channels[machine->last_channel].taken)
			break;
	}
	machine->channels[machine->last_channel] = (struct channel){ .taken = true };
	return machine->last_channel;
}

static u64 statistic(struct gpu *gpu, u64 id)
{
	switch (id) {
	case STAT_STEERED:
		return steering_mask(&gpu->pm);
	case STAT_POWERED_DOWN:
		return gpu_powered_down(gpu);
	case STAT_ASLEEP:
		return gpu->pm.asleep;
	case STAT_CLOCK_ON:
		return gpu->part->arch->rdna && power_clock_is_on(&gpu->pm);
	case STAT_SAFE_MODE:
		return gpu->pm.xccs[0].in_safe_mode;
	case STAT_PARTITION_XCCS:
		return gpu_partition_xccs(gpu);
	default:
		return id < STATS ? gpu->pm.stats[id] : CONTROL_ERROR;
	}
}

static u64 peek_slot(const struct perfmon *pm, u64 id, u64 inst, u64 slot)
{
	const struct counter *counter;

	if (id >= BLOCK_IDS || inst >= pm->banks[id].shape.instances ||
	    slot >= pm->banks[id].shape.slots)
		return CONTROL_ERROR;
	counter = bank_counter(&pm->banks[id], inst, slot);
	return counter->select | counter->marks;
}

static u64 violation_word(const struct perfmon *pm, u64 i)
{
	u64 word = 0;

	if (i < VIOLATION_TEXT_BYTES / sizeof(word))
		memcpy(&word, pm->first_violation + i * sizeof(word), sizeof(word));
	return word;
}

static u64 query(struct gpu *gpu, enum control_op op, const u64 *args)
{
	const struct perfmon *pm = &gpu->pm;

	switch (op) {
	case OP_PART:
		return gpu->part - parts;
	case OP_GET:
		return args[0] < SWITCHES ? pm->switches[args[0]] : CONTROL_ERROR;
	case OP_STAT:
		return statistic(gpu, args[0]);
	case OP_CONTROL:
		if (args[0] >= part_xccs(gpu->part) || args[1] >= BOARD_CONTROLS)
			return CONTROL_ERROR;
		return pm->xccs[args[0]].controls[args[1]];
	case OP_SLOT:
		return peek_slot(pm, args[0], args[1], args[2]);
	case OP_VIOLATIONS:
		return pm->violations;
	case OP_VIOLATION_TEXT:
		return violation_word(pm, args[0]);
	case OP_RIVAL_TOTAL:
		return pm->rival.result.total;
	case OP_RIVAL_EXPECTED:
		return pm->rival.result.expected;
	default:
		return CONTROL_ERROR;
	}
}

static void work(struct perfmon *pm, const u64 *args)
{
	struct board_work work = { args[0], args[1], args[2], args[3] };
	struct load load = load_of_work(pm->part, pm->board, &work);

	perfmon_run(pm, &load);
}

static u64 execute(struct gpu *gpu, enum control_op op, const u64 *args)
{
	struct perfmon *pm = &gpu->pm;

	/* Time that has passed is measured under the old switches. */
	telemetry_catch_up(gpu);

	switch (op) {
	case OP_WORK:
		work(pm, args);
		return 0;
	case OP_ADD:
		perfmon_add(pm, args[0], args[1], args[2], args[3]);
		return 0;
	case OP_SET:
		if (args[0] >= SWITCHES || args[1] > switch_infos[args[0]].max)
			return CONTROL_ERROR;
		perfmon_set(pm, args[0], args[1]);
		queues_catch_up(gpu);
		return 0;
	case OP_DEFAULTS:
		perfmon_defaults(pm);
		perfmon_set(pm, SW_IDLE_CLOCKS, !args[0]);
		queues_catch_up(gpu);
		return 0;
	case OP_FORGET:
		perfmon_forget(pm);
		return 0;
	case OP_CLEAR_VIOLATIONS:
		pm->violations = 0;
		return 0;
	case OP_RIVAL_START:
		return rival_start(pm, args[0], args[1]) ? 0 : CONTROL_ERROR;
	case OP_RIVAL_READ:
		rival_read(pm);
		return pm->rival.result.wrong;
	case OP_RIVAL_STOP:
		rival_stop(pm);
		return 0;
	default:
		return query(gpu, op, args);
	}
}

static u64 control_read(struct pci_device *dev, unsigned int bar, u32 offset, unsigned int size)
{
	struct machine *machine = to_machine(dev);
	u32 word = offset / sizeof(u64), board = FIELD_GET(CONTROL_BOARD, word);
	struct channel *channel = &machine->channels[FIELD_GET(CONTROL_CHANNEL, word)];

	if (!word)
		return take_channel(machine);
	channel->taken = false;
	if (board >= machine->nr_gpus)
		return CONTROL_ERROR;
	return execute(machine->gpus[board], FIELD_GET(CONTROL_OP, word), channel->args);
}

static void control_write(struct pci_device *dev, unsigned int bar, u32 offset, unsigned int size,
			  u64 value)
{
	u32 word = offset / sizeof(u64), arg = word & ~CONTROL_CHANNEL;

	if (arg < CONTROL_ARGS)
		to_machine(dev)->channels[FIELD_GET(CONTROL_CHANNEL, word)].args[arg] = value;
}

void control_init(struct machine *machine)
{
	static const struct pci_ops ops = { .read = control_read, .write = control_write };
	static const u32 bar_bytes[PCI_BARS] = { CONTROL_BAR_BYTES };

	machine->control.ops = &ops;
	machine->control.bar_bytes = bar_bytes;
	pci_init(&machine->control, CONTROL_PCI_VENDOR, CONTROL_PCI_DEVICE, PCI_CLASS_SYSTEM_OTHER);
}
