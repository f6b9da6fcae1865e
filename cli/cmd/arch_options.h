/* SPDX-License-Identifier: GPL-2.0 */
/* Which hardware list and plan speak of.  They need no GPU, but use one that is there. */
#ifndef PMCCTL_ARCH_OPTIONS_H
#define PMCCTL_ARCH_OPTIONS_H

#include "options.h"

/* Start from { }. */
struct arch_choice {
	const char *arch;
	struct choice devices;

	/* After arch_choose(). */
	struct target target;
	unsigned int gpu;	/* the number in its PMUs' names */
	unsigned int others;	/* devices that the choice has beside this one */
};

/* --arch, --gpu and --pid.  Its input is a struct arch_choice. */
extern const struct argp arch_argp;

/*
 * With no choice and no GPU, takes an architecture that has the names of @spec,
 * which may be NULL.  Returns an exit status.
 */
int arch_choose(struct arch_choice *choice, const struct spec *spec);

/* "gfx942 (MI300X)" or "gfx942 (GPU 0)" */
void arch_describe(const struct arch_choice *choice, FILE *file);

#endif /* PMCCTL_ARCH_OPTIONS_H */
