// SPDX-License-Identifier: GPL-2.0
#include <signal.h>
#include <unistd.h>

#include "diag.h"
#include "signals.h"

static const int stop_signals[] = { SIGHUP, SIGINT, SIGQUIT, SIGTERM };

static int signal_fd = -1, first_stop;
static sighandler_t old_child, old_pipe;
static sigset_t old_mask;

int signals_catch(void)
{
	struct sigaction action;
	sigset_t set;

	if (signal_fd >= 0)
		return signal_fd;

	sigemptyset(&set);
	sigaddset(&set, SIGCHLD);
	sigaddset(&set, SIGWINCH);
	/* A blocked signal is queued even if it is ignored, which would undo nohup. */
	for (size_t i = 0; i < ARRAY_SIZE(stop_signals); i++)
		if (!sigaction(stop_signals[i], NULL, &action) && action.sa_handler != SIG_IGN)
			sigaddset(&set, stop_signals[i]);

	signal_fd = signalfd(-1, &set, SFD_CLOEXEC | SFD_NONBLOCK);
	if (signal_fd < 0)
		return diag_error("cannot catch signals: %m");
	sigprocmask(SIG_BLOCK, &set, &old_mask);
	/* With CHLD ignored, the kernel would throw the command's status away. */
	old_child = signal(SIGCHLD, SIG_DFL);
	old_pipe = signal(SIGPIPE, SIG_IGN);
	return signal_fd;
}

bool signals_is_stop(int signal)
{
	return signal != SIGCHLD && signal != SIGWINCH;
}

bool signals_next(struct signalfd_siginfo *info)
{
	if (read(signal_fd, info, sizeof(*info)) != sizeof(*info))
		return false;
	if (!first_stop && signals_is_stop(info->ssi_signo))
		first_stop = info->ssi_signo;
	return true;
}

int signals_stop(void)
{
	return first_stop;
}

void signals_restore(void)
{
	if (signal_fd < 0)
		return;
	signal(SIGCHLD, old_child);
	signal(SIGPIPE, old_pipe);
	sigprocmask(SIG_SETMASK, &old_mask, NULL);
}
