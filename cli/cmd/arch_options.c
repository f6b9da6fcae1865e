// SPDX-License-Identifier: GPL-2.0
#include <limits.h>

#include "arch_options.h"
#include "lib/text.h"
#include "plan/names.h"

static bool arch_has_names(const struct target *target, const struct spec *spec)
{
	struct map seen __cleanup(map_free) = { };
	struct name name;

	for_each(pass, spec->passes, spec->n_passes)
		for_each(item, pass->items, pass->n_items)
			if (map_add(&seen, "%s", item->name) &&
			    !(item->selector < 0 ? name_find(target, spec, item->name, &name) :
						   name_find_raw(target, item->name, 0, &name)))
				return false;
	return true;
}

/* The default if it will do, or else the newest that will. */
static int arch_guess(struct target *target, const struct spec *spec)
{
	if (target_from_name(target, ARCH_DEFAULT))
		return -1;
	if (!spec || arch_has_names(target, spec))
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
	struct machine machine __cleanup(machine_close) = { };
	int status = machine_open(&machine) ?:
		     devices_choose(&machine, &choice->devices, spec, false);

	if (!status) {
		choice->target = machine.devices->target;
		choice->gpu = machine.devices->gpu->number;
		choice->others = machine.n_devices - 1;
	}
	return status;
}

static bool arch_of_machine(struct arch_choice *choice)
{
	struct machine machine __cleanup(machine_close) = { };

	machine_read_if_loaded(&machine);
	for_each(gpu, machine.gpus, machine.n_gpus) {
		if (gpu_is_countable(gpu)) {
			choice->target = gpu->target;
			choice->gpu = gpu->number;
			return true;
		}
	}
	return false;
}

int arch_choose(struct arch_choice *choice, const struct spec *spec)
{
	if (choice->arch)
		return arch_by_name(choice);
	if (choice->devices.n_gpus || choice->devices.pid)
		return arch_by_choice(choice, spec);
	if (arch_of_machine(choice))
		return EXIT_SUCCESS;
	return arch_guess(&choice->target, spec) ? EXIT_FAILURE : EXIT_SUCCESS;
}

void arch_describe(const struct arch_choice *choice)
{
	const struct target *target = &choice->target;

	if (target->product)
		printf("%s (%s", target->catalog->arch->name, target->product);
	else
		printf("%s (GPU %u", target->catalog->arch->name, choice->gpu);
	if (target->n_xccs < target->xccs)
		printf(", partition %u", target->first_xcc / target->n_xccs);
	putchar(')');
}
