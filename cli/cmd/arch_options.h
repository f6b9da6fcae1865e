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

#define ARCH_DEFAULT	"gfx942"
#define ARCH_OPTIONS(choice)								\
	OPT_STRING(0, "arch", "ARCH", &(choice)->arch,					\
		   "Use an architecture or a product, such as gfx90a or MI300A; by default "	\
		   "this machine's first GPU, or else " ARCH_DEFAULT),			\
	DEVICE_OPTIONS(&(choice)->devices)

/*
 * With no choice and no GPU, takes an architecture that has the names of @spec,
 * which may be NULL.  Returns an exit status.
 */
int arch_choose(struct arch_choice *choice, const struct spec *spec);

/* Prints "gfx942 (MI300X)" or "gfx942 (GPU 0)". */
void arch_describe(const struct arch_choice *choice);

#endif /* PMCCTL_ARCH_OPTIONS_H */
