// SPDX-License-Identifier: GPL-2.0
#include <ctype.h>
#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "kfd.h"
#include "lib/alloc.h"
#include "lib/diag.h"
#include "lib/text.h"
#include "machine.h"

#define UUID_PREFIX	"GPU-"

static bool scan_hex(const char **s, unsigned long max, unsigned long *value)
{
	char *end;

	if (!isxdigit((unsigned char)**s))
		return false;
	*value = strtoul(*s, &end, 16);
	*s = end;
	return *value <= max;
}

bool machine_parse_address(const char *text, __u64 *address)
{
	unsigned long domain = 0, bus, device, function = 0;

	if (strchr(text, ':') != strrchr(text, ':') &&
	    (!scan_hex(&text, 0xffffffff, &domain) || !text_skip(&text, ":")))
		return false;
	if (!scan_hex(&text, 0xff, &bus) || !text_skip(&text, ":") || !scan_hex(&text, 0x1f, &device))
		return false;
	if (text_skip(&text, ".") && !scan_hex(&text, 7, &function))
		return false;
	*address = (__u64)domain << 16 | bus << 8 | device << 3 | function;
	return !*text;
}

/* kfd_topology_add_device() ORs a partition's number into the PCI function. */
static void machine_locate(const struct machine *machine, struct rocm_device *device)
{
	__u64 location = (__u64)device->domain << 16 | device->location, address;

	for_each(gpu, machine->gpus, machine->n_gpus) {
		if (machine_parse_address(gpu->address, &address) &&
		    location - address < gpu_partitions(gpu)) {
			device->gpu = gpu;
			device->partition = location - address;
		}
	}
}

/* ROCm passes over a node whose render device is absent or denied, as in a container. */
static bool node_is_in_reach(const struct kfd_node *node)
{
	char *path __free = xasprintf("/dev/dri/renderD%llu",
				      kfd_property(node, "drm_render_minor"));

	return !access(path, R_OK | W_OK) || (errno != ENOENT && errno != EPERM);
}

/* The value of a variable that chooses devices, which is then listed in the machine's filter. */
static const char *machine_take_filter(struct machine *machine, const char *variable)
{
	const char *value = getenv(variable);
	size_t len = strlen(machine->filter);

	if (value)
		snprintf(machine->filter + len, sizeof(machine->filter) - len, "%s%s=%s",
			 len ? " " : "", variable, value);
	return value;
}

static int machine_read_kfd(struct machine *machine)
{
	struct rocm_device *device;
	struct kfd_node node;
	int index = 0, more;
	const char *filter, *hip;

	for (unsigned int number = 0; (more = kfd_read_node(number, &node)) > 0; number++) {
		machine->confined |= !node.properties[0];
		if (!node.id)
			continue;

		device = PUSH(machine->rocm, machine->n_rocm);
		*device = (struct rocm_device){
			.node = number,
			.kfd_id = node.id,
			.domain = kfd_property(&node, "domain"),
			.location = kfd_property(&node, "location_id"),
			.uuid = kfd_property(&node, "unique_id"),
			.index = node_is_in_reach(&node) ? index++ : -1,
		};
		machine_locate(machine, device);
	}

	filter = machine_take_filter(machine, "ROCR_VISIBLE_DEVICES");
	machine->n_visible = rocm_number_devices(machine->rocm, machine->n_rocm, filter);

	/* Unlike ROCr, HIP takes an empty variable for none (Flag::init() in ROCclr). */
	hip = *(getenv("HIP_VISIBLE_DEVICES") ?: "") ? "HIP_VISIBLE_DEVICES" :
	      "CUDA_VISIBLE_DEVICES";
	if (*(getenv(hip) ?: ""))
		machine->n_visible = hip_number_devices(machine->rocm, machine->n_rocm,
							machine_take_filter(machine, hip));
	return more;
}

/* An index in any of C's bases, or as much of a UUID as tells it from the others. */
static bool rocm_word_names(const char *word, const struct rocm_device *device)
{
	char uuid[sizeof(UUID_PREFIX) + 16], *end;

	if (device->index < 0 || !*word)
		return false;
	if (toupper((unsigned char)*word) != 'G')
		return strtol(word, &end, 0) == device->index && !*end;

	snprintf(uuid, sizeof(uuid), UUID_PREFIX "%016llx", device->uuid);
	return device->uuid && strlen(word) > strlen(UUID_PREFIX) &&
	       !strncasecmp(word, uuid, strlen(word));
}

/* As ROCr's RvdFilter: the list ends at a word that names no device, several, or one again. */
unsigned int rocm_number_devices(struct rocm_device *devices, unsigned int n, const char *filter)
{
	char *list __free = filter ? xstrdup(filter) : NULL;
	unsigned int visible = 0;

	for_each(device, devices, n)
		device->number = filter || device->index < 0 ? -1 : (int)visible++;

	for (char *rest = list; rest;) {
		const char *word = text_trim(strsep(&rest, ","));
		struct rocm_device *named = NULL;
		unsigned int matches = 0;

		for_each(device, devices, n) {
			if (rocm_word_names(word, device)) {
				named = device;
				matches++;
			}
		}
		if (matches != 1 || named->number >= 0)
			break;
		named->number = visible++;
	}
	return visible;
}

/* A plain number, or the start of a UUID.  Of several with that start, HIP takes the first. */
static bool hip_word_names(const char *word, const struct rocm_device *device, int number)
{
	char text[sizeof(UUID_PREFIX) + 16];

	if (strncmp(word, UUID_PREFIX, strlen(UUID_PREFIX))) {
		snprintf(text, sizeof(text), "%d", number);
		return !strcmp(word, text);
	}
	snprintf(text, sizeof(text), UUID_PREFIX "%016llx", device->uuid);
	return device->uuid && !strncmp(word, text, strlen(word));
}

/* As Device::init() in ROCclr: the list ends at a word that names no device, and may repeat one. */
unsigned int hip_number_devices(struct rocm_device *devices, unsigned int n, const char *filter)
{
	int *before __free = xcalloc(n, sizeof(*before));
	char *list __free = xstrdup(filter), *rest = list;
	unsigned int visible = 0;

	for (unsigned int i = 0; i < n; i++) {
		before[i] = devices[i].number;
		devices[i].number = -1;
	}
	while (rest) {
		const char *word = strsep(&rest, ",");
		unsigned int named = n;

		for (unsigned int i = 0; i < n; i++)
			if (before[i] >= 0 && hip_word_names(word, &devices[i], before[i]) &&
			    (named == n || before[i] < before[named]))
				named = i;
		if (named == n)
			break;
		if (devices[named].number < 0)
			devices[named].number = visible++;
	}
	return visible;
}

int machine_read(struct machine *machine)
{
	*machine = (struct machine){ };
	return netlink_open(&machine->netlink) ?:
	       netlink_get_gpus(machine->netlink, &machine->gpus, &machine->n_gpus) ?:
	       machine_read_kfd(machine);
}

int machine_read_if_loaded(struct machine *machine)
{
	int err;

	/* Asking netlink for a family that is not there has the kernel run modprobe. */
	*machine = (struct machine){ };
	err = access("/sys/module/amdgpu_pmc", F_OK) ? -ENOENT : machine_read(machine);
	if (err == -ENOENT)
		machine_read_kfd(machine);
	return err;
}

int machine_open(struct machine *machine)
{
	int err = machine_read(machine);

	if (err == -ENOENT) {
		diag_error("the amdgpu_pmc module is not loaded");
		diag_hint("load it with \"sudo modprobe amdgpu_pmc\"");
		diag_hint("\"pmcctl list\" and \"pmcctl plan\" work without it");
	} else if (err) {
		diag_error("cannot ask the kernel about its GPUs: %s",
			   netlink_error(machine->netlink, err));
	} else if (!machine->n_gpus) {
		diag_error("the amdgpu_pmc module found no AMD GPU");
		diag_hint("\"lspci -d 1002:\" shows what this machine has");
	}
	return err || !machine->n_gpus ? EXIT_FAILURE : 0;
}

void machine_close(struct machine *machine)
{
	netlink_close(machine->netlink);
	free(machine->gpus);
	free(machine->rocm);
	free(machine->devices);
}

const struct rocm_device *machine_find_rocm(const struct machine *machine, const struct gpu *gpu,
					    unsigned int partition)
{
	return FIND(d, machine->rocm, machine->n_rocm, d->gpu == gpu && d->partition == partition);
}

__u32 machine_kfd_id_at(const struct machine *machine, const char *address, unsigned int partition)
{
	char path[64];
	__u64 location;

	if (!machine_parse_address(address, &location) || (location & 7) + partition > 7)
		return 0;
	location += partition;

	/* A PCI function that really is there, such as a virtual one, is no partition. */
	snprintf(path, sizeof(path), "/sys/bus/pci/drivers/amdgpu/%.*s%llu",
		 (int)strlen(address) - 1, address, location & 7);
	if (partition && !access(path, F_OK))
		return 0;

	for_each(d, machine->rocm, machine->n_rocm)
		if (((__u64)d->domain << 16 | d->location) == location)
			return d->kfd_id;
	return 0;
}
