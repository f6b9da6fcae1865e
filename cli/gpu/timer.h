/* SPDX-License-Identifier: GPL-2.0 */
/* The rate of TIMER_CLOCK, which differs from card to card. */
#ifndef PMCCTL_TIMER_H
#define PMCCTL_TIMER_H

#include "netlink.h"

/* Asks amdgpu, which wakes the GPU.  0 if the user may not open its render node. */
unsigned int timer_read_khz(const struct gpu *gpu);

#endif /* PMCCTL_TIMER_H */
