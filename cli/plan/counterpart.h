/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMCCTL_COUNTERPART_H
#define PMCCTL_COUNTERPART_H

#include "target.h"

/* Both give a hint, if what @target lacks goes by another name there, and say whether they did. */
bool counterpart_hint_name(const struct target *target, const char *name);
bool counterpart_hint_block(const struct target *target, const char *block);

#endif /* PMCCTL_COUNTERPART_H */
