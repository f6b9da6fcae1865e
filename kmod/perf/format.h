/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMC_FORMAT_H
#define PMC_FORMAT_H

#include <linux/sysfs.h>

/* For a GPU's own PMU. */
extern const struct attribute_group pmc_format_group;

int pmc_format_init(void);
void pmc_format_exit(void);
int pmc_format_link(struct kobject *front_dir);

#endif /* PMC_FORMAT_H */
