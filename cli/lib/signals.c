// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <signal.h>
#include <sys/eventfd.h>
#include <sys/time.h>
#include <unistd.h>

#include "clock.h"
#include "diag.h"
#include "signals.h"

static const struct {
	int signal;
	enum { ROLE_STOP, ROLE_WARNING, ROLE_OWN } role;
} roles[] = {
	{ SIGHUP, ROLE_STOP }, { SIGINT, ROLE_STOP },
	{ SIGQUIT, ROLE_STOP }, { SIGTERM, ROLE_STOP },
	{ SIGUSR1, ROLE_WARNING }, { SIGUSR2, ROLE_WARNING }, { SIGXCPU, ROLE_WARNING },
	{ SIGURG, ROLE_WARNING },
	{ SIGCHLD, ROLE_OWN }, { SIGCONT, ROLE_OWN }, { SIGPIPE, ROLE_OWN },
};

static struct sigaction found[ARRAY_SIZE(roles)];
static int wakeup = -1;

/* Shared with the handler. */
static int first_stop, forwarded;
static pid_t command;
static __u64 continued;

#define load(variable)		__atomic_load_n(&(variable), __ATOMIC_SEQ_CST)
#define store(variable, value)	__atomic_store_n(&(variable), value, __ATOMIC_SEQ_CST)

static void on_alarm(int signal)
{
}

void signals_postpone_alarm(void)
{
	/* It repeats quickly, since stdio tries again for each buffer that it could not write. */
	static const struct itimerval timer = { .it_value.tv_sec = 2,
						.it_interval.tv_usec = 10000 };
	static const struct sigaction without_restart = { .sa_handler = on_alarm };

	if (signals_stop() && !sigaction(SIGALRM, &without_restart, NULL))
		setitimer(ITIMER_REAL, &timer, NULL);
}

/* A terminal's keys signal the whole foreground group, but a hang-up only its leader. */
static bool got_it_too(pid_t pid, const siginfo_t *info)
{
	return info->si_code == SI_KERNEL &&
	       (info->si_signo == SIGINT || info->si_signo == SIGQUIT) &&
	       getpgid(pid) == getpgrp();
}

/* Signals are passed on from here, so that the command gets them even while pmcctl is blocked. */
static void on_signal(int signal, siginfo_t *info, void *context)
{
	pid_t pid = load(command);
	int saved = errno;
	size_t i = 0;
	bool stops;

	while (roles[i].signal != signal)
		i++;
	stops = roles[i].role == ROLE_STOP ||
		(roles[i].role == ROLE_WARNING && !pid && signal != SIGURG);

	if (pid && roles[i].role != ROLE_OWN && !got_it_too(pid, info)) {
		kill(pid, signal);
		store(forwarded, load(forwarded) + stops);
	}
	if (stops && !signals_stop()) {
		store(first_stop, signal);
		signals_postpone_alarm();
	}
	if (signal == SIGCONT)
		store(continued, clock_now());
	eventfd_write(wakeup, 1);
	errno = saved;
}

int signals_catch(void)
{
	struct sigaction action = { .sa_sigaction = on_signal,
				    .sa_flags = SA_SIGINFO | SA_RESTART };

	if (wakeup >= 0)
		return wakeup;
	wakeup = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
	if (wakeup < 0)
		return diag_error("cannot catch signals: %m");

	sigfillset(&action.sa_mask);
	for (size_t i = 0; i < ARRAY_SIZE(roles); i++) {
		sigaction(roles[i].signal, NULL, &found[i]);
		/* With CHLD ignored, the kernel would throw the command's status away. */
		if (found[i].sa_handler != SIG_IGN || roles[i].role == ROLE_OWN)
			sigaction(roles[i].signal, &action, NULL);
	}
	return wakeup;
}

int signals_stop(void)
{
	return load(first_stop);
}

unsigned int signals_forwarded(void)
{
	return load(forwarded);
}

__u64 signals_continued(void)
{
	return load(continued);
}

pid_t signals_fork_command(void)
{
	sigset_t all, before;
	pid_t pid;

	sigfillset(&all);
	sigprocmask(SIG_BLOCK, &all, &before);
	errno = EINTR;
	pid = signals_stop() ? -1 : fork();
	for (size_t i = 0; !pid && i < ARRAY_SIZE(roles); i++)
		sigaction(roles[i].signal, &found[i], NULL);
	store(command, MAX(pid, 0));
	sigprocmask(SIG_SETMASK, &before, NULL);
	return pid;
}

void signals_forget_command(void)
{
	store(command, 0);
}
