// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <limits.h>
#include <signal.h>
#include <string.h>

#include "device.h"
#include "explain.h"
#include "kfd.h"
#include "lib/text.h"

/* For target.device: no :device=N matches. */
#define NO_NUMBER	INT_MAX

bool device_has_kfd_id(const struct device *device, __u32 kfd_id)
{
	return FIND(id, device->kfd_ids, device->n_kfd_ids, *id == kfd_id);
}

struct device_name device_name(const struct device *device)
{
	struct device_name name;
	int len = sprintf(name.text, "GPU %u", device->gpu->number);

	if (device->partition >= 0)
		sprintf(name.text + len, ", partition %d", device->partition);
	return name;
}

static unsigned int all_partitions(const struct gpu *gpu)
{
	return (1U << gpu_partitions(gpu)) - 1;
}

static bool any_is_chosen(const struct machine *machine)
{
	return FIND(gpu, machine->gpus, machine->n_gpus, gpu->chosen);
}

static int choose_word(struct machine *machine, const char *word)
{
	bool all = !strcasecmp(word, "all"), by_number, found = false;
	__u64 wanted, address;

	by_number = text_to_u64(word, UINT_MAX, &wanted);
	if (!all && !by_number && !machine_parse_address(word, &wanted)) {
		diag_error("--gpu takes a number, a PCI address or \"all\", not \"%s\"", word);
		return EXIT_USAGE;
	}

	for_each(gpu, machine->gpus, machine->n_gpus) {
		if (all || (by_number ? gpu->number == wanted :
			    machine_parse_address(gpu->address, &address) && address == wanted)) {
			gpu->chosen = all_partitions(gpu);
			found = true;
		}
	}
	if (found)
		return 0;

	diag_error("there is no GPU %s", word);
	for_each(gpu, machine->gpus, machine->n_gpus)
		diag_hint("GPU %u is %s", gpu->number, gpu->address);
	return EXIT_USAGE;
}

static int choose_process(struct machine *machine, pid_t pid)
{
	struct kfd_queue *queues __free = NULL;
	unsigned int n;
	int err = kfd_list_queues(&queues, &n);

	if (err && err != -ENOENT) {
		diag_error("cannot list the queues of process %d: %s", pid, strerror(-err));
		return EXIT_FAILURE;
	}
	for_each(queue, queues, n)
		for_each(device, machine->rocm, machine->n_rocm)
			if (queue->pid == pid && device->kfd_id == queue->kfd_id && device->gpu)
				device->gpu->chosen |= 1U << device->partition;
	if (any_is_chosen(machine))
		return 0;

	if (kill(pid, 0) && errno == ESRCH) {
		diag_error("there is no process %d", pid);
	} else {
		diag_error("process %d has no ROCm queue on any GPU", pid);
		diag_hint("give the process that launches the kernels, by its id outside any container");
	}
	return EXIT_FAILURE;
}

int gpus_choose(struct machine *machine, const struct choice *choice)
{
	if (choice->pid)
		return choose_process(machine, choice->pid);
	for_each(list, choice->gpus, choice->n_gpus) {
		char *copy __free = xstrdup(*list);

		for (char *rest = copy; rest;)
			if (choose_word(machine, text_trim(strsep(&rest, ","))))
				return EXIT_USAGE;
	}
	return choice->n_gpus ? 0 : choose_word(machine, "all");
}

/* ROCm does not drive every GPU, and then nothing but a *_VISIBLE_DEVICES rules one out. */
static bool is_beside_rocm(const struct machine *machine, const struct gpu *gpu)
{
	return !FIND(device, machine->rocm, machine->n_rocm, device->gpu == gpu) &&
	       !*machine->filter && !machine->confined;
}

/* The command's number for a device, or -1.  GPUs that ROCm does not drive come last. */
static int visible_number(const struct machine *machine, const struct gpu *gpu,
			  unsigned int partition)
{
	const struct rocm_device *device = machine_find_rocm(machine, gpu, partition);
	int number = machine->n_visible;

	if (device)
		return device->number;
	if (partition || !gpu_is_countable(gpu) || !is_beside_rocm(machine, gpu))
		return -1;
	for (const struct gpu *other = machine->gpus; other < gpu; other++)
		number += gpu_is_countable(other) && is_beside_rocm(machine, other);
	return number;
}

/* Keeps the devices that the command can see, and of these the ones that gpu: lists. */
static void narrow(struct machine *machine, const struct spec *spec)
{
	for_each(gpu, machine->gpus, machine->n_gpus) {
		/* It stays, to be skipped with its reason. */
		if (!spec && is_beside_rocm(machine, gpu))
			continue;
		for (unsigned int p = 0; p < gpu_partitions(gpu); p++) {
			int number = visible_number(machine, gpu, p);

			if (number < 0 || (spec && !spec_wants_device(spec, number)))
				gpu->chosen &= ~(1U << p);
		}
	}
}

static int narrow_to_visible(struct machine *machine)
{
	narrow(machine, NULL);
	if (any_is_chosen(machine))
		return 0;

	if (*machine->filter)
		diag_error("%s leaves the command no GPU", machine->filter);
	else
		diag_error("the command can see no GPU: /dev/dri is absent, or a cgroup denies it");
	diag_hint("\"pmcctl status\" shows ROCm's numbers, and --gpu counts a GPU regardless");
	return EXIT_FAILURE;
}

static int narrow_to_spec(struct machine *machine, const struct spec *spec, bool chosen)
{
	unsigned int n = machine->n_visible, *absent;

	for_each(gpu, machine->gpus, machine->n_gpus)
		n = MAX((int)n, visible_number(machine, gpu, 0) + 1);
	narrow(machine, spec);
	if (!any_is_chosen(machine)) {
		diag_error_at(&spec->gpus_at, "gpu: lists none of the %s", chosen ?
			      "devices that --gpu or --pid chose" : "devices that the command can see");
		diag_hint("it sees %u device%s, numbered from 0 as \"pmcctl status\" shows", n,
			  text_plural(n, "s"));
		return EXIT_USAGE;
	}

	absent = FIND(number, spec->gpus, spec->n_gpus, *number >= n);
	if (absent)
		diag_note_at(&spec->gpus_at, "there is no device %u: the command sees %u", *absent,
			     n);
	return 0;
}

void device_describe(struct device *device, const struct machine *machine, const struct gpu *gpu,
		     int partition)
{
	int number = visible_number(machine, gpu, MAX(partition, 0));

	*device = (struct device){ .gpu = gpu, .partition = partition, .target = gpu->target };
	device->all_queues = gpu->features & AMDGPU_PMC_FEATURE_ALL_QUEUES;
	device->target.device = number < 0 ? NO_NUMBER : number;
	if (partition >= 0) {
		device->target.first_xcc = partition * gpu->partition_xccs;
		device->target.n_xccs = gpu->partition_xccs;
	}

	for (int p = 0; p < MACHINE_MAX_PARTITIONS; p++) {
		const struct rocm_device *rocm = machine_find_rocm(machine, gpu, p);

		if (rocm && (partition < 0 || p == partition))
			device->kfd_ids[device->n_kfd_ids++] = rocm->kfd_id;
	}
	device->hidden = machine->confined &&
			 device->n_kfd_ids < (partition < 0 ? gpu_partitions(gpu) : 1);
}

/* GPUs that cannot be counted are skipped, unless they were @named or nothing else is left. */
static int check_countable(struct machine *machine, bool named)
{
	bool any = FIND(gpu, machine->gpus, machine->n_gpus, gpu->chosen && gpu_is_countable(gpu));
	bool fatal = false;

	for_each_chosen(gpu, machine) {
		if (gpu_is_countable(gpu))
			continue;
		gpu->chosen = 0;
		fatal = named || !any;
		if (fatal)
			diag_error("cannot count GPU %u (%s): %s", gpu->number, gpu->address,
				   explain_uncountable(gpu));
		else
			diag_note("skipping GPU %u (%s): %s", gpu->number, gpu->address,
				  explain_uncountable(gpu));
	}
	return fatal ? EXIT_FAILURE : 0;
}

int devices_choose(struct machine *machine, const struct choice *choice, const struct spec *spec,
		   bool join)
{
	bool given = choice->n_gpus || choice->pid, named = choice->n_gpus;
	int status;

	for_each(list, choice->gpus, choice->n_gpus)
		named &= !strcasestr(*list, "all");
	status = gpus_choose(machine, choice) ?: (given ? 0 : narrow_to_visible(machine)) ?:
		 (spec && spec->n_gpus ? narrow_to_spec(machine, spec, given) : 0) ?:
		 check_countable(machine, named);
	if (status)
		return status;

	join = (join || choice->n_gpus) && !(spec && spec_names_devices(spec));
	for_each_chosen(gpu, machine) {
		bool whole = gpu->chosen == all_partitions(gpu) &&
			     (join || gpu_partitions(gpu) == 1);

		for (int p = 0; p < (whole ? 1 : MACHINE_MAX_PARTITIONS); p++)
			if (gpu->chosen & 1U << p)
				device_describe(PUSH(machine->devices, machine->n_devices), machine,
						gpu, whole ? -1 : p);
	}
	return 0;
}
