/* SPDX-License-Identifier: GPL-2.0 */
/* Which part list and plan speak of.  They need no GPU, but use one that is there. */
#ifndef PMCCTL_ARCH_OPTIONS_H
#define PMCCTL_ARCH_OPTIONS_H

#include "gpu/device.h"
#include "plan/plan.h"

#define PART_OPT_ARCH	0x2000

#define PART_LONG_OPTIONS \
	{ "arch", required_argument, NULL, PART_OPT_ARCH }, SELECT_LONG_OPTIONS

extern const char part_help[];

struct part_choice {
	const char *arch;
	struct choice devices;
};

struct part {
	struct target target;
	unsigned int gpu;	/* the number in its PMUs' names */
	unsigned int others;	/* devices that the choice has beside this one */
};

/* False if @opt is none of these options. */
bool part_option(struct part_choice *choice, int opt);

/*
 * With no choice and no GPU, takes an architecture that has the names of @spec,
 * which may be NULL.  Returns an exit status.
 */
int part_choose(struct part *part, const struct part_choice *choice, const struct spec *spec);

/* "gfx942 (MI300X)" or "gfx942 (GPU 0)" */
void part_describe(const struct part *part, FILE *file);

#endif /* PMCCTL_ARCH_OPTIONS_H */
