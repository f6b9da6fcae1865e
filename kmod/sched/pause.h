/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMC_PAUSE_H
#define PMC_PAUSE_H

struct pmc_sched;

/* With the GPU's mutex held. */
int pmc_pause(struct pmc_sched *sched, const char *holder);
int pmc_resume(struct pmc_sched *sched, const char *holder);
int pmc_resume_by_force(struct pmc_sched *sched);

#endif /* PMC_PAUSE_H */
