// SPDX-License-Identifier: GPL-2.0
#include <limits.h>
#include <unistd.h>

#include "arch_options.h"
#include "lib/text.h"
#include "plan/names.h"

#define PART_DEFAULT	"gfx942"

const char part_help[] =
	"      --arch ARCH      an architecture or a product, as gfx90a or MI300A; by default\n"
	"                       this machine's first GPU, or else " PART_DEFAULT "\n"
	"      --gpu GPU        this GPU, by its number or PCI address\n"
	"      --pid PID        the first GPU that this process uses\n";

bool part_option(struct part_choice *choice, int opt)
{
	if (opt != PART_OPT_ARCH)
		return select_option(&choice->devices, opt);
	choice->arch = optarg;
	return true;
}

static bool part_has_names(const struct target *target, const struct spec *spec)
{
	struct map known = { };
	struct name name;
	bool all = true;

	for (unsigned int p = 0; spec && p < spec->n_passes; p++) {
		for (unsigned int i = 0; i < spec->passes[p].n_items && all; i++) {
			const struct spec_item *item = &spec->passes[p].items[i];

			if (map_get(&known, item->name))
				continue;
			*map_slot(&known, item->name) = &known;
			all = item->selector < 0 ? name_find(target, spec, item->name, &name) :
						   name_find_raw(target, item->name, 0, &name);
		}
	}
	map_free(&known);
	return all;
}

/* The default if it will do, or else the newest that will. */
static int part_guess(struct target *target, const struct spec *spec)
{
	if (target_from_name(target, PART_DEFAULT))
		return -1;
	if (part_has_names(target, spec))
		return 0;

	for (unsigned int i = pmc_n_archs; i--;) {
		target_from_product(target, &pmc_catalogs[i], pmc_catalogs[i].products);
		if (part_has_names(target, spec)) {
			diag_note("planning for %s, as " PART_DEFAULT " lacks some of these names",
				  pmc_archs[i].name);
			return 0;
		}
	}
	return target_from_name(target, PART_DEFAULT);
}

/* With --arch the GPU need not exist, so all that --gpu can give is a number. */
static int part_by_name(struct part *part, const struct part_choice *choice)
{
	const struct choice *devices = &choice->devices;
	__u64 gpu = 0;

	if (devices->pid || devices->n_gpus > 1 ||
	    (devices->n_gpus && !text_to_u64(devices->gpus[0], INT_MAX, &gpu))) {
		diag_error("with --arch, a GPU is chosen by one number, as in --gpu 3");
		return EXIT_USAGE;
	}
	part->gpu = gpu;
	return target_from_name(&part->target, choice->arch) ? EXIT_USAGE : EXIT_SUCCESS;
}

static int part_by_choice(struct part *part, const struct choice *choice, const struct spec *spec)
{
	struct device *devices = NULL;
	struct machine machine;
	unsigned int n;
	int status;

	status = machine_open(&machine) ? EXIT_FAILURE :
		 select_devices(&machine, choice, spec, false, &devices, &n);
	if (!status) {
		part->target = devices->target;
		part->gpu = devices->gpu->number;
		part->others = n - 1;
	}
	free(devices);
	machine_close(&machine);
	return status;
}

static bool part_of_machine(struct part *part)
{
	struct machine machine;

	/* Asking netlink for a family that is not there has the kernel run modprobe. */
	if (access("/sys/module/amdgpu_pmc", F_OK))
		return false;

	machine_read(&machine);
	for (unsigned int i = 0; i < machine.n_gpus && !part->target.catalog; i++) {
		part->target = machine.gpus[i].target;
		part->gpu = machine.gpus[i].number;
	}
	machine_close(&machine);
	return part->target.catalog;
}

int part_choose(struct part *part, const struct part_choice *choice, const struct spec *spec)
{
	*part = (struct part){ };
	if (choice->arch)
		return part_by_name(part, choice);
	if (choice->devices.n_gpus || choice->devices.pid)
		return part_by_choice(part, &choice->devices, spec);
	if (part_of_machine(part))
		return EXIT_SUCCESS;

	part->gpu = 0;
	return part_guess(&part->target, spec) ? EXIT_FAILURE : EXIT_SUCCESS;
}

void part_describe(const struct part *part, FILE *file)
{
	const struct target *target = &part->target;

	fprintf(file, "%s (", target->catalog->arch->name);
	if (target->product)
		fputs(target->product, file);
	else
		fprintf(file, "GPU %u", part->gpu);
	if (target->n_xccs < target->xccs)
		fprintf(file, ", partition %u", target->first_xcc / target->n_xccs);
	fputc(')', file);
}
