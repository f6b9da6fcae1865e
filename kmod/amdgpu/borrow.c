// SPDX-License-Identifier: GPL-2.0
/*
 * Holding amdgpu's sleeping locks from perf's callbacks.
 *
 * Steering needs amdgpu's mutexes.  perf calls with interrupts off, often from
 * an IPI and sometimes under a runqueue lock, and takes its result as soon as
 * the callback returns.  The mutex API is not allowed there, even to try.
 *
 * So we do what the mutex's own fast paths do, in another task's name: one
 * cmpxchg of the owner word from 0 to the keeper thread, and one back.  To
 * everyone else the mutex is held by a real task that is asleep, so they queue
 * and set a flag in the word.  The second cmpxchg then fails, and the keeper,
 * being the recorded owner, makes an ordinary mutex_unlock().
 *
 * This depends on two facts of kernel/locking/mutex.c without PREEMPT_RT: the
 * word is 0 only when the mutex is free and nobody waits, and it is exactly the
 * owner only when nobody waits.
 *
 * The keeper has no other job.  If it locked one of these mutexes it would
 * block behind itself, with amdgpu behind it.
 */
#include <linux/kthread.h>
#include <linux/mutex.h>
#include <linux/rwsem.h>
#include <linux/sched.h>
#include <linux/sched/task.h>

#include "borrow.h"

static int keeper_thread(void *data)
{
	struct pmc_keeper *keeper = data;
	unsigned long owed;
	unsigned int i;
	bool stop;

	complete(&keeper->started);
	for (;;) {
		set_current_state(TASK_IDLE);
		/* Read first, so that a debt from before the stop request is paid. */
		stop = kthread_should_stop();
		owed = xchg(&keeper->owed, 0);
		if (!owed && !stop) {
			schedule();
			continue;
		}

		__set_current_state(TASK_RUNNING);
		for_each_set_bit(i, &owed, BITS_PER_LONG) {
			/* lockdep did not see it taken. */
			mutex_acquire(&keeper->mutexes[i]->dep_map, 0, 1, _THIS_IP_);
			mutex_unlock(keeper->mutexes[i]);
		}
		if (stop)
			return 0;
	}
}

/* Runs as soon as interrupts are back on, when waking a task is safe. */
static void keeper_wake(struct irq_work *work)
{
	struct pmc_keeper *keeper = container_of(work, struct pmc_keeper, wake);

	while (atomic_add_unless(&keeper->sem_owed, -1, 0))
		up_read_non_owner(READ_ONCE(keeper->sem));
	if (READ_ONCE(keeper->owed))
		wake_up_process(keeper->task);
}

int pmc_keeper_start(struct pmc_keeper *keeper, struct mutex *const *mutexes, unsigned int id)
{
	struct task_struct *task;

	keeper->mutexes = mutexes;
	keeper->wake = IRQ_WORK_INIT_HARD(keeper_wake);
	init_completion(&keeper->started);

	task = kthread_run(keeper_thread, keeper, "amdgpu_pmc/%u", id);
	if (IS_ERR(task))
		return PTR_ERR(task);

	/* amdgpu waits for this thread, so real-time load must not starve it. */
	sched_set_fifo(task);
	keeper->task = get_task_struct(task);

	/* A thread that is stopped before it has run never does, and would leave its debts. */
	wait_for_completion(&keeper->started);
	return 0;
}

/* Nothing may be borrowed any more.  On return nothing is owed. */
void pmc_keeper_stop(struct pmc_keeper *keeper)
{
	irq_work_sync(&keeper->wake);
	kthread_stop(keeper->task);
	put_task_struct(keeper->task);
}

/*
 * Borrow the first @n mutexes, or none: amdgpu nests them in both orders.
 * Interrupts stay off, and the caller excludes other borrowers, until
 * pmc_return_mutexes().
 */
bool pmc_borrow_mutexes(struct pmc_keeper *keeper, unsigned int n)
{
	unsigned int i;

	for (i = 0; i < n; i++) {
		long free = 0;

		if (!atomic_long_try_cmpxchg_acquire(&keeper->mutexes[i]->owner, &free,
						     (long)keeper->task)) {
			pmc_return_mutexes(keeper, i);
			return false;
		}
	}
	return true;
}

void pmc_return_mutexes(struct pmc_keeper *keeper, unsigned int n)
{
	while (n--) {
		long ours = (long)keeper->task;

		if (atomic_long_try_cmpxchg_release(&keeper->mutexes[n]->owner, &ours, 0))
			continue;

		keeper->handovers++;
		/* Order our register accesses before the keeper's unlock; pairs with its xchg(). */
		smp_mb__before_atomic();
		set_bit(n, &keeper->owed);
		irq_work_queue(&keeper->wake);
	}
}

/*
 * Drop a read lock from down_read_trylock().  up_read() may wake a writer, which
 * is not safe under a runqueue lock, so defer it as BPF does for mmap_lock.
 */
void pmc_return_sem(struct pmc_keeper *keeper, struct rw_semaphore *sem)
{
	rwsem_release(&sem->dep_map, _RET_IP_);
	WRITE_ONCE(keeper->sem, sem);
	/* The pointer before the debt; pairs with atomic_add_unless() in keeper_wake(). */
	smp_mb__before_atomic();
	atomic_inc(&keeper->sem_owed);
	irq_work_queue(&keeper->wake);
}
