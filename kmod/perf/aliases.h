/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMC_ALIASES_H
#define PMC_ALIASES_H

struct kobject;
struct pmc_arch_desc;
struct pmc_block_desc;

int pmc_aliases_init(void);
void pmc_aliases_exit(void);
int pmc_aliases_link(struct kobject *pmu_dir, const struct pmc_arch_desc *arch,
		     const struct pmc_block_desc *desc);
void pmc_aliases_unlink(struct kobject *pmu_dir);

#endif /* PMC_ALIASES_H */
