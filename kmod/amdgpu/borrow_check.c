// SPDX-License-Identifier: GPL-2.0
/*
 * borrow.c relies on the insides of the kernel's mutex, which may change.  So the
 * module tries it on a mutex of its own before it goes near one of amdgpu's.
 */
#include <linux/delay.h>
#include <linux/kthread.h>
#include <linux/mutex.h>
#include <linux/sched/signal.h>
#include <linux/sched/task.h>

#include "borrow.h"

/* Only a kernel that fails the check takes this long. */
#define PATIENCE	(10 * HZ)

struct check {
	struct mutex mutex;	/* stands in for amdgpu's */
	struct pmc_keeper keeper;
	struct completion got_it;
};

/* Plays amdgpu.  A signal gets it out if it is never woken. */
static int waiter_thread(void *data)
{
	struct check *check = data;

	allow_signal(SIGINT);
	if (!mutex_lock_interruptible(&check->mutex)) {
		mutex_unlock(&check->mutex);
		complete(&check->got_it);
	}
	return 0;
}

/* It can be borrowed only when it is free, is held meanwhile, and is free afterwards. */
static bool __init excludes(struct check *check)
{
	bool borrowed, locked;

	mutex_lock(&check->mutex);
	borrowed = pmc_borrow_mutexes(&check->keeper, 1);
	mutex_unlock(&check->mutex);
	if (borrowed || !pmc_borrow_mutexes(&check->keeper, 1))
		return false;

	locked = mutex_trylock(&check->mutex);
	if (locked)
		mutex_unlock(&check->mutex);
	else
		pmc_return_mutexes(&check->keeper, 1);
	return !locked && !mutex_is_locked(&check->mutex);
}

/* A task that comes to wait meanwhile shows in the owner word, and gets the mutex afterwards. */
static int __init hands_over(struct check *check)
{
	unsigned long deadline = jiffies + PATIENCE;
	struct task_struct *waiter;
	bool woken, early;

	waiter = kthread_create(waiter_thread, check, "amdgpu_pmc_check");
	if (IS_ERR(waiter))
		return PTR_ERR(waiter);
	get_task_struct(waiter);

	pmc_borrow_mutexes(&check->keeper, 1);
	wake_up_process(waiter);
	while (atomic_long_read(&check->mutex.owner) == (long)check->keeper.task &&
	       time_before(jiffies, deadline))
		usleep_range(100, 1000);

	early = completion_done(&check->got_it);
	pmc_return_mutexes(&check->keeper, 1);
	woken = wait_for_completion_timeout(&check->got_it, PATIENCE);

	send_sig(SIGINT, waiter, 1);
	kthread_stop(waiter);
	put_task_struct(waiter);
	return woken && !early && check->keeper.handovers == 1 ? 0 : -EOPNOTSUPP;
}

int __init pmc_borrow_check(void)
{
	static struct check check __initdata;
	struct mutex *mutex = &check.mutex;
	int err;

	mutex_init(mutex);
	init_completion(&check.got_it);
	err = pmc_keeper_start(&check.keeper, &mutex, 0);
	if (err)
		return err;

	err = excludes(&check) ? hands_over(&check) : -EOPNOTSUPP;
	pmc_keeper_stop(&check.keeper);
	if (err == -EOPNOTSUPP)
		pr_err("amdgpu's locks cannot be borrowed on this kernel; it needs a newer module\n");
	return err;
}
