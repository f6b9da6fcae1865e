/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMC_BORROW_H
#define PMC_BORROW_H

#include <linux/atomic.h>
#include <linux/completion.h>
#include <linux/irq_work.h>

/* Stands in as the owner of another driver's locks, for code that cannot sleep. */
struct pmc_keeper {
	struct task_struct *task;
	struct completion started;
	struct irq_work wake;
	struct mutex *const *mutexes;
	unsigned long owed;		/* mutexes that the task must unlock */
	struct rw_semaphore *sem;
	atomic_t sem_owed;		/* read locks on it that @wake must drop */
	u64 handovers;			/* serialised by the caller */
};

int pmc_borrow_check(void);

int pmc_keeper_start(struct pmc_keeper *keeper, struct mutex *const *mutexes, unsigned int id);
void pmc_keeper_stop(struct pmc_keeper *keeper);

bool pmc_borrow_mutexes(struct pmc_keeper *keeper, unsigned int n);
void pmc_return_mutexes(struct pmc_keeper *keeper, unsigned int n);
void pmc_return_sem(struct pmc_keeper *keeper, struct rw_semaphore *sem);

#endif /* PMC_BORROW_H */
