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
static void machine_locate(const struct machine *machine, struct rocm_device *device,
			   const struct kfdfs_node *node)
{
	__u64 location = kfdfs_property(node, "domain") << 16 | kfdfs_property(node, "location_id");
	__u64 address;

	for (unsigned int i = 0; i < machine->n_gpus; i++) {
		const struct gpu *gpu = &machine->gpus[i];

		if (machine_parse_address(gpu->address, &address) &&
		    location - address < gpu_partitions(gpu)) {
			device->gpu = gpu;
			device->partition = location - address;
		}
	}
}

/* ROCm passes over a node whose render device is absent or denied, as in a container. */
static bool node_is_in_reach(const struct kfdfs_node *node)
{
	char path[48];

	snprintf(path, sizeof(path), "/dev/dri/renderD%llu", kfdfs_property(node, "drm_render_minor"));
	return !access(path, R_OK | W_OK) || (errno != ENOENT && errno != EPERM);
}

static void machine_read_kfd(struct machine *machine)
{
	struct rocm_device *device;
	struct kfdfs_node node;
	int index = 0;

	for (unsigned int number = 0; kfdfs_read_node(number, &node); number++) {
		machine->confined |= !node.properties[0];
		if (!node.id)
			continue;

		machine->rocm = xreallocarray(machine->rocm, machine->n_rocm + 1, sizeof(*device));
		device = &machine->rocm[machine->n_rocm++];
		*device = (struct rocm_device){
			.node = number,
			.kfd_id = node.id,
			.uuid = kfdfs_property(&node, "unique_id"),
			.index = node_is_in_reach(&node) ? index++ : -1,
		};
		machine_locate(machine, device, &node);
	}

	machine->filter = getenv("ROCR_VISIBLE_DEVICES");
	machine->n_visible = rocm_number_devices(machine->rocm, machine->n_rocm, machine->filter);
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
	char *list = filter ? xstrdup(filter) : NULL, *rest = list;
	unsigned int visible = 0;

	for (unsigned int i = 0; i < n; i++)
		devices[i].number = filter || devices[i].index < 0 ? -1 : (int)visible++;

	while (rest) {
		const char *word = text_trim(strsep(&rest, ","));
		struct rocm_device *named = NULL;
		unsigned int matches = 0;

		for (unsigned int i = 0; i < n; i++) {
			if (rocm_word_names(word, &devices[i])) {
				named = &devices[i];
				matches++;
			}
		}
		if (matches != 1 || named->number >= 0)
			break;
		named->number = visible++;
	}
	free(list);
	return visible;
}

int machine_read(struct machine *machine)
{
	int err;

	*machine = (struct machine){ };
	err = client_open(&machine->client) ?:
	      client_get_gpus(machine->client, &machine->gpus, &machine->n_gpus);
	if (!err)
		machine_read_kfd(machine);
	return err;
}

int machine_open(struct machine *machine)
{
	int err = machine_read(machine);

	if (err == -ENOENT) {
		diag_error("the amdgpu_pmc module is not loaded");
		diag_hint("load it with \"sudo modprobe amdgpu_pmc\"");
		return diag_hint("\"pmcctl list\" and \"pmcctl plan\" work without it");
	}
	if (err)
		return diag_error("cannot ask the amdgpu_pmc module: %s",
				  client_error(machine->client, err));
	if (!machine->n_gpus) {
		diag_error("the amdgpu_pmc module found no AMD GPU");
		return diag_hint("\"lspci -d 1002:\" shows what this machine has");
	}
	return 0;
}

void machine_close(struct machine *machine)
{
	client_close(machine->client);
	free(machine->gpus);
	free(machine->rocm);
	*machine = (struct machine){ };
}

const struct rocm_device *machine_find_rocm(const struct machine *machine, const struct gpu *gpu,
					    unsigned int partition)
{
	for (unsigned int i = 0; i < machine->n_rocm; i++)
		if (machine->rocm[i].gpu == gpu && machine->rocm[i].partition == partition)
			return &machine->rocm[i];
	return NULL;
}
