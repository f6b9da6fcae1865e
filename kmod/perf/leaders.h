/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMC_LEADERS_H
#define PMC_LEADERS_H

struct file;
struct perf_event;
struct pmc_perf_group;

void pmc_leaders_add(struct pmc_perf_group *group, const struct perf_event *leader);
void pmc_leaders_remove(struct pmc_perf_group *group);
struct pmc_perf_group *pmc_leaders_find(const struct file *file);

#endif /* PMC_LEADERS_H */
