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

/* A mask of partitions for each of machine->gpus.  One that has none is partition 0. */
struct selection {
	const struct machine *machine;
	unsigned int *masks;
	pid_t pid;
};

bool device_has_kfd_id(const struct device *device, __u32 kfd_id)
{
	for (unsigned int i = 0; i < device->n_kfd_ids; i++)
		if (device->kfd_ids[i] == kfd_id)
			return true;
	return false;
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

static bool selection_is_empty(const struct selection *selection)
{
	for (unsigned int i = 0; i < selection->machine->n_gpus; i++)
		if (selection->masks[i])
			return false;
	return true;
}

static int choose_word(struct selection *selection, const char *word)
{
	const struct machine *machine = selection->machine;
	bool all = !strcasecmp(word, "all"), by_number, found = false;
	__u64 wanted, address;

	by_number = text_to_u64(word, UINT_MAX, &wanted);
	if (!all && !by_number && !machine_parse_address(word, &wanted)) {
		diag_error("--gpu takes a number, a PCI address or \"all\", not \"%s\"", word);
		return EXIT_USAGE;
	}

	for (unsigned int i = 0; i < machine->n_gpus; i++) {
		const struct gpu *gpu = &machine->gpus[i];

		if (all || (by_number ? gpu->number == wanted :
			    machine_parse_address(gpu->address, &address) && address == wanted)) {
			selection->masks[i] = all_partitions(gpu);
			found = true;
		}
	}
	if (found)
		return 0;

	diag_error("there is no GPU %s", word);
	for (unsigned int i = 0; i < machine->n_gpus; i++)
		diag_hint("GPU %u is %s", machine->gpus[i].number, machine->gpus[i].address);
	return EXIT_USAGE;
}

static int choose_list(struct selection *selection, const char *list)
{
	char *copy = xstrdup(list), *rest = copy;
	int status = 0;

	while (rest && !status)
		status = choose_word(selection, text_trim(strsep(&rest, ",")));
	free(copy);
	return status;
}

static void choose_queue(void *data, const struct kfd_queue *queue)
{
	struct selection *selection = data;
	const struct machine *machine = selection->machine;

	for (unsigned int i = 0; queue->pid == selection->pid && i < machine->n_rocm; i++) {
		const struct rocm_device *device = &machine->rocm[i];

		if (device->kfd_id == queue->kfd_id && device->gpu)
			selection->masks[device->gpu - machine->gpus] |= 1U << device->partition;
	}
}

static int choose_process(struct selection *selection, pid_t pid)
{
	int err;

	selection->pid = pid;
	err = kfd_each_queue(choose_queue, selection);
	if (err && err != -ENOENT) {
		diag_error("cannot list the queues of process %d: %s", pid, strerror(-err));
		return EXIT_FAILURE;
	}
	if (!selection_is_empty(selection))
		return 0;

	if (kill(pid, 0) && errno == ESRCH) {
		diag_error("there is no process %d", pid);
	} else {
		diag_error("process %d has no ROCm queue on any GPU", pid);
		diag_hint("give the process that launches the kernels, by its id outside any container");
	}
	return EXIT_FAILURE;
}

static bool choice_is_set(const struct choice *choice)
{
	return choice->n_gpus || choice->pid;
}

static int choose(struct selection *selection, const struct machine *machine,
		  const struct choice *choice)
{
	int status = 0;

	selection->machine = machine;
	selection->masks = xcalloc(machine->n_gpus + 1, sizeof(*selection->masks));

	if (choice->pid)
		return choose_process(selection, choice->pid);
	for (unsigned int i = 0; i < choice->n_gpus && !status; i++)
		status = choose_list(selection, choice->gpus[i]);
	return choice->n_gpus ? status : choose_word(selection, "all");
}

int gpus_choose(const struct machine *machine, const struct choice *choice, bool *chosen)
{
	struct selection selection;
	int status = choose(&selection, machine, choice);

	for (unsigned int i = 0; i < machine->n_gpus; i++)
		chosen[i] = selection.masks[i];
	free(selection.masks);
	return status;
}

/* ROCm does not drive every GPU, and then nothing but a *_VISIBLE_DEVICES rules one out. */
static bool is_beside_rocm(const struct machine *machine, const struct gpu *gpu)
{
	for (unsigned int i = 0; i < machine->n_rocm; i++)
		if (machine->rocm[i].gpu == gpu)
			return false;
	return !*machine->filter && !machine->confined;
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

static unsigned int count_visible(const struct machine *machine)
{
	unsigned int n = machine->n_visible;

	for (unsigned int i = 0; i < machine->n_gpus; i++)
		n = MAX((int)n, visible_number(machine, &machine->gpus[i], 0) + 1);
	return n;
}

/* Keeps the devices that the command can see, and of these the ones that gpu: lists. */
static void narrow(struct selection *selection, const struct spec *spec)
{
	const struct machine *machine = selection->machine;

	for (unsigned int i = 0; i < machine->n_gpus; i++) {
		const struct gpu *gpu = &machine->gpus[i];

		/* It stays, to be skipped with its reason. */
		if (!spec && is_beside_rocm(machine, gpu))
			continue;
		for (unsigned int p = 0; p < gpu_partitions(gpu); p++) {
			int number = visible_number(machine, gpu, p);

			if (number < 0 || (spec && !spec_wants_device(spec, number)))
				selection->masks[i] &= ~(1U << p);
		}
	}
}

static int narrow_to_visible(struct selection *selection)
{
	const char *filter = selection->machine->filter;

	narrow(selection, NULL);
	if (!selection_is_empty(selection))
		return 0;

	if (*filter)
		diag_error("%s leaves the command no GPU", filter);
	else
		diag_error("the command can see no GPU: /dev/dri is absent, or a cgroup denies it");
	diag_hint("\"pmcctl status\" shows ROCm's numbers, and --gpu counts a GPU regardless");
	return EXIT_FAILURE;
}

static int narrow_to_spec(struct selection *selection, const struct spec *spec, bool chosen)
{
	unsigned int n = count_visible(selection->machine);

	narrow(selection, spec);
	if (selection_is_empty(selection)) {
		diag_error_at(&spec->gpus_at, "gpu: lists none of the %s", chosen ?
			      "devices that --gpu or --pid chose" : "devices that the command can see");
		diag_hint("it sees %u device%s, numbered from 0 as \"pmcctl status\" shows", n,
			  text_plural(n, "s"));
		return EXIT_USAGE;
	}

	for (unsigned int i = 0; i < spec->n_gpus; i++) {
		if (spec->gpus[i] >= n) {
			diag_note_at(&spec->gpus_at, "there is no device %u: the command sees %u",
				     spec->gpus[i], n);
			break;
		}
	}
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
static int check_countable(struct selection *selection, bool named)
{
	const struct machine *machine = selection->machine;
	bool any = false, fatal = false;

	for (unsigned int i = 0; i < machine->n_gpus; i++)
		any |= selection->masks[i] && gpu_is_countable(&machine->gpus[i]);

	for (unsigned int i = 0; i < machine->n_gpus; i++) {
		const struct gpu *gpu = &machine->gpus[i];

		if (!selection->masks[i] || gpu_is_countable(gpu))
			continue;
		selection->masks[i] = 0;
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

static bool choice_names_gpus(const struct choice *choice)
{
	for (unsigned int i = 0; i < choice->n_gpus; i++)
		if (strcasestr(choice->gpus[i], "all"))
			return false;
	return choice->n_gpus;
}

int devices_choose(const struct machine *machine, const struct choice *choice,
		   const struct spec *spec, bool join, struct device **devices, unsigned int *n)
{
	struct selection selection;
	int status = choose(&selection, machine, choice);

	if (!status && !choice_is_set(choice))
		status = narrow_to_visible(&selection);
	if (!status && spec && spec->n_gpus)
		status = narrow_to_spec(&selection, spec, choice_is_set(choice));
	if (!status)
		status = check_countable(&selection, choice_names_gpus(choice));

	join = (join || choice->n_gpus) && !(spec && spec_names_devices(spec));
	*devices = NULL;
	*n = 0;
	for (unsigned int i = 0; i < machine->n_gpus && !status; i++) {
		const struct gpu *gpu = &machine->gpus[i];
		bool whole = selection.masks[i] == all_partitions(gpu) &&
			     (join || gpu_partitions(gpu) == 1);

		for (int p = 0; p < (whole ? 1 : MACHINE_MAX_PARTITIONS); p++) {
			if (!(selection.masks[i] & 1U << p))
				continue;
			*devices = xreallocarray(*devices, *n + 1, sizeof(**devices));
			device_describe(&(*devices)[(*n)++], machine, gpu, whole ? -1 : p);
		}
	}
	free(selection.masks);
	return status;
}
