// SPDX-License-Identifier: GPL-2.0
#include <limits.h>
#include <unistd.h>

#include "arch_options.h"
#include "lib/text.h"
#include "plan/names.h"

#define ARCH_DEFAULT	"gfx942"

enum { OPT_ARCH = 256 };

static error_t arch_option(int key, char *arg, struct argp_state *state)
{
	struct arch_choice *choice = state->input;

	if (key == ARGP_KEY_INIT)
		state->child_inputs[0] = &choice->devices;
	else if (key == OPT_ARCH)
		choice->arch = arg;
	else
		return ARGP_ERR_UNKNOWN;
	return 0;
}

static const struct argp_option options[] = {
	{ "arch", OPT_ARCH, "ARCH", 0,
	  "Use an architecture or a product, such as gfx90a or MI300A; by default this machine's first GPU, or else "
	  ARCH_DEFAULT, 0 },
	{ }
};

static const struct argp_child children[] = { { .argp = &device_argp }, { } };

const struct argp arch_argp = { .options = options, .parser = arch_option, .children = children };

static bool arch_has_names(const struct target *target, const struct spec *spec)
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
static int arch_guess(struct target *target, const struct spec *spec)
{
	if (target_from_name(target, ARCH_DEFAULT))
		return -1;
	if (arch_has_names(target, spec))
		return 0;

	for (unsigned int i = pmc_n_archs; i--;) {
		target_from_product(target, &pmc_catalogs[i], pmc_catalogs[i].products);
		if (arch_has_names(target, spec)) {
			diag_note("planning for %s, as " ARCH_DEFAULT " lacks some of these names",
				  pmc_archs[i].name);
			return 0;
		}
	}
	return target_from_name(target, ARCH_DEFAULT);
}

/* With --arch the GPU need not exist, so all that --gpu can give is a number. */
static int arch_by_name(struct arch_choice *choice)
{
	const struct choice *devices = &choice->devices;
	__u64 gpu = 0;

	if (devices->pid || devices->n_gpus > 1 ||
	    (devices->n_gpus && !text_to_u64(devices->gpus[0], INT_MAX, &gpu))) {
		diag_error("with --arch, a GPU is chosen by one number, as in --gpu 3");
		return EXIT_USAGE;
	}
	choice->gpu = gpu;
	return target_from_name(&choice->target, choice->arch) ? EXIT_USAGE : EXIT_SUCCESS;
}

static int arch_by_choice(struct arch_choice *choice, const struct spec *spec)
{
	struct device *devices = NULL;
	struct machine machine;
	unsigned int n;
	int status;

	status = machine_open(&machine) ? EXIT_FAILURE :
		 devices_choose(&machine, &choice->devices, spec, false, &devices, &n);
	if (!status) {
		choice->target = devices->target;
		choice->gpu = devices->gpu->number;
		choice->others = n - 1;
	}
	free(devices);
	machine_close(&machine);
	return status;
}

static bool arch_of_machine(struct arch_choice *choice)
{
	struct machine machine;

	/* Asking netlink for a family that is not there has the kernel run modprobe. */
	if (access("/sys/module/amdgpu_pmc", F_OK))
		return false;

	machine_read(&machine);
	for (unsigned int i = 0; i < machine.n_gpus && !choice->target.catalog; i++) {
		choice->target = machine.gpus[i].target;
		choice->gpu = machine.gpus[i].number;
	}
	machine_close(&machine);
	return choice->target.catalog;
}

int arch_choose(struct arch_choice *choice, const struct spec *spec)
{
	if (choice->arch)
		return arch_by_name(choice);
	if (choice->devices.n_gpus || choice->devices.pid)
		return arch_by_choice(choice, spec);
	if (arch_of_machine(choice))
		return EXIT_SUCCESS;

	choice->gpu = 0;
	return arch_guess(&choice->target, spec) ? EXIT_FAILURE : EXIT_SUCCESS;
}

void arch_describe(const struct arch_choice *choice, FILE *file)
{
	const struct target *target = &choice->target;

	fprintf(file, "%s (", target->catalog->arch->name);
	if (target->product)
		fputs(target->product, file);
	else
		fprintf(file, "GPU %u", choice->gpu);
	if (target->n_xccs < target->xccs)
		fprintf(file, ", partition %u", target->first_xcc / target->n_xccs);
	fputc(')', file);
}
